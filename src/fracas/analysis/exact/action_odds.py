"""Exact odds of one action."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import Any

from fracas.analysis.intervals import compute_wilson_interval
from fracas.engine.actions.ability_verbs import PASSED
from fracas.engine.choices.forms import find_action_objection
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import DEFAULT_BUDGET, WorkBudget
from fracas.engine.odds.outcomes import SAMPLES, Outcomes, compute_outcomes
from fracas.engine.odds.sandbox import DAMAGE, HIT, ObjectCells, Sandbox
from fracas.engine.state.scene import AnyScene, React, Step
from fracas.engine.turns import execution


@dataclass(frozen=True)
class TargetOdds:
    """The distribution of an action's effects on one creature."""

    #: The probability that at least one hit lands, after reactions.
    hit: Fraction
    #: The total after all reductions, not capped at the creature's hit points.
    damage: Mapping[int, Fraction]
    mean_damage: Fraction
    down: Fraction
    conditions: Mapping[str, Fraction]
    #: A ruleset's own counts, such as life points lost, each as a distribution.
    tallies: Mapping[str, Mapping[int, Fraction]] = field(default_factory=dict)
    #: The means of those counts, of a ruleset's forecasts, and of any healing.
    means: Mapping[str, Fraction] = field(default_factory=dict)

    def to_data(self) -> dict[str, Any]:
        return {
            "hit": float(self.hit),
            "damage": _convert_to_floats(self.damage),
            "mean_damage": float(self.mean_damage),
            "down": float(self.down),
            "conditions": _convert_to_floats(self.conditions),
            **{name: _convert_to_floats(counts) for name, counts in self.tallies.items()},
            **_convert_to_floats(self.means),
        }


@dataclass(frozen=True)
class Odds:
    """The odds for each affected creature, by id. If not `exact`, they come from `samples` runs."""

    exact: bool
    targets: Mapping[str, TargetOdds]
    samples: int = 0

    def to_data(self) -> dict[str, Any]:
        targets = {name: odds.to_data() for name, odds in self.targets.items()}
        data: dict[str, Any] = {"exact": self.exact, "targets": targets}
        if not self.exact:
            intervals = {name: self._compute_intervals(odds) for name, odds in self.targets.items()}
            data |= {"samples": self.samples, "intervals": intervals}
        return data

    def _compute_intervals(self, odds: TargetOdds) -> dict[str, tuple[float, float]]:
        mean, n = odds.mean_damage, self.samples
        margin = 1.96 * sqrt(sum(p * (value - mean) ** 2 for value, p in odds.damage.items()) / n)
        return {
            "hit": compute_wilson_interval(float(odds.hit), n),
            "down": compute_wilson_interval(float(odds.down), n),
            "mean_damage": (mean - margin, mean + margin),
        }


def _convert_to_floats(chances: Mapping[Any, Fraction]) -> dict[str, float]:
    return {str(key): float(chance) for key, chance in chances.items()}


def compute_action_odds(
    scene: AnyScene,
    action: Action,
    *next_actions: Action,
    react: React = "auto",
    is_new_turn: bool = True,
    force: bool = False,
    budget: int = DEFAULT_BUDGET,
    check_canceled: Callable[[], None] | None = None,
    shared_budget: WorkBudget | None = None,
) -> Odds:
    """Return the odds of `action`, exact within `budget` and otherwise sampled.

    With `is_new_turn`, the actor's turn is taken to have just begun. `check_canceled` is called
    often, and may raise to cancel. `shared_budget` is that of an enclosing query. Each of
    `next_actions` follows, if it is still legal.
    """

    def build_steps(sandbox: Sandbox) -> list[Step]:
        sandbox.scene.react, sandbox.scene.forced = "auto" if react == "ask" else react, force
        adopted_action = rebind_action(sandbox.scene, action)
        if is_new_turn:
            execution.reset_turn_for_action(sandbox.scene, adopted_action)
        return [
            (_perform_first_action, (adopted_action,)),
            *((_perform_next_action, (rebind_action(sandbox.scene, a),)) for a in next_actions),
        ]

    result = compute_outcomes(
        scene,
        build_steps,
        pinned=[action.actor.id],
        budget=budget,
        samples=SAMPLES,
        check_canceled=check_canceled,
        shared=shared_budget,
    )
    verbs = scene.ruleset.verbs_by_name
    attacks = [step for step in (action, *next_actions) if verbs[step.verb].kind == "attack"]
    target_ids = {t.id for attack in attacks for t in attack.targets if isinstance(t, Creature)}
    targets = {
        name: _summarize_creature(result, name)
        for name in scene.creatures
        if name in target_ids or _is_affected(result, name, name == action.actor.id)
    }
    targets |= _summarize_objects(result, action.actor.id)
    return Odds(not result.samples, targets, result.samples)


