"""One measure for every model, chosen so that the goal's right answer scores best. Lower is better."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from recipe.catalogue import library
from recipe.catalogue.forms import bind, form_of, modify
from recipe.checks.expectations import Expectations
from recipe.errors import InputError
from recipe.formula.kernels import Array
from recipe.formula.rewrite import inline
from recipe.goals.base import Scored
from recipe.goals.chances import Probability
from recipe.goals.pooled import Order, Pooled
from recipe.goals.quantiles import Median
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator
from recipe.recordings.partial import LowerBound
from recipe.recordings.tries import Successes
from recipe.targets.base import Target
from recipe.targets.signature import Batch
from recipe.targets.spreads import SYMMETRIC
from recipe.validate.dataset import Dataset
from recipe.validate.linear import lists_of

_CHUNKS = 20


@dataclass(frozen=True)
class Units:
    """Scores that are independent of each other, so that their differences have a standard error."""

    scores: Array
    weights: Array

    @property
    def mean(self) -> float:
        return float(self.weights @ self.scores / self.weights.sum())

    def minus(self, other: "Units") -> tuple[float, float]:
        """The paired difference, and the half-width of its 95% interval."""
        from scipy.special import stdtrit

        gaps, count = self.scores - other.scores, len(self.scores)
        mean = float(self.weights @ gaps / self.weights.sum())
        error = (
            np.sqrt(((self.weights * (gaps - mean)) ** 2).sum() * count / max(count - 1, 1))
            / self.weights.sum()
        )
        return mean, float(stdtrit(max(count - 1, 1), 0.975) * error)


@dataclass(frozen=True)
class Measure:
    name: str
    of: Callable[[Array, Dataset], Units]
    needs_likelihood: bool = False  # It takes each row's negative log-likelihood in place of a prediction.
    by_order: bool = False  # Only the order of the predictions counts.


def row_weights(dataset: Dataset, expected: Expectations) -> Array:
    """What each row stands for in the population."""
    weights = np.ones(len(dataset)) if dataset.weights is None else dataset.weights
    return np.asarray(weights * expected.stands_for(dataset.data["y"]))


def observed_rates(dataset: Dataset, target: Target, expected: Expectations) -> tuple[Array, Array]:
    """The label on the prediction's scale, and the size behind each. A share is on it already."""
    if (
        successes := expected.recorded_as(Successes)
    ) and successes.is_partial:  # The label itself is predicted.
        return dataset.data["y"], np.ones(len(dataset))
    size = dataset.data.get("exposure", dataset.data.get("trials", np.ones(len(dataset))))
    return dataset.data["y"] / (1 if target.high == 1 else size), size


def _units(scores: Array, weights: Array, dataset: Dataset) -> Units:
    if dataset.groups is None:
        return Units(scores, weights)
    totals = np.bincount(dataset.groups, weights)
    return Units(
        np.bincount(dataset.groups, weights * scores)[totals > 0] / totals[totals > 0], totals[totals > 0]
    )


def _in_chunks(metric: Callable[[Array, Batch], float]) -> Callable[[Array, Dataset], Units]:
    """For a measure of a whole set. Rows are dealt out by label, so each chunk is a fair sample."""

    def of(predicted: Array, dataset: Dataset) -> Units:
        y = dataset.data["y"]
        count = int(np.clip(min((y != y.max()).sum(), (y != y.min()).sum()) // 5, 2, _CHUNKS))
        order = np.lexsort([np.random.default_rng(0).random(len(y)), y])
        chunk = order.argsort() % count if dataset.groups is None else dataset.groups % count
        scores = np.array(
            [metric(predicted[chunk == k], dataset.rows(chunk == k).data) for k in range(count)]
        )
        return Units(np.nan_to_num(scores, nan=0.5), np.ones(count))

    return of


def ndcg_shortfall(predicted: Array, dataset: Dataset) -> Units:
    assert dataset.groups is not None
    places, mask = lists_of(dataset.groups)
    y = dataset.data["y"]
    gains = (y / dataset.data["propensity"] if "propensity" in dataset.data else 2 ** np.minimum(y, 30) - 1)[
        places
    ] * mask
    discounts = (np.arange(mask.shape[1]) < 10) / np.log2(2 + np.arange(mask.shape[1]))
    # Ties are broken at random, since files often list the best item first.
    order = np.lexsort(
        [np.random.default_rng(0).random(mask.shape), np.where(mask, -predicted[places], np.inf)]
    )
    ideal = -np.sort(-gains) @ discounts
    return Units(
        1 - (np.take_along_axis(gains, order, 1) @ discounts)[ideal > 0] / ideal[ideal > 0],
        np.ones((ideal > 0).sum()),
    )


def full_likelihood(loss: Loss) -> Evaluator | None:
    """The loss with every constant put back: a log score, which any likelihood can be held to."""
    try:
        objective, modifiers = library.split(loss.name)
        form = form_of(objective, loss.target)
    except InputError:  # It is a formula, a sum of terms, or no longer in the catalogue.
        return None
    if "nll" not in form.parts:
        if not form.density or any(each.reweights or each.origin for each in modifiers):
            return None
        own = loss.formula if form.origin == "likelihood" else inline("-density()", {"density": form.density})
        return Evaluator(replace(loss, formula=own, outputs=loss.output_dims))
    for modifier in (each for each in modifiers if not each.reweights):  # Scoring weights the rows itself.
        form = modify(
            replace(form, parts=form.parts | {"loss": form.parts.get("nll", form.parts["loss"])}), modifier
        )
    form = replace(form, parts=form.parts | {"loss": form.parts.get("nll", form.parts["loss"])})
    params = {name: value for name, value in loss.params.items() if name in form.params}
    return Evaluator(replace(bind(replace(form, predicts={}), params, {}), size=loss.size))


def _by_row(goal: Scored, target: Target, expected: Expectations, capped: bool) -> Measure:
    def of(predicted: Array, rows: Dataset) -> Units:
        y, size = observed_rates(rows, target, expected)
        if capped:
            predicted = np.minimum(predicted.T, rows.data["cap"]).T
        for recording in expected.recordings if isinstance(goal, Probability) else ():
            predicted = recording.as_recorded(predicted, len(rows.classes))
        return _units(goal.score(predicted, rows.data | {"y": y}), row_weights(rows, expected) * size, rows)

    return Measure(goal.measure, of)


def choose(target: Target, expected: Expectations, dataset: Dataset, have_likelihoods: bool) -> Measure:
    goal = expected.goal
    if target.in_lists:
        return Measure("1 - NDCG@10", ndcg_shortfall, by_order=True)
    if target.is_class and not expected.shows_outcomes and not isinstance(goal, Pooled):
        goal = Order()  # Labels that are not the outcomes still show whether the order is right.
    if isinstance(goal, Pooled):
        return Measure(goal.measure, _in_chunks(goal.score_all), by_order=True)
    assert goal is not None
    if expected.spread == SYMMETRIC:  # The mean is then the median, whose score no mistake can take over.
        goal = Median()
    capped = bool(expected.recorded_as(LowerBound) and "cap" in dataset.data and goal.levels)
    if isinstance(goal, Scored) and (expected.shows_outcomes or capped):
        return _by_row(goal, target, expected, capped)
    if not have_likelihoods:
        raise InputError(
            "Only whole distributions can be scored fairly on such labels, and "
            + ("a column of predictions is not one." if dataset.predictions else "this loss gives none."),
            "For a median or quantile of capped values, give the cap with --column cap=NAME.",
        )
    return Measure(
        "log score",
        lambda scores, rows: _units(scores, row_weights(rows, expected), rows),
        needs_likelihood=True,
    )
