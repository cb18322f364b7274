"""`edit` changes what was asked, and loses nothing else."""

import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import yaml

from recipe import api
from recipe.errors import ChangedError, InputError
from recipe.spec import reading, rendering
from tests.support import CASES

QUANTILE = "answers:\n  target: real\n  goal: quantile\n  level: 0.9\n"


def copied(name):
    return Path(shutil.copy(CASES / "specs" / f"{name}.yaml", "a.yaml"))


def own_part(path):
    return path.read_text().partition("design:")[0]


def loaded(path):
    return yaml.safe_load(path.read_text())


def edit(cli, *words):
    ran = cli("edit", "a.yaml", "--no-input", *words)
    assert cli("check", "a.yaml").code == ran.code, ran.err
    return ran


@pytest.mark.parametrize(
    ("name", "answer", "old", "new"),
    [
        ("anchor", "level=0.8", "&q 0.9", "&q 0.8"),
        ("comments_in_flow", "level=0.8", "0.9", "0.8"),
        ("comments_in_table", "cost_table=0,1,2; 5,0,1; 30,5,0", "20", "30"),
        ("tuned_delta", "target=positive", "real", "positive"),
    ],
)
def test_one_value_changes_and_every_other_byte_stays(cli, name, answer, old, new):
    path = copied(name)
    before = path.read_text()
    edit(cli, "--answer", answer)
    assert own_part(path) == before.replace(old, new)


def test_a_parameter_that_is_an_alias_of_an_answer_follows_it(cli):
    path = copied("anchor")
    assert edit(cli, "--answer", "level=0.8").code == 0
    assert loaded(path)["design"]["params"] == {"level": 0.8}
    edit(cli, "--answer", "goal=median")
    assert loaded(path)["loss"] == {"use": "pinball", "params": {"level": 0.8}}


@pytest.mark.parametrize(
    ("words", "loss"),
    [
        (["--use", "huber"], {"use": "huber", "params": {"delta": 2.5}}),
        (["--use", "huber+row_weights"], {"use": "huber+row_weights", "params": {"delta": 2.5}}),
        (["--use", "pseudo_huber"], {"use": "pseudo_huber"}),
        (["--use", "log_cosh"], {"use": "log_cosh"}),
        (["--formula", "hypot(y - z, 1)"], None),
        (["--formula", "abs(y - z)"], {"formula": "abs(y - z)"}),
        (
            ["--formula", "sqrt((y - z)**2 + delta)"],
            {"formula": "sqrt((y - z)**2 + delta)", "params": {"delta": 2.5}},
        ),
        (["--recommended"], {}),
    ],
)
def test_another_loss_keeps_what_was_tuned(cli, words, loss):
    path = copied("tuned_delta")
    before = path.read_text()
    ran = cli("edit", path, "--no-input", *words)
    if loss is None:  # It is not a formula.
        assert (ran.code, path.read_text()) == (2, before)
        return
    assert loaded(path).get("loss", {}) == loss
    assert "delta: 2.5 # tuned for 3 weeks" in own_part(path)
    assert all(comment in own_part(path) for comment in re.findall("#.*", before))


@pytest.mark.parametrize(
    "loss", ["{formula: 0.3712 * (y - z)**2}", "\n  formula: |\n    w = 0.3712\n    w * (y - z)**2"]
)
def test_a_formula_that_is_replaced_stays_as_a_comment(cli, loss):
    (path := Path("a.yaml")).write_text(f"answers: {{target: real, goal: mean}}\nloss: {loss}\n")
    edit(cli, "--formula", "(y - z)**2")
    assert (loaded(path)["loss"], "0.3712" in own_part(path)) == ({"formula": "(y - z)**2"}, True)


def test_comments_in_the_design_stay(cli):
    (path := Path("a.yaml")).write_text(QUANTILE)
    cli("run", path)
    text = (
        path.read_text()
        .replace("design:", "design: # c1")
        .replace("    level: 0.9", "    # c2\n    level: 0.9 # c3")
    )
    path.write_text(text)
    edit(cli)
    assert path.read_text() == text
    edit(cli, "--answer", "level=0.8")
    assert re.findall(r"# (c\d)", path.read_text()) == ["c1", "c2", "c3"]


def test_an_anchor_on_a_line_of_its_own_is_followed(cli):
    text = QUANTILE.replace("0.9", "&q\n    0.9") + "loss: {use: pinball, params: {level: *q}}\n"
    (path := Path("a.yaml")).write_text(text)
    assert edit(cli, "--answer", "level=0.8").code == 0
    assert loaded(path)["loss"]["params"] == {"level": 0.8}


def test_parameters_for_the_winner_carry_over_to_its_name(cli):
    path = Path("a.yaml")
    path.write_text("answers: {target: real, goal: mean, extremes: errors}\nloss: {params: {delta: 2.5}}\n")
    cli("run", path)
    edit(cli, "--use", "huber")
    assert loaded(path)["loss"] == {"params": {"delta": 2.5}, "use": "huber"}


