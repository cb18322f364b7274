"""The goal of keeping the worst misses small."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recipe.figures import apart
from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Statistic
from recipe.goals.centers import InUnitsOrPercent, logs_of
from recipe.goals.quantiles import Quantiles, quantile_range
from recipe.targets.base import Target
from recipe.targets.populations import Population
from recipe.targets.signature import Batch, Signature


@dataclass(frozen=True)
class WorstMisses(InUnitsOrPercent, Statistic):
    """The mean size of the largest misses is lowest where as many of them lie above as below."""

    name = "cost"
    noun = "a best action"
    share: float = 0.05

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return bool(answers["cost_shape"] == "worst_share")

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        return cls(answers.get("errors") == "percent", answers["worst_share"])

    @property
    def measure(self) -> str:
        return f"mean of the worst {100 * self.share:g}% of misses{' in the logs' if self.percent else ''}"

    @property
    def _ends(self) -> Quantiles:
        return Quantiles(self.percent, (self.share / 2, 1 - self.share / 2))

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        return self._ends.populations(usual, signature, spread)

    def score(self, predicted: Array, data: Batch) -> Array:
        guess, true = logs_of(predicted, data["y"]) if self.percent else (predicted, data["y"])
        misses = np.abs(true - guess)
        threshold = np.quantile(misses, 1 - self.share, method="inverted_cdf")
        return np.asarray(threshold + np.maximum(misses - threshold, 0) / self.share)

    def _midway(self, low: float, high: float) -> float:
        return float(np.sqrt(low * high) if self.percent else (low + high) / 2)

    def _best_range(self, population: Population) -> list[float]:
        lower, upper = (quantile_range(population, level) for level in self._ends.at)
        return list(map(self._midway, lower, upper))

    def best(self, population: Population) -> float:
        return self._best_range(population)[1]

    def judge(self, predicted: Array, population: Population) -> str | None:
        low, best, high = self._best_range(population)
        far = (
            0.01 * abs(best - population.mean) if population.assumed else 0
        )  # There a grid's atoms lie far apart.
        room = 3 * self.room(population) + far
        if low - room <= predicted <= high + room:
            return None
        return "it predicts {} where {} has the smallest worst misses".format(*apart(float(predicted), best))
