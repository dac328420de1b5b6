"""The check that an ability's attack follows the same rules as a weapon's."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from fracas.api.loading import load, odds
from fracas.engine.actions.ability_attempt import AbilityAttempt
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.choices.forms import build_attempt
from fracas.engine.encounter import Encounter
from fracas.errors import InputError
from fracas.testing.session import require, require_same

type Fields = Mapping[str, Any]
#: Fixed, and high enough to get through any default sheet's defences.
DAMAGE = 40
#: The target's square for each kind of attack. The attacker is at B2.
TARGET_SQUARES = {"melee": "C2", "ranged": "G2"}
#: Scores that differ, so that a roll with the wrong one shows. A sheet takes those that it has.
SCORES = {"str": 3, "dex": 1, "ws": 45, "bs": 35}
TERRAIN = "~%*="


def check_ability_parity(encounters: Sequence[Encounter], effort: int) -> None:
    """An ability's attack and the same attack as a weapon have equal odds in each circumstance.

    A ruleset without its own `ability_attempt` is exempt.
    """
    if encounters[0].ruleset.ability_attempt is AbilityAttempt:
        return
    weapons = _find_weapons(encounters)
    require(weapons, "no sheet has a weapon to compare an ability with")
    for kind, weapon in weapons.items():
        neutral_duel = _build_duel(encounters[0], kind, weapon, DAMAGE, {})
        # An ability's `damage` is the whole amount, where a weapon's gains such as Strength.
        by_weapon, by_ability = _measure_attacks(neutral_duel)
        damage = DAMAGE + by_weapon["min_damage"] - by_ability["min_damage"]
        for circumstance in _iter_circumstances(encounters[0], kind):
            duel = _build_duel(encounters[0], kind, weapon, damage, circumstance)
            fault = f"a {kind} attack by weapon and by ability differ with {circumstance}"
            by_weapon, by_ability = _measure_attacks(duel)
            require_same(by_weapon, by_ability, fault)


def _find_weapons(encounters: Sequence[Encounter]) -> dict[str, Fields]:
    """Return, by kind of attack, the first weapon on any sheet, without its special features."""
    weapons: dict[str, Fields] = {}
    for encounter in encounters:
        for sheet in encounter.sheets:
            for fields in sheet.to_data().get("weapons", ()):
                weapon = {key: fields[key] for key in ("kind", "range") if key in fields}
                weapon |= {"id": "weapon", "damage": DAMAGE}
                try:
                    scene = load(_build_duel(encounter, "melee", weapon, DAMAGE, {})).build_scene()
                except InputError:
                    continue  # The weapon is invalid without the omitted fields.
                attack = build_attempt(scene, parse_action(scene, "a attack b")).attack()
                if attack and attack.kinds[0] in TARGET_SQUARES and "thrown" not in attack.kinds:
                    weapons.setdefault(attack.kinds[0], weapon)
    return weapons


def _iter_circumstances(encounter: Encounter, kind: str) -> Iterator[Fields]:
    """Yield changes to the sheet of the `attacker` or the `target`, or to the middle `row`."""
    yield {}
    for role in ("attacker", "target"):
        yield {role: {"hidden": True}}
        for condition in encounter.ruleset.definitions.conditions:
            yield {role: {"conditions": [condition.id]}}
    yield {"row": ".~......"}
    for symbol in TERRAIN if kind == "ranged" else ():
        yield {"row": f".....{symbol}.."}


def _build_duel(
    encounter: Encounter, kind: str, weapon: Fields, damage: int, circumstance: Fields
) -> Fields:
    """Return an encounter in which `a` has `weapon`, and an ability that makes the same attack."""
    ruleset = encounter.ruleset
    field_names = {field.alias or name for name, field in ruleset.sheet.model_fields.items()}
    scores = {name: score for name, score in SCORES.items() if name in field_names}
    action = {"target": "enemy", "effects": [{"attack": {"kind": kind, "damage": damage}}]}
    if kind == "ranged" and "range" in weapon:
        action["range"] = weapon["range"]
    attacker = {"id": "a", "side": "red", "at": "B2", "weapons": [weapon], "feats": ["ability"]}
    target = {"id": "b", "side": "blue", "at": TARGET_SQUARES[kind]}
    return {
        "ruleset": ruleset.name,
        "map": {"rows": "\n".join(["." * 8, circumstance.get("row", "." * 8), "." * 8])},
        "define": {"feats": [{"id": "ability", "action": action}]},
        "combatants": [
            attacker | {"hp": 100} | scores | circumstance.get("attacker", {}),
            target | {"hp": 1000} | circumstance.get("target", {}),
        ],
    }


def _measure_attacks(duel: Fields) -> list[dict[str, Any]]:
    encounter = load(duel)
    return [_measure_attack(encounter, action) for action in ("a attack b", "a use ability b")]


def _measure_attack(encounter: Encounter, action: str) -> dict[str, Any]:
    """Return the chance to hit and the damage of an ordinary hit, or that `action` is refused."""
    try:
        target = odds(encounter, action).targets["b"]
    except InputError:
        return {"is_refused": True}
    min_damage = min((amount for amount in target.damage if amount), default=0)
    return {"hit": Fraction(target.hit), "min_damage": min_damage}
