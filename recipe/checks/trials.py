"""Train an unrestricted model on a whole population, and see where it lands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recipe.checks.search import FAR, in_a_space, on_a_line
from recipe.checks.subject import Subject, flatten, take, unflatten
from recipe.formula.kernels import Array, log_softmax
from recipe.targets.samples import complete
from recipe.targets.structures import Batch, Signature

_POWERS = np.geomspace(1e-3, FAR, 17)
_GRID = np.concatenate([_POWERS, -_POWERS, [0, 0.25, 0.5, 0.75, 2, -2, 4, -4, 30, -30]])


@dataclass(frozen=True)
class Fit:
    subject: Subject
    batch: Batch  # The trial's rows, with the outputs that training reached.
    table: Array  # The model's parameters.
    kinds: Array | None

    @property
    def predictions(self) -> Array:
        """One for each kind of row, or for each row if the trial has no kinds."""
        rows = slice(None) if self.kinds is None else np.unique(self.kinds, return_index=True)[1]
        return self.subject.predict(take(self.batch, rows))

    @property
    def prediction(self) -> Array:
        """For a trial whose rows all look alike to the model."""
        return np.asarray(self.subject.predict(take(self.batch, [0]))[0])


@dataclass(frozen=True)
class Trial:
    """A population, as weighted rows. By default the model cannot tell them apart."""

    setting: str  # Completes a sentence: "On counts with mean 0.50".
    data: Batch
    weights: Array
    judge: Callable[[Fit], str | None] = lambda fit: None  # What is wrong, as "it predicts ...".
    kinds: Array | None = None  # Rows of one kind share their outputs.
    cells: dict[str, Array] = field(default_factory=dict)  # For an output: the parameter behind each entry.
    start: Array | None = None  # For the parameters that `cells` names.
    normalized: bool = False  # Those parameters are the log-probabilities of one distribution.
    limit: str = ""  # If set, a complaint is this known weakness, not a failure.
    rescaled: bool = False  # A loss that overflows here is left to the check on extreme outputs.


def _layout(signature: Signature, trial: Trial) -> Array:
    """For each row and each entry that training moves, the parameter behind it."""
    rows = len(trial.weights)
    used = max((int(cells.max()) + 1 for cells in trial.cells.values()), default=0)
    columns = []
    for name, shape in signature.free.items():
        size = int(np.prod(shape))
        if name in trial.cells:
            columns.append(trial.cells[name].reshape(rows, size))
            continue
        own = trial.kinds if trial.kinds is not None and name in signature.outputs else np.zeros(rows, int)
        columns.append(used + own[:, None] * size + np.arange(size))
        used = int(columns[-1].max()) + 1
    return np.hstack(columns)


def typical_values(y: Array, weights: Array, count: int) -> Array:
    """Evenly spaced quantiles."""
    order = np.argsort(y)
    shares = np.cumsum(weights[order]) / weights.sum()
    return np.asarray(y[order][np.searchsorted(shares, (np.arange(count) + 0.5) / count)], float)


class _Training:
    """Several trials as one batch."""

    def __init__(self, subject: Subject, trials: Sequence[Trial]) -> None:
        self.subject, self.trials, self.signature = subject, trials, subject.signature
        self.batches = [complete(self.signature, len(trial.weights), trial.data) for trial in trials]
        self.layouts = [_layout(self.signature, trial) for trial in trials]
        self.width = max(int(layout.max()) + 1 for layout in self.layouts)
        self.data = {name: np.concatenate([b[name] for b in self.batches]) for name in self.signature.data}
        self.weights = np.concatenate([trial.weights / trial.weights.sum() for trial in trials])
        self.owner = np.repeat(np.arange(len(trials)), [len(trial.weights) for trial in trials])
        self.cells = np.concatenate(self.layouts) + self.width * self.owner[:, None]
        self.normalized = trials[0].normalized

    def fits(self, tables: Array) -> list[Fit]:
        if self.normalized:
            tables = log_softmax(tables)
        return [
            Fit(self.subject, batch | unflatten(self.signature, table[layout]), table, trial.kinds)
            for trial, batch, layout, table in zip(
                self.trials, self.batches, self.layouts, tables, strict=True
            )
        ]

    def one_at_a_time(self) -> Array:
        """Each row has one output, so each parameter is a problem of its own."""
        problems, problem_of = np.unique(self.cells[:, 0], return_inverse=True)
        order = np.argsort(problem_of, kind="stable")
        problem_of, weights, data = problem_of[order], self.weights[order, None], take(self.data, order)
        firsts = np.searchsorted(problem_of, np.arange(len(problems)))
        repeated: dict[int, Batch] = {}

        def objective(points: Array) -> tuple[Array, Array]:
            count = points.shape[1]
            if count not in repeated:
                repeated[count] = {name: np.repeat(array, count, axis=0) for name, array in data.items()}
            z = self.signature.first
            values, slopes = self.subject.value_and_gradient(
                repeated[count] | {z: points[problem_of].ravel()}
            )
            pulls = np.where(np.isnan(slopes[z]), 0, slopes[z])
            return (
                np.add.reduceat(weights * values.reshape(-1, count), firsts),
                np.add.reduceat(weights * pulls.reshape(-1, count), firsts),
            )

        grids = np.tile(_GRID, (len(problems), 1))
        if self.signature.family == "number" and "y" in data:
            groups = zip(np.split(data["y"], firsts[1:]), np.split(weights[:, 0], firsts[1:]), strict=True)
            near = np.array([[*typical_values(y, w, 9), y.min(), y.max()] for y, w in groups])
            grids = np.hstack([grids, near, np.log(np.abs(near[:, [0, 4, 8, 10]]) + 1e-9)])
        tables = np.zeros(len(self.trials) * self.width)
        tables[problems] = on_a_line(objective, np.sort(grids))
        return tables.reshape(-1, self.width)

    def objective(self, tables: Array) -> tuple[Array, Array]:
        used = log_softmax(tables) if self.normalized else tables
        batch = self.data | unflatten(self.signature, used.ravel()[self.cells])
        values, slopes = self.subject.value_and_gradient(batch)
        pulls = self.weights[:, None] * flatten(self.signature, slopes)
        gradient = np.bincount(self.cells.ravel(), pulls.ravel(), tables.size).reshape(tables.shape)
        if self.normalized:
            gradient = gradient - np.exp(used) * gradient.sum(axis=1, keepdims=True)
        return np.bincount(self.owner, self.weights * values, len(tables)), gradient

    def _starts(self, trial: Trial, layout: Array) -> Array:
        """A formula does not say its links, so each of the usual ones gets a start."""
        starts = np.tile(1e-2 * np.sin(1 + 2.4 * np.arange(self.width)), (6, 1))
        y, size = trial.data.get("y"), int(np.prod(self.signature.outputs[self.signature.first]))
        if trial.start is not None:
            starts[:, : trial.start.size] = trial.start.ravel()
        elif self.signature.family == "number" and y is not None and np.ndim(y) == 1 and not trial.cells:
            near = typical_values(y, trial.weights, size)
            log_spread = np.log(np.cov(y, aweights=trial.weights, ddof=0) or 1) / 2
            starts[1:3, layout[0, :size]] += near
            starts[3, layout[0, :size]] += np.log(np.abs(near) + 0.1)
            starts[4, layout[0, :size]] += np.log(np.abs(near) + 0.1)
            starts[5, layout[0, :size]] += near
            starts[2, layout[0, size:]] += log_spread
            starts[4, layout[0, size:]] += 1
            starts[5, layout[0, size:]] += np.exp(log_spread)
        return starts

    def together(self) -> Array:
        starts = np.array(list(map(self._starts, self.trials, self.layouts))).swapaxes(0, 1)
        start = starts[0]
        if self.subject.has_value and (starts != start).any():
            with np.errstate(all="ignore"):
                values = np.nan_to_num([self.objective(each)[0] for each in starts], nan=np.inf)
            start = starts[values.argmin(axis=0), np.arange(len(self.trials))]
        return in_a_space(self.objective, start, self.subject.has_value and not self.signature.holds)


def _rows(trial: Trial, rows: Array, weights: Array) -> Trial:
    data = {name: value[rows] if np.ndim(value) else value for name, value in trial.data.items()}
    kinds = None if trial.kinds is None else trial.kinds[rows]
    return replace(trial, data=data, weights=weights, kinds=kinds, cells=take(trial.cells, rows))


def _unweighted(trial: Trial) -> Trial:
    """Rows that see each other cannot be weighted, so they are repeated."""
    whole = not (trial.weights % 1).any()
    copies = (
        trial.weights
        if whole
        else np.diff(np.round(np.r_[0, trial.weights.cumsum()] * 200 / trial.weights.sum()))
    )
    rows = np.repeat(np.arange(len(copies)), copies.astype(int))
    return _rows(trial, rows, np.ones(len(rows)))


def train(subject: Subject, trials: Sequence[Trial]) -> list[Fit]:
    trials = [
        t if t.weights.all() else _rows(t, np.flatnonzero(t.weights), t.weights[t.weights > 0])
        for t in trials
    ]
    if subject.signature.coupled:
        trainings = [_Training(subject, [_unweighted(trial)]) for trial in trials]
    elif any(trial.normalized for trial in trials):
        trainings = [_Training(subject, [trial]) for trial in trials]
    else:
        trainings = [_Training(subject, trials)] if trials else []
    simple = subject.signature.one_number and not any(trial.normalized for trial in trials)
    return [
        fit for each in trainings for fit in each.fits(each.one_at_a_time() if simple else each.together())
    ]


def out_of_range(fit: Fit) -> bool:
    """The loss overflows here, or underflows until no row pulls."""
    if np.isnan(fit.table).any():
        return True
    signature, z = fit.subject.signature, fit.subject.signature.first
    # At an exact fit no row pulls either, but they do right beside it.
    beside = [fit.batch | {z: fit.batch[z] + side * (1 + np.abs(fit.batch[z]) / 100)} for side in (0, 1, -1)]
    results = [fit.subject.value_and_gradient(batch) for batch in beside]
    pulls = max(np.abs(flatten(signature, slopes)).max() for _, slopes in results)
    return not np.isfinite(results[0][0]).all() or pulls < 1e-200


def complaints(subject: Subject, trials: Sequence[Trial]) -> list[tuple[Trial, str]]:
    """Each trial that ends in the wrong place, with a sentence that shows it."""
    found = []
    for trial, fit in zip(trials, train(subject, trials), strict=True):
        with np.errstate(all="ignore"):
            wrong = "its value is not finite" if np.isnan(fit.table).any() else trial.judge(fit)
        if wrong and not (trial.rescaled and out_of_range(fit)):
            found.append((trial, f"{trial.setting} {wrong}."))
    return found
