"""The index of a large fight, and simulation's other short cuts, change nothing but speed."""

from math import dist, sqrt
from random import Random

import pytest

import fracas
from fracas.analysis.simulation import simulated_scene, spec
from fracas.board import TERRAIN, format_square, list_squares, parse_square
from fracas.board.limits import MAX_SIDE
from fracas.engine.state.totals import Totals
from fracas.tactics import basic


def stack_example(ruleset, copies):
    """The example's map and creatures, repeated down one field."""
    data = fracas.example(ruleset).source
    rows, creatures = data["map"]["rows"], []
    for copy in range(copies):
        for sheet in data["combatants"]:
            x, y = parse_square(sheet["at"])
            at = format_square((x, y + copy * len(rows)))
            creatures.append(sheet | {"id": f"{sheet['id']}-{copy}", "at": at})
    return fracas.load(
        data | {"map": data["map"] | {"rows": rows * copies}, "combatants": creatures}
    )


@pytest.mark.parametrize("ruleset", ["dodge-parry", "saga", "startroid", "crusade"])
def test_a_fight_goes_the_same_way_with_the_index(ruleset, monkeypatch):
    encounter, ends = stack_example(ruleset, 4), {}
    styles = dict.fromkeys(encounter.build_scene().creatures, "basic")
    monkeypatch.setattr(basic, "SPATIAL_INDEX_THRESHOLD", 1)
    for many in (1, 10**6):
        monkeypatch.setattr(simulated_scene, "MIN_INDEXED_CREATURES", many)
        totals = Totals()
        scene = spec.SimulationSpec(encounter, tactics_specs=styles).run_fight(0, listener=totals)
        state = [(c.id, c.at, c.hp, c.effects) for c in scene.creatures.values()]
        ends[scene.spatial_index is not None] = totals.attacks, scene.table.round, state
    assert ends[True] == ends[False]


def test_the_index_follows_creatures_that_are_put_anywhere(monkeypatch):
    monkeypatch.setattr(simulated_scene, "MIN_INDEXED_CREATURES", 1)
    scene, random = spec.SimulationSpec(stack_example("dodge-parry", 10)).build_scene(0), Random(1)
    everybody, left_out = list(scene.creatures.values()), 0
    for _ in range(300):
        random.choice(everybody).at = random.randrange(40), random.randrange(40)
        (x, y), squares = (random.randrange(40), random.randrange(40)), random.randrange(8)
        near = [
            creature
            for creature in everybody
            if any(
                max(abs(i - x), abs(j - y)) <= squares
                for i, j in list_squares(creature.at, creature.space)
            )
        ]
        result = list(scene.around((x, y), squares))
        assert [item for item in result if item in near] == near
        left_out += len(everybody) - len(result)
    assert left_out


def test_a_creature_that_a_rule_adds_is_found(monkeypatch):
    monkeypatch.setattr(simulated_scene, "MIN_INDEXED_CREATURES", 1)
    scene = spec.SimulationSpec(stack_example("dodge-parry", 10)).build_scene(0)
    scene.creatures["double"] = double = next(iter(scene.copy().creatures.values()))
    assert double in scene.around(double.at, 0)


def test_a_simulated_board_follows_a_change_to_the_map():
    scene, square = spec.SimulationSpec(stack_example("dodge-parry", 1)).build_scene(0), (2, 2)
    assert scene.board.can_fit(square)
    scene.table.layout = scene.table.layout.paint_square(square, TERRAIN["#"])
    assert not scene.board.can_fit(square)
    assert not scene.copy().board.can_fit(square)


def test_equal_distances_tie_on_the_largest_map():
    """Tactics order enemies by `math.dist`, and count on ties to keep file order."""
    offsets = ((x, y) for x in range(MAX_SIDE) for y in range(x + 1))
    assert all(
        dist((0, 0), (x, y)) == dist((y, x), (0, 0)) == sqrt(x * x + y * y) for x, y in offsets
    )
