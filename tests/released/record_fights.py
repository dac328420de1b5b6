"""Records seeded fights under basic tactics, as a checkout of a release plays them.

    python tests/released/record_fights.py CHECKOUT [ENCOUNTER...]

It records each ruleset's example, the generic suite's brawl, and each ENCOUNTER file, into
fights/. A recording that is already there is never replaced.
"""

import argparse
import json
import sys
from pathlib import Path

FOLDER = Path(__file__).with_name("fights")
PLAYED_SEEDS = (1, 2)
SIMULATED_SEEDS = range(1, 16)
LAST_ROUND = 12


def pin_defaults(encounter):
    """The encounter as data that later defaults cannot change."""
    return {
        **encounter.source,
        "options": encounter.options.model_dump(mode="json", by_alias=True),
        "combatants": [
            combatant | {"tactics": "basic"} for combatant in encounter.source["combatants"]
        ],
    }


def iter_records(source):
    """The encounter, then a line for each command and for each simulated fight."""
    import recording

    import fracas

    encounter = fracas.load(source)
    yield source
    for seed in PLAYED_SEEDS:
        before = {}
        for fight, command, dice in recording.commands(encounter, seed):
            after = recording.state(fight)
            changes = {k: v for k, v in after.items() if k not in before or before[k] != v}
            yield ["played", seed, command, dice, fight.moment["draws"], changes]
            before = after
            if fight.decided or fight.scene.table.round > LAST_ROUND:
                break
    for seed in SIMULATED_SEEDS:
        yield ["simulated", seed, recording.simulated(encounter, seed)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("encounters", type=Path, nargs="*")
    args = parser.parse_args()
    sys.path.insert(0, str(args.checkout.resolve() / "src"))
    import fracas
    from fracas.testing.arenas import build_arenas

    if not Path(fracas.__file__).is_relative_to(args.checkout.resolve()):
        parser.error(f"{args.checkout} is not a checkout of Fracas")
    encounters = {
        f"{ruleset}-{name}": encounter
        for ruleset in ("crusade", "dodge-parry", "saga", "startroid")
        for name, encounter in zip(("example", "brawl"), build_arenas(ruleset), strict=True)
    }
    for path in args.encounters:
        encounter = fracas.load(path)
        encounters[f"{encounter.ruleset.name}-{path.stem}"] = encounter
    for name, encounter in encounters.items():
        if not (file := FOLDER / f"{name}.jsonl").exists():
            rows = [
                json.dumps(line, separators=(",", ":"))
                for line in iter_records(pin_defaults(encounter))
            ]
            file.write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
