"""A randomly played fight that records its commands, so that a failure can be reproduced."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

from fracas.api.fight import Fight
from fracas.engine.encounter import Encounter
from fracas.engine.events.log import Event
from fracas.engine.state.scene import REACTS
from fracas.errors import IllegalAction, InputError
from fracas.testing.random_play import CommandGenerator

#: A check of the suite. Its arguments are the encounters and the effort.
type SuiteCheck = Callable[[Sequence[Encounter], int], None]


def require(condition: object, message: str) -> None:
    """As `assert`, but not removed by `python -O`."""
    if not condition:
        raise AssertionError(message)


def find_difference(left: Any, right: Any, path: str = "") -> str:
    """Describe the first difference between `left` and `right`, or return '' if they are equal."""
    if left == right:
        return ""
    if isinstance(left, list) and isinstance(right, list):
        left, right = dict(enumerate(left)), dict(enumerate(right))
    if isinstance(left, dict) and isinstance(right, dict):
        for key in left | right:
            if difference := find_difference(left.get(key), right.get(key), f"{path}.{key}"):
                return difference
    return f"{path.lstrip('.')} is {left!r} against {right!r}"


def require_same(left: Any, right: Any, fault: str) -> None:
    require(left == right, f"{fault}: {find_difference(left, right)}")


class GeneratedCommand(NamedTuple):
    """The arguments of `Fight.act`. A nonempty `legality_reason` says why it must be legal."""

    text: str
    settings: dict[str, Any]
    legality_reason: str = ""

    def __str__(self) -> str:
        settings = "".join(f", {key}={value!r}" for key, value in self.settings.items())
        return f"fight.act({self.text!r}{settings})"


class RandomSession:
    """`ask_percent` and `dice_percent` of its commands ask for answers and for dice."""

    def __init__(
        self, encounter: Encounter, seed: int, ask_percent: int = 40, dice_percent: int = 15
    ) -> None:
        self.fight = Fight.start(encounter, seed=seed)
        self.generator = CommandGenerator(seed)
        self.ask_percent, self.dice_percent = ask_percent, dice_percent
        #: Half of all fights have no GM rulings, like most real ones.
        self.allows_rulings = seed % 2 == 1
        self.history: list[GeneratedCommand] = []
        self.refusal: InputError | None = None
        self.checked_count = 0

    def generate_command(self) -> GeneratedCommand:
        generator, fight = self.generator, self.fight
        if question := fight.question:
            answer = generator.generate_answer(question)
            return GeneratedCommand(answer, {}, "one of the question's options")
        scene, settings = fight.scene, dict[str, Any]()
        if generator.roll_chance(self.ask_percent):
            settings["react"] = "ask"
        elif generator.roll_chance(30):
            settings["react"] = generator.random.choice(REACTS)
        if generator.roll_chance(self.dice_percent):
            settings["ask_dice"] = True
        if fight.decided and generator.roll_chance(70):
            down_ids = [creature.id for creature in scene.creatures.values() if not creature.up]
            target = generator.pick_creature(scene, down_ids[-1] if down_ids else "")
            return GeneratedCommand(f"gm heal {target.id} 1000", {})
        if self.allows_rulings and generator.roll_chance(20):
            return GeneratedCommand(generator.generate_ruling(scene, len(self.history)), settings)
        actor = generator.pick_actor(scene)
        if self.allows_rulings and generator.roll_chance(25):
            actor = generator.pick_creature(scene) if generator.roll_chance(30) else actor
            settings["force"] = True
            return GeneratedCommand(str(generator.generate_action(scene, actor)), settings)
        if scene.table.turn is None or generator.roll_chance(15):
            return GeneratedCommand(str(generator.generate_action(scene, actor)), settings)
        if (actor.actions or generator.roll_chance(40)) and generator.roll_chance(70):
            action = generator.find_legal_action(scene, actor)
            # The dice of a turn's start, if it is yet to be claimed, can change what is legal.
            reason = "an action that passed its verb's checks" if scene.table.begun else ""
            if action:
                return GeneratedCommand(str(action), settings, reason)
        return GeneratedCommand(fight.suggest(), settings, "the choice of tactics")

    def run_command(self, command: GeneratedCommand) -> list[Event] | None:
        """Return the events of `command`, or None if it was validly refused."""
        fight = self.fight
        previous_state = fight.revision, fight.moment
        self.history.append(command)
        try:
            return fight.act(command.text, **command.settings)
        except InputError as error:
            self.refusal = error
            if isinstance(error, IllegalAction):
                is_declared = error.rule in fight.encounter.ruleset.rules_by_id
                require(is_declared, f"a refusal cites a rule that is not declared: {error}")
            require(not command.legality_reason, f"{command.legality_reason} was refused: {error}")
            require((fight.revision, fight.moment) == previous_state, "a refusal changed the fight")
        self.history.pop()
        return None

    def play_commands(self, count: int) -> Iterator[list[Event]]:
        """Generate `count` commands, and yield the events of each accepted one."""
        for _ in range(count):
            if (events := self.run_command(self.generate_command())) is not None:
                yield events

    def advance_fight(self, count: int) -> None:
        """Play `count` commands, and then answer questions until none is open."""
        list(self.play_commands(count))
        while self.fight.question:
            list(self.play_commands(1))


@contextmanager
def open_session(encounter: Encounter, seed: int, **percents: int) -> Iterator[RandomSession]:
    """Yield a session. Any error in it fails the check, with the commands that led to it."""
    history: list[GeneratedCommand] = []
    try:
        session = RandomSession(encounter, seed, **percents)
        history = session.history
        with session.fight:
            yield session
    except Exception as error:
        fault = error if isinstance(error, AssertionError) else f"it crashed with {error!r}"
        start = f"fight = fracas.start(<{encounter.name}>, seed={seed})"
        steps = "\n".join(map(str, (start, *history)))
        raise AssertionError(f"{fault}\nTo get there:\n{steps}\n{fault}") from error


def list_seeded_fights(
    encounters: Sequence[Encounter], count: int, first_seed: int
) -> list[tuple[Encounter, int]]:
    """Return each encounter with `count` seeds. Each check has its own `first_seed`."""
    return [*product(encounters, range(first_seed, first_seed + count))]


def for_each_session(
    count: int, first_seed: int, empty_message: str = "", **percents: int
) -> Callable[[Callable[[RandomSession], None]], SuiteCheck]:
    """Run the decorated check on `count` sessions for each encounter and unit of effort.

    With `empty_message`, the check fails if every session's `checked_count` is 0.
    """

    def decorate_check(check: Callable[[RandomSession], None]) -> SuiteCheck:
        def run_sessions(encounters: Sequence[Encounter], effort: int) -> None:
            checked_count = 0
            for encounter, seed in list_seeded_fights(encounters, count * effort, first_seed):
                with open_session(encounter, seed, **percents) as session:
                    check(session)
                checked_count += session.checked_count
            require(checked_count or not empty_message, empty_message)

        return run_sessions

    return decorate_check
