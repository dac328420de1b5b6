"""Each limit in docs/reference/dice.md, from both sides."""

import pytest

from fracas.dice import D20, DiceError, parse


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("d6".ljust(4000), "d6".ljust(4001), "4,000 characters"),
        ("(" * 20 + "d6" + ")" * 20, "(" * 21 + "d6" + ")" * 21, "20 brackets"),
        ("+d6" * 100, "+d6" * 101, "100 dice terms"),
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6+500d4", "500d6+501d4", "1,000 dice"),
        ("d10000", "d10001", "10,000 sides"),
        ("1000000", "1000001", "1,000,000"),
        ("0" * 3999 + "1", "9" * 4000, "1,000,000"),
        (-1_000_000, -1_000_001, "1,000,000"),
        (1_000_000, 10**5000, "1,000,000"),
        ("999999+1", "999999+2", "1,000,000"),
        ("d6*1000*1000", "d6*1000*1001", "1,000,000"),
        ("-" * 3999 + "1", "(" * 4000, "20 brackets"),
    ],
    ids=lambda value: value[:14] if isinstance(value, str) else "int",
)
def test_notation(within, past, limit):
    assert parse(str(parse(within))) == parse(within)
    with pytest.raises(DiceError, match=f"limit.* {limit}"):
        parse(past)


def test_the_longest_notation_parses_back():
    dice = parse("-10d10000halfdl1dh1*1000000").repeated(100).plus(-1_000_000)
    assert parse(str(dice)) == dice


def test_derived_dice_have_the_same_limits():
    assert D20.repeated(1000).count == parse("999d6").with_spare().count == 1000
    for past in (
        lambda: D20.repeated(1001),
        lambda: D20.more_dice(-1),
        lambda: D20.plus(1_000_001),
        lambda: parse("2d20kh1").more_dice(10**12),
        lambda: parse("1000d6").with_spare(),
        lambda: parse("1000d6").plus(D20),
    ):
        with pytest.raises(DiceError, match="cannot"):
            past()


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("1000d6", 5001),
        ("100d100", 9901),
        ("50d20kh10", 191),
        ("40d100kh20", 1981),
        ("d10000+d10*10000", 100_000),
    ],
)
def test_large_distributions(text, totals):
    assert len(parse(text).distribution.outcomes) == totals


@pytest.mark.parametrize(
    "text", ["1000d100", "1000d10000kh500", "100d100kh50", "100d100+100d20", "d9091+d11*9091"]
)
def test_costly_distributions_are_refused_but_still_roll(text):
    dice = parse(text)
    with pytest.raises(DiceError, match="past the limit"):
        _ = dice.distribution
    assert dice.sample(lambda: 0.0) == dice.minimum


def test_the_mean_of_plain_dice_needs_no_distribution():
    assert parse("1000d10000").mean == 5_000_500


@pytest.mark.parametrize(
    ("within", "rolls", "past"),
    [("d200+d250", 50_000, "d21+d2381"), ("999d1+d500", 500, "999d1+d501")],
)
def test_listing_rolls(within, rolls, past):
    assert len(parse(within).rolls()) == rolls
    with pytest.raises(DiceError, match="too many ways"):
        parse(past).rolls()
