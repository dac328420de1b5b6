"""st.bonuses: gear gives its bonuses while it is active. It shows among the conditions."""

from collections.abc import Iterable

from fracas import engine, kit
from fracas.engine import Action, Cost, Effect, Targets, Until
from fracas.errors import IllegalAction
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.sheet import Scene, StartroidCreature, StartroidSheet
from fracas.rules.startroid.turn import format_uses_left
from fracas.rules.startroid.weapons import Gear

RULE = "st.bonuses"


def _build_effect(gear: Gear, until: Until | None) -> Effect:
    grants = [engine.grant_of(bonus, gear.id, RULE) for bonus in gear.bonuses]
    return Effect(gear.id, until, None, tuple(grants))


def sync_gear(creature: StartroidCreature, old: StartroidSheet | None = None) -> None:
    """Activate gear that starts active. After an edit of sheet `old`, update active gear."""
    old_gear = {gear.id: gear for gear in old.gear} if old else {}
    active = {effect.name: effect for effect in creature.effects if effect.name in old_gear}
    effects = [effect for effect in creature.effects if effect.name not in old_gear]
    for gear in creature.sheet.gear:
        if gear.id in old_gear and old_gear[gear.id].active == gear.active:
            if gear.id in active:
                effects.append(_build_effect(gear, active[gear.id].until))
        elif gear.active:
            until = Until(creature.id, "start", gear.turns + 1) if gear.turns else None
            effects.append(_build_effect(gear, until))
    creature.set_effects(tuple(sorted(effects, key=lambda effect: effect.name)))


class _GearSwitch(kit.PlainVerb[StartroidCreature, StartroidOptions]):
    rule, targets = RULE, Targets(1, 1, words=lambda _, actor: [g.id for g in actor.sheet.gear])
    needs_active: bool

    @classmethod
    def forms(cls, scene: Scene, actor: StartroidCreature) -> Iterable[Action]:
        return [cls.form(actor, gear.id) for gear in actor.sheet.gear]

    def read(self) -> None:
        self.gear = next(g for g in self.actor.sheet.gear if g.id == self.action.get_word())
        if (self.gear.id in self.actor.conditions) != self.needs_active:
            state = "not active" if self.needs_active else "active already"
            raise IllegalAction(RULE, f"{self.actor}'s {self.gear.id} is {state}")
        self.title = f"{self.name.capitalize()} {self.gear.id.replace('-', ' ')}"
        self.takes, self.does = self.gear.action, f"{self.name}s the {self.gear.id}"

    def label(self) -> str:
        return self.form_name() + format_uses_left(self.actor, self.cost())


class Activate(_GearSwitch):
    """Switch on gear, or put it on."""

    name, needs_active = "activate", False

    def cost(self) -> Cost:
        return kit.cost_of(self.takes, use=self.gear.id, uses=self.gear.uses)

    def effect(self) -> None:
        scene, actor, gear = self.scene, self.actor, self.gear
        # Gear that has only effects, such as a medical kit, does not stay active.
        if gear.bonuses or gear.turns or not gear.effects:
            until = engine.next_turn_of(scene, actor, "start", gear.turns) if gear.turns else None
            engine.impose(scene, actor, _build_effect(gear, until), RULE)
        engine.inflict(scene, gear.effects, actor, actor, "st.temporary", gear.id)


class Deactivate(_GearSwitch):
    """Switch off gear, or take it off."""

    name, needs_active = "deactivate", True

    def effect(self) -> None:
        engine.lift(self.scene, self.actor, self.gear.id, RULE)
