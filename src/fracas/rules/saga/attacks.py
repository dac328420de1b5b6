"""Attacks with a weapon: one attack, a heavy attack, and a multi-attack."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import BONUS, Action, Log, Modifier, Objection, Objections, Param, Targets
from fracas.errors import IllegalAction
from fracas.rules.saga import gear, opportunity, weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import MAX_SHOTS, SagaWeapon
from fracas.rules.saga.strikes import SagaStrike
from fracas.rules.saga.verbs import LIMB, TURNED, SagaAttackVerb, list_door_ids, resolve_strike
from fracas.rules.saga.weapons import TIERS

#: A verb's own parameters, for each way in which it can use one weapon.
Modes = Iterable[dict[str, Any]]


def _list_weapon_ids(scene: Scene, actor: SagaCreature) -> list[str]:
    return list(dict.fromkeys([*(weapon.id for weapon in actor.sheet.weapons), "unarmed"]))


def _iter_held_weapons(scene: Scene, attacker: SagaCreature) -> Iterator[str]:
    """saga.sizes: yield other creatures' held weapons as targets: ID.weapon, or ID.WEAPON_ID."""
    for holder in scene.creatures.values():
        weapon = holder.wielded_weapon if holder is not attacker and holder.can_be_hit else None
        if weapon and not engine.is_hidden_from(holder, attacker.side):
            yield from dict.fromkeys((f"{holder.id}.weapon", f"{holder.id}.{weapon.id}"))


def _list_objects(scene: Scene, attacker: SagaCreature) -> list[str]:
    return [*_iter_held_weapons(scene, attacker), *list_door_ids(scene, attacker)]


WEAPON = Param("weapon", "Which weapon, if not the one in hand.", choices=_list_weapon_ids)
HANDS = Param("hands", "Hands on the weapon.", choices=("1", "2"))
HEAVY = Param("heavy", "A heavy attack: a full round, with more dice.", choices=TIERS)
EACH_HEAVY = Param("heavy", "Make attacks heavy, from the first on.", "list", (*TIERS, "none"))


class WeaponVerb(SagaAttackVerb):
    """Reads weapon= and hands=, and has a form for each weapon, grip and mode."""

    #: How many attack rolls it makes.
    shots = 1
    #: The rule to cite when the weapon has too few shots, if the verb has its own.
    shots_rule = ""
    #: What follows the weapon in the form's name, such as "heavy attack".
    mode_name = ""

    @classmethod
    def iter_modes(cls, scene: Scene, actor: SagaCreature, weapon: SagaWeapon) -> Modes:
        raise NotImplementedError

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        carried = gear.list_carried_weapons(scene, actor)
        for weapon in dict.fromkeys([*carried, actor.sheet.unarmed_weapon]):
            name = None if weapon.id == actor.held else weapon.id
            for mode in cls.iter_modes(scene, actor, weapon):
                for hands in (None, "2") if weapon.takes_second_hand else (None,):
                    yield cls.form(actor, weapon=name, hands=hands, **mode)

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: SagaCreature, forms: Sequence[WeaponVerb]
    ) -> Iterator[kit.Variant]:
        """saga.single-grip: the other grip. saga.sizes: an attack on an enemy's weapon."""
        yield from super().iter_variants(scene, actor, forms)
        held_targets = set(_iter_held_weapons(scene, actor))
        holders = [enemy for enemy in scene.enemies(actor) if f"{enemy.id}.weapon" in held_targets]
        for form in forms:
            if not form.weapon.takes_second_hand:
                note, hands = ("one hand", "1") if form.strike.hands == 2 else ("two hands", "2")
                yield kit.vary_params(form.action, f"in {note}", hands=hands)
            for holder in () if form.shape else holders:
                note = f"at {holder}'s {holder.held}"
                yield kit.vary_target(form.action, note, f"{holder.id}.weapon")

    def read(self) -> None:
        scene, attacker, action = self.scene, self.actor, self.action
        name, hands = (
            (action.get("weapon"), action.get_number("hands")) if action.params else (None, 0)
        )
        self.weapon = weapon = gear.get_weapon(scene, attacker, name)
        self.is_stored = gear.needs_retrieval(scene, attacker, weapon)
        self.ammunition = 1 if weapon.magazine else 0
        if weapon.kind == "unarmed" and "martial-arts" not in attacker.sheet.feats:
            self.provokes_by = "striking unarmed"
        hands = hands or gear.get_default_grip(attacker, weapon)
        strike = weapons.build_strike(attacker.sheet, weapon, hands, scene.options)
        self.read_attack(strike, weapon.area)

    def form_name(self) -> str:
        return weapons.format_form_name(self.weapon, self.strike.hands, self.mode_name)

    def objections(self) -> Objections:
        scene, attacker, weapon = self.scene, self.actor, self.weapon
        yield gear.find_damage_objection(scene, attacker, weapon)
        yield weapons.find_grip_objection(attacker, weapon, self.strike.hands)
        yield gear.find_shots_objection(attacker, weapon, self.shots, self.shots_rule)
        if self.is_stored and self.takes == "full" and scene.options.costs.retrieve != "free":
            yield Objection("saga.turn", f"{attacker} must first retrieve the {weapon.id}")

    def find_range_objection(self, to: Square, space: int) -> Objection | None:
        return weapons.find_range_objection(self.scene, self.actor, self.at, self.weapon, to, space)

    def iter_reach_objections(self, target: SagaCreature) -> Objections:
        yield from weapons.list_reach_objections(
            self.scene, self.actor, self.at, target, self.weapon
        )

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} {self.does} {weapons.format_weapon(self.strike)}")


