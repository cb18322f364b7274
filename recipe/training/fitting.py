"""Train an unrestricted model on whole populations, and see where it lands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recipe.formula.kernels import Array, log_softmax
from recipe.targets.columns import COLUMNS
from recipe.targets.rows import Rows
from recipe.targets.samples import complete
from recipe.targets.signature import Batch, Signature
from recipe.training.model import Unrestricted
from recipe.training.solving import on_a_fine_grid, polish, solve
from recipe.training.subject import Subject, flatten, take, unflatten

# For a loss that builds a table of pairs, and for one that does not.
_PAIRED_ROWS, _REPEATED_ROWS = 200, 1000


@dataclass(frozen=True)
class Fit:
    subject: Subject
    rows: Rows
    batch: Batch  # The rows, with the outputs that training reached.
    table: Array  # The model's parameters.

    @property
    def is_finite(self) -> bool:
        return not np.isnan(self.table).any()

    @property
    def may_have_stopped_short(self) -> bool:
        """One number is searched over all of its range. Where ranks are held, values guide no search."""
        return not (self.subject.signature.one_number or self.subject.signature.holds)

    @cached_property
    def outputs(self) -> Batch:
        """What the model gives each kind of row, and the columns that a prediction may read."""
        firsts = np.unique(self.rows.kinds, return_index=True)[1]
        known = [*self.subject.signature.free, *(name for name in COLUMNS if COLUMNS[name].decides)]
        return take({name: self.batch[name] for name in known if name in self.batch}, firsts)

    @cached_property
    def predictions(self) -> Array:
        """One for each kind of row. Nothing of how the labels were recorded is known by then."""
        kinds = len(np.unique(self.rows.kinds))
        found = self.subject.predict(complete(self.subject.signature, kinds, self.outputs))
        return found[:, 0] if self.rows.per_member and found.ndim > 1 else found

    @property
    def prediction(self) -> Array:
        """For rows that all look alike to the model."""
        return np.asarray(self.predictions[0])

    def log_density(self, kind: int, labels: Batch) -> Array | None:
        """Of these labels, for one kind of row. None if the loss states no distribution."""
        given = take(self.outputs, [kind]) | labels
        found = self.subject.log_density(complete(self.subject.signature, len(labels["y"]), given))
        return found[:, 0] if found is not None and self.rows.per_member and found.ndim > 1 else found


def _trainable(rows: Rows, signature: Signature) -> Rows:
    """Without the rows that have no weight. Rows that cannot be weighted are repeated."""
    if signature.weighable:
        return rows if rows.weights.all() else rows.take(np.flatnonzero(rows.weights))
    copies = rows.weights
    if (copies % 1).any():
        count = _PAIRED_ROWS if signature.pairwise else _REPEATED_ROWS
        copies = np.diff(np.round(np.r_[0, copies.cumsum()] * count / copies.sum()))
    repeated = rows.take(np.repeat(np.arange(len(copies)), copies.astype(int)))
    return replace(repeated, weights=np.ones(len(repeated.weights)))


def _batches(signature: Signature, sets: Sequence[Rows]) -> list[slice]:
    """Sets of rows are trained together, unless they would see each other or share a normalizer."""
    if signature.coupled or any(rows.normalized for rows in sets):
        return [slice(place, place + 1) for place in range(len(sets))]
    return [slice(None)] if sets else []


def _fits(model: Unrestricted, tables: Array) -> list[Fit]:
    if model.normalized:
        tables = log_softmax(tables)
    return [
        Fit(model.subject, rows, batch | unflatten(model.signature, table[layout]), table[: layout.max() + 1])
        for rows, batch, layout, table in zip(model.sets, model.batches, model.layouts, tables, strict=True)
    ]


def train(subject: Subject, sets: Sequence[Rows]) -> list[Fit]:
    sets = [_trainable(rows, subject.signature) for rows in sets]
    models = [Unrestricted(subject, sets[part]) for part in _batches(subject.signature, sets)]
    return [fit for model in models for fit in _fits(model, solve(model))]


def train_further(fits: Sequence[Fit]) -> list[Fit]:
    """A search in several dimensions can stop short, which must not be held against the loss."""
    if not (fits and fits[0].may_have_stopped_short):
        return list(fits)
    subject, sets = fits[0].subject, [fit.rows for fit in fits]
    found: list[Fit] = []
    for part in _batches(subject.signature, sets):
        model = Unrestricted(subject, sets[part])
        found += _fits(model, polish(model, [fit.table for fit in fits[part]]))
    return found


def searched_closely(fit: Fit) -> Fit:
    """One output, on a grid fine enough for a loss with a dip at every label."""
    model = Unrestricted(fit.subject, [fit.rows])
    return _fits(model, on_a_fine_grid(model, fit.table))[0] if model.width == 1 else fit


def descended(fit: Fit, start: float) -> Fit:
    """Where plain descent on one output stops, on its way from `start` to the optimum."""
    model = Unrestricted(fit.subject, [fit.rows])
    way = fit.table[0] + (start - fit.table[0]) * np.geomspace(1, 1e-4, 120)
    pulls = model.expected(way[:, None, None])[1].ravel() * np.sign(start - fit.table[0])
    # An optimizer stops once the slope is this small a share of what it is near the optimum.
    stalled = pulls <= 1e-5 * np.abs(np.nan_to_num(pulls[len(way) // 2 :], posinf=0)).max()
    return _fits(model, way[stalled][:1, None])[0] if stalled.any() else fit


def out_of_range(fit: Fit) -> bool:
    """The loss overflows here, underflows until no row pulls, or is left with nothing but rounding."""
    if not fit.is_finite:
        return True
    subject, z = fit.subject, fit.subject.signature.first
    if not np.isfinite(subject.value(fit.batch)).all():
        return True

    def slopes(outputs: Array) -> Array:
        return flatten(subject.signature, subject.value_and_gradient(fit.batch | {z: outputs})[1])

    # At an exact fit no row pulls either, but they do right beside it.
    beside = [fit.batch[z] + side * (1 + np.abs(fit.batch[z]) / 100) for side in (1.0371, -1.0371)]
    pulls = np.array([slopes(outputs) for outputs in beside])
    nudged = np.array([slopes(outputs * (1 + 1e-13)) for outputs in beside])
    # A loss on pairs of rows is moved by their order, which no size of label can take out of range.
    underflows = np.abs(pulls).max() < 1e-200 and not subject.signature.pairwise
    return bool(underflows or np.abs(nudged - pulls).max() > 1e-5 * np.abs(pulls).max())
