"""A test that an ability or the `test` verb calls for, and its result."""

from typing import Any, NamedTuple

from fracas.dice import Dice
from fracas.engine.abilities.attack import Attack
from fracas.engine.model.modifiers import Modifiers, format_number, total
from fracas.engine.state.scene import AnyScene


class AbilityTest(NamedTuple):
    """`who` tests the skill, characteristic or save called `name`, with `parts` added."""

    who: Any
    name: str
    #: None if no DC is given.
    dc: int | None
    parts: Modifiers
    rule: str
    attack: Attack | None = None
    #: Whether anything reads the margin or the degrees.
    exact: bool = False
    #: The ability that calls for it, if any.
    ability: str = ""


class AbilityTestResult(NamedTuple):
    """The margin and the degrees are those of a success or of a failure, and are never negative."""

    passed: bool
    margin: int = 0
    degrees: int = 0


def compare_with_dc(face: int, added: int, dc: int, exact: bool) -> AbilityTestResult:
    margin = face + added - dc
    return AbilityTestResult(margin >= 0, abs(margin) if exact else 0)


def roll_bare_dice(
    scene: AnyScene, test: AbilityTest, dice: Dice, rolls_under: bool
) -> AbilityTestResult:
    """Roll `dice`, whose total must meet the DC of `test` or, if `rolls_under`, not exceed it."""
    dc = test.dc or 0
    args = (total(test.parts), dc, rolls_under, test.exact)
    result = scene.sort(dice, test.who, test.name, _classify_bare_roll, *args)
    log_test(scene, test, result, f"{'at most' if rolls_under else 'against'} {format_number(dc)}")
    return result


def _classify_bare_roll(
    rolled: int, bonus: int, dc: int, rolls_under: bool, exact: bool
) -> AbilityTestResult:
    if rolls_under:
        return compare_with_dc(dc, 0, rolled + bonus, exact)
    return compare_with_dc(rolled, bonus, dc, exact)


def log_test(scene: AnyScene, test: AbilityTest, result: AbilityTestResult, dc_text: str) -> None:
    if log := scene.log:
        verdict = f"{test.who} {'succeeds' if result.passed else 'fails'}"
        note = f"{dc_text}: {verdict}"
        log.roll(test.who, test.rule, test.name, test.parts, note=note, public=verdict)
