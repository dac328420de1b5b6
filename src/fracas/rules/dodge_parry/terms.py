"""The names that abilities may use in dodge-parry, and the facts that they can read."""

from typing import ClassVar

from fracas import engine, kit
from fracas.engine import ANY_ATTACK, ATTACKER, DEFENDER, NO_FACTS
from fracas.rules.dodge_parry import defenses
from fracas.rules.dodge_parry.sheet import DodgeParryCreature, DodgeParryOptions, Scene, Special

SAVES = ("fortitude", "reflex", "will")


_WEAPON = ANY_ATTACK | {"dice", "hands", "increment"}
_DECLARED = _WEAPON | {"save"}
_RESULT = frozenset({"hits", "critical", "total", "margin"})


class DodgeParryFactSupply(engine.FactSupply):
    declared, result = _DECLARED, _RESULT
    damage = frozenset({"damage", "saved"})
    targets: ClassVar = {
        **dict.fromkeys(("reach", "speed", "initiative"), NO_FACTS),
        **dict.fromkeys(("dodge", "parry", "cover"), _WEAPON | DEFENDER),
        "attack": _WEAPON | ATTACKER | {"test"},
        # With option natural_rolls, a save has a threat range too.
        "threat": _DECLARED | ATTACKER | DEFENDER,
        "dc": ANY_ATTACK | ATTACKER | {"save"},
        "damage": _DECLARED | _RESULT | ATTACKER | {"saved"},
    }
    deniable: ClassVar = dict.fromkeys(("dodge", "parry"), _WEAPON | DEFENDER)

    def get_opt_in_facts(self) -> frozenset[str]:
        return _WEAPON - {"dice"}

    def get_effect_facts(self, source: object, effect: engine.EffectDefinition) -> frozenset[str]:
        if isinstance(source, Special):
            return ANY_ATTACK | {"save", "hits"}
        return (ANY_ATTACK if isinstance(source, engine.Maneuver) else _WEAPON) | _RESULT


class DodgeParryTerms(engine.Terms[DodgeParryCreature, DodgeParryOptions]):
    numbers = ("dodge", "parry")
    rolls = ("attack", "damage", "saves")
    tests = (*SAVES, *kit.D20_ABILITIES)
    traits = ("light", "finesse", "thrown")
    attack_defenses = numbers
    fact_supply = DodgeParryFactSupply()
    facts: ClassVar = {"increment": (), "save": SAVES, "saved": ()}

    def number(self, scene: Scene, creature: DodgeParryCreature, name: str) -> int:
        return defenses.compute_defense(scene, creature, None, name).dc

    def test_names(self, name: str) -> tuple[str, ...]:
        return (name, "saves") if name in SAVES else super().test_names(name)
