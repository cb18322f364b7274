"""A design's numpy export, fitted as a user would fit it, and the sampling error that judges the fit."""

import inspect
from dataclasses import dataclass
from types import ModuleType

import numpy as np
from scipy import optimize, sparse, stats

from recipe import api

SEED = 20_411
ROWS = 4096  # A power of two, which Sobol points need in order to fill every stratum.
STATIONARY = 1e-5  # A slope above this, where L-BFGS has stopped, means that it stopped at a kink.
PLAIN_STEPS = 400  # Enough for a step that starts tiny to cross any distance here, and to shrink again.


class MissedError(AssertionError):
    """The fit went through, and it is not the goal's true value."""


class NoOracleError(AssertionError):
    """recipe offers a loss for answers that nothing here can judge."""


def oracle_for(table, key):
    if key not in table:
        raise NoOracleError(f"There is a winner for `{key}`, but no oracle. Add one in tests/oracle.")
    return table[key]


def labels_of(answers):
    """Each way of recording, of which there may be several."""
    return np.ravel(answers.get("labels", "exact")).tolist()


def uniforms(columns, rows=ROWS, seed=SEED):
    """Stratified draws, one array for each column, to be put through a `ppf`.

    Their error is well below that of as many independent rows. So every tolerance here is a single
    standard error of independent rows, where independent draws would need four.
    """
    return stats.qmc.Sobol(columns, seed=seed).random(rows).T


def one_of(values, u):
    """Each of the values equally often."""
    return np.asarray(values)[(u * len(values)).astype(int)]


def draw_class(chances, u):
    """A class for each of `u`. The last axis of `chances` runs over the classes."""
    return (u[..., None] > np.cumsum(chances, axis=-1)[..., :-1]).sum(axis=-1)


def share_error(chance, rows=ROWS):
    """The standard error of a share."""
    return np.sqrt(chance * (1 - chance) / rows)


def expect_between(what, found, low, high):
    assert np.shape(found) == np.shape(low), f"{what} has shape {np.shape(found)}, not {np.shape(low)}"
    assert np.all(np.isfinite(found)), f"{what} is {found}"
    if not np.all((low <= found) & (found <= high)):
        found, low, high = (np.round(each, 5) for each in (found, low, high))
        raise MissedError(f"{what} is {found}, but should lie from {low} to {high}")


def expect_near(what, found, truth, error):
    expect_between(what, found, truth - error, truth + error)


def expect_equal(what, found, truth):
    if not np.array_equal(found, truth):
        raise MissedError(f"{what} is {found}, but should be {truth}")


def expect_order(scores, truth):
    expect_equal("the order", stats.rankdata(scores), stats.rankdata(truth))


@dataclass(frozen=True)
class Export:
    module: ModuleType
    loss: str
    modifiers: list
    params: dict
    outputs: dict  # Each output's axes, beyond the one over rows.
    learned: list

    def call(self, name, values, **options):
        """One of the module's functions, with those of the values that it asks for."""
        function = getattr(self.module, name)
        asked = inspect.signature(function).parameters.values()
        given = {
            each.name: values[each.name]
            for each in asked
            if each.kind is not each.KEYWORD_ONLY and each.name in values
        }
        return function(**given, **options)

    def predict(self, values):
        return self.call("predict", values)

    def slopes(self, values):
        found = self.call("gradient", values)
        names = [*self.outputs, *self.learned]
        return dict(zip(names, found if len(names) > 1 else [found], strict=True))


def exported(answers, folder, loss=None):
    """The winner for these answers, or else `loss`, by way of a saved spec. None if nothing fits."""
    try:
        draft = api.new(answers, loss)
    except Exception as error:
        if str(error).startswith("Nothing fits"):
            return None
        raise
    spec = folder / "spec.yaml"
    spec.write_text(draft.text)
    module = ModuleType("exported")
    exec(api.export(spec, "numpy"), module.__dict__)
    design = draft.outcome.design
    return Export(module, design.loss, design.modifiers, design.params, design.outputs, list(design.learned))


