"""Form labels and help for the fields that every ruleset shares.

The models' own descriptions are written for file authors.
"""

import re
from typing import NamedTuple

from pydantic import BaseModel

from fracas.engine.model.effect_definitions import FreeAttack, RollDefinition, TerrainDefinition
from fracas.engine.model.schema import (
    ActionDefinition,
    Aura,
    Bonus,
    EffectDefinition,
    Feature,
    OptIn,
    Trigger,
    UseLimit,
    When,
)
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Creature


class FieldText(NamedTuple):
    label: str = ""
    help: str = ""
    #: The name of the suggestion list that its value is chosen from.
    offers: str = ""


_WHEN = FieldText("Only when", "It counts only if all of these hold.")
_EFFECTS = FieldText("Effects", "What happens, in this order.")
_BONUSES = FieldText("Bonuses", "Each adds to one number or roll. A negative one is a penalty.")
_COST = FieldText("Takes", offers="actions")
#: By field name, for any model that has no text of its own.
DEFAULT_TEXTS = {
    "id": FieldText("Name", "What the table calls it."),
    "when": _WHEN,
    "effects": _EFFECTS,
    "modifiers": _BONUSES,
    "bonuses": _BONUSES,
    "skills": FieldText(offers="skills"),
    **dict.fromkeys(
        ("traits", "tags", "qualities"), FieldText("", "What sets it apart.", "weapon traits")
    ),
    "damage": FieldText(help="Dice or a number, such as 2d6+4."),
    "kind": FieldText(help="How it is used."),
    "reach": FieldText(help="How many squares away it can strike."),
    "range": FieldText(help="How far it can be used."),
    "area": FieldText(help="The squares that it covers. Give one shape."),
    "cone": FieldText(help="The length of the cone, in squares."),
    "line": FieldText(help="The length of the line, in squares."),
    "speed": FieldText(help="Squares in one move."),
    "crit": FieldText("Critical on"),
    "level": FieldText(help="Its level, which abilities may read."),
    "weapons": FieldText(help="What it fights with."),
}
TEXTS_BY_MODEL: dict[type, dict[str, FieldText]] = {
    Sheet: {
        "name": FieldText(help="What the table calls it."),
        "space": FieldText("Squares across"),
        "feats": FieldText(help="What it has trained in.", offers="feats"),
        "talents": FieldText(help="What its class or career gives it.", offers="talents"),
        "items": FieldText(help="What it carries, other than weapons.", offers="items"),
        "traits": FieldText(help="Abilities of its kind.", offers="traits"),
        "pools": FieldText("Points to spend", "Each is a store that abilities draw on.", "pools"),
        "conditions": FieldText(
            "Starts with", "Conditions that it has as the fight starts.", "conditions"
        ),
        "initiative_group": FieldText(
            "Shares initiative with", "Give each of a group the same word."
        ),
        "tactics": FieldText(offers="tactics"),
    },
    Creature: {
        "hp": FieldText("Hit points left"),
        "temp_hp": FieldText("Temporary hit points", "They take damage first."),
        "initiative": FieldText(help="Changing it moves the creature in the turn order."),
        "pools": FieldText("Points left", "One that is not listed is full.", "pools"),
    },
    Feature: {
        "text": FieldText("What it does", "A line for whoever reads the sheet."),
        "triggers": FieldText(
            "When something happens", "Effects that follow a hit, a miss or a turn."
        ),
        "rule": FieldText("Rule to cite"),
        "rank": FieldText("Usual rank"),
        "opt_in": FieldText(
            "Chosen for each attack", "It counts only in an attack that switches it on."
        ),
        "action": FieldText("As an action", "It has a button of its own."),
        "auras": FieldText(help="Bonuses for those around."),
        "pools": FieldText("Points to spend", offers="pools"),
        "immune": FieldText("Immune to", offers="conditions"),
        "noun": FieldText(
            "Its name is a noun", "For a condition: the log says “gains”, not “is now”."
        ),
    },
    UseLimit: {
        "per": FieldText("Uses are for each"),
        "spend": FieldText("Spends", "Points for each use.", "pools"),
    },
    Trigger: {
        "on": FieldText("When", "The moment that sets it off.", "moments"),
        "of": FieldText("Whose moment"),
        "ask": FieldText("Ask first"),
    },
    OptIn: {"cost": _COST, "most": FieldText("Greatest amount")},
    ActionDefinition: {
        "cost": _COST,
        "target": FieldText("Used on", "Whom it may be used on."),
        "count": FieldText("How many targets"),
        "label": FieldText("Button"),
    },
    Aura: {
        "to": FieldText("For", "Who gets the bonuses."),
        "sight": FieldText("Only in sight"),
        "with_self": FieldText("Its owner too"),
    },
    Bonus: {
        "value": FieldText("Bonus", "A number or dice. A negative one is a penalty."),
        "to": FieldText("To", offers="numbers"),
        "type": FieldText("Type of bonus"),
        "source": FieldText("Called"),
        "of": FieldText("Whose number"),
        "times": FieldText("Multiply by"),
        "least": FieldText("At least"),
        "most": FieldText("At most"),
        "deny": FieldText("Cannot be used"),
        "least_face": FieldText("Each die at least"),
        "most_face": FieldText("Each die at most"),
        "reroll": FieldText("Reroll up to"),
        "spare": FieldText("Spare dice"),
    },
    When: {
        "kind": FieldText("The attack is", offers="kinds"),
        "trait": FieldText("The weapon has", offers="weapon traits"),
        "weapon": FieldText("The weapon is", "The weapon or power that is used.", "weapon names"),
        "within": FieldText("The other is within"),
        "beyond": FieldText("The other is beyond"),
        "condition": FieldText("Its owner is", offers="conditions"),
        "opponent_condition": FieldText("The other is", offers="conditions"),
        "opportunity": FieldText("An attack of opportunity", "Only those, or only other attacks."),
        "opponent_trait": FieldText("The other has", offers="traits"),
        "holding": FieldText(
            "Its owner holds", "A weapon, or one with some trait.", "weapon names"
        ),
        "mode": FieldText("The attack's mode is", offers="mode"),
        "range": FieldText("The range is", offers="range"),
        "location": FieldText("The hit is on", offers="location"),
        "damage_type": FieldText("The damage is"),
        "test": FieldText("The roll is", offers="tests"),
        "facts": FieldText(
            "Other facts", "Anything else that the game knows of an attack.", "facts"
        ),
        "aiming": FieldText("The attack is aimed"),
        "critical": FieldText("The hit is critical"),
        "wounded": FieldText("Damage got through"),
        "failed": FieldText("The roll fails"),
        "dying": FieldText("Its owner is dying"),
        "if": FieldText("This is true", "A comparison of two numbers, such as round > 2."),
        "not": FieldText("None of these", "It does not count if any of these holds."),
        "any": FieldText("One of these", "It counts if at least one of these holds."),
    },
    EffectDefinition: {
        "to": FieldText("Happens to"),
        "type": FieldText("Type of damage"),
        "direct": FieldText("Nothing reduces it"),
        "heal": FieldText("Heals", "Dice or a number, such as 1d8+2."),
        "condition": FieldText("Gives the condition", offers="conditions"),
        "remove": FieldText("Ends the condition", offers="conditions"),
        "until": FieldText("Lasts until"),
        "of": FieldText("Whose turn", "Whose turn ends it. Left out, that of whoever bears it."),
        "turns": FieldText("For so many turns"),
        "next_attack": FieldText("For one attack"),
        "gain": FieldText("Gains actions", offers="actions"),
        "lose": FieldText("Loses actions", offers="actions"),
        "temp_hp": FieldText("Temporary hit points"),
        "counter": FieldText("Changes the count of", offers="counters"),
        "by": FieldText("Changes it by"),
        "terrain": FieldText(help="Terrain that it leaves for a time."),
        "attack": FieldText("A free attack"),
        "test": FieldText("Calls for a test"),
        "success": FieldText("If it passes", "What happens if the test is passed."),
        "failure": FieldText("If it fails", "What happens if the test is failed."),
        "cancel": FieldText("Cancels the hit"),
        "reduce": FieldText("Takes off"),
        "add": FieldText("Adds"),
    },
    RollDefinition: {
        "name": FieldText("Test of", offers="tests"),
        "dice": FieldText("Or bare dice", "Dice to roll in place of one of the game's tests."),
        "dc": FieldText("Must meet"),
        "bonus": FieldText(help="Added to the test."),
    },
    FreeAttack: {
        "kind": FieldText(offers="kinds"),
        "test": FieldText("Rolled with", offers="tests"),
    },
    TerrainDefinition: {"kind": FieldText(help="What the squares become.")},
}
#: The fields that a record shows before they have a value. Others are added from a menu.
MAIN_FIELDS: dict[type, tuple[str, ...]] = {
    Feature: ("id", "text"),
    Trigger: ("on", "uses", "effects"),
    OptIn: ("cost", "uses"),
    ActionDefinition: ("target", "range", "uses", "cost", "effects"),
    Aura: ("to", "within", "modifiers"),
    Bonus: ("value", "to", "when"),
    When: (),
    EffectDefinition: ("damage", "heal", "condition", "turns"),
    RollDefinition: ("name", "dc"),
    FreeAttack: ("kind",),
}
MOMENT_LABELS = {
    "hit": "Its owner hits",
    "critical": "Its owner hits critically",
    "miss": "Its owner misses",
    "wound": "Its owner wounds somebody",
    "fell": "Its owner fells somebody",
    "attack": "Its owner is about to attack",
    "damaging": "Its owner rolls damage",
    "roll": "Its owner has rolled",
    "attacked": "Its owner is attacked",
    "being-hit": "Its owner is about to be hit",
    "being-damaged": "Its owner is about to take damage",
    "missed": "Its owner is missed",
    "wounded": "Its owner is wounded",
    "down": "Its owner falls",
    "fight-start": "The fight starts",
    "turn-start": "Its owner's turn starts",
    "turn-end": "Its owner's turn ends",
}


def get_field_text(model: type | None, key: str) -> FieldText:
    bases = model.__mro__ if model else ()
    texts = (TEXTS_BY_MODEL.get(base, {}) for base in bases)
    return next((by_key[key] for by_key in texts if key in by_key), FieldText())


def find_main_fields(model: type[BaseModel] | None) -> tuple[str, ...] | None:
    bases = model.__mro__ if model else ()
    return next((MAIN_FIELDS[base] for base in bases if base in MAIN_FIELDS), None)


def format_for_display(text: str) -> str:
    """Return a description or fault message without its examples of file syntax."""
    text = re.sub(r"[,;]? (?:as in|in the form|such as) (?:\{.*\}|\[.*\])", "", text)
    text = re.sub("input should be a valid number, unable to [a-z ]+", "expected a number", text)
    text = re.sub(r"(?<=[a-z])_(?=[a-z])", " ", re.sub("[`{}]", "", text))
    text = re.sub(r"\b([a-z]+)=(?=[ .,;])", r"the \1 setting", text)
    return re.sub(r"^[a-z](?=[a-z]* )", lambda match: match[0].upper(), text)
