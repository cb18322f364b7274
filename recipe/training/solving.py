"""Find the best tables of an unrestricted model, by whichever search the loss allows."""

from itertools import zip_longest

import numpy as np

from recipe.formula.kernels import Array
from recipe.targets.populations import even_quantiles
from recipe.targets.rows import Rows
from recipe.training import starts
from recipe.training.model import Unrestricted
from recipe.training.search import FAR, bfgs, line_search

_POWERS = np.geomspace(1e-3, FAR, 17)
_GRID = np.concatenate([_POWERS, -_POWERS, [0, 0.25, 0.5, 0.75, 2, -2, 4, -4, 30, -30]])
_STEPS = np.geomspace(1e-4, 30, 8)
_AROUND = np.r_[-_STEPS[::-1], 0, _STEPS]


def _has_amounts(model: Unrestricted) -> bool:
    return model.signature.target.is_number and all(
        np.ndim(rows.data.get("y", 0)) == 1 for rows in model.sets
    )


def _near_labels(rows: Rows, landmarks: tuple[float, ...]) -> Array:
    y = rows.data["y"]
    near = np.array([*even_quantiles(y, rows.weights, 9), y.min(), y.max()])
    # A window often does best where it only just takes in the lowest label, as with many zeros.
    edges = y.min() + np.outer(landmarks, [0.97, 0.99, 0.997]).ravel()
    return np.asarray(np.r_[near, edges, np.log(np.abs(near[[0, 4, 8, 10]]) + 1e-9)])


def _is_separable(model: Unrestricted, at: Array | None = None) -> bool:
    """No parameter's slope depends on another, as with one quantile to each output. It looks from `at`."""
    signature = model.signature
    if signature.one_number:
        return not model.normalized
    if (
        signature.coupled
        or signature.holds
        or any(rows.cells or rows.start is not None for rows in model.sets)
    ):
        return False
    # Any two parameters differ in some bit of their number, so one of these moves one without the other.
    bits = np.arange(max(model.width - 1, 1).bit_length())[:, None]
    moved = (np.arange(model.width) >> bits & 1).astype(bool)[:, None]
    base, other = np.random.default_rng(0).normal(0, 2, (2, len(model.sets), model.width))
    base = base if at is None else np.where(np.isnan(at), base, at)
    slopes = model.expected(np.concatenate([base[None], np.where(moved, other, base)]))[1]
    return bool(np.isfinite(slopes).all() and (np.isclose(slopes[1:], slopes[0], 1e-12, 0) | moved).all())


