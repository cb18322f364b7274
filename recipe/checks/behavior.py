"""Step 8 at the two ends: the checks `perfect` and `confidently_wrong`."""

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, figure
from recipe.checks.profile import MARGINS, Ray, first_output, is_a_number, optima, typical_labels
from recipe.checks.subject import Subject, along, joined
from recipe.formula.evaluate import calculate
from recipe.formula.kernels import Array
from recipe.targets.samples import complete

_SIGNS = "Check the signs, and which way round the labels are."


def _keeps_falling(values: Array) -> bool:
    """Over three points, each much further out than the last."""
    first, second = -np.diff(values)
    return bool(values[-1] == -np.inf or (first > 1e-3 and second > 0.5 * first))


def _perfect_number(subject: Subject) -> Finding:
    signature, structure = subject.signature, subject.signature.structure
    labels = typical_labels(signature) + [0.0] * (
        structure.low == 0 and not structure.open_below and "cutoff" not in signature.data
    )
    examples = complete(signature, len(labels), {"y": np.array(labels)})
    for side in (1, -1):
        far = side * np.array([[1e4], [1e8], [1e12]]) * max([1, *signature.landmarks]) * np.ones(len(labels))
        values = along(subject, examples, first_output(signature, far))[0]
        for label, column, z in zip(labels, values.T, far[0], strict=True):
            if _keeps_falling(column) and (signature.target != "angle" or column[0] - column[-1] > 1e6):
                return Finding(
                    "perfect",
                    "fail",
                    "an ever more wrong prediction lowers it without end\n"
                    f"At y = {label:g} it is {figure(column[0])} at {signature.first} = {z:g}, and "
                    f"still falling.\n{_SIGNS}",
                )
    fitted = examples | {
        name: value[0] for name, value in first_output(signature, optima(subject, labels)[None]).items()
    }
    for name in list(signature.outputs)[1:]:
        for side in (1, -1):
            steps = {name: np.multiply.outer(side * np.array([3.0, 6, 12]), np.ones(fitted[name].shape))}
            if _keeps_falling(along(subject, fitted, steps)[0][:, 0]):
                return Finding(
                    "perfect",
                    "limit",
                    f"on an exact fit it has no floor, as `{name}` shrinks the spread to nothing",
                )
    return Finding("perfect", "pass", "no wrong prediction scores better than its optimum")


def check_perfect(subject: Subject, rays: list[Ray]) -> Finding:
    if not subject.has_value:
        return Finding("perfect", "skipped", "it gives no value to compare")
    with np.errstate(all="ignore"):
        if is_a_number(subject.signature):
            return _perfect_number(subject)
        margins = np.r_[MARGINS, -MARGINS[-2::-1]]
        values = np.nan_to_num(rays[0].at(-margins)[0], nan=np.inf, posinf=np.inf)
        room = 1e-9 * (1 + np.abs(values[len(MARGINS) - 1]))
        best = int((values <= values.min() + room).argmax())
        if margins[best] < 0 or values[len(MARGINS) - 1] < values[: len(MARGINS) - 1].min() - room:
            return Finding(
                "perfect",
                "fail",
                "a wrong prediction scores better than a right one\n"
                f"It is {figure(values[best])} at a margin of {margins[best]:g}, and "
                f"{figure(values[3])} at a margin of 10.\n{_SIGNS}",
            )
        if _keeps_falling(values[[3, 1, 0]]):
            return Finding(
                "perfect", "limit", "it has no floor, so training must be stopped or the policy held in place"
            )
        if np.isfinite(values[0]) and values[0] > values[best] + 1e-3:
            return Finding(
                "perfect",
                "limit",
                "its optimum is at a finite confidence, and more confidence costs more\n"
                f"It is lowest near a margin of {margins[best]:g}.",
            )
    return Finding("perfect", "pass", "a right prediction scores best")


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


def _cost_is_flat(ray: Ray, expected: Expectations) -> bool:
    """The user's own cost does not care how far off the prediction is, this way."""
    if not expected.cost or not is_a_number(ray.subject.signature) or expected.percent:
        return False
    z = next(iter(ray.outputs(ray.distances[-2:]).values())).reshape(2, -1)[:, 0]
    costs = calculate(expected.cost, expected.cost_params, y=np.repeat(ray.examples["y"], 2), z=z)
    return bool(np.isclose(*costs))


def _prediction_runs_away(ray: Ray) -> bool:
    """It does not where a link has flattened out, as exp does toward 0."""
    near, far = ray.subject.predict(joined(ray.examples, ray.outputs(ray.distances[-2:])))
    return not np.allclose(near, far, atol=1e-3)


def check_confidently_wrong(subject: Subject, expected: Expectations, rays: list[Ray]) -> Finding:
    signature, check = subject.signature, "confidently_wrong"
    leveled = None
    for ray in rays:
        values, slopes = ray.at(ray.distances)
        far = ray.place(ray.distances[-1])
        middle = int(np.nan_to_num(values, nan=-np.inf, posinf=-np.inf).argmax())
        with np.errstate(all="ignore"):
            if values[-1] < values[middle] - 1e-3 * (abs(values[middle] - values[0]) + 1e-6):
                near = ray.place(ray.distances[middle])
                return Finding(
                    check,
                    "fail",
                    "the largest miss costs less than a small one\n"
                    f"It is {figure(values[-1])} at {far}, and {figure(values[middle])} at {near}.\n"
                    f"{_SIGNS}",
                )
            excused = (
                _cost_is_flat(ray, expected)
                or signature.family in ("shape", "preference")
                or expected.extremes_are_errors
            )
            edge = _clipped_at(ray, slopes) if subject.has_gradient and not excused else None
            if edge is not None:
                return Finding(
                    check,
                    "fail",
                    "clipping kills its gradient while the prediction can still get worse\n"
                    f"Beyond {ray.place(edge)} the gradient is exactly 0.\n"
                    "Remove the clip, and work on the raw output with a stable function.",
                )
            back = -7 if len(values) > 20 else -2
            flat = (
                values[-1] - values[back] < 0.01 * (values[back] - values[0])
                if subject.has_value
                else slopes[-1] < 1e-9 * np.nanmax(slopes)
            )
        if flat and signature.target != "angle":
            unbounded = is_a_number(signature) and signature.structure.high == np.inf
            counts = (
                expected.goal in ("mean", "median", "quantile", "expectile", "ratio")
                and not expected.extremes_are_errors
            )
            example = f"At {far} its gradient is {figure(slopes[-1])}."
            if (
                unbounded
                and counts
                and not excused
                and _prediction_runs_away(ray)
                and expected.observed in (None, "exact")
            ):
                return Finding(
                    check,
                    "fail",
                    f"it levels off, so it gives up on extremes that count as real\n{example}\n"
                    "Use a loss that keeps growing, or set `extremes: errors`.",
                )
            leveled = leveled or Finding(
                check, "limit", f"it levels off, so a badly wrong prediction is hardly corrected\n{example}"
            )
    return leveled or Finding(check, "pass", "a worse miss costs more, and keeps its pull")
