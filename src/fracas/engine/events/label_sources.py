"""Tracks which creature each ability label in a command's log comes from.

Rules compare labels, so a label cannot carry a marker as a creature's name does. The engine
records here each ability that it applies, and the log looks for those labels alone.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from fracas.engine.events.secret_labels import SecretLabel, compile_label_pattern
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.schema import iter_models
from fracas.engine.model.state import Creature
from fracas.engine.visibility.knowledge import list_informed_sides
from fracas.mentions import MENTION

if TYPE_CHECKING:
    from fracas.engine.events.event import Event
    from fracas.engine.state.scene import AnyScene


class _LabelSource(NamedTuple):
    """The ability `label` of the creature `owner_id`, applied to a creature of `bearer_side`."""

    owner_id: str
    label: str
    rule: str
    bearer_side: str | None


def _list_part_ids(creature: Creature) -> list[str]:
    """Return the ids of the weapons, powers and ability actions of `creature`."""
    parts = (part for part in iter_models(creature.sheet) if part is not creature.sheet)
    return [
        *filter(None, (getattr(part, "id", "") for part in parts)),
        *creature.sheet_index.actions,
    ]


class LabelSources:
    """Records lasting effects on creation, since one may end before its line is logged."""

    def __init__(self, scene: AnyScene) -> None:
        self._scene = scene
        self._sources: dict[_LabelSource, None] = {}
        #: Modifiers of a creature's own numbers, by (label, rule). Their labels are often generic,
        #: such as "armor", so they are secret only in a line that holds that modifier.
        self._own_modifiers: dict[tuple[str, str], dict[Creature, None]] = {}
        self.record_lasting_effects()

    def record_modifier(self, owner: Creature, modifier: Modifier, bearer: Creature) -> None:
        if owner is bearer:
            self._own_modifiers.setdefault((modifier.label, modifier.rule), {})[owner] = None
        else:
            self.record_label(owner.id, modifier.label, modifier.rule, bearer, is_modifier=True)

    def record_lasting_effects(self) -> None:
        for bearer in self._scene.creatures.values():
            for effect in bearer.effects:
                if effect.source and effect.source != bearer.id:
                    for _, modifier, *_ in effect.grants:
                        self.record_label(effect.source, modifier.label, modifier.rule, bearer)
                        self.record_label(effect.source, effect.name, modifier.rule, bearer)

    def record_heading(self, actor: Creature, text: str) -> None:
        """Record the weapons, powers and actions of `actor` that its heading `text` names."""
        if list_informed_sides(self._scene, actor) is None:
            return
        text = MENTION.sub("", text)
        for label in _list_part_ids(actor):
            if compile_label_pattern(label).search(text):
                self.record_label(actor.id, label, "", None)

    def record_sum(
        self,
        roller: Creature,
        modifiers: Sequence[Modifier],
        participants: Sequence[Creature],
    ) -> None:
        """Record those `modifiers` of `roller` that name an opponent's ability or condition."""
        for creature in participants if modifiers else ():
            if creature is roller or list_informed_sides(self._scene, creature) is None:
                continue
            for modifier in modifiers:
                labels = [*creature.conditions - roller.conditions] + [
                    label
                    for (label, rule), owners in self._own_modifiers.items()
                    if rule == modifier.rule and creature in owners and roller not in owners
                ]
                patterns = (compile_label_pattern(label.lower()) for label in labels)
                if any(pattern.search(modifier.label.lower()) for pattern in patterns):
                    self.record_label(creature.id, modifier.label, "", roller, is_modifier=True)

    def record_label(
        self,
        owner_id: str,
        label: str,
        rule: str,
        bearer: Creature | None,
        is_modifier: bool = False,
    ) -> None:
        # A condition that an ability imposes under its own name is the bearer's, and is public.
        if label and (is_modifier or label not in self._scene.encounter.features["conditions"]):
            rule = "" if rule.startswith("homebrew.") else rule
            source = _LabelSource(owner_id, label, rule, bearer.side if bearer else None)
            self._sources[source] = None

    def find_in_event(self, event: Event, participants: list[Creature]) -> tuple[SecretLabel, ...]:
        """Return the secret labels in `event`, a line of an action among `participants`."""
        self.record_lasting_effects()
        if roller := self._scene.creatures.get(event.who or ""):
            self.record_sum(roller, event.modifiers, participants)
        labels = (f"{modifier.label} {modifier.type}" for modifier in event.modifiers)
        text = " ".join((event.text, event.public, event.label, *labels))
        return self.find_in_text(text, participants, event.rule)

    def find_in_text(
        self, text: str, participants: Sequence[Creature] = (), rule: str = ""
    ) -> tuple[SecretLabel, ...]:
        """Return the secret labels that `text` holds, or whose ability is cited as `rule`."""
        secrets = []
        for source in self._sources:
            is_cited = bool(rule) and source.rule == rule
            if not is_cited and not compile_label_pattern(source.label).search(text):
                continue
            if (sides := self._get_informed_sides(source.owner_id)) is None:
                continue
            # A side that has the ability itself reads its own use of it, unless it is the bearer.
            sides += tuple(
                creature.side
                for creature in participants
                if creature.side and creature.side != source.bearer_side
                if self._has_label(creature, source.label)
            )
            secrets.append(SecretLabel(source.label, source.rule, sides))
        return tuple(dict.fromkeys(secrets))

    def _has_label(self, creature: Creature, label: str) -> bool:
        return label in (
            *(source.label for source in self._sources if source.owner_id == creature.id),
            *(name for (name, _), owners in self._own_modifiers.items() if creature in owners),
            *_list_part_ids(creature),
        )

    def _get_informed_sides(self, owner_id: str) -> tuple[str, ...] | None:
        """Return the sides that know of the creature, or None for all. It may have been removed."""
        if owner := self._scene.creatures.get(owner_id):
            return list_informed_sides(self._scene, owner)
        sheets = self._scene.encounter.sheets
        return tuple(sheet.side for sheet in sheets if sheet.id == owner_id and sheet.side)
