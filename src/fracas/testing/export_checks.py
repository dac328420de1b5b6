"""The check that every export loads again."""

from fracas.engine.state.scene import AnyScene
from fracas.errors import InputError
from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter
from fracas.files.rosters.rows import write_roster
from fracas.testing.session import RandomSession, for_each_session, require_same

_EXPORT_INTERVAL = 15  # commands; loading takes far longer than playing one
#: The keys that a roster omits, so that the next encounter must repeat them.
_SHARED_KEYS = ("ruleset", "options", "define")


# An odd seed enables GM rulings, which reach the most unusual states.
@for_each_session(1, 7001)
def check_exports(session: RandomSession) -> None:
    """A position that play reaches exports to an encounter and to rosters that load."""
    for count, _ in enumerate(session.play_commands(3 * _EXPORT_INTERVAL), 1):
        if count % _EXPORT_INTERVAL == 0:
            _check_encounter_export(session.fight.scene)
    for file_format in ("csv", "xlsx"):
        _check_roster_export(session.fight.scene, file_format)


def _check_encounter_export(scene: AnyScene) -> None:
    try:
        loaded = read_encounter(export_encounter(scene), "exported.yaml").build_scene()
    except InputError as error:
        raise AssertionError(f"the exported encounter does not load: {error}") from error
    expected, actual = ({c.id: [c.hp, c.up] for c in s.creatures.values()} for s in (scene, loaded))
    require_same(actual, expected, "the exported encounter has other creatures")
    require_same(loaded.table.marks, scene.table.marks, "the exported encounter has other marks")


def _check_roster_export(scene: AnyScene, file_format: str) -> None:
    survivors = {c.id: c.hp for c in scene.creatures.values() if c.up and c.side}
    if not survivors:
        return
    shared_fields = {k: v for k, v in scene.encounter.source.items() if k in _SHARED_KEYS}
    name, data = f"exported.{file_format}", write_roster(scene, file_format)
    try:
        loaded_encounter = read_encounter(
            shared_fields | {"roster": name}, "next", attachments={name: data}
        )
    except InputError as error:
        raise AssertionError(f"the exported roster does not load: {error}") from error
    actual = {
        creature.id: creature.hp for creature in loaded_encounter.build_scene().creatures.values()
    }
    require_same(actual, survivors, "the exported roster has other creatures")
