"""The saga ruleset: its declarations and engine hooks."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, ClassVar, get_args

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Cause, Effect, Encounter, FaultPath, Objection, Objections, Until, Verb
from fracas.errors import InputError, format_suggestion
from fracas.rules.saga import defenses, gear, moves, opportunity, skills, track, wounds
from fracas.rules.saga.ability_attacks import SagaAbilityAttack, UseDefinedAbility
from fracas.rules.saga.attacks import MultiAttack, SingleAttack
from fracas.rules.saga.builtins import BUILTINS
from fracas.rules.saga.columns import COLUMNS
from fracas.rules.saga.creature import LAST_STEP, SagaCreature, Scene
from fracas.rules.saga.maneuvers import SagaEscape, SagaManeuver
from fracas.rules.saga.minor_actions import (
    Recover,
    Retrieve,
    SagaAim,
    SagaPickUp,
    SagaReload,
    SagaStand,
)
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.powers import SagaSheetAbility, UseForce
from fracas.rules.saga.sheet import DEFENSES, FORCE, ROLLED_SKILLS, SagaSheet, WeaponKind
from fracas.rules.saga.stat_blocks import SagaBlock
from fracas.rules.saga.tactics import SagaBasicTactics
from fracas.rules.saga.terms import SagaTerms
from fracas.rules.saga.verbs import TURN
from fracas.rules.saga.volleys import Autofire, Burstfire
from fracas.tactics import Smart

#: The creature's fields that hold a number for each weapon.
BY_WEAPON = ("ammo", "heat", "fired", "weapon_damage", "weapon_tracks")
TRANSIENT_CONDITIONS = frozenset({"blinded", "staggered"})


class Saga(engine.Ruleset[SagaCreature, SagaOptions]):
    name = "saga"
    summary = "A d20 space opera with a condition track, autofire and attacks of opportunity."
    sheet = SagaSheet
    creature = SagaCreature
    options = SagaOptions
    rules = engine.read_rules(__package__)
    verbs = engine.declare(
        *(moves.SagaMove, moves.Withdraw, SingleAttack, MultiAttack, Autofire, Burstfire),
        *(SagaManeuver, UseForce, SagaSheetAbility, SagaAim, SagaReload, SagaPickUp, Retrieve),
        *(SagaStand, skills.UseSkill, Recover, SagaEscape, UseDefinedAbility),
    )
    ability_attempt = SagaAbilityAttack
    budget = TURN
    columns = COLUMNS
    sheet_groups: ClassVar = {
        "Ability modifiers": "str dex con int wis cha",
        "Defenses": "hp reflex fortitude will threshold dr",
        "Offense": "level bab maneuver_bonus use_the_force speed weapons",
        "Powers and abilities": "powers abilities",
        "Skills": "skills",
        "Body": "size space object limbs",
    }
    stat_blocks = SagaBlock
    terms = SagaTerms()
    tactics: ClassVar = {"basic": SagaBasicTactics, "smart": Smart}
    builtins = BUILTINS
    bonus_targets = (
        *("attack", "damage", "maneuver", "force"),
        *(*DEFENSES, "threshold", "dr", "speed", *ROLLED_SKILLS, FORCE),
        *("threat", "critical-multiplier", "reach", "attacks", "opportunity-attacks"),
    )
    attack_kinds = (*get_args(WeaponKind), "area", "maneuver", "force", "ability")
    maneuver_actions, maneuver_defenses = ("full", *TURN.turn), DEFENSES
    turn_rule = "saga.turn"
    down_rule = "saga.damage"
    carried = (
        *("hp", "track", "limb_tracks", "ammo"),
        *("weapon_damage", "weapon_tracks", "destroyed_weapons", "destroyed"),
    )
    rested = ("hp", "track", "limb_tracks", "ammo", "heat")
    when_surprised = ("flat-footed",)
    tallies = (wounds.WEAPON_DAMAGE,)
    damage = staticmethod(wounds.apply_damage)

    def check(self, sheet: SagaSheet, encounter: Encounter) -> Iterable[tuple[FaultPath, str]]:
        try:
            fields = engine.read_fields(SagaCreature, sheet.now)
        except InputError:
            return  # The file reader reports this error.
        yield from _check_names(sheet, fields)

    def equip(self, creature: SagaCreature) -> None:
        creature.held = next((weapon.id for weapon in creature.sheet.weapons), None)
        if "surprised" in creature.sheet.conditions:
            creature.set_effects((_build_flat_footed(creature),))

    def refit(self, creature: SagaCreature, old: SagaSheet) -> None:
        """Drop the state of weapons and limbs that the sheet no longer has."""
        sheet, weapons = creature.sheet, creature.sheet.weapons_by_id
        for field in (*BY_WEAPON, "limb_tracks"):
            valid_names = weapons if field in BY_WEAPON else sheet.limbs
            counts = [(name, n) for name, n in getattr(creature, field) if name in valid_names]
            if field == "ammo":
                counts = [(name, n) for name, n in counts if n < (weapons[name].magazine or 0)]
            setattr(creature, field, tuple(counts))
        if creature.held not in weapons:
            ids = (name for name in weapons if creature.held or name not in old.weapons_by_id)
            creature.held, creature.grip = next(ids, None), None

    def tidy(self, scene: Scene) -> None:
        for creature in scene.creatures.values():
            _normalize_gear(scene, creature)
            creature.destroyed &= not creature.up
            track.sync_helpless(scene, creature)
            if "surprised" in creature.conditions and "flat-footed" not in creature.conditions:
                engine.impose(scene, creature, _build_flat_footed(creature), "saga.conditions")
            moves.end_lapsed_grab(scene, creature)

    def initiative(self, scene: Scene, creature: SagaCreature) -> int:
        die = scene.options.initiative_die
        parts = skills.compute_bonus(scene, creature, "initiative")
        return kit.roll_initiative(scene, creature, die, parts, "saga.turn")

    def refresh(self, scene: Scene, creature: SagaCreature) -> None:
        if creature.conditions:
            engine.lift(scene, creature, "surprised", "saga.conditions")
        actions = ("standard",) if "staggered" in creature.conditions else TURN.turn
        creature.actions = () if creature.is_helpless else actions
        if scene.options.reactions_return == "turn" and creature.reacted:
            creature.reacted = 0
        if creature.fired:
            creature.fired = ()

    def turn_starts(self, scene: Scene, creature: SagaCreature) -> None:
        """saga.conditions: give blinded and staggered a duration if they have none."""
        if not TRANSIENT_CONDITIONS.isdisjoint(creature.conditions):
            until = Until(creature.id, "end", scene.options.condition_turns)
            timed = [
                effect._replace(until=until)
                if effect.name in TRANSIENT_CONDITIONS and not effect.until
                else effect
                for effect in creature.effects
            ]
            creature.set_effects(tuple(timed))
        moves.end_lapsed_grab(scene, creature)

    def turn_ends(self, scene: Scene, creature: SagaCreature) -> None:
        if creature.heat:
            gear.cool_weapons(scene, creature)
        if creature.fired:
            creature.fired = ()

    def round_ends(self, scene: Scene) -> None:
        if scene.options.reactions_return == "round":
            for creature in scene.creatures.values():
                if creature.reacted:
                    creature.reacted = 0

    def objections(self, scene: Scene, creature: SagaCreature, verb: Verb) -> Objections:
        if creature.is_helpless:
            return (Objection("saga.conditions", f"{creature} is helpless"),)
        if verb.kind == "attack" and creature.has_lost("head"):
            return (Objection("saga.limb-track", f"{creature} cannot attack: its head is useless"),)
        return ()

    def provokes(
        self, scene: Scene, creature: SagaCreature, at: Square, to: Square
    ) -> list[SagaCreature]:
        return opportunity.list_threats(scene, creature, at)

    def parting_attack(self, scene: Scene, attacker: SagaCreature, target: SagaCreature) -> None:
        opportunity.offer_attack(scene, attacker, target, "saga.provoke-move", "leaving the map")

    def can_move(self, scene: Scene, creature: SagaCreature, mode: Any) -> bool:
        if type(mode) is moves.SagaMoveState:
            return moves.can_move(scene, creature, mode)
        return creature.up

    def leaving(self, scene: Scene, creature: SagaCreature, to: Square, mode: Hashable) -> Hashable:
        if type(mode) is moves.SagaMoveState:
            return moves.leave_square(scene, creature, to, mode)
        return mode

    def suffer(self, scene: Scene, target: SagaCreature, amount: int, cause: Cause) -> None:
        dr = defenses.compute_dr(scene, target)
        remainder = wounds.apply_dr(scene, target, amount, dr, "saga.damage")
        wounds.apply_damage(scene, target, remainder, cause)

    def disarm(self, scene: Scene, target: SagaCreature, rule: str) -> None:
        if weapon := target.wielded_weapon:
            kit.drop(scene, target, weapon.id, target.at, rule)
            target.held = target.grip = None

    def conditions(self, creature: SagaCreature) -> list[str]:
        names = {*creature.conditions, *track.list_conditions(creature)}
        return sorted(names) + ([] if creature.up else ["down"])

    def ammunition(self, creature: SagaCreature) -> dict[str, int]:
        weapons = creature.sheet.weapons
        return {weapon.id: gear.get_ammo(creature, weapon) for weapon in weapons if weapon.magazine}

    def describe(self, scene: Scene, creature: SagaCreature) -> dict[str, str | int]:
        sheet = creature.sheet
        stats: dict[str, str | int] = {}
        for name in ("reflex",) if sheet.inanimate else DEFENSES:
            stats[name.capitalize()] = engine.total(defenses.compute_defense(scene, creature, name))
        stats["threshold"] = engine.total(defenses.compute_threshold(scene, creature))
        if dr := defenses.compute_dr(scene, creature):
            stats["DR"] = dr
        if not sheet.inanimate:
            stats["holds"] = creature.held or "nothing"
        for weapon in sheet.weapons:
            if supply := gear.format_supply(creature, weapon):
                stats[weapon.id] = supply
        return stats


def _build_flat_footed(creature: SagaCreature) -> Effect:
    """saga.conditions: return the effect of surprise."""
    return Effect("flat-footed", Until(creature.id, "start"))


def _check_names(sheet: SagaSheet, fields: dict[str, Any]) -> Iterator[tuple[FaultPath, str]]:
    """Yield a fault for each field that names a weapon or a limb that `sheet` lacks."""
    for field, value in fields.items():
        valid_names = sheet.limbs if field == "limb_tracks" else [w.id for w in sheet.weapons]
        names = [value] if field == "held" and value else []
        for name in dict(value) if field in (*BY_WEAPON, "limb_tracks") else names:
            if not name:
                example = next(iter(valid_names), "name")
                yield ("now", field), f"{field} goes by name, as in {{{example}: 1}}"
            elif name not in valid_names:
                hint = format_suggestion(name, valid_names)
                yield ("now", field), f"{sheet.title} has no {name!r}{hint}"


def _normalize_gear(scene: Scene, creature: SagaCreature) -> None:
    """After a GM verb: assign a bare number to the default gun, and reject unknown names."""
    sheet = creature.sheet
    for field in ("ammo", "heat"):
        counts = getattr(creature, field)
        if (gun := sheet.default_gun_id) and counts and not counts[0][0]:
            setattr(creature, field, kit.with_count(counts[1:], gun, counts[0][1], -1))
    fields = {name: getattr(creature, name) for name in ("held", "limb_tracks", *BY_WEAPON)}
    for _, message in _check_names(sheet, fields):
        raise InputError(message)
    kit.tidy_ground(scene, creature, sheet.weapons, creature.held)
    disabled = [name for name, step in creature.weapon_tracks if step >= LAST_STEP]
    creature.destroyed_weapons = tuple([w for w in creature.destroyed_weapons if w in disabled])
