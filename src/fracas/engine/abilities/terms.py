"""A ruleset's vocabulary for abilities, and the hooks through which they use its rules."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from pydantic import BaseModel

from fracas.board import Square, compute_gap
from fracas.dice import D20, Dice
from fracas.engine.abilities import attack_stages, test_rolls
from fracas.engine.abilities.attack import Attack, build_fact_carrier
from fracas.engine.abilities.attack_stages import incoming, queue_damage_triggers
from fracas.engine.abilities.catalog import find_sheet_number
from fracas.engine.abilities.checks import Check, roll_check
from fracas.engine.abilities.dice_modifiers import roll_amount
from fracas.engine.abilities.evaluation import get_creature_number
from fracas.engine.abilities.fact_supply import FactSupply
from fracas.engine.abilities.modifiers import adjusted, granted
from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.abilities.test_rolls import AbilityTest, AbilityTestResult, compare_with_dc
from fracas.engine.abilities.triggers import queue_attack_triggers
from fracas.engine.model.effect_definitions import FreeAttack
from fracas.engine.model.fields import spoken
from fracas.engine.model.modifiers import Modifier, Modifiers, stack, total
from fracas.engine.model.schema import Trigger
from fracas.engine.model.sheet import Options, Sheet
from fracas.engine.model.state import Cause, Creature, Grant
from fracas.engine.state.conditions import end_next_attack_effects
from fracas.engine.state.scene import Scene

#: The bonus target that applies to every test, and the DC of a test that gives none.
ALL_TESTS, DEFAULT_DC = "tests", 10


class Terms[C: Creature, O: Options]:
    """A ruleset's `terms`. The defaults suit a d20 game."""

    #: The formula variables that `number` computes, besides those on the sheet: threshold, tb.
    numbers: ClassVar[tuple[str, ...]] = ()
    #: Integer fields of the creature that an effect may change and formulas may read.
    counters: ClassVar[tuple[str, ...]] = ()
    #: The bonus targets whose dice the game rolls through abilities. Tests always are.
    rolls: ClassVar[tuple[str, ...]] = ()
    #: The bonus targets to which abilities can only add, as the game reads them with `granted`.
    added_only: ClassVar[tuple[str, ...]] = ()
    #: The bonus targets that need not be integers, so that a formula for one is not rounded.
    exact_targets: ClassVar[tuple[str, ...]] = ()
    #: The tests that every creature can make. Left empty, each number on the sheet is one.
    tests: ClassVar[tuple[str, ...]] = ()
    #: The facts that its attacks have, each with its possible values, or none if they are free.
    facts: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    #: Which facts each moment and bonus target has. Left out, any fact is accepted with either.
    fact_supply: ClassVar[FactSupply | None] = None
    #: The traits of weapons that its own rules read. Left empty, those of its stock weapons.
    traits: ClassVar[tuple[str, ...]] = ()
    #: The moments that its own rules set off with `trigger`, such as parry.
    moments: ClassVar[tuple[str, ...]] = ()
    #: The `test` of an ability's own attack. Left empty, it may be any test.
    attack_tests: ClassVar[tuple[str, ...]] = ()
    #: The `against` of an ability's own attack. None leaves it unchecked.
    attack_defenses: ClassVar[tuple[str, ...] | None] = None
    #: The `traits` that an ability's own attack cannot have.
    weapon_only_traits: ClassVar[tuple[str, ...]] = ()
    #: Whether the game's `use` honors an action's `provokes`.
    actions_provoke: ClassVar[bool] = False
    #: Whether a low roll is the better one.
    rolls_under: ClassVar[bool] = False

    def number(self, scene: Scene[C, O], creature: C, name: str) -> int:
        """Return the value of `name`, one of `numbers`."""
        raise NotImplementedError(name)

    def shift(self, scene: Scene[C, O], creature: C, counter: str, by: int, cause: Cause) -> None:
        """Add `by` to `counter`, one of `counters`."""
        field = counter.replace("-", "_")
        old_value = getattr(creature, field)
        setattr(creature, field, new_value := max(0, old_value + by))
        if log := scene.log:
            text = f"{creature}, by {cause.label}: {old_value} → {new_value}"
            log.secret(creature, cause.rule, counter, text)
        scene.ruleset.settle(scene, creature)

    def holding(self, scene: Scene[C, O], creature: C) -> Iterable[Any]:
        """Return the weapons held. Each has an `id`, and may have traits, tags or qualities."""
        held = getattr(creature, "held", None)
        ids = held if isinstance(held, tuple) else (held,)
        return [weapon for weapon in getattr(creature.sheet, "weapons", ()) if weapon.id in ids]

    def vitality(self, creature: C) -> int:
        """Return the hit points of all kinds left to `creature`. A decrease counts as a wound."""
        return creature.hp + creature.temp_hp

    def is_immune(self, scene: Scene[C, O], creature: C, condition: str) -> bool:
        """Return whether an ability makes `creature` immune to `condition`."""
        names = get_ability_index(scene, creature).immune
        return bool(names) and scene.catalog.ids_by_ranked_name.get(condition, condition) in names

    def limited(self, scene: Scene[C, O], grant: Grant, attack: Attack) -> Grant | None:
        """Return the attacker's `grant` as it applies in `attack`, or None if it is excluded."""
        return grant

    def allows_trigger(
        self, scene: Scene[C, O], owner: C, trigger: Trigger, attack: Attack
    ) -> bool:
        """Whether the game's rules let one of `owner`'s triggers run on a moment of `attack`."""
        return True

    def can_react(self, scene: Scene[C, O], owner: C, trigger: Trigger) -> bool:
        """Whether `owner` may be asked to use `trigger`, which has `ask`."""
        return owner.threatens

    def record_reaction(self, scene: Scene[C, O], owner: C, trigger: Trigger) -> None:
        """Apply the game's own rules about reactions, after `owner` has accepted `trigger`."""

    # Distances

    def is_within(
        self, scene: Scene[C, O], at: Square, there: Square, most: int, *spaces: int
    ) -> bool:
        """Return whether `there` is within the range `most` of `at`. `spaces` are their sizes."""
        # board.diagonals: adjacency always counts a diagonal as one.
        measure = compute_gap if most == 1 else scene.board.distance
        return measure(at, there, *spaces) <= most

    def burst(self, scene: Scene[C, O], centre: Square, radius: int) -> Iterable[Square]:
        """Return the squares of an action's `burst`, or of terrain that an effect lays."""
        return scene.board.burst(centre, radius)

    # Tests

    def list_tests(self, sheet: Any) -> tuple[str, ...]:
        """Return the tests available to `sheet`: the game's, and each of its skills."""
        names = self.tests or tuple(_iter_integer_fields(sheet, Sheet.model_fields))
        return tuple(dict.fromkeys((*names, *_iter_integer_fields(getattr(sheet, "skills", {})))))

    def test_parts(self, scene: Scene[C, O], test: AbilityTest) -> Modifiers:
        """Return the creature's modifiers to `test`, before abilities."""
        return (Modifier(self.get_score(test.who, test.name), spoken(test.name), test.rule),)

    def get_score(self, creature: C, name: str) -> int:
        """Return the skill, save or other number `name` on the sheet, or 0."""
        paths = (f"skills.{name}", f"saves.{name}", name)
        numbers = (find_sheet_number(creature.sheet, path) for path in paths)
        return next((number for number in numbers if number is not None), 0)

    def test_names(self, name: str) -> tuple[str, ...]:
        """Return the bonus targets that apply to the test `name`."""
        return name, ALL_TESTS

    def roll_test(self, scene: Scene[C, O], test: AbilityTest) -> AbilityTestResult:
        """Roll and log `test`: a d20 plus its modifiers must meet the DC."""
        roller, names = test.who, self.test_names(test.name)
        context = (test.attack or build_fact_carrier(roller)).knowing(test=names)
        parts = adjusted(scene, roller, names, self.test_parts(scene, test) + test.parts, context)
        dc = DEFAULT_DC if test.dc is None else test.dc
        check = Check(roller, names, D20, parts, context, test.name)
        result = roll_check(scene, check, compare_with_dc, dc - total(parts), test.exact)
        test_rolls.log_test(scene, test._replace(parts=parts), result, f"against {dc}")
        return result

    # Damage

    def power_attack(
        self, scene: Scene[C, O], attack: Attack, dice: Dice, definition: FreeAttack, rule: str
    ) -> None:
        """Queue an attack that has its own damage, in a game with no `ability_attempt`."""
        scene.then(_resolve_power_attack, attack, dice, definition, rule)

    def deal_effect_damage(
        self, scene: Scene[C, O], target: C, amount: int, cause: Cause, direct: bool
    ) -> None:
        """Deal non-attack damage. Unless it is `direct`, abilities and the game may reduce it."""
        context = Attack(cause.source or target, target, ()).knowing(damage_type=cause.type)
        old_state = self.vitality(target), target.up
        if direct:
            scene.ruleset.damage(scene, target, amount, cause)
        elif (remaining := incoming(scene, context, amount)) or not amount:
            scene.ruleset.suffer(scene, target, remaining, cause)
        if not scene.catalog.usage.moments.isdisjoint(("wounded", "fell")):
            scene.then(queue_damage_triggers, context, *old_state)


