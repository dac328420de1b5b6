"""Talents and qualities that are not stock, each written from the manual's words alone."""

from contextlib import nullcontext

import pytest
import yaml
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FAR,
    FRAG,
    GUN,
    MISS,
    SWORD,
    assert_refused,
    build_encounter,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_target_number,
    list_target_numbers,
    take_action,
)

import fracas
from fracas.engine.choices.listing import iter_player_choices

cases = pytest.mark.parametrize

DEFINE = yaml.safe_load("""
traits:
  unreliable: {modifiers: [{to: jam, most: 91}]}
  overheats:
    modifiers: [{to: jam, most: 91}]
    triggers: [{"on": jam, effects: [{to: self, damage: weapon_dice, type: energy}]}]
  snare:
    triggers:
      - {"on": hit, effects: [{test: {name: agility, bonus: -10 * rank}, failure: [snared]}]}
  shocking:
    triggers:
      - "on": wound
        effects:
          - test: toughness
            failure:
              - {counter: fatigue, by: 1}
              - {condition: stunned, turns: 2, when: {if: degrees >= 3}}
  crippling: {triggers: [{"on": wound, effects: [crippled]}]}
  scatter:
    modifiers:
      - {to: attack, value: 10, when: {range: [point-blank, short]}}
      - {to: damage, value: 3, when: {range: point-blank}}
      - {to: damage, value: -3, when: {range: [normal, long, extreme]}}
  maximal:
    opt_in: true
    modifiers:
      - {to: damage, value: 1d10}
      - {to: range, value: 10}
      - {to: pen, value: 2}
      - {to: ammunition, times: 3}
      - {to: blast, value: 2}
  recharge:
    triggers:
      - "on": attack
        effects:
          - {to: self, until: end, modifiers: [{to: attack, deny: true, when: {trait: recharge}}]}
  power-field:
    triggers:
      - "on": parry
        effects: &shatter
          - test: {dice: d100, dc: 26}
            success: [{modifiers: [{to: retrieval, deny: true}], until: this-turn, disarm: true}]
      - {"on": parried, effects: *shatter}
  warp: {modifiers: [{to: armor, of: opponent, times: 0}, {to: cover, of: opponent, times: 0}]}
talents:
  true-grit: {modifiers: [{to: critical-damage, value: -tb, least: 1}]}
  deadeye-shot: {modifiers: [{to: attack, value: 10, when: {mode: called, kind: ranged}}]}
  sure-strike: {modifiers: [{to: attack, value: 10, when: {mode: called, kind: melee}}]}
  berserk-charge: {modifiers: [{to: attack, value: 10, when: {mode: charge}}]}
  hard-target: {modifiers: [{to: defense, value: 20, when: {kind: ranged, condition: running}}]}
  marksman: {modifiers: [{to: attack, ignore: [long-range, extreme-range]}]}
  double-team: {modifiers: [{to: attack, value: 10, when: {facts: {circumstance: ganging}}}]}
  rapid-reload: {modifiers: [{to: reload, times: 1/2}]}
  lightning-reflexes: {modifiers: [{to: initiative, roll_twice: better}]}
  nerves-of-steel: {modifiers: [{to: pinning, roll_twice: better}]}
  frenzy: {action: {cost: full, effects: [{modifiers: [{to: ws, value: 10}, {to: s, value: 10}]}]}}
  smite:
    action:
      {cost: half, target: enemy, effects: [{attack: {test: wp, against: t, damage: 1d10}}]}
conditions:
  snared:
    modifiers: [{to: move, deny: true}]
    action: {cost: full, effects: [{test: strength, success: [{remove: snared}]}]}
  pacified: {modifiers: [{to: attack, deny: true}]}
  blunted: {modifiers: [{to: attack, deny: true, when: {weapon: sword}}]}
  crippled:
    triggers: [{"on": turn-end, when: {if: half_actions == 0}, effects: [{damage: 2}]}]
""")


def start_homebrew(a=(), b=(), *more, **settings):
    return fracas.start(build_encounter(a, b, *more, define=DEFINE, **settings), seed=1)


def build_armed_sheet(weapon, *qualities, **sheet):
    return {"weapons": [weapon | {"qualities": list(qualities)}], **sheet}


AFAR = {"at": FAR}


@cases(("roll", "jammed"), [(90, ()), (91, ("gun",))])
def test_unreliable(roll, jammed):
    shot = start_homebrew(build_armed_sheet(GUN, "unreliable"), AFAR)
    take_action(shot, "a attack b", roll)
    assert get_creature(shot, "a").jammed == jammed


def test_overheats():
    shot = start_homebrew(build_armed_sheet(GUN, "overheats", armor=2), AFAR)
    take_action(shot, "a attack b", 91, 9)
    assert get_hp_lost(shot, "a") == 9 - 2 - 3


def test_snare():
    shot = start_homebrew(build_armed_sheet(GUN, "snare(1)"), AFAR)
    take_action(shot, "a attack b", 25, 1, 21)
    take_action(shot, "a end")
    with assert_refused("homebrew.modifier"):
        shot.act("b move H4")
    take_action(shot, "b use snared", 30)
    assert get_conditions(shot, "b") == []


