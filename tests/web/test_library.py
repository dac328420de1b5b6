"""The party, the bestiary and token pictures."""

import io
import os
import random

import pytest
import yaml
from PIL import Image
from web.drafts import DraftClient

import fracas
from fracas.engine.model.token_picture import MAX_BYTES, decode_data_url
from fracas.engine.ruleset import load_ruleset
from fracas.errors import FileError
from fracas.files.campaigns.adventure import write_adventure
from fracas.files.campaigns.library import LibraryFile
from fracas.files.encounters.token_pictures import build_thumbnail

VENOM = {"id": "Venom", "triggers": [{"on": "hit", "effects": [{"damage": "1d4"}]}]}
ANN = {"name": "Ann", "side": "party", "hp": 20, "weapons": ["club"], "feats": [VENOM]}
GOBLIN = {"name": "Goblin", "side": "enemies", "hp": 7, "weapons": ["dagger"]}
PARTY = "dodge-parry-party.yaml"


def build_png(colour, size=(300, 200)):
    Image.new("RGB", size, colour).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def read_colour(data):
    return tuple(round(part / 255) for part in Image.open(io.BytesIO(data)).getpixel((9, 9))[:3])


def open_form(draft, creature=""):
    return draft.read_response(
        draft.gm.get("sheet/form", draft=draft.state["id"], creature=creature)
    )


def store_sheet(draft, to, changes, creature=None, form=None, despite=()):
    form = form or open_form(draft, creature or "")
    settings = {"to": to, "version": form["versions"][to], "despite": despite}
    sheet = form["values"]["sheet"] | changes
    return draft.apply_route("keep", creature=creature, sheet=sheet, keep=settings)["obstacle"]


def save_draft(table, draft, name):
    return fracas.load(table.directory / draft.apply_route("save", name=name)["file"])


def test_the_party_is_one_file_that_every_encounter_follows(serve):
    table = serve()
    first, second = DraftClient(table.gm), DraftClient(table.gm)
    store_sheet(first, "party", ANN)
    store_sheet(first, "party", ANN | {"name": "Bob", "side": "enemies"})
    assert first.state["sides"] == ["party"]
    second.apply_route("recruit", recruit={"source": "party", "like": "bob", "at": "C3"})
    assert second.get_field_values("entry") == {"bob": {"id": "bob", "at": "C3"}}
    save_draft(table, second, "Second")

    store_sheet(first, "party", {"hp": 31, "name": "Sir Bob"}, "bob")
    assert first.get_field_values("hp") == {"ann": 20, "bob": 31}
    assert not any(first.state["data"].get("define", {}).values())
    again = fracas.load(table.directory / "second.yaml")
    assert [(s.title, s.hp, s.feats) for s in again.sheets] == [("Sir Bob", 31, ("venom",))]
    assert again.define.feats[0].triggers[0].on == "hit"
    assert [file["name"] for file in table.gm.get("shelf").json()["files"]] == ["second.yaml"]

    store_sheet(first, "party", ANN | {"name": "Cy"})
    second.apply_route("undo")
    second.apply_route("redo")
    assert sorted(second.get_field_values("hp")) == ["bob", "cy"]
    second.apply_route("recruit", recruit={"source": "party"})
    assert sorted(second.get_field_values("hp")) == ["ann", "bob", "cy"]
    assert (
        second.post_route("recruit", recruit={"source": "party", "like": "cy"}).status_code == 400
    )


def test_plain_saving_leaves_the_master_alone(serve):
    table = serve()
    store_sheet(draft := DraftClient(table.gm), "party", ANN)
    master, form = (table.directory / PARTY).read_bytes(), open_form(draft, "ann")
    draft.apply_route("sheet", creature="ann", sheet=form["values"]["sheet"] | {"dex": 4})
    assert (form["kept_in"], sorted(draft.get_field_values("entry")["ann"])) == (
        "party",
        ["at", "dex", "id"],
    )
    assert (table.directory / PARTY).read_bytes() == master


