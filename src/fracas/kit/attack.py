"""The stages of an attack in every ruleset: roll, reaction, damage, effects, triggers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from fracas.board import Square, compute_gap
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.attack_stages import (
    AFTER_DAMAGE_MOMENTS,
    declare_attack,
    queue_damage_triggers,
    resolve_hit_triggers,
)
from fracas.engine.abilities.catalog import AFTER_HIT_PREFIX
from fracas.engine.abilities.sources import is_read
from fracas.engine.abilities.triggers import queue_attack_triggers
from fracas.engine.actions.targeting import find_line_objection
from fracas.engine.model.costs import Objection
from fracas.engine.model.records import optimize_replace
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.conditions import end_next_attack_effects, lift
from fracas.engine.state.scene import AnyScene, Scene


@optimize_replace
class Result(NamedTuple):
    """The outcome of an attack roll against one target."""

    hits: int = 0
    critical: bool = False
    #: Degrees of success and the hit location, in a game that has them.
    degrees: int = 0
    location: str = ""
    #: The damage before defences, in a game that rolls it in place of an attack roll.
    damage: int = 0
    #: Where the hits after the first land, once the target has reacted.
    further_locations: tuple[str, ...] = ()
    #: The roll's total and by how much it hit. A game need give them only where `is_read`.
    total: int = 0
    margin: int = 0


_RESULT_FACTS = ("hits", "critical", "degrees", "location", "total", "margin")
MISS, HIT, CRITICAL = Result(), Result(1), Result(1, critical=True)


class AttackCourse[C: Creature, O: Options, S](ABC):
    """A game overrides the stages and creates one instance, whose methods can be queued as steps.

    `resolve` runs an attack on one target. For one roll against many targets, call `declare`,
    roll, then call `conclude` for each target and `finish` once. `S` is the game's record of a
    declared attack, which must be hashable because steps carry it.
    """

    def resolve(self, scene: Scene[C, O], attack: Attack, strike: S) -> None:
        """Run every stage of an attack that has been declared and paid for."""
        if scene.catalog.usage.tracks_attacks or attack.attacker.effects or attack.target.effects:
            attack = self.declare(scene, attack, strike)
        self.conclude(scene, attack, strike, self.roll(scene, attack, strike))
        if attack.attacker.effects:
            self.finish(scene, attack.attacker, strike)

    def declare(self, scene: Scene[C, O], attack: Attack, strike: S | None = None) -> Attack:
        """Return `attack` with its facts, after both sides' abilities react before the roll."""
        usage = scene.catalog.usage
        if attack.grants is None and (
            usage.tracks_attacks or (usage.statistics and _has_timed_modifiers(attack))
        ):
            facts = {} if strike is None else self.facts(scene, attack, strike)
            return declare_attack(scene, attack.knowing(**facts))
        return attack

    def conclude(self, scene: Scene[C, O], attack: Attack, strike: S, result: Result) -> None:
        """Run the stages that follow the roll, for one target."""
        scene.attacked(attack.target)
        usage = scene.catalog.usage
        if usage.tracks_attacks:
            attack = _add_result_facts(scene, self.declare(scene, attack, strike), result)
        elif attack.attacker.effects and usage.statistics:
            attack = self.declare(scene, attack, strike)
        if result.hits:
            result = self.react(scene, attack, strike, result)
        if not usage.tracks_attacks:
            self._apply_result(scene, attack, strike, result)
        elif "being-hit" in usage.moments and result.total:
            # Many rolls share a total, so a separate step lets odds compute the reaction once.
            scene.then(self._apply_with_triggers, attack, strike, result)
        else:
            self._apply_with_triggers(scene, attack, strike, result)

    def _apply_result(self, scene: Scene[C, O], attack: Attack, strike: S, result: Result) -> None:
        if result.hits:
            scene.hit(attack.target)
            self.damage(scene, attack, strike, result)
            self.effects(scene, attack, strike, result)
        else:
            self.resolve_miss(scene, attack, strike)

    def _apply_with_triggers(
        self, scene: Scene[C, O], attack: Attack, strike: S, result: Result
    ) -> None:
        target, moments = attack.target, scene.catalog.usage.moments
        attack, result = _apply_hit_reactions(scene, attack, result)
        has_damage_triggers = result.hits and not moments.isdisjoint(AFTER_DAMAGE_MOMENTS)
        before = (scene.ruleset.terms.vitality(target), target.up) if has_damage_triggers else None
        self._apply_result(scene, attack, strike, result)
        if moments:
            if attack.kinds:
                queue_attack_triggers(scene, attack, bool(result.hits), result.critical)
            if before:
                scene.then(queue_damage_triggers, attack, *before)

    def finish(self, scene: Scene[C, O], attacker: Any, strike: S) -> None:
        """End the effects that applied only to `attacker`'s next attack."""
        end_next_attack_effects(scene, attacker)

    def escape(
        self, scene: Scene[C, O], attack: Attack, strike: S, condition: str, rule: str
    ) -> None:
        """Roll an attack against a holder. A hit only ends the attacker's `condition`."""
        scene.attacked(attack.target)
        if self.roll(scene, attack, strike).hits:
            scene.hit(attack.target)
            lift(scene, attack.attacker, condition, rule)
        self.finish(scene, attack.attacker, strike)

    # The stages

    def facts(self, scene: Scene[C, O], attack: Attack, strike: S) -> Mapping[str, Any]:
        """Return the facts for predicates: `dice`, `damage_type`, `aiming` and `Terms.facts`."""
        return {}

    @abstractmethod
    def roll(self, scene: Scene[C, O], attack: Attack, strike: S) -> Result:
        """Roll and log the attack, or the target's save against it."""

    def react(self, scene: Scene[C, O], attack: Attack, strike: S, result: Result) -> Result:
        """Resolve the target's reaction to a hit, such as a Dodge, and return the new result."""
        return result

    def damage(self, scene: Scene[C, O], attack: Attack, strike: S, result: Result) -> None:
        """Read the damage modifiers, and queue the damage of each hit."""

    def effects(self, scene: Scene[C, O], attack: Attack, strike: S, result: Result) -> None:
        """Queue the effects of a hit other than damage."""

    def resolve_miss(self, scene: Scene[C, O], attack: Attack, strike: S) -> None:
        """Queue the effects of a miss, such as half damage."""