def test_a_new_formula_keeps_how_its_outputs_are_read(cli):
    loss = {"formula": "log(z2) + (y - z1)**2 / z2", "predict": "z1", "outputs": {"z2": "positive"}}
    path = Path(api.new({"target": "real", "goal": "mean"}, loss).save("a.yaml").path)
    assert edit(cli, "--formula", formula := "2 * log(z2) + (y - z1)**2 / z2**2").code == 0
    assert loaded(path)["loss"] == loss | {"formula": formula}
    assert edit(cli, "--formula", "(y - z)**2").code == 0
    assert loaded(path)["loss"] == {"formula": "(y - z)**2"}


ANSWERS = [
    "answers: # c1\n  # c2\n  target: real # c3\n\n  goal: quantile\n  # c4\n  level: 0.9 # c5\n",
    "answers:\n    level: &q 0.9\n    goal: 'quantile'\n    target: \"real\"   # c1",
    "answers: {target: real, goal: quantile, level: 0.9} # c1\n",
    "answers: {level: &q 0.9, target: real, goal: quantile,}\n",
    "answers: { # c1\n  target: real, # c2\n  goal: quantile, # c3\n  level: 0.9 # c4\n  } # c5\n",
    "answers:\n  { level: 0.9 # c1\n  , target: real # c2\n  , goal: quantile }\n",
    "answers:\n  target: # c1\n    real\n  goal: >- # c2\n    quantile\n\n  level: !!float 0.9\n  labels:\n",
    "answers:\n  target: real\n  goal: quantile\n  level: &q # c1\n    0.9\n",
    'answers: &all\n  "target": real # größe 🍞\n  goal: quantile # 需要\n  level: 90%\n',
]
LOSSES = [
    "",
    "loss: # c6\n",
    "loss: pinball # c6\n",
    "loss: {use: pinball, params: {level: LEVEL}} # c6\n",
    "loss: # c6\n  # c7\n  use: pinball # c8\n  params:\n    level: LEVEL # c9\n",
    "loss:\n  formula: | # c6\n    r = y - z  # c7\n    max(0.9 * r, -0.1 * r)\n\n# c8\n",
    "loss:\n  terms:\n  - use: pinball # c6\n  - {use: huber, weight: 0.1} # c7\n",
]
NEW_ANSWERS = [
    {"target": "real", "goal": "quantile", "level": 0.9},
    {"target": "positive", "goal": "quantile", "level": 0.8},
    {"target": "real", "goal": "mean", "labels": "exact", "extremes": "errors"},
    {"target": "multiclass", "goal": "cost", "cost_table": [[0, 1, 2], [5, 0, 1], [9, 5, 0]]},
    {"target": "real", "goal": "cost", "cost_formula": "r = y - z\nwhere(r > 0, 3 * r, r**2)"},
]
NEW_LOSSES = [
    None,
    {"use": "huber"},
    {"use": "pinball", "params": {"level": 0.7}},
    {"formula": "r = y - z\nabs(r)"},
    {"formula": "max(y - z, 0)  # late: costs"},
]
SAVINGS = [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "---\n" + "".join(f"  {line}\n" for line in text.splitlines()) + "...\n",
]


@pytest.mark.parametrize(("answers", "loss"), list(product(ANSWERS, LOSSES)))
def test_any_edit_of_any_layout(answers, loss):
    loss = loss.replace("LEVEL", "*q" if "&q" in answers else "0.9")
    whole = f"# c0\n{answers.rstrip()}\n{loss}" if loss else answers
    for saving, new_answers, new_loss in product(SAVINGS, NEW_ANSWERS, NEW_LOSSES):
        base = reading.from_text(Path("a.yaml"), text := saving(whole))
        wanted = reading.from_text(base.path, yaml.safe_dump({"answers": new_answers, "loss": new_loss}))
        after = rendering.edited(base, wanted.problem.given, wanted.spec.loss)
        assert (after.problem.given, after.spec.loss) == (wanted.problem.given, wanted.spec.loss), after.text
        assert yaml.safe_load(after.text)["answers"]["target"] == new_answers["target"]
        assert all(comment in after.text for comment in re.findall(r"#[^\r\n]*", text)), after.text
        assert after.text.startswith("\ufeff") == text.startswith("\ufeff")
        assert after.text.count("\r\n") == after.text.count("\n") * ("\r" in text)


@pytest.mark.parametrize(
    "table",
    [
        "[[0, 1, 2], [5, 0, 1], [20, 5, 0]] # c1",
        "[ # c1\n    [0, 1, 2], # c2\n    [5, 0, 1], [20, 5, 0]]",
        "# c1\n  - [0, 1, 2] # c2\n  - - 5 # c3\n    - 0\n    - 1\n  - [20, &five 5, 0]",
        "\n    - [0, &one 1, 2] # c1\n    - [&five 5, 0, *one] # c2\n    - [20, *five, 0]",
        "0,1,2; 5,0,1; 20,5,0 # c1",
    ],
)
@pytest.mark.parametrize(
    "new", [[[0, 3, 2], [4, 0, 1], [20, 5, 0]], [[0, 1, 2, 3], [1, 0, 2, 3], [1, 2, 0, 3], [1, 2, 3, 0]]]
)
def test_a_table_in_any_layout(table, new):
    text = f"answers:\n  target: multiclass\n  cost_table: {table}\n  goal: cost\n"
    base = reading.from_text(Path("a.yaml"), text)
    after = rendering.edited(base, base.problem.given | {"cost_table": new}, None).text
    assert yaml.safe_load(after)["answers"] == {"target": "multiclass", "cost_table": new, "goal": "cost"}
    assert all(comment in after for comment in re.findall("#.*", text))


