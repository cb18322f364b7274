"""Trials for ordering a list."""

from dataclasses import replace
from functools import partial
from itertools import permutations, product

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.trials import Fit, Trial
from recipe.formula.evaluate import calculate
from recipe.formula.kernels import Array, sigmoid
from recipe.formula.syntax import parse

SIZE = 4
_ORDERS = np.array(list(permutations(range(SIZE))))
BY_GAIN = "when grades are uncertain, its best scores do not always follow expected gain"


def _in_order(worth: Array, fit: Fit) -> str | None:
    scores = fit.prediction
    if (scores[:, None] - scores > 1e-3 * np.ptp(scores))[worth[:, None] > worth].all():
        return None
    return f"it scores them {figures(scores)}"


def _cheapest(lists: Array, weights: Array, expected: Expectations, fit: Fit) -> str | None:
    """Every ordering is tried, which is possible for four items and for no real list."""
    scores = np.vstack([fit.prediction, _ORDERS])
    rows = {"y": np.tile(lists, (len(scores), 1)), "z": np.repeat(scores, len(lists), axis=0)}
    if "mask" in parse(str(expected.cost)).free_names:
        rows["mask"] = np.ones(rows["z"].shape, bool)
    costs = calculate(str(expected.cost), {}, **rows).reshape(len(scores), -1) @ weights / weights.sum()
    if costs[0] - costs[1:].min() <= 1e-6 * np.ptp(costs):
        return None
    return f"its order costs {figure(costs[0])}, where the best order costs {figure(costs[1:].min())}"


def _graded(setting: str, lists: list[list[float]], shares: list[float], expected: Expectations) -> Trial:
    grades, weights = np.array(lists, float), np.array(shares)
    gains = weights @ (2**grades - 1 if expected.goal == "top" else grades)
    judged = partial(_cheapest, grades, weights, expected) if expected.cost else partial(_in_order, gains)
    return Trial(
        f"{setting}, with expected {'gains' if expected.goal == 'top' else 'grades'} {figures(gains)},",
        {"y": grades},
        weights,
        judged,
    )


def _clicks(seen: Array, setting: str) -> Trial:
    relevance = np.array([0.3, 0.45, 0.6, 0.8])
    clicks = np.array(list(product((0.0, 1.0), repeat=SIZE)))
    weights = np.where(clicks, relevance * seen, 1 - relevance * seen).prod(axis=1)
    data = {"y": clicks, "propensity": np.tile(seen, (len(clicks), 1))}
    return Trial(
        f"On items with relevance {figures(relevance)}{setting}", data, weights, partial(_in_order, relevance)
    )


def _races(expected: Expectations) -> Trial:
    """Whole orders, drawn from a Plackett-Luce model."""
    strength = np.array([1.0, 4, 0.5, 2])
    lined_up = strength[_ORDERS]
    weights = (lined_up / lined_up[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1)

    def chances(fit: Fit) -> str | None:
        found = float(sigmoid(fit.prediction[1:2] - fit.prediction[0])[0])
        return (
            None
            if abs(found - 0.8) < 5e-3
            else f"it gives the second a {found:.0%} chance against the first, for a true 80%"
        )

    judged = chances if expected.goal == "probability" else partial(_in_order, strength)
    return Trial(
        f"On races between strengths {figures(strength)}",
        {"y": SIZE - 1.0 - _ORDERS.argsort()},
        weights,
        judged,
    )


def trials(expected: Expectations) -> list[Trial]:
    match expected.observed:
        case "clicks":
            return [_clicks(np.array([1, 0.5, 0.25, 0.1]), ", the better ones seen less often,")]
        case "views":
            return [_clicks(np.ones(SIZE), "")]
        case "full_order":
            return [_races(expected)]
    found = [
        _graded("On one list", [[1, 3, 0, 2]], [1], expected),
        _graded("On noisy grades", [[1, 3, 0, 2], [2, 2, 1, 3], [0, 3, 1, 1]], [0.6, 0.2, 0.2], expected),
    ]
    if expected.observed == "teacher":
        return found[:1]
    gamble = _graded(
        "On a list with one hit-or-miss item", [[3, 1, 0, 0], [0, 1, 0, 0]], [0.45, 0.55], expected
    )
    gives_up = "when grades are uncertain, its order is not always the cheapest" if expected.cost else BY_GAIN
    return [found[0], replace(found[1], limit=gives_up), replace(gamble, limit=gives_up)]
