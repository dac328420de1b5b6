"""The dodge-parry ruleset: its declarations and engine hooks."""

from collections.abc import Iterable
from typing import Any, ClassVar

from fracas import engine, kit
from fracas.engine import Encounter, FaultPath, Modifier, Ruleset
from fracas.errors import InputError, format_suggestion
from fracas.rules.dodge_parry.ability_attacks import DodgeParryAbilityAttack, DodgeParryUseAbility
from fracas.rules.dodge_parry.attacks import DodgeParryWeaponAttack
from fracas.rules.dodge_parry.columns import COLUMNS
from fracas.rules.dodge_parry.maneuvers import (
    DodgeParryEscape,
    DodgeParryUseManeuver,
    release_grapples,
)
from fracas.rules.dodge_parry.sheet import (
    DodgeParryCreature,
    DodgeParryExtras,
    DodgeParryHazard,
    DodgeParryOptions,
    DodgeParrySheet,
    Scene,
)
from fracas.rules.dodge_parry.specials import UseSpecial, trigger_hazard
from fracas.rules.dodge_parry.tactics import DodgeParryBasicTactics
from fracas.rules.dodge_parry.terms import SAVES, DodgeParryTerms
from fracas.rules.dodge_parry.turn import TURN, DodgeParryMove, DodgeParryPickUp, DodgeParryStand
from fracas.tactics import Smart


class DodgeParry(Ruleset[DodgeParryCreature, DodgeParryOptions]):
    name = "dodge-parry"
    summary = "A d20 game with two defences."
    sheet = DodgeParrySheet
    creature = DodgeParryCreature
    options = DodgeParryOptions
    extras = DodgeParryExtras
    rules = engine.read_rules(__package__)
    verbs = engine.declare(
        DodgeParryMove,
        DodgeParryWeaponAttack,
        DodgeParryUseManeuver,
        UseSpecial,
        DodgeParryStand,
        DodgeParryEscape,
        DodgeParryPickUp,
        DodgeParryUseAbility,
    )
    ability_attempt = DodgeParryAbilityAttack
    budget = TURN
    columns = COLUMNS
    sheet_groups: ClassVar = {
        "Abilities": "str dex con int wis cha",
        "Defense": "hp defense armor shield load saves",
        "Offense": "attack speed space weapons specials",
    }
    tactics: ClassVar = {"basic": DodgeParryBasicTactics, "smart": Smart}
    builtins: ClassVar = {
        "conditions": [
            {"id": "off-guard", "text": "Cannot use its better defence, nor finesse."},
            {"id": "prone", "text": "Off-guard, and attacks at −2."},
            {"id": "grappled", "text": "Off-guard, and cannot move."},
            {"id": "staggered", "text": "A move or an attack, not both."},
            {"id": "slowed", "text": "Half speed."},
        ],
        "maneuvers": [
            {"id": "trip", "effects": ["prone"]},
            {"id": "grapple", "effects": ["grappled"]},
            {"id": "disarm", "effects": [{"disarm": True}]},
            {"id": "shove", "text": "Pushes as far as option shove_squares says."},
        ],
    }
    maneuver_actions, maneuver_defenses = TURN.turn, ("dodge", "parry")
    bonus_targets = (
        *("dodge", "parry", "attack", "damage", *SAVES, "saves"),
        *("dc", "cover", "threat", "reach", "speed", "initiative"),
    )
    terms = DodgeParryTerms()
    attack_kinds = ("melee", "ranged", "thrown", "maneuver", "special")
    bonus_rule, turn_rule, down_rule = "dp.dc", "dp.turn", "dp.damage"
    when_surprised = ("off-guard",)

    def check(
        self, sheet: DodgeParrySheet, encounter: Encounter
    ) -> Iterable[tuple[FaultPath, str]]:
        held, ids = sheet.now.get("held"), [weapon.id for weapon in sheet.weapons]
        if isinstance(held, str) and engine.slugify_name(held) not in ids:
            yield ("now", "held"), f"it has no weapon {held!r}{format_suggestion(held, ids)}"

    def equip(self, creature: DodgeParryCreature) -> None:
        creature.held = next((weapon.id for weapon in creature.sheet.weapons), None)

    def refit(self, creature: DodgeParryCreature, old: DodgeParrySheet) -> None:
        if creature.held not in creature.sheet.weapons_by_id and (creature.held or not old.weapons):
            self.equip(creature)

    def tidy(self, scene: Scene) -> None:
        """After GM edits, check that each held weapon is on the sheet and not on the ground."""
        for creature in scene.creatures.values():
            held, sheet = creature.held, creature.sheet
            if held and held not in sheet.weapons_by_id:
                if held not in ("none", "nothing"):
                    hint = format_suggestion(held, [*(w.id for w in sheet.weapons), "nothing"])
                    raise InputError(f"{creature} has no weapon {held!r}{hint}")
                creature.held = None
            kit.tidy_ground(scene, creature, sheet.weapons, creature.held)

    def initiative(self, scene: Scene, creature: DodgeParryCreature) -> int:
        """dp.turn: 1d20 + Dexterity."""
        dexterity = Modifier(creature.sheet.dexterity, "Dexterity", "dp.turn")
        parts = engine.adjusted(scene, creature, "initiative", (dexterity,))
        return kit.roll_initiative(scene, creature, scene.options.initiative_die, parts, "dp.turn")

    def refresh(self, scene: Scene, creature: DodgeParryCreature) -> None:
        creature.actions = TURN.turn

    def can_move(self, scene: Scene, creature: DodgeParryCreature, mode: Any) -> bool:
        return creature.up and (mode is not None or "grappled" not in creature.conditions)

    def hazard_strikes(
        self, scene: Scene, hazard: DodgeParryHazard, target: DodgeParryCreature
    ) -> None:
        (trigger_hazard if hazard.save else super().hazard_strikes)(scene, hazard, target)

    def disarm(self, scene: Scene, target: DodgeParryCreature, rule: str) -> None:
        """dp.maneuver-kinds: the weapon drops."""
        if target.held:
            kit.drop(scene, target, target.held, target.at, rule)
            target.held = None

    def settle(self, scene: Scene, creature: DodgeParryCreature) -> None:
        super().settle(scene, creature)
        if not creature.can_act:
            release_grapples(scene, creature)

    def describe(self, scene: Scene, creature: DodgeParryCreature) -> dict[str, str | int]:
        dodge, parry = (self.terms.number(scene, creature, name) for name in ("dodge", "parry"))
        return {"Dodge": dodge, "Parry": parry, "holds": creature.held or "nothing"}
