from fractions import Fraction

import pytest
from analysis.arena import build_arena, build_creature, build_duel

import fracas
from fracas.engine.ruleset import list_ruleset_names

ARMS = [{"id": "club", "damage": "1d4"}, {"id": "axe", "damage": "1d12"}]
BOMB = {"id": "bomb", "save": "reflex", "dc": 30, "damage": 6, "range": 9, "area": {"burst": 1}}


def rank_choices(source, **settings):
    return {choice.action: choice for choice in fracas.advise(source, "red", **settings).choices}


def test_each_different_attack_is_ranked_once():
    choices = rank_choices(build_duel({"weapons": ARMS, "str": 1, "shield": "light"}, {"hp": 50}))
    hit = Fraction(11, 20)
    assert [(action, choice.damage) for action, choice in choices.items()][:2] == [
        ("red attack blue weapon=axe", hit * Fraction(15, 2)),
        ("red attack blue", hit * Fraction(7, 2)),
    ]
    assert len([action for action in choices if " attack " in action]) == 2
    assert "red maneuver blue kind=trip" in choices


def test_overkill_is_worth_nothing_and_downs_can_come_first():
    red = build_creature("red", "A1", damage="10")
    fight = build_arena(
        red, build_creature("weak", "B1", hp=2), build_creature("stout", "B2", hp=50)
    )
    assert rank_choices(fight)["red attack weak"].damage == 1
    assert next(iter(rank_choices(fight))) == "red attack stout"
    assert next(iter(rank_choices(fight, by="down"))) == "red attack weak"


def test_an_area_goes_on_the_empty_square_that_catches_most_and_spares_allies():
    red = build_creature("red", "A1", specials=[BOMB], weapons=[])
    enemies = [build_creature(f"foe-{at}", at, side="foes", hp=20) for at in ("F2", "F4")]
    choices = rank_choices(
        build_arena(red, build_creature("friend", "E3", side="red", hp=20), *enemies)
    )
    best = next(iter(choices.values()))
    assert (best.action, best.damage, best.allies) == ("red special G3", 12, ())
    reckless = [c for c in choices.values() if len(c.odds.targets) == 3]
    assert [(choice.damage, choice.allies) for choice in reckless][:1] == [(6, ("friend",))]


def test_nothing_in_reach():
    assert rank_choices(build_duel(blue={"at": "H1"})) == {}


def test_who_cannot_be_advised():
    with pytest.raises(fracas.InputError, match="did you mean 'red'"):
        fracas.advise(build_duel(), "reed")
    with pytest.raises(fracas.InputError, match="is down"):
        fracas.advise(build_duel({"now": {"hp": 0}}), "red")


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_advice_can_be_typed_and_has_the_odds_of_that_action(ruleset):
    fight = fracas.start(fracas.example(ruleset), seed=1)
    list(fight.play_out(1))
    able = (fracas.advise(fight, c.id) for c in fight.scene.creatures.values() if c.up and c.side)
    choices = next(advice.choices for advice in able if advice.choices)
    assert choices[0].damage > 0
    for choice in choices[:3]:
        assert fracas.odds(fight, choice.action) == choice.odds
        assert not any(word in choice.action for word in ("bonus=", "add=", "waive=", "cm="))


def test_attacks_with_the_same_odds_are_one_choice():
    arms = [{"id": "club", "damage": "1d4"}, *({"id": n, "damage": "1d8"} for n in ("axe", "mace"))]
    choices = rank_choices(build_duel({"weapons": arms}, {"hp": 50}))
    # With Strength 0, two hands add nothing.
    assert {action: c.alike for action, c in choices.items() if c.damage} == {
        "red attack blue weapon=axe": ("red attack blue weapon=mace",),
        "red attack blue": (),
    }
    assert {"red maneuver blue kind=shove", "red maneuver blue kind=disarm"} <= choices.keys()


def test_a_plan_moves_first_and_has_the_odds_of_the_whole_turn():
    advice = fracas.advise(build_duel(blue={"at": "E1"}), "red")
    assert not advice.choices
    best = advice.plans[0]
    assert [action.split()[1] for action in best.actions] == ["move", "attack"]
    assert (best.worth, best.odds.exact, best.odds.targets["blue"].down) == (1, True, 0.5)
    assert advice.to_data()["plans"][0]["actions"] == [*best.actions]
    fight = fracas.start(build_duel(blue={"at": "E1"}), seed=1)
    for action in best.actions:
        fight.act(action)


def test_a_plan_may_deal_no_damage():
    """A pinprick against 200 hit points is worth less than ten turns of a helpless enemy."""
    stasis = {
        "id": "stasis",
        "defense": "will",
        "effects": [{"condition": "helpless", "turns": 10}],
    }
    red = {"like": "trooper", "id": "red", "side": "red", "at": "A1", "powers": [stasis]}
    red["weapons"] = [{"id": "pin", "damage": "1"}]
    blue = {"like": "trooper", "id": "blue", "side": "blue", "at": "B1", "hp": 200}
    advice = fracas.advise({"ruleset": "saga", "combatants": [red, blue]}, "red")
    assert advice.choices[0].damage > 0
    assert advice.plans[0].odds.targets["blue"].conditions["helpless"] > 0


def test_the_best_number_of_shots_is_found():
    gun = {"id": "gun", "kind": "ranged", "damage": "2", "burstfire": 2, "magazine": 20}
    red = {"id": "red", "side": "red", "at": "A1", "hp": 9, "weapons": [gun]}
    blue = {"id": "blue", "side": "blue", "at": "D1", "hp": 99}
    fight = fracas.load({"ruleset": "saga", "combatants": [red, blue]})
    best = fracas.advise(fight, "red").choices[0]
    stem = best.action.rpartition("=")[0]
    means = {n: fracas.odds(fight, f"{stem}={n}").targets["blue"].mean_damage for n in range(2, 21)}
    assert best.action == f"{stem}={max(means, key=means.get)}"
    assert max(means, key=means.get) > 4


def test_a_plan_may_heal():
    salve = {"id": "salve", "action": {"cost": "attack", "effects": [{"heal": "2d6+20"}]}}
    hurt = {"hp": 40, "now": {"hp": 2}, "items": ["salve"]}
    fight = build_duel(hurt, {"hp": 50}) | {"define": {"items": [salve]}}
    best = fracas.advise(fight, "red").plans[0]
    assert "red use salve" in best.actions
    assert best.odds.targets["red"].means["mean_healing"] == 27
