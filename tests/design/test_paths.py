"""Every way through the wizard's questions."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml

from recipe import api
from recipe.catalogue import library
from recipe.catalogue.gaps import gap_in
from recipe.catalogue.questions import origins
from recipe.design.answers import resolve
from recipe.design.choosing import Chooser
from recipe.errors import InputError, NothingFitsError
from recipe.loss.evaluator import Evaluator
from recipe.targets import targets
from tests.paths import goal_paths, paths, with_its_goal, with_priors
from tests.support import sampled, sampled_with_priors


@pytest.mark.parametrize("target", targets())
def test_each_path_ends_in_a_passing_loss_or_in_a_gap_that_is_explained(target):
    """Every path has a nominee. A seeded sample of them is measured, and all are with RECIPE_FULL=1."""
    ends = Counter()
    plain = goal_paths({"target": target})
    measured = [*sampled(plain, 40), *(each for each in sampled_with_priors(plain, 25) if "prior" in each)]
    for given in [*plain, *(each for each in measured if "prior" in each)]:
        assert len(given) <= 8, given
        chooser = Chooser(resolve(given))
        if (gap := gap_in(chooser.answers)) or given["goal"] == "other":
            with pytest.raises(NothingFitsError, match=re.escape(gap.because) if gap else "Nothing fits"):
                chooser.best()
        elif given in measured:
            assert chooser.best().fits
            ends["fits"] += 1
        else:
            assert next(chooser.nominees(), None), given
    assert ends["fits"]


def test_a_metric_gets_the_loss_of_its_goal():
    with_metrics = [given for given in paths({"prior": "none"}) if "judged_by" in given]
    assert len({given["judged_by"] for given in with_metrics}) == 27
    for given in with_metrics:
        ours, theirs = (resolve(each).answers for each in (given, with_its_goal(given)))
        assert {key: ours[key] for key in ours.keys() - {"judged_by", "precision"}} == theirs


def test_a_goal_that_contradicts_the_metric_is_refused(cli):
    with pytest.raises(InputError, match="means `goal: median`"):
        api.new({"target": "count", "judged_by": "wape", "goal": "mean"})
    api.new({"target": "count", "judged_by": "wape", "goal": "median"}).save("a.yaml")
    for answer, loss in (("goal=mean", "poisson"), ("judged_by=rmsle", "msle")):
        ran = cli("edit", "a.yaml", "--no-input", "--answer", answer, "--format", "json")
        assert ran.json["specs"][0]["loss"] == loss


def test_every_trainable_objective_of_the_book_and_every_tag_is_reachable():
    names, tags = set(), set()
    for given in [*goal_paths({}), *with_priors({"target": "real", "goal": "mean"})]:
        for candidate in Chooser(resolve(given)).nominees():
            names.add(candidate.form.id)
            tags.add(candidate.form.origin)
    book = {page.id for page in library.objectives().values() if page.chapter}
    assert book - names == {"zero_one", "tolerance"}
    assert tags == set(origins())


@pytest.mark.parametrize(
    ("answers", "origin"),
    [
        ({"target": "real", "goal": "mean", "prior": "small"}, "derived from Bayesian/MAP reasoning"),
        ({"target": "real", "goal": "mean", "prior": "tuned"}, "hybrid"),
        (
            {"target": "real", "goal": "cost", "cost_formula": "where(y > z, 3 * (y - z), (z - y)**2)"},
            "derived from decision theory",
        ),
        ({"target": "real", "goal": "cost", "tolerance": 5}, "surrogate/relaxation"),
        (
            {"target": "real", "goal": "cost", "cost_formula": "where(abs(y - z) > 2, 10, 0)"},
            "surrogate/relaxation",
        ),
        ({"target": "count", "labels": "truncated", "goal": "mean"}, "derived from likelihood"),
    ],
)
def test_the_tag_follows_the_derivation(answers, origin):
    outcome = api.new(answers).outcome
    assert (outcome.design.origin, outcome.chosen.fits) == (origin, True)


def test_an_own_formula_is_a_design_choice_even_when_it_is_a_known_loss():
    design = api.new({"target": "count", "goal": "mean"}, {"formula": "exp(z) - y * z"}).outcome.design
    assert (design.origin, design.predict) == ("heuristic/design choice", "exp(z)")


def test_a_cost_on_a_whole_order_gets_a_measured_surrogate():
    answers = {"target": "ranking", "goal": "cost", "cost_formula": "-max(where(y > 1, 1 / rank(z), 0))"}
    steps = api.new(answers).outcome.design.steps
    assert "combinatorial" in steps[4]
    assert "gives up" in steps[5]


def test_each_not_sure_becomes_an_assumption():
    design = api.new({"target": "real", "goal": "mean", "extremes": "not sure"}).outcome.design
    assert any("not sure" in text and "extreme" in text for text in design.assumptions)


def test_real_extremes_and_imbalance_do_not_override_the_goal():
    assert (
        api.new({"target": "real", "goal": "mean", "extremes": "real"}).outcome.design.loss == "squared_error"
    )
    rare = api.new({"target": "binary", "goal": "probability", "rare_share": 0.001}).outcome.design
    assert rare.name == "binary_cross_entropy"


def test_a_tolerance_in_percent_is_a_window_in_logs():
    answers = {"target": "positive", "goal": "cost", "errors": "percent"}
    assert api.new(answers | {"tolerance": "10%"}).outcome.design.params["tolerance"] == pytest.approx(
        0.09531018
    )
    with pytest.raises(InputError, match="10%"):
        api.new(answers | {"tolerance": 10})


@pytest.mark.parametrize("given", sampled_with_priors(goal_paths({}), 25), ids=str)
def test_a_saved_design_checks_as_it_was_measured(given, tmp_path):
    try:
        saved = api.new(given).save(tmp_path / "spec.yaml")
    except NothingFitsError:
        pytest.skip("nothing fits")
    checked = api.check(tmp_path / "spec.yaml").specs[0]
    assert (saved.status, checked.status) == ("pass", "pass")
    assert [(found.check, found.status) for found in saved.findings] == [
        (found.check, found.status) for found in checked.findings
    ]


def test_the_noise_level_is_learned_on_the_rows_that_a_sample_stands_for():
    given = {"target": "nonnegative", "labels": "downsampled", "keep_rate": 0.05, "goal": "mean"}
    chosen = Chooser(resolve(given | {"prior": "small"})).best()
    assert chosen.name == "squared_error+learned_noise+sampling_weights+gaussian_prior"
    assert "all the rows before sampling" in chosen.findings[-1].headline


def test_a_tolerance_written_in_percent_is_never_taken_as_units(cli):
    answers = {
        "target": "duration",
        "labels": "lower_bound",
        "goal": "cost",
        "spread": "skewed",
        "tolerance": "10%",
    }
    assert "errors: percent" in api.new(answers).text
    for change in ({"errors": "units"}, {"target": "count", "spread": "steady"}):
        with pytest.raises(InputError, match="in percent"):
            api.new(answers | change)
    Path("a.yaml").write_text(yaml.safe_dump({"answers": answers}))
    assert "Add `errors: percent`" in cli("run", "a.yaml").out


def test_a_flat_day_has_no_wrong_sign():
    answers = {"target": "real", "goal": "cost", "cost_wrong_sign": 10, "cost_overshoot": 1.5}
    loss = Evaluator(api.new(answers).outcome.chosen.candidate.loss)
    batch = {"y": np.array([0.0, 0, 2, 2, 2, -2]), "z": np.array([1.0, -1, 3, 1, -1, 1])}
    assert loss.value(batch).tolist() == [1.5, 1.5, 1.5, 1, 12, 12]
