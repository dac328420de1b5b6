"""Whether one more weapon or ability ever makes `smart` play worse.

It compares generated encounters with and without the addition, on the same seeds. Order search is
off unless `--order-search` is given.
"""

import json
import random
from statistics import fmean

from baseline import RULESETS
from parallel import build_parser, run_tasks

import fracas
from fracas.board import format_square

#: For each ruleset: stock creatures, and additions, each as a sheet's field and a name.
STOCK = {
    "dodge-parry": (
        ["footpad", "gate-warden", "poacher", "halberdier", "fencing-master"],
        {
            "weapons": ["sling", "dagger", "whip", "bolas", "javelin"],
            "specials": ["firebomb", "dread-glare", "frost-grip"],
            "feats": ["rage", "true-aim", "mend"],
        },
    ),
    "saga": (
        ["dock-thug", "trooper", "smuggler", "sharpshooter"],
        {
            "weapons": ["knife", "pocket-pistol", "grenade", "flash-grenade"],
            "powers": ["daze", "wrest"],
            "feats": ["rapid-shot", "second-wind"],
            "items": ["medpac"],
        },
    ),
    "startroid": (
        ["trooper", "breacher", "marksman", "spitter"],
        {
            "weapons": ["knife", "pistol", "grenade", "flamer"],
            "powers": ["patch-up", "ram", "dread-pulse"],
            "gear": ["stim", "shield-belt"],
            "feats": ["rage", "true-aim"],
        },
    ),
    "crusade": (
        ["conscript", "trooper", "zealot"],
        {
            "weapons": ["club", "revolver", "frag", "throwing-knife"],
            "talents": ["first-aid", "witch-bolt", "step-aside"],
        },
    ),
}


def generate_pair(number):
    """Return a name, a mirror match, the same with one addition on one side, and that side."""
    rng = random.Random(number)
    ruleset = RULESETS[number % len(RULESETS)]
    creatures, additions = STOCK[ruleset]
    width = rng.choice((8, 12, 16))
    half = ["".join(rng.choices(".%~#", (30, 2, 1, 1), k=width // 2 - 2)) for _ in range(6)]
    pair = rng.choices(creatures, k=2)
    combatants = [
        {"like": like, "id": f"{side}-{name}", "side": side, "at": format_square((x, y))}
        for side, x in (("one", 0), ("other", width - 1))
        for like, name, y in zip(pair, "ab", (1, 4), strict=True)
    ]
    rows = [f"..{row}{row[::-1]}.." for row in half]
    data = fracas.load({"ruleset": ruleset, "map": {"rows": rows}, "combatants": combatants}).source
    field, addition = rng.choice(
        [
            (field, name)
            for field, names in additions.items()
            for name in names
            if f'"{name}"' not in json.dumps(data["combatants"])
        ]
    )
    richer = [
        sheet | {field: [*sheet.get(field, ()), addition]} if sheet["side"] == "one" else sheet
        for sheet in data["combatants"]
    ]
    return (
        f"{ruleset}, {' and '.join(pair)}, + {addition}",
        data,
        data | {"combatants": richer},
        "one",
    )


def build_sling_pair():
    data = fracas.example("dodge-parry").source
    poorer = [s | {"weapons": []} if s["id"] == "alchemist" else s for s in data["combatants"]]
    return "Toll bridge, + the alchemist's sling", data | {"combatants": poorer}, data, "party"


def compare_pair(number, fights, order_search):
    """Return the name, the change in the side's win rate, and the top of its paired interval."""
    name, poorer, richer, side = generate_pair(number) if number else build_sling_pair()
    result = fracas.compare(
        fracas.load(poorer), fracas.load(richer), fights, order_search=order_search
    )
    return name, result.wins[side].value, result.wins[side].high


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--fights", type=int, default=30, help="for each encounter")
    parser.add_argument("--encounters", type=int, default=40, help="to generate")
    parser.add_argument("--order-search", action="store_true")
    args = parser.parse_args()
    tasks = [
        (number, args.fights if number else 10 * args.fights, args.order_search)
        for number in range(args.encounters + 1)
    ]
    print(f"{'addition':64}{'change':>8}{'at most':>9}")
    changes, worse_count = [], 0
    for name, change, upper_bound in run_tasks(compare_pair, tasks, args.workers):
        changes.append(change)
        worse_count += upper_bound < -0.03
        print(f"{name:64}{change:+8.1%}{upper_bound:+9.1%}")
    print(f"Mean {fmean(changes):+.1%}; worse in {worse_count} of {len(changes)}")


if __name__ == "__main__":
    main()
