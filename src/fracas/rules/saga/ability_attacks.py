"""Defined abilities: the verb `use`, and an ability's own attack."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square
from fracas.engine import BONUS, Modifier, Modifiers, Objection, Objections
from fracas.rules.saga import areas, doors, opportunity, strikes, weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import FORCE, SagaArea
from fracas.rules.saga.strikes import SagaStrike
from fracas.rules.saga.verbs import LIMB, SagaAttackVerb, iter_limb_variants

#: The kinds of attack that are also of another kind.
PARENT_KINDS = {"improvised": "melee", "unarmed": "melee", "thrown": "ranged"}
#: An area's size is the ability's. These give `AimedArea` its origin for cover.
SPLASH, CONE = SagaArea.model_validate({"splash": 1}), SagaArea.model_validate({"cone": 1})


class SagaAbilityAttack(SagaAttackVerb, engine.AbilityAttempt[SagaCreature, SagaOptions]):
    """saga.attack: it is rolled as a melee or a ranged attack, or with the skill of its `test`."""

    def read(self) -> None:
        name, _, kind, dice, definition, _, area = self.ability
        kinds = (PARENT_KINDS.get(kind, kind), kind, "area" if area else kind)
        self.is_melee = "melee" in kinds
        test = definition.test or (FORCE if kind == "force" else None)
        modifiers = self.list_roll_modifiers(test)
        strike = SagaStrike(
            rule=modifiers[0].rule,
            name=name,
            kinds=tuple(dict.fromkeys(kinds)),
            parts=modifiers,
            defense=definition.against or "reflex",
            traits=definition.traits,
            dice=dice,
            threat=strikes.get_power_threat(self.scene),
        )
        self.read_attack(strike, None)

    def list_roll_modifiers(self, test: str | None) -> Modifiers:
        scene, actor = self.scene, self.actor
        if not test:
            return weapons.get_attack_modifiers(actor.sheet, self.is_melee)
        if test == FORCE:
            return (actor.sheet.force_modifier,)
        score = scene.ruleset.terms.get_score(actor, test)
        modifier = Modifier(score, engine.spoken(test), "saga.attack")
        return engine.adjusted(scene, actor, test, (modifier,))

    def find_range_objection(self, to: Square, space: int) -> Objection | None:
        if not self.is_melee or self.ability.range is not None:
            return None
        reach = engine.adjusted_number(self.scene, self.actor, "reach", 1)
        if compute_gap(self.at, to, self.actor.space, space) <= reach:
            return None
        return Objection("saga.melee", f"{format_square(to)} is out of the reach of {reach}")

    def aim_objections(self) -> Objections:
        if self.ability.area and self.strike.limb:
            return (Objection("saga.limb", f"{self.strike.name} targets squares, not limbs"),)
        return () if self.ability.area else super().aim_objections()

    def effect(self) -> None:
        scene, attacker, strike = self.scene, self.actor, self.strike
        target, _ = self.victims[0]
        if area := self.ability.area:
            shape = CONE if area.radius is None else SPLASH
            aimed = areas.AimedArea(attacker, attacker.at, shape, area.origin)
            scene.then(areas.attack_targets, aimed, strike, (target,))
        else:
            scene.then(strikes.COURSE.resolve, strike.build_attack(attacker, target), strike)


class UseDefinedAbility(engine.UseAbility):
    """Use an ability or an item that is an action of its own."""

    params = (LIMB, BONUS, *engine.UseAbility.params)

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: SagaCreature, forms: Sequence[UseDefinedAbility]
    ) -> Iterable[kit.Variant]:
        actions = [form.action for form in forms if form.aimed_attack and form.aim != "area"]
        return iter_limb_variants(scene, actor, actions)

    def resolve_square(self, square: Square) -> engine.Creature | Square:
        """saga.doors: an attack on the square of a closed door is an attack on the door."""
        door = doors.find_target(self.scene, self.actor, self.at, square)
        return door if door and self.aimed_attack else super().resolve_square(square)

    def is_provoking(self) -> bool:
        """saga.provoke-action: return `definition.provokes`, by default true only for items."""
        return (
            self.definition.per == "item"
            if self.definition.provokes is None
            else self.definition.provokes
        )

    def provokes(self) -> Sequence[SagaCreature]:
        is_provoking = self.is_provoking()
        return opportunity.list_threats(self.scene, self.actor, self.at) if is_provoking else ()

    def queue_step(self, step: Callable[..., None], *args: Any) -> None:
        if not self.is_provoking():
            return super().queue_step(step, *args)
        opportunity.provoke_attacks(self.scene, self.actor, f"using {self.id}")
        self.scene.then(opportunity.resume_action, self.actor, step, *args)
