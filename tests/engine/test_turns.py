"""board.turns: the order, changes to it, and when effects end."""

from collections import Counter
from random import Random

import pytest
from common import get_creature_view
from engine.tables import (
    BySide,
    Lobbing,
    assert_refused,
    format_turn,
    load_encounter,
    pass_turns,
    play_actions,
    start_table,
)

import fracas

pytestmark = pytest.mark.rule("board.turns")
POISON = {"id": "poison", "triggers": [{"on": "turn-start", "effects": [{"damage": 20}]}]}


def test_highest_initiative_first_and_ties_in_file_order():
    assert pass_turns(start_table(), 4) == "a1 b1 c1 a2"
    assert pass_turns(start_table(a={"initiative": -1}, c={"initiative": 20}), 4) == "b1 c1 a1 b2"


def test_only_the_creature_whose_turn_it_is_acts():
    assert assert_refused(start_table(), "b attack a").rule == "board.turns"
    assert assert_refused(start_table(), "b end").rule == "board.turns"


@pytest.mark.parametrize("verb", ["remove {}", "damage {} 99", "set {} hp=0"])
@pytest.mark.parametrize(
    ("ended", "gone", "then"),
    [
        (2, "c", "a2 b2 a3"),
        (0, "a", "b1 c1 b2"),
        (1, "a", "b1 c1 b2"),
        (1, "c", "b1 a2 b2"),
    ],
)
def test_losing_a_creature_neither_skips_nor_repeats_a_turn(verb, ended, gone, then):
    fight = start_table()
    pass_turns(fight, ended)
    fight.act(f"gm {verb.format(gone)}")
    assert pass_turns(fight, 3) == then


@pytest.mark.parametrize(
    ("initiative", "then"),
    [
        (40, "b1 c1 d2 a2 b2 c2"),
        (25, "b1 c1 a2 d2 b2 c2"),
        (20, "b1 d1 c1 a2 b2 d2"),
        (5, "b1 c1 d1 a2 b2 c2"),
    ],
)
def test_a_newcomer_takes_its_place(initiative, then):
    fight = start_table()
    play_actions(fight, "a end", f"gm add d at=D4 side=blue hp=5 initiative={initiative}")
    assert pass_turns(fight, 6) == then


@pytest.mark.parametrize(
    ("change", "then"),
    [
        ("set a initiative=1", "b1 c1 b2 c2 a2"),
        ("set c initiative=99", "b1 c1 c2 a2 b2"),
        ("set b initiative=1", "b1 c1 a2 c2 b2"),
        ("order c b", "b1 c1 c2 b2 a2"),
        ("turn c", "c1 a2 b2 c2 a3"),
        ("turn a", "a1 c1 a2 b2 c2"),
    ],
)
def test_the_gm_changes_the_order(change, then):
    fight = start_table()
    play_actions(fight, "a end", f"gm {change}")
    assert pass_turns(fight, 5) == then


def test_the_healed_act_again_in_their_old_place():
    fight = start_table(c={"now": {"hp": 0}})
    assert pass_turns(fight, 3) == "a1 b1 a2"
    fight.act("gm heal c 1")
    assert pass_turns(fight, 3) == "b2 c2 a3"


def test_whoever_falls_as_its_turn_starts_loses_it():
    fight = start_table(top={"define": {"conditions": [POISON]}}, b={"conditions": ["poison"]})
    fight.act("a end")
    assert (format_turn(fight), fight.state()["winner"]) == ("c1", "red")


def test_the_fight_is_decided_with_one_side_up_and_goes_on():
    fight = start_table()
    fight.act("gm damage a 20")
    assert not fight.decided
    events = fight.act("gm damage c 20")
    assert (fight.state()["winner"], events[-1].text) == ("blue", "The fight is decided: blue won")
    fight.act("b move B3")
    assert fracas.odds(fight, "b move B5").exact
    fight.act("gm damage b 20")
    assert (fight.decided, fight.state()["winner"], fight.state()["turn"]) == (True, None, None)
    fight.act("gm heal a 5")
    assert fight.state()["turn"] == "a"


def test_odds_of_ending_a_turn_before_there_is_an_order():
    assert fracas.odds(load_encounter(), "a end").targets == {}


def record_slowed_turns(fight, name, count=6):
    """The turns during which the creature is slowed."""
    seen = []
    for _ in range(count):
        seen += [format_turn(fight)] * ("slowed" in get_creature_view(fight, name)["conditions"])
        pass_turns(fight, 1)
    return " ".join(seen)


