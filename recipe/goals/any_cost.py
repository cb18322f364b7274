"""The goal of the lowest cost, where the cost is any formula of a number and its prediction."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recipe.figures import apart
from recipe.formula.costs import CostFormula
from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Miss, Scored, in_logs
from recipe.goals.centers import logs_of
from recipe.targets import spreads
from recipe.targets.base import Target
from recipe.targets.numbers import Number
from recipe.targets.populations import Mix, Population, even_quantiles
from recipe.targets.signature import Batch, Signature
from recipe.training.fitting import Fit

# Regret is a share of what a poor guess loses. A ramp in place of a step cannot be exact.
_EXACT_REGRET, _SOUGHT_REGRET, _RAMP_REGRET = 1e-4, 0.01, 0.03
_CLOSE = "its best action is close to the cheapest, and not exactly it"
_UNSCALED = "with no `typical_error` its ramps are set for misses near 1, and are far off on smaller ones"
_ROUNDING = 1e-4
_LADDER = np.geomspace(1e-3, 1e7, 31)


def _is_listed(population: Population, signature: Signature) -> bool:
    """Nearly all of its outcomes are atoms of their own, and no value between them can occur."""
    one_by_one = population.weights @ (population.widths == 1) > 0.9
    return bool(
        one_by_one and (signature.target.whole or (population.assumed and signature.target.high == 1))
    )


@dataclass(frozen=True)
class AnyCost(Scored):
    """A formula of the truth and the prediction or, where misses count in percent, of their logs."""

    name = "cost"
    is_rugged = True
    cost: CostFormula
    percent: bool
    typical_error: float | None
    may_lose: float = _RAMP_REGRET

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_number and answers["cost_shape"] in (
            "exponential",
            "tolerance",
            "ceiling",
            "worst_case",
            "wrong_sign",
            "formula",
        )

    @classmethod
    def from_answers(cls, target: Target, answers: Answers) -> Self:
        cost = CostFormula(answers["cost_formula"], answers["cost_params"])
        return cls(cost, answers.get("errors") == "percent", answers.get("typical_error"))

    @property
    def measure(self) -> str:
        return "cost of the logs" if self.percent else "cost"

    @property
    def relative(self) -> bool:
        return self.percent

    @property
    def has_steps(self) -> bool:
        return bool(self.cost.steps)

    def for_a_winner(self) -> Self:
        return replace(self, may_lose=_SOUGHT_REGRET)

    def _at(self, scale: float, signature: Signature, family: list[Population]) -> list[Population]:
        """Populations about this wide, on the cost's own scale."""
        target = signature.target
        assert isinstance(target, Number)
        if family:
            return [each for base in family for each in target.rescaled(base, scale / base.spread, signature)]
        if not self.percent:
            return target.smooth(scale)
        logs = [spreads.lognormal(0, 0.4).shifted(-1).scaled(scale), spreads.humps().scaled(0.2 * scale)]
        sized = zip([*logs, logs[0]], (20, 1e5, 0.01), strict=True)
        return (
            [
                each.with_atoms(size * np.exp(each.atoms), widths=size * np.exp(each.atoms) * each.widths)
                for each, size in sized
            ]
            if scale <= 1
            else []
        )

    def _on_its_scale(self, population: Population) -> Population:
        return in_logs(population) if self.percent else population

    def scales(self, signature: Signature) -> list[float]:
        """Where the cost's constants come into play. A step tells little if few misses cross it, or all."""
        stated = [self.typical_error] if self.typical_error and not self.percent else []
        if not self.has_steps:
            marks = [mark for mark in self.cost.constants.landmarks if not 0.3 < mark < 3]
            rates = [1 / mark for mark in marks if mark not in self.cost.constants.cuts]
            return list(dict.fromkeys([*stated, 1, *marks, *(3 * mark for mark in marks), *rates, 0.01, 1e4]))
        if self.cost.jumps_at_truth:
            return stated or [0.1 if self.percent else 1]
        tried = [(scale, each) for scale in _LADDER for each in self._at(scale, signature, [])[:1]]
        crossed = np.array([self._crossed(each) for _, each in tried])
        telling = [np.flatnonzero((shares > 0.1) & (shares < 0.7)) for shares in crossed.T]
        picked = {found[place] for found in telling if found.size for place in (0, len(found) // 2, -1)}
        return [tried[place][0] for place in sorted(picked)] or [1]

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        if signature.by_period:
            return usual + spreads.leaning(usual[0])
        family = [each for each in usual if spread and each.scale == 1]
        found = [each for each in family if self._shows_its_steps(each)] + [
            each for scale in self.scales(signature) for each in self._at(scale, signature, family)
        ]
        # A family cannot be moved, so it is stretched to where the loss's own constants come into play.
        found += [
            each for cut in signature.cuts if cut > 10 and family for each in self._at(cut, signature, family)
        ]
        found += self._around_its_constants(family, signature)
        # A steep cost may hang on the tail at its own scale, and not yet at a third of that.
        gentler = [scale / 3 for scale in self.scales(signature)] if family and self.cost.steepens else []
        found += [each for scale in gentler for each in self._at(scale, signature, family[:1])]
        found = found or family
        found += self._moved(found[0], signature)
        if self.cost.jumps_at_truth and not self.typical_error and not self.percent:
            # First, so that it is the limit that is shown.
            found[:0] = [
                replace(each, limit=_UNSCALED, scale=1) for each in self._at(0.01, signature, family)[:1]
            ]
        found = self.settled(found)
        if not self.has_steps:
            return found
        return [each if _is_listed(each, signature) else each.finer(400) for each in found]

    def _crossed(self, population: Population) -> Array:
        values = self._on_its_scale(population)
        return self.cost.crossings(even_quantiles(values.atoms, values.weights, 24))

    def _shows_its_steps(self, population: Population) -> bool:
        """Where nearly every miss crosses a step, the best action hangs on single atoms."""
        is_exact = population.widths.max() == 1
        return is_exact or not self.has_steps or bool(self._crossed(population).min() < 0.9)

    def _around_its_constants(self, family: list[Population], signature: Signature) -> list[Population]:
        """With their mean where a smooth cost changes its course."""
        target, cuts = signature.target, [] if self.has_steps else self.cost.constants.cuts
        assert isinstance(target, Number)
        signed = [side * cut for cut in cuts for side in (1, -1)]
        if self.percent:
            bases = family or self._at(1, signature, [])[:1]
            return [base.scaled(np.exp(cut) / base.mean) for base in bases for cut in signed if abs(cut) < 30]
        if target.low < 0:
            return [base.shifted(cut - base.mean) for base in family for cut in signed]
        factors = [(base, cut / base.mean) for base in family for cut in cuts if cut > 0]
        return [each for base, factor in factors for each in target.rescaled(base, factor, signature)]

    def _moved(self, population: Population, signature: Signature) -> list[Population]:
        """As wide, but far from zero and beyond the loss's own constants."""
        target = signature.target
        if not target.has_extremes or (population.assumed and target.low == 0):
            return []
        offsets = {
            round(30 * population.spread) + 1,
            *(np.ceil(2 * cut) for cut in signature.cuts if 10 < cut < 1e12),
        }
        if self.percent:
            return [population.scaled(offset) for offset in sorted(offsets)]
        sides = (1, -1) if target.low < 0 else (1,)
        return [
            replace(population.shifted(side * offset), scale=offset)
            for offset in sorted(offsets)
            for side in sides
        ]

    def score(self, predicted: Array, data: Batch) -> Array:
        guess, true = logs_of(predicted, data["y"]) if self.percent else (predicted, data["y"])
        return self.cost(true, guess)

    def _expected(self, actions: Array, population: Population) -> Array:
        population = population.filled_in
        costs = self.score(actions[:, None], {"y": population.atoms})
        return np.asarray(np.nan_to_num(costs @ population.weights, nan=np.inf, posinf=np.inf))

    def best(self, population: Population) -> float:
        atoms = population.atoms
        beyond = atoms[-1] + (atoms[-1] - atoms[0]) * np.array([0.1, 1, 10])
        below = atoms[0] + atoms[-1] - beyond  # An amount has no action below zero.
        beyond = np.r_[beyond, below[below > 0] if atoms[0] >= 0 else below]
        actions = np.r_[
            even_quantiles(atoms, population.weights, 40), np.linspace(atoms[0], atoms[-1], 30), beyond
        ]
        for _ in range(4):
            actions = np.unique(actions)
            place = int(self._expected(actions, population).argmin())
            best = actions[place]
            actions = np.r_[
                np.linspace(actions[max(place - 1, 0)], actions[min(place + 1, len(actions) - 1)], 11), best
            ]
        return float(best)

    def regret(self, guess: float, best: float, population: Population) -> float:
        """The cost beyond the best action's, as a share of what a poor guess loses."""
        guesses = even_quantiles(population.atoms, population.weights, 30)
        costs = self._expected(np.r_[guess, best, guesses], population)
        lost = costs[2:] - costs[1]
        poor = lost.max() if self.has_steps else np.median(lost)
        if poor <= 0:  # The cost has leveled off, so even a rounding error would lose more than most guesses.
            costs[0] = self._expected(guess * np.array([1 - _ROUNDING, 1, 1 + _ROUNDING]), population).min()
        return float((costs[0] - costs[1]) / max(poor, 1e-9 * abs(costs[1]), 1e-300))

    def judge(self, predicted: Array, population: Population) -> str | None:
        miss = self._miss(float(predicted), population)
        return miss.told if miss and not miss.limit else None

    def _miss(self, guess: float, population: Population) -> Miss | None:
        best = self.best(population)
        regret = self.regret(guess, best, population)
        if regret <= _EXACT_REGRET * (10 if population.assumed else 1):
            return None
        in_runs = population.grown and population.weights @ (population.widths > 1) > 0.5
        if in_runs and abs(guess - best) <= 0.03 * population.spread:  # Such a grid is itself that far off.
            return None
        said, right = apart(guess, best)
        share = f"{regret:.{1 if regret > 1e-3 else 2}%}" if regret < 1 else "all"
        told = (
            f"it predicts {said} where {right} costs least, giving up {share} of the saving over a poor guess"
        )
        return Miss(told, _CLOSE if self.has_steps and regret <= self.may_lose else "")

    def miss(self, fit: Fit, truth: Mix) -> Miss | None:
        if fit.prediction.size > 1:
            return super().miss(fit, truth)
        misses = map(self._miss, map(float, fit.predictions.ravel()), truth.kinds)
        return min(filter(None, misses), key=lambda miss: miss.limit, default=None)
