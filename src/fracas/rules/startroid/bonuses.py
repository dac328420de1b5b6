"""st.bonuses and st.penalties: stacking, and attributes with their current modifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from fracas import engine
from fracas.engine import Attack, Grant, Modifier, Modifiers
from fracas.rules.startroid.field_types import ATTRIBUTES, CONDITION
from fracas.rules.startroid.sheet import Scene, StartroidCreature, StartroidSheet

_SPELLINGS = {"armour": "armor", "untyped": "", "none": ""}


@lru_cache(maxsize=4096)
def get_base_attribute(sheet: StartroidSheet, attribute: str, rule: str) -> Modifier:
    name = ATTRIBUTES[attribute]
    return Modifier(getattr(sheet, name.lower()), name, rule)


@dataclass(slots=True)
class BonusCollector:
    """Collects the modifiers of `owner`. `attack_grants` come from the attack itself."""

    scene: Scene
    owner: StartroidCreature
    attack: Attack | None = None
    attack_grants: Sequence[Grant] = ()

    def list_modifiers(self, to: str) -> Modifiers:
        """Return the modifiers to the number `to`, before stacking."""
        granted = engine.granted(self.scene, self.owner, to, self.attack)
        return granted + tuple([grant.modifier for grant in self.attack_grants if grant.to == to])

    def stack_modifiers(self, modifiers: Sequence[Modifier]) -> Modifiers:
        """Stack `modifiers`: the best bonus of each type and the worst penalty of each cause."""
        typed = []
        for modifier in modifiers:
            kind = _SPELLINGS.get(modifier.type, modifier.type)
            if modifier.value < 0 and kind != CONDITION:
                kind = self.get_penalty_cause(modifier)
            typed.append(modifier if kind == modifier.type else modifier._replace(type=kind))
        return engine.stack(typed)

    def get_penalty_cause(self, penalty: Modifier) -> str:
        """st.penalties: only the worst counts of those from conditions, or from any one power."""
        for effect in self.owner.effects:
            condition = self.scene.encounter.condition_indexes.get(effect.name)
            grants = chain(effect.grants, *(condition.grants.values() if condition else ()))
            if any(grant.modifier is penalty for grant in grants):
                # Gear has no source: it is its wearer's own, and its penalties add.
                return CONDITION if condition else effect.name if effect.source else ""
        return ""

    def list_attribute_parts(self, attribute: str, rule: str) -> Modifiers:
        """st.temporary: return the sheet's `attribute`, then its temporary modifiers."""
        base = get_base_attribute(self.owner.sheet, attribute, rule)
        changes = self.stack_modifiers(self.list_modifiers(attribute))
        name = ATTRIBUTES[attribute]
        return base, *[change._replace(label=f"{change.label} to {name}") for change in changes]
