"""cr.wielder: attacking with a weapon in each hand."""

from collections.abc import Iterable, Sequence
from itertools import product

from fracas import engine, kit
from fracas.engine import Action, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import course, gear, legality, melee, modes, numbers, overwatch, strikes
from fracas.rules.crusade.circumstances import list_attack_circumstances
from fracas.rules.crusade.modes import HALF_MODES, CrusadeStrike
from fracas.rules.crusade.sheet import CrusadeWeapon
from fracas.rules.crusade.state import ATTACK, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING, HANDS, CrusadeVerb, build_cost

MELEE_TALENT, BALLISTIC_TALENT = "two-weapon-wielder-melee", "two-weapon-wielder-ballistic"


def get_pair(scene: Scene, creature: CrusadeCreature) -> list[CrusadeWeapon]:
    if len(weapons := gear.list_held_weapons(scene, creature)) < 2:
        reason = f"{creature} needs a weapon in each hand: ready one with hand=secondary"
        raise IllegalAction("cr.two-weapons", reason)
    return weapons


def find_pair_objection(
    creature: CrusadeCreature, weapons: Sequence[CrusadeWeapon]
) -> Objection | None:
    for weapon in weapons:
        if weapon.two_handed or weapon.kind in ("heavy", "thrown"):
            return Objection("cr.two-weapons", f"the {weapon} cannot be one of a pair")
    if {weapon.kind for weapon in weapons} == {"melee", "basic"}:
        return Objection("cr.wielder-kinds", "a melee weapon pairs with another, or with a pistol")
    talents = {MELEE_TALENT, BALLISTIC_TALENT}.intersection(creature.sheet.talents)
    for weapon in weapons:
        talent = MELEE_TALENT if weapon.melee else BALLISTIC_TALENT
        if talent not in talents:
            rule = "cr.wielder-kinds" if talents else "cr.wielder"
            return Objection(rule, f"{creature} lacks the talent {talent}")
    return None


def build_paired_strikes(
    verb: CrusadeVerb, attacks: Iterable[tuple[CrusadeWeapon, str]]
) -> list[CrusadeStrike]:
    """Build strikes at −20 (−10 if Ambidextrous) and the hand's penalty. Only the first aims."""
    creature, options, pair = verb.actor, verb.scene.options, list[CrusadeStrike]()
    ambidextrous = "ambidextrous" in creature.sheet.talents
    penalty = options.ambidextrous_penalty if ambidextrous else options.two_weapon_penalty
    for weapon, mode in attacks:
        hand = modes.list_hand_modifiers(verb.scene, creature, weapon.id == creature.secondary)
        aim = () if pair else modes.list_aim_modifiers(creature)
        extra = (engine.Modifier(penalty, "two weapons", "cr.wielder"), *hand, *aim)
        pair.append(CrusadeStrike(creature, weapon, mode, verb.read_ruling(), extra))
    return pair


