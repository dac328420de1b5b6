"""The base class of single-weapon attack verbs, and the `attack` verb."""

from collections.abc import Iterable, Sequence
from typing import Any

from fracas import engine
from fracas.board import Square
from fracas.engine import Action, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import areas, course, gear, legality, modes, numbers, overwatch, strikes
from fracas.rules.crusade.circumstances import list_attack_circumstances
from fracas.rules.crusade.locations import LOCATIONS
from fracas.rules.crusade.modes import HALF_MODES, CrusadeStrike
from fracas.rules.crusade.sheet import UNARMED, format_item_names
from fracas.rules.crusade.state import ATTACK, HALF, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING, WEAPON_OR_UNARMED, CrusadeVerb, build_cost

MODES = (*HALF_MODES, "called", "all-out")


class CrusadeAttackVerb(CrusadeVerb):
    """A verb whose `read` declares one strike, by calling `declare_strike`."""

    rule, kind = "cr.modes", "attack"
    aim: engine.Aim = "enemy"
    #: Whether the weapon is stowed, and so is readied first.
    must_draw = False
    #: The further targets that it names for its extra hits.
    extra_targets: tuple[CrusadeCreature, ...] = ()

    def declare_strike(self, name: str | None, mode: str = "standard", **fields: Any) -> None:
        """Set `strike`, with the weapon `name` or else the one in hand."""
        scene, actor = self.scene, self.actor
        if name is None:
            weapon = modes.choose_held_weapon(scene, actor, mode)
        elif name == UNARMED.id:
            weapon = UNARMED
        elif named_weapon := gear.find_weapon(scene, actor, name):
            weapon, self.must_draw = named_weapon, not actor.is_holding(name)
        else:
            raise IllegalAction("cr.ready", f"{actor} has no {name}")
        if self.must_draw:
            gear.require_item(scene, actor, weapon.id)
            # Where stowing is free, a weapon that is drawn to attack takes the primary hand.
            hand = weapon.hand or ("primary" if scene.options.ready_swaps else None)
            self.hand, self.displaced_items = gear.choose_hand(scene, actor, weapon.id, hand)
            modifiers = modes.list_hand_modifiers(scene, actor, self.hand == "secondary")
        else:
            modifiers = modes.list_hand_modifiers(scene, actor, weapon.id == actor.secondary)
            modifiers += self.get_aim_modifiers()
        self.strike = CrusadeStrike(actor, weapon, mode, self.read_ruling(), modifiers, **fields)
        self.takes = modes.get_mode_table(scene.options)[mode].takes

    def get_aim_modifiers(self) -> engine.Modifiers:
        """Return the aim bonus. An ability passes it as `aim`, since paying its cost clears it."""
        spent_aim = self.action.get_number("aim") if self.action.params else 0
        return modes.list_aim_modifiers(self.actor, spent_aim)

    def form_name(self) -> str:
        options, strike = self.scene.options, self.strike
        return self.title or modes.format_attack_name(options, strike.weapon, strike.mode)

    def label(self) -> str:
        parts = [self.form_name(), course.format_attack_numbers(self.scene, self.strike)]
        parts += [f"{supply.use_count} left" for supply in self.iter_supplies()]
        if self.must_draw and self.displaced_items and not self.scene.options.ready_swaps:
            parts.append(f"dropping the {format_item_names(*self.displaced_items)}")
        return ", ".join(filter(None, parts))

    def iter_supplies(self) -> Iterable[engine.Supply]:
        if (weapon := self.strike.weapon).thrown:
            yield engine.Supply(weapon.id, max(1, self.actor.get_rounds(weapon)))

    def target(self, index: int = 0) -> Any:
        """Return target `index`. A square means its occupant, unless the weapon has an area."""
        target = self.action.targets[index]
        if isinstance(target, tuple) and not self.strike.weapon.fills_area:
            return next(iter(self.scene.within([target])), target)
        return target

    def attack(self) -> engine.Attack:
        scene, strike = self.scene, self.strike
        if self.action.targets and isinstance(target := self.target(), CrusadeCreature):
            names = list_attack_circumstances(scene, strike, target)
            return course.build_attack(scene, strike, target, names)
        return course.build_attack(scene, strike, self.actor, ())

    def has_time_to_draw(self) -> bool:
        """cr.turn: a stowed weapon is readied with the turn's other half action.

        The cost of an ability's action includes that, and is paid before its attack is made.
        """
        has_time = self.is_nested or (len(self.actor.actions) > 1 and self.takes == HALF)
        return has_time and self.scene.options.ready_with_attack

    def objections(self) -> Objections:
        scene, actor, weapon = self.scene, self.actor, self.strike.weapon
        objections = legality.list_weapon_objections(scene, self.strike, self.at)
        if self.must_draw and not self.has_time_to_draw():
            return (Objection("cr.ready", f"{actor} must first ready the {weapon}"), *objections)
        if self.must_draw and not scene.options.drop_to_attack:
            return (gear.find_hands_objection(scene, actor, weapon.id, self.hand), *objections)
        return objections

    def aim_objections(self) -> Objections:
        objection = legality.find_target_objection(self.scene, self.strike, self.at, self.target())
        return (objection, *self.check_extra_targets()) if self.extra_targets else (objection,)

    def check_extra_targets(self) -> Objections:
        """cr.lightning: each further target is no harder to hit, and for a burst is near."""
        scene, strike, primary = self.scene, self.strike, self.target()
        mode, metres = modes.get_mode_table(scene.options)[strike.mode], scene.options.burst_spread
        are_creatures = all(isinstance(t, CrusadeCreature) for t in (primary, *self.extra_targets))
        if strike.weapon.blast or not (mode.per_hit and are_creatures):
            reason = "only the extra hits of blows and bursts go to other creatures"
            raise IllegalAction(mode.rule, reason)
        for target in self.extra_targets:
            yield legality.find_target_objection(scene, strike, self.at, target)
            if strike.weapon.gun and not numbers.is_within_metres(scene, primary, target, metres):
                yield Objection(mode.rule, f"{target} is over {metres} metres from {primary}")
            rank, first_rank = (
                course.compute_hit_rank(scene, strike, t) for t in (target, primary)
            )
            if rank < first_rank:
                yield Objection(mode.rule, f"{target} is harder to hit than {primary}")

    def cost(self) -> engine.Cost:
        cost = build_cost(self.takes, ATTACK, modes.count_shots(self.scene, self.strike))
        if self.must_draw and self.has_time_to_draw():
            names = (f"ready {self.strike.weapon.id}", ATTACK)
            return cost._replace(actions=(HALF, HALF), counts_as=names)
        return cost

    def draw_stowed_weapon(self) -> None:
        if self.must_draw:
            drops = not self.scene.options.ready_swaps
            gear.draw_item(self.scene, self.actor, self.strike.weapon.id, self.hand, drops)

    def effect(self) -> None:
        """Queue the attack. It is announced only when made, since Overwatch may fire first."""
        self.draw_stowed_weapon()
        if self.strike.mode == "all-out" and not self.scene.options.all_out_evades:
            self.actor.reaction = False
        self.queue_attack(strikes.begin_attack, self.target(), self.extra_targets)

    def queue_attack(self, step: overwatch.Step, *args: Any) -> None:
        """Queue `step(scene, strike, *args)`, with the Overwatch shots that the attack sets off."""
        if self.is_nested:
            self.scene.then(step, self.strike, *args)
        else:
            overwatch.queue_attack(self.scene, self.actor, self.takes, step, self.strike, *args)


