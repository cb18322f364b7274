"""Step 5: is the loss convex, and where does it have a kink or a jump?"""

from dataclasses import dataclass

import numpy as np

from recipe.checks.findings import figure, figures
from recipe.checks.subject import Subject, along, flatten, take, unflatten
from recipe.formula.kernels import Array
from recipe.targets.samples import sample

_LINES = 6
_SECTIONS = np.linspace(0, 1, 8)


@dataclass(frozen=True)
class Shape:
    """Each is the place where it was seen, or None."""

    concave: str | None = None
    kink: str | None = None
    jump: str | None = None


class _Lines:
    """Straight lines through ordinary examples."""

    def __init__(self, subject: Subject) -> None:
        self.subject, signature = subject, subject.signature
        self.base = sample(signature, _LINES, seed=2)
        self.origin = flatten(signature, self.base) * np.resize([1, 1, 0.05], (_LINES, 1))
        drawn = np.random.default_rng(3).normal(size=self.origin.shape)
        self.direction = (
            np.ones_like(drawn) if signature.one_number else drawn / np.abs(drawn).max(axis=1, keepdims=True)
        )

    def at(self, steps: Array) -> tuple[Array, Array]:
        """Values and slopes, for steps (count, lines)."""
        points = self.origin + steps[..., None] * self.direction
        values, slopes = along(self.subject, self.base, unflatten(self.subject.signature, points))
        with np.errstate(all="ignore"):
            slopes = (slopes * self.direction).sum(axis=-1)
        if self.subject.signature.coupled:
            return values.sum(axis=1, keepdims=True), slopes.sum(axis=1, keepdims=True)
        return values, slopes

    def place(self, line: int, step: float) -> str:
        point = self.origin[line] + step * self.direction[line]
        shown = take(self.base, line) | unflatten(self.subject.signature, np.round(point, 6))
        return ", ".join(
            f"{name} = {figures(shown[name])}"
            for name in ("y", self.subject.signature.first)
            if name in shown
        )


def _concave(lines: _Lines, steps: Array, values: Array, slopes: Array) -> str | None:
    usable = np.isfinite(slopes) & np.isfinite(values)
    slopes = np.where(usable, slopes, np.nan)
    room = 1e-7 * (np.abs(slopes[1:]) + np.abs(slopes[:-1])) + 1e-9
    falls = np.nan_to_num(-np.diff(slopes, axis=0) - room)
    if (falls > 0).any():
        step, line = divmod(
            int((np.minimum(falls, 1) / (1 + np.abs(steps[1:, None]))).argmax()), falls.shape[1]
        )
        return (
            f"the slope falls from {figure(slopes[step, line])} to {figure(slopes[step + 1, line])} near "
            f"{lines.place(int(line), steps[step])}"
        )
    return None


def _break_in(lines: _Lines, steps: Array, which: int) -> str | None:
    """Narrow every interval toward whatever stands out in it. A break stays while the interval shrinks."""
    low, width = np.tile(steps[:-1, None], _LINES), np.tile(np.diff(steps)[:, None], _LINES)
    sizes = []
    for _ in range(7):
        points = low + _SECTIONS[:, None, None] * width
        seen = lines.at(points.reshape(-1, _LINES))[which].reshape(points.shape)
        changes = np.diff(seen, axis=0)
        odd = np.nan_to_num(np.abs(changes - np.sort(changes, axis=0)[len(changes) // 2]), posinf=0)
        width = width / len(changes)
        low = low + odd.argmax(axis=0) * width
        sizes.append(odd.max(axis=0))
    stays = (sizes[-1] > 0.7 * sizes[-3]) & (sizes[-1] > 1e-6 * np.abs(seen).max(axis=0)) & (sizes[-1] > 1e-7)
    if not stays.any():
        return None
    step, line = np.unravel_index(np.where(stays, np.abs(low), np.inf).argmin(), stays.shape)
    return lines.place(
        int(line), float(np.round(low[step, line] + lines.origin[line, 0], 3) - lines.origin[line, 0])
    )


def measure(subject: Subject) -> Shape:
    signature, lines = subject.signature, _Lines(subject)
    reach = 12.0
    if signature.one_number:
        reach = 30 * max([1, *(mark for mark in signature.landmarks if mark < 1e13)])
    half = np.geomspace(0.11, reach, 24)
    steps = np.r_[-half[::-1], half]
    with np.errstate(all="ignore"):
        concave = (
            _concave(lines, steps, *lines.at(np.tile(steps[:, None], _LINES)))
            if subject.has_gradient
            else None
        )
        if signature.coupled:
            return Shape(concave)
        coarse = np.r_[steps[:24:6], steps[:23:-6][::-1]]
        kink = _break_in(lines, coarse, 1) if subject.has_gradient else None
        jump = _break_in(lines, coarse, 0) if subject.has_value and not signature.holds else None
    return Shape(concave or (jump and f"it jumps at {jump}"), kink, jump)
