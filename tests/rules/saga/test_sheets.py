"""Sheets as files and the GM write them, and homebrew."""

from fractions import Fraction

import pytest
from common import get_conditions, get_creature, get_creature_view
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    compute_odds,
    get_defense,
    measure_attack_bonus,
    measure_damage,
    start_duel,
    to_d20_chance,
)

import fracas
from fracas.errors import InputError

LOADED = GUN | {"magazine": 10}


@pytest.mark.parametrize(
    ("encounter", "message"),
    [
        (build_duel({"weapons": [{"id": "club"}]}), "needs damage"),
        (build_duel(build_armed_sheet(SWORD, autofire=3)), "kind: ranged"),
        (build_duel(build_armed_sheet(GUN, bands=[6, 4, 8, 9])), "nearest first"),
        (build_duel(build_armed_sheet(GUN, area={"cone": 2, "line": 3})), "one of burst"),
        (build_duel({"limbs": ["tail"]}), "head, arm or leg"),
        (build_duel({"now": {"track": 6}}), "track"),
        (build_duel({"now": {"held": "swrod"}}), "did you mean 'sword'"),
        (build_duel(build_armed_sheet(LOADED, {"now": {"ammo": {"gun": -1}}})), "whole numbers"),
        (
            build_duel(options={"injury_table": [{"to": 20}, {"from": 20}]}),
            "two rows hold the total 20",
        ),
        (
            build_duel(define={"maneuvers": [{"id": "feint", "defense": "dodge"}]}),
            "reflex, fortitude",
        ),
    ],
)
def test_faults_are_explained(encounter, message):
    with pytest.raises(InputError, match=message):
        fracas.load(encounter)


@pytest.mark.parametrize("text", ["ammo=3", "ammo={gun: 3}", "ammo={Gun: +3}"])
def test_the_gm_sets_ammunition(text):
    match = start_duel({"weapons": [SWORD, LOADED]})
    match.act(f"gm set a {text}")
    assert get_creature(match, "a").ammo == (("gun", 3),)
    match.act("a attack b weapon=gun")
    assert get_creature_view(match, "a")["stats"]["gun"] == "2 of 10 left"


@pytest.mark.parametrize(
    "text", ["ammo={gnu: 3}", "held=axe", "limb_tracks={tail: 1}", "limb_tracks=2"]
)
def test_the_gm_cannot_set_what_is_not_there(text):
    with pytest.raises(InputError, match=r"has no|by name"):
        start_duel(build_armed_sheet(LOADED)).act(f"gm set a {text}")


def test_an_edited_sheet_keeps_what_still_fits():
    match = start_duel({"weapons": [SWORD, LOADED], "now": {"ammo": 4, "limb_tracks": {"head": 1}}})
    match.act(
        "gm set a limbs=[left-arm] weapons=[{id: gun, kind: ranged, damage: 2d6, magazine: 8}]"
    )
    assert (get_creature(match, "a").held, get_conditions(match, "a")) == ("gun", [])
    assert get_creature_view(match, "a")["stats"]["gun"] == "4 of 8 left"


@pytest.mark.rule("saga.track")
def test_the_gm_s_damage_ignores_dr_and_meets_the_threshold():
    match = start_duel(None, {"dr": 5, "threshold": 7})
    match.act("gm damage b 7")
    assert (get_creature(match).hp, get_creature(match).track) == (93, 1)


@pytest.mark.rule("saga.limb")
def test_the_gm_can_force_what_the_rules_refuse():
    match = start_duel(build_armed_sheet(SWORD), {"at": "H2"})
    match.act("a end")
    match.act("a autofire b shots=2 limb=head", dice=[18, 3, 1], force=True)
    assert get_creature(match).hp == 97


def define_bonus(to, value=2, **more):
    return {"bonuses": [{"to": to, "value": value} | more]}


@pytest.mark.rule("homebrew.modifier")
def test_every_number_takes_bonuses():
    assert measure_attack_bonus(start_duel(define_bonus("attack"))) == 2
    assert measure_attack_bonus(start_duel(define_bonus("attack", when={"kind": "ranged"}))) == 0
    assert measure_attack_bonus(start_duel(define_bonus("maneuver")), "a maneuver b kind=trip") == 2
    assert measure_attack_bonus(start_duel(define_bonus("maneuver"))) == 0
    assert get_defense(start_duel(None, define_bonus("reflex"))) == 12
    assert measure_damage(start_duel(define_bonus("damage"), define_bonus("dr", 3)), [10, 4]) == 3
    assert (
        get_creature_view(start_duel(None, define_bonus("threshold")))["stats"]["threshold"] == 52
    )
    assert (
        get_creature_view(start_duel(None, define_bonus("fortitude") | {"threshold": None}))[
            "stats"
        ]["threshold"]
        == 12
    )
    match = start_duel(define_bonus("speed", 1))
    match.act("a move B9")
    assert get_creature_view(match, "a")["at"] == "B9"


@pytest.mark.rule("homebrew.modifier")
def test_bonuses_of_one_type_do_not_add():
    both = [{"to": "attack", "value": value, "type": "morale"} for value in (1, 2)]
    assert measure_attack_bonus(start_duel({"bonuses": both})) == 2


@pytest.mark.rule("saga.damage", "saga.force")
def test_a_power_takes_only_the_bonuses_that_ask_for_it():
    adept = {"powers": [{"id": "zap", "damage": "1d6"}]}
    assert measure_damage(start_duel(adept | define_bonus("damage")), [10, 4], "a force b") == 4
    assert (
        measure_damage(
            start_duel(adept | define_bonus("damage", when={"kind": "force"})), [10, 4], "a force b"
        )
        == 6
    )
    assert measure_attack_bonus(start_duel(adept | define_bonus("use-the-force")), "a force b") == 2


@pytest.mark.rule("homebrew.effect", "saga.autofire")
def test_a_volley_s_threats_still_set_off_triggers():
    feat = {"id": "knockdown", "triggers": [{"on": "critical", "effects": ["prone"]}]}
    gunner = build_armed_sheet(GUN, {"feats": ["knockdown"]}, autofire=2)
    result = compute_odds(build_duel(gunner, define={"feats": [feat]}), "a autofire b")
    assert result.conditions["prone"] == 1 - to_d20_chance(19) ** 2


@pytest.mark.rule("homebrew.effect", "saga.damage")
def test_an_effect_s_damage_meets_dr():
    burning = build_armed_sheet(SWORD, damage=1, crit=20, effects=[{"damage": 5}])
    assert compute_odds(build_duel(burning, {"dr": 2})).damage == {
        0: Fraction(9, 20),
        3: to_d20_chance(11),
    }
