"""cr.modes: suppressive fire is a burst at −20, and Pinning tests for all in its arc."""

from collections.abc import Iterable, Sequence

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square
from fracas.engine import Action, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import areas, gear, legality, modes, overwatch, pinning, rolls, strikes
from fracas.rules.crusade.attacks import CrusadeAttackVerb
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.state import ATTACK, FULL, CrusadeCreature, Scene
from fracas.rules.crusade.two_weapons import build_paired_strikes, find_pair_objection, get_pair
from fracas.rules.crusade.verbs import ATTACK_RULING, WEAPON, ArcVerb, build_cost

RATES = ("semi", "full")


class Suppress(ArcVerb, CrusadeAttackVerb):
    """Lay down suppressive fire toward a creature or a square."""

    name = "suppress"
    params = (
        WEAPON,
        Param("mode", "The rate of fire; full-auto if there is one.", choices=RATES),
        Param("dual", "Fire both guns, into one area.", "flag"),
        Param("pinning", "A situational modifier to the Pinning tests.", "number", ruling=True),
        *ATTACK_RULING,
    )

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        for rate in RATES:
            weapons = gear.list_held_weapons(scene, actor)
            guns = [gun for gun in weapons if not legality.find_mode_objection(actor, gun, rate)]
            yield from (cls.form(actor, weapon=gun.id, mode=rate) for gun in guns)
            if len(guns) == 2:
                yield cls.form(actor, mode=rate, dual=True)

    def read(self) -> None:
        scene, actor, name = self.scene, self.actor, self.action.get("weapon")
        if dual := self.action.get("dual"):
            guns = get_pair(scene, actor)
        else:
            named_gun = gear.find_weapon(scene, actor, name)
            guns = [named_gun or modes.choose_held_weapon(scene, actor, "full")]
        rate = self.action.get("mode") or ("full" if all(gun.full for gun in guns) else "semi")
        if dual:
            self.bursts = build_paired_strikes(self, [(gun, f"suppress-{rate}") for gun in guns])
            self.strike = self.bursts[0]
        else:
            self.declare_strike(name, f"suppress-{rate}")
            self.bursts = [self.strike]
        if not all(burst.weapon.gun for burst in self.bursts):
            raise IllegalAction(self.rule, f"{actor} holds no gun for suppressive fire")
        names = " and the ".join(str(burst.weapon) for burst in self.bursts)
        self.title = f"Suppress with the {names}, {rate}-auto"

    def objections(self) -> engine.Objections:
        if len(self.bursts) > 1:
            yield find_pair_objection(self.actor, [burst.weapon for burst in self.bursts])
            yield from legality.list_weapon_objections(self.scene, self.bursts[1], self.at)
        yield from super().objections()

    def cost(self) -> engine.Cost:
        return build_cost(FULL, ATTACK, sum(modes.count_shots(self.scene, b) for b in self.bursts))

    def area(self) -> Sequence[Square]:
        area = _build_area(self.scene, self.bursts, self.at, self.action.get_square())
        return area.list_squares(self.scene)

    def effect(self) -> None:
        scene, action = self.scene, self.action
        self.draw_stowed_weapon()
        args = tuple(self.bursts), action.get_square(), action.get_number("pinning")
        overwatch.queue_attack(scene, self.actor, FULL, _resolve_suppression, *args)


def _get_arc_degrees(scene: Scene, burst: CrusadeStrike) -> int:
    return scene.options.full_arc if burst.mode == "suppress-full" else scene.options.semi_arc


def _build_area(
    scene: Scene, bursts: Sequence[CrusadeStrike], at: Square, toward: Square
) -> kit.Footprint:
    """cr.wielder-limits: two guns make one area."""
    shooter = bursts[0].attacker
    metres = max(legality.compute_max_range(scene, shooter, burst.weapon) for burst in bursts)
    return areas.build_arc(scene, shooter, at, toward, _get_arc_degrees(scene, bursts[0]), metres)


def _resolve_suppression(
    scene: Scene, bursts: tuple[CrusadeStrike, ...], toward: Square, bonus: int
) -> None:
    """Each burst targets the creature nearest `toward`, but an ally only if on that square."""
    shooter, options = bursts[0].attacker, scene.options
    area = _build_area(scene, bursts, shooter.at, toward)
    victims = area.list_creatures(scene)
    scene.heading("cr.modes", f"{shooter} lays down suppressive fire")
    text = f"{_get_arc_degrees(scene, bursts[0])}° toward {format_square(toward)}"
    areas.log_area(scene, area, "cr.wielder-limits" if len(bursts) > 1 else "cr.modes", text)
    targets = [
        c for c in victims if c.side != shooter.side or not compute_gap(toward, c.at, 1, c.space)
    ]
    targets.sort(key=lambda c: scene.board.compute_squared_distance(toward, c.at, 1, c.space))
    for burst in bursts:
        at, gun = shooter.at, burst.weapon
        in_range = (
            c for c in targets if not legality.find_reach_objection(scene, shooter, at, gun, c)
        )
        scene.then(strikes.begin_attack, burst, next(in_range, toward))
    value = options.full_pinning if bursts[0].mode == "suppress-full" else options.semi_pinning
    modifiers = (engine.Modifier(value, "suppressive fire", "cr.modes"),)
    situational = rolls.build_modifiers(bonus, "situational", "gm.bonus")
    for creature in victims:
        scene.then(pinning.roll_pinning, creature, shooter, modifiers + situational)
