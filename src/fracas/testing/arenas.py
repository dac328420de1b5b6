"""The encounters that the suite plays."""

from collections.abc import Iterable, Mapping
from functools import cache
from os import PathLike
from typing import Any

from fracas.api.loading import example, load
from fracas.engine.encounter import Encounter
from fracas.engine.ruleset import load_ruleset
from fracas.files.encounters.loading import load_stock

EncounterSource = Encounter | Mapping[str, Any] | str | PathLike[str]
SCENERY = ("~%.*.=..", "........", ".#+#..%~", "........")


@cache
def build_arenas(ruleset: str) -> tuple[Encounter, ...]:
    names = list(load_stock(load_ruleset(ruleset)).get("creatures", {}))
    return (example(ruleset), _build_brawl(ruleset, names)) if names else (example(ruleset),)


def list_encounters(ruleset: str, sources: Iterable[EncounterSource]) -> list[Encounter]:
    return [*build_arenas(ruleset), *map(load, sources)]


def _build_brawl(ruleset: str, names: list[str]) -> Encounter:
    """Return every stock creature in two adjacent ranks, with each terrain behind one rank.

    They have basic tactics, because the planner is slow to evaluate so many creature types.
    """
    combatants: list[dict[str, Any]] = [
        {"id": f"{name}-{number}", "like": name, "side": ("red", "blue")[number % 2]}
        | {"tactics": "basic"}
        for number, name in enumerate(names if len(names) > 1 else names * 2, 1)
    ]
    data = {"ruleset": ruleset, "name": "Brawl", "combatants": combatants}
    spaces = [sheet.space for sheet in load(data).sheets]
    front, widths = max(spaces) + 1, {"red": 1, "blue": 1}
    for combatant, space in zip(combatants, spaces, strict=True):
        side = combatant["side"]
        combatant["at"] = [widths[side], front if side == "red" else front - space]
        widths[side] += space
    width = max(8, max(widths.values()) + 1)
    rows = ["." * width] * (2 * front) + [row.ljust(width, ".") for row in SCENERY]
    return load(data | {"map": {"rows": "\n".join(rows)}})
