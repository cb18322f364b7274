"""Two minimizers for a linear model: Newton's method, and a shrinking smoothing for losses with kinks."""

from dataclasses import dataclass

import numpy as np

from recipe.formula.kernels import Array
from recipe.validate.linear import Objective


@dataclass(frozen=True)
class Penalty:
    """lasso * |w| + ridge * w**2 on each slope, against the summed loss."""

    lasso: float = 0
    ridge: float = 0


@dataclass(frozen=True)
class Solution:
    theta: Array
    converged: bool
    hessian: Array | None = None
    running_away: Array | None = None  # The last step, if the loss has stopped falling while the steps go on.


def _positive(hessian: Array) -> Array:
    """The nearest matrix on which a Newton step goes downhill."""
    scale = np.sqrt(np.maximum(np.abs(np.diag(hessian)), 1e-300))
    sizes, axes = np.linalg.eigh(np.nan_to_num((hessian + hessian.T) / 2 / np.outer(scale, scale)))
    return np.asarray((axes * np.maximum(np.abs(sizes), 1e-9)) @ axes.T * np.outer(scale, scale))


def _direction(hessian: Array, gradient: Array, point: Array, lasso: Array) -> Array:
    if not lasso.any():
        scale = np.sqrt(np.diag(hessian))
        return np.asarray(-np.linalg.solve(hessian / np.outer(scale, scale), gradient / scale) / scale)
    step = np.zeros(len(point))
    for _ in range(500):
        before = step.copy()
        for i, bend in enumerate(np.diag(hessian)):
            goal = point[i] + step[i] - (gradient[i] + hessian[i] @ step) / bend
            step[i] = np.sign(goal) * max(abs(goal) - lasso[i] / bend, 0) - point[i]
        if np.abs(step - before).max() <= 1e-9 * np.abs(step).max():
            break
    return step


def newton(
    objective: Objective,
    theta: Array,
    free: Array,
    units: Array,
    penalty: Penalty,
    hessian: Array | None = None,
    tolerance: float = 1e-8,
) -> Solution:
    """Given a Hessian from fewer rows, it updates that one for as long as the steps keep shrinking fast."""
    is_slope = (np.arange(len(theta)) > 0)[:, None] & free
    lasso, ridge = (is_slope[free] * each / objective.total for each in (penalty.lasso, penalty.ridge))
    unit = np.broadcast_to(units, theta.shape)[free]

    def at(point: Array) -> tuple[float, Array]:
        value, gradient = objective(placed(point))
        return value + lasso @ np.abs(point) + ridge @ point**2, gradient[free] + 2 * ridge * point

    def placed(point: Array) -> Array:
        whole = theta.copy()
        whole[free] = point
        return whole

    point, borrowed, last, stalled = theta[free], hessian is not None, np.inf, 0
    value, gradient = at(point)
    for _ in range(80):
        if hessian is None or not borrowed:
            hessian = _positive(objective.hessian(placed(point), free, units) + np.diag(2 * ridge))
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            break
        step = _direction(hessian, gradient, point, lasso)
        size = np.abs(step / unit).max(initial=0)
        if size < tolerance:
            return Solution(placed(point + step), True, hessian)
        step *= min(1, 4 / size)
        for _ in range(40):
            new_value, new_gradient = at(point + step)
            if new_value <= value + 1e-14 * abs(value) and np.isfinite(new_gradient).all():
                break
            step /= 2
        else:
            return Solution(placed(point), size < 1e-4, hessian)
        stalled = stalled + 1 if value - new_value < 1e-11 * (1e-3 + abs(value)) else 0
        if stalled > 3:
            # A constant that runs off, such as a dispersion on its way to 0, has simply reached its boundary.
            away = np.abs(step / unit)[is_slope[free]].max(initial=0) > 1e-3
            return Solution(placed(point), not away, hessian, placed(step) * free if away else None)
        turn, pushed = new_gradient - gradient, hessian @ step
        if borrowed and turn @ step > 0:
            hessian = (
                hessian + np.outer(turn, turn) / (turn @ step) - np.outer(pushed, pushed) / (pushed @ step)
            )
        borrowed &= size < 0.5 * last
        point, value, gradient, last = point + step, new_value, new_gradient, size
    return Solution(placed(point), False, hessian)


def descend(objective: Objective, theta: Array, free: Array) -> Solution:
    """For a gradient that has no fixed objective behind it: averaged steps that shrink."""
    average = np.zeros(theta.shape)
    for count in range(1, 81):
        gradient = objective(theta)[1] * free
        theta = theta - gradient / (np.abs(gradient).max() or 1) / (1 + count / 2)
        average += theta * (count > 60) / 20
    return Solution(average, True)


