import random
from fractions import Fraction
from functools import cache

import numpy
import pytest
from analysis.arena import (
    build_arena,
    build_creature,
    build_duel,
    build_walled_duel,
    do_nothing,
    list_first_creatures,
)
from pytest import approx

import fracas
from fracas.analysis.exact import markov
from fracas.engine.ruleset import list_ruleset_names


def compute_exact_odds(source, **settings):
    odds = fracas.fight_odds(source, **settings)
    assert odds.exact
    return odds


@pytest.mark.parametrize("tactics", ["basic", "smart"])
def test_the_published_duel(tactics):
    odds = compute_exact_odds(
        build_duel(hp=30, attack=7, defense=6, damage="2d6+4"), tactics=tactics
    )
    assert odds.wins["red"] == approx(0.581921035076, abs=1e-12)
    assert odds.wins["blue"] == approx(0.418078964924, abs=1e-12)
    assert odds.draw == 0


def test_states_that_recur_are_solved_and_not_cut_off():
    odds = compute_exact_odds(build_duel())
    assert odds.wins == approx({"red": 2 / 3, "blue": 1 / 3}, abs=1e-14)
    assert odds.mean_rounds == approx(4 / 3, abs=1e-14)


def test_a_fight_longer_than_the_usual_round_limit_is_still_decided():
    odds = compute_exact_odds(build_duel({"attack": -10}, {"hp": 10, "weapons": []}))
    assert odds.wins == {"red": 1, "blue": 0}
    assert odds.mean_rounds == approx(200)


def test_against_a_recursion_over_hit_points():
    @cache
    def compute_win_chance(own, other):
        """Either hits half the time for 1d4. The misses sum as a geometric series."""

        def sum_hit_outcomes(own, other):
            return sum(
                1 - compute_win_chance(other - d, own) if d < other else 1 for d in (1, 2, 3, 4)
            )

        own_values, other_values = (
            Fraction(sum_hit_outcomes(own, other), 4),
            Fraction(sum_hit_outcomes(other, own), 4),
        )
        return (own_values / 2 + (1 - other_values) / 4) * Fraction(4, 3)

    odds = compute_exact_odds(build_duel({"hp": 7}, {"hp": 11}, damage="1d4"))
    assert odds.wins["red"] == approx(float(compute_win_chance(7, 11)), abs=1e-13)


def test_initiative_is_rolled_and_a_tie_goes_to_the_first_in_the_file():
    odds = compute_exact_odds(
        build_arena(build_creature("red", "A1"), build_creature("blue", "B1"))
    )
    first = 210 / 400
    assert odds.wins["red"] == approx(first * 2 / 3 + (1 - first) / 3, abs=1e-13)


def test_a_round_limit_is_followed_exactly():
    odds = compute_exact_odds(build_duel(), round_limit=2)
    assert odds.wins == approx({"red": 1 / 2 + 1 / 8, "blue": 1 / 4 + 1 / 16})
    assert (odds.draw, odds.stalemate, odds.mean_rounds) == approx((1 / 16, 1 / 16, 5 / 4))


def test_an_endless_fight_is_a_draw():
    odds = compute_exact_odds(build_walled_duel())
    assert (odds.draw, odds.stalemate, odds.mean_rounds) == (1, 1, 100)


def test_a_fight_that_may_become_endless():
    dart = {"id": "dart", "kind": "ranged", "damage": 1, "traits": ["thrown"]}
    odds = compute_exact_odds(build_duel({"weapons": [dart], "speed": 0}, {"at": "D1", "speed": 0}))
    assert (odds.wins["red"], odds.stalemate, odds.mean_rounds) == approx((0.5, 0.5, 50.5))


def test_tactics_that_read_the_round_get_the_real_one():
    def attack_from_round_three(scene, actor):
        return "red attack blue" if scene.table.round >= 3 and "attack" in actor.actions else None

    odds = compute_exact_odds(build_duel(), tactics={"red": attack_from_round_three})
    assert odds.wins["red"] == approx(1 / 4 * 2 / 3)


def test_tactics_that_read_initiative_get_the_real_one():
    def attack_on_high_initiative(scene, actor):
        return "red attack blue" if actor.initiative > 15 and "attack" in actor.actions else None

    fight = build_arena(
        build_creature("red", "A1", attack=9), build_creature("blue", "B1", initiative=0)
    )
    odds = compute_exact_odds(
        fight, tactics={"red": attack_on_high_initiative, "blue": do_nothing}, round_limit=2
    )
    assert (odds.wins["red"], odds.draw) == approx((1 / 4, 3 / 4))


def test_healing_makes_one_great_loop_and_simulation_agrees():
    mending = {"id": "mending", "triggers": [{"on": "turn-start", "effects": [{"heal": 1}]}]}
    fight = build_duel(hp=9, damage="1d6", feats=["mending"]) | {"define": {"feats": [mending]}}
    odds, sample = compute_exact_odds(fight), fracas.simulate(fight, 1500)
    assert sample.wins["red"] == approx(odds.wins["red"], abs=0.04)
    assert sample.mean_rounds == approx(odds.mean_rounds, rel=0.06)


def test_from_the_middle_of_a_fight():
    fight = fracas.start(build_duel(), seed=1)
    for command in ("red end", "blue end", "red end"):
        fight.act(command)
    odds = compute_exact_odds(fight)
    assert odds.wins["blue"] == approx(2 / 3)
    assert odds.mean_rounds == approx(2 + 4 / 3 / 2)


def test_a_large_fight_is_sampled_and_says_so():
    data = fracas.fight_odds(fracas.example("dodge-parry"), n=20).to_data()
    assert (data["exact"], data["fights"]) == (False, 20)
    assert "too many states" in data["reason"]
    assert data["intervals"].keys() == data["wins"].keys()


@pytest.mark.parametrize("size", [3, 12, 40, 150])
def test_chains_agree_with_linear_algebra(size):
    rng, ends = random.Random(size), (size, size + 1)
    step, edges = numpy.zeros((size, size + 2)), []
    for node in range(size):
        targets = [*rng.choices(range(size), k=2), node + 1, rng.choice(ends)]
        weights = numpy.array([rng.random() + 0.1 for _ in targets])
        weights /= weights.sum()
        numpy.add.at(step[node], targets, weights)
        edges.append((targets, [complex(w, w * markov.TICK) for w in weights]))
    reached, endless = markov.solve_absorption([*edges, ([], []), ([], [])], lambda work: None)
    visits = numpy.linalg.inv(numpy.eye(size) - step[:, :size])[0]
    assert [reached[end].real for end in ends] == approx(visits @ step[:, size:], abs=1e-12)
    assert sum(reached.values()).imag / markov.TICK == approx(visits.sum(), abs=1e-10)
    assert endless == 0


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_exact_odds_and_simulation_agree_in_every_ruleset(ruleset):
    pair = zip(list_first_creatures(ruleset), ("A1", "B1"), strict=False)
    frail = [sheet | {"at": at, "hp": 3} for sheet, at in pair]
    fight = fracas.load({"ruleset": ruleset, "combatants": frail})
    settings = {"tactics": "basic", "round_limit": 2}
    odds, sample = compute_exact_odds(fight, **settings), fracas.simulate(fight, 600, **settings)
    assert sample.wins == approx(odds.wins, abs=0.07)
    assert sample.mean_rounds == approx(odds.mean_rounds, abs=0.07)


def test_the_exact_walk_can_be_stopped():
    assert fracas.fight_odds(build_duel(), stop=lambda: True).sample.stopped