@cases(("roll", "left"), [(30, []), (49, ["fatigued"]), (50, ["stunned", "fatigued"])])
def test_shocking(roll, left):
    blow = start_homebrew(build_armed_sheet(SWORD, "shocking"))
    take_action(blow, "a attack b", 25, 1, roll)
    assert get_conditions(blow, "b") == left


@cases(("action", "damage"), [("b aim", 1), ("b aim full", 3)])
def test_crippling(action, damage):
    blow = start_homebrew(build_armed_sheet(SWORD, "crippling"))
    take_action(blow, "a attack b", 25, 1)
    for item in ("a end", action, "b end"):
        take_action(blow, item)
    assert get_hp_lost(blow) == damage


@cases(("at", "number", "damage"), [("E3", 90, 8), ("F3", 70, 5), (FAR, 50, 2)])
def test_scatter(at, number, damage):
    shot = start_homebrew(build_armed_sheet(GUN, "scatter"), {"at": at})
    assert list_target_numbers(take_action(shot, "a attack b", 25, 5)) == [number]
    assert get_hp_lost(shot) == damage


def test_maximal():
    shot = start_homebrew(build_armed_sheet(GUN, "maximal"), AFAR | {"armor": 2})
    assert any("aximal" in choice.label for choice in iter_player_choices(shot.scene, "a"))
    assert list_target_numbers(take_action(shot, "a attack b with=maximal", 25, 5, 4)) == [60]
    assert (get_hp_lost(shot), get_creature(shot, "a").ammo) == (9, (("gun", 27),))


@cases(("how", "damage"), [("", 0), ("with=maximal", 4)])
def test_maximal_widens_a_blast(how, damage):
    shot = start_homebrew(
        build_armed_sheet(GUN | {"blast": 1}, "maximal"), AFAR, build_enemy("c", "K3")
    )
    shot.act(f"a attack b {how}", dice=[25, 2, 2] if how else [25, 2], react="never")
    assert get_hp_lost(shot, "c") == damage


@cases("owner", ["a", "b"])
def test_a_power_field_destroys_the_other_weapon(owner):
    sheets = [
        build_armed_sheet(SWORD, *(["power-field"] if item == owner else [])) for item in "ab"
    ]
    blow = start_homebrew(sheets[0], sheets[1] | {"skills": {"parry": 0}})
    take_action(blow, "a attack b", 25, 5, 26, react="always")
    assert [get_creature(blow, item).primary for item in "ab"] == [
        "sword" if item == owner else None for item in "ab"
    ]
    assert get_creature(blow, "b" if owner == "a" else "a").lost == ("sword",)


def test_recharge():
    shot = start_homebrew(build_armed_sheet(GUN, "recharge"), AFAR)
    take_action(shot, "a attack b", MISS)
    take_action(shot, "a end")
    take_action(shot, "b end")
    with assert_refused("homebrew.effect"):
        shot.act("a attack b")
    for item in ("a end", "b end"):
        take_action(shot, item)
    take_action(shot, "a attack b", MISS)


@cases("action", ["a attack b", "a knock-down b", "a grapple b", "a grapple c mode=charge"])
def test_a_denied_attack_is_refused_in_every_form(action):
    start_homebrew({}, {}, build_enemy("c", "C8")).act(action)
    with assert_refused("homebrew.modifier"):
        start_homebrew({"conditions": ["pacified"]}, {}, build_enemy("c", "C8")).act(action)


@cases(
    ("conditions", "made"),
    [([], ["with the sword"]), (["blunted"], ["unarmed"]), (["pacified"], [])],
)
def test_a_free_attack_is_made_only_in_a_way_that_is_not_denied(conditions, made):
    events = start_homebrew({}, {"weapons": [SWORD], "conditions": conditions}).act("a move A3")
    headings = [event.text for event in events if event.kind == "action"]
    assert headings[1:] == [f"B attacks A {settings}" for settings in made]


@cases(("qualities", "shots"), [((), 2), (("recharge",), 1)])
def test_overwatch_does_not_fire_a_gun_that_is_recharging(qualities, shots):
    watch = start_homebrew(
        build_armed_sheet(GUN, *qualities), AFAR, build_enemy("c", "J3"), overwatch_pins_zone=False
    )
    watch.act("a overwatch H3 trigger=call")
    watch.act("a trigger b", dice=[MISS], react="never")
    with nullcontext() if shots == 2 else assert_refused("cr.overwatch"):
        watch.act("a trigger c", dice=[MISS], react="never")
    assert get_creature(watch, "a").ammo == (("gun", GUN["clip"] - shots),)


def test_a_warp_weapon_passes_armour_and_cover():
    shot = start_homebrew(
        build_armed_sheet(GUN, "warp"), AFAR | {"armor": 9}, rows=build_rows(G3="%")
    )
    take_action(shot, "a attack b", 25, 5)
    assert get_hp_lost(shot) == 5


