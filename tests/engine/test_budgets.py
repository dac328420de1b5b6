"""Every budget counts all its work: dice, steps, distributions and long numbers."""

import pytest
from engine.tables import SWORD, load_encounter

import fracas
from fracas.analysis.advice import ranking
from fracas.analysis.exact import action_odds as analysis
from fracas.analysis.exact import fight_odds
from fracas.dice import convolution, parse
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.odds import outcomes as module
from fracas.engine.odds.budget import WorkBudget
from fracas.engine.odds.outcomes import compute_outcomes
from fracas.tactics.evaluation import rollouts
from fracas.tactics.evaluation.cache import get_evaluation_cache
from fracas.tactics.evaluation.stratified_dice import StratifiedDiceSource

D2 = parse("d2")


def load_gunfight(damage, **target):
    gun = {"id": "gun", "kind": "ranged", "damage": damage, "burstfire": 2}
    tough = {"hp": 1_000_000, "fortitude": 900_000, "bab": 900, "weapons": [gun]}
    combatants = [
        {"id": "a", "side": "red", "at": "A1"} | tough,
        {"id": "b", "side": "blue", "at": "F1"} | tough | target,
    ]
    return fracas.load({"ruleset": "saga", "combatants": combatants})


def enumerate_step(step, *args, **limits):
    def list_steps(box):
        return [(step, (box.scene.creatures["a"], *args))]

    return compute_outcomes(load_encounter().build_scene(), list_steps, **limits)


@pytest.mark.parametrize("damage", ["1000d10000", "1000d2", "100d100", "3d8"])
def test_a_huge_burst_takes_as_many_samples_as_it_can_pay_for(monkeypatch, damage):
    monkeypatch.setattr(analysis, "SAMPLES", 100)
    scene = load_gunfight(damage).build_scene()
    action = parse_action(scene, "a burstfire b shots=200")
    odds = analysis.compute_action_odds(scene, action, budget=50_000)
    assert not odds.exact
    assert 0 < odds.samples < 50
    assert sum(odds.targets["b"].damage.values()) == 1


def test_a_distribution_is_paid_for_before_it_is_built(monkeypatch):
    def roll_test(scene, creature):
        creature.hp = scene.meets(parse("97d101"), 5000, creature, "")

    with monkeypatch.context() as patch:
        patch.setattr(convolution, "compute_distribution", lambda *_: pytest.fail("it was built"))
        assert enumerate_step(roll_test, budget=5000, samples=10).samples == 10
    assert not enumerate_step(roll_test).samples
    # It is now in a cache, which must not change whether an answer is exact.
    assert enumerate_step(roll_test, budget=5000, samples=10).samples == 10


def repeat_test(scene, creature, dice, times):
    creature.hp += scene.meets(dice, dice.minimum + 1, creature, "")
    if times:
        scene.then(repeat_test, creature, dice, times - 1)


def test_long_weights_cost_more_than_short_ones():
    """Both have the same states, but one's chances have denominators of thousands of digits."""
    assert enumerate_step(repeat_test, parse("1000d2"), 40, budget=150_000, samples=1).samples
    assert not enumerate_step(repeat_test, D2, 40, budget=150_000, samples=1).samples


def test_a_rule_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(module, "DEFAULT_BUDGET", 10_000)
    with pytest.raises(fracas.InputError, match="too much work to sample"):
        enumerate_step(repeat_test, D2, -1, budget=1000, samples=1)


def test_sampling_ends_when_a_field_has_taken_too_many_values():
    def write_distinct_values(scene, creature):
        first = scene.roll(parse("d10000*1000"), creature, "")
        for number in range(1000):
            creature.hp = first + number

    # A cell holds 65,536 values, and nearly every sample brings 1,000 new ones.
    assert 65 <= enumerate_step(write_distinct_values, budget=0).samples < 70


def test_questions_that_share_a_budget_get_less_as_it_runs_out():
    shared = WorkBudget(400_000)
    taken = [
        enumerate_step(repeat_test, D2, 60, budget=0, samples=100, shared=shared).samples
        for _ in range(6)
    ]
    assert taken == sorted(taken, reverse=True)
    assert 0 < taken[-1] < taken[0] / 3


def test_advice_has_one_budget_for_all_its_attacks(monkeypatch):
    heavy = load_encounter(a={"weapons": [SWORD | {"damage": "40d100"}]})
    assert fracas.advise(heavy, "a").choices[0].odds.exact
    monkeypatch.setattr(ranking, "ADVICE_BUDGET", 1000)
    assert not fracas.advise(heavy, "a").choices[0].odds.exact


def test_tactics_run_an_enormous_attack_only_once(monkeypatch):
    scene, chances = load_gunfight("30d100").build_scene(), []
    monkeypatch.setattr(
        rollouts,
        "StratifiedDiceSource",
        lambda n: chances.append(StratifiedDiceSource(n)) or chances[-1],
    )
    a, b = (
        get_evaluation_cache(scene).states.get_state(scene, c).refreshed
        for c in scene.creatures.values()
    )
    appraisal = get_evaluation_cache(scene).damage_models[a, b].baseline.evaluator
    burst = max(appraisal.forms.values(), key=lambda form: dict(form.params).get("shots", 0))
    shots, _ = dict(burst.params)["shots"], chances.clear()
    worth = appraisal.outcomes[burst.name, 4 * rollouts.DISTANCE_UNIT].damage
    # One run throws 30 dice for each shot, and the runs that were given up took little more.
    assert sum(chance.work for chance in chances) < 40 * shots + 5_000
    assert 0.5 * shots * 1500 < worth < 1.5 * shots * 1500


def test_whole_fight_odds_sample_fewer_long_fights_unless_told_how_many(monkeypatch):
    monkeypatch.setattr(fight_odds, "SAMPLING_BUDGET", 300_000)
    monkeypatch.setattr(fight_odds, "PILOT_FIGHTS", 1)
    long = load_gunfight("1000d10000kh1")
    monkeypatch.setattr(
        fight_odds, "_estimate_hp_combinations", lambda trial, budget: budget.spend_work(10**9)
    )
    # Each fight has 200 attacks of 1,000 dice, which is some 70,000 units of work.
    assert 2 <= fracas.fight_odds(long, tactics="basic").sample.fights <= 5
    assert fracas.fight_odds(long, tactics="basic", n=7).sample.fights == 7
