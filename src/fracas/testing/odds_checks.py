"""Checks of exact odds: they sum to 1, and agree with plain sampling."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf, log

from fracas.analysis.exact.action_odds import Odds, compute_action_odds
from fracas.dice import DiceError
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import list_mutable_fields
from fracas.engine.odds.budget import BudgetExceededError, WorkBudget
from fracas.engine.odds.enumerator import OutcomeEnumerator
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.codec import dump_scene, restore_scene
from fracas.engine.state.scene import AnyScene
from fracas.engine.state.totals import Totals
from fracas.engine.turns import execution
from fracas.testing.session import (
    RandomSession,
    for_each_session,
    require,
)

#: Actions that take more work than this are skipped, to keep the suite fast.
MAX_WORK = 60_000
#: (samples, divergence limit). The first stage decides only whether to run the second. By
#: Chernoff's bound, a true probability exceeds a limit s less often than 2 / e^s: for 25, 3 times
#: in 10^11.
TEST_STAGES = ((400, 5), (8_000, 25))


def _compute_exact_odds(scene: AnyScene, action: Action) -> Odds | None:
    """Return `action`'s odds, or None if they exceed `MAX_WORK`. The outcomes must sum to 1."""
    sandbox = Sandbox(scene)
    enumerator = OutcomeEnumerator(sandbox, WorkBudget(MAX_WORK))
    adopted = rebind_action(sandbox.scene, action)
    execution.reset_turn_for_action(sandbox.scene, adopted)
    with suppress(BudgetExceededError, DiceError):
        steps = [(execution.perform_action, (adopted,))]
        distribution = enumerator.enumerate_outcomes(steps, sandbox.state)
        weight = Fraction(sum(distribution.weights.values()), distribution.denominator)
        require(weight == 1, f"the outcomes of '{action}' sum to {weight}")
        return compute_action_odds(scene, action)
    return None


def _iter_odds(session: RandomSession, count: int) -> Iterator[tuple[Action, Odds]]:
    """Yield legal actions with their odds. Attacks are likeliest, but a move can draw reactions."""
    for _ in range(count):
        session.advance_fight(5)
        scene, generator = session.fight.scene, session.generator
        actor, verbs = generator.pick_creature(scene), scene.ruleset.verbs_by_name
        if not (actor.up and actor.side):
            continue
        actions = [generator.find_legal_action(scene, actor, is_new_turn=True) for _ in range(2)]
        if not (action := min(actions, key=lambda a: not a or verbs[a.verb].kind != "attack")):
            continue
        try:
            odds = _compute_exact_odds(scene, action)
        except Exception as error:
            raise AssertionError(f"the odds of '{action}' failed: {error!r}") from error
        if odds:
            session.checked_count += 1
            yield action, odds


@for_each_session(2, 5000, "no action had exact odds to check", dice_percent=0)
def check_odds_sum(session: RandomSession) -> None:
    """Every distribution sums to 1, and every chance lies between 0 and 1."""
    for action, odds in _iter_odds(session, 8):
        for name, target in odds.targets.items():
            subject = f"the odds of '{action}' for {name}"
            chances = [target.hit, target.down, *target.conditions.values()]
            for distribution in (target.damage, *target.tallies.values()):
                require(sum(distribution.values()) == 1, f"{subject} do not sum to 1")
                chances += distribution.values()
            require(all(0 <= p <= 1 for p in chances), f"{subject} are not from 0 to 1")
            require(min(target.damage) >= 0, f"{subject} include negative damage")


@for_each_session(2, 6000, "no action had exact odds to check", dice_percent=0)
def check_odds_sampled(session: RandomSession) -> None:
    """The plain scene that simulation uses, run many times, gives the exact odds."""
    for action, odds in _iter_odds(session, 5):
        for sample_count, limit in TEST_STAGES:
            if not (fault := _find_disagreement(session, action, odds, sample_count, limit)):
                break
        else:
            raise AssertionError(fault)


def _sample_outcomes(
    session: RandomSession, action: Action, sample_count: int
) -> Counter[tuple[str, str, int]]:
    """Return how often each statistic of each creature took each nonzero value."""
    encounter = session.fight.encounter
    scene = restore_scene(encounter, dump_scene(session.fight.scene))
    scene.set_seed(session.fight.seed + sample_count)
    action = parse_action(scene, str(action))
    execution.reset_turn_for_action(scene, action)
    records = (scene.table, *scene.creatures.values())
    initial_values = [(r, n, getattr(r, n)) for r in records for n in _list_fields(r)]
    counts: Counter[tuple[str, str, int]] = Counter()
    for _ in range(sample_count):
        for record, name, value in initial_values:
            setattr(record, name, value)
        totals = Totals()
        execution.perform_action(scene.install_parts(listener=totals), action)
        scene.run_steps()
        counts.update((name, "hit", 1) for name in totals.was_hit)
        counts.update((name, "damage", value) for name, value in totals.taken.items() if value)
        counts.update((*key, value) for key, value in totals.tallies.items() if value)
        for name, creature in scene.creatures.items():
            conditions = {*encounter.ruleset.conditions(creature)} - {"down"}
            counts.update((name, f"is {condition}", 1) for condition in conditions)
            counts[name, "down", 1] += not creature.up
    return counts


def _list_fields(record: object) -> tuple[str, ...]:
    record_type: type = type(record)  # `type[X]` is not hashable to mypy.
    return list_mutable_fields(record_type)


def _find_disagreement(
    session: RandomSession, action: Action, odds: Odds, sample_count: int, limit: int
) -> str:
    counts = _sample_outcomes(session, action, sample_count)
    exact: dict[tuple[str, str, int], Fraction] = {}
    for name, creature in session.fight.scene.creatures.items():
        if target := odds.targets.get(name):
            exact |= {(name, "hit", 1): target.hit, (name, "down", 1): target.down}
            exact |= {(name, f"is {condition}", 1): p for condition, p in target.conditions.items()}
            for statistic, distribution in {"damage": target.damage, **target.tallies}.items():
                exact |= {(name, statistic, value): p for value, p in distribution.items() if value}
        else:
            exact[name, "down", 1] = Fraction(not creature.up)
    statistics: dict[tuple[str, str], list[int]] = {}
    for name, statistic, value in sorted({*exact, *counts}, reverse=True):
        if name in odds.targets or not statistic.startswith("is "):
            statistics.setdefault((name, statistic), []).append(value)
    for (name, statistic), values in statistics.items():
        chance, count = Fraction(0), 0
        for value in values:
            key = (name, statistic, value)
            chance, count = chance + exact.get(key, 0), count + counts[key]
            is_impossible = counts[key] and not exact.get(key)
            if is_impossible or _compute_divergence(count, sample_count, float(chance)) > limit:
                return (
                    f"odds and sampling disagree on '{action}': "
                    f"{name}'s {statistic!r} is {value} or"
                    f" more with chance {float(chance):.4f} (exactly {value}:"
                    f" {float(exact.get(key, 0)):.4f}), but was so {count} times in {sample_count}"
                )
    return ""


def _compute_divergence(count: int, sample_count: int, chance: float) -> float:
    """`sample_count` times the Kullback–Leibler divergence of the observed rate from `chance`."""
    parts = ((count, chance), (sample_count - count, 1 - chance))
    return sum(n * log(n / sample_count / p) if p > 0 else inf for n, p in parts if n)
