"""Base classes of saga's verbs: cost, provoking, and the checks of an attack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from fracas import engine, kit
from fracas.board import Square, format_square
from fracas.engine import Aim, Attack, Cost, Objection, Objections, Param, Target
from fracas.errors import IllegalAction
from fracas.rules.saga import areas, doors, gear, opportunity, strikes, track, weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import HUMANOID, SagaArea, SagaWeapon, get_limb_kind
from fracas.rules.saga.strikes import SagaStrike


def _list_limbs(scene: Scene, actor: SagaCreature) -> list[str]:
    creatures = scene.creatures.values()
    visible = (c for c in creatures if c.on_board and not engine.is_hidden_from(c, actor.side))
    return list(dict.fromkeys([*HUMANOID, *(*creature.sheet.limbs for creature in visible)]))


LIMB = Param("limb", "The limb to aim at.", choices=_list_limbs)
TURNED = Param("turn", "Swap a burst's width and height.", "flag")
#: A creature that is attacked, and its weapon if the attack is on that.
Victim = tuple[SagaCreature, SagaWeapon | None]


def iter_limb_variants(
    scene: Scene, actor: SagaCreature, actions: Iterable[engine.Action]
) -> Iterator[kit.Variant]:
    """saga.limb: yield each of `actions` aimed at each limb that a known creature may have."""
    limbs = _list_limbs(scene, actor)
    for action in actions:
        for limb in limbs:
            yield kit.vary_params(action, f"at the {track.format_limb(limb)}", limb=limb)


def list_door_ids(scene: Scene, actor: SagaCreature) -> list[str]:
    """Return the ids of thin doors beside `actor`. Other doors are targeted by their square."""
    ids = (door.id.casefold() for door in kit.list_doors_in_reach(scene, actor) if door.segment)
    return [door_id for door_id in ids if door_id not in scene.creatures]


class SagaBudget(kit.Budget[SagaCreature, SagaOptions]):
    """saga.turn: a standard, a move and a swift action, or one full round."""

    def condition_objection(
        self, scene: Scene, creature: SagaCreature, cost: Cost
    ) -> Objection | None:
        """saga.conditions: the staggered have one standard action a turn."""
        if "staggered" not in creature.conditions or not cost.actions:
            return None
        if len(cost.actions) == 1 and "full" not in cost.actions and "standard" in creature.actions:
            return None
        reason = f"{creature} is staggered, and has one standard action a turn"
        return Objection("saga.conditions", reason)

    def pay_cost(self, scene: Scene, creature: SagaCreature, cost: Cost) -> None:
        kit.Budget.pay_cost(self, scene, creature, cost)
        if "staggered" in creature.conditions:
            creature.actions = ()


TURN = SagaBudget(("standard", "move", "swift"), "saga.turn")


class SagaVerb(kit.PlainVerb[SagaCreature, SagaOptions]):
    """saga.provoke-action: attacks of opportunity come first, and then the action goes on."""

    takes = "standard"
    #: What the actor is doing that provokes, as in "reloading". Empty if it does not provoke.
    provokes_by = ""
    #: The weapon that it uses, if any, and whether that must first be retrieved.
    weapon: SagaWeapon
    is_stored = False
    #: How many shots it takes from a magazine.
    ammunition = 0

    def cost(self) -> Cost:
        cost = kit.cost_of(self.takes, self.ammunition)
        if self.is_stored:
            retrieval = kit.cost_of(self.scene.options.costs.retrieve)
            return cost._replace(actions=retrieval.actions + cost.actions)
        return cost

    def provokes(self) -> Sequence[SagaCreature]:
        if self.provokes_by or self.is_stored:
            return opportunity.list_threats(self.scene, self.actor, self.at)
        return ()

    def prepare_action(self, hands: int = 0) -> None:
        """Wield the weapon in `hands` hands, if nonzero, and provoke. Retrieving provokes too."""
        scene, actor = self.scene, self.actor
        if self.is_stored:
            text = f"{actor} first retrieves the {self.weapon.id}"
            scene.say("saga.provoke-action", "retrieves", text)
            opportunity.provoke_attacks(scene, actor, "fetching it")
            scene.then(_retrieve_weapon, actor, self.weapon, hands or self.weapon.hands)
        elif hands:
            gear.wield_weapon(actor, self.weapon, hands)
        if self.provokes_by:
            opportunity.provoke_attacks(scene, actor, self.provokes_by)

    def queue_after_reactions[*Args](
        self, step: Callable[[Scene, SagaCreature, *Args], None], *args: *Args
    ) -> None:
        self.scene.then(opportunity.resume_action, self.actor, step, *args)


def _retrieve_weapon(scene: Scene, creature: SagaCreature, weapon: SagaWeapon, hands: int) -> None:
    if creature.is_able or scene.forced:
        gear.wield_weapon(creature, weapon, hands)


class SagaAttackVerb(SagaVerb):
    """An attack with a weapon, a power or an ability, on creatures or over an area."""

    kind = "attack"
    aim: Aim = "enemy"
    strike: SagaStrike
    shape: SagaArea | None = None
    victims: Sequence[Victim] = ()

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: SagaCreature, forms: Sequence[Any]
    ) -> Iterator[kit.Variant]:
        """Yield the single-target `forms` aimed at each limb, and at each door beside `actor`."""
        actions = [form.action for form in forms if not form.shape]
        yield from iter_limb_variants(scene, actor, actions)
        for door in kit.list_doors_in_reach(scene, actor):
            target = door.square or door.id.casefold()
            yield from (kit.vary_target(action, f"at {door.label}", target) for action in actions)

    def read_attack(self, strike: SagaStrike, shape: SagaArea | None) -> None:
        """Read bonus=, limb= and the targets."""
        action = self.action
        if action.params:
            parts = strike.parts + engine.situational(action)
            strike = strike._replace(parts=parts, limb=action.get("limb"))
        self.strike = strike
        if not shape:
            self.victims = [*map(self._read_victim, action.targets)]
        elif strike.limb or action.get_word():
            rule = "saga.limb" if strike.limb else "saga.burst"
            raise IllegalAction(rule, f"the {strike.name} targets squares, not limbs or weapons")
        else:
            self.shape, self.aim = shape, "area"

    def _read_victim(self, target: Target) -> Victim:
        if not isinstance(target, engine.Creature):
            target = doors.find_target(self.scene, self.actor, self.at, target) or target
        if isinstance(target, doors.SagaDoor):
            return target, None
        if not isinstance(target, str):
            return kit.standing_at(self.scene, target, "saga.attack"), None
        if self.strike.limb:
            raise IllegalAction("saga.limb", "a weapon has no limbs")
        holder = self.scene.creatures[target.partition(".")[0]]
        return holder, holder.wielded_weapon

    def aim_strike(self, victim: Victim, strike: SagaStrike) -> tuple[SagaCreature, SagaStrike]:
        """Return the creature, and `strike` aimed at it or its weapon, with the range penalty."""
        target, held = victim
        strike = weapons.add_range_penalty(self.scene, self.actor, strike, target.at, target.space)
        return target, strike._replace(held=held) if held else strike

    def attack(self) -> Attack:
        target = next((creature for creature, _ in self.victims), self.actor)
        attack = self.strike.build_attack(self.actor, target)
        return attack.knowing(**strikes.COURSE.facts(self.scene, attack, self.strike))

    def format_numbers(self, strike: SagaStrike) -> str:
        """Format the attack bonus and damage for a label: '+9, 3d8+3'."""
        parts = strike.parts + track.get_modifiers(self.scene, self.actor.track)
        bonus, added = kit.signed(engine.total(parts)), engine.total(strike.damage_parts)
        return f"{bonus}, {kit.dice_label(strike.dice, added)}" if strike.dice else bonus

    def label(self) -> str:
        label = f"{self.form_name()} {self.format_numbers(self.strike)}"
        label += "".join([f", {supply.use_count} left" for supply in self.iter_supplies()])
        return f"{label}, turned" if self.action.get("turn") else label

    def iter_supplies(self) -> Iterable[engine.Supply]:
        if (weapon := self.strike.weapon) and weapon.kind == "thrown" and weapon.magazine:
            yield engine.Supply(weapon.id, gear.get_ammo(self.actor, weapon))

    def format_target(self) -> str:
        if self.shape:
            return format_square(self.action.get_square())
        target, held = self.victims[0]
        return self.strike._replace(held=held).format_target(target)

    def find_range_objection(self, to: Square, space: int) -> Objection | None:
        raise NotImplementedError

    def iter_reach_objections(self, target: SagaCreature) -> Objections:
        yield self.find_range_objection(target.at, target.space)
        yield engine.find_line_objection(self.scene, self.actor, self.at, target, "saga.attack")

    def aim_objections(self) -> Objections:
        scene, attacker = self.scene, self.actor
        if self.shape:
            if not self.shape.starts_at_attacker:
                yield self.find_range_objection(self.action.get_square(), 1)
            yield self.aim_area(self.shape).find_objection(scene)
        for target, _ in self.victims:
            if isinstance(target, doors.SagaDoor):
                yield self.find_range_objection(target.at, 1)
                if not target.view:
                    yield Objection("board.effect", f"{attacker} has no clear line to {target}")
            else:
                yield from self.iter_reach_objections(target)
            # saga.limb: on its own turn, an attacker may aim at a limb that the target has.
            if limb := self.strike.limb:
                if limb not in target.sheet.limbs_by_kind.get(get_limb_kind(limb), ()):
                    raise IllegalAction("saga.limb", f"{target} has no {track.format_limb(limb)}")
                if scene.table.turn != attacker.id:
                    reason = f"{attacker} can aim at a limb only on its own turn"
                    yield Objection("saga.limb", reason)

    def aim_area(self, shape: SagaArea) -> areas.AimedArea:
        aim, turned = self.action.get_square(), bool(self.action.get("turn"))
        return areas.AimedArea(self.actor, self.at, shape, aim, turned)

    def area(self) -> Sequence[Square]:
        return self.aim_area(self.shape).list_squares(self.scene) if self.shape else ()

    def effect(self) -> None:
        """Queue one attack roll, against a target or an area."""
        scene, attacker, strike = self.scene, self.actor, self.strike
        self.prepare_action(strike.hands)
        if not self.shape:
            self.queue_after_reactions(resolve_strike, *self.aim_strike(self.victims[0], strike))
            return
        if not self.shape.starts_at_attacker:
            strike = weapons.add_range_penalty(scene, attacker, strike, self.action.get_square(), 1)
        self.queue_after_reactions(areas.resolve_area_attack, self.aim_area(self.shape), strike)


def _is_out_of_reach(
    scene: Scene, actor: SagaCreature, target: SagaCreature, weapon: SagaWeapon
) -> bool:
    if isinstance(target, doors.SagaDoor):
        return bool(weapons.find_range_objection(scene, actor, actor.at, weapon, target.at, 1))
    return bool(weapons.list_reach_objections(scene, actor, actor.at, target, weapon))


def resolve_strike(
    scene: Scene, attacker: SagaCreature, target: SagaCreature, strike: SagaStrike
) -> None:
    if weapon := strike.weapon:
        # A reaction, or an earlier hit, may have pushed the two apart.
        needs_reach = weapon.is_melee and not scene.forced
        if needs_reach and _is_out_of_reach(scene, attacker, target, weapon):
            scene.say("saga.melee", "stopped", f"{target} is now out of reach")
            return
        gear.spend_shot(scene, attacker, weapon)
    strikes.COURSE.resolve(scene, strike.build_attack(attacker, target), strike)
