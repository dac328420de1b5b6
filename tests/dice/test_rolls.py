"""Rolls as they are shown, and dice made from other dice."""

import doctest
from pathlib import Path

import pytest

from fracas.dice import D20, DiceError, Roll, parse


def roll_with_faces(dice, *faces):
    left = list(faces)
    roll = dice.roll(lambda sides: left.pop(0))
    assert not left
    return roll


@pytest.mark.parametrize(
    ("typed", "faces", "total", "text"),
    [
        ("1d20", [13], 13, "d20 [13]"),
        ("2d6+4", [3, 5], 12, "2d6 [3, 5] + 4"),
        ("1d5-3", [1], -2, "d5 [1] - 3"),
        ("4d6kh3", [6, 5, 3, 1], 14, "4d6kh3 [6, 5, 3, (1)]"),
        ("4d6kh3", [2, 2, 6, 2], 10, "4d6kh3 [2, 2, 6, (2)]"),
        ("2d20kl1", [17, 4], 4, "2d20kl1 [(17), 4]"),
        ("3d20dl1dh1", [9, 20, 2], 9, "3d20dl1dh1 [9, (20), (2)]"),
        ("d8-d4", [7, 2], 5, "d8 [7] - d4 [2]"),
        ("5-d4", [2], 3, "-d4 [2] + 5"),
        ("2*(d6+1)", [4], 10, "d6 [4] × 2 + 2"),
        ("2d10half", [7, 2], 5, "2d10half [7→4, 2→1]"),
        ("-3", [], -3, "-3"),
    ],
)
def test_total_and_text(typed, faces, total, text):
    roll = roll_with_faces(parse(typed), *faces)
    assert (roll.total, roll.faces, roll.text) == (total, tuple(faces), text)


def test_dice_are_asked_for_in_written_order():
    roll = parse("d8+2*(2d4kh1-d6)").roll(lambda sides: sides)
    assert roll[:4] == (4, (8, 4, 4, 6), (8, 4, 4, 6), (True, True, False, True))


def test_a_face_must_be_on_the_die():
    assert [roll_with_faces(D20, face).total for face in (1, 20)] == [1, 20]
    for face in (0, 21):
        with pytest.raises(DiceError, match=f"d20 cannot show {face}"):
            roll_with_faces(D20, face)


def test_a_halved_d5_shows_its_d10():
    dice = parse("1d5-3").halved_d5()
    assert roll_with_faces(dice, 10) == Roll(2, (10,), (10,), (True,), "d10half [10→5] - 3")
    assert roll_with_faces(dice.with_spare(), 9, 10).kept == (False, True)


def test_parts():
    dice = parse("1+4d6kh3-d4+2")
    assert (dice.constant, str(dice.bare), dice.count) == (3, "4d6kh3-1d4", 5)
    assert (parse(7).constant, str(parse(7).bare), parse(7).count) == (7, "0", 0)


@pytest.mark.parametrize(
    ("typed", "method", "arguments", "expected"),
    [
        ("1d8+3", "repeated", [2], "2d8+6"),
        ("1d8+3", "repeated", [0], "0"),
        ("2d20kh1+1", "repeated", [2], "2d20kh1+2d20kh1+2"),
        ("1d8+d4+3", "more_dice", [3], "3d8+3d4+3"),
        ("1d8+3", "more_dice", [0], "3"),
        ("1d8+3", "plus", [-5], "1d8-2"),
        ("1d8+3", "plus", [parse("d6+1")], "1d8+1d6+4"),
        ("2+2d10+d4", "with_spare", [], "3d10kh2+1d4+2"),
        ("4d6kh3", "with_spare", [], "5d6kh3"),
        ("2d20kl1", "with_spare", [], "3d20dl1dh1"),
        ("4", "with_spare", [], "4"),
        ("d10+2d5kh1-3", "halved_d5", [], "1d10+2d10halfkh1-3"),
        ("d10half", "halved_d5", [], "1d10half"),
    ],
)
def test_derived_dice(typed, method, arguments, expected):
    derive = getattr(parse(typed), method)
    assert str(derive(*arguments)) == expected
    assert derive(*arguments) == parse(expected)
    assert derive(*arguments) is derive(*arguments)


def test_the_manual_example():
    page = Path(__file__).parents[2] / "docs" / "reference" / "dice.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed
