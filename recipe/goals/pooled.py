"""The goals that score a whole set of rows at once, so that their trials mix several kinds of row."""

from abc import abstractmethod

import numpy as np

from recipe.figures import figure, figures
from recipe.formula.kernels import Array
from recipe.goals.base import Answers, Goal, Miss
from recipe.targets.base import Target
from recipe.targets.classes import yes_with
from recipe.targets.populations import Mix, Population
from recipe.targets.signature import Batch, Signature
from recipe.training.fitting import Fit

_UNMOVED = 0.021  # Parameters start this close together, and may be in order by chance.
_MOST_PAIRED = 2500  # Rows that are compared with each other at once.


def in_order(scores: Array, worth: Array, apart_by: float) -> bool:
    """Along the first axis, whatever is worth more scores more, by this share of the scores' range."""
    ahead = scores[:, None] - scores > apart_by * np.ptp(scores, axis=0)
    return bool(ahead[worth[:, None] > worth + 1e-12].all())


class Pooled(Goal):
    takes_scores = True

    @property
    @abstractmethod
    def measure(self) -> str:
        """The name of its score."""

    @abstractmethod
    def score_all(self, predicted: Array, data: Batch) -> float:
        """Of all the rows together. Lower is better."""

    def mixes(self, populations: list[Population], signature: Signature) -> list[Mix]:
        return [Mix.of(*sorted(populations, key=lambda kind: np.ravel(kind.weights @ kind.atoms)[0]))]

    def miss(self, fit: Fit, truth: Mix) -> Miss | None:
        worth, found = np.array([kind.weights @ kind.atoms for kind in truth.kinds]), fit.predictions
        if fit.subject.signature.target.is_class and found.ndim > 1:
            found = found[:, -1]
        if fit.subject.signature.pairwise and np.ptp(fit.table) < _UNMOVED:
            return Miss("it leaves their scores where they started")
        apart_by = 1e-7 if fit.subject.signature.weighable else 1e-3
        if found.shape == worth.shape and in_order(1.0 * found, worth, apart_by):
            return None
        return Miss(f"it scores them {figures(found)}, which does not tell them apart in order")


class Order(Pooled):
    name = "order"
    measure = "1 - ROC area"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.has_chances

    def score_all(self, predicted: Array, data: Batch) -> float:
        """Of the pairs whose order is known, the share that is wrong. Ties count half."""
        y, scores = data["y"][:_MOST_PAIRED], predicted[:_MOST_PAIRED]
        known = (y[:, None] < y) & (data.get("event", np.ones(len(y)))[:_MOST_PAIRED, None] > 0)
        if "cutoff" in data:  # One who had yet to join was not seen to outlive the other.
            known &= data["cutoff"][:_MOST_PAIRED] < y[:, None]
        return float((np.sign(scores[:, None] - scores)[known].mean() + 1) / 2) if known.any() else np.nan


class Detection(Order):
    name = "detection"


class LifetimeOrder(Order):
    name = "order"
    measure = "1 - concordance"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_lifetime

    def mixes(self, populations: list[Population], signature: Signature) -> list[Mix]:
        if signature.by_period:
            tilted = [populations[0].weights * np.exp(tilt * populations[0].atoms) for tilt in (-1, 0, 1)]
            return [Mix.of(*(populations[0].with_atoms(populations[0].atoms, each) for each in tilted))]
        close = [Mix.of(kind, kind.scaled(1.1), kind.scaled(1.2)) for kind in populations[:1] if kind.assumed]
        return [Mix.of(kind, kind.scaled(2), kind.scaled(4)) for kind in populations] + close


def _f_score(yes: Array, chances: Array, shares: Array) -> float:
    return float(2 * (shares * yes * chances).sum() / (shares @ yes + shares @ chances))


class FScore(Pooled):
    """Either the calls themselves, or scores in the right order on which a threshold is then tuned."""

    name = "f_score"
    measure = "1 - best F1"

    @classmethod
    def serves(cls, target: Target, answers: Answers) -> bool:
        return target.is_class

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        """The best threshold is half of the best score, so kinds just below one half are worth calling."""
        return [*usual, yes_with(0.42), yes_with(0.47)]

    def mixes(self, populations: list[Population], signature: Signature) -> list[Mix]:
        """Where no kind is likely to be a yes, the best threshold lies far below one half."""
        unlikely = [kind for kind in populations if kind.mean < 0.5]
        return super().mixes(populations, signature) + super().mixes(unlikely, signature)

    def score_all(self, predicted: Array, data: Batch) -> float:
        order = np.argsort(-predicted)
        y, cuts = data["y"][order], np.r_[np.diff(predicted[order]) != 0, True]
        return float(1 - (2 * y.cumsum() / (np.arange(1, len(y) + 1) + y.sum()))[cuts].max())

    def miss(self, fit: Fit, truth: Mix) -> Miss | None:
        if fit.predictions.ndim > 1 or not np.isin(fit.predictions, (0, 1)).all():
            return super().miss(fit, truth)
        chances, shares = np.array([kind.mean for kind in truth.kinds]), np.array(truth.shares)
        got = _f_score(1.0 * fit.predictions, chances, shares)
        best = max(_f_score(chances >= cut, chances, shares) for cut in chances)
        if got >= best - 0.01:
            return None
        return Miss(f"its calls score an F1 of {figure(got)}, where {figure(best)} is possible")
