"""Trials for tuning a policy or a reward model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.trials import Fit, Trial
from recipe.formula.kernels import Array, sigmoid
from recipe.targets.structures import Signature, is_log_probability


def _pairs(
    signature: Signature, wins: Array, reference: Array, flipped: float, judge: Callable[[Fit], str | None]
) -> Trial:
    """One prompt for each entry of `wins`: how often its first reply is preferred."""
    chosen, rejected = list(signature.outputs)[:2]
    first = np.arange(2 * len(wins))
    seen = wins * (1 - flipped) + (1 - wins) * flipped
    logs = np.log(reference)
    return Trial(
        f"Where {figures(wins)} of people prefer a reply",
        {"y": np.ones(len(first)), "ref_chosen": logs[first], "ref_rejected": logs[first ^ 1]},
        np.c_[seen, 1 - seen].ravel(),
        judge,
        cells={chosen: first, rejected: first ^ 1},
        start=logs,
        normalized=is_log_probability(chosen),
    )


def _gains(start: float, fit: Fit) -> str | None:
    share = float(sigmoid(fit.table[:1] - fit.table[1])[0])
    return None if share > start + 1e-3 else f"its probability goes from {figure(start)} to {figure(share)}"


def strength_trial(signature: Signature, expected: Expectations) -> Trial:
    """Whatever the loss's own scale, leads must grow with the log-odds of winning."""
    wins = np.array([0.55, 0.65])
    true = np.log(wins / (1 - wins))

    def judged(fit: Fit) -> str | None:
        leads = fit.table[[0, 2]] - fit.table[[1, 3]]
        if expected.goal == "reward":
            return (
                None
                if np.allclose(leads, true, atol=2e-3)
                else f"its rewards imply {figures(sigmoid(leads))}"
            )
        ratio = leads[1] / leads[0]
        return (
            None
            if abs(ratio * true[0] / true[1] - 1) < 5e-3
            else f"its leads are in the ratio {figure(ratio, 4)}, not {figure(true[1] / true[0], 4)}"
        )

    return _pairs(signature, wins, np.full(4, 0.25), expected.noise_rate or 0, judged)


def trials(signature: Signature, expected: Expectations) -> list[Trial]:
    z, flipped = signature.first, expected.noise_rate or 0
    if signature.form == "pairs" and expected.goal == "reward":
        return [strength_trial(signature, expected)]
    if signature.form == "pairs":
        even = _pairs(signature, np.array([0.7]), np.array([0.5, 0.5]), flipped, partial(_gains, 0.5))
        ahead = _pairs(signature, np.array([0.6]), np.array([0.9, 0.1]), flipped, partial(_gains, 0.9))
        drifts = "it does not hold to the reference model, so a preferred reply can lose probability"
        return [even, replace(ahead, limit=drifts)]
    normalized = is_log_probability(z)
    if signature.form == "thumbs":
        data = {"y": np.array([1, 0, 1, 0]), "reference": np.log(np.array(0.5))}
        setting = "Where 80% like a reply and 20% like its rival,"
        cells = {z: np.array([0, 0, 1, 1])}
        return [
            Trial(
                setting,
                data,
                np.array([8.0, 2, 2, 8]),
                partial(_gains, 0.5),
                cells=cells,
                normalized=normalized,
            )
        ]
    scores = np.sin(1.0 + 2 * np.arange(signature.size)) / 5
    uniform = np.log(np.array(1 / signature.size))

    def improves(fit: Fit) -> str | None:
        policy = np.exp(fit.table - np.logaddexp.reduce(fit.table))
        if policy @ scores > scores.mean() + 1e-3 and policy[scores.argmax()] > 1 / signature.size:
            return None
        return f"it gives them probabilities {figures(policy)}"

    data = {"y": scores[None], "reference": uniform, "old": uniform}
    cells = {z: np.arange(signature.size)[None]}
    return [
        Trial(
            f"On replies scored {figures(scores)}",
            data,
            np.ones(1),
            improves,
            cells=cells,
            normalized=normalized,
        )
    ]