class SingleAttack(WeaponVerb):
    """Attack a creature, an object, a door, a held weapon (ID.weapon) or an area's square."""

    name, rule = "attack", "saga.attack"
    targets = Targets(1, 1, creatures=True, squares=True, words=_list_objects)
    params = (WEAPON, HANDS, HEAVY, LIMB, TURNED, BONUS)

    @classmethod
    def iter_modes(cls, scene: Scene, actor: SagaCreature, weapon: SagaWeapon) -> Modes:
        for tier in (None, *weapons.list_tiers(scene, actor)):
            for orientation in weapon.area.orientations if weapon.area else (None,):
                yield {"heavy": tier, "turn": orientation}

    def read(self) -> None:
        super().read()
        self.tier = self.action.get("heavy")
        if self.tier:
            self.takes, self.mode_name = "full", weapons.format_tier(self.tier)
            self.strike = weapons.build_heavy_strike(self.scene, self.strike, self.tier)

    def objections(self) -> Objections:
        if not self.tier:
            return super().objections()
        objection = weapons.find_heavy_objection(self.scene, self.actor, self.tier)
        return objection, *super().objections()

    def announce(self, log: Log) -> None:
        verb = "makes a heavy attack on" if self.tier else "attacks"
        self.does = f"{verb} {self.format_target()}"
        super().announce(log)


class FullRoundAttack(WeaponVerb):
    """Several attack rolls in a full round. Each has its own target, or one target takes all."""

    takes = "full"
    targets = Targets(1, MAX_SHOTS, creatures=True, squares=True, words=_list_objects)

    def read_rolls(self, roll_count: int) -> None:
        """Set the number of attack rolls: one for each of several targets, or else `roll_count`."""
        if self.shape:
            raise IllegalAction(self.rule, f"the {self.weapon.id} makes one area attack at a time")
        if len(self.victims) == 1:
            self.victims = [*self.victims] * roll_count
        self.shots = len(self.victims) or roll_count
        self.ammunition *= self.shots
        self.strike = self.strike._replace(mode=self.name)

    def aim_objections(self) -> Objections:
        targets = [creature for creature, _ in self.victims]
        if not any(target.can_be_hit for target in targets):
            yield Objection(self.rule, f"{targets[0]} is down already")
        yield from super().aim_objections()


