"""Every set of answers to judge, and the oracle that judges it."""

from collections import defaultdict
from functools import cache

from tests.oracle import amounts, classes, effects, rankings, structures
from tests.oracle.fitting import labels_of, oracle_for
from tests.paths import goal_paths

ORACLES = {target: each for each in (amounts, classes, rankings, structures) for target in each.TARGETS}
NUMBERS = ("real", "positive", "nonnegative", "count", "fraction", "duration")


def _with_unlisted_goals(answers):
    """The goals that the menu leaves out go wherever a quantile goes."""
    yield answers
    if answers["goal"] == "quantile":
        rest = {key: value for key, value in answers.items() if key != "level"}
        yield answers | {"goal": "expectile"}
        yield rest | {"goal": "quantiles", "levels": [0.1, 0.9]}


def _with_unasked_exposure(answers):
    yield answers
    if answers["target"] == "positive":
        yield answers | {"exposure": True}


def _with_unasked_extremes(answers):
    yield answers
    target, mean = answers["target"], answers["goal"] == "mean"
    if target in ("count", "nonnegative"):
        yield answers | {"extremes": "errors"} | ({"largest_real": 1} if mean else {})
    if target == "real" and mean and answers.get("extremes") == "errors":
        yield answers | {"largest_real": 1}


def _with_unasked_percent(answers):
    yield answers
    if answers["target"] in ("positive", "duration") and answers["goal"] in (
        "quantile",
        "quantiles",
        "interval",
    ):
        yield answers | {"errors": "percent"}


def _with_unasked_spread(answers):
    yield answers
    if answers["goal"] == "mode" and answers["labels"] == "exact":
        yield answers | {"spread": "several_peaks"}


def _with_unlisted_labels(answers):
    """Ways of recording that a spec may combine, and the menu leaves out."""
    yield answers
    labels, target = answers.get("labels"), answers["target"]
    if labels in ("interval", "competing"):
        yield answers | {"labels": ["truncated", labels]}
    if labels == "lower_bound" and target in ("real", "count") and "spread" in answers:
        yield answers | {"labels": ["truncated", labels]}
    if labels == "some_wrong" and target == "binary":
        yield answers | {"labels": [labels, "downsampled"], "keep_rate": 0.1}


WIDENINGS = (
    _with_unlisted_labels,
    _with_unlisted_goals,
    _with_unasked_exposure,
    _with_unasked_extremes,
    _with_unasked_percent,
    _with_unasked_spread,
)


@cache
def combinations():
    """The wizard's paths that have no prior, and the answers that only a spec can give."""
    found = goal_paths({"prior": "none"})
    for widen in WIDENINGS:
        found = [each for answers in found for each in widen(answers)]
    return found


def with_own_numbers(answers):
    """With the oracle's numbers in place of the wizard's examples, which the checks know too."""
    if answers["target"] not in ORACLES:
        return answers
    own = ORACLES[answers["target"]].own_numbers(answers)
    return answers | {key: own[key] for key, value in answers.items() if key in own and value != "not_sure"}


def judge(answers, export):
    oracle = oracle_for(ORACLES, answers["target"])
    (effects if answers["goal"] == "effect" else oracle).judge(answers, export)


def recording(answers):
    parts = labels_of(answers)
    if answers.get("exposure"):
        parts.append("exposure")
    if answers.get("extremes") == "errors":
        parts.append("mistakes")
    return "+".join(parts)


def by_pairing(found):
    """Grouped by recording and goal. Numbers share theirs, and every other target has its own."""
    groups = defaultdict(list)
    for answers in found:
        target = "number" if answers["target"] in NUMBERS else answers["target"]
        groups[f"{target}-{recording(answers)}-{answers.get('cost_shape', answers['goal'])}"].append(answers)
    return groups
