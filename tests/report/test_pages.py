from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from recipe import api
from tests.support import ROOT

HOSTILE = "<script>alert(1)</script> [x](http://a.b) $\\frac$ | *a* `<b>` {{ 7 * 7 }}"


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [
            value for key, value in attrs if key in ("src", "href", "xlink:href") and value[0] != "#"
        ]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("spec", sorted((ROOT / "specs").glob("*.yaml")), ids=lambda path: path.stem)
def test_a_page_stands_alone(cli, spec):
    assert cli("report", spec, "-o", "page.html").code == 0
    page = Tags(Path("page.html").read_text())
    assert page.tags.count("svg") >= 2
    assert page.links == []
    assert "Does it survive the edge cases?" in page.text


def test_text_stays_text_and_the_validation_is_included(cli):
    from markdown_it import MarkdownIt

    api.new({"target": "binary", "goal": "probability"}, problem=HOSTILE).save("a.yaml")
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    pd.DataFrame({"<img src=x>": x, "<i>p": 1 / (1 + np.exp(-x)), "y": rng.logistic(size=300) < x}).to_csv(
        "a.csv", index=False
    )
    for name in ("a.html", "a.md"):
        assert (
            cli("report", "a.yaml", "-o", name, "--data", "a.csv", "--y", "y", "--predictions", "<i>p").code
            == 0
        )
        text = Path(name).read_text()
        page = Tags(text if name == "a.html" else MarkdownIt().enable("table").render(text))
        assert HOSTILE in page.text
        assert "column <i>p" in page.text
        assert not {"script", "img", "a", "i", "em"} & set(page.tags)
    assert "Calibration on your data" in Path("a.html").read_text()


def test_a_failure_comes_first(cli):
    api.new({"target": "count", "goal": "mean"}, {"use": "absolute_error"}).save("a.yaml")
    assert cli("report", "a.yaml", "-o", "a.md").code == 1
    text = Path("a.md").read_text()
    assert text.index("recovers the median") < text.index("The nine steps")


def test_someone_elses_file_is_not_overwritten(cli):
    Path("README.md").write_text("Mine.")
    assert cli("report", ROOT / "specs/star_ratings.yaml", "-o", "README.md").code == 2
    assert Path("README.md").read_text() == "Mine."


def test_a_missing_extra_is_one_line(cli, monkeypatch):
    monkeypatch.setattr("recipe.errors.find_spec", lambda name: None)
    ran = cli("report", ROOT / "specs/star_ratings.yaml", "-o", "a.html")
    assert (ran.code, ran.err) == (2, "error: This needs the `report` extra: pip install jinja2 matplotlib\n")
