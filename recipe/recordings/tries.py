"""Labels that are successes out of a known number of tries."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recipe.formula.kernels import Array
from recipe.recordings.base import Answers, Recording, Trial
from recipe.targets import spreads
from recipe.targets.populations import Mix, Population, points
from recipe.targets.rows import Rows, stacked
from recipe.targets.signature import Signature

_FEW, _USUAL, _MOST_LISTED = 5, 40, 240
_JUDGED = (13, 41, 233)  # Primes, so that no usual window is a whole number of tries wide.
_MANY = 1e6


def _chances(spread: str) -> list[Population]:
    """Of each row's own chance of success."""
    steady = [points("rates of success", [rate], [1]) for rate in (0.05, 0.7, 0.27, 1e-3, 0.999)]
    varying = [spreads.beta(1, 3).named("uneven rates"), spreads.beta(12, 4).named("uneven rates")]
    if spread:
        return spreads.as_family(*{"steady": steady, "overdispersed": varying}[spread])
    return [*steady, points("uneven rates", [0.01, 0.1, 0.9], [0.5, 0.3, 0.2])]


def _labels(shares: Array, tries: float, signature: Signature) -> Array:
    return np.round(shares * tries) if signature.target.whole else shares


@dataclass(frozen=True)
class _InTries(Population):
    """The labels of rows with some number of tries."""

    chances: Population | None = None


def _outcomes(chances: Population, tries: float, signature: Signature) -> _InTries:
    count = int(np.clip(round(tries), 2, _MOST_LISTED))
    return _InTries(
        "successes",
        _labels(np.arange(count + 1) / count, count, signature),
        spreads.successes(count, chances),
        np.ones(count + 1),
        columns={"trials": np.array(count)},
        assumed=chances.assumed,
        grown=lambda factor: _outcomes(chances, count * factor, signature),
        chances=chances,
    )


def _rows(population: Population) -> Rows:
    return Rows.alike({"y": population.atoms, **population.columns}, population.weights)


def _in_many_tries(chances: Population, signature: Signature) -> tuple[Rows, str]:
    """So many that the count is as good as Gaussian, and more than any constant of the loss."""
    tries = max([_MANY, *(100 * cut for cut in signature.cuts if cut < 1e10)])
    noise, weights = np.polynomial.hermite_e.hermegauss(7)
    seen = chances.atoms + noise[:, None] * np.sqrt(chances.atoms * (1 - chances.atoms) / tries)
    columns = {"y": _labels(seen.ravel().clip(0, 1), tries, signature), "trials": np.array(tries)}
    return Rows.alike(columns, np.outer(weights / weights.sum(), chances.weights).ravel()), f"{tries:,.0f}"


@dataclass(frozen=True)
class Successes(Recording):
    """A mean is asked of the rate. A quantile or a cost is asked of the label, in the row's own tries."""

    name = "successes"
    shows_spread = False
    is_partial: bool = False  # The label in some tries is wanted, and other rows show it only by a family.

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(not (answers.get("wants_a_mean", True) or answers.get("wants_a_density")))

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        if not self.is_partial:
            return _chances(spread)
        return [_outcomes(each, tries, signature) for tries in _JUDGED for each in _chances(spread)[:3]]

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        return [mix for mix in mixes if self.is_partial or all(kind.atoms[-1] <= 1 for kind in mix.kinds)]

    def _of_the_label(self, trial: Trial, signature: Signature) -> list[Trial]:
        [kind] = trial.truth.kinds
        if not (isinstance(kind, _InTries) and kind.chances):  # Any large number of tries can give it.
            return [replace(trial, rows=trial.rows.with_columns(trials=_MANY * np.ceil(kind.atoms[-1])))]
        beside = [(_rows(_outcomes(kind.chances, _FEW, signature)), str(_FEW))]
        if any(_FEW < cut < 1e10 for cut in signature.cuts):
            beside.append(_in_many_tries(kind.chances, signature))
        return [
            trial.recorded(stacked([trial.rows, rows]), f"in {kind.columns['trials']} tries beside {tries}")
            for rows, tries in beside
        ]

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        if self.is_partial:
            return self._of_the_label(trial, signature)
        [chances] = trial.truth.kinds
        usual, few = (_rows(_outcomes(chances, tries, signature)) for tries in (_USUAL, _FEW))
        shares = points(chances.name, np.arange(_USUAL + 1) / _USUAL, usual.weights)
        truth = Mix.of(replace(shares, columns=usual.data, assumed=chances.assumed))
        many, tries = _in_many_tries(chances, signature)
        return [
            Trial(truth, stacked([usual, few]), (f"in {_FEW} or {_USUAL} tries",)),
            Trial(truth, many, (f"in {tries} tries",)),
        ]
