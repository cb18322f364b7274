"""The real wizard, in a real terminal."""

import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
import yaml

DOWN, UP, ENTER, BACK, CLEAR = "\x1b[B", "\x1b[A", "\r", "\x1b[Z", "\x15"


class Terminal:
    def __init__(self, *args):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": "200"}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "recipe", *args],
            env=environment,
            dimensions=(60, 200),
            encoding="utf-8",
            timeout=30,
        )

    def wait(self, words):
        self.child.expect_exact(words)
        return " ".join(re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", self.child.before).split())

    def press(self, question, *keys):
        seen = self.wait(question)
        self.child.send("".join(keys))
        return seen

    def finish(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus

    def save(self, name="spec.yaml"):
        self.press("What next?", ENTER)
        self.press("Describe the problem", "Mine", ENTER)
        self.press("Save as", CLEAR, name, ENTER)
        return self.leave(name)

    def leave(self, name):
        self.press("Write it as training code?", ENTER)
        assert self.finish() == 0
        return yaml.safe_load(Path(name).read_text())


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


MEAN = [
    "--answer",
    "target=real",
    "--answer",
    "labels=exact",
    "--answer",
    "goal=mean",
    "--answer",
    "extremes=real",
    "--answer",
    "prior=none",
]


def test_the_books_star_ratings(cli):
    terminal = Terminal()
    terminal.press("What does one right answer look like?", DOWN * 7, ENTER)
    terminal.press("What will you do with the prediction?", ENTER)
    shown = terminal.wait("Review")
    assert (
        shown.index("Use cumulative_link")
        < shown.index("1. What are you")
        < shown.index("9. Does it already")
    )
    design = terminal.save()["design"]
    assert (design["loss"], design["origin"]) == ("cumulative_link", "derived from likelihood")
    assert ["Not needed" in step for step in design["steps"]] == [False] * 3 + [True] * 3 + [False] * 3
    assert "threshold_collapse" in [each["check"] for each in design["checklist"]]
    Path("typed.yaml").write_text("answers: {target: ordinal, goal: distribution}\n")
    assert cli("run", "typed.yaml").code == cli("check", "spec.yaml").code == 0
    typed = yaml.safe_load(Path("typed.yaml").read_text())["design"]
    assert typed | {"fingerprint": ""} == design | {"fingerprint": ""}


def test_back_and_a_number_that_is_asked_again():
    terminal = Terminal("new", "--answer", "target=fraction", "--answer", "labels=exact")
    terminal.press("What will you do with the prediction?", DOWN * 3, ENTER)
    terminal.press("How often should the range hold?", BACK)
    terminal.press("What will you do with the prediction?", UP, ENTER)
    terminal.press("at or below the prediction?", "90", ENTER)
    terminal.wait("90% is 0.9")
    terminal.press("at or below the prediction?", "%", ENTER)
    assert terminal.save()["answers"] == {
        "target": "fraction",
        "labels": "exact",
        "goal": "quantile",
        "level": 0.9,
    }


def test_ctrl_c_loses_no_answers(cli):
    terminal = Terminal()
    terminal.press("What does one right answer look like?", DOWN * 3, ENTER)
    terminal.press("What do you have as the right answer?", ENTER)
    terminal.press("What will you do with the prediction?", "\x03")
    terminal.wait("To go on from here:")
    assert terminal.finish() == 130
    resume = shlex.split(re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", terminal.child.before))
    assert resume == ["recipe", "new", "--answer", "target=count", "--answer", "labels=exact"]


def test_an_existing_file_is_not_overwritten_unasked():
    Path("taken.yaml").write_text("mine")
    terminal = Terminal("new", "-o", "taken.yaml", "--problem", "Mine", *MEAN)
    terminal.press("What next?", ENTER)
    terminal.press("already exists", ENTER)
    terminal.press("Save as", CLEAR, "other.yaml", ENTER)
    assert terminal.leave("other.yaml")["design"]["loss"] == "squared_error"
    assert Path("taken.yaml").read_text() == "mine"


def test_an_alternative_is_saved_as_use_and_export_is_offered():
    terminal = Terminal("new", "-o", "a.yaml", "--problem", "Mine", *MEAN)
    terminal.press("What next?", DOWN, ENTER)
    terminal.press("Which one?", ENTER)
    terminal.press("Save gaussian_nll", ENTER)
    terminal.press("Write it as training code?", DOWN, ENTER)
    terminal.press("Save the code as", ENTER)
    assert terminal.finish() == 0
    assert yaml.safe_load(Path("a.yaml").read_text())["loss"] == {"use": "gaussian_nll"}
    assert "import torch" in Path("a_loss.py").read_text()


def test_an_own_formula_and_the_current_loss_are_measured():
    terminal = Terminal("new", *MEAN)
    terminal.press("What next?", UP, UP, ENTER)
    terminal.press("Give its name or a formula", "mae", ENTER)
    terminal.wait("What you use now")
    assert "for a mean of 1.01" in terminal.wait("Review")
    terminal.press("What next?", UP * 4, ENTER)
    terminal.press("Your formula?", "2y - z", ENTER)
    terminal.wait("Write every product with")
    terminal.press("Your formula?", CLEAR, "z**2 - 2*y*z", ENTER)
    terminal.wait("your own design choice")
    assert terminal.save()["loss"] == {"formula": "z**2 - 2*y*z"}


def test_edit_changes_one_answer_and_keeps_the_comments(cli):
    text = "# Ours.\nanswers:\n  target: real # degrees\n  goal: quantile\n  level: 0.9 # from the contract\n"
    Path("a.yaml").write_text(text)
    cli("run", "a.yaml")
    terminal = Terminal("edit", "a.yaml")
    terminal.press("Which answer?", DOWN * 3, ENTER)
    terminal.press("at or below the prediction?", CLEAR, "0.8", ENTER)
    terminal.press("What next?", ENTER)
    assert terminal.leave("a.yaml")["design"]["params"] == {"level": 0.8}
    assert Path("a.yaml").read_text().startswith(text.replace("0.9", "0.8"))


def test_edit_without_a_terminal_drops_what_no_longer_applies(cli):
    Path("a.yaml").write_text("answers:\n  target: real\n  goal: quantile\n  level: 0.9\n")
    assert cli("edit", "a.yaml", "--no-input", "--answer", "goal=mean").code == 0
    assert yaml.safe_load(Path("a.yaml").read_text())["answers"] == {"target": "real", "goal": "mean"}
    assert cli("edit", "a.yaml", "--no-input", "--answer", "level=0.5").code == 2


def test_with_no_terminal_it_names_the_flags():
    ran = subprocess.run([sys.executable, "-m", "recipe"], input="\n\n\n", capture_output=True, text=True)
    assert ran.returncode == 2
    assert "--no-input" in ran.stderr
    assert not list(Path().iterdir())


def test_no_input(cli):
    assert (
        cli("new", "--no-input", "-o", "a.yaml", *MEAN, "--format", "json").json["specs"][0]["loss"]
        == "squared_error"
    )
    assert "already exists" in cli("new", "--no-input", "-o", "a.yaml", *MEAN).err
    assert "`goal` is missing" in cli("new", "--no-input", "--answer", "target=real").err
    assert cli("new", "--no-input", "--answer", "target=real", "--answer", "goal=other").code == 1


def test_the_first_question_needs_nothing_heavy():
    script = (
        "import sys, recipe.cli.main, recipe.cli.new, recipe.cli.wizard.session; print({'numpy', "
        "'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


TUNED = "answers:\n  target: real\n  goal: quantile\n  level: 0.9\n"
TUNED += "loss:\n  use: pinball\n  params:\n    level: 0.9 # tuned\n"


@pytest.mark.parametrize(
    ("words", "keys", "resumes", "loss"),
    [
        (
            ["--answer=target=positive"],
            [],
            ["--answer", "target=positive"],
            {"use": "pinball", "params": {"level": 0.9}},
        ),
        (["--use=pinball"], [], ["--use", "pinball"], {"use": "pinball", "params": {"level": 0.9}}),
        (["--answer=level=0.9"], [UP * 5, ENTER], ["--recommended"], None),
    ],
)
def test_an_edit_resumes_where_it_stopped(cli, words, keys, resumes, loss):
    Path("a.yaml").write_text(TUNED)
    terminal = Terminal("edit", "a.yaml", *words)
    if keys:
        terminal.press("What next?", *keys)
        terminal.wait("Review")
    terminal.press("What next?", "\x03")
    terminal.wait("To go on from here:")
    assert terminal.finish() == 130
    resume = shlex.split(re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", terminal.child.before))
    assert resume == ["recipe", "edit", "a.yaml", *resumes]
    assert cli(*resume[1:], "--no-input").code == 0
    assert yaml.safe_load(Path("a.yaml").read_text()).get("loss") == loss
    assert "level: 0.9 # tuned" in Path("a.yaml").read_text()


def test_a_change_made_while_the_wizard_is_open_is_kept():
    Path("a.yaml").write_text("answers:\n  target: real\n  goal: quantile\n  level: 0.9\n")
    terminal = Terminal("edit", "a.yaml", "--answer", "level=0.8")
    terminal.wait("What next?")
    Path("a.yaml").write_text("# theirs\nanswers:\n  target: positive\n  goal: quantile\n  level: 0.7\n")
    terminal.child.send(ENTER)
    terminal.wait("It now has level: 0.7, which your 0.8 would replace.")
    terminal.wait("Review")
    assert "target: positive" in terminal.press("What next?", ENTER)
    assert terminal.leave("a.yaml")["answers"] == {"target": "positive", "goal": "quantile", "level": 0.8}
    assert Path("a.yaml").read_text().startswith("# theirs\n")


def test_an_answer_that_no_longer_applies_is_named():
    Path("a.yaml").write_text("answers:\n  target: real\n  goal: quantile\n  level: 0.9\n")
    terminal = Terminal("edit", "a.yaml", "--answer", "level=0.8")
    terminal.wait("What next?")
    Path("a.yaml").write_text("answers:\n  target: real\n  goal: mean\n  extremes: real\n")
    terminal.child.send(ENTER)
    terminal.wait("Your level: 0.8 does not go with its answers now")
    terminal.press("What next?", ENTER)
    assert "level" not in terminal.leave("a.yaml")["answers"]


def test_a_file_that_was_moved_while_the_wizard_was_open_does_not_come_back_unasked():
    Path("a.yaml").write_text("answers:\n  target: real\n  goal: quantile\n  level: 0.9\n")
    terminal = Terminal("edit", "a.yaml", "--answer", "level=0.8")
    terminal.wait("What next?")
    Path("a.yaml").rename("moved.yaml")
    terminal.child.send(ENTER)
    terminal.wait("was moved or deleted")
    terminal.press("Save as", CLEAR, "b.yaml", ENTER)
    assert terminal.leave("b.yaml")["answers"]["level"] == 0.8
    assert not Path("a.yaml").exists()


def test_a_file_that_broke_while_the_wizard_was_open_stays():
    Path("a.yaml").write_text(TUNED)
    terminal = Terminal("edit", "a.yaml", "--answer", "target=positive")
    terminal.wait("What next?")
    Path("a.yaml").write_text("answers: [")
    terminal.child.send(ENTER)
    terminal.wait("not valid YAML")
    terminal.press("What next?", ENTER)
    terminal.press("Save as", CLEAR, "b.yaml", ENTER)
    assert terminal.leave("b.yaml")["loss"]["params"] == {"level": 0.9}
    assert Path("a.yaml").read_text() == "answers: ["


def test_a_file_that_broke_and_was_mended_is_merged():
    Path("a.yaml").write_text(TUNED)
    terminal = Terminal("edit", "a.yaml", "--use", "pinball+row_weights")
    terminal.wait("What next?")
    Path("a.yaml").write_text("answers: [")
    terminal.child.send(ENTER)
    terminal.wait("not valid YAML")
    Path("a.yaml").write_text(TUNED.partition("loss")[0] + "loss: {formula: 0.3712 * abs(y - z)} # theirs\n")
    terminal.press("What next?", ENTER)
    terminal.press("Save as", ENTER)
    terminal.wait("formula: 0.3712")
    terminal.press("What next?", ENTER)
    terminal.press("Save as", ENTER)
    assert terminal.leave("a.yaml")["loss"] == {"use": "pinball+row_weights"}
    assert all(words in Path("a.yaml").read_text() for words in ("0.3712", "# theirs"))


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(monkeypatch, no_color):
    monkeypatch.setenv("NO_COLOR", no_color)
    terminal = Terminal("new", *MEAN[2:])
    terminal.child.logfile_read = shown = io.StringIO()
    terminal.press("What does one right answer look like?", ENTER)
    terminal.save()
    codes = {
        int(code) for codes in re.findall(r"\x1b\[([\d;]+)m", shown.getvalue()) for code in codes.split(";")
    }
    assert bool(codes & {*range(30, 39), *range(40, 49), *range(90, 98)}) != bool(no_color)


def test_a_rare_target_is_in_a_second_menu_and_none_of_these_says_what_to_do():
    terminal = Terminal()
    assert "ranking" not in terminal.press("Something else", UP, ENTER)
    terminal.press("None of these", UP, ENTER)
    terminal.wait("recipe analyze FORMULA")
    terminal.press("Something else", UP, ENTER)
    terminal.press("None of these", BACK)
    terminal.press("Something else", UP, ENTER)
    terminal.press("None of these", ENTER)
    terminal.press("What will you do with the prediction?", ENTER)
    assert terminal.save()["answers"] == {"target": "angle", "goal": "mean"}


def test_not_sure_of_the_goal_asks_until_one_suits():
    terminal = Terminal("new", *MEAN[:4])
    terminal.press("What will you do with the prediction?", UP, ENTER)
    terminal.press("added up", ENTER)
    terminal.press("nearly always", DOWN, ENTER)
    terminal.press("at or below the prediction?", "0.9", ENTER)
    assert terminal.save()["answers"]["goal"] == "quantile"


def test_a_metric_stands_in_for_the_goal():
    terminal = Terminal("new", "--answer", "target=ordinal")
    terminal.press("What will you do with the prediction?", UP * 3, ENTER)
    terminal.press("Which metric?", UP, ENTER)
    terminal.wait("This kappa charges")
    assert terminal.save()["answers"] == {"target": "ordinal", "judged_by": "weighted_kappa"}


def test_a_dead_end_is_marked_first_and_then_explained():
    terminal = Terminal("new", "--answer", "target=count", "--answer", "labels=group_total")
    terminal.press("What will you do with the prediction?", DOWN, ENTER)
    terminal.press("✗ then only a mean can be learned", ENTER)
    terminal.wait("does not show how its members differ")
    terminal.press("What next?", ENTER)
    terminal.press("Which answer?", DOWN * 2, ENTER)
    terminal.press("What will you do with the prediction?", UP, ENTER)
    assert terminal.save()["design"]["modifiers"] == ["group_total"]


def test_the_prior_and_the_checklist_are_offered_with_the_result():
    terminal = Terminal("new", *MEAN[:-2])
    terminal.press("What next?", UP * 4, ENTER)
    terminal.wait("confidently_wrong")
    terminal.press("What next?", UP * 3, ENTER)
    terminal.press("Do you believe anything", DOWN, ENTER)
    terminal.press("How large is a typical weight", "0.5", ENTER)
    assert terminal.save()["design"]["modifiers"][-1] == "gaussian_prior"
