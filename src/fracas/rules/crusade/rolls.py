"""cr.test and cr.opposed: 1d100 at or under a characteristic, in degrees of success."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from fracas import engine
from fracas.dice import D100
from fracas.engine import AbilityTestResult, Attack, Modifier, Modifiers, Names
from fracas.rules.crusade import circumstances, numbers
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import CHARACTERISTICS
from fracas.rules.crusade.state import NO_RULING, CrusadeCreature, Ruling, Scene

#: In an opposed test: the first roller's DoS, its roll if that breaks ties, and its lead in bonus.
ToBeat = tuple[int, int, int]
#: The characteristic behind each plain test. One is also tested by its own short name.
TESTED_WITH = {
    **{word: name for name, names in CHARACTERISTICS.items() for word in (name, names.test)},
    "pinning": "wp",
}
_SKILLS_OF = {
    "ws": "parry",
    "s": "athletics",
    "ag": "acrobatics concealment contortionist dodge operate sleight-of-hand stealth",
    "int": "commerce linguistics logic medicae navigate security tech-use tracking trade",
    "per": "awareness psyniscience scrutiny survival",
    "wp": "interrogation intimidate",
    "fel": "charm command deceive inquiry",
}
SKILLS = {skill: name for name, skills in _SKILLS_OF.items() for skill in skills.split()}


@dataclass(slots=True)
class CrusadeTest:
    """A test that is ready to roll. `number` or less succeeds."""

    creature: CrusadeCreature
    characteristic: str
    modifiers: Modifiers
    number: int
    #: What abilities call it, and the attack that it belongs to.
    names: Names
    attack: Attack | None

    @property
    def parts(self) -> Modifiers:
        """The characteristic's score, and then the modifiers."""
        title = CHARACTERISTICS[self.characteristic].title
        score = self.number - engine.total(self.modifiers)
        return Modifier(score, title, "cr.test"), *self.modifiers

    def roll_dice[T: Hashable](
        self, scene: Scene, label: str, interpret: Callable[..., T], *args: Any
    ) -> T:
        """Return `interpret(roll, bonus, number, options, *args)`. `bonus` is from abilities."""
        if not engine.can_modify_rolls(scene):
            all_args = self.number, scene.options, *args
            return scene.sort(D100, self.creature, label, interpret, 0, *all_args)
        check = engine.Check(self.creature, self.names, D100, self.parts, self.attack, label)
        return engine.roll_check(scene, check, interpret, self.number, scene.options, *args)


class Contest(NamedTuple):
    """An opposed test: the winner, if any, its DoS, and by how many it won."""

    winner: CrusadeCreature | None
    degrees: int
    margin: int


def build_characteristic_test(
    scene: Scene,
    creature: CrusadeCreature,
    key: str,
    parts: Modifiers,
    names: Names,
    attack: Attack | None,
) -> CrusadeTest:
    """cr.test: build a test of characteristic `key`. Its modifiers are capped at ±60."""
    base = getattr(creature.sheet, CHARACTERISTICS[key].field)
    if engine.has_grants(scene, creature, attack):
        base = numbers.compute_score(scene, creature, key, attack)
        context = (attack or Attack(creature, creature, ())).knowing(test=names)
        parts = engine.adjusted(scene, creature, names, parts, context)
    change, cap = engine.total(parts), scene.options.modifier_cap
    if not -cap <= change <= cap:
        capped = cap if change > 0 else -cap
        parts += (Modifier(capped - change, f"past the limit of {cap}", "cr.test"),)
        change = capped
    return CrusadeTest(creature, key, parts, base + change, names, attack)


def build_modifiers(value: int, label: str, rule: str) -> Modifiers:
    """Return one modifier, or none if `value` is 0, as it is without a house rule."""
    return (Modifier(value, label, rule),) if value else ()


