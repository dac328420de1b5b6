from fractions import Fraction

import pytest

import fracas
from fracas import testing
from fracas.errors import IllegalAction


@pytest.mark.parametrize("case", testing.cases("scuffle"), ids=str)
def test_generic(case):
    case.run()


def duel(options=(), **target):
    ann = {"id": "ann", "side": "house", "at": "A1", "hp": 9, "initiative": 9, "weapons": ["poker"]}
    bo = {"id": "bo", "side": "guests", "at": "B1", "hp": 20, "initiative": 1, "luck": 0}
    return {"ruleset": "scuffle", "options": dict(options), "combatants": [ann, bo | target]}


def hp(fight):
    return fight.state()["combatants"]["bo"]["hp"]


@pytest.mark.parametrize(
    ("dice", "damage"), [((3, 3, 6), 0), ((3, 4, 6), 4), ((4, 5, 6), 5), ((1, 6, 6), 8)]
)
def test_successes_that_meet_guard_deal_damage(dice, damage):
    fight = fracas.start(duel(guard=2))
    fight.act("ann attack bo", dice=dice)
    assert hp(fight) == 20 - damage


def test_odds_of_a_hit():
    def hit(encounter, action="ann attack bo"):
        return fracas.odds(encounter, action).targets["bo"].hit

    assert hit(duel()) == 1 - Fraction(1, 2) ** 3
    assert hit(duel({"success_on": 6})) == 1 - Fraction(5, 6) ** 3
    assert hit(duel(), "ann attack bo bonus=-9") == Fraction(1, 2)
    assert hit(duel(), "ann attack bo bonus=9") == 1 - Fraction(1, 2) ** 8
    assert hit(duel(luck=1)) == Fraction(7, 8) / 2
    assert hit(duel({"duck_on": 6}, luck=1)) == Fraction(7, 8) * Fraction(5, 6)


def test_a_duck_is_asked_for_and_spends_luck():
    fight = fracas.start(duel(luck=1))
    fight.act("ann attack bo", dice=[4, 1, 1], react="ask")
    assert fight.question.options == ("duck", "stand")
    fight.act("duck", dice=[4])
    assert hp(fight) == 20
    fight.act("ann attack bo", dice=[4, 1, 1], react="ask")
    assert (fight.question, hp(fight)) == (None, 17)
    with pytest.raises(fracas.IllegalAction, match=r"scuffle\.turn"):
        fight.act("ann attack bo")


def test_an_abilitys_own_attack_meets_modifiers_and_triggers():
    feats = {
        "hex": {"action": {"target": "enemy", "effects": [{"attack": {"damage": 3}}]}},
        "spite": {
            "modifiers": [{"to": "damage", "value": 2}],
            "triggers": [{"on": "hit", "effects": [{"damage": 1}]}],
        },
        "charm": {"triggers": [{"on": "being-hit", "uses": 1, "effects": [{"cancel": True}]}]},
    }
    encounter = duel(feats=["charm"]) | {"define": {"feats": feats}}
    encounter["combatants"][0]["feats"] = ["hex", "spite"]
    fight = fracas.start(encounter)
    fight.act("ann use hex bo")
    assert hp(fight) == 20
    fight.act("ann use hex bo")
    assert hp(fight) == 20 - 3 - 2 - 1


def test_an_ability_that_attacks_with_a_weapon_is_refused_on_an_empty_square():
    jab = {"action": {"target": "enemy", "effects": [{"attack": {"kind": "melee"}}]}}
    encounter = duel() | {"define": {"feats": {"jab": jab}}, "map": {"size": [3, 3]}}
    encounter["combatants"][0]["feats"] = ["jab"]
    with pytest.raises(IllegalAction, match="cannot use jab on A2"):
        fracas.start(encounter).act("ann use jab A2")
