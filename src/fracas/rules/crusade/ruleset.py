"""The crusade ruleset: its declarations and engine hooks."""

from collections.abc import Iterable
from typing import ClassVar

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Cause
from fracas.rules.crusade import damage, gear, melee, moves, numbers, overwatch, turn, wounds
from fracas.rules.crusade.ability_attacks import CrusadeAbilityAttack, CrusadeUseAbility
from fracas.rules.crusade.attacks import MODES, CrusadeWeaponAttack
from fracas.rules.crusade.builtins import BUILTINS
from fracas.rules.crusade.columns import COLUMNS
from fracas.rules.crusade.grapple import Assist, Grapple
from fracas.rules.crusade.locations import format_locations
from fracas.rules.crusade.maneuvers import DEFENSES, CrusadeUseManeuver, KnockDown
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.pinning import CrusadeEndTurn
from fracas.rules.crusade.postures import CrusadeStand, CrusadeTakeAim, DropProne, Expose, Hide
from fracas.rules.crusade.sheet import CrusadeSheet, check_sheet
from fracas.rules.crusade.stat_blocks import CrusadeBlock
from fracas.rules.crusade.state import FULL, HALF, CrusadeCreature, Scene
from fracas.rules.crusade.suppression import Suppress
from fracas.rules.crusade.tactics import CrusadeBasicTactics
from fracas.rules.crusade.terms import TARGETS, CrusadeTerms
from fracas.rules.crusade.two_weapons import Dual
from fracas.rules.crusade.verbs import build_cost
from fracas.rules.crusade.weapon_actions import CrusadeReady, CrusadeReload, Drop
from fracas.tactics import Smart


