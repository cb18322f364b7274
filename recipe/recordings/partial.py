"""Labels that show only a part of the distribution: bounds, ranges, and small cases that never appear."""

from dataclasses import replace
from itertools import product

import numpy as np

from recipe.formula.kernels import Array
from recipe.recordings.base import Recording, Trial
from recipe.targets.columns import COLUMNS
from recipe.targets.populations import Mix, Population, points
from recipe.targets.rows import Rows, stacked
from recipe.targets.signature import Signature
from recipe.targets.spreads import weibull

# Shares of the rows, and how much of the distribution each share gets to see. One sees all of it.
Watched = tuple[tuple[float, float], ...]
_WATCHED = ((0.4, 0.3), (0.4, 0.75), (0.2, 1))
_BANDS = (0.1, 0.3, 0.5, 0.75, 0.93)  # The share of values below each edge between ranges.


def _labels(rows: Rows) -> Population:
    values, places = np.unique(rows.data["y"], return_inverse=True)
    weights = np.bincount(places, rows.weights)
    if len(values) == 1:  # An edge needs a value on both sides.
        values, weights = np.r_[values, values + 1], np.r_[weights, 0]
    return replace(points("", values, weights), widths=np.gradient(values))


def _are_counts(rows: Rows, signature: Signature) -> bool:
    return signature.target.whole and not (rows.data["y"] % 1).any()


def _by_cutoff(rows: Rows) -> list[Rows]:
    """Those whose watch began at the same age."""
    cutoffs = np.broadcast_to(rows.data.get("cutoff", 0), rows.weights.shape)
    return [rows.take(np.flatnonzero(cutoffs == each)) for each in np.unique(cutoffs)]


def _censored(rows: Rows, hidden: Array, bound: float) -> Rows:
    event = np.where(hidden, 0, rows.data.get("event", 1))
    return rows.with_columns(y=np.where(hidden, bound, rows.data["y"]), event=event, cap=bound).merged()


class Partial(Recording):
    is_partial = True
    shows_outcomes = shows_spread = False


class LowerBound(Partial):
    name = "lower_bound"

    def _capped(self, rows: Rows, cap: float, signature: Signature) -> Rows:
        hidden = rows.data["y"] > cap
        if signature.by_period:  # A lifetime that is censored in a period outlived it.
            return _censored(rows, hidden, np.floor(cap))
        if _are_counts(rows, signature):  # A count that reaches its cap is censored there.
            return _censored(rows, hidden, np.ceil(round(cap, 6)))
        return _censored(rows, hidden, cap)

    def _watched(self, trial: Trial, signature: Signature, usual: Watched, how: str) -> Trial:
        parts, kinds = [], trial.rows.by_kind()
        for kind in kinds:
            # Among several kinds, the one that lasts longest is watched for the shortest time.
            watched = ((1, 0.1),) if len(kinds) > 1 and kind is kinds[-1] else usual
            for rows, (share, level) in product(_by_cutoff(kind), watched):
                labels = _labels(rows)
                cap = labels.edge(level) if level < 1 else 2 * np.abs(labels.atoms).max()
                parts.append(self._capped(rows, cap, signature).weighted(share))
        return trial.recorded(stacked(parts), f"{how} known only as at least a cap")

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        """With the lower part cut off too, two mistakes could cancel under one set of caps."""
        found = [self._watched(trial, signature, _WATCHED, "some")]
        if "cutoff" in trial.rows.data and len(trial.truth.kinds) == 1 and not trial.rescaled:
            found.append(self._watched(trial, signature, ((0.7, 0.55), (0.3, 1)), "many"))
        return found


class Competing(LowerBound):
    """The label is the time to the first ending, and `event` says which it was."""

    name = "competing"
    fits_a_row = False

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        shape = signature.outputs[signature.first]
        if len(shape) < 2:  # It tells no causes apart, so they come into its rows alone.
            return mixes
        causes = np.arange(1, shape[1] + 1)

        def with_causes(times: Population) -> Population:
            places = np.arange(len(times.atoms)).repeat(len(causes))
            odds = 1 + (np.arange(len(times.atoms))[:, None] + 2 * causes) % 3
            shares = (odds / odds.sum(axis=1, keepdims=True)).ravel()
            return replace(
                times,
                atoms=times.atoms[places],
                weights=times.weights[places] * shares,
                widths=times.widths[places],
                columns={"event": np.tile(causes, len(times.atoms))},
            )

        return [replace(mix, kinds=tuple(map(with_causes, mix.kinds))) for mix in mixes]

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        rows = trial.rows
        if "event" not in trial.truth.kinds[0].columns:
            causes = [rows.with_columns(event=1).weighted(0.4), rows.with_columns(event=2).weighted(0.6)]
            trial = replace(trial, rows=stacked(causes))
        return super().record(trial, signature)


