"""Step 8 at the two ends: the checks `perfect` and `confidently_wrong`."""

from functools import partial

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding
from recipe.checks.profile import MARGINS, Ray, first_output, is_a_number, optima, typical_labels
from recipe.figures import figure
from recipe.formula.kernels import Array
from recipe.goals.any_cost import AnyCost
from recipe.recordings.noisy import Mistakes
from recipe.targets.columns import COLUMNS
from recipe.targets.samples import complete
from recipe.training.subject import Subject, along, joined, loss_unit

_SIGNS = "Check the signs, and which way round the labels are."
_NOTICEABLE = 1e-3  # Of a change in the loss, in its own unit.
_NO_CAP = COLUMNS["cap"].neutral / 10  # A clip this far out is the cap of a row that has none.
_perfect, _wrong = partial(Finding, "perfect"), partial(Finding, "confidently_wrong")


def _keeps_falling(values: Array, unit: float) -> bool:
    """Over three points, each much further out than the last."""
    first, second = -np.diff(values)
    return bool(values[-1] == -np.inf or (first > _NOTICEABLE * unit and second > 0.5 * first))


def _perfect_number(subject: Subject, unit: float) -> Finding:
    signature, target, labels = subject.signature, subject.signature.target, typical_labels(subject)
    if target.low == 0 and not target.open_below and "cutoff" not in signature.data:
        labels.append(0.0)
    examples = complete(signature, len(labels), {"y": np.array(labels)})
    reach = max([1, *(mark for mark in signature.landmarks if mark < 1e20)])
    for side in (1, -1):
        far = side * np.array([[1e4], [1e8], [1e12]]) * reach * np.ones(len(labels))
        values = along(subject, examples, first_output(signature, far))[0]
        for label, column, z in zip(labels, values.T, far[0], strict=True):
            if _keeps_falling(column, unit) and (not target.circular or column[0] - column[-1] > 1e6 * unit):
                there = f"{figure(column[0])} at {signature.first} = {z:g}"
                example = f"At y = {label:g} it is {there}, and still falling."
                return _perfect(
                    "fail",
                    "an ever more wrong prediction lowers it without end",
                    example,
                    _SIGNS,
                    "unbounded",
                )
    best = first_output(signature, optima(subject, labels)[None])
    fitted = examples | {name: value[0] for name, value in best.items()}
    for name in list(signature.outputs)[1:]:
        for side in (1, -1):
            steps = {name: np.multiply.outer(side * np.array([3.0, 6, 12]), np.ones(fitted[name].shape))}
            if _keeps_falling(along(subject, fitted, steps)[0][:, 0], unit):
                return _perfect(
                    "limit", f"on an exact fit it has no floor, as `{name}` shrinks the spread to nothing"
                )
    return _perfect("pass", "no wrong prediction scores better than its optimum")


def check_perfect(subject: Subject, rays: list[Ray]) -> Finding:
    if not subject.has_value:
        return _perfect("skipped", "it gives no value to compare")
    unit = loss_unit(subject)
    if is_a_number(subject):
        return _perfect_number(subject, unit)
    margins, undecided = np.r_[MARGINS, -MARGINS[-2::-1]], len(MARGINS) - 1
    values = np.nan_to_num(rays[0].at(-margins)[0], nan=np.inf, posinf=np.inf)
    room = 1e-9 * (unit + np.abs(values[undecided]))
    best = int((values <= values.min() + room).argmax())
    # A loss that also holds its outputs near 0 may rise on both sides, but less on the right one.
    no_better = (values[:undecided] >= values[:undecided:-1] - room).all()
    if margins[best] < 0 or (no_better and values[undecided] < values[:undecided].min() - room):
        lowest = f"{figure(values[best])} at a margin of {margins[best]:g}"
        example = f"It is {lowest}, and {figure(values[3])} at a margin of 10."
        return _perfect(
            "fail", "a wrong prediction scores better than a right one", example, _SIGNS, "reversed"
        )
    if _keeps_falling(values[[3, 1, 0]], unit):
        return _perfect("limit", "it has no floor, so training must be stopped or the policy held in place")
    is_the_label = subject.signature.target.is_number and margins[best] == 1
    if np.isfinite(values[0]) and values[0] > values[best] + _NOTICEABLE * unit and not is_the_label:
        told = "its optimum is at a finite confidence, and more confidence costs more"
        return _perfect("limit", told, f"It is lowest near a margin of {margins[best]:g}.")
    return _perfect("pass", "a right prediction scores best")


