"""One measure for every model, chosen so that the goal's right answer scores best. Lower is better."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from recipe.catalogue import library
from recipe.catalogue.forms import bind, form_of, loss_named, modify
from recipe.checks.expectations import Expectations
from recipe.checks.scenarios.classes import costs_of
from recipe.checks.scenarios.numbers import PARTIAL
from recipe.errors import InputError
from recipe.formula.evaluate import calculate
from recipe.formula.kernels import Array
from recipe.formula.rewrite import inline
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator
from recipe.targets.samples import one_hot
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


def row_weights(dataset: Dataset, expected: Expectations) -> Array:
    """What each row stands for in the population."""
    weights = np.ones(len(dataset)) if dataset.weights is None else dataset.weights
    return np.asarray(weights / np.where(dataset.data["y"] == 0, expected.keep_rate, 1))


def observed_rates(dataset: Dataset, target: str) -> tuple[Array, Array]:
    """The label on the prediction's scale, and the size behind each."""
    size = dataset.data.get("exposure", dataset.data.get("trials", np.ones(len(dataset))))
    return dataset.data["y"] / (1 if target == "fraction" else size), size


def _units(scores: Array, weights: Array, dataset: Dataset) -> Units:
    if dataset.groups is None:
        return Units(scores, weights)
    totals = np.bincount(dataset.groups, weights)
    return Units(
        np.bincount(dataset.groups, weights * scores)[totals > 0] / totals[totals > 0], totals[totals > 0]
    )


