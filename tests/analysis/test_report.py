import re
import runpy
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from analysis.arena import build_duel

import fracas

ROOT = Path(__file__).parents[2]
NAME = r"<script>alert(1)</script> $\frac$ & co"


class ReportParser(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text, self.charts = set(), [], []
        self.feed(fracas.report(result))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            if name in ("src", "href"):
                svg = b64decode(re.fullmatch("data:image/svg\\+xml;base64,(.*)", value)[1])
                self.charts.append(" ".join(ElementTree.fromstring(svg).itertext()))

    def handle_data(self, data):
        self.text.append(data)


def test_a_simulation_stands_alone_and_names_stay_text():
    page = ReportParser(fracas.simulate(build_duel({"side": "_赤"}, attack=9) | {"name": NAME}, 10))
    assert not {"script", "link"} & page.tags
    assert NAME in page.text and "100%" in page.text
    for words in ("Has won by", "damage dealt", "damage taken", "_赤"):
        assert any(words in chart for chart in page.charts)


def test_a_comparison():
    page = ReportParser(
        fracas.compare(build_duel(attack=9), build_duel({"attack": -30}, attack=9), 10)
    )
    assert "-100.0" in page.text
    assert any("B favours blue" in text for text in page.text)


@pytest.mark.parametrize(
    ("vary", "action", "in_chart"),
    [
        ({"red.name": [r"$\frac$", "<b>"]}, None, r"$\frac$"),
        ({"red.hp": "1..2", "blue.shield": "none,heavy"}, None, "blue.shield=heavy"),
        ({"blue.at": "B1,D1"}, "red attack blue", "Mean damage"),
    ],
)
def test_sweeps(vary, action, in_chart):
    page = ReportParser(fracas.sweep(build_duel(), vary, action, n=10))
    assert in_chart in page.charts[0]
    assert "b" not in page.tags


def test_the_study_in_the_manual_is_current():
    tables = list(runpy.run_path(ROOT / "examples/study/defence.py")["tables"]())
    manual = (ROOT / "docs/guides/study.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^\|.*(?:\n\|.*)+", manual) == tables