class _Smoothed:
    """The loss averaged over a window of each output. Rows far from any bend are held fixed."""

    def __init__(self, objective: Objective, theta: Array, width: float, reach: float) -> None:
        self.objective, self.width = objective, width
        raw = objective.scaling.raw(theta)
        self.fixed, near = np.zeros(theta.shape), []
        for rows in objective.blocks():
            outputs = objective.outputs(raw, rows)
            above, below = (objective.each(outputs + side * (reach + width), rows)[1] for side in (1, -1))
            bends = (above != below).any(axis=1) | (theta.shape[1] > 1)
            above = above * ~bends[:, None]
            self.fixed += np.vstack([above.sum(axis=0), (above.T @ objective.dataset.x[rows]).T])
            near.append(rows.start + np.flatnonzero(bends))
        scaling = objective.scaling
        self.fixed[1:] = (self.fixed[1:] - np.outer(scaling.center, self.fixed[0])) / scaling.spread[:, None]
        self.rows = np.concatenate(near)
        self.design = scaling.design(objective.dataset.x[self.rows])

    def derivatives(self, outputs: Array) -> tuple[Array, Array]:
        slopes, bends = np.empty(outputs.shape), np.empty(outputs.shape)
        for i in range(outputs.shape[1]):
            nudge = self.width * (np.arange(outputs.shape[1]) == i)
            (high, up), (low, down) = (
                self.objective.each(outputs + side * nudge, self.rows) for side in (1, -1)
            )
            slopes[:, i], bends[:, i] = (
                (high - low) / (2 * self.width),
                np.abs(up - down)[:, i] / (2 * self.width),
            )
        return slopes, bends


def _settle(
    smoothed: _Smoothed, theta: Array, free: Array, penalty: Penalty, reach: float
) -> tuple[Array, bool]:
    """Newton steps with an exact line search. It stops early where the fixed rows may no longer hold."""
    design, start, width = smoothed.design, theta, smoothed.width
    is_slope = (np.arange(len(theta)) > 0)[:, None]

    def pull(point: Array) -> Array:
        return np.asarray(
            smoothed.fixed
            + is_slope * (2 * penalty.ridge * point + penalty.lasso * np.clip(point / width, -1, 1))
        )

    for _ in range(30):
        outputs = design @ theta
        slopes, bends = smoothed.derivatives(outputs)
        gradient, step = design.T @ slopes + pull(theta), np.zeros(theta.shape)
        for i, used in enumerate(free.T):
            curved = design[bends[:, i] > 0][:, used]
            hessian = curved.T @ (curved * bends[bends[:, i] > 0, i : i + 1])
            own = (
                is_slope[:, 0] * (2 * penalty.ridge + penalty.lasso / width * (np.abs(theta[:, i]) < width))
            )[used]
            damping = 1e-6 * (np.abs(slopes).max(initial=0) or 1) / width
            step[used, i] = -np.linalg.solve(hessian + np.diag(own + damping), gradient[used, i])
        moves = design @ step
        if np.abs(step).max() < 0.01 * width:
            return theta + step, True
        longest = min(reach / 2 / np.linalg.norm(step, axis=0).max(), 1.0)
        low, high, size = 0.0, longest, longest
        for _ in range(14):
            slope = (smoothed.derivatives(outputs + size * moves)[0] * moves).sum() + (
                pull(theta + size * step) * step
            ).sum()
            if abs(slope) < 0.1 * abs((gradient * step).sum()) or (slope < 0 and size == longest):
                break
            low, high = (size, high) if slope < 0 else (low, size)
            size = (low + high) / 2 if low else high / 4
        theta = theta + size * step
        if np.linalg.norm(theta - start, axis=0).max() > reach / 3:
            return theta, False
        if size * np.abs(step).max() < 1e-3 * width:
            return theta, True
    return theta, False


def shrinking(
    objective: Objective,
    theta: Array,
    free: Array,
    unit: float,
    penalty: Penalty,
    first: float = 0.5,
    last: float = 1e-7,
) -> Solution:
    """Solve a smoothed loss, narrow the smoothing, and solve again, from `first` to `last` times `unit`."""
    width, settled = first * unit, False
    while width > last * unit:
        for _ in range(25):
            reach = 12 * width
            theta, settled = _settle(_Smoothed(objective, theta, width, reach), theta, free, penalty, reach)
            if settled:
                break
        width /= 5
    return Solution(theta, settled)
