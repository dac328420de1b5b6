"""Mirror matches: one side of an example against its own reflection, on a symmetric map.

For closer figures than the test's: python tests/analysis/mirror.py [FIGHTS] [RULESET...]
"""

import sys

import fracas
from fracas.board import format_square, parse_square
from fracas.engine.ruleset import list_ruleset_names


def mirror_encounter(data, side):
    """An encounter's data, with the sides `one` and `other`."""
    rows = data["map"]["rows"]
    width = len(rows[0])
    own = [sheet for sheet in data["combatants"] if sheet.get("side") == side]
    half = width // 2
    if parse_square(own[0]["at"])[0] >= half:
        rows = [row[half:][::-1] + row[half:] for row in rows]
    else:
        rows = [row[:half] + row[:half][::-1] for row in rows]

    def reflect_sheet(sheet):
        x, y = parse_square(sheet["at"])
        at = format_square((width - x - sheet.get("space", 1), y))
        return sheet | {"id": f"other-{sheet['id']}", "side": "other", "at": at}

    combatants = [sheet | {"side": "one"} for sheet in own] + [*map(reflect_sheet, own)]
    return data | {"map": data["map"] | {"rows": rows}, "combatants": combatants}


def measure_smart_win_rate(encounter, side, fights):
    """Smart takes each end in turn, so that the order of the file favours neither."""
    match = fracas.load(mirror_encounter(encounter.source, side))
    return sum(
        fracas.simulate(match, fights // 2, tactics={"*": "basic", end: "smart"}).wins[end] / 2
        for end in ("one", "other")
    )


if __name__ == "__main__":
    fights = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for name in sys.argv[2:] or list_ruleset_names():
        example = fracas.example(name)
        rates = (
            f"{side} {measure_smart_win_rate(example, side, fights):.0%}" for side in example.sides
        )
        print(f"{example.name}: {', '.join(rates)}", flush=True)