def _perform_first_action(scene: AnyScene, action: Action) -> None:
    execution.claim_turn(scene, action)
    if scene.queued:
        scene.then(execution.perform_action, action)
    else:
        execution.perform_action(scene, action)


def _perform_next_action(scene: AnyScene, action: Action) -> None:
    if action.actor.can_act and not find_action_objection(scene, action):
        execution.perform_action(scene, action)


def _is_affected(result: Outcomes, creature_id: str, is_actor: bool) -> bool:
    """Return whether the creature changed. Spent actions and the actor's own move do not count."""
    if creature_id not in result.marginals:
        return False
    changed = 0
    for state in result.marginals[creature_id].weights:
        changed |= state ^ result.start
    visible = ("hp", "up", "conditions") if is_actor else ("hp", "up", "conditions", "at")
    cells = result.sandbox.cells[creature_id].items()
    changed_names = [name for name, cell in cells if cell.mask & changed]
    own_names = (name for name in changed_names if not name.startswith(ObjectCells.PREFIX))
    return any(name[0] == "#" or name in visible for name in own_names)


def _summarize_objects(result: Outcomes, actor_id: str) -> dict[str, TargetOdds]:
    """Return the odds of each object, such as a door, whose counts are in the actor's cells."""
    names = [name for name in result.sandbox.cells[actor_id] if name.startswith(ObjectCells.PREFIX)]
    object_ids = [name.removeprefix(ObjectCells.PREFIX).partition("#")[0] for name in names]
    odds = {}
    for object_id in dict.fromkeys(object_ids):
        hit, down, damage = 0, 0, Counter[int]()
        for actor, weight in result.iter_end_states(actor_id):
            cells = ObjectCells(actor, object_id)
            hit += weight * cells.read_cell(HIT)
            down += weight * cells.read_cell("#" + ObjectCells.DOWN)
            damage[cells.read_cell(DAMAGE)] += weight
        total_weight = result.get_total_weight(actor_id)
        chances = _normalize_weights(damage, total_weight)
        mean = sum((amount * chance for amount, chance in chances.items()), Fraction())
        hit_chance, down_chance = Fraction(hit, total_weight), Fraction(down, total_weight)
        odds[object_id] = TargetOdds(hit_chance, chances, mean, down_chance, {})
    return odds


def _summarize_creature(result: Outcomes, creature_id: str) -> TargetOdds:
    scene = result.sandbox.scene
    total = result.get_total_weight(creature_id)
    cells = result.sandbox.cells[creature_id]
    hit = down = healing = 0
    conditions: Counter[str] = Counter()
    forecasts: dict[str, int | Fraction] = defaultdict(int)
    pass_tally = (PASSED,) if f"#{PASSED}" in cells else ()
    counts = {name: Counter[int]() for name in (DAMAGE[1:], *scene.ruleset.tallies, *pass_tally)}
    for creature, weight in result.iter_end_states(creature_id):
        hit += weight * cells.read_cell(HIT)
        down += weight * (not creature.up)
        healing += weight * max(0, creature.hp - cells.original.hp)
        for name, count in counts.items():
            count[cells.read_cell("#" + name)] += weight
        for name in scene.ruleset.conditions(creature):
            conditions[name] += weight
        for name, value in scene.ruleset.forecast(scene, creature).items():
            forecasts[name] += weight * value
    del conditions["down"]
    if healing:
        forecasts["mean_healing"] = healing
    distributions = {name: _normalize_weights(count, total) for name, count in counts.items()}
    means = {
        f"mean_{name}": Fraction(sum(value * weight for value, weight in count.items()), total)
        for name, count in counts.items()
    }
    return TargetOdds(
        Fraction(hit, total),
        distributions.pop("damage"),
        means.pop("mean_damage"),
        Fraction(down, total),
        _normalize_weights(conditions, total),
        distributions,
        means | {name: Fraction(value, total) for name, value in forecasts.items()},
    )


def _normalize_weights(weights: Mapping[Any, int], total: int) -> dict[Any, Fraction]:
    return {key: Fraction(weights[key], total) for key in sorted(weights)}
