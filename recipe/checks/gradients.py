"""The checks that hold a gradient against the values: `gradient` and `degenerate`."""

from functools import partial

import numpy as np

from recipe.checks import shape
from recipe.checks.findings import Finding
from recipe.checks.profile import Ray
from recipe.figures import figure, figures
from recipe.formula.kernels import Array
from recipe.targets.samples import degenerate, sample
from recipe.targets.signature import Batch
from recipe.training.subject import Subject, flatten, joined, loss_unit, take, unflatten

_MOST_ENTRIES = 24
_gradient, _degenerate = partial(Finding, "gradient"), partial(Finding, "degenerate")


def describe(subject: Subject, batch: Batch, row: int) -> str:
    names = [name for name in ("y", *subject.signature.outputs) if name in batch]
    return ", ".join(f"{name} = {figures(batch[name][row])}" for name in names)


def _nudged(subject: Subject, batch: Batch, nudges: Array) -> Array:
    """The change in the loss under each nudge (count, rows, entries), for each row that it could touch."""
    signature = subject.signature
    moved = unflatten(signature, flatten(signature, batch) + nudges)
    if signature.coupled:
        totals = [subject.value(batch | take(moved, i), held_at=batch).sum() for i in range(len(nudges))]
        return np.asarray(np.array(totals)[:, None] - subject.value(batch).sum())
    held = (
        joined(batch, unflatten(signature, flatten(signature, batch) + 0 * nudges))
        if signature.holds
        else None
    )
    values = subject.value(joined(batch, moved), held_at=held)
    return np.asarray(values.reshape(len(nudges), -1) - subject.value(batch))


def wrong_slope(subject: Subject, batch: Batch) -> str | None:
    """An entry of the gradient that lies outside the slopes on either side of it."""
    signature = subject.signature
    values, gradient = subject.value_and_gradient(batch)
    slopes, point = flatten(signature, gradient), flatten(signature, batch)
    count = slopes.size if signature.coupled else slopes.shape[1]
    picked = np.unique(np.linspace(0, count - 1, min(count, _MOST_ENTRIES)).astype(int))
    ones = (picked[:, None] == np.arange(count)).reshape(len(picked), -1, slopes.shape[1]) * np.ones(
        slopes.shape
    )
    if signature.coupled:
        # The rows' copies of a learned parameter are one parameter, and move together.
        learned = flatten(
            signature,
            {name: np.full(batch[name].shape, name in signature.learned) for name in signature.free},
        )
        ones = np.where(learned, ones.max(axis=1, keepdims=True), ones)
    axes = (1, 2) if signature.coupled else 2
    claimed, size = (
        (ones * each).sum(axis=axes).reshape(len(picked), -1)
        for each in (slopes, np.maximum(np.abs(point), 1))
    )
    wrong, unit = np.ones(claimed.shape, bool), loss_unit(subject)
    for step in (1e-6, 1e-9):
        with np.errstate(all="ignore"):
            right, left = (
                _nudged(subject, batch, side * step * ones * size[..., None]) / (side * step * size)
                for side in (1, -1)
            )
            room = (
                1e-4 * np.maximum(np.abs(left), np.abs(right))
                + 1e-6 * unit
                + 1e-15 * (unit + np.abs(values).sum()) / step
            )
            wrong &= (claimed < np.minimum(left, right) - room) | (claimed > np.maximum(left, right) + room)
        if not wrong.any():
            return None
    entry, column = np.argwhere(wrong)[0]
    row = picked[entry] // slopes.shape[1] if signature.coupled else column
    seen = figure(left[entry, column])
    if seen != figure(right[entry, column]):
        seen += f" to {figure(right[entry, column])}"
    return (
        f"At {describe(subject, batch, int(row))} the gradient is {figure(claimed[entry, column])}, but "
        f"the value's slope is {seen}."
    )


def flat_at(rays: list[Ray]) -> str | None:
    """A wrong prediction with no gradient, if none of those tried has one."""
    if any(np.nan_to_num(ray.at(ray.distances)[1], nan=1).any() for ray in rays):
        return None
    return rays[0].place(rays[0].distances[len(rays[0].distances) // 2])


def check_gradient(subject: Subject, rays: list[Ray], solver: Subject | None = None) -> Finding:
    if not subject.has_gradient:
        return _gradient("skipped", "it has no gradient to check")
    if subject.has_value and (wrong := wrong_slope(subject, sample(subject.signature, 6))):
        advice = "Look for a part that is detached, or a derivative written by hand."
        return _gradient("fail", "its gradient is not the slope of its value", wrong, advice, "not_the_slope")
    if where := flat_at(rays):
        told = "its gradient is zero at almost every wrong prediction, so training cannot move"
        advice = "Train on a smooth stand-in, and keep this as the metric."
        return _gradient("fail", told, f"At {where} it is 0.", advice, "flat")
    found, flaws = shape.measure(solver or subject), {}
    if found.jump:
        flaws["jumps"] = f"It jumps at {found.jump}."
    if found.kink:
        flaws["has a kink (a corner, where the slope jumps)"] = f"The slope jumps at {found.kink}."
    if found.concave and not found.jump:
        flaws["is not convex"] = f"T{found.concave[1:]}."
    if flaws:
        return _gradient(
            "limit", f"its gradient is right, but it {' and '.join(flaws)}", "\n".join(flaws.values())
        )
    agrees = "its gradient matches its slopes" if subject.has_value else "its gradient points somewhere"
    return _gradient("pass", f"{agrees}, and it was convex wherever it was tried")


def not_finite(subject: Subject, batch: Batch) -> str | None:
    values, gradient = subject.value_and_gradient(batch)
    slopes = flatten(subject.signature, gradient)
    for name, found in (("value", values[:, None]), ("gradient", slopes)):
        if not np.isfinite(found).all():
            row, column = np.argwhere(~np.isfinite(found))[0]
            return f"At {describe(subject, batch, int(row))} the {name} is {found[row, column]}."
    return None


def check_degenerate(subject: Subject) -> Finding:
    cases = degenerate(subject.signature)
    both = subject.has_value and subject.has_gradient

    def flaw(batch: Batch) -> str | None:
        return not_finite(subject, batch) or (wrong_slope(subject, batch) if both else None)

    together = {
        name: np.concatenate([batch[name] for batch in cases.values()]) for name in next(iter(cases.values()))
    }
    if subject.signature.coupled or flaw(together):
        for name, batch in cases.items():
            if wrong := flaw(batch):
                advice = "Guard the division, root or log that meets a zero here."
                return _degenerate("fail", f"it breaks on {name}", wrong, advice, name.replace(" ", "_"))
    if subject.signature.target.ordered and subject.signature.learned:
        return _degenerate(
            "limit", "a grade is squeezed out when its two thresholds meet, though the loss stays finite"
        )
    sound = "finite, with the right gradient," if both else "finite"
    return _degenerate("pass", f"it is {sound} on {len(cases)} batches of zeros, ties and empty sets")
