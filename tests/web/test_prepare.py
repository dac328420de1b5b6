"""Preparing an encounter: its creatures, undo, saving, and the start of the fight."""

import os

import pytest
from web.drafts import DraftClient
from web.tables import RunningTable, build_duel

import fracas
from fracas.files.yaml_writer import format_yaml, has_comments

PARTY = "combatants:\n  - {name: Mira, side: party, hp: 30}\n  - {name: Tor, side: party, hp: 25}\n"
TONIGHT = """ruleset: dodge-parry
include: party.yaml
combatants:
  - {id: grik, like: footpad, side: gang, hp: 20}
  - {id: boss, like: grik, str: 4}
  - {name: Rat, like: footpad, side: gang, count: 2}
"""


def test_nothing_is_rolled_or_shown_until_the_fight_starts(serve):
    table = serve(build_duel())
    player, draft = table.seats["party"], DraftClient(table.gm)
    before = player.get("state").json()
    draft.add_creature("gate-warden", "party", at="B2")
    draft.add_creature("footpad", "bandits", at="J5", count=4)
    assert player.get("state").json() == before
    assert len([*table.directory.glob("*.fight")]) == 1
    for route in ("drafts", "draft", "draft/picture"):
        assert player.get(route, id=draft.state["id"]).status_code == 403
    assert player.post("draft/start", id=draft.state["id"], revision=3).status_code == 403

    state = draft.start_fight()
    rolled = [state["combatants"][name]["initiative"] for name in state["order"]]
    assert (state["round"], len(rolled), state["turn"]) == (1, 5, state["order"][0])
    assert rolled == sorted(rolled, reverse=True)
    assert len(player.state["combatants"]) == 5


def test_creatures_are_numbered_and_stand_together(serve):
    draft = DraftClient(serve().gm)
    draft.add_creature("footpad", "gang", at="E5")
    assert draft.get_field_values("name") == {"footpad-1": "Footpad"}
    draft.add_creature("footpad", "gang", at="E5", count=4)
    assert [*draft.get_field_values("name").values()] == [f"Footpad {n}" for n in range(1, 6)]
    assert set(draft.get_field_values("at").values()) == {"E5", "E4", "D5", "F5", "E6"}
    assert "overlaps Footpad" in draft.capture_refusal(
        "change", ids=["footpad-2"], fields={"at": "E5"}
    )
    assert "off the map" in draft.capture_refusal(
        "add", entry={"like": "footpad", "side": "a"}, at="Z90"
    )
    assert "fotpad" in draft.capture_refusal("add", entry={"like": "fotpad", "side": "a"})


def test_a_copy_is_its_own_creature(serve):
    draft = DraftClient(serve().gm)
    draft.apply_edit("add", entry={"id": "footpad", "hp": 99, "side": "gang", "hidden": True})
    draft.apply_edit("copy", id="footpad")
    draft.apply_edit("change", ids=["footpad-2"], fields={"hidden": False})
    draft.add_creature("footpad", "gang")
    assert draft.get_field_values("hidden") == {
        "footpad": True,
        "footpad-2": False,
        "footpad-3": False,
    }
    assert draft.get_field_values("hp") == {"footpad": 99, "footpad-2": 99, "footpad-3": 14}


def test_undo_redo_and_a_second_window(serve):
    draft = DraftClient(serve().gm)
    draft.add_creature("footpad", "gang", count=2)
    stale = draft.state
    draft.apply_edit("remove", ids=["footpad-1"])
    assert len(draft.apply_route("undo")["creatures"]) == 2
    assert [*draft.apply_route("redo")["creatures"]] == stale["creatures"][1:]
    assert draft.post_route("redo").status_code == 400
    draft.state = stale
    assert draft.post_route("undo").status_code == 409


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_an_example_saves_as_the_encounter_that_it_was(serve, ruleset):
    table = serve()
    saved = DraftClient(table.gm, "example", ruleset).apply_route("save")
    assert fracas.load(table.directory / saved["file"]).source == fracas.example(ruleset).source


def test_a_file_keeps_its_includes_and_each_creature_is_edited_alone(serve):
    table = serve()
    (table.directory / "party.yaml").write_text(PARTY)
    (table.directory / "tonight.yaml").write_text(TONIGHT)
    draft = DraftClient(table.gm, "file", "tonight.yaml")
    squares = draft.get_field_values("at")
    draft.apply_edit("remove", ids=["tor", "grik", "rat-1"])
    draft.apply_edit("change", ids=["mira"], fields={"hidden": True})
    draft.apply_edit("copy", id="mira")
    assert draft.apply_route("save")["obstacle"] is None
    assert all(
        draft.get_field_values("at")[name] == squares[name] for name in ("mira", "boss", "rat-2")
    )

    (table.directory / "party.yaml").write_text(PARTY.replace("30", "33"))
    sheets = {s.id: (s.hp, s.hidden) for s in fracas.load(table.directory / "tonight.yaml").sheets}
    expected = {"mira": (33, True), "boss": (20, False), "rat-2": (14, False), "mira-2": (30, True)}
    assert sheets == expected


