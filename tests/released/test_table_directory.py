"""A table's directory that a release wrote opens whole: party, bestiary, drafts, fight, links.

`expected.json` holds that release's responses for a copy, without timestamps, digests and stock.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin

import pytest
from web.tables import RunningTable, SeatClient

import fracas

FIXTURE = Path(__file__).parents[1] / "fixtures" / "table"
EXPECTED = json.loads((FIXTURE / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    directory = shutil.copytree(FIXTURE / "campaign", tmp_path_factory.mktemp("table") / "campaign")
    # The record names the open fight by its absolute path, so it must follow the copy.
    [record_path] = (directory / ".fracas-table").glob("*.json")
    record = json.loads(record_path.read_bytes()) | {"fight": str(directory / "ambush.fight")}
    record_path.write_text(json.dumps(record), encoding="utf-8")
    running = RunningTable(directory)
    yield running
    running.stop()


def drop_new_keys(actual, expected):
    """Return `actual` without the keys, at any depth, that `expected` lacks."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: drop_new_keys(actual[key], expected[key]) for key in actual if key in expected}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return [*map(drop_new_keys, actual, expected, strict=True)]
    return actual


@pytest.mark.parametrize(("route", "expected"), EXPECTED["gm"].items(), ids=[*EXPECTED["gm"]])
def test_the_gm_gets_the_same_response(table, route, expected):
    assert drop_new_keys(table.gm.http.get(f"api/{route}").json(), expected) == expected


def test_every_link_keeps_its_seat(table):
    for path, expected in EXPECTED["links"].items():
        seat = SeatClient(urljoin(table.gm.url, path))
        with closing(seat.http):
            assert drop_new_keys(seat.get("state").json(), expected) == expected


def test_the_encounter_includes_the_party_and_the_bestiary():
    encounter = fracas.load(FIXTURE / "campaign" / "ambush.yaml")
    assert [(sheet.id, sheet.hp, sheet.feats) for sheet in encounter.sheets] == [
        ("ann", 20, ("venom",)),
        ("bob", 31, ()),
        ("goblin-1", 7, ()),
    ]
