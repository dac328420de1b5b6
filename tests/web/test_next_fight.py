"""A party that goes on to a draft, how hard that is, and what becomes of old fights."""

import pytest
from web.drafts import DraftClient
from web.tables import build_cave_map, build_duel, build_standoff

import fracas
from fracas.files.encounters.loading import read_encounter
from fracas.web.services.drafts import difficulty

TOR = {"id": "tor", "side": "party", "at": "A1", "hp": 20, "feats": ["grit"]}
WITH_TOR = build_duel(TOR) | {"define": {"feats": {"grit": {}}}}


def serve_wounded_party(serve):
    table = serve(WITH_TOR)
    table.gm.post_action("gm damage mira 12")
    table.gm.post_action("gm damage tor 25")
    return table


@pytest.mark.parametrize(("rest", "hp"), [(False, 18), (True, 30)])
def test_the_party_comes_as_it_is_or_rested(serve, rest, hp):
    table = serve_wounded_party(serve)
    draft = DraftClient(table.gm)
    draft.apply_edit(
        "add", entry={"id": "mira", "name": "Bandit", "like": "footpad", "side": "gang"}
    )
    draft.apply_route("carry", side="party", rest=not rest)
    draft.apply_route("carry", rest=rest)
    draft.apply_edit("change", ids=["mira"], fields={"at": "T1"})
    assert draft.get_field_values("hp_left")["mira"] == hp
    saved = fracas.load(table.directory / draft.apply_route("save")["file"])
    assert [sheet.now for sheet in saved.sheets] == [{}] * 3

    shown = draft.start_fight()["combatants"]
    assert (shown["mira"]["hp"], shown["mira"]["at"], shown["tor"]["up"]) == (hp, "T1", rest)
    assert (shown["gang-mira"]["name"], shown["gang-mira"]["hp"]) == ("Bandit", 14)


def test_one_who_is_removed_stays_behind_and_a_lost_fight_is_said_to_be(serve):
    table = serve_wounded_party(serve)
    draft = DraftClient(table.gm)
    draft.apply_route("carry", side="party")
    draft.apply_edit("remove", ids=["tor"])
    assert [*draft.start_fight()["combatants"]] == ["mira"]
    table.gm.post("deleted", kind="fight", name="duel.fight")
    assert "no longer" in draft.apply_edit("copy", id="mira")["carry"]["problem"]
    assert draft.post_route("start").status_code == 400
    draft.apply_route("fresh")
    assert draft.start_fight()["combatants"]["mira"]["hp"] == 30


def test_a_party_of_another_ruleset_is_refused(serve):
    response = DraftClient(serve(build_duel()).gm, name="saga").post_route("carry", side="party")
    assert "is a dodge-parry fight" in response.json()["error"]


def test_surprise_goes_with_the_side(serve):
    draft = DraftClient(serve().gm)
    draft.add_creature("footpad", "gang")
    draft.add_creature("poacher", "party")
    draft.apply_edit("set", key="surprised", value=["gang", "party"])
    assert draft.apply_edit("remove", ids=["footpad-1"])["surprised"] == ["party"]


@pytest.mark.parametrize("start", [1, 30])
@pytest.mark.parametrize(("level", "number"), [("easy", 1), ("fair", 4), ("deadly", 15)])
def test_the_search_finds_the_nearest_number(serve, monkeypatch, start, level, number):
    def simulate_stub(encounter, *_):
        """Each footpad costs the party five points of its chance."""
        footpad_count = sum("footpad" in sheet.id for sheet in encounter.sheets)
        rates = {"party": max(0, 1 - 0.05 * footpad_count)}
        return {"wins": rates, "any_down": rates, "intervals": {"party": (0, 1)}}

    monkeypatch.setattr(difficulty, "sample_fights", simulate_stub)
    table = serve()
    draft = DraftClient(table.gm)
    draft.add_creature("gate-warden", "party")
    draft.add_creature("poacher", "gang")
    draft.add_creature("footpad", "gang", count=start)
    query = {"id": draft.state["id"], "side": "party", "level": level, "vary": "footpad-1"}
    table.gm.post("draft/difficulty", **query)
    last = table.gm.wait_for_job("draft/difficulty")
    assert last["number"] == number
    assert len(draft.apply_route("edit", edits=last["edits"])["creatures"]) == 2 + number


