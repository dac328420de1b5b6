import json
from io import BytesIO
from random import Random

import pytest
from PIL import Image

import fracas
from fracas.board import Terrain
from fracas.engine.model.state import Effect, Until
from fracas.engine.ruleset import list_ruleset_names
from fracas.engine.state.codec import write_fields
from fracas.files.encounters.editable import read_data, read_editable_data
from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter


def get_lasting_state(scene):
    renewed = {"initiative": None, "actions": None, "effects": None}
    return {
        name: (write_fields(creature) | renewed, set(creature.effects))
        for name, creature in scene.creatures.items()
    }


@pytest.mark.parametrize("name", list_ruleset_names())
def test_a_fight_in_progress_starts_again_where_it_stood(name, bloodied):
    scene = bloodied(name)
    assert get_lasting_state(
        read_encounter(export_encounter(scene)).build_scene()
    ) == get_lasting_state(scene)


def start_exported_fight(fight, change=str):
    return fracas.start(read_encounter(change(export_encounter(fight.scene))), seed=2)


def get_turn_state(fight):
    table = fight.scene.table
    actions = {name: creature.actions for name, creature in fight.scene.creatures.items()}
    return table.order, table.waiting, table.turn, table.begun, table.marks, actions


@pytest.mark.parametrize("name", list_ruleset_names())
def test_turn_order_and_the_turn_under_way_are_kept(name):
    encounter = fracas.example(name)
    sheets = [sheet | {"tactics": "basic"} for sheet in encounter.source["combatants"]]
    fight = fracas.start({**encounter.source, "combatants": sheets}, seed=1)
    for _ in range(25):
        fight.act(fight.suggest())
    assert get_turn_state(start_exported_fight(fight)) == get_turn_state(fight)


def test_dropped_weapon_and_timed_terrain_are_kept():
    smoke = {"action": {"effects": [{"terrain": {"kind": "smoke", "rounds": 1}}]}}
    frail = {"triggers": [{"on": "fight-start", "effects": [{"damage": 1}]}]}
    sheets = [
        {"id": "a", "side": "x", "at": "A1", "initiative": 9, "feats": ["smoke", "frail"]},
        {"id": "b", "side": "y", "at": "D1", "initiative": 1, "weapons": ["lasgun"]},
    ]
    data = {
        "ruleset": "crusade",
        "define": {"feats": {"smoke": smoke, "frail": frail}},
        "combatants": [sheet | {"hp": 9} for sheet in sheets],
    }
    fight = fracas.start(data, seed=1)
    for command in ("a end", "b end", "a use smoke", "a end", "b drop"):
        fight.act(command)
    resumed = start_exported_fight(fight)
    assert [mark.label for mark in resumed.scene.table.marks] == ["lasgun"]
    assert resumed.scene.creatures["a"].hp == 8
    assert resumed.scene.board.get_terrain((0, 0)).name == "smoke"
    resumed.act("b end")
    assert resumed.scene.board.get_terrain((0, 0)).name == "floor"


def test_creature_added_to_an_export_joins_the_order():
    sheets = [{"id": "a", "side": "x", "initiative": 9}, {"id": "b", "side": "y", "initiative": 1}]
    fight = fracas.start({"ruleset": "saga", "combatants": [s | {"hp": 9} for s in sheets]})
    fight.act("a end")
    newcomer = "combatants:\n  - {id: c, side: x, hp: 9, initiative: 5}\n"
    resumed = start_exported_fight(fight, lambda text: text.replace("combatants:\n", newcomer))
    assert resumed.scene.table.order == ("a", "c", "b")
    assert resumed.scene.table.waiting == ("b", "c")


@pytest.mark.parametrize(("side", "is_scaled_down"), [(200, False), (1600, True)])
def test_map_picture_is_kept(side, is_scaled_down, tmp_path):
    noise = Image.frombytes("RGB", (side, side), Random(0).randbytes(3 * side * side))
    noise.paste((200, 0, 0), (0, 0, side // 4, side // 4))
    noise.save(tmp_path / "floor.png", compress_level=0)
    sheets = "combatants: [{id: a, side: x, hp: 9}]"
    (tmp_path / "a.yaml").write_text(
        f"ruleset: saga\nmap: {{picture: floor.png, size: [4, 4]}}\n{sheets}"
    )
    fight = fracas.start(tmp_path / "a.yaml")
    text = export_encounter(fight.scene, fight.picture)
    for exported in (
        read_encounter(text),
        read_data(read_editable_data(text, "b.yaml", None), None),
    ):
        picture = Image.open(BytesIO(exported.picture[0]))
        assert (picture.width < side) == is_scaled_down
        corner = picture.getpixel((picture.width // 8, picture.height // 8))
        assert corner == pytest.approx((200, 0, 0), abs=3)


def test_paint_doors_and_conditions(read):
    cave = {
        "resolution": {"map_size": {"x": 4, "y": 2}},
        "portals": [{"bounds": [{"x": 2.125, "y": 0}, {"x": 2.125, "y": 1}], "closed": True}],
    }
    scene = read(
        """
        map: {file: c.uvtt, rows: '.+^', legend: {^: {height: 2}}}
        combatants:
          - {name: 'no', side: x, hp: 9, at: A1, conditions: [slowed]}
          - {id: gone, side: y, hp: 9}
        """,
        c_uvtt=json.dumps(cave),
    ).build_scene()
    layout = scene.table.layout.paint_square((3, 1), Terrain("smoke", dark=True))
    for door in scene.board.doors:
        layout = layout.toggle(door.id)
    scene.table.layout = layout
    creature = scene.creatures["no"]
    creature.at, creature.hidden = (1, 0), True
    lasting = Effect("prone"), Effect("staggered", Until("no", "end", 2))
    creature.set_effects((*lasting, Effect("off-guard", Until("gone", "start"))))
    del scene.creatures["gone"]

    text = export_encounter(scene)
    after = read_encounter(text).build_scene()
    (creature,) = after.creatures.values()
    assert "conditions: [prone]" in text
    assert (creature.at, creature.hidden, set(creature.effects)) == ((1, 0), True, set(lasting))
    assert after.board.get_terrain((3, 1)) == Terrain("smoke", dark=True)
    assert after.board.get_terrain((2, 0)).height == 2
    assert [after.board.is_open(door.id) for door in after.board.doors] == [True, True]