def test_an_included_creature_with_no_id_of_its_own_can_be_removed(serve):
    table = serve()
    (table.directory / "party.yaml").write_text("combatants: [{like: poacher, side: party}]")
    draft = DraftClient(table.gm)
    assert len(draft.apply_edit("set", key="include", value=["party.yaml"])["creatures"]) == 1
    draft.apply_edit("copy", id="poacher")
    draft.apply_edit("remove", ids=["poacher"])
    assert draft.get_field_values("hp") == {"poacher-2": 20}


def test_a_file_that_was_edited_elsewhere_is_never_written_over(serve):
    table = serve()
    (path := table.directory / "duel.yaml").write_text(format_yaml(build_duel()))
    draft = DraftClient(table.gm, "file", "duel.yaml")
    draft.apply_edit("remove", ids=["orc"])
    path.write_text(other_values := format_yaml(build_duel(hp=5)))
    assert draft.apply_route("save", drop_comments=True)["obstacle"] == "changed"
    assert draft.apply_route("save", name="Duel")["file"] == "duel-2.yaml"
    assert path.read_text() == other_values
    assert len(fracas.load(table.directory / "duel-2.yaml").sheets) == 1


def test_comments_are_dropped_only_when_asked(serve):
    table = serve()
    (path := table.directory / "duel.yaml").write_text(
        noted := f"# Mira's debt\n{format_yaml(build_duel())}"
    )
    draft = DraftClient(table.gm, "file", "duel.yaml")
    draft.apply_edit("remove", ids=["orc"])
    assert (draft.apply_route("save")["obstacle"], path.read_text()) == ("comments", noted)
    assert not draft.apply_route("save", drop_comments=True)["unsaved"]
    draft.apply_route("undo")
    assert draft.apply_route("save")["obstacle"] is None  # The walls in its rows are not comments.
    assert len(fracas.load(path).sheets) == 2


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("rows: |\n  #.#\n  # .\nname: 'a # b'\n", False),
        ("rows: | # the cellar\n  #.#\n", True),
        ("a: [1, # one\n  2]\n", True),
        ("a: 1\n# last", True),
        ('// first\n{"a": 1}', True),
    ],
)
def test_what_counts_as_a_comment(text, noted):
    assert has_comments(text) is noted


def test_a_save_that_is_cut_short_loses_nothing(serve, monkeypatch):
    table = serve()
    (path := table.directory / "duel.yaml").write_text(old := format_yaml(build_duel()))
    draft = DraftClient(table.gm, "file", "duel.yaml")
    draft.apply_edit("remove", ids=["orc"])

    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        assert "No space left" in draft.post_route("save").json()["error"]
    assert path.read_text() == old
    assert {item.name for item in table.directory.iterdir()} == {"duel.yaml", ".fracas-table"}
    assert len(draft.apply_route("save")["creatures"]) == 1


def test_a_draft_outlives_the_table(serve):
    first = serve()
    draft = DraftClient(first.gm)
    draft.add_creature("footpad", "gang", count=3)
    # The first is never told to stop, so it has no chance to write anything more.
    second = RunningTable(first.directory)
    try:
        assert [item["id"] for item in second.gm.get("drafts").json()] == [draft.state["id"]]
        result = second.gm.get("draft", id=draft.state["id"]).json()
        assert result["creatures"] == draft.state["creatures"]
    finally:
        second.stop()


def test_every_file_stays_in_the_folder(serve, tmp_path):
    table = serve()
    (tmp_path / "party.yaml").write_text(PARTY)
    draft = DraftClient(table.gm)
    for name in ("../party.yaml", "..\\party.yaml", str(tmp_path / "party.yaml")):
        assert "not in the table's folder" in draft.capture_refusal(
            "set", key="include", value=[name]
        )
        assert "not in the table's folder" in draft.capture_refusal("ground", file=name)
        assert table.gm.get("draft/uncut", id=draft.state["id"], name=name).status_code == 400
        assert table.gm.post("drafts", kind="file", name=name).status_code == 400
    assert "cannot be set" in draft.capture_refusal("set", key="roster", value="../party.csv")
    assert table.gm.get("draft", id="../x").status_code == 400
    assert draft.apply_route("save", name="../../Up")["file"] == "up.yaml"
    assert draft.apply_route("save", name="NUL")["file"] == "nul-1.yaml"
