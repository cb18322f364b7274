"""Code that is named by its file."""

from pathlib import Path

import pytest

SOUND = "import numpy as np\n\ndef loss(z, y):\n    return np.mean((z - y) ** 2)\n"
SPEC = "answers: {target: real, goal: mean}\nimplementation:\n  function: %s\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    ("code", "status", "says"),
    [
        ("def loss(z, y):\n    raise KeyError('oops')", "fail", "KeyError at line 2"),
        ("def loss(z, y):\n    while True: pass", "fail", "did not finish"),
        ("import sys\ndef loss(z, y):\n    sys.exit(0)", "fail", "SystemExit"),
        ("import os\ndef loss(z, y):\n    os._exit(0)", "fail", "ended the process"),
        ("raise SystemExit(0)", "fail", "cannot be loaded"),
        ("def loss(z, y:", "fail", "SyntaxError"),
        ("def loss(z, y):\n    return None", "fail", "NoneType"),
        ("print('{')\n" + SOUND, "limit", "prints"),
    ],
)
def test_unruly_code_gives_a_finding_and_valid_json(cli, code, status, says):
    write("mine.py", code)
    ran = cli(
        "audit",
        "mine.py:loss",
        "--as",
        "squared_error",
        "--format",
        "json",
        "--timeout",
        3 if "while" in code else 60,
    )
    [found] = [found for found in ran.json["findings"] if found["check"] == "runs"]
    assert (found["status"], ran.code) == (status, int(status == "fail"))
    assert says in found["message"]


@pytest.mark.parametrize(
    ("code", "args", "says"),
    [
        ("import not_a_framework\n" + SOUND, ["mine.py:loss", "--as", "mse"], "not installed"),
        (SOUND, ["mine.py:los", "--as", "mse"], "Did you mean `loss`?"),
        (SOUND, ["mine.py", "--as", "mse"], "FILE.py:NAME"),
        (SOUND, ["mine.py:loss"], "--as"),
        (SOUND, ["mine.py:loss", "--as", "mse", "--uses", "fp16"], "float16"),
        (SOUND, ["mine.py:loss", "--as", "mse", "--call", "z.foo, y"], "z.foo"),
    ],
)
def test_bad_usage_exits_2(cli, code, args, says):
    write("mine.py", code)
    ran = cli("audit", *args)
    assert ran.code == 2
    assert says in ran.err


def test_a_spec_audits_code_in_a_package(cli):
    write("pyproject.toml", "")
    write("src/pkg/__init__.py", "")
    write("src/pkg/parts.py", "POWER = 2\n")
    write(
        "src/pkg/losses.py",
        "from .parts import POWER\n" + SOUND.replace("(z - y) ** 2", "abs(z - y) ** POWER"),
    )
    write("specs/a.yaml", SPEC % "../src/pkg/losses.py:loss")
    assert cli("run", "specs").code == 0
    write("src/pkg/parts.py", "POWER = 1\n")
    ran = cli("check")
    assert ran.code == 1
    assert "specs/a.yaml:3: implementation.agreement" in ran.out
    assert "It computes absolute_error" in ran.out
    text = Path("specs/a.yaml").read_text()
    write("specs/a.yaml", text.replace("design:", "  waive: {agreement: On purpose.}\ndesign:"))
    assert cli("check").code == 0


def test_a_spec_cannot_reach_outside_its_project_and_only_some_commands_import(cli):
    write("outside.py", "open('ran', 'w')\n" + SOUND)
    write("project/pyproject.toml", "")
    Path("project/link.py").symlink_to(Path("outside.py").resolve())
    for function in ("../outside.py:loss", "link.py:loss"):
        write("project/a.yaml", SPEC % function)
        ran = cli("run", "project/a.yaml")
        assert (ran.code, "inside this project" in ran.out) == (2, True)
    write("project/own.py", "open('ran', 'w')\n" + SOUND)
    write("project/a.yaml", Path("project/a.yaml").read_text().replace("link.py", "own.py"))
    assert cli("export", "project/a.yaml", "--to", "numpy").code == 0
    assert cli("edit", "project/a.yaml", "--no-input", "--answer", "extremes=real").code == 0
    assert not Path("ran").exists()