def _resolve_power_attack[C: Creature, O: Options](
    scene: Scene[C, O], attack: Attack, dice: Dice, definition: FreeAttack, rule: str
) -> None:
    """Run every moment of a weapon's attack. It always hits unless `definition` has a test."""
    user, target, terms = attack.attacker, attack.target, scene.ruleset.terms
    attack = attack_stages.declare_attack(scene, attack)
    scene.attacked(target)
    dc = get_creature_number(scene, target, definition.against) if definition.against else None
    test = AbilityTest(user, definition.test, dc, (), rule, attack) if definition.test else None
    passed = not test or terms.roll_test(scene, test).passed
    attack, hit_count = attack_stages.resolve_hit_triggers(scene, attack, int(passed))
    old_state = terms.vitality(target), target.up
    if hit_count:
        scene.hit(target)
        parts = stack(granted(scene, user, "damage", attack))
        amount = roll_amount(scene, "damage", dice, attack, user, "damage") + total(parts)
        if log := scene.log:
            log.roll(user, rule, "damage", parts)
        cause = Cause(rule, attack.weapon, user, definition.type)
        scene.ruleset.suffer(scene, target, incoming(scene, attack, max(0, amount)), cause)
    queue_attack_triggers(scene, attack, bool(hit_count))
    if hit_count:
        scene.then(queue_damage_triggers, attack, *old_state)
    end_next_attack_effects(scene, user)


def _iter_integer_fields(record: Any, skipped: Iterable[str] = ()) -> Iterable[str]:
    if isinstance(record, BaseModel):
        aliases = {name: info.alias for name, info in type(record).model_fields.items()}
        record = {aliases.get(name) or name: value for name, value in record if name not in skipped}
    for name, value in record.items() if isinstance(record, Mapping) else ():
        if type(value) is int:
            yield name.replace("_", "-")
        elif name == "saves":
            yield from _iter_integer_fields(value)
