"""The goals that are a forecasting metric on relative misses, each of which rewards a value of its own."""

import numpy as np

from recipe.figures import apart
from recipe.formula.kernels import Array
from recipe.goals.base import Statistic, in_logs
from recipe.targets.populations import Population
from recipe.targets.signature import Batch, Signature
from recipe.targets.spreads import leaning

# Of the gap between the score of a poor guess and the best.
_REGRET = 1e-3


class Rmsle(Statistic):
    name = "rmsle"
    noun = "a best value"
    measure = "squared error of log(1 + y)"

    def score(self, predicted: Array, data: Batch) -> Array:
        return np.asarray((np.log1p(data["y"]) - np.log1p(np.maximum(predicted, 0))) ** 2)

    def best(self, population: Population) -> float:
        return float(np.expm1(in_logs(population.shifted(1)).mean))


class Mape(Statistic):
    name = "mape"
    noun = "a best value"
    measure = "MAPE"
    follows_extremes = False

    def score(self, predicted: Array, data: Batch) -> Array:
        return np.asarray(np.abs(data["y"] - predicted) / data["y"])

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        return usual + leaning(usual[0]) if signature.by_period else self.settled(usual)

    def _expected(self, actions: Array, population: Population) -> Array:
        population = population.filled_in
        return np.asarray(self.score(actions[:, None], {"y": population.atoms}) @ population.weights)

    def best(self, population: Population) -> float:
        """The score has no dip between two outcomes."""
        outcomes = population.filled_in.atoms
        return float(outcomes[self._expected(outcomes, population).argmin()])

    def judge(self, predicted: Array, population: Population) -> str | None:
        best = self.best(population)
        quartiles = [population.quantile(level)[0] for level in (0.1, 0.9)]
        got, lowest, *poor = self._expected(np.array([float(predicted), best, *quartiles]), population)
        if got - lowest <= _REGRET * (np.mean(poor) - lowest):
            return None
        return "it predicts {} where {} scores best".format(*apart(float(predicted), best))


class Smape(Mape):
    name = "smape"
    measure = "sMAPE"
    is_rugged = True

    def score(self, predicted: Array, data: Batch) -> Array:
        return np.asarray(2 * np.abs(data["y"] - predicted) / (data["y"] + np.abs(predicted)))
