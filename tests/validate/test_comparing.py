from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from recipe import api
from recipe.errors import InputError
from recipe.validate.comparing import BASELINE, folds
from recipe.validate.dataset import Dataset

RNG = np.random.default_rng(0)
ROWS = 900
X = RNG.normal(size=ROWS)
NOISE, LOGISTIC = RNG.normal(size=ROWS), RNG.logistic(size=ROWS)
AMOUNT, END = np.exp(1 + 0.7 * X + 0.5 * NOISE), RNG.uniform(2, 8, ROWS)
GRADE = np.digitize(2 * X + LOGISTIC, [-1, 1])
COUNT = RNG.poisson(END * np.exp(0.7 * X))
CENSORED = {"y": np.minimum(AMOUNT, END), "seen": 1 * (AMOUNT < END)}
SEEN = {"columns": {"event": "seen"}}


@pytest.mark.parametrize(
    ("answers", "table", "options", "measure"),
    [
        ({"target": "real", "goal": "distribution"}, {"y": X + NOISE}, {}, "log score"),
        ({"target": "real", "goal": "interval"}, {"y": X + NOISE}, {}, "mean pinball loss"),
        ({"target": "real", "goal": "cost", "tolerance": 1}, {"y": 2 * X + NOISE}, {}, "cost"),
        ({"target": "positive", "goal": "ratio"}, {"y": AMOUNT}, {}, "squared error of the logs"),
        ({"target": "positive", "goal": "mean", "errors": "percent"}, {"y": AMOUNT}, {}, "gamma deviance"),
        ({"target": "positive", "goal": "distribution"}, {"y": AMOUNT}, {}, "log score"),
        (
            {"target": "count", "goal": "mean", "exposure": True},
            {"y": COUNT, "years": END},
            {"columns": {"exposure": "years"}},
            "squared error",
        ),
        ({"target": "count", "goal": "distribution"}, {"y": COUNT}, {}, "log score"),
        ({"target": "fraction", "goal": "mean"}, {"y": 1 / (1 + AMOUNT)}, {}, "squared error"),
        (
            {"target": "angle", "goal": "mean"},
            {"y": np.angle(np.exp(1j * (3 + 0.5 * X + 0.3 * NOISE)))},
            {},
            "1 - cosine of the miss",
        ),
        ({"target": "duration", "labels": "lower_bound", "goal": "order"}, CENSORED, SEEN, "1 - concordance"),
        (
            {"target": "duration", "labels": "lower_bound", "goal": "median", "spread": "skewed"},
            CENSORED,
            SEEN,
            "log score",
        ),
        (
            {"target": "duration", "labels": "lower_bound", "goal": "median"},
            CENSORED | {"y": np.ceil(CENSORED["y"])},
            SEEN,
            "log score",
        ),
        (
            {"target": "binary", "goal": "cost", "cost_miss": 3},
            {"y": np.where(GRADE > 1, "Yes", "No")},
            {},
            "cost",
        ),
        ({"target": "binary", "goal": "order"}, {"y": GRADE > 1}, {}, "1 - ROC area"),
        ({"target": "binary", "goal": "f_score"}, {"y": GRADE > 1}, {}, "1 - best F1"),
        (
            {"target": "multiclass", "goal": "label"},
            {"y": np.array(["b", "c", "a"])[GRADE]},
            {},
            "error rate",
        ),
        (
            {"target": "ordinal", "goal": "distribution"},
            {"y": np.array(["low", "mid", "high"])[GRADE]},
            {"order": ["low", "mid", "high"]},
            "ranked probability score",
        ),
        (
            {"target": "ranking", "goal": "top"},
            {"y": GRADE, "query": np.arange(ROWS) // 9},
            {"group": "query"},
            "1 - NDCG@10",
        ),
    ],
    ids=lambda each: "-".join(map(str, each.values())) if isinstance(each, dict) and "goal" in each else "",
)
def test_each_goal_has_its_measure_and_beats_a_constant(validate, answers, table, options, measure):
    result = validate(answers, {"x": X} | table, **options)
    assert result.measure == measure
    assert (result.scores[-1].name, result.scores[-1].verdict) == (BASELINE, "worse")
    assert result.fits[0].loss == result.scores[0].name
    assert result.fits[0].converged or "hazard" in result.fits[0].loss


def test_own_predictions_are_scored_alike(validate):
    true = np.exp(1 + 0.7 * X + 0.125)
    result = validate(
        {"target": "positive", "goal": "mean"},
        {"x": X, "y": AMOUNT, "good": true, "low": true / 2},
        predictions=["good", "low"],
    )
    scores = {score.name: score for score in result.scores}
    assert scores["column good"].score == pytest.approx(np.mean((true - AMOUNT) ** 2))
    assert (scores["column good"].verdict, scores["column low"].verdict) == ("better", "worse")
    assert list(result.fits[0].coefficients) == ["intercept", "x"]


def test_probabilities_become_calls_by_the_costs(validate):
    chance = 1 / (1 + np.exp(1 - 2 * X))
    result = validate(
        {"target": "binary", "goal": "cost", "cost_miss": 9},
        {"x": X, "y": GRADE > 1, "p": chance},
        predictions=["p"],
    )
    assert result.scores[-2].score == pytest.approx(np.where(chance > 0.1, GRADE < 2, 9 * (GRADE > 1)).mean())


def test_equal_losses_show_no_clear_difference(validate):
    result = validate({"target": "binary", "goal": "probability"}, {"x": X, "y": GRADE > 1})
    verdicts = {score.name: score.verdict for score in result.scores}
    assert (verdicts["log_score"], verdicts["binary_cross_entropy+class_weights"]) == (
        "no clear difference",
        "worse",
    )


def test_a_failed_check_leads(validate):
    result = validate(
        {"target": "real", "goal": "mean"}, {"x": X, "y": X + NOISE}, loss={"use": "absolute_error"}
    )
    assert (result.ok, result.findings[0].check) == (False, "minimizer")


def test_folds_respect_groups_and_time():
    rows = Dataset(np.zeros((60, 0)), [], {"y": np.arange(60.0)}, groups=np.arange(60) % 12)
    assert not any(set(rows.groups[train]) & set(rows.groups[test]) for train, test in folds(rows))
    rows = Dataset(np.zeros((60, 0)), [], {"y": np.arange(60.0)}, times=np.arange(60)[::-1] // 2)
    assert all(rows.times[train].max() < rows.times[test].min() for train, test in folds(rows))


@pytest.mark.parametrize(
    ("answers", "table", "says"),
    [
        (
            {"target": "count", "goal": "mean"},
            {"y": [1, 2, 2.5] * 5},
            "`y`, data row 3, `2.5` is not a whole number",
        ),
        (
            {"target": "positive", "goal": "mean"},
            {"y": [1, 0, 2] * 5},
            "data row 2, `0` is not a number above 0",
        ),
        (
            {"target": "real", "goal": "mean"},
            {"y": range(12), "a": [*range(11), "1O"]},
            "`a`, data row 12, `1O` is not a number",
        ),
        (
            {"target": "real", "goal": "mean"},
            {"y": range(12), "a": ["$1,200"] * 12},
            "`$1,200` is not a number",
        ),
        ({"target": "ordinal", "goal": "median"}, {"y": ["low", "high", "mid"] * 5}, "--order"),
        ({"target": "count", "goal": "mean", "exposure": True}, {"y": range(12)}, "--exposure"),
        ({"target": "sequence", "goal": "distribution"}, {"y": range(12)}, "cannot hold"),
        ({"target": "real", "goal": "mean"}, {"Y": range(12)}, "Did you mean `Y`?"),
    ],
)
def test_bad_data_is_named(validate, answers, table, says):
    with pytest.raises(InputError) as caught:
        validate(answers, table)
    assert says in str(caught.value)


TABLE = pd.DataFrame({"größe": X[:40].round(3), "kind": ["a", "b, c"] * 20, "y": (X + NOISE)[:40].round(3)})
CSV = TABLE.to_csv(index=False)


@pytest.fixture
def read(cli):
    api.new({"target": "real", "goal": "mean"}).save("spec.yaml")

    def run(name, content):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("validate", "spec.yaml", "--data", name, "--y", "y", "--format", "json")

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", CSV.rstrip()),
        ("a.csv", CSV.replace("\n", "\r\n  \n", 3)),
        ("a.csv", "sep=;\n" + TABLE.to_csv(index=False, sep=";")),
        ("a.csv", CSV + ",,\n,,\n\n"),
        ("a.csv", TABLE.to_csv()),
        ("a.csv", TABLE.to_csv(index=False, sep=";", decimal=",")),
        ("a.csv", TABLE.to_csv(index=False, quoting=1)),
        ("a.tsv", TABLE.to_csv(index=False, sep="\t")),
        ("k=7/a[1]'.csv", CSV),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(read, name, content):
    assert read(name, content).json["fits"] == read("a1.csv", CSV).json["fits"]


def test_parquet(read):
    import duckdb

    expected = read("a.csv", CSV).json["fits"]
    duckdb.execute("copy (from 'a.csv') to 'a.parquet'")
    assert read("b.parquet", Path("a.parquet").read_bytes()).json["fits"] == expected


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CSV.encode("cp1252"), "UTF-8"),
        (CSV.encode("utf-16"), "UTF-8"),
        (CSV + "1,a,2,3\n", "cannot be read"),
        (CSV.replace("kind", "y"), "two columns"),
        ("", "no rows"),
        (CSV + "1,A,2\n", "data row 41, `A` is nearly `a`"),
        ("Sales report,,\n" + CSV, "remove any title"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(read, content, says):
    ran = read("a.csv", content)
    assert ran.code == 2
    assert says in ran.json["error"]


def test_missing_values_are_counted(read):
    result = read("a.csv", CSV + "NA,a,1\n1,a,\n,a,2\n").json
    [found] = [each for each in result["findings"] if each["check"] == "missing"]
    assert result["rows"] == 40
    assert "3 of 43" in found["message"]
    assert "`y` 1, `größe` 2" in found["message"]


@pytest.mark.parametrize(
    ("y", "target"),
    [
        (X, "real"),
        (AMOUNT, "positive"),
        (AMOUNT * (X > 0), "nonnegative"),
        (COUNT, "count"),
        (GRADE + 1, "ordinal"),
        (X > 0, "binary"),
        (1 / (1 + AMOUNT), "fraction"),
        (np.array(list("abc"))[GRADE], "multiclass"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_column_suggests_its_target(tmp_path, y, target):
    pd.DataFrame({"y": y}).to_csv(tmp_path / "a.csv", index=False)
    assert api.suggest_answers(tmp_path / "a.csv", "y").answers["target"] == target


def test_missed_coverage_is_a_finding(validate):
    table = {"x": X, "t": np.arange(ROWS), "y": X + NOISE + np.arange(ROWS) / 100}
    for options, reported in (({"time": "t"}, True), ({}, False)):
        result = validate({"target": "real", "goal": "quantile", "level": 0.9}, table, **options)
        assert any(found.check == "coverage" for found in result.findings) == reported
