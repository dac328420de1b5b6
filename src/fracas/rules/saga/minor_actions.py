"""The verbs that neither attack nor move. Most provoke, and then take effect if they still can."""

from collections.abc import Iterable

from fracas import engine, kit
from fracas.engine import Action, Log, Objection, Objections, Param, Targets
from fracas.errors import IllegalAction
from fracas.rules.saga import gear, track
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import SagaWeapon
from fracas.rules.saga.verbs import SagaVerb

LOW_POSTURES = ("prone", "kneeling")


class SagaMinorAction(SagaVerb):
    """Costs the action that option `costs` gives for the verb's name."""

    rule = "saga.provoke-action"

    def read(self) -> None:
        self.takes = getattr(self.scene.options.costs, self.name.replace("-", "_"))
        self.item_name: str | None = self.action.get("weapon") or self.action.get_word()

    def announce(self, log: Log) -> None:
        log.heading("saga.turn", f"{self.actor} {self.does}")


class SagaStand(SagaMinorAction):
    """Stand up from prone or kneeling."""

    name, does = "stand", "stands up"

    def read(self) -> None:
        super().read()
        if self.actor.conditions.isdisjoint(LOW_POSTURES):
            raise IllegalAction("saga.conditions", f"{self.actor} is neither prone nor kneeling")
        # saga.provoke-action: standing up from prone provokes, and rising from a knee does not.
        self.provokes_by = "standing up" if "prone" in self.actor.conditions else ""

    def objections(self) -> Objections:
        if self.actor.has_lost("leg"):
            yield Objection("saga.limb-track", f"{self.actor} has no leg to stand on")

    def effect(self) -> None:
        self.prepare_action()
        self.queue_after_reactions(_end_low_posture)


def _end_low_posture(scene: Scene, creature: SagaCreature) -> None:
    for name in LOW_POSTURES:
        engine.lift(scene, creature, name, "saga.conditions")


class SagaWeaponAction(SagaMinorAction):
    """A minor action with a working weapon, which is retrieved first if it is stored."""

    params = (kit.WEAPON,)

    def read(self) -> None:
        super().read()
        self.weapon = weapon = gear.get_weapon(self.scene, self.actor, self.item_name)
        self.is_stored = gear.needs_retrieval(self.scene, self.actor, weapon)
        self.title = f"{self.name.capitalize()} the {weapon.id}"
        self.does = f"{self.name}s the {weapon.id}"


class SagaAim(SagaWeaponAction):
    """Aim, so that your next shot ignores cover."""

    name, rule, provokes_by = "aim", "saga.conditions", "aiming"
    targets = Targets(0, 1, creatures=True)

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        weapons = gear.list_carried_weapons(scene, actor)
        return [cls.form(actor, weapon=weapon.id) for weapon in weapons if not weapon.is_melee]

    def objections(self) -> Objections:
        yield gear.find_damage_objection(self.scene, self.actor, self.weapon)
        if self.weapon.is_melee:
            yield Objection(self.rule, f"{self.actor} holds no ranged weapon to aim")

    def effect(self) -> None:
        self.prepare_action(self.weapon.hands)
        self.queue_after_reactions(engine.impose, "aiming", self.rule)


class SagaReload(SagaWeaponAction):
    """Fill a weapon's magazine."""

    name, provokes_by, targets = "reload", "reloading", Targets(0, 1, words=kit.WEAPON.choices)

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        weapons = gear.list_carried_weapons(scene, actor)
        return [cls.form(actor, weapon=weapon.id) for weapon in weapons if weapon.can_reload]

    def objections(self) -> Objections:
        yield gear.find_damage_objection(self.scene, self.actor, self.weapon)
        if not self.weapon.can_reload:
            yield Objection("saga.ranged", f"{self.actor} holds nothing that can be reloaded")

    def effect(self) -> None:
        self.prepare_action()
        self.queue_after_reactions(_refill_magazine, self.weapon)


def _refill_magazine(scene: Scene, creature: SagaCreature, weapon: SagaWeapon) -> None:
    if (capacity := weapon.magazine) and weapon.id not in kit.on_the_ground(scene, creature):
        creature.ammo = kit.with_count(creature.ammo, weapon.id, capacity, capacity)
        if log := scene.log:
            text = f"{weapon.id}: {gear.format_supply(creature, weapon)}"
            log.secret(creature, "saga.ranged", "shots", text)


