"""How `smart` plays the encounters in benchmarks/tactics, each of which tests one skill.

A win rate is given for the planner alone, for the default (with order search), and for a scripted
policy that is known to be good, where there is one.
"""

from functools import partial
from operator import call
from pathlib import Path

from baseline import list_adventure_paths
from paired_fights import format_estimate
from parallel import build_parser, run_tasks

import fracas
from fracas.board import format_square

INPUTS = Path(__file__).parent / "tactics"

# Scripted policies


def shoot_and_retreat(scene, actor):
    """Shoot, then move to a square beyond the enemy's charge, as near the centre as possible."""
    enemy, board = scene.enemies(actor)[0], scene.board
    if "standard" in actor.actions:
        return f"{actor.id} attack {enemy.id}"
    if "move" not in actor.actions:
        return None

    def compute_distance(square, other):
        return abs(square[0] - other[0]) + abs(square[1] - other[1])

    def score_square(square):
        gap = max(abs(square[0] - enemy.at[0]), abs(square[1] - enemy.at[1]))
        return min(gap, 7), -compute_distance(square, (board.width // 2, board.height // 2))

    squares = [(x, y) for x in range(board.width) for y in range(board.height)]
    reachable = [s for s in squares if compute_distance(s, actor.at) <= actor.sheet.speed]
    best = max(reachable, key=score_square)
    return None if best == actor.at else f"{actor.id} move {format_square(best)}"


def use_frenzy_first(scene, actor):
    can_use = "frenzied" not in actor.conditions and len(actor.actions) >= 2
    return f"{actor.id} use frenzy" if can_use else "smart"


def use_last_stand_when_hurt(scene, actor):
    can_use = actor.hp <= actor.sheet.hp / 2 and "attack" in actor.actions
    return f"{actor.id} use last-stand {scene.enemies(actor)[0].id}" if can_use else "smart"


#: By file stem, the side that is measured and its scripted policy.
WIN_RATE_CASES = {
    "kite-pistol": ("red", shoot_and_retreat),
    "frenzy": ("p", use_frenzy_first),
    "last-stand": ("x", use_last_stand_when_hurt),
    "kite": ("party", None),
    "hinder-a": ("party", None),
    "hinder-b": ("party", None),
    "knife-none": ("guard", None),
    "knife": ("guard", None),
}

# Measurements. Each returns its row.


def measure_win_rates(name, fights):
    side, policy = WIN_RATE_CASES[name]
    simulate = partial(fracas.simulate, INPUTS / f"{name}.yaml", fights)
    default = simulate()
    results = {"planner": simulate(order_search=False), "default": default}
    if policy:
        results["scripted"] = simulate(tactics={side: policy}, order_search=False)
    rates = ", ".join(f"{label} {result.wins[side]:.1%}" for label, result in results.items())
    return f"{name:14}{side} wins: {rates}; adopted {dict(default.adopted_orders) or 'nothing'}"


def compare_frenzy(fights):
    encounter = fracas.load(INPUTS / "frenzy.yaml")
    sheets = [sheet | {"talents": []} for sheet in encounter.source["combatants"]]
    without = fracas.load(encounter.source | {"combatants": sheets})
    change = fracas.compare(without, encounter, fights).wins["p"]
    return f"{'frenzy':14}compare values the talent at {format_estimate(change, '+.1%')}"


def describe_gunner_advice():
    advice = fracas.advise(INPUTS / "gunner.yaml", "g")
    lines = [f"{'gunner':14}the attack with the most damage is {advice.choices[0].action!r}"]
    for rank, plan in enumerate(advice.plans, 1):
        lines.append(f"{'':14}plan {rank}: {', then '.join(plan.actions)}")
    return "\n".join(lines)


def count_knock_downs(path, fights):
    rows = []
    for label, order_search in (("planner", False), ("default", True)):
        result = fracas.simulate(path, fights, order_search=order_search)
        count = sum(
            uses
            for record in result.combatants.values()
            for name, uses in record.used.items()
            if "knock" in name.casefold() and "reaction" not in name
        )
        rows.append(f"{label} {count:.1f} Knock-Downs and {result.mean_rounds:.1f} rounds")
    return f"{path.stem:14}a fight: {'; '.join(rows)}"


def count_idle_turns(fights):
    """Count the turns in idle.yaml in which a creature that can act takes no action."""
    idle = turns = 0
    for seed in range(fights):
        fight = fracas.start(INPUTS / "idle.yaml", seed=seed)
        while not fight.state()["winner"] and fight.scene.table.round < 30:
            able = fight.scene.creatures[fight.scene.table.turn].threatens
            before = len(fight.log())
            fight.auto()
            verbs = {entry.command.split()[1] for entry in fight.log()[before:]}
            turns += able
            idle += able and verbs <= {"begin", "end"}
    return f"{'idle':14}{idle} of {turns} turns are idle"


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--fights", type=int, default=400, help="for each win rate")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the rows to run")
    args = parser.parse_args()
    small_count = max(1, args.fights // 20)
    knock_down_paths = [INPUTS / "knock-down.yaml", *list_adventure_paths(["crusade"], [3])]
    tasks = [
        *((name, measure_win_rates, name, args.fights) for name in WIN_RATE_CASES),
        ("frenzy", compare_frenzy, args.fights),
        ("gunner", describe_gunner_advice),
        ("idle", count_idle_turns, small_count),
        *((path.stem, count_knock_downs, path, small_count) for path in knock_down_paths),
    ]
    names = [name for name, *_ in tasks]
    if unknown := set(args.only or ()) - set(names):
        parser.error(f"there is no row {min(unknown)!r}; choose from {', '.join(sorted({*names}))}")
    selected = [task for name, *task in tasks if name in (args.only or names)]
    for row in run_tasks(call, selected, args.workers):
        print(row)


if __name__ == "__main__":
    main()