class UpperBound(Partial):
    name = "upper_bound"

    def _limited(self, trial: Trial, watched: Watched, how: str) -> Trial:
        parts = []
        kinds = trial.rows.by_kind()
        for rows in kinds:
            # Among several kinds, the one that ends soonest mostly has a limit beyond all the others.
            is_hidden = len(kinds) > 1 and rows is kinds[0]
            for share, level in ((0.8, 0), (0.2, 1)) if is_hidden else watched:
                limit = _labels(rows).edge(1 - level) if level else _labels(kinds[-1]).edge(0.99)
                censored = _censored(rows, (rows.data["y"] < limit) & (level < 1), limit)
                parts.append(censored.with_columns(cap=COLUMNS["cap"].neutral).weighted(share))
        return trial.recorded(stacked(parts), f"{how} known only as at most a limit")

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        """Low limits alone would leave a high quantile nearly right, even with no correction."""
        most = [] if trial.rescaled else [self._limited(trial, ((0.8, 0.04), (0.2, 1)), "most")]
        return [self._limited(trial, _WATCHED, "some"), *most]


class Interval(Partial):
    name = "interval"

    def _banded(self, rows: Rows, levels: tuple[float, ...]) -> Rows:
        y, labels = rows.data["y"], _labels(rows)
        cutoffs = np.unique(rows.data.get("cutoff", y.min()))
        edges = np.unique([*cutoffs, *map(labels.edge, levels), y.max()])
        band = np.minimum(np.searchsorted(edges, y, side="right"), len(edges) - 1) - 1
        return rows.with_columns(y=edges[band], width=np.diff(edges)[band]).merged()

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        *others, last = trial.rows.by_kind()
        parts = [self._banded(rows, _BANDS) for rows in (*others, last)]
        if others:  # The kinds at both ends mostly have wide ranges, which say little of their order.
            parts.append(self._banded(last, (0.9,)).weighted(6))
            parts.append(self._banded(others[0], (0.6,)).weighted(6))
        return [trial.recorded(stacked(parts), "known only by their range")]


class Truncated(Partial):
    name = "truncated"
    stage = 1

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        """Outside a family, late ages show an order only if it is the same at every age."""

        def in_proportion(mix: Mix) -> Mix:
            first = mix.kinds[0]
            left = np.r_[1, (1 - first.weights.cumsum()[:-1]).clip(0), 0]
            risks = 0.4 ** np.arange(len(mix.kinds))
            return Mix.of(*(first.with_atoms(first.atoms, -np.diff(left**risk)) for risk in risks))

        ordered = [mix for mix in mixes if len(mix.kinds) > 1 and not mix.kinds[0].assumed]
        if ordered and not signature.by_period:  # The risk also has to rise steeply with age somewhere.
            mixes = [*mixes, Mix.of(*[replace(weibull(5, 6), assumed=False)] * len(ordered[0].kinds))]
        return [
            mix if len(mix.kinds) == 1 or mix.kinds[0].assumed or signature.by_period else in_proportion(mix)
            for mix in mixes
        ]

    def _cut(self, rows: Rows, cutoff: float, signature: Signature) -> Rows:
        if _are_counts(rows, signature) or signature.by_period:
            cutoff = np.ceil(round(cutoff, 6))
        seen = rows.take(np.flatnonzero(rows.data["y"] >= cutoff))
        return seen.with_columns(cutoff=cutoff - signature.by_period)  # Its age, before its first period.

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        first, *others = trial.rows.by_kind()
        cutoff = _labels(first).edge(0.3)
        parts = [self._cut(first, cutoff, signature)]
        if signature.by_period:  # With no shape assumed, someone has to be watched in every period.
            parts += [self._cut(rows, 1, signature).weighted(0.2) for rows in (first, *others)]
        for rows in others:  # As near to that as falls between two of their own values.
            below = np.average(rows.data["y"] < cutoff, weights=rows.weights)
            parts.append(self._cut(rows, _labels(rows).edge(float(below)), signature))
        if others:  # Of the kind that ends soonest, mostly the longest are recorded.
            parts.append(self._cut(first, _labels(first).edge(0.92), signature).weighted(30))
        found = [trial.recorded(stacked(parts), "with the smallest 30% never recorded")]
        if others and not signature.by_period:  # Time since joining then runs against the order.
            late = self._cut(others[-1], _labels(others[-1]).edge(0.7), signature).weighted(5)
            early = [self._cut(rows, _labels(rows).edge(0), signature) for rows in (first, *others)]
            joined = stacked([*early[:-1], early[-1].weighted(0.2), late])
            found.append(trial.recorded(joined, "with the longest-lived kind mostly joining late"))
        return found