def test_a_draft_is_not_saved_over_a_later_change(cli):
    (path := Path("a.yaml")).write_text(QUANTILE)
    draft = api.new({"target": "real", "goal": "mean"}, base=reading.read(path))
    path.write_text(theirs := f"{QUANTILE}problem: Theirs.\n")
    with pytest.raises(ChangedError):
        draft.save(path, overwrite=True)
    assert (path.read_text(), list(Path().iterdir())) == (theirs, [path])


@pytest.mark.parametrize("words", [["run"], ["edit", "--no-input", "--answer", "target=real"]])
def test_a_change_saved_during_a_command_is_kept(cli, monkeypatch, words):
    (path := Path("a.yaml")).write_text(QUANTILE)
    with_design = rendering.with_design

    def after_their_change(*args):
        path.write_text(QUANTILE.replace("0.9", "0.7 # theirs"))
        return with_design(*args)

    monkeypatch.setattr(rendering, "with_design", after_their_change)
    assert cli(*words, path).code == 0
    assert "# theirs" in path.read_text()
    assert loaded(path)["design"]["params"] == {"level": 0.7}


def test_edits_at_once_all_land(cli):
    (path := Path("a.yaml")).write_text(QUANTILE)
    changes = {"level": 0.8, "target": "positive", "current": "mse", "extremes": "real"}
    edits = [
        subprocess.Popen(
            [sys.executable, "-m", "recipe", "edit", path, "--no-input", f"--answer={key}={value}"],
            stdout=subprocess.DEVNULL,
        )
        for key, value in changes.items()
    ]
    assert [each.wait() for each in edits] == [0] * 4
    assert loaded(path)["answers"] == changes | {"goal": "quantile"}
    assert (cli("check", path).code, list(Path().iterdir())) == (0, [path])


def test_a_lock_that_was_left_behind_is_named(cli, monkeypatch):
    monkeypatch.setattr("recipe.spec.writing._LOCK_WAIT", 0)
    Path(".a.yaml.lock").write_text("theirs")
    with pytest.raises(InputError, match=r"\.a\.yaml\.lock is in the way"):
        api.new({"target": "real", "goal": "mean"}).save("a.yaml")
    assert Path(".a.yaml.lock").read_text() == "theirs"


@pytest.mark.parametrize("written", ["[lower_bound, truncated]", "\n    - lower_bound\n    - truncated"])
def test_a_list_of_words_in_another_order_is_replaced_whole(cli, written):
    Path("a.yaml").write_text(f"answers:\n  target: duration\n  goal: median\n  labels: {written}\n")
    assert edit(cli, "--answer", "labels=truncated,interval").code == 0
    assert loaded(Path("a.yaml"))["answers"]["labels"] == ["truncated", "interval"]


def test_a_table_whose_rows_all_change_stays_as_a_comment(cli):
    path = copied("comments_in_table")
    edit(cli, "--answer", "cost_table=0,7,8; 9,0,6; 30,4,0")
    assert loaded(path)["answers"]["cost_table"] == [[0, 7, 8], [9, 0, 6], [30, 4, 0]]
    assert re.search(r"#.*20, 5, 0", own_part(path))


@pytest.mark.parametrize("command", [("run",), ("edit", "--no-input", "--answer", "current=mae")])
def test_a_value_tuned_inside_the_design_stays_as_a_comment(cli, command):
    api.new({"target": "real", "goal": "mean", "extremes": "errors"}).save(path := Path("a.yaml"))
    path.write_text(path.read_text().replace("    delta: 1\n", "    delta: 1.3791\n"))
    assert cli(*command, "a.yaml").code == 0
    assert re.search(r"# +delta: 1.3791", own_part(path))
    assert loaded(path)["design"]["params"] == {"delta": 1}


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [("weight: 0.2", "weight: 0.3719", "0.3719"), ("formula: |-", "formula: |- # reviewed", "# reviewed")],
)
def test_other_work_inside_the_design_stays(cli, old, new, kept):
    terms = [{"use": "huber"}, {"use": "squared_error", "weight": 0.2}]
    api.new({"target": "real", "goal": "other"}, {"terms": terms}).save(path := Path("a.yaml"))
    own, mark, design = path.read_text().partition("design:")
    assert old in design
    path.write_text(own + mark + design.replace(old, new, 1))
    edit(cli, "--answer", "current=mae")
    assert kept in own_part(path)
