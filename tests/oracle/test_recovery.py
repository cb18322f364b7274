"""Each winner, exported and fitted to raw rows, finds its goal's true value.

The rows and the true values come from scipy alone. By default one seeded combination of answers stands
for each pairing of recording and goal, and for a quarter of those with several recordings.
With RECIPE_FULL=1 every combination runs.
"""

import ast
import os
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from tests.oracle import amounts, rankings
from tests.oracle.fitting import (
    ROWS,
    SEED,
    NoOracleError,
    draw_class,
    expect_near,
    exported,
    fit_by_kind,
    plain_descent,
    uniforms,
)
from tests.oracle.populations import Bells, population
from tests.oracle.problems import by_pairing, combinations, judge, with_own_numbers


def _cases():
    """Each is a list of answers, of which the first that has a winner is judged."""
    for pairing, group in by_pairing(combinations()).items():
        if not os.environ.get("RECIPE_FULL") and "+" in pairing and random.Random(pairing).random() > 0.25:
            continue
        if os.environ.get("RECIPE_FULL"):
            for answers in group:
                name = ",".join(f"{key}={value}" for key, value in answers.items() if key != "prior")
                yield pytest.param([answers], id=name)
        else:
            yield pytest.param(random.Random(f"{SEED} {pairing}").sample(group, len(group)), id=pairing)


@pytest.mark.parametrize("choices", list(_cases()))
def test_the_winner_finds_the_true_value(choices, tmp_path):
    for answers in map(with_own_numbers, choices):
        if export := exported(answers, tmp_path):
            print(export.loss, answers)  # Shown on failure, to reproduce it.
            judge(answers, export)
            return
    pytest.skip("nothing fits")


@pytest.mark.parametrize(
    "change",
    [{"target": "graph"}, {"labels": "rounded"}, {"goal": "variance"}, {"spread": "uniform"}],
    ids=str,
)
def test_a_winner_without_an_oracle_fails(change, tmp_path):
    answers = {"target": "real", "goal": "mean"}
    with pytest.raises(NoOracleError):
        judge(answers | change, exported(answers, tmp_path))


def test_the_oracle_takes_nothing_from_recipe_but_the_design_and_its_export():
    for path in Path(__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert not any(each.name.startswith("recipe") for each in node.names), path
            if isinstance(node, ast.ImportFrom) and node.module.startswith("recipe"):
                assert ast.unparse(node) == "from recipe import api", path
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "api":
                assert node.attr in ("new", "export"), path


def _descend_from_zero(export, truth):
    columns = {"y": truth.ppf(uniforms(1)[0])}
    tables = fit_by_kind(export, columns, np.zeros(ROWS, int), [{"z": np.zeros(1)}], plain_descent)
    return export.predict(tables)[0]


@pytest.mark.parametrize(
    ("tolerance", "truth"),
    [
        pytest.param(20, stats.gamma(2.6, loc=48_000, scale=27), id="far above 0"),
        pytest.param(20, stats.gamma(2.6, loc=-48_000, scale=27), id="far below 0"),
        pytest.param(0.004, stats.gamma(2.6, loc=3, scale=0.005), id="narrow"),
    ],
)
def test_plain_descent_reaches_a_tolerance_window(tolerance, truth, tmp_path):
    export = exported({"target": "real", "goal": "cost", "tolerance": tolerance}, tmp_path)
    found = _descend_from_zero(export, truth)
    amounts.expect_as_cheap(found, truth, lambda y, z: np.abs(y - z) > tolerance)


@pytest.mark.parametrize("typical_error", [None, 0.01])
@pytest.mark.parametrize(
    "truth",
    [
        pytest.param(stats.norm(0.002, 0.01), id="either way"),
        pytest.param(stats.gamma(3, loc=-0.002, scale=0.005), id="mostly up"),
        pytest.param(Bells([0.97, 0.03], [-0.012, 0.01], [0.004, 0.004]), id="mostly down"),
    ],
)
def test_plain_descent_lowers_a_wrong_sign_cost_on_small_moves(truth, typical_error, tmp_path):
    answers = {"target": "real", "goal": "cost", "cost_formula": amounts.WRONG_SIGN}
    export = exported(answers | ({"typical_error": typical_error} if typical_error else {}), tmp_path)
    amounts.expect_as_cheap(_descend_from_zero(export, truth), truth, amounts.FORMULAS[amounts.WRONG_SIGN])


@pytest.mark.parametrize("spread", ["skewed", "wear_out", "early_peak"])
def test_the_lowest_band_may_start_at_zero(spread, tmp_path):
    """As when something had already failed by the first visit."""
    answers = {"target": "duration", "labels": "interval", "goal": "mean", "spread": spread}
    export, truth, width = exported(answers, tmp_path), population(answers), 90
    columns = {"y": truth.ppf(uniforms(1)[0]) // width * width, "width": np.full(ROWS, width)}
    start = {name: np.zeros(1) for name in export.outputs} | {"z": np.log([width])}
    found = export.predict(fit_by_kind(export, columns, np.zeros(ROWS, int), [start]))[0]
    expect_near("the mean", found, truth.mean(), truth.std() / np.sqrt(ROWS))


def test_a_cost_on_an_order_is_lowered_where_it_disagrees_with_the_mean_grade(tmp_path):
    """The cost counts only grades above 1. The first item has the best mean grade, and seldom gets there."""
    answers = {"target": "ranking", "goal": "cost", "cost_formula": rankings.RECIPROCAL_RANK}
    chances = np.array([[0.05, 0.85, 0.1], [0.6, 0, 0.4], [0.7, 0.1, 0.2]])
    grades = draw_class(chances, uniforms(len(chances)).T)
    scores = rankings.list_scores(exported(answers, tmp_path), {"y": grades})
    rankings.expect_best_reciprocal_rank(scores, grades)
