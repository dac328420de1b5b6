"""Typed dice, and questions that suspend an action."""

import pytest
from common import get_creature_view
from engine.tables import SWORD, assert_refused, load_encounter, start_table

import fracas

MAUL = {"weapons": [SWORD | {"damage": "2d6"}]}


def list_faces(events):
    return [face for event in events for face in event.dice]


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ([21], "a d20 cannot show 21"),
        ([0], "a d20 cannot show 0"),
        ([20, 5], "a d4 cannot show 5"),
        ([9, 1], "left over: the action did not need 1"),
        ([10, 1, 2, 3], "left over: the action did not need 2, 3"),
    ],
)
def test_dice_that_cannot_be_are_refused(dice, message):
    assert_refused(start_table(), "a attack b", message, dice=dice)


def test_dice_left_over_at_the_start_or_by_a_move():
    assert_refused(start_table(), "a move A2", "left over", dice=[1])
    with pytest.raises(fracas.InputError, match="left over"):
        fracas.start(load_encounter(), dice=[1])


def test_dice_not_typed_are_rolled_and_typed_ones_leave_the_generator_alone():
    one, other = start_table(a=MAUL), start_table(a=MAUL)
    assert list_faces(one.act("a attack b", dice=[20, 6]))[:2] == [20, 6]
    other.act("gm damage b 1d6", dice=[1])
    assert (
        list_faces(other.act("a attack b", dice=[19, 5]))[2] == list_faces(one.log()[-1].events)[2]
    )


def test_physical_dice_are_asked_for_one_roll_at_a_time():
    fight = start_table(a=MAUL)
    fight.act("a attack b", ask_dice=True)
    assert (fight.question.kind, fight.question.who, fight.question.dice) == ("dice", "a", (20,))
    assert_refused(fight, "21", "cannot show 21")
    assert_refused(fight, "a end", "a question is pending")
    assert list_faces(fight.act("15")) == [15]
    assert fight.question.dice == (6, 6)
    assert_refused(fight, "7", "expected 2 face")
    assert list_faces(fight.act("answer 3, 4")) == [3, 4]
    assert (fight.question, get_creature_view(fight, "b")["hp"]) == (None, 13)


@pytest.mark.parametrize(
    ("settings", "dice", "hp"),
    [
        ({}, [5, 2], 17),
        ({"react": "always"}, [5, 2], 17),
        ({"react": "never"}, [5], 15),
        ({"react": "always", "reactions": {"b": "never"}}, [5], 15),
    ],
)
def test_who_answers_a_reaction(settings, dice, hp):
    fight = start_table()
    fight.act("a lob b", dice=dice, **settings)
    assert (fight.question, get_creature_view(fight, "b")["hp"]) == (None, hp)


def test_odds_follow_react():
    assert fracas.odds(load_encounter(), "a lob b", react="never").targets["b"].mean_damage * 2 == 7
    assert fracas.odds(load_encounter(), "a lob b").targets["b"].mean_damage * 36 == 35


@pytest.mark.parametrize("answer", ["duck", "answer DUCK", "b duck", "b answer duck"])
def test_a_step_is_suspended_twice_and_tells_each_thing_once(answer):
    fight = start_table()
    events = fight.act("a lob b", dice=[5], react="ask")
    assert fight.question.prompt == "B, duck what A threw?"
    assert fight.state()["question"]["options"] == ["duck", "stay"]
    events += fight.act(answer, dice=[2])
    assert (fight.question.kind, get_creature_view(fight, "b")["hp"]) == ("shape", 20)
    events += fight.act("sharp")
    assert (fight.question, get_creature_view(fight, "b")["hp"]) == (None, 7)
    assert [event.label for event in events] == ["lob", "choice", "lob", "choice", "hp"]
    assert list_faces(events) == [5, 2]


def test_an_open_question_allows_only_its_answer_or_undo():
    fight = start_table()
    assert_refused(
        fight, "a lob b", "stops at a question before it needs 2", dice=[5, 2], react="ask"
    )
    fight.act("a lob b", dice=[5], react="ask")
    for other in ("a end", "gm heal b 1", "jump", ""):
        assert_refused(fight, other, "answer it or undo: B, duck")
    assert_refused(fight, "duck", "cannot show 7", dice=[7])
    fight.act("no", react="auto")
    assert (fight.question, get_creature_view(fight, "b")["hp"]) == (None, 15)
    fight.undo()
    assert fight.question.kind == "duck"
    fight.undo()
    assert fight.question is None


def test_a_player_answers_and_rolls_for_their_own_side_alone():
    fight = start_table()
    assert_refused(fight, "a lob b", "left over", side="red", dice=[6, 6])
    events = fight.act("a lob b", side="red", dice=[6], react="never", reactions={"b": "ask"})
    assert list_faces(events) == [6]
    assert fight.state("red")["question"]["kind"] == "waiting"
    assert fight.state("blue")["question"]["kind"] == "duck"
    assert_refused(fight, "stay", "somebody else's answer", side="red")
    fight.act("duck", side="blue", dice=[1])
    assert get_creature_view(fight, "b")["hp"] == 15


def test_a_command_made_for_an_earlier_moment_is_refused():
    fight = start_table()
    revision = fight.revision
    fight.act("a move A2", revision=revision)
    fight.undo()
    assert_refused(fight, "a move A3", "moved on", revision=revision)


def test_dice_are_asked_for_and_read_as_they_lie_on_the_table():
    """A crusade d5 is a d10 halved, and a d10 is printed 0 to 9."""
    fighters = [
        {"id": "ann", "side": "red", "at": "A1", "hp": 9, "ws": 50, "s": 30, "initiative": 2},
        {"id": "bob", "side": "blue", "at": "B1", "hp": 9, "t": 10, "initiative": 1},
    ]
    fight = fracas.start({"ruleset": "crusade", "combatants": fighters}, seed=1)
    fight.act("ann attack bob", ask_dice=True, react="never")
    assert_refused(fight, "answer abc", "^a d100 shows 1 to 100, not 'abc'$")
    assert fight.act("answer 30")[0].at_most == 60
    assert fight.question.prompt == "Ann, damage: roll 1d10"
    assert fight.act("answer 0")[0].dice == (10,)
