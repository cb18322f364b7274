"""On every path of the wizard, the winner passes however it is written, and fails however it is broken.

A broken one that passes must be shown to be right. The counts are printed after the run.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from recipe.design.answers import resolve
from recipe.design.choosing import Chooser
from recipe.errors import NothingFitsError
from recipe.formula.rewrite import inline
from tests.design.mutants import Winner
from tests.design.remembering import remembering
from tests.design.survivors import argument_for
from tests.oracle.fitting import MissedError, exported
from tests.oracle.problems import judge, with_own_numbers
from tests.paths import goal_paths
from tests.support import sampled_with_priors

# A path with `goal: other` has no winner. "Not sure" of a prior's scale changes only that number.
PATHS = [each for each in goal_paths({}) if each["goal"] != "other"]
TRIED = [each for each in sampled_with_priors(PATHS, 40) if each.get("prior_scale") != "not_sure"]
SHARED = ("target", "labels", "spread", "errors", "extremes", "exposure", "noise_rate")


def other_goals(given):
    """One path to each other goal, for the same data."""
    found = {}
    for other in PATHS:
        same_data = all(other[key] == given[key] for key in SHARED if key in other and key in given)
        if same_data and other["goal"] != given["goal"]:
            found.setdefault(
                other["goal"], other | {key: given[key] for key in given if key.startswith("prior")}
            )
    return list(map(with_own_numbers, found.values()))


def confirmed_by_the_oracle(winner, mutant, measured, folder):
    answers = {key: value for key, value in mutant.answers.items() if not key.startswith("prior")}
    if assumed := measured.findings[0].spread:
        answers["spread"] = assumed
    if winner.loss.signature.by_period:  # The finding holds for times in whole periods, and says so.
        answers["spread"] = "no_shape"
    loss = mutant.loss
    if answers.get("cost_shape") != "per_row" and winner.reads("under_cost"):  # Without them both are 1.
        loss = loss | {"formula": inline("loss(under_cost=1, over_cost=1)", {"loss": loss["formula"]})}
    export = exported(answers, folder, loss)
    modifiers = [each.id for each in winner.form.modifiers]
    export = replace(export, loss=winner.form.id, modifiers=modifiers, params=winner.loss.params)
    if answers["goal"] == "ratio":  # The median has the least absolute error in the logs.
        with suppress(MissedError):
            return judge(answers | {"goal": "median"}, export)
    return judge(answers, export)


@pytest.mark.parametrize("given", TRIED, ids=lambda given: " ".join(map(str, given.values())))
@remembering()
def test_the_winners_mutants(given, record_property, tmp_path):
    given = with_own_numbers(given)
    try:
        winner = Winner(given, Chooser(resolve(given)).best())
    except NothingFitsError:
        pytest.skip("nothing fits")
    counts = Counter(["paths with a winner"])
    for mutant in winner.rewritten():
        measured = mutant.measured()
        assert measured.fits, (mutant, measured.flaw)
        counts["rewritten, and passed"] += 1
    for mutant in [*winner.broken(), *winner.misaimed(other_goals(given))]:
        measured = mutant.measured()
        if not measured.fits:
            counts["broken, and failed"] += 1
        elif argument := argument_for(winner, mutant, measured):
            counts[f"survived: {argument}"] += 1
        else:
            print(mutant)  # Shown on failure.
            confirmed_by_the_oracle(winner, mutant, measured, tmp_path)
            counts["survived: the oracle finds the true value with it"] += 1
    record_property("mutants", dict(counts))
