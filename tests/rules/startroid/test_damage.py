"""Damage, resistance, stacking and critical hits."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    GUN,
    HP,
    assert_refused,
    build_bonus,
    build_red_sheet,
    define_power,
    measure_damage,
    measure_losses,
    start_fight,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

SCORES = {"str": 1, "dex": 2, "con": 3, "wis": 4, "int": 5}
TYPES = ["pierce", "explosive", "void", "psionic", "anima"]
FIRE = {"type": "anima", "tags": ["fire"]}
FLAMMABLE = {"int": 3, "vulnerabilities": [{"type": "anima", "tag": "fire", "value": -5}]}


@rule("st.resistance")
@cases("kind, score", list(zip(TYPES, SCORES.values(), strict=True)))
def test_each_type_meets_its_own_resistance(kind, score):
    assert measure_damage(start_fight({}, SCORES, gun={"type": kind})) == 10 - score
    sheet = SCORES | {"armor": {kind[:3]: 2}, "bonuses": [build_bonus(kind[:3], 1)]}
    assert measure_damage(start_fight({}, sheet, gun={"type": kind[:3].upper()})) == 7 - score
    other = TYPES[score % 5]
    assert measure_damage(start_fight({}, sheet, gun={"type": other})) == 10 - (score % 5 + 1)


@rule("st.resistance")
@cases("level, half", [(1, 0), (2, 1), (3, 1), (4, 2)])
def test_half_the_level_rounds_down(level, half):
    assert measure_damage(start_fight({}, {"level": level})) == 10 - half


@rule("st.bonuses")
@cases("kind", ["armor", "enhancement", "feat", "item", "power", "species"])
def test_of_one_type_only_the_highest_counts(kind):
    fight = start_fight(
        {"bonuses": [build_bonus("damage", 1, kind), build_bonus("damage", 2, kind)]}
    )
    events = fight.act("a attack b")
    assert get_creature_view(fight)["hp"] == HP - 12
    roll = next(event for event in events if event.label == "damage")
    assert [(m.value, m.suppressed) for m in roll.modifiers if m.type] == [(1, True), (2, False)]
    assert "suppressed" in roll.text


@rule("st.bonuses")
@cases("one, other", [(None, None), ("untyped", "untyped"), ("feat", "item"), ("feat", None)])
def test_other_bonuses_add(one, other):
    assert (
        measure_damage(
            start_fight(
                {"bonuses": [build_bonus("damage", 1, one), build_bonus("damage", 2, other)]}
            )
        )
        == 13
    )


@rule("st.bonuses", "st.resistance")
@cases(
    "to, kind, resists",
    [("pierce", "armor", 3), ("resistances", "armour", 3), ("pierce", "item", 5)],
)
def test_armour_gives_an_armor_bonus(to, kind, resists):
    sheet = {"armor": {"pierce": 2}, "bonuses": [build_bonus(to, 3, kind)]}
    assert measure_damage(start_fight({}, sheet)) == 10 - resists


GEAR = [
    {"id": "amp", "bonuses": [build_bonus("damage", 4, "enhancement")]},
    {"id": "sight", "active": True, "bonuses": [build_bonus("damage", 2, "enhancement")]},
]


@rule("st.bonuses")
@cases("first, damage", [(None, 12), ("a activate amp", 14), ("a deactivate sight", 10)])
def test_only_active_gear_counts(first, damage):
    fight = start_fight({"gear": GEAR})
    assert_refused(fight, "a activate sight", "st.bonuses")
    assert_refused(fight, "a deactivate amp", "st.bonuses")
    if first:
        fight.act(first)
        assert get_creature_view(fight, "a")["actions"] == ["standard", "move"]
    assert measure_damage(fight) == damage


@rule("st.bonuses", "st.temporary")
def test_gear_runs_out():
    fight = start_fight({"gear": [GEAR[0] | {"turns": 2, "uses": 1}]})
    fight.act("a activate amp")
    for damage in (14, 14, 10):
        assert measure_damage(fight) == damage
        fight.act("a end")
        fight.act("b end")
    assert_refused(fight, "a activate amp", "homebrew.uses")


@rule("st.bonuses")
def test_active_gear_follows_the_gms_edits():
    fight = start_fight({"gear": GEAR})
    fight.act("a activate amp")
    fight.act("gm set a gear.amp.bonuses=[{to: damage, value: 7, type: enhancement}]")
    assert measure_damage(fight) == 17


@rule("st.bonuses")
def test_a_powers_bonus_lasts_for_its_use():
    sheet = define_power(action="minor", bonuses=[build_bonus("damage", 3, "power")])
    fight = start_fight(sheet | {"bonuses": [build_bonus("damage", 1, "power")]})
    assert measure_damage(fight, "a attack b power=p") == 13
    assert measure_damage(fight) == 11


@rule("st.penalties")
@cases(
    "bonuses, damage",
    [
        ([build_bonus("damage", -1), build_bonus("damage", -2)], 7),
        ([build_bonus("damage", -1, "power"), build_bonus("damage", -2, "power")], 7),
        (
            [
                build_bonus("damage", -1, condition="dazed"),
                build_bonus("damage", -2, condition="sick"),
            ],
            8,
        ),
        ([build_bonus("damage", -1), build_bonus("damage", -2, condition="sick")], 7),
        (
            [
                build_bonus("damage", 3, "feat"),
                build_bonus("damage", 1, "feat"),
                build_bonus("damage", -2, "feat"),
            ],
            11,
        ),
    ],
)
def test_penalties(bonuses, damage):
    assert measure_damage(start_fight({"bonuses": bonuses})) == damage


@rule("st.penalties")
@cases("first, second, name, damage", [(-2, -4, "p", 6), (-4, -2, "p", 6), (-2, -4, "q", 4)])
def test_of_one_powers_penalties_only_the_worst_counts(first, second, name, damage):
    def define_penalty_power(name, value):
        return define_power(
            id=name, damage="none", effects=[{"modifiers": [build_bonus("damage", value)]}]
        )

    other = build_red_sheet("c", "A2", weapons=[GUN], **define_penalty_power(name, second))
    fight = start_fight(define_penalty_power("p", first), {}, other)
    for command in ("a attack b power=p", "a end", f"c attack b power={name}", "c end"):
        fight.act(command)
    assert measure_losses(fight, "b attack a") == {"a": damage}


@rule("st.penalties")
def test_a_penalty_with_a_predicate_ends_with_its_condition():
    penalty = build_bonus("damage", -3, condition="Helpless", when={"kind": "ranged"})
    fight = start_fight(
        define_power(action="free") | {"conditions": ["helpless"], "bonuses": [penalty]}
    )
    assert measure_damage(fight, "a attack b power=p") == 7
    fight.act("gm condition a -helpless")
    assert measure_damage(fight) == 10


@rule("st.penalties", "st.temporary")
def test_only_the_worst_conditions_penalty_counts_while_it_lasts():
    define = {
        "conditions": [
            {"id": "dazed", "modifiers": [build_bonus("damage", -1)]},
            {"id": "sick", "modifiers": [build_bonus("damage", -2)]},
        ]
    }
    sheet = define_power(action="free") | {
        "conditions": ["dazed", "sick", "numb"],
        "bonuses": [build_bonus("damage", -3, condition="numb")],
    }
    fight = start_fight(sheet, define=define)
    for name, damage in (("numb", 7), ("sick", 8), ("dazed", 9)):
        assert measure_damage(fight, "a attack b power=p") == damage
        fight.act(f"gm condition a -{name}")
    assert measure_damage(fight) == 10


@rule("st.temporary")
@cases("to", ["str", "pierce", "resistances"])
def test_a_power_changes_a_resistance_for_a_time(to):
    effect = {"modifiers": [build_bonus(to, -3)], "until": "end"}
    fight = start_fight(define_power(action="minor", effects=[effect]), {"str": 4})
    assert measure_damage(fight, "a attack b power=p") == 6
    assert measure_damage(fight) == 9
    fight.act("a end")
    assert get_creature_view(fight)["stats"]["pierce"] == 1
    fight.act("b end")
    assert measure_damage(fight) == 6


@rule("st.temporary", "st.damage")
def test_a_changed_attribute_changes_damage():
    assert (
        measure_damage(
            start_fight({"dex": 1, "bonuses": [build_bonus("dex", 2), build_bonus("str", 5)]})
        )
        == 13
    )


@rule("st.damage")
@cases(
    "weight, fields, added",
    [
        ("light", {}, 2),
        ("heavy", {}, 1),
        ("heavy", {"weight": "light"}, 2),
        ("light", {"ability": "wis"}, 4),
        ("light", {"ability": "none"}, 0),
    ],
)
def test_the_ability_added(weight, fields, added):
    fight = start_fight(SCORES | define_power(**fields), gun={"weight": weight})
    assert measure_damage(fight, "a attack b power=p") == 10 + added


@rule("st.damage")
def test_add_then_multiply_then_add_then_resist():
    sheet = {"dex": 2, "bonuses": [build_bonus("damage", 3), build_bonus("damage-after-cm", 5)]}
    action = "a attack b cm=1 bonus=1"
    assert measure_damage(start_fight(sheet, {"str": 4}), action) == (10 + 2 + 3 + 1) * 2 + 5 - 4


@rule("st.damage", "st.bonuses")
def test_bonuses_before_and_after_the_cm_stack_together():
    sheet = {
        "bonuses": [build_bonus("damage", 1, "feat"), build_bonus("damage-after-cm", 3, "feat")]
    }
    assert measure_damage(start_fight(sheet), "a attack b cm=1") == 23


@rule("st.weapon-dice")
@cases(
    "formula, dice, options, damage",
    [
        ("2[W]+3", [1, 6], {}, 4 + 1 + 4 + 6 + 2 + 3),
        ("2[W]+3", [1, 6], {"repeat_fixed_part": False}, 4 + 1 + 6 + 2 + 3),
        ("3 + 2 × [w]", [1, 6], {}, 20),
        ("[W]−1d4", [6, 3], {}, 9),
        (["W"], [6], {}, 12),
        ("2d8", [8, 7], {}, 17),
    ],
)
def test_weapon_dice(formula, dice, options, damage):
    fight = start_fight(
        define_power(damage=formula) | {"dex": 2}, gun={"damage": "4+1d6"}, options=options
    )
    fight.act("gm set a level=1")  # The formula survives being written out and read again.
    assert measure_damage(fight, "a attack b power=p", dice=dice) == damage


@rule("st.minimum")
@cases("resists, damage", [(8, 2), (9, 1), (10, 1), (50, 1)])
def test_an_attack_deals_at_least_1(resists, damage):
    assert measure_damage(start_fight({}, {"str": resists})) == damage


@rule("st.vulnerability")
def test_a_resistance_below_0_adds_after_the_multiplier():
    assert measure_damage(start_fight({}, {"str": -3}), "a attack b cm=1") == 23
    assert (
        measure_damage(start_fight({}, {"vulnerabilities": [{"type": "pie", "value": -3}]})) == 13
    )


@rule("st.vulnerability", "st.specific")
@cases(
    "gun, options, damage",
    [
        (FIRE, {}, 15),
        (FIRE, {"vulnerability": "adds"}, 12),
        (FIRE | {"tags": ["shock"]}, {}, 7),
        (FIRE | {"type": "void"}, {}, 10),
    ],
)
def test_a_specific_vulnerability_needs_its_type_and_tag(gun, options, damage):
    assert measure_damage(start_fight({}, FLAMMABLE, gun=gun, options=options)) == damage


@rule("st.verdict", "st.verdict-bands")
@cases(
    "damage, resists, options, verdict",
    [
        (12, 2, {}, "very effective"),
        (12, 3, {}, "effective"),
        (13, 3, {}, "very effective"),
        (12, -1, {}, "very effective"),
        (12, 10, {}, "effective"),
        (12, 11, {}, "ineffective"),
        (1, 0, {}, "ineffective"),
        (1, 0, {"ineffective_first": False}, "very effective"),
        (12, 5, {"very_effective_below": 0.5}, "very effective"),
    ],
)
def test_verdicts(damage, resists, options, verdict):
    events = start_fight({}, {"str": resists}, gun={"damage": damage}, options=options).act(
        "a attack b"
    )
    assert [e.text for e in events if e.rule == "st.verdict"] == [f"{verdict} against B"]


@rule("st.critical")
@cases("face, hp, life, conditions", [(18, HP - 6, 10, []), (19, HP, 4, ["injured"])])
def test_a_critical_hit_takes_resisted_damage_from_life(face, hp, life, conditions):
    fight = start_fight({}, {"str": 4}, gun={"crit": 19, "damage": "6+1d6"})
    fight.act("a attack b", dice=[4, face])
    b = get_creature_view(fight)
    assert (b["hp"], b["stats"]["life"], b["conditions"]) == (hp, life, conditions)


@rule("st.critical")
def test_an_injury_is_permanent():
    fight = start_fight({}, {"life": 11}, gun={"crit": 1})
    fight.act("a attack b")
    fight.act("gm heal b 100")
    assert (get_creature_view(fight)["stats"]["life"], get_creature_view(fight)["conditions"]) == (
        1,
        ["injured"],
    )


@rule("st.critical", "st.turn")
def test_a_critical_hit_can_fell_a_creature_with_all_its_hit_points():
    fight = start_fight(gun={"crit": 1})
    fight.act("a attack b")
    assert (get_creature_view(fight)["hp"], get_creature_view(fight)["up"]) == (HP, False)


@rule("st.resistance", "homebrew.effect")
@cases(
    "effect, more",
    [({"damage": 5, "type": "voi"}, 2), ({"damage": 2, "type": "void"}, 1), ({"damage": 5}, 5)],
)
def test_an_effects_damage_is_resisted_by_its_type_and_not_multiplied(effect, more):
    assert (
        measure_damage(start_fight({}, {"con": 3}, gun={"effects": [effect]}), "a attack b cm=1")
        == 20 + more
    )


@rule("st.damage", "st.cm", "st.resistance")
def test_the_explanation_shows_the_whole_sum():
    sheet = {
        "dex": 2,
        "bonuses": [build_bonus("damage", 1, "power"), build_bonus("damage", 2, "power")],
    }
    target = {"str": 1, "level": 4, "armor": {"pierce": 3}, "conditions": ["helpless"]}
    fight = start_fight(sheet, target, gun={"damage": "4+1d6"}, rows=["..%..."])
    assert [event.text for event in fight.act("a attack b", dice=[3])][1:] == [
        "1.5 = 1 base + 1 helpless target − 0.5 cover, against B",
        "d6 [3] + 4 + 2 Dexterity (+1 power bonus: power, suppressed) + 2 power bonus = 11 (typed)",
        "11 × 1.5 = 16, rounded down",
        "B's pierce 6 = 1 Strength + 2 half level + 3 armour",
        "B takes 10 = 16 pierce − 6 resistance",
        "effective against B",
        "B 100 → 90",
    ]