def _in_chunks(metric: Callable[[Array, Dataset], float]) -> Callable[[Array, Dataset], Units]:
    """For a measure of a whole set. Rows are dealt out by label, so each chunk is a fair sample."""

    def of(predicted: Array, dataset: Dataset) -> Units:
        y = dataset.data["y"]
        count = int(np.clip(min((y != y.max()).sum(), (y != y.min()).sum()) // 5, 2, _CHUNKS))
        order = np.lexsort([np.random.default_rng(0).random(len(y)), y])
        chunk = order.argsort() % count if dataset.groups is None else dataset.groups % count
        scores = np.array([metric(predicted[chunk == k], dataset.rows(chunk == k)) for k in range(count)])
        return Units(np.nan_to_num(scores, nan=0.5), np.ones(count))

    return of


def _misordered(predicted: Array, dataset: Dataset) -> float:
    """Of the pairs whose order is known, the share that is wrong. Ties count half."""
    y, rows = dataset.data["y"][:2500], predicted[:2500]
    known = (y[:, None] < y) & (dataset.data.get("event", np.ones(len(y)))[:2500, None] > 0)
    return float((np.sign(rows[:, None] - rows)[known].mean() + 1) / 2) if known.any() else np.nan


def _f_shortfall(predicted: Array, dataset: Dataset) -> float:
    order = np.argsort(-predicted)
    y, cuts = dataset.data["y"][order], np.r_[np.diff(predicted[order]) != 0, True]
    return float(1 - (2 * y.cumsum() / (np.arange(1, len(y) + 1) + y.sum()))[cuts].max())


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
    if not library.names_pages(loss.name) or " " in loss.name:
        return None
    try:
        objective, modifiers = library.split(loss.name)
        form = form_of(objective, loss.target)
    except InputError:
        return None
    if "nll" not in form.parts:
        if not form.density or modifiers:
            return None
        own = loss.formula if form.origin == "likelihood" else inline("-density()", {"density": form.density})
        return Evaluator(replace(loss, formula=own, outputs=loss.output_dims))
    form = replace(form, parts=form.parts | {"loss": form.parts["nll"]})
    for modifier in modifiers:
        if "weight" not in modifier.id:  # Scoring weights the rows itself.
            form = modify(form, modifier)
    params = {name: value for name, value in loss.params.items() if name in form.params}
    return Evaluator(replace(bind(form, params, {}), size=loss.size))


def _number_measure(
    target: str, expected: Expectations
) -> tuple[str, Callable[[Array, Array, Dataset], Array]]:
    levels = list(expected.levels)

    def by(name: str, **params: object) -> Callable[[Array, Array, Dataset], Array]:
        loss = Evaluator(loss_named(name, "angle" if target == "angle" else "real", params))
        return lambda z, y, dataset: loss.value(dataset.data | {"y": y, "z": z})

    if expected.row_costs:
        return "cost", by("row_costs")
    match expected.goal:
        case "cost":
            return "cost", lambda z, y, _: calculate(str(expected.cost), expected.cost_params, y=y, z=z)
        case "quantile" | "expectile":
            name = "pinball" if expected.goal == "quantile" else "expectile"
            return f"{name} loss at {levels[0]:.4g}", by(name, level=levels[0])
        case "quantiles" | "interval":
            return "mean pinball loss", by("multi_quantile", levels=levels)
        case "samples":
            return "CRPS", by("crps_ensemble")
    if target == "angle":
        return "1 - cosine of the miss", by("circular_cosine")
    if expected.goal == "median" or expected.extremes_are_errors:
        return "absolute error", by("absolute_error")
    if expected.goal == "mean" and expected.percent:
        return "gamma deviance", lambda z, y, _: 2 * (np.exp(y - z) - (y - z) - 1)
    return "squared error", by("squared_error")


def _class_measure(
    target: str, expected: Expectations, size: int
) -> tuple[str, Callable[[Array, Dataset], Array]]:
    def chances(predicted: Array, dataset: Dataset) -> Array:
        y, flipped = dataset.data["y"], expected.noise_rate or 0
        seen = (1 - flipped) * predicted + flipped * (1 - predicted) / (size - 1)
        gaps = (seen - y)[:, None] if target == "binary" else seen - one_hot(y, size)
        return np.asarray(((gaps.cumsum(axis=1) if target == "ordinal" else gaps) ** 2).sum(axis=1))

    def calls(predicted: Array, dataset: Dataset) -> Array:
        picked, y = np.clip(np.round(predicted), 0, size - 1).astype(int), dataset.data["y"]
        if expected.row_costs:
            return np.where(picked, (1 - y) * dataset.data["over_cost"], y * dataset.data["under_cost"])
        truth = np.c_[1 - y, y] if target == "binary" else one_hot(y, size)
        costs = costs_of(replace(expected, shares=tuple(np.maximum(truth.mean(axis=0), 1e-12) * size)), size)
        return np.asarray((truth * costs.T[picked]).sum(axis=1))

    if expected.goal == "probability":
        return "ranked probability score" if target == "ordinal" else "Brier score", chances
    if expected.goal == "mean":
        return "squared error", lambda predicted, dataset: (predicted - dataset.data["y"]) ** 2
    return {"label": "error rate", "balanced": "1 - average recall", "median": "grades off"}.get(
        str(expected.goal), "cost"
    ), calls


def choose(target: str, expected: Expectations, dataset: Dataset, have_likelihoods: bool) -> Measure:
    def per_row(score: Callable[[Array, Dataset], Array]) -> Callable[[Array, Dataset], Units]:
        return lambda predicted, rows: _units(score(predicted, rows), row_weights(rows, expected), rows)

    partial = expected.observed in PARTIAL
    if target == "ranking":
        return Measure("1 - NDCG@10", ndcg_shortfall)
    if expected.goal == "f_score":
        return Measure("1 - best F1", _in_chunks(_f_shortfall))
    if expected.goal in ("order", "detection") or expected.observed == "positives_only":
        return Measure("1 - concordance" if target == "duration" else "1 - ROC area", _in_chunks(_misordered))
    if dataset.classes:
        name, score = _class_measure(target, expected, len(dataset.classes))
        return Measure(name, per_row(score))
    capped = (
        expected.observed == "lower_bound"
        and "cap" in dataset.data
        and expected.goal in ("median", "quantile")
    )
    if expected.goal in ("distribution", "mode") or (partial and not capped):
        if not have_likelihoods:
            raise InputError(
                "Only whole distributions can be scored fairly here, and a column of predictions is not one.",
                "For a median or quantile of capped values, give the cap with --column cap=NAME.",
            )
        return Measure("log score", per_row(lambda scores, _: scores), needs_likelihood=True)
    name, between = _number_measure(target, expected)
    in_logs = expected.percent or expected.goal == "ratio"
    shift = float(target in ("count", "nonnegative"))

    def of(predicted: Array, rows: Dataset) -> Units:
        y, size = observed_rates(rows, target)
        predicted = np.minimum(predicted, rows.data["cap"]) if capped else predicted
        if in_logs:
            y, predicted = np.log(y + shift), np.log(np.maximum(predicted + shift, 1e-3 * (y + shift).min()))
        return _units(between(predicted, y, rows), row_weights(rows, expected) * size, rows)

    return Measure(f"{name} of the logs" if in_logs and "gamma" not in name else name, of)
