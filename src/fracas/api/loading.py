"""The public functions that load encounters, start fights and query actions."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from fracas.analysis.advice.choices import ChoiceList, list_creature_choices
from fracas.analysis.exact.action_odds import Odds, compute_action_odds
from fracas.api.fight import Fight
from fracas.engine.actions.command_parser import parse_action, parse_creature
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.ruleset import load_ruleset
from fracas.engine.state.scene import AnyScene, React
from fracas.engine.visibility.knowledge import get_visible_creatures
from fracas.errors import InputError
from fracas.files.encounters.carryover import carry_side
from fracas.files.encounters.loading import load_encounter, read_encounter
from fracas.files.fights.database import is_fight_file
lazy from fracas.files.importers.stat_blocks import Imported, read_stat_blocks

#: An encounter, its data, or the path of its file.
EncounterSource = Encounter | Mapping[str, Any] | str | PathLike[str]
#: Also a fight, or the path of its file.
Source = EncounterSource | Fight


def load(source: EncounterSource) -> Encounter:
    """Return the encounter in `source`, which is a path, a mapping or an `Encounter`."""
    if isinstance(source, Encounter):
        return source
    return read_encounter(source) if isinstance(source, Mapping) else load_encounter(Path(source))


def example(ruleset: str) -> Encounter:
    """Return the example encounter of `ruleset`."""
    if (text := load_ruleset(ruleset).read_resource("example.yaml")) is None:
        raise InputError(f"ruleset {ruleset} has no example encounter")
    return read_encounter(text, f"the {ruleset} example")


def import_stat_blocks(ruleset: str, text: str | bytes, side: str | None = None) -> Imported:
    """Parse the stat blocks in `text` into creatures, and list what was skipped or assumed."""
    return read_stat_blocks(load_ruleset(ruleset), text, "the text", side)


def start(
    encounter: EncounterSource,
    path: str | PathLike[str] | None = None,
    *,
    seed: int | None = None,
    dice: Sequence[int] = (),
    carry: Fight | str | PathLike[str] | None = None,
    side: str | None = None,
    rest: bool = False,
    without: Collection[str] = (),
) -> Fight:
    """Start a fight and roll initiative, in a new file at `path` or else in memory.

    `carry` is an earlier fight to bring `side` from; see `carried`.
    """
    if carry is not None and side is not None:
        encounter = carried(encounter, carry, side, rest=rest, without=without)
    elif carry is not None:
        raise InputError("--carry requires --side, as in --side party")
    elif side is not None or rest or without:
        raise InputError("--side, --rest and --without require --carry")
    return Fight.start(load(encounter), path, seed=seed, dice=dice)


def carried(
    encounter: EncounterSource,
    fight: Fight | str | PathLike[str],
    side: str,
    *,
    rest: bool = False,
    without: Collection[str] = (),
) -> Encounter:
    """Return `encounter` with `side` from `fight`, including fallen and fled creatures.

    `rest` applies a rest in between. The ids in `without` are excluded.
    """
    if not isinstance(fight, Fight):
        with Fight.open(fight) as opened_fight:
            return carried(encounter, opened_fight, side, rest=rest, without=without)
    if question := fight.question:
        raise InputError(f"the earlier fight is waiting for an answer: {question.prompt}")
    return carry_side(load(encounter), fight.copy_scene_with_removed(), side, rest, without)


def open_fight(path: str | PathLike[str]) -> Fight:
    return Fight.open(path)


def load_scene(source: Source) -> AnyScene:
    """Return a fight's current scene, or an encounter's before initiative. It is read-only."""
    if isinstance(source, Fight):
        return source.scene
    if isinstance(source, str | PathLike) and is_fight_file(Path(source)):
        with Fight.open(source) as fight:
            return fight.scene
    return load(source).build_scene()


def odds(source: Source, action: str, *, react: React = "auto", force: bool = False) -> Odds:
    """Return the exact odds of `action`, as if the actor's turn had just begun."""
    scene = load_scene(source)
    return compute_action_odds(scene, parse_action(scene, action), react=react, force=force)


def choices(source: Source, actor: str, *, side: str | None = None) -> ChoiceList:
    """Return the choices of `actor` on its current square, as if its turn had just begun.

    With `side`, `actor` must be on that side, and what is hidden from it is ignored.
    """
    scene, side = load_scene(source), side and slugify_name(side)
    creature = parse_creature(get_visible_creatures(scene, side), actor)
    if side is not None and creature.side != side:
        raise InputError(f"{creature.name} is not on the side {side[:80]!r}")
    return list_creature_choices(scene, creature, side)
