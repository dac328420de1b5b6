"""Special attacks, saves and hazards."""

from fractions import Fraction

import pytest
from common import capture_refusal_rule, get_creature_view
from rules.dodge_parry.duels import build_duel, measure_damage, start_duel

import fracas

rule = pytest.mark.rule
BLAST = {"id": "blast", "save": "reflex", "dc": 14, "damage": "2d6", "effects": ["slowed"]}
SPIKES = {"id": "spikes", "save": "reflex", "dc": 11, "damage": 4, "squares": ["A2", "A3"]}


def build_caster(**special):
    return {"attack": 9, "str": 9, "dex": 9, "specials": [BLAST | special]}


@rule("dp.special")
def test_each_target_saves_and_nobody_rolls_to_attack():
    played = start_duel(build_caster(), {"saves": {"reflex": 2}}, {"id": "c", "at": "F4"})
    events = played.act("a special b c", dice=[12, 3, 4, 12])
    assert [(e.who, e.label) for e in events if e.dice] == [
        ("b", "save"),
        ("a", "damage"),
        ("c", "save"),
    ]
    assert [get_creature_view(played, name)["hp"] for name in "bc"] == [27, 23]
    assert capture_refusal_rule(played, "a special b") == "dp.turn"
    assert capture_refusal_rule(start_duel(), "a special b") == "dp.special"
    assert capture_refusal_rule(start_duel(build_caster()), "a special b b") == "dp.special"


@rule("dp.save")
@pytest.mark.parametrize(
    ("special", "options", "dice", "hp", "conditions"),
    [
        ({}, {}, (10, 3, 4), 23, ["slowed"]),
        ({}, {}, (11, 3, 4), 27, []),
        ({}, {"half_rounds_up": True}, (11, 3, 4), 26, []),
        ({"on_save": "none"}, {}, (11,), 30, []),
        ({"on_save": "none"}, {}, (10, 3, 4), 23, ["slowed"]),
        ({"save": "will"}, {}, (13, 3, 4), 23, ["slowed"]),
        ({"dc": 99}, {"natural_rolls": True}, (20, 3, 4), 27, []),
    ],
)
def test_a_save_succeeds_on_meeting_the_dc(special, options, dice, hp, conditions):
    b = {"dex": 5, "saves": {"reflex": 2}, "bonuses": [{"to": "reflex", "value": 1}]}
    played = start_duel(build_caster(**special), b, options=options)
    played.act("a special b", dice=dice)
    assert (get_creature_view(played)["hp"], get_creature_view(played)["conditions"]) == (
        hp,
        conditions,
    )


@rule("dp.save", "gm.bonus")
def test_the_odds_of_a_save():
    odds = fracas.odds(build_duel(build_caster()), "a special b bonus=3").targets["b"]
    assert odds.hit == odds.conditions["slowed"] == Fraction(1, 2)
    assert odds.mean_damage == (7 + Fraction(13, 4)) / 2


@rule("dp.special")
@pytest.mark.parametrize(
    ("area", "aim", "squares"),
    [
        ({"burst": 1}, "C2", "B1 C1 D1 B2 C2 D2 B3 C3 D3"),
        ({"burst": 0}, "b", "B1"),
        ({"line": 3}, "B1", "B1 C1 D1"),
        ({"line": 3}, "Z1", "B1 C1 D1"),
    ],
)
def test_an_area_catches_whoever_is_in_it(area, aim, squares):
    others = ({"id": "ally", "side": "red", "at": "D1"}, {"id": "far", "at": "E1"})
    events = start_duel(build_caster(area=area), {}, *others).act(f"a special {aim}")
    [shape] = [event.squares for event in events if event.kind == "area"]
    assert sorted(shape) == sorted(squares.split())
    assert [e.who for e in events if e.label == "save"] == ["b", "ally"][: 1 + ("D1" in squares)]


@rule("dp.special")
def test_a_cone_goes_forward_only():
    others = [{"id": f"at-{at}", "at": at} for at in ("A4", "F5", "G4", "H4")]
    odds = fracas.odds(
        build_duel(build_caster(area={"cone": 3}) | {"at": "D4"}, {}, *others), "a special E4"
    )
    assert list(odds.targets) == ["at-f5", "at-g4"]


@rule("dp.special")
def test_range_line_of_effect_and_uses():
    assert (
        measure_damage(build_duel(build_caster(range=3), {"at": "D1"}), "a special b", 1, 1, 1) == 2
    )
    assert (
        capture_refusal_rule(start_duel(build_caster(range=3), {"at": "E1"}), "a special b")
        == "dp.special"
    )
    assert (
        capture_refusal_rule(start_duel(build_caster(), {"at": "C1"}, rows=".=."), "a special b")
        == "board.effect"
    )
    walled = build_duel(build_caster(area={"burst": 2}) | {"at": "F1"}, {"at": "A1"}, rows=".#....")
    assert fracas.odds(walled, "a special C1").targets == {}
    played = start_duel(build_caster(uses=1))
    for action in ("a special b", "a end", "b end"):
        played.act(action)
    assert capture_refusal_rule(played, "a special b") == "homebrew.uses"


@rule("dp.special")
def test_a_damage_bonus_counts_only_if_it_asks_for_specials():
    bonuses = [
        {"to": "damage", "value": 1},
        {"to": "damage", "value": 2, "when": {"kind": "special"}},
        {"to": "damage", "value": 4, "when": {"weapon": "blast"}},
        {"to": "damage", "value": 8, "when": {"kind": "melee"}},
    ]
    data = build_duel(build_caster() | {"bonuses": bonuses})
    assert (
        measure_damage(data, "a special b", 1, 1, 2),
        measure_damage(data, "a special b", 20, 1, 2),
    ) == (9, 4)


@rule("dp.save")
def test_a_hazard_strikes_whoever_enters_or_starts_a_turn_there():
    played = start_duel(hazards=[SPIKES])
    played.act("a move A2 A3", dice=[10])
    assert get_creature_view(played, "a")["hp"] == 26
    played.act("a end")
    played.act("b end", dice=[11])
    assert get_creature_view(played, "a")["hp"] == 24
    played.act("a move A4")
    assert (get_creature_view(played, "a")["hp"], get_creature_view(played)["hp"]) == (24, 30)


@rule("dp.save")
def test_a_hazard_strikes_at_each_square_by_option():
    data = build_duel(hazards=[SPIKES], options={"hazard_each_square": True})
    quarter = Fraction(1, 4)
    damage = fracas.odds(data, "a move A2 A3 A4").targets["a"].damage
    assert damage == {4: quarter, 6: 2 * quarter, 8: quarter}


@rule("dp.save")
def test_a_hazard_stops_whoever_it_fells_and_strikes_the_shoved():
    played = start_duel({"hp": 4}, hazards=[SPIKES])
    played.act("a move A2 A3 A4", dice=[1])
    assert (get_creature_view(played, "a")["at"], played.state()["turn"]) == ("A2", "b")
    data = build_duel(hazards=[SPIKES | {"squares": ["C1"]}])
    assert measure_damage(data, "a maneuver b kind=shove", 10, 1) == 4
    with pytest.raises(fracas.FileError, match="A99 is off the map"):
        start_duel(hazards=[SPIKES | {"squares": ["A99"]}])
