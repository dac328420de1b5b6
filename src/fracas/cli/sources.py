"""Resolves a command's FILE argument to an encounter or a fight."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from fracas.api.fight import Fight
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.ruleset import list_ruleset_names
from fracas.engine.session.view import build_view
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.errors import InputError, format_suggestion
from fracas.files.encounters.loading import load_encounter
from fracas.files.fights.database import SUFFIX, is_fight_file
lazy from fracas.api.loading import example


def load_source(file: Path, *, strict: bool = True) -> Encounter | Fight:
    """Return the fight or encounter in `file`, or the example of the ruleset of that name.

    An existing file takes precedence. `strict` is as for `read_encounter`.
    """
    if is_fight_file(file) or file.suffix.casefold() == SUFFIX:
        return Fight.open(file)
    if (name := str(file).casefold()) in list_ruleset_names() and not file.is_file():
        return example(name)
    if name.replace("-", "").isalpha() and not file.exists():
        hint = format_suggestion(name, list_ruleset_names())
        raise InputError(f"there is no file or ruleset {name!r}{hint}")
    return load_encounter(file, strict=strict)


def load_source_encounter(file: Path) -> Encounter:
    """Return the encounter in `file`, or for a fight the one that it started from."""
    with open_source(file) as source:
        return source.encounter if isinstance(source, Fight) else source


@contextmanager
def open_source(file: Path) -> Iterator[Encounter | Fight]:
    source = load_source(file)
    try:
        yield source
    finally:
        if isinstance(source, Fight):
            source.close()


class LoadedState(NamedTuple):
    """A scene, and its `state` as JSON for `side`. Only what is in `state` may be shown."""

    scene: AnyScene
    state: dict[str, Any]
    side: str | None


def load_state(source: Encounter | Fight, side: str | None = None) -> LoadedState:
    if isinstance(source, Fight):
        with source.held():
            scene, side = source.scene, source.resolve_side(side)
            known_scene = scene if scene.fog is None else build_known_scene(scene, side)
            return LoadedState(known_scene, source.state(side), side)
    scene, side = source.build_scene(), resolve_side(source, side)
    return LoadedState(scene, build_view(scene, None, side), side)


def resolve_side(encounter: Encounter, side: str | None) -> str | None:
    if side is not None and slugify_name(side) not in encounter.sides:
        hint = format_suggestion(side, encounter.sides)
        raise InputError(f"there is no side {side[:80]!r}{hint}")
    return side and slugify_name(side)
