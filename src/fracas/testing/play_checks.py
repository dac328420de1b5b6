"""Checks of play: it never crashes, explains itself, and can be undone, saved and simulated."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fracas.api.fight import Fight
from fracas.api.loading import load
from fracas.engine.encounter import Encounter
from fracas.engine.events.log import Event
from fracas.engine.state.codec import dump_scene
from fracas.engine.state.movement import find_occupant
from fracas.engine.turns import autoplay
from fracas.errors import IllegalAction, InputError
from fracas.testing.session import (
    RandomSession,
    for_each_session,
    list_seeded_fights,
    open_session,
    require,
    require_same,
)

ROUND_LIMIT = 12
MAX_PLANNED_CREATURES = 10


@for_each_session(4, 0)
def check_random_play(session: RandomSession) -> None:
    """Nothing crashes, a refusal changes nothing, and what was offered is never refused."""
    fight = session.fight
    for _ in session.play_commands(80):
        fight.state()
        scene = fight.scene
        for creature in scene.creatures.values():
            require(scene.board.has_square(creature.at), f"{creature.id} is off the map")
        # A ruling, such as healing a fallen creature, may leave creatures overlapping.
        has_ruling = any(command.text.startswith("gm ") for command in session.history)
        if not (session.allows_rulings or has_ruling or fight.question):
            words = session.history[-1].text.split()
            if (mover := scene.creatures.get(words[0])) and mover.up and words[1] == "move":
                occupant = find_occupant(scene, mover, mover.at)
                require(not occupant, f"{mover.id} ended a move on {occupant}")


@for_each_session(2, 1000, dice_percent=0)
def check_explanations(session: RandomSession) -> None:
    """Every die drawn is in an event, and every event and modifier cites a declared rule."""
    fight = session.fight
    logged_count = _check_events(fight.encounter, fight.log()[0].events)
    message = "dice drawn and dice shown differ"
    require_same(fight.moment["draws"], logged_count, message)
    for events in session.play_commands(80):
        logged_count += _check_events(fight.encounter, events)
        if not fight.question:
            require_same(fight.moment["draws"], logged_count, message)


def _check_events(encounter: Encounter, events: list[Event]) -> int:
    """Check each event's rule and text, and return the number of dice in `events`."""
    define = encounter.define
    defined_rules = {d.rule for kind in type(define).model_fields for d in getattr(define, kind)}
    for event in events:
        for rule in (event.rule, *(modifier.rule for modifier in event.modifiers)):
            is_declared = rule in encounter.ruleset.rules_by_id or (rule and rule in defined_rules)
            require(is_declared, f"{event.text!r} cites {rule!r}, which is not declared")
        require(event.text, f"an event of {event.rule} has no text")
    return sum(len(event.dice) for event in events)


def list_uncited_rules(encounters: Sequence[Encounter], effort: int) -> list[str]:
    """Return the ruleset's rules that no event, modifier or refusal in random fights cites."""
    cited_ids: set[str] = set()
    for encounter, seed in list_seeded_fights(encounters, 4 * effort, 11_000):
        with open_session(encounter, seed, dice_percent=0) as session:
            for _ in range(80):
                session.run_command(session.generate_command())
                if isinstance(session.refusal, IllegalAction):
                    cited_ids.add(session.refusal.rule)
            for entry in session.fight.log():
                for event in entry.events:
                    cited_ids.update([event.rule, *(modifier.rule for modifier in event.modifiers)])
    return [rule.id for rule in encounters[0].ruleset.rules if rule.id not in cited_ids]


@for_each_session(2, 2000)
def check_undo(session: RandomSession) -> None:
    """Undo restores the state and the generator, so the same command has the same result."""
    fight = session.fight
    for _ in range(35):
        before, command = fight.moment, session.generate_command()
        if (events := session.run_command(command)) is None:
            continue
        after = fight.moment
        fight.undo()
        require_same(fight.moment, before, "undo did not restore the fight")
        fight.redo()
        require_same(fight.moment, after, "redo did not restore the fight")
        fight.undo()
        actual = fight.act(command.text, **command.settings)
        _require_same_events(actual, events, "after undo, the same command differed")
        require_same(fight.moment, after, "after undo, the same command differed")


def check_resuming(encounters: Sequence[Encounter], effort: int) -> None:
    """A fight saved at a question continues like an unsaved one, and like one with no question."""
    for encounter, seed in list_seeded_fights(encounters, 2 * effort, 3000):
        with (
            open_session(encounter, seed, ask_percent=100, dice_percent=40) as session,
            TemporaryDirectory() as directory,
        ):
            fight, path = session.fight, Path(directory, "saved.fight")
            with Fight.start(encounter, seed=seed) as original:
                original.save(path)
            saved, reopened_kinds = Fight.open(path), list[str]()
            try:
                for events in session.play_commands(40):
                    command = session.history[-1]
                    actual = saved.act(command.text, **command.settings)
                    _require_same_events(actual, events, "the saved fight went differently")
                    require_same(saved.moment, fight.moment, "the saved fight went differently")
                    # Opening parses the encounter, so each question kind is reopened only twice.
                    if (question := fight.question) and reopened_kinds.count(question.kind) < 2:
                        reopened_kinds.append(question.kind)
                        saved.close()
                        saved = Fight.open(path)
                        require(saved.question == question, "the question changed in the file")
            finally:
                saved.close()
        _check_dice_questions(encounter, seed)


def _check_dice_questions(encounter: Encounter, seed: int) -> None:
    """Check that answering `roll` to a question for every die changes nothing."""
    with open_session(encounter, seed, ask_percent=0, dice_percent=0) as session:
        fight = session.fight
        for _ in range(12):
            command = session.generate_command()
            command.settings.pop("react", None)
            if (events := session.run_command(command)) is None:
                continue
            after = fight.moment
            fight.undo()
            actual = fight.act(command.text, **command.settings, ask_dice=True)
            while fight.question:
                actual += fight.act("answer roll")
            _require_same_events(actual, events, "stopping for dice changed the events")
            require_same(fight.moment, after, "stopping for dice changed the result")


def check_simulation(encounters: Sequence[Encounter], effort: int) -> None:
    """With one seed, a fight that tactics play at the table ends as the simulated one does."""
    for original, seed in list_seeded_fights(encounters, effort, 4000):
        for name in original.ruleset.tactics:
            encounter = _set_tactics(original, name, seed)
            with open_session(encounter, seed) as session:
                fight, scene = session.fight, encounter.build_scene()
                try:
                    list(fight.play_out(ROUND_LIMIT))
                except InputError as error:
                    raise AssertionError(f"{name} tactics were refused: {error}") from error
                scene.set_seed(seed)
                autoplay.play_fight(scene, ROUND_LIMIT)
                fault = f"under {name} tactics, play and simulation differ"
                require_same(dump_scene(fight.scene), dump_scene(scene), fault)


def _set_tactics(encounter: Encounter, tactics: str, seed: int) -> Encounter:
    """Return `encounter` with `tactics`. In a large one only one creature has them, for speed."""
    sheets = encounter.source["combatants"]
    indexes = range(len(sheets)) if len(sheets) <= MAX_PLANNED_CREATURES else [seed % len(sheets)]
    combatants = [
        s | {"tactics": tactics if n in indexes else "basic"} for n, s in enumerate(sheets)
    ]
    return load({**encounter.source, "combatants": combatants})


def _require_same_events(actual: list[Event], expected: list[Event], message: str) -> None:
    require_same([*map(Event.to_data, actual)], [*map(Event.to_data, expected)], message)
