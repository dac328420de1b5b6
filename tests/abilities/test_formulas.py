"""A product is exact, and is rounded down once."""

from fractions import Fraction

import pytest

from fracas.engine.model.formulas import read_formula

VALUES = {"str": 5, "level": 7, "hp": 3, "max_hp": 7, "dex": -3}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, 2) for text in ("1/2*str", "str/2", "str*1/2", "(1/2)*str", "str*(1/2)")],
        *[(text, 7) for text in ("3/2*str", "str/2*3", "(1 + 1/2)*str", "level/2*2")],
        ("floor(level/2)*2", 6),
        ("hp/max_hp*100", 42),
        ("(hp/max_hp)*100", 42),
        ("str/(1/2)", 10),
        ("1/2*dex", -2),
        ("-1/2*str", -2),
        ("level - level/2", 4),
        ("max(1, level - 1/2*level)", 4),
        ("10 + 1/2*level + 1/2*str", 15),
        ("(level + str + 1)/2", 6),
        ("str/(level - 7)*2", 0),
    ],
)
def test_a_product_is_rounded_down_once(text, expected):
    value = read_formula(text).compute_value(VALUES.get)
    assert (value, type(value)) == (expected, int)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1/2*level) d6", "3d6"),
        ("min(2, 1/2*level) d10", "2d10"),
        ("1d8 + 3/2*str", "1d8+7"),
        ("1d8 - 1/2*str", "1d8-2"),
        ("1/2*str*1d4", "1d4*2"),
    ],
)
def test_a_number_is_rounded_down_before_it_meets_dice(text, expected):
    assert str(read_formula(text).compute_value(VALUES.get)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("hp/max_hp < 1/2", 1), ("hp/max_hp < 1/3", 0), ("hp < max_hp/2", 1), ("hp >= 1/2*max_hp", 0)],
)
def test_a_comparison_is_exact(text, expected):
    assert read_formula(text, True).compute_value(VALUES.get) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, Fraction(1, 2)) for text in ("1/2*d6", "(1/2) d6", "str + 1/2", "1/2*level d6")],
        *[(text, None) for text in ("1/2*str", "7/2", "(rank + 1/2)*str", "0/2")],
    ],
)
def test_a_fraction_that_always_rounds_to_zero_is_found(text, expected):
    assert read_formula(text).find_lost_fraction() == expected
