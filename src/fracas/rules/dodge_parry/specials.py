"""Special attacks and hazards: no attack roll, and a saving throw for each target."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from fracas import engine, kit
from fracas.board import Square, format_square, list_squares
from fracas.engine import Action, Attack, Modifier, Modifiers, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.kit import HIT, MISS, Result
from fracas.rules.dodge_parry.attacks import format_natural_note, roll_against_dc, roll_damage
from fracas.rules.dodge_parry.sheet import (
    DodgeParryCreature,
    DodgeParryHazard,
    DodgeParryOptions,
    Scene,
    Threat,
)

USE = Param("use", "Which special.", choices=lambda _, a: [s.id for s in a.sheet.specials])


class UseSpecial(engine.Attempt[DodgeParryCreature, DodgeParryOptions]):
    """Use a special attack. A bonus adds to the saves."""

    name, rule, kind = "special", "dp.special", "attack"
    targets, params = engine.Targets(1, 50, creatures=True, squares=True), (USE, engine.BONUS)
    joins_bonus_dice = True

    @classmethod
    def forms(cls, scene: Scene, actor: DodgeParryCreature) -> Iterable[Action]:
        for index, special in enumerate(actor.sheet.specials):
            yield cls.form(actor, use=special.id if index else None)

    def read(self) -> None:
        specials = self.actor.sheet.specials
        if not specials:
            raise IllegalAction(self.rule, f"{self.actor} has no special attack")
        self.special = kit.by_id(specials, self.action.get("use")) or specials[0]
        self.aim = "area" if self.special.area else "enemy"

    def form_name(self) -> str:
        return engine.spoken(self.special.id)

    def label(self) -> str:
        special = self.special
        damage = f", {special.damage}" if special.damage else ""
        return f"{self.form_name()}, {special.save.title()} DC {special.dc}{damage}"

    def attack(self) -> Attack:
        target = next(iter(self.list_target_creatures()), self.actor)
        return Attack(self.actor, target, ("special",), self.special.id)

    def purpose(self) -> engine.Purpose:
        return engine.Purpose(f"to fail a DC {self.special.dc} save")

    def aim_objections(self) -> Objections:
        name, area, targets = self.special.id, self.special.area, self.action.targets
        if not area:
            if len(set(self.list_target_creatures())) < len(targets):
                raise IllegalAction(self.rule, f"the {name} targets creatures, each once")
            for target in self.list_target_creatures():
                yield from self.check_range(target.at, target.space)
        elif len(targets) > 1:
            raise IllegalAction(self.rule, f"the {name} is aimed at one square")
        elif area.burst is not None:
            yield from self.check_range(self.action.get_square(), 1)
        elif self.action.get_square() in list_squares(self.at, self.actor.space):
            raise IllegalAction(self.rule, f"aim the {name} at a square in its direction")

    def list_target_creatures(self) -> list[DodgeParryCreature]:
        return [target for target in self.action.targets if isinstance(target, DodgeParryCreature)]

    def check_range(self, square: Square, space: int) -> Objections:
        board, user, max_range = self.scene.board, self.actor, self.special.range
        spaces, name = (user.space, space), format_square(square)
        if max_range is not None and not board.is_within(self.at, square, max_range, *spaces):
            reason = f"{name} is beyond the {self.special.id}'s range of {max_range}"
            yield Objection(self.rule, reason)
        if not board.has_line_of_effect(self.at, square, *spaces):
            yield Objection("board.effect", f"{user} has no line of effect to {name}")

    def cost(self) -> engine.Cost:
        return kit.cost_of("attack", use=self.special.id, uses=self.special.uses)

    def area(self) -> Sequence[Square]:
        """A burst spreads from the square aimed at. A cone or a line starts at the user."""
        if not (area := self.special.area):
            return ()
        board, aim = self.scene.board, self.action.get_square()
        if area.burst is not None:
            return kit.Footprint(aim, board.burst(aim, area.burst)).list_squares(self.scene)
        if area.cone:
            shape = board.cone(self.at, aim, area.cone, self.actor.space)
        else:
            shape = board.line(self.at, aim, area.line or 1, 1, self.actor.space)
        return kit.Footprint(self.at, shape, self.actor.space).list_squares(self.scene)

    def announce(self, log: engine.Log) -> None:
        log.heading(self.rule, f"{self.actor} uses the {self.special.id}")
        if squares := self.area():
            aim, names = self.action.get_square(), kit.names_in_sight(self.scene.within(squares))
            log.area(self.rule, f"at {format_square(aim)}, catching {names}", squares)

    def effect(self) -> None:
        scene, special = self.scene, self.special
        if targets := scene.within(self.area()) if special.area else self.list_target_creatures():
            strike = SaveAttack(special, self.actor, engine.situational(self.action))
            scene.then(_resolve_next_target, strike, tuple(targets))
        scene.then(engine.end_next_attack_effects, self.actor)


class SaveAttack(NamedTuple):
    """A special attack in progress. For a hazard, `user` is None."""

    threat: Threat
    user: DodgeParryCreature | None
    to_save: Modifiers = ()
    #: The one damage roll that serves all its targets, once it has been made.
    rolled: int | None = None


class SaveCourse(kit.AttackCourse[DodgeParryCreature, DodgeParryOptions, SaveAttack]):
    """dp.save: a save that meets the DC avoids the effects, and all or half of the damage."""

    def roll(self, scene: Scene, attack: Attack, strike: SaveAttack) -> Result:
        target, threat, user = attack.target, strike.threat, strike.user
        # A dying creature still rolls Fortitude and Will, but fails Reflex.
        if not target.up and (threat.save == "reflex" or not target.can_be_hit):
            scene.say("dp.save", "result", f"{target} is down, and fails the save")
            return HIT
        bonus = Modifier(getattr(target.sheet.saves, threat.save), threat.save.title(), "dp.save")
        names, dice = (threat.save, "saves"), scene.options.save_die
        parts = engine.adjusted(scene, target, names, (bonus,), attack) + strike.to_save
        dc = engine.adjusted_number(scene, user, "dc", threat.dc, attack) if user else threat.dc
        check = engine.Check(target, names, dice, parts, attack, f"{threat.save} save")
        saved = roll_against_dc(scene, check, dc).hits
        if log := scene.log:
            log.roll(target, "dp.save", "save", parts, note=format_natural_note(scene, dice))
            verdict = f"{target} {'saves' if saved else 'fails the save'}"
            log.secret(user, "dp.special", "result", f"{verdict} against DC {dc}", verdict)
        return MISS if saved else HIT

    def facts(self, scene: Scene, attack: Attack, strike: SaveAttack) -> Mapping[str, Any]:
        return {"save": strike.threat.save}

    def damage(self, scene: Scene, attack: Attack, strike: SaveAttack, result: Result) -> None:
        if strike.rolled is not None:
            parts = _list_damage_bonuses(scene, attack) if strike.user else ()
            attack = attack.knowing(saved=not result.hits)
            scene.then(_apply_damage, strike.user, attack, strike.rolled, parts, not result.hits)

    def effects(self, scene: Scene, attack: Attack, strike: SaveAttack, result: Result) -> None:
        threat, user = strike.threat, strike.user
        engine.inflict(scene, threat.effects, user, attack.target, "dp.save", threat.id, attack)

    def resolve_miss(self, scene: Scene, attack: Attack, strike: SaveAttack) -> None:
        if strike.threat.on_save == "half":
            self.damage(scene, attack, strike, MISS)


SAVE = SaveCourse()


def _resolve_next_target(
    scene: Scene, strike: SaveAttack, targets: tuple[DodgeParryCreature, ...]
) -> None:
    """Roll the save of `targets[0]`. Damage is rolled once, when a target first takes any."""
    target, threat, user = targets[0], strike.threat, strike.user
    attack = Attack(user or target, target, ("special",) if user else (), threat.id)
    attack = SAVE.declare(scene, attack, strike)
    result = SAVE.roll(scene, attack, strike)
    if threat.damage and strike.rolled is None and (result.hits or threat.on_save == "half"):
        strike = strike._replace(rolled=roll_damage(scene, user, threat.damage, (), None))
    SAVE.conclude(scene, attack, strike, result)
    if len(targets) > 1:
        scene.then(_resolve_next_target, strike, targets[1:])


def _list_damage_bonuses(scene: Scene, attack: Attack) -> Modifiers:
    """Return the damage bonuses whose `when` requires a special. Others are for weapons."""
    if not (bonuses := engine.granted(scene, attack.attacker, "damage", attack)):
        return ()
    generic_attack = attack._replace(kinds=(), weapon="")
    generic_bonuses = engine.granted(scene, attack.attacker, "damage", generic_attack)
    return engine.stack([bonus for bonus in bonuses if bonus not in generic_bonuses])


def _apply_damage(
    scene: Scene,
    user: DodgeParryCreature | None,
    attack: Attack,
    damage: int,
    parts: Modifiers,
    saved: bool,
) -> None:
    if parts:
        parts = (Modifier(damage, "rolled", "dp.damage"), *parts)
        damage = max(engine.total(parts), scene.options.minimum_damage)
        if log := scene.log:
            note = f"raised to {damage}" if damage > engine.total(parts) else ""
            log.sum(user, "dp.damage", "damage", parts, note=note)
    if saved:
        full_damage, damage = damage, (damage + scene.options.half_rounds_up) // 2
        scene.say("dp.save", "half", f"half of {full_damage} is {damage}")
    cause = engine.Cause("dp.save", "damage", user)
    scene.ruleset.damage(scene, attack.target, engine.incoming(scene, attack, damage), cause)


def trigger_hazard(scene: Scene, hazard: DodgeParryHazard, target: DodgeParryCreature) -> None:
    """dp.save: a hazard with a save is a special attack that has no user."""
    scene.heading("dp.save", f"The {hazard.id} strikes {target}")
    _resolve_next_target(scene, SaveAttack(hazard, None), (target,))