@pytest.mark.parametrize(
    ("timing", "during"),
    [
        ("until=start", "a1"),
        ("until=end", "a1 b1"),
        ("until=start of=a", "a1 b1 c1"),
        ("until=end of=a", "a1 b1 c1 a2"),
        ("turns=2", "a1 b1 c1 a2 b2"),
        ("", "a1 b1 c1 a2 b2 c2"),
    ],
)
def test_an_effect_ends_at_an_edge_of_a_named_turn(timing, during):
    fight = start_table()
    fight.act(f"gm condition b slowed {timing}")
    assert record_slowed_turns(fight, "b") == during


def test_expiry_goes_by_creature_and_not_by_initiative():
    fight = start_table(a={"initiative": 15}, b={"initiative": 15})
    play_actions(fight, "a end", "gm condition b slowed until=start")
    assert record_slowed_turns(fight, "b") == "b1 c1 a2"


@pytest.mark.parametrize("edge", ["start", "end"])
@pytest.mark.parametrize("loss", ["remove c", "damage c 99"])
def test_an_effect_ends_even_if_its_creature_is_gone(edge, loss):
    fight = start_table()
    play_actions(fight, f"gm condition b slowed until={edge} of=c", f"gm {loss}")
    assert record_slowed_turns(fight, "b") == "a1 b1"


@pytest.mark.parametrize(
    "timings", [("turns=2", "until=end"), ("until=end", "turns=2"), ("turns=2", "until=end of=c")]
)
def test_a_second_imposition_never_shortens_the_first(timings):
    fight = start_table()
    play_actions(fight, *(f"gm condition b slowed {timing}" for timing in timings))
    assert record_slowed_turns(fight, "b") == "a1 b1 c1 a2 b2"


def test_a_side_acts_in_any_order():
    fight = start_table(ruleset=BySide)
    assert fight.state()["may_act"] == ["a", "c"]
    assert assert_refused(fight, "b attack a").rule == "board.turns"
    fight.act("c move H4")
    assert assert_refused(fight, "a attack b").rule == "board.turns"
    fight.act("c end")
    assert fight.state()["may_act"] == ["a"]
    assert assert_refused(fight, "c move H5").rule == "board.turns"
    assert pass_turns(fight, 4) == "a1 b1 a2 c2"


def test_a_newcomer_joins_its_side():
    fight = start_table(ruleset=BySide)
    play_actions(fight, "a end", "gm add d at=D4 side=red hp=5", "gm remove c")
    assert pass_turns(fight, 4) == "d1 b1 a2 d2"


def test_odds_are_as_if_the_actors_turn_had_just_begun():
    fight = start_table()
    play_actions(fight, "gm condition b prone until=start", "a attack b")
    assert fracas.odds(fight, "a attack b").targets["b"].hit * 20 == 11
    assert fracas.odds(fight, "b attack a").targets["a"].hit * 20 == 11


@pytest.mark.parametrize("ruleset", [Lobbing, BySide])
@pytest.mark.parametrize("seed", range(8))
def test_whatever_the_gm_changes_whoever_stays_gets_one_turn_a_round(ruleset, seed):
    random, fight = Random(seed), start_table(ruleset=ruleset)
    taken, extras = Counter(), []
    while (state := fight.state())["round"] < 5:
        anybody, initiative = random.choice([*"abc", *extras]), random.randrange(0, 45, 5)
        match random.randrange(9):
            case 0:
                extras.append(name := f"x{fight.revision}")
                added = f"like={anybody} at=D4 initiative={initiative}"
                fight.act(f"gm add {name} {added}", force=True)
            case 1 if extras:
                fight.act(f"gm remove {extras.pop(random.randrange(len(extras)))}")
            case 2 if extras:
                fight.act(f"gm set {random.choice(extras)} hp={random.randrange(2)}")
            case 3:
                fight.act(f"gm set {anybody} initiative={initiative}")
            case 4:
                fight.act(f"gm order {anybody}")
            case 5:
                fight.act(f"gm set {anybody} side={random.choice(('red', 'blue', 'green'))}")
            case _:
                actor = random.choice(state["may_act"])
                taken[actor, state["round"]] += 1
                fight.act(f"{actor} end")
    assert set(taken.values()) == {1}
    assert {(name, round_) for name in "abc" for round_ in range(1, 5)} <= taken.keys()