@cases(("damage", "critical"), [(12, 1), (17, 4)])
def test_true_grit(damage, critical):
    hurt = start_homebrew({}, {"hp": 10, "talents": ["true-grit"]})
    hurt.act(f"gm damage b {damage}")
    assert get_creature(hurt, "b").critical == critical


@cases(
    ("talent", "weapon", "at", "action", "more"),
    [
        ("deadeye-shot", GUN, FAR, "a attack b location=head", 10),
        ("deadeye-shot", SWORD, "D3", "a attack b location=head", 0),
        ("sure-strike", SWORD, "D3", "a attack b location=left-leg", 10),
        ("berserk-charge", SWORD, FAR, "a charge b", 10),
        ("berserk-charge", SWORD, "D3", "a attack b", 0),
        ("marksman", GUN | {"range": 2}, FAR, "a attack b", 10),
        ("double-team", SWORD, "D3", "a attack b add=ganging", 10),
        ("double-team", SWORD, "D3", "a attack b", 0),
    ],
)
def test_talents_that_add_to_an_attack(talent, weapon, at, action, more):
    plain, trained = (
        start_homebrew(build_armed_sheet(weapon, talents=item), {"at": at})
        for item in ([], [talent])
    )
    assert get_target_number(trained, action) - get_target_number(plain, action) == more


def test_hard_target():
    b = AFAR | {"talents": ["hard-target"]}
    assert get_target_number(start_homebrew(build_armed_sheet(GUN), b)) == 50
    assert (
        get_target_number(start_homebrew(build_armed_sheet(GUN), b | {"conditions": ["running"]}))
        == 10
    )


@cases(("reload", "left"), [({}, 1), ({"reload": "half"}, 2), ({"reload_actions": 2}, 0)])
def test_rapid_reload(reload, left):
    shot = start_homebrew(
        build_armed_sheet(GUN | reload, talents=["rapid-reload"], now={"ammo": {"gun": 0}}), AFAR
    )
    take_action(shot, "a reload")
    assert (len(get_creature(shot, "a").actions), get_creature(shot, "a").ammo) == (left, ())


def test_lightning_reflexes():
    data = build_encounter({"initiative": None, "talents": ["lightning-reflexes"]}, define=DEFINE)
    assert get_creature(fracas.start(data, dice=[2, 9]), "a").initiative == 12


def test_nerves_of_steel():
    shot = start_homebrew(build_armed_sheet(GUN), AFAR | {"talents": ["nerves-of-steel"]})
    take_action(shot, "a suppress b", MISS, 90, 10)
    assert get_conditions(shot, "b") == []


def test_frenzy_raises_a_characteristic_and_its_bonus():
    blow = start_homebrew(build_armed_sheet(SWORD, talents=["frenzy"]))
    for item in ("a use frenzy", "a end", "b end"):
        take_action(blow, item)
    assert list_target_numbers(take_action(blow, "a attack b", 60, 5)) == [60]
    assert get_hp_lost(blow) == 6


@cases(("dice", "damage"), [((5, 25, 8), 5), ((25, 5), 0)])
def test_a_power_that_is_opposed(dice, damage):
    bolt = start_homebrew({"talents": ["smite"]}, AFAR)
    take_action(bolt, "a use smite b", *dice)
    assert get_hp_lost(bolt) == damage


def test_only_what_nothing_reads_is_warned_of():
    read = ["tearing", "reliable", "spray", "proven(2)", "flame"]
    a = build_armed_sheet(
        GUN, *read, "unreliable", talents=["ambidextrous"], items=["stimm", "helmet"]
    )
    a["weapons"] += [SWORD | {"qualities": ["balanced", "unbalanced", "unwieldy"]}, FRAG]
    define = {"maneuvers": [{"id": "stimm", "effects": [{"heal": 1}]}]}
    (warning,) = fracas.load(build_encounter(a, define=define)).warnings
    assert "'unreliable'" in warning.message


def test_called_shots_are_offered_to_every_location():
    labels = [
        choice.label
        for choice in iter_player_choices(start_homebrew(build_armed_sheet(GUN), AFAR).scene, "a")
    ]
    for place in ("head", "body", "left arm", "right arm", "left leg", "right leg"):
        assert any(f"Gun, called shot to the {place}" in label for label in labels)


def test_the_label_of_outnumbering_follows_its_odds():
    events = take_action(
        start_homebrew(build_armed_sheet(SWORD), ganging_odds=4), "a attack b add=ganging", MISS
    )
    assert "10 four to one" in "".join(map(str, events))


def test_a_wrested_weapon_is_named_without_its_owner():
    blow = start_homebrew(
        {"now": {"taken": ["b.gun"], "primary": "b.gun"}}, build_armed_sheet(GUN) | AFAR
    )
    words = [str(event) for event in take_action(blow, "a attack b", MISS)]
    words += [choice.label for choice in iter_player_choices(blow.scene, "a")]
    words += map(str, blow.scene.ruleset.describe(blow.scene, get_creature(blow, "a")).values())
    words += map(str, take_action(blow, "a drop"))
    assert "fires the gun" in words[0]
    assert not [word for word in words if "b.gun" in word.casefold()]
