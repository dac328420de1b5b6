"""Exact odds against brute force: made-up rules, run on the plain scene for every face."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from engine.tables import SWORD, load_encounter

import fracas
from fracas.analysis.exact import action_odds as analysis
from fracas.dice import parse
from fracas.engine import Scene
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.odds.budget import BudgetExceededError, WorkBudget
from fracas.engine.odds.enumerator import OutcomeEnumerator
from fracas.engine.odds.sandbox import Sandbox

D2, D3, TWO_D2 = parse("d2"), parse("d3"), parse("2d2")
ENCOUNTER = load_encounter(d={"side": "blue", "at": "D4"})
IDS = "abcd"


def is_double(roll):
    return roll.faces[0] == roll.faces[1]


def get_parity(total):
    return total % 2


def run_step(scene, kind, one, other, more):
    """`one` and `other` are creatures, which odds sees that the step mentions, or bare ids."""
    one, other = (scene.creatures[x] if isinstance(x, str) else x for x in (one, other))
    go_on = True
    match kind:
        case "wound":
            one.hp -= scene.roll(D2, one, "") - 1
        case "copy":
            one.hp = other.hp - 1
        case "reset":
            one.hp = 20
        case "flag":
            one.hidden = scene.read(TWO_D2, one, "", is_double)
        case "clock":
            scene.table.round += one.hp % 2
        case "tick":
            one.hp -= scene.table.round
        case "test":
            go_on = one.hidden or (other.hp < 20 and scene.meets(D3, 2, one, ""))
        case "luck":
            go_on = scene.sort(D3, one, "", get_parity)
            one.hp -= 1
        case "fork":
            more = more[scene.band(D3, (2, 3), one, "") :]
    for each in more if go_on else ():
        scene.then(run_step, *each)


KINDS = ("wound", "copy", "reset", "flag", "clock", "tick", "test", "luck", "luck", "fork")


def generate_program(random, creatures, depth=2):
    def pick_creature():
        name = random.choice(IDS)
        return creatures[name] if random.random() < 0.8 else name

    return tuple(
        (
            random.choice(KINDS),
            pick_creature(),
            pick_creature(),
            generate_program(random, creatures, depth - 1),
        )
        for _ in range(random.randint(depth == 2, 2) if depth >= 0 else 0)
    )


def summarize_state(scene):
    return tuple((creature.hp, creature.hidden) for creature in scene.creatures.values())


class NeedsFace(Exception):
    pass


class Scripted(Scene):
    def pop_face(self, sides):
        if not self.faces:
            raise NeedsFace(sides)
        return self.faces.pop(0)

    def roll(self, dice, who, why):
        return dice.roll(self.pop_face).total

    def read(self, dice, who, why, meaning, *args):
        return meaning(dice.roll(self.pop_face), *args)


def enumerate_faces(seed):
    ends, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        plain = ENCOUNTER.build_scene()
        scene = Scripted(ENCOUNTER, plain.creatures.values(), plain.table)
        scene.faces = list(faces)
        scene.queued += list_steps(seed, scene)
        try:
            scene.run_steps()
            ends[summarize_state(scene)] += chance
        except NeedsFace as need:
            [sides] = need.args
            waiting += [((*faces, face + 1), chance / sides) for face in range(sides)]
    return ends


def list_steps(seed, scene):
    return [(run_step, item) for item in generate_program(Random(seed), scene.creatures)]


def to_distribution(explorer, spread, read):
    result = Counter()
    missing = spread.denominator - sum(spread.weights.values())
    for explorer.sandbox.state, weight in (*spread.weights.items(), (0, missing)):
        result[read()] += Fraction(weight, spread.denominator)
    return {value: chance for value, chance in result.items() if chance}


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_the_walk_and_each_margin_agree_with_brute_force(first):
    for seed in range(first, first + 50):
        expected = enumerate_faces(seed)
        explorer = OutcomeEnumerator(Sandbox(ENCOUNTER.build_scene()), WorkBudget())
        spread = explorer.enumerate_outcomes(list_steps(seed, explorer.sandbox.scene))
        assert sum(spread.weights.values()) == spread.denominator
        assert (
            to_distribution(explorer, spread, lambda e=explorer.sandbox.scene: summarize_state(e))
            == expected
        ), seed

        explorer = OutcomeEnumerator(Sandbox(ENCOUNTER.build_scene()), WorkBudget())
        margins = explorer.compute_marginals(list_steps(seed, explorer.sandbox.scene))
        for index, name in enumerate(IDS):
            own = Counter()
            for end, chance in expected.items():
                own[end[index]] += chance
            result = {(20, False): 1}
            if name in margins:
                result = to_distribution(
                    explorer,
                    margins[name],
                    lambda e=explorer.sandbox.scene, i=index: summarize_state(e)[i],
                )
            assert result == own, (seed, name)


def test_a_creature_closed_on_one_branch_still_counts_on_another():
    stumble = {"on": "miss", "effects": [{"to": "self", "condition": "prone"}]}
    define = {"feats": [{"id": "wild", "triggers": [stumble]}]}
    odds = fracas.odds(load_encounter(top={"define": define}, a={"feats": ["wild"]}), "a attack b")
    assert odds.targets["b"].hit == Fraction(11, 20)
    assert odds.targets["a"].conditions == {"prone": Fraction(9, 20)}


def test_many_targets_do_not_multiply_the_work():
    blast = {"id": "blast", "save": "will", "dc": 11, "damage": "1d6", "area": {"burst": 9}}
    crowd = {f"m{x}{y}": {"side": "blue", "at": [x, y]} for x in range(8) for y in (1, 2, 3)}
    scene = load_encounter(a={"specials": [blast]}, **crowd).build_scene()
    odds = analysis.compute_action_odds(scene, parse_action(scene, "a special b"), budget=100_000)
    assert (odds.exact, len(odds.targets)) == (True, 27)
    assert {target.mean_damage for target in odds.targets.values()} == {Fraction(21 + 9, 12)}


def test_past_its_budget_odds_samples_and_says_so(monkeypatch):
    monkeypatch.setattr(analysis, "SAMPLES", 2000)
    scene = load_encounter(
        a={"weapons": [SWORD | {"effects": ["prone"]}]}, b={"hp": 4}
    ).build_scene()
    action = parse_action(scene, "a attack b")
    data = analysis.compute_action_odds(scene, action, budget=30).to_data()
    assert (data["exact"], data["samples"]) == (False, 2000)
    assert data == analysis.compute_action_odds(scene, action, budget=30).to_data()
    assert sum(data["targets"]["b"]["damage"].values()) == pytest.approx(1)
    for figure, value in (("hit", 0.55), ("down", 0.55 / 4), ("mean_damage", 0.55 * 2.5)):
        low, high = data["intervals"]["b"][figure]
        assert abs(data["targets"]["b"][figure] - value) < high - low < 0.15
    assert (scene.creatures["b"].hp, scene.creatures["a"].actions) == (4, ())


def explode_die(scene, creature):
    creature.hp += 1
    if scene.meets(D2, 2, creature, ""):
        scene.then(explode_die, creature)


def test_a_rule_that_never_ends_runs_out_of_budget():
    explorer = OutcomeEnumerator(Sandbox(ENCOUNTER.build_scene()), WorkBudget(10_000))
    with pytest.raises(BudgetExceededError):
        explorer.enumerate_outcomes([(explode_die, (explorer.sandbox.scene.creatures["a"],))])