def build_test(
    scene: Scene,
    creature: CrusadeCreature,
    name: str,
    extra: Modifiers = (),
    ruling: Ruling = NO_RULING,
    attack: Attack | None = None,
    aliases: Names = (),
) -> CrusadeTest:
    """Build a test of a characteristic or skill. Abilities also match its `aliases`."""
    if name == "concealment":
        kind, active_names = name, circumstances.list_hiding_circumstances(scene, creature)
    else:
        kind = "evasion" if name in ("dodge", "parry") else "other"
        active_names = circumstances.list_own_circumstances(scene, creature)
    parts = circumstances.list_modifiers(scene.options, kind, ruling, *active_names) + extra
    if characteristic := TESTED_WITH.get(name):
        own_names = (name,) if name == "pinning" else ()
        names = (*aliases, *own_names, CHARACTERISTICS[characteristic].test, "tests")
        return build_characteristic_test(scene, creature, characteristic, parts, names, attack)
    # cr.test: an untrained skill is −20.
    if (skill_bonus := creature.sheet.skills.find_modifier(name)) is None:
        parts = (Modifier(scene.options.untrained, "untrained", "cr.test"), *parts)
    elif skill_bonus:
        parts = (Modifier(skill_bonus, name.capitalize(), "cr.test"), *parts)
    key, names = _get_skill_characteristic(scene.options, name), (*aliases, name, "tests")
    return build_characteristic_test(scene, creature, key, parts, names, attack)


@lru_cache(maxsize=1024)
def _get_skill_characteristic(options: CrusadeOptions, skill: str) -> str:
    """A speciality, such as operate-surface, uses the characteristic of its first word."""
    if skill in ("dodge", "parry", "contortionist"):
        return str(getattr(options, f"{skill}_uses"))
    return SKILLS.get(skill) or SKILLS.get(skill.partition("-")[0], "int")


def compute_degrees(roll: int, number: int, options: CrusadeOptions) -> int:
    """cr.test: a success is 1 DoS, and 1 more for each full 10 of margin. A failure is 0."""
    if roll >= options.always_fails:
        return 0
    if roll <= number:
        return 1 + (number - roll) // options.degree_margin
    return int(roll <= options.always_succeeds)


def _compute_capped_degrees(
    roll: int, bonus: int, number: int, options: CrusadeOptions, max_degrees: int
) -> int:
    return min(max_degrees, compute_degrees(roll, number + bonus, options))


def roll_test(scene: Scene, test: CrusadeTest, rule: str, label: str, max_degrees: int = 1) -> int:
    """Roll and log `test`. Return its DoS, capped at `max_degrees`."""
    result = test.roll_dice(scene, label, _compute_capped_degrees, max_degrees)
    if scene.log:
        log_test(scene, test, rule, label)
    return result


