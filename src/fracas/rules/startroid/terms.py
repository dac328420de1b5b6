"""The names that abilities may use in startroid, and the facts that they can read."""

from collections.abc import Iterable
from typing import Any, ClassVar

from fracas import engine, kit
from fracas.engine import ANY_ATTACK, ATTACKER, DEFENDER, NO_FACTS, Cause
from fracas.errors import InputError
from fracas.rules.startroid import field_types
from fracas.rules.startroid.field_types import (
    ABBREVIATIONS,
    AFTER_CM,
    ATTRIBUTES,
    CM_BASE,
    RESISTED_BY,
)
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.resistances import list_resistance_parts
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.weapons import StartroidPower, StartroidWeapon

_DECLARED = ANY_ATTACK | {"dice", "damage_type"}


class StartroidFactSupply(engine.FactSupply):
    declared, result = _DECLARED, frozenset({"hits", "critical"})
    test = frozenset({"ongoing", "damage_type"})
    damage_types = tuple(RESISTED_BY)
    targets: ClassVar = {
        "speed": NO_FACTS,
        "reach": ATTACKER | {"attack"},
        # Damage is rolled in place of an attack roll, so before the result.
        **dict.fromkeys(("damage", AFTER_CM, "cm", CM_BASE, "threat"), _DECLARED | ATTACKER),
        **dict.fromkeys((*RESISTED_BY, *ABBREVIATIONS, "resistances"), _DECLARED | DEFENDER),
    }

    def get_effect_facts(self, source: object, effect: engine.EffectDefinition) -> frozenset[str]:
        """Only a use that deals damage is an attack. An effect on a non-target applies once."""
        if isinstance(source, StartroidWeapon):
            return self.hit_facts
        if isinstance(source, StartroidPower) and effect.to == "target":
            return self.hit_facts if source.damage else frozenset({"other"})
        return frozenset({"other"}) if isinstance(source, engine.Maneuver) else NO_FACTS


class StartroidTerms(engine.Terms[StartroidCreature, StartroidOptions]):
    numbers = tuple(RESISTED_BY)
    counters = ("life",)
    rolls = ("damage",)
    tests = ("save", *ATTRIBUTES)
    exact_targets = ("cm", CM_BASE)
    added_only = (*exact_targets, AFTER_CM, *ATTRIBUTES)
    attack_tests, attack_defenses = tuple(ATTRIBUTES), ()
    fact_supply = StartroidFactSupply()
    facts: ClassVar = {"ongoing": ()}

    def number(self, scene: Scene, creature: StartroidCreature, name: str) -> int:
        return engine.total(list_resistance_parts(scene, creature, name, ()))

    def shift(
        self, scene: Scene, creature: StartroidCreature, counter: str, by: int, cause: Cause
    ) -> None:
        """Shift life points, up to the sheet's maximum."""
        super().shift(scene, creature, counter, min(by, creature.sheet.life - creature.life), cause)

    def holding(self, scene: Scene, creature: StartroidCreature) -> Iterable[Any]:
        """Return all carried weapons, since changing weapons takes no action."""
        return kit.carried(scene, creature, creature.sheet.weapons)

    def vitality(self, creature: StartroidCreature) -> int:
        return super().vitality(creature) + creature.life

    def deal_effect_damage(
        self, scene: Scene, target: StartroidCreature, amount: int, cause: Cause, direct: bool
    ) -> None:
        kind = cause.type and field_types.expand_damage_type(cause.type)
        if kind and (message := scene.options.find_type_error(kind)):
            raise InputError(message)
        super().deal_effect_damage(scene, target, amount, cause._replace(type=kind), direct)
