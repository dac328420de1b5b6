"""Are Strength and Dexterity equally valuable in dodge-parry's defence? Prints the study's tables.

python examples/study/defence.py
"""

from pathlib import Path

import fracas

SPARRING = fracas.load(Path(__file__).with_name("sparring.yaml")).source
DODGE = [{"to": "dodge", "value": 1, "type": "competence", "source": "dodge"}]
# A buckler and this dodge bonus are both +1, and neither bars finesse.
KITS = {
    "nothing": {},
    "shield": {"shield": "buckler"},
    "dodge bonus": {"bonuses": DODGE},
    "both": {"shield": "buckler", "bonuses": DODGE},
    "both, but off-guard": {"shield": "buckler", "bonuses": DODGE, "conditions": ["off-guard"]},
}
THREATS = ("red attack blue", "red maneuver blue kind=trip")
POINTS = 3


def sparring(red, blue):
    first, second = SPARRING["combatants"]
    return SPARRING | {"combatants": [first | red, second | blue]}


def hits(kit, ability, threat):
    """The chance that blue is hit without the ability, and with it."""
    cells = fracas.sweep(sparring({}, kit), {f"blue.{ability}": [0, POINTS]}, threat).cells
    return [cell.result.targets["blue"].hit for cell in cells]


def duel(kit):
    """The chance that Strength beats Dexterity, when each is as likely to strike first."""
    fight = sparring(kit | {"str": POINTS}, kit | {"dex": POINTS})
    cells = fracas.sweep(fight, {"red.initiative": [0, 2]}, exact=True).cells
    assert all(cell.result.exact for cell in cells)
    return sum(cell.result.wins["red"] for cell in cells) / len(cells)


def table(headings, rows):
    lines = [headings, ["---", *["--:"] * (len(headings) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables():
    for threat in THREATS:
        rows = []
        for name, kit in KITS.items():
            (plain, strong), (_, deft) = hits(kit, "str", threat), hits(kit, "dex", threat)
            rows.append([name, *(f"{float(chance):.0%}" for chance in (plain, strong, deft))])
        yield table(["kit", "neither", f"Strength +{POINTS}", f"Dexterity +{POINTS}"], rows)
    on_guard = {name: kit for name, kit in KITS.items() if "conditions" not in kit}
    rows = [[name, f"{duel(kit):.1%}"] for name, kit in on_guard.items()]
    yield table(["kit, on both", "Strength wins"], rows)


if __name__ == "__main__":
    print(*tables(), sep="\n\n")
