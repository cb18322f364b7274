"""Labels that are not quite the truth: error bars, flipped classes and plain mistakes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recipe.figures import figure
from recipe.formula.kernels import Array, softmax
from recipe.recordings.base import Answers, Recording, Trial
from recipe.targets.populations import Mix, points
from recipe.targets.rows import Rows, stacked
from recipe.targets.samples import complete
from recipe.targets.signature import Layout, Signature
from recipe.training.subject import Subject, pull

_MISTYPED = 0.1
_NEGLIGIBLE = 1e-9  # A label with less probability than this is left out.
_UNKNOWN_RATES = (0.2, 0.05)  # With no rate given, a loss has to cope with any.


def _blurred(rows: Rows, bar: float) -> Rows:
    """With a Gaussian error added. Labels one error bar apart stand for all those between."""
    y = rows.data["y"]
    seen = (np.round(y / bar)[:, None] + np.arange(-5, 6)) * bar
    chances = softmax(-(((seen - y[:, None]) / bar) ** 2) / 2).ravel()
    each = rows.take(np.arange(len(y)).repeat(seen.shape[1]))
    found = each.with_columns(y=seen.ravel(), label_variance=bar**2).weighted(chances).merged()
    return found.take(np.flatnonzero(found.weights > _NEGLIGIBLE))


@dataclass(frozen=True)
class ErrorBar(Recording):
    name = "error_bar"
    is_partial = True  # The outcomes' own shape is blurred.
    shows_spread = False
    # For a mean, any error will do that leaves it alone. Nothing else can be read off the labels as they are.
    shows_outcomes: bool = False

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(bool(answers.get("wants_a_mean")))

    def _of_a_family(self, trial: Trial) -> list[Trial]:
        """With no exact label, the spread hangs on the error bars."""
        shaky = _blurred(trial.rows, 1.3 * trial.truth.kinds[0].spread)
        found = [trial.recorded(shaky, "all measured with error")]
        if trial.rescaled:
            return found
        both = stacked([trial.rows.with_columns(label_variance=0), shaky])
        return [trial.recorded(both, "half of them measured with error"), *found]

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        if trial.truth.kinds[0].assumed and not self.shows_outcomes:
            return self._of_a_family(trial)
        rows, y = trial.rows, trial.rows.data["y"]
        variance = max(kind.variance for kind in trial.truth.kinds)
        noise, chances = np.polynomial.hermite_e.hermegauss(5)
        chances = chances / chances.sum()
        if y.min() + noise[0] * np.sqrt(variance) > signature.target.low:
            seen = y + noise[:, None] * np.sqrt(variance)
        else:  # The label must stay in the target's range, so the noise multiplies it.
            factors = np.exp(noise / 2) / (chances @ np.exp(noise / 2))
            seen = y * factors[:, None]
            variance = np.average(y**2, weights=rows.weights) * (chances @ factors**2 - 1)
        shaky = [
            rows.with_columns(y=labels, label_variance=variance).weighted(chance)
            for labels, chance in zip(seen, chances, strict=True)
        ]
        both = stacked([rows.with_columns(label_variance=0), *shaky])
        return [trial.recorded(both, "half of them measured with error")]

    def waste(self, subject: Subject) -> str:
        batch = complete(subject.signature, 2, {"y": np.array(3.0), "label_variance": np.array([0.0, 4])})
        exact, shaky = pull(subject, batch)
        return (
            "it lets a shaky label pull as hard as an exact one, which wastes data" if shaky >= exact else ""
        )


@dataclass(frozen=True)
class SomeWrong(Recording):
    """A label goes wrong at random, to any other class alike."""

    name = "some_wrong"
    layouts = (Layout.PLAIN, Layout.PAIRS)
    rate: float | None

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(answers.get("noise_rate"))

    def as_recorded(self, chances: Array, size: int) -> Array:
        rate = self.rate or 0
        return np.asarray((1 - rate) * chances + rate * (1 - chances) / (size - 1))

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        rows = trial.rows
        totals, size = np.bincount(rows.kinds, rows.weights)[rows.kinds], np.bincount(rows.kinds)[0]
        return [
            trial.recorded(
                replace(rows, weights=totals * SomeWrong(rate).as_recorded(rows.weights / totals, size)),
                f"with {rate:.3g} of the labels flipped",
            )
            for rate in ((self.rate,) if self.rate else _UNKNOWN_RATES)
        ]


@dataclass(frozen=True)
class Mistakes(Recording):
    """Some extreme labels are no values at all. Without a bound, only `outlier` can measure their pull."""

    name = "errors"
    stage = 4
    is_exact = True
    largest: float | None  # No real value is larger in size than this.
    is_known: bool  # The user gave that size.

    @classmethod
    def is_stated(cls, answers: Answers) -> bool:
        return bool(answers.get("extremes") == cls.name)

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(answers.get("largest_real"), not answers.get("bound_is_guessed"))

    def stands_for(self, y: Array) -> Array:
        return 1.0 * (np.abs(y) <= (self.largest or np.inf))

    def _least_mistake(self, signature: Signature) -> float:
        assert self.largest
        return float(np.floor(self.largest) + 1 if signature.target.whole else 1.01 * self.largest)

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        """Real values come right up to the bound, and also stay far below it."""
        if self.largest is None or signature.by_period:
            return mixes
        ordinary = [mix for mix in mixes if mix.kinds[0].scale == 1][:2]
        if signature.target.whole and not mixes[0].kinds[0].assumed and self.largest >= 2:
            top = np.floor(self.largest)
            mixes = [
                *mixes,
                Mix.of(points("counts up to the largest real one", [0, top // 2, top], [2, 3, 4])),
            ]
        return mixes + [
            replace(mix, kinds=tuple(kind.scaled(factor) for kind in mix.kinds))
            for mix in ordinary
            for share in (0.999, 0.01)
            for factor in [share * self.largest / max(np.abs(kind.atoms).max() for kind in mix.kinds)]
        ]

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        rows, y = trial.rows, trial.rows.data["y"]
        if not self.stands_for(y).all():
            return []
        if (
            not (self.largest and self.is_known)
            or signature.by_period
            or np.abs(y).max() < self.largest / 200
        ):
            return [trial]
        wrong, each = self._least_mistake(signature), np.arange(len(y))
        twice = rows.take(np.r_[each, each]).with_columns(y=np.r_[y, np.full(len(y), wrong)])
        mistyped = twice.weighted(np.repeat([1 - _MISTYPED, _MISTYPED], len(y)))
        return [
            trial,
            trial.recorded(mistyped, f"with {_MISTYPED:.0%} of the labels mistyped as {figure(wrong)}"),
        ]
