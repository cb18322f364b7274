"""Trials for sequences, boxes and sets of points."""

import numpy as np

from recipe.checks.findings import figure, figures
from recipe.checks.scenarios.classes import distributions
from recipe.checks.trials import Fit, Trial
from recipe.targets.samples import sample
from recipe.targets.structures import Signature


def sequences(signature: Signature) -> list[Trial]:
    steps, size = signature.outputs[signature.first]
    if signature.form == "unaligned":
        y = np.zeros((2, *signature.data["y"]))
        y[:, :2] = [[1, 2], [2, 1]]

        def decodes(fit: Fit) -> str | None:
            path = fit.prediction.argmax(axis=-1)
            heard = [int(token) for token in path[np.r_[True, np.diff(path) != 0]] if token]
            return None if heard == [1, 2] else f"it transcribes {heard}"

        return [Trial("Where nine transcripts in ten are [1, 2]", {"y": y}, np.array([9.0, 1]), decodes)]
    shares = distributions(size)[2]
    true = np.array([np.roll(shares, step) for step in range(steps)])

    def matches(fit: Fit) -> str | None:
        found = fit.prediction
        return (
            None
            if found.shape == true.shape and np.allclose(found, true, atol=5e-3)
            else f"it predicts {figures(found[0])}"
        )

    tokens = (np.arange(size)[:, None] + np.arange(steps)) % size
    return [
        Trial(f"Where the first token's probabilities are {figures(shares)}", {"y": tokens}, shares, matches)
    ]


def shapes(signature: Signature) -> list[Trial]:
    true = sample(signature, 1)["y"][0]
    start = true + 0.2 * np.sin(np.arange(true.size)).reshape(true.shape)
    if signature.target == "box":
        setting, y = f"On the box {figures(true)}", true[None]
    else:
        setting, y = (
            "On one set of points, listed in different orders,",
            np.array([np.roll(true, shift, axis=0) for shift in range(3)]),
        )

    def judged(fit: Fit) -> str | None:
        gaps = np.linalg.norm(np.atleast_2d(fit.prediction)[:, None] - np.atleast_2d(true), axis=-1).min(
            axis=0
        )
        return None if gaps.max() < 0.02 else f"it ends {figure(gaps.max())} away from the truth"

    return [Trial(setting, {"y": y}, np.ones(len(y)), judged, start=start)]
