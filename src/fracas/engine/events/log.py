"""The log: collects the lines that rules write, and records which sides may read each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.board import Square, format_square, parse_square
from fracas.dice import Dice, Roll
from fracas.engine.events.event import Event as Event
from fracas.engine.events.event import Visibility, list_unknown
from fracas.engine.events.label_sources import LabelSources
from fracas.engine.events.secret_labels import SecretLabel
from fracas.engine.events.segments import parse_spans
from fracas.engine.events.typed_faces import TypedFace, format_typed_note
from fracas.engine.model.modifiers import Modifier, compute_exact_total, format_number, format_sum
from fracas.engine.model.state import Creature
from fracas.engine.visibility import fog_of_war
from fracas.engine.visibility.knowledge import list_informed_sides
from fracas.mentions import MENTION, list_mentioned_ids, strip_mentions

if TYPE_CHECKING:
    from fracas.engine.state.scene import AnyScene

#: The rule that the heading of every GM command cites.
RULING_RULE = "gm.ruling"


class ActionContext(NamedTuple):
    """The actor and the targets of an action or a reaction, from its heading."""

    actor: str | None
    targets: tuple[str, ...] = ()
    #: The creature in an area that is being resolved. The actor did not target it, so does not
    #: notice it, and the actor's lines about it go only to the sides that know of it.
    area_target: str | None = None


class Log:
    """Collects events. `scene.log` is None unless the caller reads them.

    `heading`, `say`, `move` and `area` are public, so they must contain none of a creature's own
    numbers. `roll`, `sum` and `secret` are for the side of their creature (None: only the GM).
    """

    def __init__(self, scene: AnyScene) -> None:
        self.events: list[Event] = []
        #: The rolls that no line has reported yet, and their dice expressions.
        self.rolls: list[Roll] = []
        self.rolled_dice: list[Dice] = []
        #: The action of the running step. A reaction has its own context.
        self.context = ActionContext(None)
        #: The id of the last creature to take an action, even when its turn has ended since.
        self.last_actor_id: str | None = None
        self._actor: Creature | None = None
        #: Targets that are not among the scene's creatures, by id, each with its squares.
        self._objects: dict[str, tuple[Creature, Sequence[Square]]] = {}
        self._creatures, self._scene = scene.creatures, scene
        self.label_sources = LabelSources(scene)

    @property
    def actor(self) -> Creature | None:
        """The creature whose action is being played, whoever may be reacting to it."""
        return self._actor

    @actor.setter
    def actor(self, creature: Creature | None) -> None:
        self._actor, self.context = creature, ActionContext(creature.id if creature else None)
        if creature:
            self.last_actor_id = creature.id

    def heading(self, rule: str, text: str) -> None:
        """Start an action or a reaction. `text` mentions the actor first, then any targets."""
        self.add(Event("action", rule, text))

    def has_heading(self, actor: Creature, target: Creature) -> bool:
        """Whether the last heading, and the step that is running, are of `actor` on `target`."""
        heading = next((event for event in reversed(self.events) if event.kind == "action"), None)
        is_current = self.context == ActionContext(actor.id, (target.id,))
        return is_current and heading is not None and heading.actor == actor.id

    def set_area_target(self, target: Creature) -> None:
        """Make the rest of this step, and the steps that it queues, about `target` in an area."""
        self.context = ActionContext(self.context.actor, area_target=target.id)

    def leave_area_target(self, bearer: Creature) -> None:
        """Undo `set_area_target` for an effect on `bearer`, if that is another creature."""
        if self.context.area_target not in (None, bearer.id):
            self.context = ActionContext(self.context.actor)

    def record_object(self, target: Creature, squares: Sequence[Square]) -> None:
        """Keep lines about `target`, such as a door, from sides that see none of `squares`."""
        self._objects[target.id] = target, squares

    def say(self, rule: str, label: str, text: str) -> None:
        self.add(Event("note", rule, text, label))

    def secret(
        self, owner: Creature | None, rule: str, label: str, text: str, public: str = ""
    ) -> None:
        self.add(Event("note", rule, text, label, public=public, **_build_owner_fields(owner)))

    def roll(
        self,
        roller: Creature | None,
        rule: str,
        label: str,
        modifiers: Sequence[Modifier] = (),
        *,
        note: str = "",
        public: str = "",
        text: str = "",
        at_most: int | None = None,
    ) -> None:
        """Log the dice rolled since the last call, as 'd20 [13] + 3 Strength = 16', and `note`.

        If `modifiers` do not add to the dice (a roll-under test), pass the complete `text`, and the
        highest successful result as `at_most`.
        """
        rolls, self.rolls = self.rolls, []
        rolled_dice, self.rolled_dice = self.rolled_dice, []
        total: int | Fraction = sum(roll.total for roll in rolls)
        if not text:
            total += compute_exact_total(modifiers)
            text = format_sum(modifiers, " + ".join(roll.text for roll in rolls))
            text = f"{text} = {format_number(total)}"
        faces = [*roll.faces for roll in rolls]
        event = Event(
            "roll",
            rule,
            (f"{text}, {note}" if note else text) + format_typed_note(faces),
            label,
            dice=tuple(map(int, faces)),
            typed=tuple(isinstance(face, TypedFace) for face in faces),
            dice_sides=tuple(*roll.sides for roll in rolls),
            modifiers=tuple(modifiers),
            total=total,
            public=public,
            notation=" + ".join(re.sub(r"\b1d", "d", str(dice)) for dice in rolled_dice),
            outcome=_get_note_outcome(note),
            at_most=at_most,
            **_build_owner_fields(roller),
        )
        self.add(event)

    def sum(
        self,
        owner: Creature | None,
        rule: str,
        label: str,
        modifiers: Sequence[Modifier],
        *,
        name: str = "",
        note: str = "",
        public: str = "",
    ) -> None:
        """Log a number that has no dice, as 'Parry 16 = 10 + 4 Strength + 2 shield'."""
        total = compute_exact_total(modifiers)
        text = f"{name} {format_number(total)} = {format_sum(modifiers)}".lstrip()
        text = f"{text}, {note}" if note else text
        fields: dict[str, Any] = {"modifiers": tuple(modifiers), "total": total, "public": public}
        fields |= {"name": _strip_owner(name), "outcome": _get_note_outcome(note)}
        self.add(Event("sum", rule, text, label, **fields, **_build_owner_fields(owner)))

    def damage(self, target: Creature, rule: str, label: str, amount: int, before: int) -> None:
        """Log damage whose `amount` is public, also in the summary. `before` is the previous hp."""
        public = f"{target} takes {amount}"
        event = Event("note", rule, f"{public}: {before} → {target.hp}", label, public=public)
        self.add(replace(event, outcome="damage", **_build_owner_fields(target)))

    def healing(self, target: Creature, rule: str, label: str, amount: int, before: int) -> None:
        """Log healing. It is public, but only the side of `target` reads `amount`."""
        text = f"{target} heals {amount}: {before} → {target.hp}"
        event = Event("note", rule, text, label, public=f"{target} is healed")
        self.add(replace(event, outcome="healing", **_build_owner_fields(target)))

    def move(self, mover: Creature, rule: str, text: str, squares: Iterable[Square]) -> None:
        names = tuple(map(format_square, squares))
        self.add(Event("move", rule, text, "move", who=mover.id, squares=names))

    def area(self, rule: str, text: str, squares: Iterable[Square]) -> None:
        """Log the `squares` of an area effect. Previews draw them, so every area must be logged."""
        self.add(Event("area", rule, text, "area", squares=tuple(map(format_square, squares))))

    def add(self, event: Event) -> None:
        """Append `event`, with its mentions replaced by names and its visibility fields set."""
        mentions = list_mentioned_ids(f"{event.text} {event.public}")
        spans = tuple(*parse_spans(*item) for item in event.texts.items())
        if event.kind == "action":
            self.context = self._build_context(event, mentions)
            if actor := self._creatures.get(self.context.actor or ""):
                self.label_sources.record_heading(actor, event.text)
        fogged, movement = None, None
        if (scene := self._scene).fog is not None:
            if event.kind == "move" and (mover := self._creatures.get(event.who or "")):
                movement = mover, [*map(parse_square, event.squares)]
                fog_of_war.remember_path_view(scene, *movement)
            squares = (*event.squares, *(span.id for span in spans if span.kind == "square"))
            moving_side = movement[0].side if movement else None
            fogged = fog_of_war.list_sightings(scene, squares, moving_side)
        involved = self.compute_visibility(self._list_involved_ids(event, mentions), movement)
        witnesses = _list_witnesses(involved)
        if fogged and not involved and event.sides is None:
            # A line that involves only squares goes to the sides that saw at least one of them.
            witnesses = tuple(dict.fromkeys(side for _, sides in fogged for side in sides))
        # The squares would reveal the creature's position.
        reveals_position = event.squares and event.who in dict(involved)
        noticed_by = None if reveals_position else self.find_noticing_side(involved)
        modifiers = tuple(m._replace(label=strip_mentions(m.label)) for m in event.modifiers)
        completed_event = replace(
            event,
            text=strip_mentions(event.text),
            public=strip_mentions(event.public),
            outcome=strip_mentions(event.outcome),
            modifiers=modifiers,
            default=event.rule in scene.ruleset.default_rules,
            house_rules=self._list_house_rules(event),
            round=scene.table.round,
            actor=self.context.actor,
            mentions=mentions,
            hidden=self.compute_visibility((*dict(involved), self.context.actor), movement),
            witnesses=witnesses,
            fogged=fogged,
            noticed_by=noticed_by,
            spans=spans,
            secret_labels=self.find_secret_labels(event),
        )
        self.events.append(completed_event)

    def record_ability(
        self, owner: Creature | None, label: str, rule: str, bearer: Creature | None
    ) -> None:
        """Keep `label` and `rule`, applied to `bearer`, from sides that do not know of `owner`."""
        if owner:
            self.label_sources.record_label(owner.id, label, rule, bearer)

    def record_modifier(self, owner: Creature, modifier: Modifier, bearer: Creature) -> None:
        """As `record_ability`, for a `modifier` to one of the numbers of `bearer`."""
        self.label_sources.record_modifier(owner, modifier, bearer)

    def record_sum(self, roller: Creature, modifiers: Sequence[Modifier]) -> None:
        """Record the sources of `modifiers`, before a question quotes them ahead of their line."""
        self.label_sources.record_sum(roller, modifiers, self._list_participants(roller.id))

    def find_secret_labels(self, event: Event) -> tuple[SecretLabel, ...]:
        """Return the labels in `event`, a line of the current action, that are secret."""
        return self.label_sources.find_in_event(event, self._list_participants(event.who))

    def _list_participants(self, creature_id: str | None) -> list[Creature]:
        actor, targets, area_target = self.context
        ids = dict.fromkeys((actor, *targets, area_target, creature_id))
        return [self._creatures[key] for key in ids if key and key in self._creatures]

    def _list_house_rules(self, event: Event) -> tuple[str, ...]:
        if not (house_rules := self._scene.encounter.house_rules):
            return ()
        cited_rules = dict.fromkeys((event.rule, *(modifier.rule for modifier in event.modifiers)))
        return tuple([rule for rule in cited_rules if rule in house_rules])

    def compute_visibility(
        self, ids: Iterable[str | None], movement: tuple[Creature, list[Square]] | None = None
    ) -> Visibility:
        """Pair each of `ids` that is not known to every side with the sides that know of it."""
        entries = []
        for creature_id in filter(None, dict.fromkeys(ids)):
            path: Sequence[Square]
            if creature := self._creatures.get(creature_id):
                path = movement[1] if movement and movement[0] is creature else ()
            else:
                creature, path = self._objects.get(creature_id, (None, ()))
            if creature and (sides := list_informed_sides(self._scene, creature, path)) is not None:
                entries.append((creature_id, sides))
        return tuple(entries)

    def find_noticing_side(self, visibility: Visibility) -> str | None:
        """Return the actor's side, if it targets every creature in `visibility` unknown to it."""
        if (actor := self._creatures.get(self.context.actor or "")) is None:
            return None
        unknown_ids = list_unknown(visibility, actor.side)
        return actor.side if unknown_ids and unknown_ids <= set(self.context.targets) else None

    def _build_context(self, heading: Event, mentions: tuple[str, ...]) -> ActionContext:
        if heading.rule == RULING_RULE:
            return ActionContext(None)
        if not mentions or mentions == (self.context.actor, self.context.area_target):
            return self.context
        return ActionContext(mentions[0], mentions[1:])

    def _list_involved_ids(self, event: Event, mentions: tuple[str, ...]) -> list[str | None]:
        """Return the ids of the creatures that a side must know of to receive `event`."""
        ids = [event.who, *mentions]
        # A side reads changes to its own numbers even when the attacker is hidden.
        if event.sides is None:
            ids.append(self.context.actor)
            if not mentions:
                ids += (*self.context.targets, self.context.area_target)
        elif event.who == self.context.actor:
            ids.append(self.context.area_target)
        return ids


def _list_witnesses(visibility: Visibility) -> tuple[str, ...] | None:
    if not visibility:
        return None
    return tuple(side for side in visibility[0][1] if not list_unknown(visibility, side))


def _strip_owner(name: str) -> str:
    """Return the `name` of a sum without its owner: `Reflex` for `Mira's Reflex`."""
    *owner_parts, suffix = MENTION.split(name)
    if not owner_parts:
        return name
    return suffix.removeprefix("'s ") if suffix.startswith("'s ") else ""


def _get_note_outcome(note: str) -> str:
    """Return `note` as an event's `outcome`, which must mention no creature."""
    return "" if list_mentioned_ids(note) else note


def _build_owner_fields(owner: Creature | None) -> dict[str, Any]:
    side = owner and owner.side
    return {"who": owner.id if owner else None, "sides": (side,) if side else ()}
