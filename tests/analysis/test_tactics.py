"""The built-in tactics find their enemy, and smart is worth its name."""

import json
from pathlib import Path

import pytest
from analysis.arena import build_arena, build_creature, list_first_creatures
from analysis.mirror import measure_smart_win_rate

import fracas
from fracas.board import Layout, format_square
from fracas.engine.ruleset import list_ruleset_names
from fracas.files.encounters.loading import read_encounter

MAPS = Path(__file__).parents[3] / "shared" / "maps"
#: `a` and `b` stand where the letters are.
MAZES = {
    "wall": ["a.#.b", "..#..", "..#..", "....."],
    "pocket": [".......", ".####..", "..a.#.b", ".####..", "......."],
    "door": ["a.#..", "..+..", "..#.b"],
    "two doors": ["a#.#b", ".+.+.", ".#.#."],
    "forcefield": ["a.=.b", "..=..", "....."],
    "smoke": ["a.***.b", "..***..", "..***.."],
    "spiral": ["a......", "######.", "....b#.", ".#####.", "......."],
}


@pytest.mark.parametrize("maze", MAZES)
@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_nobody_is_stuck_on_a_character_map(ruleset, maze):
    rows = MAZES[maze]
    at = {char: [x, y] for y, row in enumerate(rows) for x, char in enumerate(row)}
    combatants = [
        s | {"at": at[char]} for s, char in zip(list_first_creatures(ruleset), "ab", strict=False)
    ]
    ground = [row.replace("a", ".").replace("b", ".") for row in rows]
    fight = fracas.load({"ruleset": ruleset, "map": {"rows": ground}, "combatants": combatants})
    for tactics in fight.ruleset.tactics:
        assert fracas.simulate(fight, 4, tactics=tactics).stalemate == 0, tactics


@pytest.mark.parametrize("tactics", ["basic", "smart"])
def test_a_queue_gets_through_one_door(tactics):
    queue = build_creature("red", ["A1", "A2", "A3", "B2"], count=4, hp=3, damage="1d4")
    guards = build_creature("blue", ["E1", "E3", "D2"], count=3, hp=4, damage="1d4")
    fight = build_arena(queue, guards, map={"rows": ["..#..", "..+..", "..#.."]})
    assert fracas.simulate(fight, 30, tactics=tactics).stalemate == 0


@pytest.mark.parametrize("ends", [(0, 1), (0.5, 1.5)], ids=["on the grid", "across two rows"])
@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_enemies_face_to_face_across_a_thin_door_open_it(ruleset, ends):
    def list_wall_points(*rows):
        return [{"x": 1, "y": y} for y in rows]

    plan = {
        "resolution": {"map_size": {"x": 2, "y": 2}},
        "line_of_sight": [list_wall_points(0, ends[0]), list_wall_points(ends[1], 2)],
        "portals": [{"bounds": list_wall_points(*ends), "closed": True}],
    }
    pair = [
        s | {"at": at} for s, at in zip(list_first_creatures(ruleset), ("A1", "B1"), strict=False)
    ]
    data = {"ruleset": ruleset, "map": {"file": "plan.uvtt"}, "combatants": pair}
    fight = read_encounter(data, attachments={"plan.uvtt": json.dumps(plan).encode()})
    for tactics in fight.ruleset.tactics:
        assert fracas.simulate(fight, 2, tactics=tactics).stalemate == 0, tactics


@pytest.mark.skipif(not MAPS.is_dir(), reason="the real maps are not beside the repository")
@pytest.mark.parametrize("name", ["godot-test", "headmaster", "red-tower", "uvtt2fgu-sample"])
def test_nobody_is_stuck_on_a_real_map(name):
    """One walks to another who stands still, from each door to the farthest square and back."""
    unplaced = [
        build_creature("red", None, attack=9),
        build_creature("blue", None, speed=0, weapons=[]),
    ]
    data = build_arena(*unplaced, map={"file": f"{name}.dd2vtt"})
    encounter = read_encounter(data, directory=MAPS)
    board = encounter.board
    opened = board.under(Layout(frozenset(door.id for door in board.doors if not door.window)))
    squares = [(x, y) for y in range(board.height) for x in range(board.width)]
    starts = [square for square in squares if board.list_doors_beside(square)][::8]
    for start in [encounter.sheets[0].at, *starts]:
        ways = opened.compute_reachable(start, 10_000)
        if (far := max(ways, key=ways.get)) == start:
            continue
        for ends in ((start, far), (far, start)):
            placed = [s | {"at": format_square(at)} for s, at in zip(unplaced, ends, strict=True)]
            fight = fracas.load(encounter.source | {"combatants": placed})
            for tactics in ("basic", "smart"):
                assert fracas.simulate(fight, 1, tactics=tactics).wins["red"] == 1, (ends, tactics)


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_smart_beats_basic_in_mirror_matches(ruleset):
    example = fracas.example(ruleset)
    rates = [measure_smart_win_rate(example, side, 60) for side in example.sides]
    assert sum(rates) / len(rates) >= 0.6, rates
