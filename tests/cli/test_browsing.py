import pytest

from recipe.catalogue import library


def test_list(cli):
    assert {page["id"] for page in cli("list", "--format", "json").json} == {
        *library.objectives(),
        *library.modifiers(),
    }
    listed = cli("list", "--target", "box").out
    assert "giou" in listed
    assert "poisson " not in listed


@pytest.mark.parametrize("name", [*library.objectives(), *library.modifiers()])
def test_show(cli, name):
    ran = cli("show", name)
    assert "Assumes" in ran.out
    assert ("slope" in ran.out and "└" in ran.out) == (name in library.objectives())


def test_show_takes_parameters_and_suggests_names(cli):
    assert cli("show", "huber", "--set", "delta=2", "--format", "json").json["curve"]["slope"][
        0
    ] == pytest.approx(-2)
    assert "Did you mean `huber`?" in cli("show", "hubber").err


def test_bad_usage_exits_2(cli):
    assert cli("shwo").code == cli("check", "--format", "yaml").code == 2
