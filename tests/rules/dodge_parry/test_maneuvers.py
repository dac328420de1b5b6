"""Maneuvers, conditions and the turn."""

from fractions import Fraction

import pytest
from common import capture_refusal_rule, get_creature_view
from rules.dodge_parry.duels import BOW, RAPIER, SWORD, build_duel, get_min_face, start_duel

import fracas

rule = pytest.mark.rule
TRIP = "a maneuver b kind=trip"


@rule("dp.maneuver", "dp.maneuver-kinds")
@pytest.mark.parametrize(("kind", "condition"), [("trip", "prone"), ("grapple", "grappled")])
def test_a_maneuver_rolls_as_an_attack_and_imposes_a_condition(kind, condition):
    for face, conditions in ((9, [condition]), (8, [])):
        played = start_duel({"attack": 1, "str": 2}, {"str": 2})
        played.act(f"a maneuver b kind={kind}", dice=[face])
        assert (get_creature_view(played)["hp"], get_creature_view(played)["conditions"]) == (
            30,
            conditions,
        )


@rule("dp.maneuver")
def test_a_maneuver_needs_reach_and_takes_the_attack():
    assert capture_refusal_rule(start_duel({"weapons": [BOW]}, {"at": "C1"}), TRIP) == "dp.maneuver"
    played = start_duel({"weapons": [SWORD | {"reach": 2}]}, {"at": "C1"})
    played.act(TRIP)
    assert capture_refusal_rule(played, "a attack b") == "dp.turn"


@rule("dp.best-ability")
@pytest.mark.parametrize(
    ("weapons", "face"), [([RAPIER], 6), ([SWORD, RAPIER], 9), ([BOW], 9), ([], 9)]
)
def test_a_maneuver_uses_the_held_melee_weapons_ability(weapons, face):
    assert get_min_face(build_duel({"str": 1, "dex": 4, "weapons": weapons}), TRIP) == face


@rule("dp.maneuver-kinds")
def test_a_grapple_lasts_until_an_escape_succeeds():
    played = start_duel(
        {"str": 3}, {"str": 1}, {"id": "weakling", "side": "red", "at": "C1", "str": -5}
    )
    played.act("a maneuver b kind=grapple", dice=[20])
    played.act("a end")
    assert capture_refusal_rule(played, "b move B3") == "dp.conditions"
    assert capture_refusal_rule(played, "b escape weakling") == "dp.maneuver-kinds"
    played.act("b escape", dice=[11])
    assert get_creature_view(played)["conditions"] == ["grappled"]
    played.undo()
    played.act("b escape", dice=[12])
    assert get_creature_view(played)["conditions"] == []
    played.act("b move B3")
    assert capture_refusal_rule(start_duel(), "a escape") == "dp.maneuver-kinds"


@rule("dp.maneuver-kinds")
def test_a_grapple_from_the_file_is_held_by_an_enemy_beside_it():
    def compute_grapple_chance(data, action):
        return fracas.odds(data, action).targets["a"].conditions.get("grappled", 0)

    data = build_duel({"conditions": ["grappled"]}, {"str": 3}, {"id": "c", "at": "A2"})
    assert (
        compute_grapple_chance(data, "a escape")
        == compute_grapple_chance(data, "a escape b")
        == Fraction(12, 20)
    )
    assert compute_grapple_chance(data, "a escape c") == Fraction(9, 20)
    assert (
        compute_grapple_chance(build_duel({"conditions": ["grappled"]}, {"at": "C1"}), "a escape")
        == 0
    )


@rule("dp.maneuver-kinds")
def test_disarm_drops_the_weapon():
    played = start_duel()
    played.act("a maneuver b kind=disarm", dice=[10])
    assert played.state()["marks"] == [{"kind": "dropped", "at": "B1", "label": "sword"}]
    played.act("a end")
    assert capture_refusal_rule(played, "b attack a") == "dp.weapon"
    played.act("b pick-up")
    assert get_creature_view(played)["stats"]["holds"] == "sword"
    assert get_creature_view(played)["actions"] == ["attack"]
    assert (
        capture_refusal_rule(start_duel({}, {"weapons": []}), "a maneuver b kind=disarm")
        == "dp.maneuver-kinds"
    )


