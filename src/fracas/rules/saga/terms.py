"""The names that abilities may use in saga, and the facts that they can read."""

from typing import ClassVar

from fracas import engine, kit
from fracas.engine import ANY_ATTACK, ATTACKER, DEFENDER, NO_FACTS, Attack, Cause, Grant, Modifiers
from fracas.rules.saga import defenses, opportunity, skills, strikes, track
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import DEFENSES

SKILLS = (
    *("acrobatics", "athletics", "climb", "deception", "endurance", "initiative", "jump"),
    *("mechanics", "perception", "persuasion", "pilot", "stealth", "survival", "swim"),
    *("treat-injury", "use-computer", "use-the-force"),
)


_DECLARED = ANY_ATTACK | {"opportunity", "dice", "hands", "aiming"}
_DECLARED |= {"mode", "range", "location", "defense"}
_RESULT = frozenset({"hits", "critical", "total", "margin"})


class SagaFactSupply(engine.FactSupply):
    declared, result = _DECLARED, _RESULT
    targets: ClassVar = {
        **dict.fromkeys(("speed", "reach", "attacks", "opportunity-attacks"), NO_FACTS),
        **dict.fromkeys(("attack", "force"), _DECLARED | ATTACKER | {"test"}),
        "maneuver": (_DECLARED - {"dice", "range"}) | ATTACKER | {"test"},
        "threat": _DECLARED | ATTACKER,
        **dict.fromkeys(DEFENSES, _DECLARED | DEFENDER),
        **dict.fromkeys(("damage", "critical-multiplier"), _DECLARED | _RESULT | ATTACKER),
        **dict.fromkeys(("threshold", "dr"), _DECLARED | _RESULT | DEFENDER),
    }
    deniable: ClassVar = {"threshold": targets["threshold"]}

    def get_effect_facts(self, source: object, effect: engine.EffectDefinition) -> frozenset[str]:
        is_maneuver = isinstance(source, engine.Maneuver)
        return self.hit_facts - {"dice", "range"} if is_maneuver else self.hit_facts


class SagaTerms(engine.Terms[SagaCreature, SagaOptions]):
    numbers = ("threshold",)
    counters = ("track",)
    rolls = ("attack", "damage", "force", "maneuver")
    tests = (*SKILLS, *kit.D20_ABILITIES)
    traits = ("lightsaber",)
    attack_defenses = DEFENSES
    actions_provoke = True
    fact_supply = SagaFactSupply()
    facts: ClassVar = {
        "mode": ("single", "multi", "heavy", "autofire", "burstfire"),
        "range": strikes.BANDS,
        "location": (),
        "defense": DEFENSES,
    }

    def number(self, scene: Scene, creature: SagaCreature, name: str) -> int:
        return engine.total(defenses.compute_threshold(scene, creature))

    def shift(
        self, scene: Scene, creature: SagaCreature, counter: str, by: int, cause: Cause
    ) -> None:
        track.move_body_track(scene, creature, by, cause.rule, cause.label)

    def test_parts(self, scene: Scene, test: engine.AbilityTest) -> Modifiers:
        return skills.compute_base_bonus(scene, test.who, test.name)

    def limited(self, scene: Scene, grant: Grant, attack: Attack) -> Grant | None:
        """saga.damage: a power deals its dice alone, unless a bonus asks for such an attack.

        saga.opportunity-limits: a feat improves an attack of opportunity only if it says so.
        """
        kinds = attack.kinds
        is_power_damage = grant.to == "damage" and ("force" in kinds or "ability" in kinds)
        if is_power_damage and engine.list_active_grants(scene, [grant], attack.attacker):
            return None
        return opportunity.limit_grant(scene, grant, attack) if attack.opportunity else grant

    def allows_trigger(
        self, scene: Scene, owner: SagaCreature, trigger: engine.Trigger, attack: Attack
    ) -> bool:
        is_limited = attack.opportunity and owner is attack.attacker
        return not is_limited or opportunity.allows_trigger(scene, owner, trigger)