@pytest.mark.parametrize(
    ("win", "level"),
    [(0.9, "easy"), (0.89, "fair"), (0.7, "fair"), (0.69, "hard"), (0.4, "hard"), (0.39, "deadly")],
)
def test_the_levels_are_those_of_the_manual(win, level):
    assert difficulty.get_level(win) == level


def test_a_download_keeps_everything(serve, tmp_path):
    gm, other = serve().gm, serve().gm
    source = build_standoff() | {"name": "Duel", "map": {"file": "cave.dd2vtt"}}
    source["combatants"][0] |= {"use_the_force": 10, "powers": ["wrest"]}
    with fracas.start(read_encounter(source, "", None, {"cave.dd2vtt": build_cave_map()})) as fight:
        fight.act("rey force guard", dice=[15], react="never")
        fight.save(tmp_path / "a.fight")
    gm.upload_files({"a.fight": (tmp_path / "a.fight").read_bytes()})
    for name in ("rey", "guard", "rey", "guard", "rey"):
        gm.post_action(f"{name} end")
    gm.post_change("undo")
    gm.post("reactions", creatures=["guard"], react="never")
    download = gm.get("fights/download")
    assert download.headers["content-disposition"] == 'attachment; filename="duel.fight"'

    assert other.upload_files({"duel.fight": download.content}).status_code == 200
    state = other.state
    assert (state["round"], state["can_redo"], len(state["marks"])) == (3, True, 1)
    assert (state, state["combatants"]["guard"]["react"]) == (gm.state, "never")
    for route in ("picture", "log", "map"):
        assert other.get(route).content == gm.get(route).content


def list_files(gm):
    files = gm.get("shelf").json()["files"]
    return {file["name"]: (file["title"], file.get("ruleset"), file.get("round")) for file in files}


def test_fights_are_listed_and_renamed(serve):
    table = serve(build_duel())
    gm, title = table.gm, 'The "last" <stand>/..'
    (table.directory / "bad.yaml").write_text("ruleset: [")
    (table.directory / "x.yaml").write_text("Ruleset: saga\nName: The docks")
    gm.post_action("mira end")
    gm.post_action("orc end")
    assert gm.post("fights/rename", name="duel.fight", title=title).status_code == 200
    assert gm.post("fights/rename", name="duel.fight", title=" ").status_code == 400
    assert list_files(gm) == {
        "duel.fight": (title, "dodge-parry", 2),
        "bad.yaml": ("bad", None, None),
        "x.yaml": ("The docks", "saga", None),
    }
    assert gm.post_action("mira end")["name"] == table.seats["party"].state["name"] == title


def test_what_is_deleted_can_come_back(serve):
    table = serve(build_duel())
    gm, draft = table.gm, DraftClient(table.gm)
    gm.post_action("gm damage orc 17")
    draft.add_creature("footpad", "gang")
    gm.post("deleted", kind="fight", name="duel.fight")
    gm.post("deleted", kind="draft", name=draft.state["id"])
    assert (list_files(gm), gm.get("drafts").json()) == ({}, [])
    assert table.seats["party"].get("state").json()["fight"] is None
    assert gm.post("deleted", kind="fight", name="../duel.fight").status_code == 400

    (table.directory / "duel.fight").write_text("another")
    for item in gm.get("deleted").json():
        assert gm.post("restore", id=item["id"]).status_code == 200
    assert gm.get("deleted").json() == []
    assert (table.directory / "duel.fight").read_text() == "another"
    gm.post("open", kind="file", name="duel-2.fight")
    assert gm.state["combatants"]["orc"]["hp"] == 900
    assert len(gm.get("draft", id=draft.state["id"]).json()["creatures"]) == 1
