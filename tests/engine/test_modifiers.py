"""Stacking, and how a sum is written."""

from fractions import Fraction
from itertools import permutations

import pytest
from engine.tables import start_table

from fracas.engine import Modifier, compute_exact_total, stack, total
from fracas.engine.model.modifiers import format_sum


def build_modifiers(*pairs):
    return [Modifier(value, "x", "gm.bonus", kind) for value, kind in pairs]


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(1, "power"), (2, "power")], 2),
        ([(2, "power"), (2, "power")], 2),
        ([(1, "power"), (2, "luck")], 3),
        ([(1, ""), (1, ""), (-3, "")], -1),
        ([(-1, "fear"), (-2, "fear")], -2),
        ([(3, "morale"), (1, "morale"), (-1, "morale"), (-2, "morale"), (1, "")], 2),
    ],
)
def test_the_best_bonus_and_worst_penalty_of_a_type_count_in_any_order(pairs, expected):
    for order in permutations(pairs):
        stacked = stack(build_modifiers(*order))
        assert total(stacked) == total(stack(stacked)) == expected
        assert [modifier.value for modifier in stacked] == [value for value, _ in order]


def test_fractions_add_exactly_and_round_down_once():
    thirds = build_modifiers(*[(Fraction(1, 3), "")] * 4)
    assert (compute_exact_total(thirds), total(thirds)) == (Fraction(4, 3), 1)
    assert total(build_modifiers((Fraction(-1, 2), ""))) == -1


def test_a_sum_shows_what_was_suppressed():
    stacked = stack(build_modifiers((1, "luck"), (0, ""), (2, "luck"), (Fraction(-1, 4), "")))
    assert format_sum(stacked, "d20 [7]") == "d20 [7] (+1 x: luck, suppressed) + 2 x − 0.25 x"


@pytest.mark.rule("gm.bonus")
def test_a_roll_lists_its_dice_and_every_modifier():
    luck = [{"to": "attack", "value": value, "type": "luck"} for value in (1, 2)]
    events = start_table(a={"str": 3, "bonuses": luck}).act("a attack b bonus=-4", dice=[8])
    [roll] = [event for event in events if event.dice]
    assert (roll.dice, roll.dice_sides, roll.total) == ((8,), (20,), 9)
    assert [(m.value, m.rule, m.suppressed) for m in roll.modifiers if m.value] == [
        (3, "dp.ability", False),
        (-4, "gm.bonus", False),
        (1, "dp.dc", True),
        (2, "dp.dc", False),
    ]
    assert events[-1].text == "a miss"


def test_an_event_says_whether_its_rule_is_a_default():
    events = start_table().act("a attack b", dice=[20, 1])
    assert {e.rule: e.default for e in events if e.dice} == {"dp.weapon": False, "dp.damage": True}