@rule("dp.maneuver-kinds")
@pytest.mark.parametrize(
    ("face", "top", "at"),
    [
        (10, {}, "C1"),
        (9, {}, "B1"),
        (10, {"rows": "..#"}, "B1"),
        (10, {"rows": ".."}, "B1"),
        (10, {"options": {"shove_squares": 3}}, "E1"),
    ],
)
def test_shove(face, top, at):
    played = start_duel(**top)
    played.act("a maneuver b kind=shove", dice=[face])
    assert get_creature_view(played)["at"] == at


@rule("dp.maneuver-kinds")
def test_an_encounter_defines_more_maneuvers():
    feint = {"id": "feint", "action": "move", "defense": "dodge", "uses": 1}
    feint |= {"effects": [{"condition": "off-guard", "until": "this-turn", "damage": 2}]}
    b, define = {"str": 5, "dex": 1, "shield": "heavy"}, {"maneuvers": [feint]}
    assert get_min_face(build_duel({}, b, define=define), "a maneuver b kind=feint") == 11
    played = start_duel({}, b, define=define)
    played.act("a maneuver b kind=feint", dice=[11])
    played.act("a attack b", dice=[11, 5])
    played.act("a end")
    assert (get_creature_view(played)["hp"], get_creature_view(played)["conditions"]) == (23, [])
    played.act("b end")
    assert capture_refusal_rule(played, "a maneuver b kind=feint") == "homebrew.uses"
    for field, message in (("action", "attack or move"), ("defense", "dodge or parry")):
        with pytest.raises(fracas.FileError, match=message):
            start_duel(define={"maneuvers": [feint | {field: "swift"}]})


@rule("dp.conditions")
def test_prone_attacks_at_minus_two():
    prone = {"conditions": ["prone"]}
    assert get_min_face(build_duel(prone)) == get_min_face(build_duel(prone), TRIP) == 12
    assert get_min_face(build_duel(prone, options={"prone_penalty": -4})) == 14
    assert get_min_face(build_duel({"conditions": ["grappled", "off-guard"]})) == 10


@rule("dp.conditions")
@pytest.mark.parametrize("first", ["a move A2", "a attack b"])
@pytest.mark.parametrize("second", ["a move B2", "a attack b"])
def test_staggered_acts_once(first, second):
    played = start_duel({"conditions": ["staggered"]})
    played.act(first)
    assert capture_refusal_rule(played, second) == "dp.conditions"


@rule("dp.conditions")
@pytest.mark.parametrize(("speed", "last", "beyond"), [(6, "A4", "A5"), (5, "A3", "A4")])
def test_slowed_has_half_speed(speed, last, beyond):
    played = start_duel({"conditions": ["slowed"], "speed": speed})
    assert capture_refusal_rule(played, f"a move {beyond}") == "dp.conditions"
    played.act(f"a move {last}")


@rule("dp.turn")
def test_initiative_is_a_d20_and_dexterity():
    data = build_duel({"dex": 1}, {"dex": 4})
    for combatant in data["combatants"]:
        del combatant["initiative"]
    assert fracas.start(data, dice=[12, 9]).state()["order"] == ["a", "b"]
    played = fracas.start(data, dice=[12, 10])
    assert (played.state()["order"], get_creature_view(played)["initiative"]) == (["b", "a"], 14)
    with pytest.raises(fracas.InputError, match="a d10 cannot show 12"):
        fracas.start(data | {"options": {"initiative_die": "1d10"}}, dice=[12, 9])


@rule("dp.turn")
@pytest.mark.parametrize(
    ("taken", "refused"),
    [
        (["move A2", "attack b"], "move A1"),
        (["attack b", "move A2"], "move A1"),
        (["move A2", "move A1"], "attack b"),
        (["attack b"], "attack b"),
        (["stand", "move A2"], "attack b"),
        (["stand", "attack b"], "move A2"),
    ],
)
def test_a_turn_is_a_move_and_an_attack_or_two_moves(taken, refused):
    played = start_duel({"conditions": ["prone"]})
    for action in taken:
        played.act(f"a {action}")
    assert capture_refusal_rule(played, f"a {refused}") == "dp.turn"
    assert get_creature_view(played, "a")["conditions"] == ([] if "stand" in taken else ["prone"])


@rule("dp.turn", "board.diagonals")
@pytest.mark.parametrize(
    ("options", "last", "beyond"), [({}, "E5", "F6"), ({"diagonals": "one"}, "G7", "H8")]
)
def test_diagonals_alternate(options, last, beyond):
    played = start_duel({}, {"at": "Z1"}, options=options)
    assert capture_refusal_rule(played, f"a move {beyond}") == "board.move"
    played.act(f"a move {last}")