class Dual(CrusadeVerb):
    """Attack with both hands: the primary's target, then the secondary's."""

    name, rule, kind, aim = "dual", "cr.wielder", "attack", "enemy"
    targets = engine.Targets(1, 2, creatures=True)
    params = (
        Param("modes", "The primary's mode, then the secondary's.", "list", HALF_MODES),
        Param("first", "Which hand attacks first.", choices=HANDS),
        *ATTACK_RULING,
    )

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[Action]:
        if len(weapons := gear.list_held_weapons(scene, actor)) < 2:
            return ()
        if find_pair_objection(actor, weapons):
            return (cls.form(actor),)
        usable_modes = [legality.list_usable_modes(actor, weapon, HALF_MODES) for weapon in weapons]
        return [cls.form(actor, modes=",".join(pair)) for pair in product(*usable_modes)]

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: CrusadeCreature, forms: Sequence[Dual]
    ) -> Iterable[kit.Variant]:
        return (kit.vary_params(form.action, "off hand first", first="secondary") for form in forms)

    def read(self) -> None:
        actor, action = self.actor, self.action
        weapons = self.weapons = get_pair(self.scene, actor)
        names = str(action.get("modes") or "standard").split(",")
        if len(names) > 2:
            raise IllegalAction("cr.wielder-kinds", "give one mode for each hand, and no more")
        if len(names) == 1:
            # One mode is for each hand that it suits.
            matches = [legality.list_usable_modes(actor, weapon, names) for weapon in weapons]
            names = [names[0] if match or not any(matches) else "standard" for match in matches]
        elif not self.can_use_modes(weapons, names) and self.can_use_modes(weapons[::-1], names):
            # Modes that suit only the other way round put the secondary first.
            weapons = weapons[::-1]
        hand = action.get("first")
        self.order = -1 if hand and getattr(actor, hand) != weapons[0].id else 1
        attacks = list(zip(weapons, names, strict=True))
        self.strikes = build_paired_strikes(self, attacks[:: self.order])
        self.takes = self.scene.options.dual_action

    def can_use_modes(self, weapons: list[CrusadeWeapon], mode_names: list[str]) -> bool:
        pairs = zip(weapons, mode_names, strict=True)
        return not any(legality.find_mode_objection(self.actor, *pair) for pair in pairs)

    def list_attacks(self) -> list[tuple[CrusadeStrike, CrusadeCreature]]:
        targets = self.action.creature(0), self.action.creature(-1)
        return list(zip(self.strikes, targets[:: self.order], strict=True))

    def attack(self) -> engine.Attack:
        return self.strikes[0].build_attack(self.actor).knowing(mode=self.strikes[0].mode)

    def form_name(self) -> str:
        by_hand = sorted(self.strikes, key=lambda strike: strike.weapon.id != self.actor.primary)
        return " + ".join(self.format_strike(strike) for strike in by_hand)

    def label(self) -> str:
        return " + ".join(
            f"{self.format_strike(strike)}, {course.format_attack_numbers(self.scene, strike)}"
            for strike in self.strikes
        )

    def format_strike(self, strike: CrusadeStrike) -> str:
        return modes.format_attack_name(self.scene.options, strike.weapon, strike.mode)

    def objections(self) -> Objections:
        yield find_pair_objection(self.actor, self.weapons)
        for strike in self.strikes:
            yield from legality.list_weapon_objections(self.scene, strike, self.at)

    def aim_objections(self) -> Objections:
        scene, attacks, metres = self.scene, self.list_attacks(), self.scene.options.two_gun_spread
        for strike, target in attacks:
            yield legality.find_target_objection(scene, strike, self.at, target)
        victims = [target for strike, target in attacks if strike.weapon.gun]
        first, last = (target for _, target in attacks)
        if len(victims) == 2 and not numbers.is_within_metres(scene, first, last, metres):
            reason = f"two guns' targets must be within {metres} metres"
            yield Objection("cr.wielder-limits", reason)
        if len(victims) == 1 and not melee.is_adjacent(scene, self.actor, victims[0], self.at):
            yield Objection("cr.wielder-kinds", "the pistol fires only at a target in the melee")

    def cost(self) -> engine.Cost:
        shot_count = sum(modes.count_shots(self.scene, strike) for strike in self.strikes)
        return build_cost(self.takes, ATTACK, shot_count)

    def effect(self) -> None:
        attacks = tuple(self.list_attacks())
        overwatch.queue_attack(self.scene, self.actor, self.takes, _queue_both_attacks, attacks)


def _queue_both_attacks(
    scene: Scene, attacks: tuple[tuple[CrusadeStrike, CrusadeCreature], ...]
) -> None:
    """The attacks are simultaneous, so both sets of circumstances are fixed first."""
    for strike, target in attacks:
        names = tuple(list_attack_circumstances(scene, strike, target))
        scene.then(strikes.begin_attack, strike._replace(circumstances=names), target)