def interpret_roll(
    roll: int, bonus: int, number: int, options: CrusadeOptions, exact: bool
) -> AbilityTestResult:
    """Return the test result for an ability. Degrees of failure are counted like DoS."""
    degrees, margin = compute_degrees(roll, number + bonus, options), abs(number + bonus - roll)
    if not exact:
        return AbilityTestResult(degrees > 0)
    return AbilityTestResult(degrees > 0, margin, degrees or 1 + margin // options.degree_margin)


def log_test(
    scene: Scene, test: CrusadeTest, rule: str, label: str, verdict: str = "", ability: str = ""
) -> None:
    """Log `test`, as in 'BS 45 + 10 short range = 55, d100 [23]: 4 DoS'."""
    if not (log := scene.log):
        return
    creature, (base, *modifiers), (roll, *bonus_rolls) = test.creature, test.parts, log.rolls
    # What abilities add goes to the number to roll, and not to the roll.
    log.rolls[1:] = [bonus._replace(total=0) for bonus in bonus_rolls]
    modifiers += [Modifier(r.total, f"({r.text})", "homebrew.modifier") for r in bonus_rolls]
    threshold = base.value + engine.total(modifiers)
    formula = engine.format_sum(modifiers, f"{base.label} {base.value}")
    if any(modifier.value for modifier in modifiers):
        formula += f" = {engine.format_number(threshold)}"
    degrees = compute_degrees(roll.total, int(threshold), scene.options)
    public = f"{creature} {'succeeds' if degrees and not verdict else 'fails'}"
    if not verdict:
        verdict = f"{degrees} DoS" if degrees else "a failure"
        if bool(degrees) != (roll.total <= threshold):
            verdict += f", as {roll.total:02} always is"
    tester = f"{creature}, for {ability}" if ability and ability not in formula else str(creature)
    text = f"{tester}: {formula}, {roll.text}: {verdict}"
    parts = (base, *modifiers)
    log.roll(creature, rule, label, parts, text=text, public=public, at_most=int(threshold))


def roll_contest(
    scene: Scene, test: CrusadeTest, rival: CrusadeTest, label: str, size_degrees: int = 0
) -> Contest:
    """cr.opposed: roll both tests. cr.grapple-size: `size_degrees` is added to the DoS of `test`.

    If negative, it goes to `rival`.
    """
    size_bonus, rival_bonus, bonus_lead = max(size_degrees, 0), max(-size_degrees, 0), 0
    if not rival.creature.threatens:
        # cr.helpless: the helpless lose without a roll. The winner rolls only to learn its DoS.
        dos = roll_test(scene, test, "cr.opposed", label, max_degrees=1000)
        dos += size_bonus if dos else 0
        scene.say("cr.helpless", "result", f"{test.creature} wins: {rival.creature} cannot resist")
        return Contest(test.creature, dos, dos)
    if scene.options.ties == "bonus":
        bonus_lead = numbers.compute_bonus(scene, test.creature, test.characteristic)
        bonus_lead -= numbers.compute_bonus(scene, rival.creature, rival.characteristic)
    by_roll = not bonus_lead and scene.options.ties != "nobody"
    dos, first_roll = test.roll_dice(scene, label, _interpret_first_roll, size_bonus, by_roll)
    _log_opposed_test(scene, test, label, size_bonus if dos else 0)
    to_beat = dos, first_roll, bonus_lead
    rival_dos, lead = rival.roll_dice(scene, label, _interpret_second_roll, rival_bonus, to_beat)
    _log_opposed_test(scene, rival, label, rival_bonus if rival_dos else 0)
    winner = test.creature if lead > 0 else rival.creature if lead < 0 else None
    margin, tiebreak = abs(dos - rival_dos), "higher bonus" if bonus_lead else "lower roll"
    reason = f"by {margin} DoS" if margin else f"on the {tiebreak}"
    scene.say("cr.opposed", "result", f"{winner} wins {reason}" if winner else "nobody wins")
    return Contest(winner, max(dos, rival_dos), margin)


def _interpret_first_roll(
    roll: int, bonus: int, number: int, options: CrusadeOptions, size_degrees: int, by_roll: bool
) -> tuple[int, int]:
    """Return the first roll's DoS, and the roll itself if that could break a tie."""
    result = compute_degrees(roll, number + bonus, options)
    return (result + size_degrees, roll if by_roll else 0) if result else (0, 0)


def _interpret_second_roll(
    roll: int, bonus: int, number: int, options: CrusadeOptions, size_degrees: int, to_beat: ToBeat
) -> tuple[int, int]:
    """Return (DoS, outcome): 1 if the first roller wins, −1 if it loses, 0 if nobody wins."""
    first_degrees, first_roll, bonus_lead = to_beat
    result = compute_degrees(roll, number + bonus, options)
    result += size_degrees if result else 0
    if not (first_degrees or result):
        return 0, 0
    lead = first_degrees - result or bonus_lead or (first_roll and roll - first_roll)
    return result, (lead > 0) - (lead < 0)


def _log_opposed_test(scene: Scene, test: CrusadeTest, label: str, size_degrees: int) -> None:
    log_test(scene, test, "cr.opposed", label)
    if size_degrees:
        scene.say("cr.grapple-size", "size", f"{test.creature} is larger: {size_degrees} more DoS")
