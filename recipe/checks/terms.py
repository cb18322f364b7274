"""The check `terms`: what adding losses up does to the first of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, figures
from recipe.checks.minimizer import trials_for
from recipe.checks.subject import Subject, flatten
from recipe.checks.trials import train
from recipe.targets.samples import sample


def check_terms(whole: Subject, parts: Sequence[tuple[float, Subject]], expected: Expectations) -> Finding:
    batch = sample(whole.signature, 64)
    pulls = np.array(
        [
            weight * np.abs(flatten(part.signature, part.value_and_gradient(batch)[1])).mean()
            for weight, part in parts
        ]
    )
    shares = ", ".join(
        f"{part.name} {pull / pulls.sum():.0%}" for (_, part), pull in zip(parts, pulls, strict=True)
    )
    told = f"Shares of the gradient on ordinary examples: {shares}."
    trial = trials_for(
        whole.signature, expected if expected.goal != "other" else replace(expected, goal="mean")
    )[0]
    alone, together = (train(subject, [trial])[0] for subject in (parts[0][1], whole))
    before, after = (np.exp(fit.table) if trial.normalized else fit.prediction for fit in (alone, together))
    if np.allclose(before, after, rtol=1e-3, atol=1e-6):
        return Finding(
            "terms", "pass", f"the other terms leave the minimizer of {parts[0][1].name} where it is\n{told}"
        )
    moved = f"{trial.setting} the prediction moves from {figures(before)} to {figures(after)}."
    return Finding(
        "terms", "limit", f"the other terms shift the minimizer of {parts[0][1].name}\n{moved}\n{told}"
    )