def test_five_of_a_kind_come_from_the_bestiary_and_stock_is_not_hidden(serve):
    table = serve()
    draft = DraftClient(table.gm, name="saga")
    draft.add_creature("trooper", "enemies", count=2)
    default = draft.get_field_values("hp")["trooper-1"]
    store_sheet(draft, "bestiary", {"hp": default + 5}, "trooper-2")
    assert draft.get_field_values("hp") == {"trooper-1": default, "trooper-2": default + 5}

    other = DraftClient(table.gm, name="saga")
    [card] = table.gm.get("library", draft=other.state["id"]).json()["bestiary"]["creatures"]
    five = {"source": "bestiary", "like": card["id"], "side": "foes", "at": "E5", "count": 5}
    other.apply_route("recruit", recruit=five)
    assert [(s.title, s.hp) for s in save_draft(table, other, "Five").sheets] == [
        (f"Trooper {n}", default + 5) for n in range(1, 6)
    ]
    assert "hp" not in (table.directory / "five.yaml").read_text()


@pytest.mark.parametrize("game", ["saga", "startroid", "dodge-parry", "crusade"])
def test_the_ready_made_party_is_offered(serve, game):
    draft = DraftClient(serve().gm, name=game)
    names = draft.gm.get("library", draft=draft.state["id"]).json()["ready"]
    draft.apply_route("recruit", recruit={"source": "ready", "at": "D4"})
    assert (len(names), list(draft.get_field_values("name").values())) == (4, names)


def test_a_persons_edits_and_comments_are_not_lost(serve):
    table = serve()
    path, draft = table.directory / PARTY, DraftClient(table.gm)
    text = (
        "# Our heroes\r\nruleset: dodge-parry\r\ncombatants:\r\n  - {like: ranger, side: party}\r\n"
    )
    form = open_form(draft)
    path.write_bytes(text.encode("utf-8-sig"))
    assert store_sheet(draft, "party", ANN, form=form) == "changed"
    assert (path.read_bytes(), draft.state["creatures"]) == (text.encode("utf-8-sig"), [])
    assert store_sheet(draft, "party", ANN) is None
    assert path.read_text().startswith("# Our heroes\n")
    assert yaml.safe_load(path.read_text())["combatants"][0] == {"like": "ranger", "side": "party"}

    path.write_text(noted := path.read_text() + "# Ann owes 5 gold\n")
    assert store_sheet(draft, "party", {"hp": 9}, "ann") == "comments"
    assert store_sheet(DraftClient(table.gm), "party", ANN) == "namesake"
    assert path.read_text() == noted
    assert store_sheet(draft, "party", {"hp": 9}, "ann", despite=["comments"]) is None
    assert draft.get_field_values("hp") == {"ann": 9}


def test_a_failed_write_or_a_broken_file_loses_nothing(serve, monkeypatch):
    table = serve()
    store_sheet(draft := DraftClient(table.gm), "party", ANN)
    before, form = (table.directory / PARTY).read_bytes(), open_form(draft, "ann")

    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    settings = {"to": "party", "version": form["versions"]["party"]}
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        answer = draft.post_route("keep", creature="ann", sheet=ANN | {"hp": 3}, keep=settings)
    assert "No space" in answer.json()["error"]
    assert (table.directory / PARTY).read_bytes() == before

    (broken := table.directory / "dodge-parry-bestiary.yaml").write_text("define: [oops\n")
    assert table.gm.get("library", draft=draft.state["id"]).json()["bestiary"]["problem"]
    settings = {"to": "bestiary", "version": open_form(draft)["versions"]["bestiary"]}
    assert draft.post_route("keep", sheet=GOBLIN, keep=settings).status_code == 400
    assert broken.read_text() == "define: [oops\n"


