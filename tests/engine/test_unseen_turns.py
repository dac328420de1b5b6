"""An unseen creature's turn looks like any other wait for the GM."""

import pytest
from engine.tables import BySide, Lobbing, assert_refused, start_table

import fracas

pytestmark = pytest.mark.rule("board.hidden")


def create_lurker(initiative):
    return {"side": "blue", "at": "E3", "hidden": True, "initiative": initiative}


def collect_observations(fight):
    """Return what red can read, and why one of its creatures may not act."""
    state = {k: v for k, v in fight.state("red").items() if k not in ("revision", "can_undo")}
    lines = [event.to_data() for entry in fight.log("red") for event in entry.events]
    choices = fracas.choices(fight, "c", side="red")
    return state, lines, choices, str(assert_refused(fight, "c end", side="red"))


def test_an_unseen_turn_before_an_enemys_is_shown_as_that_turn():
    plain, fight = start_table(), start_table(lurker=create_lurker(25))
    plain.act("a end")
    for action in ("a end", "lurker move E4", "lurker end"):
        fight.act(action)
        assert collect_observations(fight) == collect_observations(plain)


def test_an_unseen_turn_after_an_enemys_is_shown_as_that_turn():
    plain, fight = start_table(), start_table(lurker=create_lurker(15))
    plain.act("a end")
    for action in ("a end", "b end", "lurker move E4"):
        fight.act(action)
        assert collect_observations(fight) == collect_observations(plain)


def test_an_unseen_turn_at_the_end_of_a_round_is_shown_as_the_next_rounds_first():
    sheets = {"b": {"initiative": 40}}
    plain, fight = start_table(**sheets), start_table(**sheets, lurker=create_lurker(1))
    for action in ("b end", "a end", "c end"):
        plain.act(action)
        fight.act(action)
    assert collect_observations(fight) == collect_observations(plain)


def test_an_unseen_member_does_not_show_while_its_side_picks_the_order():
    sheets = {"ruleset": BySide, "d": {"side": "blue", "at": "H1"}}
    plain, fight = start_table(**sheets), start_table(**sheets, lurker=create_lurker(1))
    for action in ("a end", "c end"):
        plain.act(action)
        fight.act(action)
    for action in ("lurker move E4", "lurker end"):
        fight.act(action)
        assert collect_observations(fight) == collect_observations(plain)


def test_an_unseen_turn_between_two_of_a_sides_own_is_shown_as_a_question_for_the_gm():
    sheets = {"ruleset": Lobbing, "b": {"initiative": 1}}
    asking, fight = start_table(**sheets), start_table(**sheets, lurker=create_lurker(25))
    asking.act("a lob b", react="ask")
    fight.act("a end")
    for key in ("round", "turn", "may_act", "waiting", "question"):
        assert fight.state("red")[key] == asking.state("red")[key]
    assert collect_observations(fight)[-1] == collect_observations(asking)[-1]


def test_the_gms_dice_in_an_unseen_turn_do_not_show():
    fight = start_table(lurker=create_lurker(25))
    fight.act("a end")
    expected = collect_observations(fight)[0]
    fight.act("lurker test will", ask_dice=True)
    assert fight.question.kind == "dice"
    assert collect_observations(fight)[0] == expected