class Crusade(engine.Ruleset[CrusadeCreature, CrusadeOptions]):
    name = "crusade"
    summary = "A d100 roll-under game of hit locations, bursts and cover."
    sheet = CrusadeSheet
    creature = CrusadeCreature
    options = CrusadeOptions
    rules = engine.read_rules(__package__)
    verbs = engine.declare(
        *(moves.CrusadeMove, CrusadeWeaponAttack, Dual, moves.Charge, CrusadeTakeAim, Suppress),
        *(KnockDown, overwatch.Overwatch, overwatch.CallTrigger, moves.Disengage, moves.Advance),
        *(moves.CrusadeRun, CrusadeReady, Drop, CrusadeReload, CrusadeStand, DropProne, Hide),
        *(Expose, Grapple, Assist, CrusadeUseManeuver, CrusadeEndTurn, CrusadeUseAbility),
    )
    ability_attempt = CrusadeAbilityAttack
    budget = turn.TURN
    move_cost = build_cost(HALF, "door")
    columns = COLUMNS
    sheet_groups: ClassVar = {
        "Characteristics": "ws bs s t ag int per wp fel",
        "Wounds and armour": "hp fatigue critical_limit armor",
        "Body": "size space primary_hand unnatural",
    }
    stat_blocks = CrusadeBlock
    tactics: ClassVar = {"basic": CrusadeBasicTactics, "smart": Smart}
    builtins = BUILTINS
    terms = CrusadeTerms()
    bonus_targets = TARGETS
    attack_kinds = (
        *("melee", "ranged", "pistol", "basic", "heavy", "thrown", "unarmed", "grapple"),
        *("maneuver", *MODES, "charge", "suppress"),
    )
    maneuver_actions, maneuver_defenses = (HALF, FULL), tuple(DEFENSES)
    turn_rule, down_rule = "cr.turn", "cr.down"
    carried = ("hp", "critical", "fatigue", "ammo", "clips", "critical_effects")
    rested = ("hp", "critical", "fatigue", "ammo", "clips", "jammed")
    has_surprise_rule = True

    check = staticmethod(check_sheet)
    refresh = staticmethod(turn.refresh_budget)
    turn_starts = staticmethod(turn.start_turn)
    turn_ends = staticmethod(turn.end_turn)
    provokes = staticmethod(moves.list_free_attackers)
    parting_attack = staticmethod(moves.offer_free_attack)
    can_move = staticmethod(moves.can_continue_move)
    leaving = staticmethod(moves.queue_step_reactions)
    entered = staticmethod(moves.apply_square_entry)
    suffer = staticmethod(damage.apply_effect_damage)
    damage = staticmethod(wounds.apply_wounds)
    disarm = staticmethod(gear.disarm_creature)
    is_up = staticmethod(wounds.is_up)

    def equip(self, creature: CrusadeCreature) -> None:
        creature.fatigue = creature.sheet.fatigue
        gear.equip_weapons(creature)

    def refit(self, creature: CrusadeCreature, old: CrusadeSheet) -> None:
        sheet = creature.sheet
        if sheet.fatigue != old.fatigue:
            creature.fatigue = sheet.fatigue
        hand_layouts = [[(w.id, w.hand, w.two_handed) for w in s.weapons] for s in (old, sheet)]
        if hand_layouts[0] != hand_layouts[1]:
            gear.equip_weapons(creature)
        for weapon in sheet.weapons:
            creature.set_rounds(weapon, min(creature.get_rounds(weapon), weapon.capacity))

    def initiative(self, scene: Scene, creature: CrusadeCreature) -> int:
        """cr.turn: roll 1d10 + AB."""
        agility = engine.Modifier(numbers.compute_bonus(scene, creature, "ag"), "AB", "cr.turn")
        parts = engine.adjusted(scene, creature, "initiative", (agility,))
        return kit.roll_initiative(scene, creature, scene.options.initiative_die, parts, "cr.turn")

    def objections(
        self, scene: Scene, creature: CrusadeCreature, verb: engine.Verb
    ) -> engine.Objections:
        is_exempt = not creature.conditions or verb.name == "test"
        return () if is_exempt else turn.check_conditions(scene, creature, verb.name)

    def heal(self, scene: Scene, target: CrusadeCreature, amount: int, cause: Cause) -> None:
        """Healing removes critical damage first."""
        if healed_amount := min(amount, target.critical):
            target.critical -= healed_amount
            text = f"{healed_amount} critical damage is mended: {target.critical} left"
            scene.secret(target, "cr.down", "critical", text)
        super().heal(scene, target, amount - healed_amount, cause)

    def settle(self, scene: Scene, creature: CrusadeCreature) -> None:
        super().settle(scene, creature)
        if not creature.up and creature.conditions:
            melee.end_grapple(scene, creature, "cr.grapple-state")
            melee.end_overwatch(scene, creature)

    def tidy(self, scene: Scene) -> None:
        for creature in scene.creatures.values():
            melee.end_invalid_grapple(scene, creature)
            melee.unpin_if_engaged(scene, creature)
            if "overwatch" not in creature.conditions:
                creature.watch = None
            elif not creature.watch:
                engine.lift(scene, creature, "overwatch", "cr.overwatch")
            for name in (creature.primary, creature.secondary):
                if name and name not in creature.item_names:
                    creature.release_item(name)
            if creature.primary == creature.secondary:
                creature.secondary = None

    def conditions(self, creature: CrusadeCreature) -> list[str]:
        is_fatigued = creature.fatigue > 0 and "fatigued" not in creature.conditions
        return super().conditions(creature) + (["fatigued"] if is_fatigued else [])

    def ammunition(self, creature: CrusadeCreature) -> dict[str, int]:
        weapons = creature.sheet.weapons
        return {weapon.id: creature.get_rounds(weapon) for weapon in weapons if weapon.runs_out}

    def describe(self, scene: Scene, creature: CrusadeCreature) -> dict[str, str | int]:
        details: dict[str, str | int] = {}
        if creature.up:
            for key in ("ws", "bs"):
                details[key.upper()] = numbers.compute_score(scene, creature, key)
            details["TB"] = numbers.compute_bonus(scene, creature, "t")
            details["Half Move"] = f"{numbers.compute_pace(scene, creature)} m"
            details |= gear.describe_hands(scene, creature)
            details["reaction"] = "ready" if creature.reaction else "spent"
        optional: dict[str, str | int] = {
            "Fatigue": creature.fatigue,
            "critical damage": creature.critical,
            "critical effects": "; ".join(creature.critical_effects),
        }
        if creature.up:
            optional["aim"] = creature.aim
            if creature.exposed is not None:
                optional["exposes"] = format_locations(creature.exposed)
        return details | {name: value for name, value in optional.items() if value}

    def sees_through_smoke(self, options: CrusadeOptions) -> bool:
        """cr.fog: smoke conceals a target. cr.cover-ap: a shot can go through it."""
        return not options.shots_need_sight

    def zones(self, scene: Scene) -> Iterable[tuple[str, CrusadeCreature | None, Iterable[Square]]]:
        return [*super().zones(scene), *overwatch.iter_kill_zones(scene)]