def out_of_reach(
    scene: AnyScene, attacker: Creature, at: Square, target: Creature, reach: int, rule: str
) -> Objection | None:
    """Return an objection unless `target` is within `reach`, sight and line of effect of `at`."""
    if (distance := compute_gap(at, target.at, attacker.space, target.space)) > reach:
        return Objection(rule, f"{target} is {distance} squares away, out of a reach of {reach}")
    return find_line_objection(scene, attacker, at, target, rule)


def _has_timed_modifiers(attack: Attack) -> bool:
    """Return whether either creature has a timed modifier, which this attack may end."""
    for effect in attack.attacker.effects + attack.target.effects:  # noqa: SIM110 (it is quicker)
        if effect.grants:
            return True
    return False


def _add_result_facts[C: Creature, O: Options](
    scene: Scene[C, O], attack: Attack, result: Result
) -> Attack:
    """Add only the facts that abilities read, since exact odds branches on each value."""
    facts = {name: result[index] for name, index in _list_read_fields(scene.catalog.usage.facts)}
    if not result.location:  # Keep the aimed location if the roll gives none.
        facts.pop("location", None)
    return attack.knowing(**facts) if facts else attack


@lru_cache(maxsize=256)
def _list_read_fields(used_facts: frozenset[str]) -> tuple[tuple[str, int], ...]:
    """Return the (name, index) of each field of `Result` that is one of `used_facts`."""
    names = [name for name in _RESULT_FACTS if name in used_facts]
    return tuple([(name, Result._fields.index(name)) for name in names])


def _apply_hit_reactions[C: Creature, O: Options](
    scene: Scene[C, O], attack: Attack, result: Result
) -> tuple[Attack, Result]:
    """Let the target's abilities cancel hits, then clear the total and margin if unused."""
    if result.hits and "being-hit" in scene.catalog.usage.moments:
        attack, hits = resolve_hit_triggers(scene, attack, result.hits)
        if hits != result.hits:
            result = result._replace(hits=hits, critical=result.critical and hits > 0)
    if (result.total or result.margin) and not (
        is_read(scene, attack, AFTER_HIT_PREFIX + "total")
        or is_read(scene, attack, AFTER_HIT_PREFIX + "margin")
    ):
        return attack.knowing(total=None, margin=None), result._replace(total=0, margin=0)
    return attack, result
