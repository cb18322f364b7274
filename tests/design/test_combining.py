"""Several ways of recording at once, and the trials that tell a loss that allows for them all."""

from pathlib import Path

import pytest
import yaml

from recipe import api
from recipe.catalogue.questions import questions
from recipe.errors import InputError
from recipe.formula.rewrite import inline
from tests.support import failures, tried

LATE = {"target": "duration", "labels": ["truncated", "lower_bound"]}
WEARS = LATE | {"goal": "median", "spread": "wear_out"}


@pytest.mark.parametrize(
    "labels", [["lower_bound", "truncated"], "truncated, lower bound", "[truncated,lower_bound,truncated]"]
)
def test_a_list_of_labels_reads_the_same_in_any_order_and_spelling(labels):
    assert api.new(WEARS | {"labels": labels}).text == api.new(WEARS).text


def test_a_list_of_one_is_that_one():
    assert api.new(WEARS | {"labels": ["truncated"]}).text == api.new(WEARS | {"labels": "truncated"}).text


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["lower_bound", "upper_bound"], r"no loss or check .* combines \[truncated, lower_bound\]"),
        (["truncated", "some_wrong"], "does not go with `target: duration`"),
        (["truncated", "lower_bond"], "Did you mean `lower_bound`"),
        ([], "not a choice"),
        ([["truncated"]], "not a choice"),
    ],
)
def test_a_list_that_cannot_be_served_says_why(labels, message):
    with pytest.raises(InputError, match=message):
        api.new(WEARS | {"labels": labels})


def test_a_list_is_saved_edited_and_checked(cli):
    api.new(WEARS | {"labels": "lower_bound"}).save("a.yaml")
    assert cli("edit", "a.yaml", "--no-input", "--answer", "labels=lower_bound,truncated").code == 0
    spec = yaml.safe_load(Path("a.yaml").read_text())
    assert spec["answers"]["labels"] == LATE["labels"]
    assert spec["design"]["modifiers"] == ["truncated", "right_censored"]
    assert cli("check", "a.yaml").code == 0


COMBINED = [choice for choice in questions()["labels"].choices if isinstance(choice.value, list)]


@pytest.mark.parametrize("choice", COMBINED, ids=lambda choice: " ".join(choice.value))
def test_a_loss_for_only_one_of_the_two_fails(choice):
    target = choice.when.options[0]["target"][0]
    goal = {"goal": "mean", "spread": "skewed" if target != "real" else "varying"}
    rates = {"goal": "probability", "noise_rate": 0.1, "keep_rate": 0.1}
    answers = {"target": target, "labels": choice.value} | (rates if target == "binary" else goal)
    design = api.new(answers).outcome.design
    assert len(design.modifiers) >= 2
    for left_out in design.modifiers[:2]:
        rest = "+".join([design.loss, *(each for each in design.modifiers if each != left_out)])
        assert "minimizer" in failures(answers, use=rest), rest


@pytest.mark.parametrize("spread", ["skewed", "varying", "wear_out"])
def test_an_own_likelihood_for_both_is_known_for_one(spread):
    answers = {"target": "positive", "labels": ["truncated", "lower_bound"], "goal": "median"}
    design = api.new(answers | {"spread": spread}).outcome.design
    respelled = f"part(z=z1, {list(design.outputs)[1]}=2 * z2)"  # So that no catalogue loss is its twin.
    loss = {key: inline(respelled, {"part": getattr(design, key)}) for key in ("formula", "predict")}
    assert not failures(answers, **loss)


@pytest.mark.parametrize("ceiling", [46, 500])
def test_a_ceiling_on_large_truncated_counts_has_a_loss(ceiling):
    answers = {"target": "count", "labels": "truncated", "spread": "overdispersed", "goal": "cost"}
    assert api.new(answers | {"ceiling": ceiling}).outcome.design.name == "negative_binomial+truncated"


def test_cox_must_allow_for_late_entry():
    assert api.new(LATE | {"goal": "order"}).outcome.design.name == "cox+truncated"
    assert failures(LATE | {"goal": "order"}, use="cox") == {"minimizer"}
    restarted = (
        "event * (logsumexp(where(batch_others(y - cutoff) >= y - cutoff, batch_others(z), -1e30)) - z)"
    )
    assert "minimizer" in failures(LATE | {"goal": "order"}, formula=restarted, predict="-z")


@pytest.mark.parametrize("choice", COMBINED, ids=lambda choice: " ".join(choice.value))
def test_every_combination_has_a_loss_under_every_spread(choice):
    for target in choice.when.options[0]["target"]:
        given = {"target": target, "labels": choice.value}
        spreads = [each.value for each in questions()["spread"].open_choices(given)]
        for more in (
            [{}, *({"spread": each} for each in spreads)] if target != "binary" else [{"keep_rate": 0.1}]
        ):
            goal = "label" if target == "binary" else "median"
            assert api.new(given | {"goal": goal} | more).outcome.chosen.fits


@pytest.mark.parametrize(
    ("answers", "loss", "column"),
    [
        ({"target": "real", "goal": "mean"}, {"formula": "(y - treated * z)**2"}, "treated"),
        ({"target": "multiclass", "goal": "probability"}, {"use": "jensen_shannon"}, "teacher"),
    ],
)
def test_a_loss_that_needs_a_column_which_the_answers_lack_says_so(answers, loss, column):
    assert f"needs `{column}`" in tried(answers, **loss)["minimizer"].headline


@pytest.mark.parametrize(
    ("formula", "status", "words"),
    [
        ("(y - baseline - treated * z)**2", "fail", "does not recover"),
        ("(y * (2 * treated - 1) * 2 - z)**2", "fail", "does not recover"),
        (
            "(y - baseline - (treated - clip(treatment_chance, 0.05, 0.95)) * z)**2",
            "fail",
            "does not recover",
        ),
        ("((y - baseline) / (treated - treatment_chance) - z)**2", "limit", "unless `baseline`"),
        (
            "((y - baseline) / (treated + treatment_chance - 1) - z)**2",
            "pass",
            "effect",
        ),
    ],
)
@pytest.mark.parametrize("target", ["real", "count", "binary"])
def test_a_formula_for_an_effect(target, formula, status, words):
    found = tried({"target": target, "goal": "effect"}, formula=formula)["minimizer"]
    assert (found.status, words in found.headline) == (status, True), found


def test_groups_give_more_than_a_mean_only_under_a_stated_shape():
    answers = {"target": "real", "labels": "group_total", "goal": "quantile", "level": 0.9}
    design = api.new(answers | {"spread": "varying"}).outcome.design
    assert failures(answers, use=design.name) == {"minimizer"}


def test_a_likelihood_that_caps_its_labels_fails_even_where_the_decision_hardly_moves():
    cost = {"goal": "cost", "cost_formula": "where(y > z, 3 * (y - z), (z - y)**2)", "spread": "skewed"}
    for labels in ("lower_bound", "group_total"):
        answers = {"target": "positive", "labels": labels} | cost
        design = api.new(answers).outcome.design
        capped = f"y = min(y, 1e5)\n{design.formula}"
        assert not failures(answers, formula=design.formula, predict=design.predict)
        assert "minimizer" in failures(answers, formula=capped, predict=design.predict)