class CrusadeWeaponAttack(CrusadeAttackVerb):
    """Attack. Extra hits go round the targets named, in turn."""

    name, targets = "attack", engine.Targets(1, 20, creatures=True, squares=True)
    params = (
        WEAPON_OR_UNARMED,
        Param("mode", "How to attack.", choices=MODES),
        Param("location", "Where a called shot is aimed.", choices=LOCATIONS),
        *ATTACK_RULING,
    )

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        for weapon in (*gear.list_weapons(scene, actor), UNARMED):
            mode_names = MODES if weapon is UNARMED or actor.is_holding(weapon.id) else HALF_MODES
            name = None if weapon.id == actor.primary else weapon.id
            for mode in legality.list_usable_modes(actor, weapon, mode_names):
                mode_param = None if mode == "standard" else mode
                for location in LOCATIONS if mode == "called" else (None,):
                    yield cls.form(actor, weapon=name, mode=mode_param, location=location)

    def read(self) -> None:
        if not self.action.params:
            self.declare_strike(None)
        else:
            name, mode, location = map(self.action.get, ("weapon", "mode", "location"))
            if mode and (mode == "called") != bool(location):
                reason = "a called shot, and only a called shot, names a location="
                raise IllegalAction(self.rule, reason)
            mode = mode or ("called" if location else "standard")
            self.declare_strike(name, mode, location=location)
        if self.strike.weapon.fills_area:
            self.aim = "area"
        if (target_count := len(self.action.targets)) > 1:
            self.extra_targets = tuple(map(self.target, range(1, target_count)))

    def label(self) -> str:
        label, location = super().label(), self.strike.location
        phrase = f"called shot to the {location}".replace("-", " ")
        return label.replace("called shot", phrase) if location else label

    def area(self) -> Sequence[Square]:
        scene, strike, square = self.scene, self.strike, self.action.get_square()
        if strike.weapon.spray:
            return areas.build_cone(scene, strike, self.at, square).list_squares(scene)
        if not strike.weapon.blast:
            return ()
        metres = areas.compute_blast_radius(scene, strike.build_attack(self.actor), strike)
        return areas.build_disc(scene, square, metres).list_squares(scene)
