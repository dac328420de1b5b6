"""Builds an action's summary from the rules' reports to the scene, and from state changes."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from fracas.board import Square, compute_gap, format_square
from fracas.engine.events.listener import Listener
from fracas.engine.events.log import Event, Log
from fracas.engine.events.summary import Summary, SummaryChange, SummaryOutcome
from fracas.engine.model.state import Creature

if TYPE_CHECKING:
    from fracas.engine.state.scene import AnyScene

#: An attack from farther away than this many squares is called a shot.
MAX_MELEE_DISTANCE = 2


class _CreatureSnapshot(NamedTuple):
    hp: int
    up: bool
    at: Square
    conditions: tuple[str, ...]
    status: str
    adjectives: tuple[str, ...]


class SummaryBuilder(Listener):
    """A scene listener. Create it before the action, and call `build_summary` after it."""

    def __init__(self, scene: AnyScene, log: Log) -> None:
        self._scene, self._log = scene, log
        self._snapshots = {key: self._take_snapshot(c) for key, c in scene.creatures.items()}
        self._outcomes: dict[tuple[str | None, str], SummaryOutcome] = {}
        self._names: dict[str, str] = {}
        #: The targets that are not among the scene's creatures, such as doors, by id.
        self._objects: dict[str, Creature] = {}

    def attacked(self, target: Creature) -> None:
        self._add_counts(self._log.context.actor, target, attacks=1)

    def hit(self, target: Creature) -> None:
        self._add_counts(self._log.context.actor, target, hits=1)

    def hurt(self, target: Creature, amount: int, source: Creature | None) -> None:
        actor_id = self._log.context.actor
        # Damage with no `source` is the actor's, if the actor has just attacked `target`.
        default_source_id = actor_id if (actor_id, target.id) in self._outcomes else None
        self._add_counts(source.id if source else default_source_id, target, damage=amount)

    def _add_counts(
        self,
        actor_id: str | None,
        target: Creature,
        attacks: int = 0,
        hits: int = 0,
        damage: int | None = None,
    ) -> None:
        key = actor_id, target.id
        outcome = self._outcomes.get(key) or self._create_outcome(actor_id, target)
        self._outcomes[key] = replace(
            outcome,
            attacks=outcome.attacks + attacks,
            hits=outcome.hits + hits,
            damage=outcome.damage if damage is None else (outcome.damage or 0) + damage,
        )

    def _create_outcome(self, actor_id: str | None, target: Creature) -> SummaryOutcome:
        actor = self._scene.creatures.get(actor_id or "")
        self._names |= {creature.id: creature.name for creature in (actor, target) if creature}
        if not target.is_combatant:
            self._objects[target.id] = target
        hidden = self._log.compute_visibility((actor_id, target.id))
        gap = compute_gap(actor.at, target.at, actor.space, target.space) if actor else 0
        return SummaryOutcome(
            actor_id,
            target.id,
            ranged=gap > MAX_MELEE_DISTANCE,
            sides=_list_own_sides(target),
            hidden=hidden,
            noticed_by=self._log.find_noticing_side(hidden),
        )

    def build_summary(self, actor_id: str) -> Summary:
        # The amount of damage is public only if the ruleset logged it publicly.
        public_outcomes = {(event.who, event.outcome) for event in self._log.events if event.public}
        outcomes = tuple(
            replace(outcome, sides=None)
            if (outcome.target, "damage") in public_outcomes
            else outcome
            for outcome in self._outcomes.values()
            if not self._is_harmless_ally_hit(outcome)
        )
        noticing_sides = {item.target: item.noticed_by for item in outcomes if item.noticed_by}
        changes = [
            SummaryChange(target.id, status="broken", hidden=self._log.compute_visibility([key]))
            for key, target in self._objects.items()
            if not target.up
        ]
        for creature_id, creature in self._scene.creatures.items():
            if change := self._compute_change(creature):
                self._names[creature_id] = creature.name
                note = Event("note", "", " ".join((*change.gained, *change.lost)), who=creature_id)
                change = replace(
                    change,
                    acted=creature_id == actor_id,
                    sides=_list_own_sides(creature),
                    healed_openly=(creature_id, "healing") in public_outcomes,
                    hidden=self._log.compute_visibility([creature_id]),
                    noticed_by=noticing_sides.get(creature_id),
                    secret_labels=self._log.find_secret_labels(note),
                )
                changes.append(change)
        return Summary(outcomes, tuple(changes), self._names)

    def _is_harmless_ally_hit(self, outcome: SummaryOutcome) -> bool:
        """Whether `outcome` is a hit without damage on the actor's own side, which is omitted."""
        if outcome.damage is not None or not outcome.hits:
            return False
        actor, target = map(self._scene.creatures.get, (outcome.actor or "", outcome.target or ""))
        return bool(actor and target and actor.side == target.side)

    def _compute_change(self, creature: Creature) -> SummaryChange | None:
        before, after = self._snapshots.get(creature.id), self._take_snapshot(creature)
        if before is None or before == after:
            return None
        gained = tuple(name for name in after.conditions if name not in before.conditions)
        lost = tuple(name for name in before.conditions if name not in after.conditions)
        adjectives = before.adjectives + after.adjectives
        return SummaryChange(
            creature.id,
            fell=before.up and not after.up,
            rose=after.up and not before.up,
            gained=gained,
            lost=lost,
            adjectives=tuple(name for name in gained + lost if name in adjectives),
            healed=after.hp > before.hp,
            regained=after.hp - before.hp if after.hp > before.hp else None,
            moved_to=format_square(after.at) if after.at != before.at else None,
            status=_find_new_status(before.status, after.status),
        )

    def _take_snapshot(self, creature: Creature) -> _CreatureSnapshot:
        condition_names = self._scene.ruleset.conditions(creature)
        conditions = tuple([name for name in condition_names if name != "down"])
        adjectives = tuple(name for name in conditions if self._is_adjective(creature, name))
        hp, is_up = creature.hp, creature.up
        return _CreatureSnapshot(hp, is_up, creature.at, conditions, creature.status, adjectives)

    def _is_adjective(self, creature: Creature, condition: str) -> bool:
        """Whether `condition` is an adjective. An undefined one names its ability, a noun."""
        if definition := self._scene.encounter.features["conditions"].get(condition):
            return not definition.noun
        if condition in creature.conditions:
            return condition in ("surprised", *creature.sheet.own_conditions)
        return not self._scene.ruleset.is_noun_condition(condition)


def _find_new_status(before: str, after: str) -> str | None:
    if before == after:
        return None
    if before == "arriving":
        return "arrived"
    return after if after in ("fled", "surrendered") else None


def _list_own_sides(creature: Creature) -> tuple[str, ...]:
    return (creature.side,) if creature.side else ()