class SagaTakeItem(SagaMinorAction):
    """Takes a weapon in hand. With no weapon to take, it stands for any item that the GM tracks."""

    params = (kit.WEAPON,)

    @property
    def item_text(self) -> str:
        return f"the {self.item_name}" if self.item_name else "an item"

    def label(self) -> str:
        return f"{self.form_name()} {self.item_text}"

    def objections(self) -> Objections:
        if self.actor.has_lost("arm"):
            yield Objection("saga.limb-track", f"{self.actor} has no arm that can hold anything")

    def effect(self) -> None:
        self.prepare_action()
        self.queue_after_reactions(_take_weapon, self.item_name)


def _take_weapon(scene: Scene, creature: SagaCreature, name: str | None) -> None:
    if weapon := creature.sheet.weapons_by_id.get(name):
        kit.take_up(scene, creature, weapon.id)
        creature.held, creature.grip = weapon.id, None


class SagaPickUp(SagaTakeItem):
    """Pick up your weapon from beside you, or some other item."""

    name, provokes_by, targets = "pick-up", "picking it up", Targets(0, 1, words=kit.on_the_ground)

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        reachable = kit.within_grasp(scene, actor)
        return [cls.form(actor, weapon) for weapon in reachable] or [cls.form(actor)]

    def read(self) -> None:
        super().read()
        scene, actor = self.scene, self.actor
        reachable = kit.within_grasp(scene, actor)
        if not self.item_name:
            self.item_name = next(iter(reachable or kit.on_the_ground(scene, actor)), None)
        if self.item_name and self.item_name not in reachable:
            raise IllegalAction(self.rule, f"{self.item_text} does not lie beside {actor}")
        self.does = f"picks up {self.item_text}"


def _list_stored_weapons(scene: Scene, actor: SagaCreature) -> list[str]:
    carried = gear.list_carried_weapons(scene, actor)
    return [weapon.id for weapon in carried if weapon.id != actor.held and weapon.kind != "unarmed"]


class Retrieve(SagaTakeItem):
    """Take a stored weapon in hand, or fetch an item."""

    name, provokes_by = "retrieve", "fetching it"
    targets = Targets(0, 1, words=lambda _, a: [*a.sheet.weapons_by_id, *a.sheet.items])

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        names = [*_list_stored_weapons(scene, actor), *actor.sheet.items]
        return [cls.form(actor, name) for name in names] or [cls.form(actor)]

    def read(self) -> None:
        super().read()
        if not self.item_name:
            self.item_name = next(iter(_list_stored_weapons(self.scene, self.actor)), None)
        self.does = f"retrieves {self.item_text}"
        if self.item_name in self.actor.sheet.weapons_by_id:
            self.weapon = gear.get_weapon(self.scene, self.actor, self.item_name)

    def objections(self) -> Objections:
        if self.item_name in self.actor.sheet.weapons_by_id:
            yield gear.find_damage_objection(self.scene, self.actor, self.weapon)
        yield from super().objections()


class Recover(SagaVerb):
    """Take a full round to move a step up the condition track.

    It restores the limb that is named, else the body, else the worst limb.
    """

    name, rule, takes, does = "recover", "saga.track", "full", "recovers"
    params = (Param("limb", "A limb to recover instead.", choices=lambda _, a: a.sheet.limbs),)

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        limbs = [cls.form(actor, limb=limb) for limb, _ in actor.limb_tracks]
        return [cls.form(actor), *limbs] if actor.track else limbs

    def read(self) -> None:
        actor, limb = self.actor, self.action.get("limb")
        if not limb and not actor.track and actor.limb_tracks:
            limb = max(actor.limb_tracks, key=lambda pair: pair[1])[0]
        if not (kit.count_of(actor.limb_tracks, limb) if limb else actor.track):
            subject = f"{actor}'s {track.format_limb(limb)}" if limb else str(actor)
            raise IllegalAction(self.rule, f"{subject} is at the top of the track")
        self.limb: str | None = limb
        self.title = f"Recover, {track.format_limb(limb)}" if limb else "Recover"

    def effect(self) -> None:
        scene, steps = self.scene, -self.scene.options.recover_steps
        if self.limb:
            track.move_limb_track(scene, self.actor, self.limb, steps, "saga.limb-track")
        else:
            track.move_body_track(scene, self.actor, steps, self.rule)
