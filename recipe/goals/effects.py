"""The goal of knowing what a treatment changes."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recipe.figures import apart
from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Scored
from recipe.targets.base import Target
from recipe.targets.populations import Population, points
from recipe.targets.signature import Batch, Signature

_NEEDS_BASELINE = "it is biased unless `baseline` is exactly right"
_LEANS = "if the model is too simple to tell two effects apart, its average of them is not a plain one"


@dataclass(frozen=True)
class _Stratum:
    """Rows with one chance of treatment. Their outcomes are a blend of two populations."""

    chance: float
    untreated: float  # The share that follows the second population.
    treated: float


# The effect is the same in both strata, and the outcomes are not, so a plain comparison of the arms is off.
_CONFOUNDED = [
    (_Stratum(low, 0.1, 0.4), _Stratum(high, 0.6, 0.9))
    for low, high in ((0.1, 0.7), (0.97, 0.3), (0.005, 0.5))
]
_UNEVEN = (_Stratum(0.1, 0.1, 0.9), _Stratum(0.5, 0.6, 0.7))


def _observed(pair: tuple[Population, Population], strata: tuple[_Stratum, ...]) -> Population:
    first, second = pair
    cells = []
    for stratum in strata:
        blend = stratum.chance * stratum.treated + (1 - stratum.chance) * stratum.untreated
        baseline = (1 - blend) * first.mean + blend * second.mean
        arms = ((0, 1 - stratum.chance, stratum.untreated), (1, stratum.chance, stratum.treated))
        for treated, in_arm, share in arms:
            for kind, part in ((first, 1 - share), (second, share)):
                cell = kind.atoms, in_arm * part * kind.weights, treated, stratum.chance, baseline
                cells.append(np.broadcast_arrays(*cell))
    y, weights, *columns = np.hstack(cells)
    return replace(
        points("treated and untreated rows", y, weights),
        columns=dict(zip(("treated", "treatment_chance", "baseline"), columns, strict=True)),
        scale=first.scale,
    )


def _transformed(data: Batch) -> Array:
    """A label whose mean is the effect."""
    chance = data["treatment_chance"]
    return np.asarray(data["y"] * (data["treated"] - chance) / (chance * (1 - chance)))


class Effect(Scored):
    """The mean outcome under treatment, less that without it."""

    name = "effect"
    measure = "squared error against the transformed outcome"
    is_additive = follows_extremes = True

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_number or target.is_class

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        pairs = [pair for pair in pairwise(usual) if pair[0].mean != pair[1].mean]
        right = [_observed(pair, strata) for pair in pairs for strata in _CONFOUNDED]
        rough = right[0].columns | {"baseline": right[0].columns["baseline"] / 3}
        return [
            *right,
            _observed(pairs[0][::-1], _CONFOUNDED[0]),
            replace(right[0], columns=rough, limit=_NEEDS_BASELINE),
            replace(_observed(pairs[0], _UNEVEN), limit=_LEANS),
        ]

    def score(self, predicted: Array, data: Batch) -> Array:
        return np.asarray((_transformed(data) - predicted) ** 2)

    def best(self, population: Population) -> float:
        return float(population.weights @ _transformed({"y": population.atoms} | population.columns))

    def judge(self, predicted: Array, population: Population) -> str | None:
        best = self.best(population)
        if abs(predicted - best) <= 2e-3 * abs(best) + 1e-6 * population.spread:
            return None
        return "it predicts {} for an effect of {}".format(*apart(float(predicted), best))
