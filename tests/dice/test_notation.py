"""What players type, and what they are told when it cannot be read."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.dice import D10, D20, D100, DiceError, parse
from fracas.errors import InputError


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("2d6+4", "2d6+4"),
        ("4+d6", "1d6+4"),
        ("1D5–3", "1d5-3"),
        *[(f"1d5{dash}3", "1d5-3") for dash in "-‐‑‒—―−﹣－"],
        ("２Ｄ６＋４", "2d6+4"),
        ("٢d٦", "2d6"),
        ("2d6\u00a0+\u202f4", "2d6+4"),
        ("\ufeff2d6\u200b+4\r\n", "2d6+4"),
        ("\t2 d 6  +  4 ", "2d6+4"),
        ("1d20+-5", "1d20-5"),
        ("1d20--5", "1d20+5"),
        ("+1d4", "1d4"),
        ("5-d4", "-1d4+5"),
        ("d6+0", "1d6"),
        ("01d06", "1d6"),
        ("d%", "1d100"),
        ("2D%", "2d100"),
        ("4d6kh3", "4d6kh3"),
        ("4D6 KH 3", "4d6kh3"),
        ("4d6k3", "4d6kh3"),
        ("4d6dl1", "4d6kh3"),
        ("4d6dh1", "4d6kl3"),
        ("2d20kl1", "2d20kl1"),
        ("2d20kh+5", "2d20kh1+5"),
        ("4d6kh4", "4d6"),
        ("4d6dl0", "4d6"),
        ("3d20kh2kl1", "3d20dl1dh1"),
        ("2d10halfk1", "2d10halfkh1"),
        ("(1d6+1)+2", "1d6+3"),
        ("[d8-(d4-1)]", "1d8-1d4+1"),
        ("2*(1d6+1)", "1d6*2+2"),
        ("1d6x2", "1d6*2"),
        ("1d6 X 2", "1d6*2"),
        ("2×1d6", "1d6*2"),
        ("1+d6*-2", "-1d6*2+1"),
        ("2+3*4", "14"),
        ("10-3-2", "5"),
        ("0", "0"),
        (7, "7"),
        (-2, "-2"),
    ],
)
def test_typed_forms(typed, canonical):
    assert str(parse(typed)) == canonical
    assert parse(typed) == parse(canonical)


@pytest.mark.parametrize(
    ("typed", "place", "fix"),
    [
        ("2 6", "character 3", "put +"),
        ("1d6 2", "character 5", "put +"),
        ("1d1\u00a00", "character 5", "put +"),
        ("2(d6)", "character 2", "put +"),
        ("2d6 d4", "character 5", "2d6+d4"),
        ("4d6d1", "character 4", "4d6dl1"),
        ("d6²", "character 3", "such as 2d6+4"),
        ("2d6 fire", "character 5", "such as 2d6+4"),
        ("2d6 damage", "character 5", "such as 2d6+4"),
        ("2d6[fire]", "character 4", "such as 2d6+4"),
        ("2d6+STR", "character 5", "a number must come here"),
        ("2d6+", "the end", "a number must come here"),
        ("()", "character 2", "a number must come here"),
        ("2d", "the end", "as in d6"),
        ("d0", "character 2", "1 or more"),
        ("d-6", "character 2", "1 or more"),
        ("0d6", "character 1", "at least one"),
        ("4d6kh5", "character 4", "keep from 1 to 4"),
        ("4d6kh0", "character 4", "keep from 1 to 4"),
        ("4d6dl4", "character 4", "drop fewer than 4"),
        ("4d6+2kh3", "character 6", "4d6kh3+2"),
        ("d5half", "character 3", "even"),
        ("1+(d6", "character 3", "add ')'"),
        ("d6)", "character 3", "never opened"),
        ("(d6]", "character 4", "write ')'"),
        ("d6*d6", "character 3", "one side a number"),
        ("8d6/2", "character 4", "cannot be divided"),
        ("d6!", "character 3", "remove the '!'"),
        ("d6+1.5", "character 5", "whole numbers"),
        ("1,000", "character 2", "no commas"),
    ],
)
def test_an_error_quotes_the_text_and_gives_the_place_and_the_fix(typed, place, fix):
    with pytest.raises(DiceError) as caught:
        parse(typed)
    assert repr(typed) in str(caught.value)
    assert f"at {place}" in str(caught.value)
    assert fix in str(caught.value)


@pytest.mark.parametrize("value", ["", "  ", None, True, 1.0, 2.5, ["d6"]])
def test_other_values_are_bad_input(value):
    parse(1)  # True and 1.0 equal 1, and must not find it in the cache.
    with pytest.raises(InputError, match="such as 2d6"):
        parse(value)


def test_a_message_is_short_and_holds_no_control_characters():
    with pytest.raises(DiceError) as caught:
        parse("d6\x1b[2J\n" + "z" * 3000)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 250


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"0126d%k+-*()[] ²", "d6", "kl", "dl", "half"])).map("".join))
def test_any_text_is_refused_or_parses_back(text):
    try:
        dice = parse(text)
    except DiceError:
        return
    assert parse(str(dice)) == dice


def test_dice_are_values():
    dice = parse("4+2d6")
    assert {dice: "found"}[parse("2D6 + 4")] == "found"
    assert dice != parse("2d6+5")
    assert dice != parse("2d8+4")
    assert pickle.loads(pickle.dumps(dice)) == dice
    assert pickle.loads(pickle.dumps(dice.distribution)) == dice.distribution
    with pytest.raises(AttributeError):
        dice.constant = 5
    with pytest.raises(AttributeError):
        dice.distribution.total = 5


def test_constants():
    assert [str(die) for die in (D10, D20, D100)] == ["1d10", "1d20", "1d100"]
