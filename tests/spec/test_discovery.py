"""`check` finds every spec, and takes nothing else for one."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import CASES, ROOT

PLAIN = "answers: {target: real, goal: mean}\n"
OPENAPI = "openapi: 3.1.0\ncomponents:\n  schemas:\n    Quiz:\n      answers: {type: array}\n"


def write(name, text=PLAIN):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def checked(cli, *words):
    return {spec["path"]: spec["status"] for spec in cli("check", *words, "--format", "json").json["specs"]}


def test_linked_folders_are_followed_once(cli):
    write("specs/a.yaml")
    write("team/deep/b.yaml")
    write("specs/.hidden/c.yaml")
    for link, to in {"specs/team": "../team", "specs/too": "../team/deep", "team/back": "../specs"}.items():
        Path(link).symlink_to(to)
    assert list(checked(cli)) == ["specs/a.yaml", "specs/team/deep/b.yaml"]
    shutil.rmtree("team")
    assert checked(cli)["specs/team"] == "invalid"


def through_the_hook(cli, *files):
    """As pre-commit calls it."""
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    passed = [name for name in files if re.search(hook["files"], name)]
    assert passed or hook["always_run"]
    subprocess.run("git init -q && git add -A", shell=True, check=True)
    return cli(*hook["entry"].split()[1:], *passed)


@pytest.mark.parametrize(
    "text", [OPENAPI, OPENAPI + "#" * 2_000_000, "a: 1\n---\nb: 2\n", "{{ helm }}: [\n", ""], ids=len
)
def test_the_hook_leaves_other_yaml_alone(cli, text):
    write("api/specs/openapi.yaml", text)
    ran = through_the_hook(cli, "api/specs/openapi.yaml")
    assert (ran.code, ran.out) == (0, "No spec is affected.\n")


@pytest.mark.parametrize(
    "spoiled",
    [
        lambda text: text.replace("goal: mean", "goal: median"),
        lambda text: text.replace("answers", "answer"),
        lambda _: "answers: [\n",
        lambda _: '{"answers": {"target": "count", "judged_by": "wape"}}',
        lambda _: f"\ufeff---\n# note\n  {PLAIN}",
        lambda _: '{"version": 1, "answers": {"target": "real", "goal": "mean"}}',
        lambda _: '{\n  "version": 1,\n  "answers": {"target": "real", "goal": "mean"}\n}',
    ],
)
def test_the_hook_catches_a_spec_however_it_is_broken(cli, spoiled):
    write(name := "ml/specs/a.yaml")
    cli("run", name)
    assert through_the_hook(cli, name).code == 0
    write(name, spoiled(Path(name).read_text()))
    assert through_the_hook(cli, name).code in (1, 2)


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("specs/UP.YAML", None),
        ("team/a.yaml", ("specs/a.yaml", "../team/a.yaml")),
        ("team/a.yaml", ("specs/t", "../team")),
    ],
)
def test_the_hook_finds_what_check_finds(cli, name, link):
    write(name)
    if link:
        Path("specs").mkdir()
        Path(link[0]).symlink_to(link[1])
    assert through_the_hook(cli, name).code == cli("check").code == 1


def test_the_advice_can_be_pasted(cli):
    write("my spec.yaml")
    assert "`recipe run 'my spec.yaml'`" in cli("check", "my spec.yaml").out


def test_the_hook_runs_when_only_code_changes(cli):
    write("ml/specs/a.yaml", f"{PLAIN}implementation: {{function: ../losses.py:loss}}\n")
    write("ml/specs/unrelated.yaml")
    write("ml/losses.py", "def loss(z, y):\n    return ((z - y) ** 2).mean()\n")
    cli("run", "ml/specs/a.yaml")
    assert "1 spec: 1 pass" in through_the_hook(cli, "ml/losses.py").out
    assert "No spec" in through_the_hook(cli, "README.md").out
    write("ml/losses.py", "def loss(z, y):\n    return abs(z - y).mean()\n")
    assert through_the_hook(cli, "ml/losses.py").code == 1
    Path("ml/losses.py").unlink()
    assert through_the_hook(cli).code == 2


def test_a_released_spec_changed_across_a_comment_is_stale(cli):
    path = Path(shutil.copy(CASES / "specs/changed_but_not_stale.yaml", "a.yaml"))
    assert checked(cli, path) == {"a.yaml": "stale"}
    path.write_text(path.read_text().replace("# old:\n    + abs", "# old: + abs"))
    assert checked(cli, path) == {"a.yaml": "pass"}


@pytest.mark.parametrize("section", ["loss:\n  formula", "  cost_formula"])
@pytest.mark.parametrize(
    ("before", "after", "stale"),
    [
        ("((y - z)**2 # old: + abs(y - z)\n)", "((y - z)**2 # old:\n+ abs(y - z)\n)", True),
        ("((y - z)**2 # old:\n+ abs(y - z)\n)", "((y - z)**2 # old: + abs(y - z)\n)", True),
        ("r = y - z # r = 2 * r\nr**2", "r = y - z #\nr = 2 * r\nr**2", True),
        ("((y - z)**2 + abs(y - z))", "((y - z)**2\n   +  abs(y - z))", False),
        ("r = y - z\nr**2", "r = y - z\n\nr**2  ", False),
    ],
)
def test_only_line_breaks_that_mean_something_make_a_design_stale(cli, section, before, after, stale):
    def spec(formula):
        goal = "cost" if "cost" in section else "mean"
        lines = "".join(f"    {line}\n" for line in formula.splitlines())
        return f"answers:\n  target: real\n  goal: {goal}\n{section}: |\n{lines}"

    write("a.yaml", spec(before))
    cli("run", "a.yaml")
    assert checked(cli, "a.yaml") != {"a.yaml": "stale"}
    write("a.yaml", Path("a.yaml").read_text().replace(spec(before), spec(after)))
    assert (checked(cli, "a.yaml") == {"a.yaml": "stale"}) == stale


@pytest.mark.parametrize("words", [["run"], ["edit", "--no-input", "--answer", "goal=median"]])
def test_no_spec_is_written_that_is_too_large_to_read(cli, words):
    write("a.yaml", text := PLAIN + "# é\n" * 199_900)
    ran = cli(*words, "a.yaml")
    assert (ran.code, Path("a.yaml").read_text()) == (2, text)
    assert "With its design" in ran.out + ran.err


@pytest.mark.parametrize(("link", "to"), [("pkg/specs/common", "../../common"), ("pkg/specs", "../common")])
def test_the_hook_follows_a_link_in_any_specs_folder(cli, link, to):
    write("common/a.yaml")
    Path(link).parent.mkdir(parents=True)
    Path(link).symlink_to(to)
    ran = through_the_hook(cli, "common/a.yaml")
    assert (ran.code, f"{link}/a.yaml" in ran.out) == (1, True)


@pytest.mark.parametrize(("link", "to"), [("v1", "../gone"), ("v1.2", "../gone"), ("loop.yaml", "loop.yaml")])
def test_a_link_that_leads_nowhere_is_reported(cli, link, to):
    write("specs/a.yaml")
    cli("run", "specs")
    Path("specs", link).symlink_to(to)
    assert (cli("check").code, through_the_hook(cli, "README.md").code) == (2, 2)
    assert cli("export", "huber", "--to", "torch", "-o", f"specs/{link}").code == (2 if link == to else 0)


def test_the_hook_finds_an_implementation_under_a_folder_in_capitals(cli):
    write("Specs/a.yaml", PLAIN + "implementation: {function: ../gone.py:loss}\n")
    assert "Specs/a.yaml" in through_the_hook(cli, "gone.py").out


@pytest.mark.parametrize(
    ("saved", "code"),
    [
        (b"# generated\n{answers: {target: count, goal: mean}}", 1),
        (PLAIN.encode("utf-16"), 2),
        ("openapi: 3.0.0\ninfo: {title: café}\n".encode("latin-1"), 0),
    ],
    ids=["braces after a comment", "a spec in UTF-16", "another tool's Latin-1"],
)
def test_the_hook_tells_a_spec_however_it_was_saved(cli, saved, code):
    write("specs/a.yaml")
    Path("specs/a.yaml").write_bytes(saved)
    assert through_the_hook(cli, "specs/a.yaml").code == code


def test_a_commits_paths_may_be_folders_or_gone(cli):
    write("specs/shared/a.yaml")
    Path("specs/logo.png").symlink_to("../gone.png")
    assert through_the_hook(cli, "specs/gone.yaml").code == 0
    assert cli("check", "--changed", "specs/shared").code == 1


def test_changed_code_is_traced_to_its_spec_from_a_subfolder(cli, monkeypatch):
    write("specs/a.yaml", PLAIN + "implementation: {function: ../src/own.py:loss}\n")
    write("specs/b.yaml")
    write("src/own.py", "")
    through_the_hook(cli, "README.md")
    monkeypatch.chdir("src")
    assert list(checked(cli, "--changed", "own.py")) == ["../specs/a.yaml"]


def test_changed_says_that_it_needs_git(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    ran = cli("check", "--changed", "a.py")
    assert (ran.code, "needs git" in ran.err) == (2, True)
