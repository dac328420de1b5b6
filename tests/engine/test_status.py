"""Taking turns, counting for victory, filling a square, being hit and threatening are apart."""

import pytest

import fracas

pytestmark = pytest.mark.rule("board.turns")
BOMB = {"id": "bomb", "save": "reflex", "dc": 99, "damage": 1, "area": {"burst": 0}}
BLEEDS = {"id": "bleeding", "triggers": [{"on": "turn-start", "effects": [{"heal": 1}]}]}


def start_fight(*rulings, third=True):
    sheets = [
        {"id": "a", "side": "us", "at": "A1", "initiative": 3, "specials": [BOMB]},
        {"id": "b", "side": "them", "at": "C1", "initiative": 2},
        {"id": "c", "side": "them", "at": "E1", "initiative": 1},
    ]
    combatants = [sheet | {"hp": 9} for sheet in sheets[: 3 if third else 2]]
    data = {"ruleset": "dodge-parry", "define": {"conditions": [BLEEDS]}, "combatants": combatants}
    played = fracas.start(data, seed=1)
    for ruling in rulings:
        played.act(f"gm {ruling}")
    return played


def is_allowed(played, text):
    try:
        played.act(text)
    except fracas.IllegalAction:
        return False
    return True


@pytest.mark.parametrize(
    ("rulings", "acts", "counts", "fills", "is_hit"),
    [
        ((), True, True, True, True),
        (("damage b 9",), False, False, False, False),
        (("damage b 9", "set b status=dying"), False, False, False, True),
        (("set b status=surrendered",), False, False, True, True),
        (("set b status=fled",), False, False, False, False),
        (("set b status=arriving",), False, True, False, False),
    ],
)
def test_each_meaning_apart(rulings, acts, counts, fills, is_hit):
    played = start_fight(*rulings)
    played.act("a end")
    assert played.state()["turn"] == ("b" if acts else "c")
    assert start_fight(*rulings, third=False).decided != counts
    assert is_allowed(start_fight(*rulings), "a move C1") != fills
    assert ("b" in fracas.odds(start_fight(*rulings), "a special C1").targets) == is_hit
    assert start_fight(*rulings).scene.creatures["b"].threatens == acts


@pytest.mark.parametrize(("status", "hp"), [("fighting", 0), ("dying", 1)])
def test_only_the_dying_among_the_fallen_have_a_turn_that_starts(status, hp):
    played = start_fight("condition b bleeding", "damage b 9", f"set b status={status}")
    played.act("a end")
    b = played.scene.creatures["b"]
    assert (b.hp, b.status, played.state()["turn"]) == (hp, "fighting", "b" if hp else "c")


def test_turns_stop_when_only_the_dying_are_left():
    played = start_fight("damage b 9", "set b status=dying", "damage a 9", third=False)
    assert played.state()["turn"] is None


def test_nobody_can_target_one_who_is_off_the_board():
    assert is_allowed(start_fight(), "a special c")
    assert not is_allowed(start_fight("set c status=fled"), "a special c")
