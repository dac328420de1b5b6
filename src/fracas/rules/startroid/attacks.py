"""st.process: choose the attack, choose its targets, find the CM, deal damage and effects."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square
from fracas.dice import D20
from fracas.engine import Action, Attack, Attempt, Cost, Log, Objection, Objections, Param, Target
from fracas.errors import IllegalAction
from fracas.rules.startroid import areas, damage, profiles, targeting
from fracas.rules.startroid.bonuses import get_base_attribute
from fracas.rules.startroid.damage import COURSE, AttackUse, build_attack, prepare_strike
from fracas.rules.startroid.multiplier import list_cover_modifiers
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import AttackProfile
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.targeting import is_affected
from fracas.rules.startroid.turn import format_uses_left
from fracas.rules.startroid.weapons import MAX_ATTACKS

POWER = Param("power", "Which power.", choices=lambda _, a: [p.id for p in a.sheet.powers])
CM = Param("cm", "Added to the Combat Multiplier, outside the cap.", "exact")
ORIGIN = Param("origin", "The origin square of a blast or a line, if not the nearest.", "text")
BONUS = Param("bonus", "A situational modifier to each damage roll.", "number")


class MakeAttack(Attempt[StartroidCreature, StartroidOptions]):
    """Attack, or use a power. Aim a burst at its origin and a blast at its top-left square."""

    name, rule, kind = "attack", "st.process", "attack"
    targets = engine.Targets(0, MAX_ATTACKS, creatures=True, squares=True)
    params = (kit.WEAPON, POWER, CM, ORIGIN, BONUS)
    joins_bonus_dice = True

    @classmethod
    def forms(cls, scene: Scene, actor: StartroidCreature) -> Iterable[Action]:
        """Return the basic attack and each power, once for each weapon that changes its profile."""
        weapons = [None, *(weapon.id for weapon in kit.carried(scene, actor, actor.sheet.weapons))]
        forms: dict[Any, Action] = {}
        for power in (None, *(power.id for power in actor.sheet.powers)):
            for weapon in weapons:
                try:
                    profile = profiles.choose_profile(scene, actor, weapon, power)
                except IllegalAction:
                    continue
                form = cls.form(actor, weapon=weapon, power=power)
                forms.setdefault((profile.weapon, profile.power), form)
        return forms.values()

    def choose_profile(self) -> AttackProfile:
        weapon, power = self.action.get("weapon"), self.action.get("power")
        return profiles.choose_profile(self.scene, self.actor, weapon, power)

    def read(self) -> None:
        scene, actor, action, profile = self.scene, self.actor, self.action, self.choose_profile()
        self.profile, self.aim = profile, profile.aim
        self.named_targets = targets = action.targets
        if self.aim not in ("nothing", "area"):
            resolve, at = targeting.resolve_target, self.at
            self.named_targets = tuple([resolve(scene, actor, at, profile, t) for t in targets])
        if not profile.area and action.get("origin"):
            raise IllegalAction("st.area", f"{profile.name} has no area, and so no origin")

    def form_name(self) -> str:
        weapon, name = self.profile.weapon, engine.spoken(self.profile.name)
        has_choice = self.profile.power and self.actor.sheet.weapons[1:]
        return f"{name}, {weapon.id.replace('-', ' ')}" if weapon and has_choice else name

    def label(self) -> str:
        profile, parts = self.profile, [self.form_name()]
        if profile.damage:
            sheet, ability = self.actor.sheet, profile.ability
            bonus = int(get_base_attribute(sheet, ability, "st.damage").value) if ability else 0
            times = f"{profile.attacks} × " if profile.attacks > 1 else ""
            parts.append(f"{times}{kit.dice_label(profile.damage, bonus)} {profile.type}")
        if profile.area:
            parts.append(f"{profile.area.shape} {profile.area.size}")
        elif profile.targets > profile.attacks:
            parts.append(f"{profile.targets} targets")
        return ", ".join(parts) + format_uses_left(self.actor, self.cost())

    def list_aims(self) -> Iterable[tuple[Target, ...]] | None:
        """Add the squares of unseen enemies, and a group of as many targets as the power takes."""
        scene, actor, at, profile = self.scene, self.actor, self.at, self.profile
        if self.aim not in ("enemy", "ally"):
            return None
        creatures = [actor, *scene.allies(actor)] if self.aim == "ally" else scene.enemies(actor)
        creatures.sort(key=lambda target: compute_gap(at, target.at, actor.space, target.space))
        targets = [*map(self.get_visible_target, creatures)]
        if scene.encounter.explored is not None and self.aim == "enemy":
            targets += targeting.list_unseen_squares(scene, actor, at, profile)[:1]
        if profile.targets == 1 and targets == creatures:
            return None
        eligible = [target for target in targets if not self.find_target_objection(target)]
        group = tuple(eligible[: profile.targets])
        return [*([group] if group[1:] else []), *((target,) for target in targets)]

    def get_visible_target(self, creature: StartroidCreature) -> Target:
        if targeting.can_see(self.scene, self.actor, self.at, creature):
            return creature
        return areas.get_nearest_square(creature.at, creature.space, self.at)

    def attack(self) -> Attack:
        creatures = (t for t in self.named_targets if isinstance(t, StartroidCreature))
        return build_attack(self.actor, next(creatures, self.actor), self.profile, flanking=False)

    def find_target_objection(self, target: Target) -> Objection | None:
        scene, actor = self.scene, self.actor
        return targeting.find_target_objection(scene, actor, self.at, self.profile, target)

    def aim_objections(self) -> Objections:
        profile, actor, targets = self.profile, self.actor, self.named_targets
        if profile.area:
            return self.check_area()
        if profile.kind == "personal":
            if set(targets) - {actor, self.at}:
                raise IllegalAction("st.targeting", f"{profile.name} affects only its user")
            return ()
        if not targets:
            raise IllegalAction(self.rule, "name a creature to attack, or a square to guess at")
        if len(targets) == 1:
            return (self.find_target_objection(targets[0]),)
        objections = map(self.find_target_objection, dict.fromkeys(targets))
        return targeting.find_count_objection(profile, targets), *objections

    def check_area(self) -> Objections:
        scene, profile, targets = self.scene, self.profile, self.named_targets
        if len(targets) > 1 or not (targets or profile.is_close_burst):
            reason = f"aim {profile.name} at one square or creature"
            raise IllegalAction(f"st.{profile.kind}", reason)
        target = targets[0] if targets and isinstance(targets[0], StartroidCreature) else None
        if target and engine.is_hidden_from(target, self.actor.side):
            yield Objection("st.targeting", f"{target} is hidden: aim at a square")
        _, area, objection = self.placement
        yield objection
        if (
            target
            and profile.is_close_burst
            and not area.covers_space(scene, target.at, target.space)
        ):
            yield Objection("st.close", f"{profile.name} does not reach {target}")

    @cached_property
    def placement(self) -> areas.AreaPlacement:
        scene, text = self.scene, self.action.get("origin")
        caster = areas.AreaCaster(scene.board, self.at, self.actor.space, self.profile)
        aim = self.action.creature() if self.named_targets else self.at
        origin = engine.parse_board_square(scene, text) if text else None
        return areas.place_area(scene, caster, aim, origin)

    def area(self) -> Sequence[Square]:
        return self.placement.footprint.list_squares(self.scene) if self.profile.area else ()

    def cost(self) -> Cost:
        return self.profile.cost

    def announce(self, log: Log) -> None:
        profile = self.profile
        words = [f"{self.actor} uses {profile.name}" if profile.power else f"{self.actor} attacks"]
        if self.aim not in ("nothing", "area"):
            names = " and ".join(map(targeting.format_target, dict.fromkeys(self.named_targets)))
            words.append(f"on {names}" if profile.power else names)
        if profile.damage and (weapon := profile.weapon):
            words.append("unarmed" if weapon.id == "unarmed" else f"with the {weapon.id}")
        log.heading(self.rule, " ".join(words))

    def build_use(self) -> AttackUse:
        if not self.action.params:
            return AttackUse(self.actor, self.profile)
        cm = self.action.get("cm")
        to_cm = (engine.Modifier(cm, "situational", "st.cm"),) if cm else ()
        return AttackUse(self.actor, self.profile, to_cm, engine.situational(self.action))

    def effect(self) -> None:
        scene, actor, profile, use = self.scene, self.actor, self.profile, self.build_use()
        if profile.area:
            scene.then(_resolve_area_attack, use, self.placement.footprint)
        else:
            targets = (actor,) if profile.kind == "personal" else self.named_targets
            # st.multiple: the last target named takes the attacks that are left over.
            for target in targets + targets[-1:] * (profile.attacks - len(targets)):
                scene.then(resolve_single_attack, use, target)
        if profile.user_effects:
            engine.inflict(scene, profile.user_effects, actor, actor, "st.temporary", profile.name)


def resolve_single_attack(scene: Scene, use: AttackUse, aim: Any) -> None:
    """Resolve one melee or ranged attack, with its own CM and damage roll."""
    attacker, profile, target, guess = use.attacker, use.profile, aim, None
    if not (attacker.up or scene.forced):
        return
    if isinstance(aim, tuple):
        occupants = [c for c in scene.within([aim]) if is_affected(attacker, profile, c)]
        if not occupants:
            return _resolve_wrong_guess(scene, attacker, profile, aim)
        target, guess = occupants[0], aim
    if not profile.damage:
        return _apply_effects_only(scene, use, target)
    cover: engine.Modifiers = ()
    if target is not attacker:
        cover = list_cover_modifiers(scene, attacker.at, attacker.space, target, guess is not None)
    scene.then(COURSE.resolve, *prepare_strike(scene, use, target, cover, guess))


def _apply_effects_only(scene: Scene, use: AttackUse, target: StartroidCreature) -> None:
    """Apply a power with no damage. It is not an attack, so it has no CM or triggers."""
    scene.hit(target)
    damage.apply_hit_effects(scene, use.attacker, target, use.profile)


def _resolve_wrong_guess(
    scene: Scene, attacker: StartroidCreature, profile: AttackProfile, guess: Square
) -> None:
    """Roll the dice anyway, or a prompt for manual dice would reveal an occupied square."""
    critical = D20 if profile.damage and profile.crit else None
    for dice, label in ((profile.damage, "damage"), (critical, "critical")):
        if dice:
            scene.meets(dice, dice.minimum, attacker, label)
            if scene.log:
                scene.log.roll(attacker, "st.targeting", label)
    scene.say("st.targeting", "verdict", f"the attack finds nobody at {format_square(guess)}")
    if profile.damage:
        engine.end_next_attack_effects(scene, attacker)


def _resolve_area_attack(scene: Scene, use: AttackUse, footprint: kit.Footprint) -> None:
    """st.area-rolls: each target has its own CM and roll. All are struck at the same instant."""
    attacker, profile, origin = use.attacker, use.profile, footprint.origin
    if (log := scene.log) and (area := profile.area):
        text = f"{profile.kind} {area.shape} {area.size} from {format_square(origin)}"
        log.area(f"st.{area.shape}", text, footprint.list_squares(scene))
    targets = areas.list_affected_creatures(scene, attacker, profile, footprint)
    attack_targets(scene, use, origin, targets)


def attack_targets(
    scene: Scene, use: AttackUse, origin: Square, targets: Iterable[StartroidCreature]
) -> None:
    """Attack each of `targets`, which are in an area that spreads from `origin`."""
    attacker, profile = use.attacker, use.profile
    source = (origin, 1) if scene.options.cover_from_origin else (attacker.at, attacker.space)
    for target in targets:
        if profile.damage:
            cover = list_cover_modifiers(scene, *source, target)
            scene.then(COURSE.resolve_area_target, *prepare_strike(scene, use, target, cover))
        else:
            scene.then(_apply_effects_only, use, target)
    if profile.damage:
        engine.end_next_attack_effects(scene, attacker)
