"""Labels that are known only for whole groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from recipe.formula.kernels import Array
from recipe.recordings.base import Answers, Recording, Trial
from recipe.targets.numbers import Number
from recipe.targets.populations import Mix, Population
from recipe.targets.rows import Rows, stacked
from recipe.targets.signature import Signature
from recipe.targets.spreads import NO_SHAPE

# The kinds of each group's members. A kind's first group is all of that kind, so its prediction can be read.
_GROUPS = ((0, 0), (1, 1, 1), (0, 0, 0, 1), (0, 1, 1, 1), (0, 1))


def _two_points(population: Population) -> tuple[Array, Array]:
    """Values and weights with the same mean, variance and skew, so that a sum has few outcomes."""
    deviation = np.sqrt(population.variance)
    half_skew = population.weights @ ((population.atoms - population.mean) / deviation) ** 3 / 2
    low, high = half_skew - np.hypot(1, half_skew), half_skew + np.hypot(1, half_skew)
    return population.mean + deviation * np.array([low, high]), np.array([high, -low]) / (high - low)


def _few_points(population: Population, signature: Signature) -> tuple[Array, Array]:
    """Those two, and any zeros of a family apart, since a total is zero only if all of its members are."""
    may_be_zero = signature.target.low == 0 and not signature.target.whole
    if not (may_be_zero and population.assumed and population.atoms[0] == 0):
        return _two_points(population)
    rest = population.weights * (population.atoms > 0)
    values, weights = _two_points(population.with_atoms(population.atoms, rest))
    return np.r_[0, values], np.r_[1 - rest.sum(), rest.sum() * weights]


def _has_its_variance(population: Population) -> bool:
    """A grid over a family has to end somewhere, and under a long tail much of the variance lies beyond."""
    last = population.weights[-1] * (population.atoms[-1] - population.mean) ** 2
    return not population.assumed or bool(last < 1e-3 * population.variance)


@dataclass(frozen=True)
class GroupTotal(Recording):
    name = "group_total"
    fits_a_row = False
    how = "known only by their groups' totals"

    is_partial: bool = False  # It is only where a shape is stated, and wanted. None is ever assumed.

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(answers.get("spread", NO_SHAPE) != NO_SHAPE and not answers.get("wants_a_mean"))

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        return list(filter(_has_its_variance, usual))

    def combined(self, members: Array) -> Array:
        return np.asarray(members.sum(axis=1))

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        target = signature.target
        assert isinstance(target, Number)
        return [Mix.of(kind, target.beside(kind)) for mix in mixes for kind in mix.kinds[:1]]

    def _groups(self, kinds: list[Population], signature: Signature) -> Iterator[tuple[Rows, Array]]:
        """The rows of each group, and the kind of each of its members."""
        shape = signature.outputs[signature.first]
        room = shape[0] if len(shape) == 1 else 4
        values, chances = np.array([_few_points(kind, signature) for kind in kinds]).swapaxes(0, 1)
        for whole in _GROUPS:
            group = np.array(whole[:room])
            draws = np.array(list(product(range(values.shape[1]), repeat=len(group))))
            y, alike = np.unique(self.combined(np.sort(values[group, draws])), return_inverse=True)
            weights = np.bincount(alike, chances[group, draws].prod(axis=1))
            members = np.tile(np.resize(group, room), (len(y), 1))
            if len(shape) == 1:
                mask = np.tile(np.arange(room) < len(group), (len(y), 1))
                yield Rows({"y": y, "mask": mask}, weights, np.full(len(y), group[0])), members
            else:  # A loss that knows nothing of groups gives each member its group's label.
                yield from ((Rows({"y": y}, weights, np.full(len(y), kind)), members) for kind in group)

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        if len(trial.truth.kinds) < 2:  # A trial of another recording, which has no members to tell apart.
            return []
        groups = [
            (rows.with_columns(exposure=exposure), members)
            for exposure in np.unique(trial.rows.data.get("exposure", 1.0))
            for rows, members in self._groups([kind.over(exposure) for kind in trial.truth.kinds], signature)
        ]
        rows = stacked([each for each, _ in groups])
        if "mask" in rows.data:
            cells = np.concatenate([members for _, members in groups])
            vectors = [name for name, shape in signature.outputs.items() if shape]
            own = {name: cells + place * len(trial.truth.kinds) for place, name in enumerate(vectors)}
            rows = replace(rows, cells=own, per_member=True)
        return [trial.recorded(rows, self.how)]


class GroupMean(GroupTotal):
    name = "group_mean"
    how = "known only by their groups' averages"

    def combined(self, members: Array) -> Array:
        return np.asarray(members.mean(axis=1))
