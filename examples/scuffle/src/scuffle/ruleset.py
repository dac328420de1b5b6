"""Scuffle as the engine sees it, and how its creatures fight when nobody plays them."""

from typing import ClassVar

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Action, Modifier, Ruleset
from fracas.tactics import Smart, Tactics
from scuffle.rules import D6, RULES, TURN, Hit, Move
from scuffle.sheet import Brawler, Options, Scene, Sheet


class Basic(Tactics[Brawler, Options]):
    def strikes(self, scene: Scene, actor: Brawler, at: Square, target: Brawler) -> bool:
        blow = Hit(scene, engine.action(actor, "attack", target), at)
        return not engine.first_objection(blow.aim_objections())

    def attack(self, scene: Scene, actor: Brawler, target: Brawler) -> Action | None:
        return kit.if_allowed(scene, engine.action(actor, "attack", target))


class Scuffle(Ruleset[Brawler, Options]):
    name = "scuffle"
    summary = "A tavern brawl with pools of six-sided dice."
    sheet = Sheet
    creature = Brawler
    options = Options
    rules = RULES
    verbs = engine.declare(Move, Hit)
    budget, move_cost = TURN, kit.cost_of("action")
    tactics: ClassVar = {"basic": Basic, "smart": Smart}
    builtins: ClassVar = {
        "conditions": [
            {"id": "dazed", "text": "One die fewer.", "modifiers": [{"to": "attack", "value": -1}]}
        ]
    }
    bonus_targets = ("attack", "damage", "guard")
    turn_rule = "scuffle.turn"

    def initiative(self, scene: Scene, creature: Brawler) -> int:
        brawl = Modifier(creature.sheet.brawl, "Brawl", "scuffle.turn")
        return kit.roll_initiative(scene, creature, D6, (brawl,), "scuffle.turn")

    def refresh(self, scene: Scene, creature: Brawler) -> None:
        creature.actions = TURN.turn

    def describe(self, scene: Scene, creature: Brawler) -> dict[str, str | int]:
        return {"luck": max(0, creature.sheet.luck - creature.ducks)}
