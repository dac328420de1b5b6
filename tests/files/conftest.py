import textwrap

import pytest

from fracas.engine.ruleset import load_ruleset
from fracas.engine.turns.autoplay import play_fight
from fracas.errors import FileError
from fracas.files.encounters import templates
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.stock_abilities import load_stock_abilities

CATALOG = """
weapons:
  spear: {damage: 1d8, increment: 4, traits: [thrown]}
  short-bow: {kind: ranged, damage: 1d6, hands: 2}
creatures:
  goblin: {name: Cave goblin, hp: 7, dex: 2, saves: {reflex: 3, will: -1}, weapons: [spear]}
"""


@pytest.fixture
def catalog(monkeypatch):
    """Calling it replaces dodge-parry's stock, which starts as CATALOG."""

    def set_catalog(text):
        monkeypatch.setattr(type(load_ruleset("dodge-parry")), "read_resource", lambda *_: text)
        clear_caches()

    def clear_caches():
        templates.load_catalog_entries.cache_clear()
        load_stock_abilities.cache_clear()

    set_catalog(CATALOG)
    yield set_catalog
    clear_caches()


@pytest.fixture
def read():
    """Reads a dodge-parry encounter. The text starts on line 2."""

    def read_text(text, **files):
        attachments = {
            name.replace("_", "."): data
            if isinstance(data, bytes)
            else textwrap.dedent(data).encode()
            for name, data in files.items()
        }
        text = "ruleset: dodge-parry\n" + textwrap.dedent(text).lstrip("\n")
        return read_encounter(text, "fight.yaml", attachments=attachments)

    return read_text


@pytest.fixture
def faults(read):
    def list_faults(text, **files):
        with pytest.raises(FileError) as caught:
            read(text, **files)
        return [str(fault) for fault in caught.value.faults]

    return list_faults


@pytest.fixture
def bloodied():
    """A ruleset's example after four rounds of tactics."""

    def build_wounded_scene(name):
        scene = read_encounter(load_ruleset(name).read_resource("example.yaml")).build_scene()
        scene.set_seed(1)
        scene.tactics = dict.fromkeys(scene.creatures, scene.encounter.get_tactics("basic"))
        play_fight(scene, 4)
        assert any(creature.hp < creature.sheet.hp for creature in scene.creatures.values())
        return scene

    return build_wounded_scene
