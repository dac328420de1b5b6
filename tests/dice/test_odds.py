"""Distributions against icepool, and the three ways of rolling against each other."""

from collections import Counter
from fractions import Fraction
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from fracas.dice import parse

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
HALF_D10 = (d(10) + 1) // 2


@st.composite
def draw_pool(draw):
    """Notation for one term, and the same dice built in icepool."""
    size, sides = draw(st.integers(1, 4)), draw(st.integers(1, 6))
    text, die = f"{size}d{sides}", d(sides)
    if sides % 2 == 0 and draw(st.booleans()):
        text, die = text + "half", (die + 1) // 2
    keep = draw(st.integers(1, size))
    low = draw(st.integers(0, size - keep))
    return draw(
        st.sampled_from(
            [
                (text, size @ die),
                (f"{text}kh{keep}", die.highest(size, keep)),
                (f"{text}kl{keep}", die.lowest(size, keep)),
                (f"{text}dl{low}dh{size - keep - low}", die.pool(size)[low : low + keep].sum()),
            ]
        )
    )


@st.composite
def draw_expression(draw, most=4):
    text, die = draw(draw_pool())
    for _ in range(draw(st.integers(0, most - 1))):
        n = draw(st.integers(-4, 4))
        other, other_values = draw(draw_pool() | st.just((str(n), n)))
        text, die = draw(
            st.sampled_from(
                [
                    (f"{text}+{other}", die + other_values),
                    (f"{other} - ({text})", other_values - die),
                    (f"{n}*({text})", die * n),
                    (f"{text}+{other}x{n}", die + other_values * n),
                ]
            )
        )
    return text, die


def assert_same_distribution(dice, die):
    expected = [(value, Fraction(ways, die.denominator())) for value, ways in die.items() if ways]
    assert list(dice.distribution.probabilities().items()) == expected
    assert (dice.minimum, dice.maximum) == (expected[0][0], expected[-1][0])
    assert dice.mean == dice.distribution.mean == die.mean()


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("7", lambda: icepool.Die([7])),
        ("2d6+4", lambda: 2 @ d(6) + 4),
        ("1D5–3", lambda: d(5) - 3),
        ("d%", lambda: d(100)),
        ("4d6kh3", lambda: d(6).highest(4, 3)),
        ("2d20kl1", lambda: d(20).lowest(2, 1)),
        ("3d20dl1dh1", lambda: d(20).middle(3)),
        ("2*(1d6+1)", lambda: (d(6) + 1) * 2),
        ("d6*1000+d6", lambda: d(6) * 1000 + d(6)),
        ("d6+d8+d6-d6", lambda: 2 @ d(6) + d(8) - d(6)),
        ("2d10half", lambda: 2 @ HALF_D10),
        ("40d12", lambda: 40 @ d(12)),
        ("50d20kh10", lambda: d(20).highest(50, 10)),
        ("12d8dl5dh2", lambda: d(8).pool(12)[5:10].sum()),
    ],
)
def test_table_against_icepool(text, oracle):
    assert_same_distribution(parse(text), oracle())


@seeded
@given(draw_expression())
def test_expressions_against_icepool(case):
    text, die = case
    assert_same_distribution(parse(text), die)
    assert parse(str(parse(text))) == parse(text)


@settings(seeded, max_examples=40)
@given(draw_expression(most=3), st.integers(0, 3))
def test_repeats_against_icepool(case, n):
    dice, die = parse(case[0]), case[1]
    assert_same_distribution(dice.repeated(n), n @ die)
    assert_same_distribution(dice.more_dice(n), n @ (die - dice.constant) + dice.constant)


@pytest.mark.parametrize("text", ["5", "d20", "2d6+4", "8d6", "d6x3", "d10half", "d4+5d6dl1dh2"])
def test_sample_draws_as_roll_does(text):
    assert_same_draws(parse(text), 200)


@seeded
@given(draw_expression())
def test_sample_draws_as_roll_does_for_any_expression(case):
    assert_same_draws(parse(case[0]), 10)


def assert_same_draws(dice, times):
    one, other = Random(1), Random(1)
    for _ in range(times):
        roll = dice.roll(lambda sides: int(other.random() * sides) + 1)
        assert dice.sample(one.random) == roll.total
    assert one.getstate() == other.getstate()


@seeded
@given(draw_expression(most=2))
def test_listed_rolls_add_up_to_the_distribution(case):
    dice = parse(case[0])
    weights = Counter()
    for roll, weight in dice.rolls():
        weights[roll.total] += weight
    assert tuple(sorted(weights.items())) == dice.distribution.outcomes


def test_listed_rolls_answer_questions_about_faces():
    dice = parse("1d5-3").halved_d5().with_spare()
    tens = sum(
        weight
        for roll, weight in dice.rolls()
        if (10, True) in zip(roll.faces, roll.kept, strict=True)
    )
    assert len(dice.rolls()) == 55
    assert (tens, dice.distribution.total) == (100 - 9 * 9, 100)


def test_a_hundred_percentile_dice():
    odds = parse("100d100").distribution
    assert odds.total == 100**100
    assert odds.mean == 5050
    assert odds.outcomes[:3] == ((100, 1), (101, 100), (102, 5050))
    assert odds.outcomes[-1] == (10_000, 1)


def test_chance_and_at_least():
    odds = parse("2d6*2").distribution
    assert [odds.chance(n) * 36 for n in (3, 4, 13, 14, 24, 25)] == [0, 1, 0, 6, 1, 0]
    assert [odds.at_least(n) * 36 for n in (-9, 4, 5, 13, 14, 24, 25)] == [36, 36, 35, 21, 21, 1, 0]