def test_pictures_stay_in_the_folder_travel_and_keep_secrets(serve):
    table = serve()
    gm, draft = table.gm, DraftClient(table.gm)

    def upload_picture(data):
        return gm.http.post("api/token/upload", params={"name": "../../x.png"}, content=data)

    assert "not a PNG" in upload_picture(b"<svg/>").json()["error"]
    red, blue = (upload_picture(build_png(colour)).json()["picture"] for colour in ("red", "blue"))
    store_sheet(draft, "party", ANN | {"name": "../Ann", "picture": red})
    draft.apply_route("sheet", sheet=GOBLIN | {"hidden": True, "picture": blue})
    assert sorted(p.name for p in table.directory.glob("tokens/*")) == ["ann.webp", "goblin.webp"]
    assert "picture: tokens/ann.webp" in (table.directory / PARTY).read_text()
    digests = draft.get_field_values("picture")
    assert read_colour(
        gm.get("draft/token", id=draft.state["id"], picture=digests["ann"]).content
    ) == (
        1,
        0,
        0,
    )

    draft.start_fight()
    player = table.create_seat("party", "ann")
    assert digests["goblin"] not in player.get("state").text
    assert player.get("token", picture=digests["goblin"]).status_code == 404
    assert read_colour(player.get("token", picture=digests["ann"]).content) == (1, 0, 0)
    gm.post_action("gm reveal goblin")
    assert player.state["combatants"]["goblin"]["picture"] == digests["goblin"]

    sheet = gm.get("sheet/form", creature="ann").json()["values"]["sheet"]
    gm.post_change("sheet", creature="ann", sheet=sheet | {"picture": blue})
    elsewhere = serve().gm
    state = elsewhere.upload_files({"a.fight": gm.get("fights/download").content}).json()["state"]
    shown = elsewhere.get("token", picture=state["combatants"]["ann"]["picture"])
    assert read_colour(shown.content) == (0, 0, 1)


def test_a_file_names_a_picture_beside_it(tmp_path):
    (directory := tmp_path / "table").mkdir()
    for item in (tmp_path, directory):
        (item / "a.png").write_bytes(build_png("lime"))

    def load_picture_encounter(picture):
        text = f"ruleset: saga\ncombatants:\n  - {{id: a, side: s, hp: 1, picture: '{picture}'}}"
        (directory / "e.yaml").write_text(text)
        return fracas.load(directory / "e.yaml")

    assert read_colour(decode_data_url(load_picture_encounter("a.png").sheets[0].picture)) == (
        0,
        1,
        0,
    )
    for wrong in ("../a.png", tmp_path / "a.png", "b.png", "e.yaml", "data:image/webp;base64,AA"):
        with pytest.raises(FileError, match=r"e\.yaml:3: a\.picture"):
            load_picture_encounter(wrong)


def test_any_picture_is_made_small_and_then_left_as_it_is():
    noise = Image.frombytes("RGBA", (200, 200), random.Random(1).randbytes(160_000))
    noise.save(saved := io.BytesIO(), "PNG")
    small = build_thumbnail(saved.getvalue(), "noise.png")
    assert len(small) <= MAX_BYTES
    assert build_thumbnail(small, "again.webp") == small


def test_a_member_of_a_shipped_adventure_is_changed_for_all_its_fights(serve):
    table = serve()
    written = write_adventure(load_ruleset("crusade"), table.directory)
    draft = DraftClient(table.gm, "file", written.encounters[0].name)
    assert store_sheet(draft, "party", {"hp": 40}, "renegade-sniper") is None
    last = fracas.load(written.encounters[-1])
    assert [sheet.hp for sheet in last.sheets if sheet.id == "renegade-sniper"] == [40]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_party_file_as_other_editors_save_it(tmp_path, encoding, newline):
    file = LibraryFile(tmp_path, load_ruleset("saga"), "party")
    text = "\n# Héroes\nruleset: saga\ncombatants:\n  - {id: zoé, side: party, hp: 5}\n"
    file.path.write_text(text, encoding=encoding, newline=newline)
    assert (
        file.save_creature({"id": "ann", "side": "party", "hp": 1}, {}, file.compute_version())
        is None
    )
    assert list(file.read_creatures()) == ["zoé", "ann"]
    assert file.path.read_text(encoding="utf-8").startswith("# Héroes\n")
