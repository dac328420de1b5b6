"""The names that abilities may use in crusade."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from fracas import engine
from fracas.board import Square
from fracas.engine import AbilityTest, AbilityTestResult
from fracas.rules.crusade import gear, melee, modes, numbers, rolls
from fracas.rules.crusade.ability_attacks import AREA_QUALITIES
from fracas.rules.crusade.circumstances import CIRCUMSTANCES, RANGES
from fracas.rules.crusade.fact_supply import CrusadeFactSupply
from fracas.rules.crusade.locations import LOCATIONS
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.rolls import SKILLS, TESTED_WITH
from fracas.rules.crusade.sheet import CHARACTERISTICS, QUALITIES, CrusadeSheet, CrusadeWeapon
from fracas.rules.crusade.state import HELPLESS, CrusadeCreature, Scene

#: Each characteristic, by the name of its bonus.
BONUSES = {names.bonus: name for name, names in CHARACTERISTICS.items()}
#: The numbers that abilities can change, besides the tests.
TARGETS = (
    *("attack", "defense", "damage", "pen", "armor", "cover", "critical-damage", "evasions"),
    *("hits", "ammunition", "jam", "range", "blast", "reload", "retrieval", "move", "initiative"),
    *("critical-limit", "fatigue-limit", *BONUSES, *(f"unnatural-{c}" for c in CHARACTERISTICS)),
)
#: A creature's own moments that another creature's action causes.
PASSIVE_MOMENTS = frozenset(
    {"attacked", "being-hit", "being-damaged", "missed", "wounded", "down", "dodge", "parry"}
)


def _is_reaction(trigger: engine.Trigger) -> bool:
    """Whether `trigger` responds to another creature, rather than to its owner's action."""
    return trigger.of != "self" or trigger.on in PASSIVE_MOMENTS


class CrusadeTerms(engine.Terms[CrusadeCreature, CrusadeOptions]):
    numbers = (*CHARACTERISTICS, *BONUSES, "half-actions")
    counters = ("fatigue", "critical")
    rolls = ("attack", "damage", "initiative")
    tests = (*TESTED_WITH, *SKILLS)
    traits = (*QUALITIES, "blast")
    moments = ("dodge", "parry", "parried", "jam", "lands")
    attack_defenses = tests
    weapon_only_traits = AREA_QUALITIES
    rolls_under = True
    fact_supply = CrusadeFactSupply()
    facts: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "mode": tuple(modes.get_mode_table(CrusadeOptions())),
        "range": (*RANGES.values(), "normal"),
        "location": LOCATIONS,
        "circumstance": tuple(CIRCUMSTANCES),
    }

    def number(self, scene: Scene, creature: CrusadeCreature, name: str) -> int:
        if name in BONUSES:
            return numbers.compute_bonus(scene, creature, BONUSES[name])
        if name in CHARACTERISTICS:
            return numbers.compute_score(scene, creature, name)
        return len(creature.actions)

    def holding(self, scene: Scene, creature: CrusadeCreature) -> Iterable[CrusadeWeapon]:
        return gear.list_held_weapons(scene, creature)

    def can_react(self, scene: Scene, owner: CrusadeCreature, trigger: engine.Trigger) -> bool:
        """cr.grapple-state: a grappler has no reactions, and nor have the stunned."""
        return owner.can_react if _is_reaction(trigger) else owner.threatens

    def record_reaction(
        self, scene: Scene, owner: CrusadeCreature, trigger: engine.Trigger
    ) -> None:
        if _is_reaction(trigger):
            melee.end_preparations(scene, owner)

    def vitality(self, creature: CrusadeCreature) -> int:
        return creature.hp + creature.temp_hp - creature.critical

    def is_within(self, scene: Scene, at: Square, there: Square, most: int, *spaces: int) -> bool:
        """An ability's range is in metres, and any range reaches whoever is adjacent."""
        adjacent = super().is_within(scene, at, there, min(most, 1), *spaces)
        reach = numbers.to_squares(scene, most)
        return adjacent or scene.board.is_within(at, there, reach, *spaces)

    def burst(self, scene: Scene, centre: Square, radius: int) -> Iterable[Square]:
        return scene.board.disc(centre, numbers.to_squares(scene, radius))

    def list_tests(self, sheet: CrusadeSheet) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.tests, *(sheet.skills.model_extra or ()))))

    def roll_test(self, scene: Scene, test: AbilityTest) -> AbilityTestResult:
        """A `dc` is the test's difficulty, such as −10. cr.helpless: the helpless make no tests."""
        if test.who.conditions & HELPLESS:
            scene.say("cr.helpless", test.name, f"{test.who} is helpless, and fails")
            return AbilityTestResult(False)
        parts = test.parts + rolls.build_modifiers(test.dc or 0, "difficulty", test.rule)
        crusade_test = rolls.build_test(scene, test.who, test.name, parts, attack=test.attack)
        result = crusade_test.roll_dice(scene, test.name, rolls.interpret_roll, test.exact)
        rolls.log_test(scene, crusade_test, test.rule, test.name, ability=test.ability)
        return result
