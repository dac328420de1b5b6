"""Abilities that attack: the verb `use`, and an ability's own attack as a weapon's."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from fracas import engine, kit
from fracas.dice import Dice
from fracas.engine import Attack, FreeAttack, Objections, Params
from fracas.rules.crusade import areas, cover, evasion, legality, modes, overwatch, strikes
from fracas.rules.crusade.attacks import CrusadeAttackVerb
from fracas.rules.crusade.course import WEAPON_ATTACK
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import CrusadeWeapon
from fracas.rules.crusade.state import FULL, HALF, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING

MELEE_KINDS = ("melee", "unarmed", "grapple", *modes.MELEE_MODES)
AREA_QUALITIES = ("blast", "spray")
#: In metres: the range of an ability that has none.
UNLIMITED_RANGE = 100_000


class AbilityWeapon(CrusadeWeapon):
    """An ability as a weapon. Unless it is `basic` or `heavy`, it works in melee."""

    attack_kind: str = "ranged"

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(("melee" if self.melee else "ranged", self.attack_kind)))


@lru_cache(maxsize=1024)
def _build_weapon(
    name: str, kind: str, dice: Dice, definition: FreeAttack, metres: int
) -> CrusadeWeapon:
    return AbilityWeapon.model_construct(
        id=name,
        kind="melee" if kind in MELEE_KINDS else kind if kind in ("basic", "heavy") else "pistol",
        attack_kind=kind,
        damage=dice,
        type=definition.type,
        range=metres,
        qualities=tuple([name for name in definition.traits if name not in AREA_QUALITIES]),
    )


class CrusadeAbilityAttack(
    CrusadeAttackVerb, engine.AbilityAttempt[CrusadeCreature, CrusadeOptions]
):
    """cr.modes: a standard attack, with the ability in place of a weapon."""

    def read(self) -> None:
        name, _, kind, dice, definition, max_range, area = self.ability
        max_range = area.range if area else max_range
        weapon = _build_weapon(name, kind, dice, definition, max_range or UNLIMITED_RANGE)
        aim = self.get_aim_modifiers()
        self.strike = CrusadeStrike(
            self.actor, weapon, "standard", self.read_ruling(), aim, power=definition
        )

    def aim_objections(self) -> Objections:
        if self.ability.area:
            return ()
        objection = legality.find_target_objection(self.scene, self.strike, self.at, self.target())
        has_own_reach = self.strike.weapon.melee and self.ability.range is not None
        return () if has_own_reach else (objection,)

    def effect(self) -> None:
        if (area := self.ability.area) and not self.strike.weapon.melee:
            footprint = kit.Footprint(area.origin, area.squares, area.space)
            self.queue_attack(_roll_in_area, self.target(), footprint, area.radius or 0)
        else:
            self.queue_attack(strikes.resolve_attack, self.target(), ())


def _roll_in_area(
    scene: Scene, strike: CrusadeStrike, target: CrusadeCreature, area: kit.Footprint, radius: int
) -> None:
    """cr.evade-area: a target that is hit evades only by a Dodge to the edge of `area`."""
    target.mark_shot_at()
    attack = WEAPON_ATTACK.declare(scene, strike.build_attack(target), strike)
    if (result := WEAPON_ATTACK.roll(scene, attack, strike)).hits:
        scene.then(evasion.roll_area_evasion, attack, strike, area, radius)
    scene.then(_conclude_in_area, attack, strike, area, result)
    if strike.attacker.effects:
        WEAPON_ATTACK.finish(scene, strike.attacker, strike)


def _conclude_in_area(
    scene: Scene, attack: Attack, strike: CrusadeStrike, area: kit.Footprint, result: kit.Result
) -> None:
    target = attack.target
    if result.hits and area.covers_space(scene, target.at, target.space):
        sources = cover.list_sources(scene, area.origin, area.space, target, result.location)
        areas.AREA.conclude(scene, attack, areas.AreaHit(strike, sources), result)
    else:
        areas.AREA.conclude(scene, attack, areas.AreaHit(strike), kit.MISS)


class CrusadeUseAbility(engine.UseAbility):
    """Use an ability or an item that is an action of its own."""

    params = (*ATTACK_RULING, *engine.UseAbility.params)

    def read(self) -> None:
        super().read()
        # Paying for the action ends the aim, which its attacks still count.
        self.aim_bonus = self.actor.aim if self.is_attack else 0

    def list_attack_params(self) -> Params:
        params = super().list_attack_params()
        return (*params, ("aim", self.aim_bonus)) if self.aim_bonus else params

    def queue_step(self, step: Callable[..., None], *args: Any) -> None:
        """cr.overwatch: the action is one attack for a watcher, however many it makes."""
        if not self.is_attack:
            return super().queue_step(step, *args)
        action = FULL if FULL in self.definition.cost else HALF
        overwatch.queue_attack(self.scene, self.actor, action, step, self.actor, *args)