def _clipped_at(ray: Ray, slopes: Array) -> float | None:
    """Where the gradient drops to exactly 0 from a size that still mattered."""
    alive = np.flatnonzero(slopes != 0)
    if not alive.size or alive[-1] == len(slopes) - 1:
        return None
    low, high = ray.distances[alive[-1]], ray.distances[alive[-1] + 1]
    for _ in range(6):
        distances = np.linspace(low, high, 12)
        sizes = ray.at(distances)[1]
        last = int(np.flatnonzero(sizes != 0)[-1]) if sizes.any() else 0
        low, high = distances[last], distances[min(last + 1, 11)]
    return float(high) if sizes[last] > 1e-3 * np.nanmax(slopes) else None


def _predictions(ray: Ray, distances: Array) -> Array:
    return 1.0 * ray.subject.predict(joined(ray.examples, ray.outputs(distances)))


def _may_give_up(ray: Ray, expected: Expectations) -> bool:
    """A far miss need not pull: the label may be a mistake, or the user's own cost is flat out there."""
    target, goal = ray.subject.signature.target, expected.goal
    if target.is_geometry or target.is_preference or expected.recorded_as(Mistakes):
        return True
    if not isinstance(goal, AnyCost) or goal.percent or not is_a_number(ray.subject):
        return False
    z = next(iter(ray.outputs(ray.distances[-2:]).values())).reshape(2, -1)[:, 0]
    return bool(np.isclose(*goal.cost(ray.examples["y"][:1], z)))


def _levels_off(ray: Ray, values: Array, slopes: Array) -> bool:
    if ray.subject.signature.target.circular:
        return False
    if not ray.subject.has_value:
        return bool(slopes[-1] < 1e-9 * np.nanmax(slopes))
    back = -7 if len(values) > 20 else -2
    return bool(values[-1] - values[back] < 0.01 * (values[back] - values[0]))


def _along(ray: Ray, expected: Expectations, unit: float) -> Finding | None:
    subject, (values, slopes), far = ray.subject, ray.at(ray.distances), ray.place(ray.distances[-1])
    peak = int(np.nan_to_num(values, nan=-np.inf, posinf=-np.inf).argmax())
    if values[-1] < values[peak] - _NOTICEABLE * (abs(values[peak] - values[0]) + 1e-6 * unit):
        nearer = ray.place(ray.distances[peak])
        example = f"It is {figure(values[-1])} at {far}, and {figure(values[peak])} at {nearer}."
        return _wrong("fail", "the largest miss costs less than a small one", example, _SIGNS, "falls")
    excused = _may_give_up(ray, expected)
    edge = _clipped_at(ray, slopes) if subject.has_gradient and not excused else None
    if edge is not None and np.abs(_predictions(ray, np.array([edge]))).max() < _NO_CAP:
        told = "clipping kills its gradient while the prediction can still get worse"
        advice = "Remove the clip, and work on the raw output with a stable function."
        return _wrong("fail", told, f"Beyond {ray.place(edge)} the gradient is exactly 0.", advice, "clipped")
    if not _levels_off(ray, values, slopes):
        return None
    example = f"At {far} its gradient is {figure(slopes[-1])}."
    counts = expected.goal and expected.goal.follows_extremes and expected.is_exact and not expected.spread
    has_extremes = subject.signature.target.has_extremes and is_a_number(subject)
    near, farthest = _predictions(ray, ray.distances[-2:])[[0, -1]]
    # Where a link has flattened out, as exp does toward 0, the prediction is getting no worse.
    if counts and has_extremes and not excused and not np.allclose(near, farthest, atol=1e-3):
        advice = "Use a loss that keeps growing, or set `extremes: errors`."
        return _wrong(
            "fail",
            "it levels off, so it gives up on extremes that count as real",
            example,
            advice,
            "gives_up",
        )
    return _wrong("limit", "it levels off, so a badly wrong prediction is hardly corrected", example)


def check_confidently_wrong(subject: Subject, expected: Expectations, rays: list[Ray]) -> Finding:
    unit = loss_unit(subject)
    found = [finding for ray in rays if (finding := _along(ray, expected, unit))]
    worst = min(found, key=lambda finding: finding.status != "fail", default=None)
    return worst or _wrong("pass", "a worse miss costs more, and its gradient does not fade")
