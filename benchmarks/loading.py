"""Loading a roster of 200 creatures beside one of 20, and one of 2,000 beside that.

python benchmarks/loading.py
"""

import json
from functools import partial
from time import process_time

from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter
from fracas.files.rosters.rows import write_roster

SIZES = (20, 200, 2_000)
ROUNDS = 5


def build_loaders(size):
    """Return, by format, a function that loads `size` different creatures."""
    combatants = [
        {
            "name": f"Soldier {n}",
            "side": ("red", "blue")[n % 2],
            "hp": 10 + n % 30,
            "str": n % 5,
            "armor": "light",
            "saves": {"reflex": n % 4},
            "weapons": [
                {"id": "sword", "damage": f"1d8+{n % 3}"},
                {"id": "bow", "kind": "ranged", "damage": "1d6", "increment": 10},
            ],
        }
        for n in range(size)
    ]
    encounter = read_encounter({"ruleset": "dodge-parry", "combatants": combatants})
    scene = encounter.build_scene()
    with_roster = partial(read_encounter, {"ruleset": "dodge-parry", "roster": "roster"})
    return {
        "CSV": partial(with_roster, attachments={"roster": write_roster(scene, "csv")}),
        "XLSX": partial(with_roster, attachments={"roster": write_roster(scene, "xlsx")}),
        "YAML": partial(read_encounter, export_encounter(scene)),
        "JSON": partial(read_encounter, json.dumps(encounter.source)),
        "source": partial(read_encounter, encounter.source),
    }


def main():
    loaders = {size: build_loaders(size) for size in SIZES}
    print(f"{'ms':8}" + "".join(f"{size:>9,}" for size in SIZES) + "   ten times the creatures")
    for format_name in loaders[SIZES[0]]:
        best = dict.fromkeys(SIZES, float("inf"))
        for _ in range(ROUNDS):
            for size in SIZES:
                start = process_time()
                encounter = loaders[size][format_name]()
                best[size] = min(best[size], process_time() - start)
                assert len(encounter.sheets) == size
                del encounter
        small, medium, large = best.values()
        times = "".join(f"{seconds * 1000:9.1f}" for seconds in best.values())
        print(f"{format_name:8}{times}   {medium / small:.1f}× then {large / medium:.1f}×")


if __name__ == "__main__":
    main()
