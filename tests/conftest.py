"""Tunes the run, and tells `test_rule_coverage.py` which rules the collected tests cover."""

import gc
import json
from pathlib import Path

from fracas.analysis.simulation.order_search import search
from fracas.analysis.simulation.order_search.candidates import list_searchable_creatures


def pytest_addoption(parser):
    parser.addoption("--rule-marks", metavar="FILE", help="write each rule's tests there, as JSON")


def pytest_runtest_setup(item):
    """Order search plays hundreds of fights, so it finds no creature unless a test is marked."""
    is_marked = item.get_closest_marker("order_search")
    search.list_searchable_creatures = list_searchable_creatures if is_marked else lambda spec: []


def pytest_collection_finish(session):
    # The garbage collector would otherwise search thousands of collected tests over and over.
    gc.freeze()
    gc.set_threshold(10_000)
    if path := session.config.getoption("--rule-marks"):
        marks = {}
        for item in session.items:
            if not (item.get_closest_marker("skip") or item.get_closest_marker("xfail")):
                for mark in item.iter_markers("rule"):
                    for rule in mark.args:
                        marks.setdefault(rule, []).append(item.nodeid)
        Path(path).write_text(json.dumps(marks), encoding="utf-8")
