"""What the user would look at to see that held-out predictions mean what they should."""

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding
from recipe.formula.kernels import Array
from recipe.goals.chances import Probability, calibration
from recipe.targets.base import Target
from recipe.validate.dataset import Dataset
from recipe.validate.scoring import observed_rates, row_weights


def calibration_bands(
    predicted: Array, dataset: Dataset, expected: Expectations
) -> list[tuple[float, float, float]]:
    if not isinstance(expected.goal, Probability):
        return []
    return calibration(predicted, dataset.data["y"], row_weights(dataset, expected))


def coverage_gap(
    predicted: Array, dataset: Dataset, target: Target, expected: Expectations
) -> Finding | None:
    """Quantiles that held-out labels fall below more or less often than chance and ties explain."""
    if not (expected.goal and expected.goal.levels and expected.shows_outcomes):
        return None
    y, weights = observed_rates(dataset, target, expected)[0], row_weights(dataset, expected)
    slack = 1e-6 * np.abs(y).mean() + (1 if target.whole else 0)
    for level, column in zip(expected.goal.levels, predicted.reshape(len(y), -1).T, strict=True):
        low, high = (float(np.average(y <= column + side * slack, weights=weights)) for side in (-1, 1))
        room = max(2.576 * np.sqrt(level * (1 - level) / len(y)), 0.03)
        if not low - room <= level <= high + room:
            told = f"the {level:.3g} quantile covers {high:.1%} of held-out labels"
            why = "The future may differ from the past, or a linear model may be too simple."
            return Finding("coverage", "limit", told, advice=why)
    return None


def diagnostic(
    predicted: Array, dataset: Dataset, target: Target, expected: Expectations, score: float
) -> str:
    if target.in_lists:
        return f"NDCG@10 {1 - score:.3f}"
    if not (expected.goal and expected.shows_outcomes):
        return ""
    y, size = observed_rates(dataset, target, expected)
    weights = row_weights(dataset, expected) * (size if expected.goal.is_additive else 1)
    return expected.goal.diagnostic(predicted, y, weights)
