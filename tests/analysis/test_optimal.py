"""The best play, against answers worked out without the engine."""

from fractions import Fraction
from functools import cache

import pytest
from analysis.arena import build_arena, build_creature, build_duel
from pytest import approx

import fracas
from fracas.analysis.exact.value_iteration import choose_best_options
from fracas.dice import parse
from fracas.engine.odds.budget import WorkBudget
from fracas.engine.odds.pausing_enumerator import PausingEnumerator
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.scene import Ask

CELL = {"map": {"rows": ".."}}
#: Maneuvers that do nothing, which leaves the choice of weapon alone.
NO_MANEUVERS = {
    "define": {"maneuvers": [{"id": kind} for kind in ("trip", "grapple", "disarm", "shove")]}
}


def solve_duel(red, blue, weapons):
    """Red's chance and its mean swings of each weapon. Blue deals 1 half the time."""

    @cache
    def solve_state(red, blue):
        if blue <= 0 or red <= 0:
            return Fraction(blue <= 0), (0,) * len(weapons)

        def list_replies(blue):
            if blue <= 0:
                return [(1, solve_state(red, blue))]
            return [
                (Fraction(1, 2), solve_state(red - 1, blue)),
                (Fraction(1, 2), solve_state(red, blue)),
            ]

        result = []
        for index, (hit, damage) in enumerate(weapons):
            after = [(hit * p, rest) for p, rest in list_replies(blue - damage)]
            after.append(((1 - hit) / 2, solve_state(red - 1, blue)))
            tries = 1 / (1 - (1 - hit) / 2)  # Two misses lead back here.
            swings = [
                tries * ((item == index) + sum(p * rest[1][item] for p, rest in after))
                for item in range(len(weapons))
            ]
            result.append((tries * sum(p * rest[0] for p, rest in after), tuple(swings)))
        return max(result)

    return solve_state(red, blue)


def test_the_heavy_weapon_and_the_sure_one_each_have_their_time():
    """The maul hits half the time for 3. With its +5 the needle hits 3/4, for 1."""
    maul = {"id": "maul", "damage": "3", "hands": 2}
    needle = {"id": "needle", "damage": "1", "hands": 2, "traits": ["light"]}
    feat = {"id": "deft", "modifiers": [{"to": "attack", "value": 5, "when": {"trait": "light"}}]}
    encounter = build_duel(
        red={"hp": 3, "weapons": [maul, needle], "feats": ["deft"]}, blue={"hp": 7}
    )
    encounter |= CELL | {"define": NO_MANEUVERS["define"] | {"feats": [feat]}}
    chance, (mauls, needles) = solve_duel(3, 7, ((Fraction(1, 2), 3), (Fraction(3, 4), 1)))
    odds = fracas.fight_odds(encounter, tactics={"red": "optimal"})
    assert odds.wins["red"] == approx(chance, abs=1e-12)
    assert chance > fracas.fight_odds(encounter).wins["red"] + 0.01
    data = odds.to_data()
    # At 4 hit points either weapon may go first, so only the total is settled.
    used = data["combatants"]["red"]["used"]
    assert (set(used), sum(used.values())) == ({"Maul", "Needle"}, approx(mauls + needles))
    assert "Trip" in data["combatants"]["red"]["unused"]
    assert data["tactics"] == {"red": "optimal", "blue": "basic"}
    assert (data["exact"], data["margin"]) == (True, None)


def test_it_waits_for_an_enemy_who_cannot_both_close_and_strike():
    """Three squares apart at speed 1. Whoever closes the gap last strikes first."""
    encounter = build_duel(blue={"at": "D1"}, speed=1) | {"map": {"rows": "...."}} | NO_MANEUVERS
    assert fracas.fight_odds(encounter).wins["red"] == approx(1 / 3)
    odds = fracas.fight_odds(encounter, tactics={"red": "optimal"})
    assert odds.wins["red"] >= 2 / 3 - 1e-12


