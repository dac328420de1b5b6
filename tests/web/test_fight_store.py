"""The start page's sources: examples, the folder, and uploads."""

import json

import pytest
from web.tables import build_cave_map, build_duel

import fracas
from fracas.files.yaml_writer import format_yaml
from fracas.web.auth import middleware
from fracas.web.server import TableServer

ON_CAVE = format_yaml(build_duel() | {"map": {"file": "maps/cave.dd2vtt"}}).encode()


def test_each_fight_gets_a_file_of_its_own_and_can_be_opened_again(serve):
    gm = serve().gm
    assert gm.get("state").json()["fight"] is None
    gm.post("open", kind="example", name="dodge-parry")
    gm.post_action("gm damage brute 5")
    gm.post("open", kind="example", name="dodge-parry")
    assert gm.state["combatants"]["brute"]["hp"] == 45
    names = {file["name"] for file in gm.get("shelf").json()["files"]}
    assert names == {"toll-bridge.fight", "toll-bridge-2.fight"}
    gm.post("open", kind="file", name="toll-bridge.fight")
    assert gm.state["combatants"]["brute"]["hp"] == 40


def test_only_what_is_in_the_folder_can_be_opened(serve, tmp_path):
    table = serve()
    for directory in (tmp_path, table.directory):
        (directory / "duel.yaml").write_text(format_yaml(build_duel()))
    for name in ("../duel.yaml", str(tmp_path / "duel.yaml"), ".fracas-table", "\0"):
        assert table.gm.post("open", kind="file", name=name).status_code == 400
    assert table.gm.post("open", kind="file", name="duel.yaml").json()["state"]["name"] == "Duel"


def test_an_edited_encounter_starts_afresh(tmp_path):
    def is_resumed(encounter, **more):
        server = TableServer(
            tmp_path, tmp_path / "duel.yaml", fracas.load(encounter), port=0, **more
        )
        server.listener.close()
        return server.is_resumed

    assert [is_resumed(build_duel()), is_resumed(build_duel()), is_resumed(build_duel(hp=5))] == [
        False,
        True,
        False,
    ]
    assert not is_resumed(build_duel(hp=5), resume=False)

    for path in tmp_path.glob("*.fight"):
        path.write_bytes(b"damaged")
    with pytest.raises(fracas.InputError, match=r"(?s)damaged.*--new"):
        is_resumed(build_duel(hp=5))
    assert not is_resumed(build_duel(hp=5), resume=False)


def test_an_encounter_comes_with_the_files_that_it_names(serve):
    gm = serve().gm
    assert (
        gm.upload_files({"cave.dd2vtt": build_cave_map(), "duel.yaml": ON_CAVE}).status_code == 200
    )
    board = gm.get("map").json()
    assert (board["width"], len(board["walls"]), len(board["doors"])) == (12, 2, 1)
    assert gm.get("picture").headers["content-type"] == "image/jpeg"


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_a_map_alone_starts_peopled_or_empty(serve, ruleset):
    gm = serve().gm
    state = gm.upload_files({"cave.dd2vtt": build_cave_map()}, ruleset=ruleset).json()["state"]
    assert len(state["combatants"]) == len(fracas.example(ruleset).sheets)
    state = gm.upload_files(
        {"cave.dd2vtt": build_cave_map()}, ruleset=ruleset, peopled=False
    ).json()["state"]
    assert state["combatants"] == {}
    stock = gm.get("ruleset").json()["creatures"][0]
    assert gm.post_action(f"gm add wolf like={stock} at=B2 side=wild")["turn"] == "wolf"


def test_a_saved_fight_can_be_uploaded_and_a_damaged_one_is_not_kept(serve, tmp_path):
    with fracas.start(build_duel(), tmp_path / "old.fight") as fight:
        fight.act("gm damage orc 17")
    data, table = (tmp_path / "old.fight").read_bytes(), serve()
    assert table.gm.upload_files({"cut.fight": data[:5000]}).status_code == 400
    state = table.gm.upload_files({"../../new.fight": data}).json()["state"]
    assert state["combatants"]["orc"]["hp"] == 900
    assert sorted(tmp_path.rglob("*.fight")) == [
        tmp_path / "old.fight",
        table.directory / "new.fight",
    ]


@pytest.mark.parametrize("key", ["include", "roster", "map"])
def test_an_upload_reads_nothing_from_the_disk(serve, key, monkeypatch):
    table = serve()
    private = table.directory / "private.json"
    private.write_text('{"name": "swordfish"}')
    monkeypatch.chdir(table.directory)
    for path in (str(private), private.name):
        text = json.dumps(build_duel() | {key: {"file": path} if key == "map" else path})
        response = table.gm.upload_files({str(table.directory / "duel.json"): text.encode()})
        assert response.status_code == 400
        assert "must be attached" in response.text


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"a.yaml": b"ruleset: dodge-parry\ncombatants:\n- {id: a, side: b, hp: x}"}, "a.yaml:3"),
        ({"a.yaml": b""}, "a.yaml"),
        ({"a.png": b"\x89PNG\r\n\x1a\n\0\0"}, "a.png"),
        ({"a.dd2vtt": build_cave_map()[:99]}, "a.dd2vtt"),
        ({"a.csv": b"id,hp"}, "an encounter with the files that it names"),
        ({"a.yaml": ON_CAVE, "b.yaml": ON_CAVE}, "one encounter at a time"),
        (
            {"a.yaml": format_yaml(build_duel()).encode(), "b.uvtt": build_cave_map()},
            "does not use b.uvtt",
        ),
    ],
)
def test_a_bad_upload_says_why_and_leaves_the_fight(serve, files, error):
    gm = serve(build_duel()).gm
    before = gm.get_stamp()
    response = gm.upload_files(files, ruleset="saga")
    assert response.status_code == 400
    assert error in response.json()["error"]
    assert gm.get_stamp() == before


def test_an_upload_has_a_limit(serve, monkeypatch):
    text, gm = format_yaml(build_duel()).encode(), serve().gm
    monkeypatch.setattr(middleware, "MAX_UPLOAD", len(text))
    assert gm.upload_files({"a.yaml": text + b"\n"}).status_code == 413
    assert gm.upload_files({"a.yaml": text}).status_code == 200
