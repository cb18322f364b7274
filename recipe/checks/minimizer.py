"""The check `minimizer`: does training on this loss arrive at what the goal asks for?"""

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, figure
from recipe.checks.profile import first_output, optima, pull
from recipe.checks.scenarios import classes, embeddings, numbers, preferences, rankings, structured
from recipe.checks.statistic import discover
from recipe.checks.subject import Subject, along
from recipe.checks.trials import Trial, complaints
from recipe.targets.samples import complete
from recipe.targets.structures import Signature

# From a way of labeling to the layouts of example that can use it, and both in words.
_LAYOUTS = {
    "pairs": ("pairs",),
    "some_wrong": ("pairs",),
    "scores": ("pairs",),
    "thumbs": ("thumbs",),
    "scorer": ("scored",),
    "matches": ("matches", "candidates", "pairs"),
    "triplets": ("triplets", "candidates"),
    "classes": ("classes", "pairs", "triplets"),
    "unaligned": ("unaligned",),
    "exact": ("plain",),
}
_NEEDS = {
    "pairs": "labeled pairs",
    "thumbs": "single replies marked good or bad",
    "scored": "a score for every reply",
    "matches": "matching pairs alone",
    "candidates": "a match among candidates",
    "triplets": "triplets",
    "classes": "a class for each item",
    "unaligned": "transcripts without timing",
    "plain": "a label at every step",
}
ADVICE = "Use a loss that recovers it, or change the answer that is not true."


def trials_for(signature: Signature, expected: Expectations, spread: str = "") -> list[Trial]:
    match signature.family:
        case "number":
            return numbers.trials(signature, expected, spread)
        case "binary" | "classes":
            return classes.trials(signature, expected)
        case "flags":
            return classes.flag_trials(signature, expected)
        case "ranking":
            return rankings.trials(expected)
        case "preference":
            return preferences.trials(signature, expected)
        case "embedding":
            return embeddings.trials(signature, expected)
        case "sequence":
            return structured.sequences(signature)
    return structured.shapes(signature)


def _depends_on_size(subject: Subject) -> str | None:
    """Compare the same relative miss on something small and something large."""
    signature = subject.signature
    if signature.target == "box":
        true = np.array([[0, 0, 10, 10.0], [0, 0, 1000, 1000]])
        guesses, what = (
            {signature.first: np.array([true, true * 1.2])},
            "A box 20% too large costs {} at a side of 10 and {} at 1,000.",
        )
    elif len(signature.outputs) == 1 and not signature.coupled:
        true = np.array([1e3, 1e6])
        best = optima(subject, np.r_[true, 2 * true]).reshape(2, 2)
        guesses, what = (
            first_output(signature, best),
            "Predicting double the truth costs {} at 1,000 and {} at 1,000,000.",
        )
    else:
        return None
    small, large = np.diff(along(subject, complete(signature, 2, {"y": true}), guesses)[0], axis=0)[0]
    return None if abs(large - small) <= 0.1 * abs(small) else what.format(figure(small), figure(large))


def _ignores_error_bars(subject: Subject) -> bool:
    batch = complete(subject.signature, 2, {"y": np.array(3.0), "label_variance": np.array([0.0, 4])})
    exact, shaky = pull(subject, batch)
    return bool(shaky >= exact)


def _measure(subject: Subject, expected: Expectations) -> tuple[list[tuple[Trial, str]], str]:
    """The complaints, and the family that had to be assumed."""
    signature = subject.signature
    on_a_family = expected.goal == "distribution" or expected.observed in numbers.PARTIAL
    if not (on_a_family and expected.spreads):
        wrong = complaints(subject, trials_for(signature, expected))
        states_one = subject.log_density(complete(signature, 1, {"y": np.ones(1)})) is not None
        if not (any(not trial.limit for trial, _ in wrong) and expected.spread_is_stated and states_one):
            return wrong, ""
    attempts = []
    for spread in expected.spreads:
        attempts.append((complaints(subject, trials_for(signature, expected, spread)), spread))
        if not attempts[-1][0]:
            return attempts[-1]
    return attempts[0]


def _headline(subject: Subject, expected: Expectations) -> str:
    signature = subject.signature
    plain = expected.observed in (None, "exact") and not expected.exposure and signature.one_number
    if plain and signature.family in ("number", "binary"):
        found = discover(subject)
        if found.statistic not in ("other", expected.goal) or (
            found.level and found.level not in expected.levels
        ):
            return f"{subject.name} recovers {found.words}, but you asked for {expected.asked}"
    allowing = ", given how your labels came about" if expected.observed not in (None, "exact") else ""
    return f"{subject.name} does not recover {expected.asked}{allowing}"


def check_minimizer(subject: Subject, expected: Expectations) -> Finding:
    signature, check = subject.signature, "minimizer"
    if not subject.has_gradient:
        return Finding(check, "skipped", "it has no gradient to train with")
    if expected.goal in (None, "other"):
        found = discover(subject)
        if found.statistic == "none":
            return Finding(
                check,
                "fail",
                f"it is unbounded below, so it has no minimizer\n{found.evidence}\n"
                "Add the term that holds the output back.",
            )
        told = f"it recovers {found.words}\n{found.evidence}".strip()
        return Finding(check, "limit" if expected.goal else "pass", told)
    structured_labels = signature.family in ("preference", "embedding", "sequence") and expected.observed
    if structured_labels and signature.form not in _LAYOUTS[str(expected.observed)]:
        return Finding(
            check,
            "fail",
            f"{subject.name} needs {_NEEDS[signature.form]}, which is not what you have\n"
            f"Your answer to `labels` is `{expected.observed}`.\n{ADVICE}",
        )
    wrong, spread = _measure(subject, expected)
    failures = [told for trial, told in wrong if not trial.limit]
    if failures:
        shown = "\n".join(
            failures[: 2 if signature.family == "binary" and expected.goal == "probability" else 1]
        )
        return Finding(check, "fail", f"{_headline(subject, expected)}\n{shown}\n{ADVICE}")
    relative = expected.percent or expected.goal == "ratio" or signature.target == "box"
    if relative and subject.has_value and (example := _depends_on_size(subject)):
        return Finding(
            check,
            "fail",
            f"{subject.name} counts misses in units, but you asked for them relative to size\n"
            f"{example}\n{ADVICE}",
        )
    if wrong:
        return Finding(check, "limit", f"{wrong[0][0].limit}\n{wrong[0][1]}")
    if expected.observed == "error_bar" and _ignores_error_bars(subject):
        return Finding(
            check, "limit", "it lets a shaky label pull as hard as an exact one, which wastes data"
        )
    if (
        expected.goal == "distribution"
        and subject.log_density(complete(signature, 1, {"y": np.ones(1)})) is None
    ):
        read = "it gives the right distribution only if exp(-loss) is read as the density"
        return Finding(
            check,
            "limit",
            f"{read}\nAn output that you take for a standard deviation may be off by a factor.",
        )
    assuming = f", if the outcomes spread as `{spread}` says" if spread else ""
    return Finding(check, "pass", f"it recovers {expected.asked}{assuming}")
