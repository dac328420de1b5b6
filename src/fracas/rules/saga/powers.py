"""Force powers and abilities."""

from collections.abc import Iterable
from typing import ClassVar

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import BONUS, Action, Cost, Log, Modifiers, Objection, Param
from fracas.errors import IllegalAction
from fracas.rules.saga import weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import SagaPower
from fracas.rules.saga.strikes import SagaStrike, get_power_threat
from fracas.rules.saga.verbs import LIMB, TURNED, SagaAttackVerb, list_door_ids

POWER = Param("power", "Which power.", choices=lambda _, a: [p.id for p in a.sheet.powers])
USE = Param("use", "Which ability.", choices=lambda _, a: [p.id for p in a.sheet.abilities])


class PowerVerb(SagaAttackVerb):
    """One form for each power that the sheet lists. The first parameter names it."""

    targets = engine.Targets(1, 1, creatures=True, squares=True, words=list_door_ids)
    #: What the game calls such a power, and the sheet's field that lists them.
    noun: ClassVar[str]
    field: ClassVar[str]

    def describe_roll(self, power: SagaPower) -> tuple[tuple[str, ...], Modifiers]:
        """Return the extra attack kinds and the modifiers. The first modifier gives the rule."""
        raise NotImplementedError

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        for power in getattr(actor.sheet, cls.field):
            for turned in power.area.orientations if power.area else (None,):
                yield cls.form(actor, **{cls.params[0].name: power.id}, turn=turned)

    def read(self) -> None:
        powers: tuple[SagaPower, ...] = getattr(self.actor.sheet, self.field)
        if not powers:
            raise IllegalAction(self.rule, f"{self.actor} has no {self.noun}")
        self.power = power = kit.by_id(powers, self.action.get(self.params[0].name)) or powers[0]
        self.title = engine.spoken(power.id)
        self.provokes_by = f"using {power.id}" if power.provokes else ""
        kinds, parts = self.describe_roll(power)
        strike = SagaStrike(
            rule=parts[0].rule,
            name=power.id,
            kinds=(self.name, "area", *kinds) if power.area else (self.name, *kinds),
            traits=power.traits,
            parts=parts,
            defense=power.defense,
            dice=power.damage,
            effects=power.effects,
            threat=get_power_threat(self.scene),
        )
        self.read_attack(strike, power.area)

    def find_range_objection(self, to: Square, space: int) -> Objection | None:
        scene, max_range, spaces = self.scene, self.power.range, (self.actor.space, space)
        terms = scene.ruleset.terms
        if max_range is None or terms.is_within(scene, self.at, to, max_range, *spaces):
            return None
        reason = f"{self.format_target()} is beyond {self.power.id}'s range of {max_range}"
        return Objection("saga.range", reason)

    def cost(self) -> Cost:
        return kit.cost_of(self.takes, use=self.power.id, uses=self.power.uses)

    def announce(self, log: Log) -> None:
        target_text = f"{'at' if self.shape else 'on'} {self.format_target()}"
        log.heading(self.strike.rule, f"{self.actor} uses {self.power.id} {target_text}")


class UseForce(PowerVerb):
    """Use a Force power."""

    name, rule, noun, field = "force", "saga.force", "Force power", "powers"
    params = (POWER, TURNED, BONUS, LIMB)

    def describe_roll(self, power: SagaPower) -> tuple[tuple[str, ...], Modifiers]:
        return (), (self.actor.sheet.force_modifier,)


class SagaSheetAbility(PowerVerb):
    """Attack with an ability."""

    name, rule, noun, field = "ability", "saga.attack", "ability", "abilities"
    params = (USE, TURNED, BONUS, LIMB)

    def describe_roll(self, power: SagaPower) -> tuple[tuple[str, ...], Modifiers]:
        """An ability rolls as a weapon does: in melee if its range is 1, and otherwise ranged."""
        is_melee = power.range == 1
        kind = "melee" if is_melee else "ranged"
        return (kind,), weapons.get_attack_modifiers(self.actor.sheet, is_melee)
