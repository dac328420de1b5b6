"""The startroid ruleset: its declarations and engine hooks."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, ClassVar

from fracas import engine, kit
from fracas.engine import Encounter, FaultPath, Ruleset
from fracas.rules.startroid import checks, gear, health, maneuvers, ongoing, turn
from fracas.rules.startroid.ability_attacks import StartroidAbilityAttack, StartroidUseAbility
from fracas.rules.startroid.attacks import MakeAttack
from fracas.rules.startroid.columns import COLUMNS
from fracas.rules.startroid.field_types import ABBREVIATIONS, ACTIONS, RESISTED_BY
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import get_basic_attack
from fracas.rules.startroid.sheet import Scene, StartroidCreature, StartroidSheet
from fracas.rules.startroid.tactics import StartroidBasicTactics
from fracas.rules.startroid.terms import StartroidTerms
from fracas.tactics import Smart


class Startroid(Ruleset[StartroidCreature, StartroidOptions]):
    name = "startroid"
    summary = "A science-fiction game with no attack roll: damage is multiplied, then resisted."
    sheet = StartroidSheet
    creature = StartroidCreature
    options = StartroidOptions
    rules = engine.read_rules(__package__)
    verbs = engine.declare(
        *(turn.StartroidMove, MakeAttack, maneuvers.StartroidUseManeuver, gear.Activate),
        *(gear.Deactivate, turn.StartroidPickUp, turn.StartroidEndTurn, StartroidUseAbility),
    )
    ability_attempt = StartroidAbilityAttack
    budget = turn.TURN
    columns = COLUMNS
    sheet_groups: ClassVar = {
        "Attributes": "level str dex con wis int",
        "Defenses": "hp life armor vulnerabilities",
        "Offense": "speed reach space leader weapons powers gear",
    }
    tactics: ClassVar = {"basic": StartroidBasicTactics, "smart": Smart}
    builtins: ClassVar = {
        "conditions": [
            {
                "id": "helpless",
                "text": "Attacks on it have CM +1, and it flanks nobody.",
                "rule": "st.cm",
            },
            {"id": "exhausted", "text": "At 0 hp: damage comes off life.", "rule": "st.turn"},
            {"id": "injured", "text": "Has lost life points, for good.", "rule": "st.critical"},
        ],
        "maneuvers": maneuvers.list_builtins(StartroidOptions.model_construct()),
    }
    maneuver_actions = (*ACTIONS, "free", maneuvers.PASSIVE)
    bonus_targets = (
        *(*RESISTED_BY, "resistances", *checks.ATTACK_TARGETS),
        *("reach", "save", "speed", "threat", *ABBREVIATIONS),
    )
    terms = StartroidTerms()
    attack_kinds = ("melee", "ranged", "close", "area", "personal", "flanking")
    bonus_rule, turn_rule, down_rule = "st.bonuses", "st.turn", "st.turn"
    by_side = True
    carried = ("hp", "life")
    rested = ("hp", "ongoing")
    tallies = (health.LIFE_LOST,)

    check = staticmethod(checks.check_sheet)
    order_turns = staticmethod(turn.order_sides)
    damage = staticmethod(health.apply_damage)
    suffer = staticmethod(health.apply_effect_damage)

    def check_encounter(self, encounter: Encounter) -> Iterable[tuple[FaultPath, str]]:
        yield from super().check_encounter(encounter)
        yield from checks.check_definitions(encounter)

    def equip(self, creature: StartroidCreature) -> None:
        creature.life = creature.sheet.life
        if "exhausted" in creature.sheet.conditions:
            creature.hp = 0
        gear.sync_gear(creature)

    def refit(self, creature: StartroidCreature, old: Any) -> None:
        if (life := creature.sheet.life) != old.life and creature.up:
            creature.life = life if creature.life == old.life else min(creature.life, life)
        gear.sync_gear(creature, old)

    def initiative(self, scene: Scene, creature: StartroidCreature) -> int:
        """Nobody rolls: `order_turns` orders whole sides."""
        return creature.initiative or 0

    def refresh(self, scene: Scene, creature: StartroidCreature) -> None:
        creature.actions = scene.options.turn_actions

    def turn_starts(self, scene: Scene, creature: StartroidCreature) -> None:
        for entry in creature.ongoing:
            scene.then(ongoing.deal_ongoing_damage, creature, entry)

    def turn_ends(self, scene: Scene, creature: StartroidCreature) -> None:
        for entry in creature.ongoing:
            scene.then(ongoing.resolve_save, creature, entry)

    def disarm(self, scene: Scene, target: StartroidCreature, rule: str) -> None:
        if weapons := kit.carried(scene, target, target.sheet.weapons):
            kit.drop(scene, target, weapons[0].id, target.at, rule)

    def is_up(self, scene: Scene, creature: StartroidCreature) -> bool:
        return creature.life > 0

    def settle(self, scene: Scene, creature: StartroidCreature) -> None:
        health.update_wound_conditions(scene, creature)
        super().settle(scene, creature)

    def tidy(self, scene: Scene) -> None:
        for creature in scene.creatures.values():
            health.update_wound_conditions(scene, creature)

    def conditions(self, creature: StartroidCreature) -> list[str]:
        names = super().conditions(creature)
        if creature.ongoing and creature.up:
            return sorted(names + [f"ongoing-{entry.type}" for entry in creature.ongoing])
        return names

    def is_noun_condition(self, name: str) -> bool:
        return name.startswith("ongoing-")

    def describe(self, scene: Scene, creature: StartroidCreature) -> dict[str, str | int]:
        return {
            "life": creature.life,
            **{kind: self.terms.number(scene, creature, kind) for kind in RESISTED_BY},
            **{f"ongoing {entry.type}": str(entry.damage) for entry in creature.ongoing},
            "holds": get_basic_attack(scene, creature).name,
        }

    def forecast(self, scene: Scene, creature: StartroidCreature) -> Mapping[str, int | Fraction]:
        pending = creature.ongoing if creature.up else ()
        means = (ongoing.compute_expected_damage(scene, creature, entry) for entry in pending)
        return {"mean_ongoing": sum(means)}
