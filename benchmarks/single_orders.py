"""Whether one more order still improves on the default tactics, in generated encounters.

For each side it tries every single order on top of those that order search adopted. It lists the
orders itself, so that it can find what the search omits. Successive halving on paired seeds selects
the best one, and fresh seeds estimate its gain in win rate. A gain above 5 points is measured again
on more fresh seeds. It is a failure if the lower bound of that 95% interval is above 5 points.
"""

import re
import sys
from dataclasses import replace
from functools import cache
from itertools import count, islice
from statistics import fmean

from encounter_generator import SIDES, generate_encounter
from paired_fights import FightOutcome, estimate_sample_mean, format_estimate, play_fight
from parallel import build_parser, run_tasks

import fracas
from fracas.engine.model.fields import slugify_name

MIN_GAIN = 0.05
#: These fights are short, so a longer one is a stalemate, and only wastes time.
ROUND_LIMIT = 30
#: The fights that show which choices the default tactics take.
USAGE_FIGHT_COUNT = 20
MOVEMENT_ORDERS = ("movement:hold", "movement:keep-distance", "movement:advance")


def list_order_words(choice_names):
    """Return the words that name each choice and each of its modes in an order."""
    parts = (*name.removesuffix(" (reaction)").split(",") for name in choice_names)
    return sorted({slugify_name(re.sub(r"\W+", " ", part)) for part in parts} - {""})


def list_orders(result, side):
    """Return each order that could change how `side` played in `result`."""
    records = [record for record in result.combatants.values() if record.side == side]
    enemy_ids = [name for name, record in result.combatants.items() if record.side != side]
    used = list_order_words([*record.used for record in records])
    unused = list_order_words([*record.unused for record in records])
    limited = list_order_words(
        name
        for record in records
        for name, supply in record.supplies.items()
        if supply.mean_left < supply.start and (supply.kind != "ammunition" or supply.start <= 2)
    )
    return [
        *(f"prefer:{word}" for word in sorted({*used, *unused})),
        *(f"never:{word}" for word in used),
        *(f"conserve:{word}" for word in limited),
        *(f"focus:{name}" for name in enemy_ids if len(enemy_ids) > 1),
        *MOVEMENT_ORDERS,
    ]


def add_order(orders, new_order):
    """Return `orders` with `new_order`, and without those that contradict it."""
    kind, word = new_order.split(":")
    exclusive_prefix = f"{kind}:" if kind in ("movement", "focus") else ()
    kept = [o for o in orders if not (o.endswith(f":{word}") or o.startswith(exclusive_prefix))]
    return [*kept, new_order]


class OrderTrials:
    """Plays one side's fights with and without a further order, each at most once."""

    def __init__(self, spec, side):
        self.spec, self.side = spec, side
        self.build_spec = cache(self.build_spec)
        self.play_fight = cache(self.play_fight)

    def build_spec(self, order):
        adopted = dict(self.spec.adopted_orders)
        for name, creature in self.spec.start.creatures.items():
            if order and creature.side == self.side:
                adopted[name] = add_order(adopted.get(name, ()), order)
        return replace(self.spec, adopted_orders=adopted)

    def play_fight(self, order, number):
        """An order that makes the planner fail is reported, and the fight counts as a loss."""
        try:
            return play_fight(self.build_spec(order), number, self.side)
        except fracas.InputError as error:
            if not order:
                raise
            print(f"{self.spec.encounter.name}, {self.side}, {order}: {error}", file=sys.stderr)
            return FightOutcome(score=0, margin=-1, rounds=0, is_stalemate=False)

    def list_pairs(self, order, numbers):
        """Return (outcome without `order`, outcome with it) for each fight of `numbers`."""
        return [(self.play_fight(None, n), self.play_fight(order, n)) for n in numbers]

    def has_effect(self, order, numbers):
        return any(before != after for before, after in self.list_pairs(order, numbers))

    def score_order(self, order, numbers):
        """The margin of health is included because it has less variance than wins alone."""
        outcomes = [self.play_fight(order, number) for number in numbers]
        return fmean(outcome.is_win + outcome.margin for outcome in outcomes)

    def select_best_order(self, orders, fight_count):
        """Return the winner of successive halving, or None if no order changes a fight."""
        orders = [order for order in orders if self.has_effect(order, range(fight_count))]
        while len(orders) > 1:
            scores = {order: self.score_order(order, range(fight_count)) for order in orders}
            orders = sorted(orders, key=scores.get, reverse=True)[: (len(orders) + 1) // 2]
            fight_count += (fight_count + 1) // 2
        return orders[0] if orders else None

    def estimate_gain(self, order, numbers):
        pairs = self.list_pairs(order, numbers)
        return estimate_sample_mean(after.is_win - before.is_win for before, after in pairs)


def measure_encounter(number, args):
    """Return its name, the adopted orders, and by side: (order count, best order, its gain)."""
    encounter = generate_encounter(number)
    result = fracas.simulate(encounter, USAGE_FIGHT_COUNT)
    spec = replace(result.spec, seed=args.seed, round_limit=ROUND_LIMIT)
    best_by_side = {}
    for side in SIDES:
        trials, orders = OrderTrials(spec, side), list_orders(result, side)
        if not (order := trials.select_best_order(orders, args.screen)):
            continue
        fresh_numbers = count(1_000_000)
        gain = trials.estimate_gain(order, islice(fresh_numbers, args.fights // 5))
        if gain.value > MIN_GAIN:
            gain = trials.estimate_gain(order, islice(fresh_numbers, args.fights))
        best_by_side[side] = len(orders), order, gain
    return encounter.name, dict(result.adopted_orders), best_by_side


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--encounters", type=int, default=60)
    parser.add_argument("--first", type=int, default=0, help="the number of the first encounter")
    parser.add_argument("--screen", type=int, default=6, help="fights an order, in the first round")
    parser.add_argument("--fights", type=int, default=250, help="pairs, in the final measurement")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    tasks = [(number, args) for number in range(args.first, args.first + args.encounters)]
    failures, suspect_count = {}, 0
    for name, adopted, best_by_side in run_tasks(measure_encounter, tasks, args.workers):
        print(f"{name:16}adopted {adopted or 'nothing'}")
        for side, (order_count, order, gain) in best_by_side.items():
            row = f"{side:6}best of {order_count:2}: {order:28}{format_estimate(gain, '+.1%')}"
            print(f"{'':16}{row}")
            if gain.low > MIN_GAIN:
                failures.setdefault(name, []).append(row)
        suspect_count += any(gain.value > MIN_GAIN for *_, gain in best_by_side.values())
    print(
        f"\nAn order gains more than 5 points beyond its interval in {len(failures)} of"
        f" {len(tasks)} encounters ({len(failures) / len(tasks):.1%}), and by its point estimate"
        f" in {suspect_count}"
    )
    for name, rows in failures.items():
        for row in rows:
            print(f"{name:16}{row}")


if __name__ == "__main__":
    main()
