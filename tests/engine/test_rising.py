"""A creature that comes up where another stands, and exports of a shared square."""

import pytest

import fracas
from fracas.engine.ruleset import list_ruleset_names
from fracas.errors import InputError
from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter


def start_fight(rows, ruleset="dodge-parry", at="A2"):
    combatants = [
        {"id": "ann", "side": "a", "at": "A1", "hp": 10},
        {"id": "bob", "side": "b", "at": at, "hp": 10},
    ]
    encounter = {"ruleset": ruleset, "map": {"rows": rows}, "combatants": combatants}
    return fracas.start(encounter, seed=1)


def list_squares(fight):
    return [combatant["at"] for combatant in fight.state()["combatants"].values()]


@pytest.mark.rule("board.space")
@pytest.mark.parametrize("ruleset", list_ruleset_names())
@pytest.mark.parametrize(
    ("meanwhile", "expected"),
    [
        ("place bob B2", ["A1", "B2"]),
        ("place bob A1", ["B1", "A1"]),
        ("paint wall A1", ["B1", "A2"]),
    ],
)
def test_the_fallen_rise_on_the_nearest_free_square(ruleset, meanwhile, expected):
    fallen = {"saga": "hp=0", "startroid": "hp=0 life=0", "crusade": "fatigue=9"}.get(
        ruleset, "hp=0"
    )
    healed = {"startroid": "hp=5 life=5", "crusade": "fatigue=0"}.get(ruleset, "hp=5")
    with start_fight(["...", "..."], ruleset) as fight:
        fight.act(f"gm set ann {fallen}")
        fight.act(f"gm {meanwhile}")
        fight.act(f"gm set ann {healed}")
        assert fight.scene.creatures["ann"].up
        assert list_squares(fight) == expected


@pytest.mark.rule("board.space")
def test_nobody_rises_through_a_wall():
    with start_fight([".#.", ".#.", ".#.", ".#."]) as fight:
        for ruling in ("add cy like=bob at=A3", "damage ann 99", "add di like=bob at=A1"):
            fight.act(f"gm {ruling}")
        said = [event.text for event in fight.act("gm heal ann 5")]
        assert "Ann has no room, so rises at A4" in said


def test_two_whom_the_gm_put_on_one_square_are_exported_apart():
    with start_fight(["...", "..."]) as fight:
        fight.act("gm place bob A1", force=True)
        text = export_encounter(fight.scene)
    assert text.startswith("# bob could not start at A1, so is at B1.\n")
    assert [sheet.at for sheet in read_encounter(text).sheets] == [(0, 0), (1, 0)]


def test_a_map_with_no_room_is_not_exported():
    with start_fight([".", "."]) as fight:
        for ruling in ("damage ann 99", "add cy like=bob at=A1", "heal ann 5"):
            fight.act(f"gm {ruling}")
        with pytest.raises(InputError, match="no free square for"):
            export_encounter(fight.scene)
