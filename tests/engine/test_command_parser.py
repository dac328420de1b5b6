"""Actions as people type them."""

import pytest
from engine.tables import assert_refused, load_encounter, start_table
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.engine.actions.command_parser import MAX_COMMAND_LENGTH, parse_action, parse_faces

ÉMILE = {"side": "blue", "at": "A2", "name": "Sir Émile d’Or"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  A   ATTACK\tB  ", "a attack b"),
        ("a attack b Weapon=Sword BONUS=+2", "a attack b weapon=sword bonus=2"),
        ("a attack bonus=−2 b", "a attack b bonus=-2"),
        ("a attack b bonus=–２", "a attack b bonus=-2"),
        ("a attack b throw=True", "a attack b throw=yes"),
        ('a attack "sir émile d\'or"', "a attack d"),
        ("a attack “Sir Émile d’Or”", "a attack d"),
        ("a move a3, b4", "a move A3 B4"),
        ("a lob b note='x = y' spin=-0.5", 'a lob b note="x = y" spin=-1/2'),
        ('a lob b with="salt, Black Pepper"', "a lob b with=salt,black-pepper"),
        ("a attack a2", "a attack d"),
        ("a pick_up", "a pick-up"),
    ],
)
def test_variants_read_the_same(typed, meant):
    scene = load_encounter(d=ÉMILE).build_scene()
    action = parse_action(scene, typed)
    assert str(action) == meant
    assert parse_action(scene, meant) == action


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "ACTOR VERB"),
        ("a", "ACTOR VERB"),
        ("z end", "there is no creature 'z'"),
        ("a atack b", "did you mean 'attack'"),
        ("a attack", "attack takes 1 target"),
        ("a attack b c", "attack takes 1 target"),
        ("a end b", "end takes no target"),
        ("a attack C3", "nobody is at C3"),
        ("a attack b wepon=sword", "did you mean 'weapon'"),
        ("a attack b weapon=swrd", "did you mean 'sword'"),
        ("a attack b bonus=1 Bonus=2", "given twice"),
        ("a attack b bonus=1.5", "whole number"),
        ("a attack b bonus=1001", "from -1000 to 1000"),
        ("a attack b throw=maybe", "yes or no"),
        ("a lob b spin=2.5", "from -2 to 2"),
        ("a lob b spin=1/0", "expected a number"),
        ("a maneuver b", "needs kind=; choose from trip"),
        ("a move I1", "I1 is off the map"),
        ('a attack "b', "never closed"),
        ("gm set a weapons=[{id: x}", "never closed"),
        ("answer yes", "no question is open"),
        pytest.param("a move " + "A2 " * MAX_COMMAND_LENGTH, "at most 10,000", id="long"),
    ],
)
def test_a_mistake_is_named(typed, message):
    assert_refused(start_table(), typed, message)


def test_typed_faces():
    assert parse_faces("17,4, 5;6 00") == (17, 4, 5, 6, 100)
    with pytest.raises(fracas.InputError, match="a die is a whole number"):
        parse_faces("17,x")


WORDS = "a b gm set add damage condition paint door move attack lob A2 ZZ9 hp= at= like= space="
MARKS = ["weapons.1.", "now.", "used=", "-1", "9" * 30, "²", "½", "1d0", *"[]{}:,.=\"'*&!?\0 "]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["", "a ", "a move ", "gm ", "gm set a ", "gm add d at=C3 like=a "]),
    st.lists(st.sampled_from([*(w + " " * (w[-1] != "=") for w in WORDS.split()), *MARKS])),
)
def test_nonsense_is_taken_or_refused_and_never_crashes(start, pieces):
    fight = fracas.start(ENCOUNTER, seed=1)
    try:
        fight.act(start + "".join(pieces))
    except fracas.InputError:
        assert len(fight.log()) == 1
    assert fight.state()["round"] == 1


ENCOUNTER = load_encounter()