class Lookup:
    """The simplest model: each output is read from a table that has a line for each kind of row.

    `reads` maps an output to its table's name and to the line for each row. A learned parameter is a
    table of its own name, read whole.
    """

    def __init__(self, export, columns, reads, shapes):
        self.export, self.columns, self.reads, self.shapes = export, columns, reads, shapes
        self.rows = len(next(iter(reads.values()))[1])
        self.adding_up = {}
        for output, (table, lines) in reads.items():
            places = (lines.ravel(), np.arange(lines.size))
            shape = (shapes[table][0], lines.size)
            self.adding_up[output] = sparse.csr_array((np.ones(lines.size), places), shape)

    def tables(self, flat):
        ends = np.cumsum([np.prod(shape) for shape in self.shapes.values()])
        pieces = zip(self.shapes.items(), np.split(flat, ends[:-1]), strict=True)
        return {name: piece.reshape(shape) for (name, shape), piece in pieces}

    def flattened(self, tables):
        return np.concatenate([np.ravel(tables[name]) for name in self.shapes]).astype(float)

    def _values(self, flat):
        tables = self.tables(flat)
        outputs = {output: tables[table][lines] for output, (table, lines) in self.reads.items()}
        return self.columns | tables | outputs

    def value(self, flat):
        total = self.export.call("loss", self._values(flat), reduction="sum")
        return total / self.rows if np.isfinite(total) else np.inf

    def slope(self, flat):
        totals = {name: np.zeros(shape) for name, shape in self.shapes.items()}
        for name, slope in self.export.slopes(self._values(flat)).items():
            if name in self.reads:
                table, lines = self.reads[name]
                added = self.adding_up[name] @ slope.reshape(lines.size, -1)
                totals[table] += added.reshape(self.shapes[table])
            else:
                totals[name] += slope
        return self.flattened(totals) / self.rows


def quasi_newton(model, start):
    options = {"ftol": 1e-13, "gtol": 1e-8, "maxiter": 300}
    return optimize.minimize(model.value, start, jac=model.slope, method="L-BFGS-B", options=options).x


def past_kinks(model, start):
    """L-BFGS, and then a search without slopes if it has stalled."""
    found = quasi_newton(model, start)
    if np.abs(model.slope(found)).max() < STATIONARY:
        return found
    options = {"xtol": 1e-6, "ftol": 1e-9}
    return optimize.minimize(model.value, found, method="Powell", options=options).x


def simplex(model, start):
    """For two numbers, with kinks that run across their axes."""
    found = quasi_newton(model, start)
    for size in (1, 0.3, 0.1):  # It starts along the diagonals, and anew in case it has collapsed.
        corners = found + size * (0.1 + np.abs(found).min()) * np.array([[0, 0], [1, 1], [-1, 1]])
        found = optimize.minimize(
            model.value, found, method="Nelder-Mead", options={"initial_simplex": corners}
        ).x
    return found


def plain_descent(model, start):
    """Small steps down the slope. It has no line search, so it cannot leap over a rise or a flat."""
    found, value = start, model.value(start)
    # All together and then one by one, since one that has reached a kink would hold the others back.
    for moving in [1, *np.eye(len(start))[: len(start) * (len(start) > 1)]]:
        step = 1e-6
        for _ in range(PLAIN_STEPS):
            tried = found - step * moving * np.sign(model.slope(found))
            lower = model.value(tried)
            if lower < value:
                found, value, step = tried, lower, step * 1.2
            else:
                step /= 2
    return found


def fit(export, columns, reads, starts, method=quasi_newton):
    """The tables with the lowest loss, searched for from the best of the starts."""
    model = Lookup(export, columns, reads, {name: np.shape(table) for name, table in starts[0].items()})
    with np.errstate(all="ignore"):
        start = min((model.flattened(each) for each in starts), key=model.value)
        return model.tables(method(model, start))


def fit_by_kind(export, columns, kinds, starts, method=quasi_newton):
    """One set of outputs for each kind of row."""
    return fit(export, columns, {name: (name, kinds) for name in export.outputs}, starts, method)