def test_a_fast_archer_keeps_its_distance():
    """The slow enemy never catches up, so the archer cannot lose."""
    bow = {"id": "bow", "kind": "ranged", "damage": "1", "hands": 2, "increment": 20}
    archer = build_creature("red", "A1", weapons=[bow], speed=8, initiative=2)
    zombie = build_creature("blue", "C1", hp=3, speed=1, initiative=1)
    encounter = build_arena(archer, zombie, map={"size": [7, 2]}) | NO_MANEUVERS
    assert fracas.fight_odds(encounter).wins["red"] < 0.5
    odds = fracas.fight_odds(encounter, tactics={"red": "optimal"})
    assert odds.wins["red"] == approx(1)
    assert odds.optimal["red"].used["Move"] > 1


D6, REROLL = parse("1d6"), Ask("reroll", "gm.ruling", "Again?")


def roll_rerollable_die(scene, who):
    who.hp = scene.roll(D6, who, "first")
    if scene.ask(who, REROLL, ("keep", "again")) == "again":
        who.hp = scene.roll(D6, who, "second")


def double_hp(scene, who):
    who.hp *= 2


def test_a_question_pauses_between_two_rolls_of_one_step():
    box = Sandbox(fracas.load(build_duel(hp=50)).build_scene(), counting=False)
    explorer, red = PausingEnumerator(box, WorkBudget(), ["red"]), box.scene.creatures["red"]
    paused = explorer.enumerate_outcomes([(roll_rerollable_die, (red,)), (double_hp, (red,))])
    means = []
    for state in paused.weights:
        box.state = state
        assert (explorer.pause.options, red.hp) == (("keep", "again"), 50)
        means.append({})
        for answer in ("keep", "again"):
            spread, total = (
                explorer.enumerate_outcomes([(explorer.resume_with_answer, (answer,))], state),
                0,
            )
            for box.state, weight in spread.weights.items():
                assert explorer.pause is None
                total += weight * red.hp
            means[-1][answer] = Fraction(total, spread.denominator)
    assert means == [{"keep": 2 * face, "again": 7} for face in range(1, 7)]


def test_it_takes_the_reaction_that_pays():
    """Blue runs from beside red, which gives red one more chance to strike."""

    def choose_retreat(scene, actor):
        return "blue move E1" if actor.at == (1, 0) else None

    blade = {"id": "blade", "damage": "50"}
    red = {"id": "red", "side": "red", "at": "A1", "hp": 1, "weapons": [blade], "initiative": 1}
    blue = {"id": "blue", "side": "blue", "at": "B1", "hp": 1, "initiative": 2}
    encounter = {"ruleset": "saga", "combatants": [red, blue], "map": {"rows": "....."}}
    tactics = {"red": "optimal", "blue": choose_retreat}
    odds = fracas.fight_odds(encounter, tactics=tactics, round_limit=1)
    assert odds.optimal["red"].used["Attack (reaction)"] == approx(1)


def test_a_loop_that_leads_nowhere_is_never_the_best():
    """Node 1 may stay for ever, or win half the time. Staying is worth as much, on paper."""
    options = [[([1], [1.0])], [([1], [1.0]), ([2, 3], [0.5, 0.5])], [], []]
    assert choose_best_options(options, {2}, lambda work: None)[1] == 1


def test_a_large_fight_is_refused_and_not_sampled():
    with pytest.raises(fracas.InputError, match="too many states"):
        fracas.fight_odds(fracas.example("dodge-parry"), tactics={"party": "optimal"})


def test_only_one_side_and_only_in_exact_odds():
    with pytest.raises(fracas.InputError, match="as in red=optimal"):
        fracas.fight_odds(build_duel(), tactics="optimal")
    with pytest.raises(fracas.InputError, match="--fight --tactics SIDE=optimal"):
        fracas.simulate(build_duel(), tactics={"red": "optimal"})