def _each_alone(model: Unrestricted) -> Array:
    """Every parameter is a problem of its own, and is searched over all of its range."""
    used, size = np.unique(model.cells), len(model.sets) * model.width

    def landscape(points: Array) -> tuple[Array, Array]:
        tables = np.zeros((points.shape[1], size))
        tables[:, used] = points.T
        values, slopes = model.by_row(tables)
        pulls = model.weights[:, None] * np.where(np.isnan(slopes), 0, slopes)
        gradient = model.total(pulls, model.cells, size)[:, used].T
        # A row's value cannot be shared out among its entries, and says nothing where a part is held fixed.
        if not model.signature.one_number or model.signature.holds:
            return np.zeros_like(gradient), gradient
        return model.total(model.weights * values, model.cells, size)[:, used].T, gradient

    grids = np.tile(_GRID, (len(used), 1))
    if _has_amounts(model):
        near = np.array([_near_labels(rows, model.signature.landmarks) for rows in model.sets])
        grids = np.hstack([grids, near[used // model.width]])
    tables = np.zeros(size)
    tables[used] = line_search(landscape, np.sort(grids))
    return tables.reshape(-1, model.width)


def _jitter(parameters: Array) -> Array:
    """So that no two start alike, as the parts of a mixture must not."""
    return 1e-2 * np.sin(1 + 2.4 * parameters)


def _offered(model: Unrestricted, name: str, tables: Array, units: Array, leads: bool) -> tuple[Array, Array]:
    """Copies of the tables and their units, one for each usual start of an output."""
    usual = starts.locations if leads else starts.any_role
    offers = [list(usual(rows, int(np.prod(model.signature.outputs[name])))) for rows in model.sets]
    tried, their_units = (np.repeat(each[None], len(offers[0]), axis=0) for each in (tables, units))
    for place, offered in enumerate(offers):
        cells = model.parameters_of(place, name)
        for number, (value, unit) in enumerate(offered):
            tried[number][..., place, cells] = value
            their_units[number][..., place, cells] = unit
    return tried, their_units


def _cheapest(model: Unrestricted, tables: Array, units: Array) -> tuple[Array, Array]:
    """The first along the first axis that is as good as any. Else rounding sends an idle output far away."""
    values = model.expected(tables.reshape(-1, *tables.shape[-2:]))[0].reshape(tables.shape[:-1])
    values = np.nan_to_num(values, nan=np.inf, posinf=np.inf)
    lowest = values.min(axis=0)
    best = (values <= lowest + 1e-9 * np.abs(lowest)).argmax(axis=0)[None, ..., None]
    return np.take_along_axis(tables, best, 0)[0], np.take_along_axis(units, best, 0)[0]


def _led_by(model: Unrestricted, lead: str, tables: Array, units: Array) -> tuple[Array, Array]:
    """Under each usual start of the output that locates the label, each other in turn takes its cheapest."""
    tables, units = _offered(model, lead, tables + 1, units, leads=True)
    for name in model.signature.outputs:
        if name != lead:
            tables, units = _cheapest(model, *_offered(model, name, tables, units, leads=False))
    return tables, units


def _on_amounts(model: Unrestricted, tables: Array, units: Array) -> tuple[Array, Array]:
    """The catalogue names the locating output `z`. Of outputs that are only numbered, it may be any."""
    outputs = list(model.signature.outputs)
    offers = [_led_by(model, lead, tables, units) for lead in outputs[: 1 if "z" in outputs else 3]]
    tables, units = _cheapest(model, *map(np.concatenate, zip(*offers, strict=True)))
    return tables + units * _jitter(np.arange(model.width)), units


def _start(model: Unrestricted) -> tuple[Array, Array]:
    """The tables to start from, and how far each parameter may be expected to move."""
    tables = np.tile(_jitter(np.arange(model.width)), (len(model.sets), 1))
    units = np.ones_like(tables)
    for place, rows in enumerate(model.sets):
        if rows.start is not None:
            tables[place, : rows.start.size] = rows.start.ravel()
            units[place, : rows.start.size] = rows.unit
    if _has_amounts(model) and model.subject.has_value:
        return _on_amounts(model, tables, units)
    return tables, units


def _downhill(model: Unrestricted, tables: Array, units: Array) -> Array:
    def landscape(steps: Array) -> tuple[Array, Array]:
        values, gradient = model.expected((tables + units * steps)[None])
        return values[0], gradient[0] * units

    by_value = model.subject.has_value and not model.signature.holds
    return np.asarray(tables + units * bfgs(landscape, np.zeros_like(tables), by_value))


def _swept(model: Unrestricted, tables: Array, units: Array) -> Array:
    """One direction at a time, each to its lowest point. Kinks and faint slopes do not stop this."""
    # A center and a reach around it have their kinks along the diagonals.
    diagonals = [[1, 1], [1, -1]] if model.width == 2 else []
    for direction in np.array([*np.eye(model.width), *diagonals]):

        def landscape(
            steps: Array, start: Array = tables, direction: Array = direction
        ) -> tuple[Array, Array]:
            values, gradient = model.expected(start + steps.T[..., None] * direction)
            return values.T, np.where(direction, gradient * direction, 0).sum(axis=-1).T

        found = line_search(landscape, units[:, direction.argmax(), None] * _AROUND, rounds=4)
        tables = tables + np.nan_to_num(found)[:, None] * direction
    return tables


def solve(model: Unrestricted) -> Array:
    with np.errstate(all="ignore"):
        # Far from the labels, a loss made of straight pieces can seem separable when it is not.
        if _is_separable(model) and _is_separable(model, found := _each_alone(model)):
            return found
        return _downhill(model, *_start(model))


def on_a_fine_grid(model: Unrestricted, found: Array) -> Array:
    """The lowest value among the labels, their logs and the point that was found, narrowed down."""
    y = model.sets[0].data["y"]
    near = np.r_[even_quantiles(y, model.sets[0].weights, 200), np.linspace(y.min(), y.max(), 200)]
    with np.errstate(all="ignore"):
        grid = np.r_[near, np.log(near[near > 0]), np.nan_to_num(found)]
        for _ in range(4):
            grid = np.unique(grid)
            values = np.nan_to_num(model.expected(grid[:, None, None])[0], nan=np.inf).ravel()
            lowest = values.argsort()[:8]  # Several dips may be almost as deep as each other.
            left, right = (grid[np.clip(lowest + side, 0, len(grid) - 1)] for side in (-1, 1))
            best, grid = grid[lowest[0]], np.r_[np.linspace(left, right, 9).ravel(), grid[lowest]]
    return np.array([[best]])


def polish(model: Unrestricted, found: list[Array]) -> Array:
    """Search on from tables that may have stopped short."""
    tables = np.array(list(zip_longest(*found, fillvalue=0.0))).T[:, : model.width]
    with np.errstate(all="ignore"):
        fresh, units = _start(model)
        tables = np.where(np.isnan(tables), fresh, tables)
        tables = _swept(model, _downhill(model, _swept(model, tables, units), units), units)
        if not (_has_amounts(model) and model.subject.has_value) or len(model.signature.outputs) < 2:
            return tables
        # The cheapest start can lie on a plateau, as a far-off center does under truncation.
        offers, their_units = _led_by(model, model.signature.first, 0 * fresh, units)
        others = [_downhill(model, offers[place], their_units[place]) for place in starts.NEAR_THE_LABELS]
        found_again = np.array([tables, *others])
        return _cheapest(model, found_again, found_again)[0]