class MultiAttack(FullRoundAttack):
    """Make several attacks in a full round: a target for each, or one for all."""

    name, rule, params = "multi", "saga.attacks", (WEAPON, HANDS, EACH_HEAVY, LIMB, BONUS)

    @classmethod
    def iter_modes(cls, scene: Scene, actor: SagaCreature, weapon: SagaWeapon) -> Modes:
        attack_count = weapons.count_attacks(scene, actor)
        if weapon.area or attack_count < 2:
            return
        yield {}
        for tier in weapons.list_tiers(scene, actor):
            tier_cost = weapons.get_heavy_cost(scene, tier)
            if tier_cost < attack_count:
                yield {"heavy": tier}
            if 2 * tier_cost <= attack_count:
                yield {"heavy": f"{tier},{tier}"}

    def read(self) -> None:
        super().read()
        scene, actor, heavy_text = self.scene, self.actor, self.action.get("heavy")
        names = heavy_text.split(",") if heavy_text else ()
        self.tiers = [name if name in TIERS else None for name in names]
        #: The attacks that the heavy ones cost beyond their own rolls.
        self.extra_cost = sum(weapons.get_heavy_cost(scene, t) - 1 for t in self.tiers if t)
        max_rolls = min(weapons.count_attacks(scene, actor) - self.extra_cost, MAX_SHOTS)
        min_rolls = max(2, len(self.tiers[:MAX_SHOTS]))
        self.read_rolls(max(min_rolls, min(max_rolls, gear.count_shots_left(actor, self.weapon))))
        if len(self.tiers) > self.shots:
            reason = f"heavy= lists {len(self.tiers)} attacks, and there are {self.shots} targets"
            raise IllegalAction("saga.heavy", reason)
        self.mode_name = "multi-attack, heavy" if any(self.tiers) else "multi-attack"
        self.does = f"makes {self.shots} attacks"

    def label(self) -> str:
        rolls = [self.format_numbers(strike) for strike in self.list_strikes()[:4]]
        suffix = f"; {self.shots} in all" if self.shots > len(rolls) else ""
        return f"{self.form_name()}: {'; '.join(rolls)}{suffix}"

    def list_strikes(self) -> list[SagaStrike]:
        """saga.attacks: each roll after the first takes a further −5."""
        scene, options, strikes = self.scene, self.scene.options, []
        for index, tier in zip_longest(range(self.shots), self.tiers):
            strike = weapons.build_heavy_strike(scene, self.strike, tier) if tier else self.strike
            if index:
                penalty = options.multi_penalty * (index if options.multi_adds_up else 1)
                strike = strike.add_modifier(Modifier(penalty, f"attack {index + 1}", self.rule))
            strikes.append(strike)
        return strikes

    def objections(self) -> Objections:
        scene, attacker = self.scene, self.actor
        for tier in filter(None, self.tiers):
            yield weapons.find_heavy_objection(scene, attacker, tier)
        cost, limit = self.shots + self.extra_cost, weapons.count_attacks(scene, attacker)
        if cost > limit:
            yield Objection(self.rule, f"that takes {cost} attacks, and {attacker} has {limit}")
        yield from super().objections()

    def effect(self) -> None:
        self.prepare_action(self.strike.hands)
        for index, strike in enumerate(self.list_strikes()):
            target, aimed = self.aim_strike(self.victims[index], strike)
            self.scene.then(_resolve_next_attack, self.actor, target, aimed, index + 1)


def _resolve_next_attack(
    scene: Scene, attacker: SagaCreature, target: SagaCreature, strike: SagaStrike, ordinal: int
) -> None:
    is_gone = strike.is_target_gone(target)
    note = ": not rolled, as it is down" if is_gone else ""
    scene.say("saga.attacks", f"attack {ordinal}", f"at {strike.format_target(target)}{note}")
    if not is_gone:
        opportunity.resume_action(scene, attacker, resolve_strike, target, strike)
