"""Previews against hand arithmetic, and against what then happens."""

import pytest
from web.tables import build_duel, build_standoff

import fracas
from fracas.analysis.preview import Previews


def build_previews(encounter, *actions, side=None):
    fight = fracas.start(encounter, seed=1)
    for action in actions:
        fight.act(action)
    return Previews(fight.scene, side)


def list_modifiers(row):
    return [(modifier["value"], modifier["label"]) for modifier in row["modifiers"]]


def test_an_attack_has_its_odds_and_every_modifier():
    shown = build_previews(build_duel()).preview_action("mira attack orc bonus=-1")
    orc = shown["odds"]["targets"]["orc"]
    # +4 against 13 needs a 9.
    assert orc["hit"] == pytest.approx(0.6)
    assert orc["damage"] == pytest.approx({"0": 0.4} | {str(n): 0.6 / 8 for n in range(3, 11)})
    attack, defence, damage = shown["sums"]
    assert list_modifiers(attack) == [("3", "attack"), ("2", "Strength"), ("−1", "situational")]
    assert (attack["dice"], attack["total"]) == ("d20", "4")
    assert (defence["label"], defence["who"], defence["total"]) == ("Dodge", "orc", "13")
    assert (damage["dice"], list_modifiers(damage)) == ("d8", [("2", "Strength")])


def test_odds_that_take_too_long_are_left_out_and_the_rest_is_not():
    shown = build_previews(build_duel()).preview_action("mira special D2", seconds=-1)
    assert (shown["odds"], shown["caught"]) == (None, ["orc"])


def test_a_player_gets_only_their_own_attack_roll():
    shown = build_previews(build_duel(), side="party").preview_action("mira attack orc")
    assert [(row["who"], row["total"]) for row in shown["sums"]] == [("mira", "5")]
    assert "odds" not in shown


def test_an_area_names_its_squares_and_who_is_caught():
    shown = build_previews(build_duel()).preview_action("mira special D2")
    assert sorted(shown["area"]) == [column + row for column in "CDE" for row in "123"]
    assert shown["caught"] == ["orc"]


@pytest.mark.parametrize("side", [None, "warband"])
def test_a_blast_is_shown_where_it_is_aimed(side):
    asked = build_previews(fracas.example("crusade"), "gm turn renegade", side=side)
    shown = asked.preview_action("renegade attack F2 weapon=frag", seconds=-1)
    area = shown["area"]
    assert "scatter" not in [row["label"] for row in shown["sums"]]
    # Three metres each way along its row.
    assert {square for square in area if square[1:] == "2"} == {f"{c}2" for c in "CDEFGHI"}


def test_a_number_that_follows_from_the_dice_is_not_shown_as_fixed():
    rows = build_previews(fracas.example("crusade")).preview_action("renegade attack guard-1")[
        "sums"
    ]
    assert [row["dice"] for row in rows[:2]] == ["d100", "d10+3"]
    wound = next(row for row in rows if ("−4", "armour") in list_modifiers(row))
    assert (wound["modifiers"][0]["value"], wound["total"]) == (None, None)


def test_reach_is_the_speed_and_shrinks_to_nothing_once_spent():
    reach = build_previews(build_duel() | {"options": {"diagonals": "one"}}).preview_creature(
        "mira"
    )["reach"]
    assert sorted(reach) == sorted({c + r for c in "ABCDEFGH" for r in "1234"} - {"B2", "C2"})
    assert (
        build_previews(build_duel(), "mira move A1", "mira move A2").preview_creature("mira")[
            "reach"
        ]
        == []
    )


def test_a_creature_that_waits_is_shown_as_on_its_turn():
    asked = build_previews(build_duel())
    shown = asked.preview_action("orc attack mira")
    assert shown["afresh"]
    # +0 against her Dodge of 10.
    assert shown["odds"]["targets"]["mira"]["hit"] == pytest.approx(0.55)
    assert "I2" in asked.preview_creature("orc")["reach"]


def test_a_square_is_marked_just_when_moving_there_provokes():
    fight = fracas.start(build_standoff(), seed=1)
    fight.act("gm place rey B4")
    shown = Previews(fight.scene).preview_creature("rey")
    provoked = []
    for square in shown["reach"]:
        fight.act(f"rey move {square}", react="ask")
        provoked += [square] * bool(fight.question)
        fight.undo()
    assert shown["provoking"] == provoked
    assert "F4" in provoked
    assert "D4" not in provoked


def test_withdrawing_does_not_provoke():
    asked = build_previews(build_standoff())
    assert asked.preview_action("rey move B4")["provokes"] == [{"at": "D4", "by": ["guard"]}]
    assert asked.preview_action("rey withdraw B4")["provokes"] == []


def test_a_refusal_names_its_rule():
    asked = build_previews(build_duel(), "mira move F2")
    assert asked.preview_action("mira attack orc")["refusal"]["rule"] == "dp.weapon"
    useful = [
        verb["name"] for verb in asked.preview_creature("mira")["verbs"] if not verb["refusal"]
    ]
    assert useful == ["move", "special", "surrender", "end"]


def test_a_threshold_is_not_shown_as_an_earlier_shot_left_it():
    shown = build_previews(fracas.example("saga")).preview_action(
        "gunner autofire trooper-1 shots=5", -1
    )
    assert [row["label"] for row in shown["sums"]] == ["attack", "Reflex", "damage"]


def test_a_verb_that_declares_no_purpose_leads_with_the_actors_own_change():
    scene = build_previews(fracas.example("crusade"), "gm turn renegade")
    # Agility 38, and −20 for an untrained skill.
    lead = {"who": "renegade", "text": "to end up hiding", "chance": pytest.approx(0.18)}
    assert scene.preview_action("renegade hide")["odds"]["lead"] == lead


def test_a_player_is_not_told_how_far_an_enemy_can_move():
    with pytest.raises(fracas.InputError, match=r"side|play"):
        build_previews(build_duel(), side="party").preview_reach("orc move A1")


def test_a_distant_square_is_marked_risky_if_the_way_to_it_provokes():
    encounter = build_standoff() | {"map": {"rows": ["." * 30] * 30}}
    encounter["combatants"][0] |= {"at": "O15", "speed": 14}
    encounter["combatants"][1] |= {"at": "P15"}
    reach = build_previews(encounter).preview_reach("rey move A1")
    squares = {square for band in reach["bands"] for square in band["squares"]}
    assert len(squares) > 300
    assert set(reach["risky"]) == squares  # Every way starts by leaving the guard's reach.


@pytest.mark.parametrize(("square", "is_allowed"), [("B1", True), ("A1", False)])
def test_an_attack_is_not_barred_if_a_door_is_its_only_target(square, is_allowed):
    encounter = build_standoff() | {"map": {"rows": "..+..."}}
    for combatant, at in zip(encounter["combatants"], (square, "F1"), strict=True):
        combatant["at"] = at
    choices = build_previews(encounter).preview_creature("rey")["choices"]
    attack = next(choice for choice in choices if choice["verb"] == "attack")
    assert (attack["refusal"] is None) == is_allowed
