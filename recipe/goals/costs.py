"""The goal of the lowest cost, where its shape makes it a quantile, an expectile or a call."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Goal
from recipe.goals.calls import Call, EachLabel
from recipe.goals.centers import Expectile, logs_of
from recipe.goals.quantiles import Quantile
from recipe.targets.base import Target
from recipe.targets.classes import WithChances
from recipe.targets.flags import on_with
from recipe.targets.populations import Population
from recipe.targets.signature import Batch, Signature

# Of too low and too high, or of a miss and a false alarm.
_ROW_COSTS = ((9.0, 1.0), (1.0, 3.0), (500.0, 2.0))


def _under_share(answers: Answers) -> float:
    return float(answers["cost_under"] / (answers["cost_under"] + answers["cost_over"]))


class PerUnit(Quantile):
    name = "cost"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return bool(answers["cost_shape"] == "per_unit")

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return (_under_share(answers),)


class Squared(Expectile):
    name = "cost"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return bool(answers["cost_shape"] == "squared")

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        return super().from_answers(target, {**answers, "level": _under_share(answers)})


@dataclass(frozen=True)
class CostTable(Call):
    name = "cost"
    measure = "cost"
    table: tuple[tuple[float, ...], ...] = ()

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return answers["cost_shape"] in ("fixed", "table")

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        assert isinstance(target, WithChances)
        table = answers.get("cost_table") or [[0, answers["cost_false_alarm"]], [answers["cost_miss"], 0]]
        return cls(target, tuple(map(tuple, table)))

    @property
    def classes(self) -> int:
        return len(self.table)

    def costs(self, size: int) -> Array:
        return np.array(self.table, float)


@dataclass(frozen=True)
class TagCosts(EachLabel):
    name = "cost"
    measure = "cost"
    misses: tuple[float, ...] = ()
    false_alarms: tuple[float, ...] = ()

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return bool(answers["cost_shape"] == "per_tag")

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        assert isinstance(target, WithChances)
        return cls(target, tuple(answers["miss_costs"]), tuple(answers["false_alarm_costs"]))

    @property
    def classes(self) -> int:
        return len(self.misses)

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        """Just either side of where each tag's call changes."""
        odds = np.divide(self.false_alarms, self.misses) * np.array([[0.98], [1.02]])
        return [*map(on_with, odds / (1 + odds)), *usual]

    def score(self, predicted: Array, data: Batch) -> Array:
        costs = np.where(predicted > 0.5, (1 - data["y"]) * self.false_alarms, data["y"] * self.misses)
        return np.asarray(costs.sum(axis=1))

    def decide(self, chances: Array, data: Batch) -> Array:
        return np.asarray(chances * self.misses > (1 - chances) * self.false_alarms)

    def judge(self, predicted: Array, population: Population) -> str | None:
        chances = self.target.chances(population)
        is_tied = np.isclose(chances * self.misses, (1 - chances) * self.false_alarms, rtol=1e-3, atol=0)
        return super().judge(np.where(is_tied, self.best(population), predicted), population)


def _with_row_costs(under: float, over: float) -> Batch:
    return {"under_cost": np.array(under), "over_cost": np.array(over)}


class CallsByRow(CostTable):
    """Each row brings its own costs, so it stands for a table only once those are known."""

    name = "cost"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_class and answers["cost_shape"] == "per_row"

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        return super().from_answers(target, {"cost_miss": 1, "cost_false_alarm": 1})

    def variants(self) -> list[tuple[Goal, Batch]]:
        return [
            (CostTable(self.target, ((0, alarm), (miss, 0))), _with_row_costs(miss, alarm))
            for miss, alarm in _ROW_COSTS
        ]

    def score(self, predicted: Array, data: Batch) -> Array:
        return np.where(predicted > 0.5, (1 - data["y"]) * data["over_cost"], data["y"] * data["under_cost"])

    def decide(self, chances: Array, data: Batch) -> Array:
        return 1.0 * (chances[:, 1] * data["under_cost"] > chances[:, 0] * data["over_cost"])


class AmountsByRow(Quantile):
    """Each row brings its own costs per unit, which set its level."""

    name = "cost"
    plain_measure = "cost"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_number and answers["cost_shape"] == "per_row"

    @classmethod
    def levels_in(cls, answers: Answers) -> tuple[float, ...]:
        return ()

    def variants(self) -> list[tuple[Goal, Batch]]:
        return [
            (Quantile(self.percent, (under / (under + over),)), _with_row_costs(under, over))
            for under, over in _ROW_COSTS
        ]

    def score(self, predicted: Array, data: Batch) -> Array:
        guess, true = logs_of(predicted, data["y"]) if self.percent else (predicted, data["y"])
        return np.asarray(
            np.where(true > guess, data["under_cost"] * (true - guess), data["over_cost"] * (guess - true))
        )

    def best(self, population: Population) -> float:
        under, over = population.columns["under_cost"], population.columns["over_cost"]
        return population.quantile(float(under / (under + over)))[0]

    def diagnostic(self, predicted: Array, y: Array, weights: Array) -> str:
        return ""
