"""The goals that are one or more quantiles."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from recipe.figures import apart
from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Miss, Statistic
from recipe.goals.centers import InUnitsOrPercent, logs_of
from recipe.targets.base import Target
from recipe.targets.populations import Mix, Population, points
from recipe.targets.signature import Batch, Signature
from recipe.training.fitting import Fit

# A fitted family's chances are off by up to this share, which can tip a quantile onto the next count.
_FITTED_SLACK = 0.004


def knife_edges(levels: tuple[float, ...], signature: Signature) -> list[Population]:
    """Only quantiles at very nearly these levels land on the light atoms, however far apart they lie."""
    sharp = np.unique(levels)
    gaps = np.minimum(sharp, 1 - sharp) * (0.002 if len(sharp) == 1 else 0.02)
    gaps = np.minimum(gaps, np.diff(sharp).min(initial=1) / 3)
    weights = np.diff(np.r_[0, np.c_[sharp - gaps, sharp + gaps].ravel(), 1])
    even = points(f"{len(weights)} values", np.arange(1.0, len(weights) + 1), weights)
    if signature.by_period:
        return [even] if len(weights) <= signature.outputs[signature.first][0] else []
    found = [even]
    if len(sharp) == 1:
        found.append(replace(even.with_atoms(np.array([1.0, 30, 1000])), scale=30))
    if signature.target.high == 1:
        return [each.with_atoms(0.8 * each.atoms / each.atoms[-1]) for each in found]
    return found


def _on_a_grid(population: Population, level: float) -> bool:
    place = np.searchsorted(population.atoms, population.quantile(level)[0])
    return bool(population.assumed and population.widths[place] != 1)


def quantile_range(population: Population, level: float) -> tuple[float, float, float]:
    """The lowest value that counts as this quantile, the true one, and the highest."""
    if _on_a_grid(population, level):
        true, (low, high) = population.smooth_quantile(level), population.quantile(level)
        return min(low, true), true, max(high, true)
    low, high = population.quantile(level, _FITTED_SLACK * min(level, 1 - level) * population.assumed)
    return low, population.quantile(level)[0], high


def coverage(predicted: Array, y: Array, weights: Array) -> Array:
    """The share of labels at or below each column of predictions."""
    below = y[:, None] <= predicted.reshape(len(y), -1) + 1e-6 * np.abs(y).mean()
    return np.asarray(np.average(below, axis=0, weights=weights))


@dataclass(frozen=True)
class Quantiles(InUnitsOrPercent, Statistic):
    name = "quantiles"
    noun = "quantiles"
    follows_extremes = False
    at: tuple[float, ...] = (0.5,)

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return tuple(answers["levels"])

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        return cls(answers.get("errors") == "percent", cls.levels_in(answers))

    @property
    def levels(self) -> tuple[float, ...]:
        return self.at

    @property
    def measure(self) -> str:
        return f"{self.plain_measure}{' of the logs' if self.percent else ''}"

    @property
    def plain_measure(self) -> str:
        return "mean pinball loss"

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        return usual if spread and not signature.by_period else usual + knife_edges(self.at, signature)

    def score(self, predicted: Array, data: Batch) -> Array:
        guess, true = logs_of(predicted, data["y"]) if self.percent else (predicted, data["y"])
        misses = true[:, None] - guess.reshape(len(true), -1)
        return np.asarray((misses * (np.array(self.at) - (misses < 0))).mean(axis=1))

    def best(self, population: Population) -> Any:
        return np.array([population.quantile(level)[0] for level in self.at])

    def judge(self, predicted: Array, population: Population) -> str | None:
        for guess, level in zip(np.ravel(predicted), self.at, strict=True):
            low, true, high = quantile_range(population, level)
            room = self.room(population) * (1 if len(self.at) == 1 else 3)
            if _on_a_grid(population, level):
                room = max(room, 0.015 * population.spread, 0.01 * abs(true - population.mean))
            if not low - room <= guess <= high + room:
                below = population.weights[population.atoms <= guess + room].sum()
                name = "median" if level == 0.5 else f"{level:.4g} quantile"
                said, right = apart(guess, true)
                return (
                    f"it predicts {said} for a {name} of {right}, with {below:.1%} of values at or below it"
                )
        return None

    def diagnostic(self, predicted: Array, y: Array, weights: Array) -> str:
        return f"covers {', '.join(f'{share:.1%}' for share in coverage(predicted, y, weights))}"


class Quantile(Quantiles):
    name = "quantile"
    follows_extremes = True

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return (answers["level"],)

    @property
    def plain_measure(self) -> str:
        return f"pinball loss at {self.at[0]:.4g}"

    def best(self, population: Population) -> float:
        return population.quantile(self.at[0])[0]


class Median(Quantile):
    name = "median"
    plain_measure = "absolute error"
    is_center = True

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return (0.5,)

    def score(self, predicted: Array, data: Batch) -> Array:
        return 2 * super().score(predicted, data)


class Interval(Quantiles):
    name = "interval"

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return (1 - answers["coverage"]) / 2, (1 + answers["coverage"]) / 2

    def diagnostic(self, predicted: Array, y: Array, weights: Array) -> str:
        inside = (predicted[:, 0] <= y) & (y <= predicted[:, 1])
        return f"holds {np.average(inside, weights=weights):.1%} of the time"


class Samples(InUnitsOrPercent, Statistic):
    """Equally likely scenarios, in any order and of any number: evenly spaced quantiles."""

    name = "samples"
    noun = "scenarios"
    measure = "CRPS"
    USUAL = 4  # Scenarios, where a formula does not say how many it has.
    follows_extremes = False

    @staticmethod
    def _spaced(count: int) -> Quantiles:
        return Quantiles(at=tuple((np.arange(count) + 0.5) / count))

    def score(self, predicted: Array, data: Batch) -> Array:
        return 2 * self._spaced(predicted.shape[1]).score(np.sort(predicted), data)

    def best(self, population: Population) -> Any:
        return self._spaced(self.USUAL).best(population)

    def miss(self, fit: Fit, truth: Mix) -> Miss | None:
        if fit.prediction.ndim != 1:
            return Miss("it gives no set of scenarios")
        for predicted, kind in zip(fit.predictions, truth.kinds, strict=True):
            if told := self._spaced(len(predicted)).judge(np.sort(predicted), kind):
                return Miss(told)
        return None
