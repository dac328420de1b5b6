"""Value iteration: finds the option at each node that maximizes the probability of a goal."""

from collections.abc import Callable, Container, Sequence
from operator import mul

from fracas.analysis.exact.markov import iter_components

#: The per-step discount. It breaks ties toward the shorter path, and stops an endless cycle from
#: appearing optimal.
DISCOUNT = 1 - 1e-9
TOLERANCE = 1e-13

#: The nodes that may follow an option, and the chance of each.
PolicyOption = tuple[Sequence[int], Sequence[float]]
#: An option in a cycle: the value of its exits, its internal successors, and their weights.
_FoldedOption = tuple[float, list[int], list[float]]


def choose_best_options(
    options: Sequence[Sequence[PolicyOption]],
    goals: Container[int],
    spend_budget: Callable[[int], None],
) -> list[int]:
    """Return the index of each node's best option, or 0 if no option can reach a goal."""
    values, best = [0.0] * len(options), [0] * len(options)
    get_value = values.__getitem__

    def list_successors(node: int) -> list[int]:
        return [target for targets, _ in options[node] for target in targets]

    for component in iter_components(len(options), list_successors):
        node = component[0]
        if not options[node]:
            values[node] = float(node in goals)
        elif len(component) == 1 and node not in list_successors(node):
            option_values = [
                sum(map(mul, map(get_value, to), chances, strict=False))
                for to, chances in options[node]
            ]
            values[node] = DISCOUNT * (maximum := max(option_values))
            best[node] = option_values.index(maximum)
        else:
            members = set(component)
            folded = {
                n: [_fold_exits(o, members, values) for o in options[n]]
                for n in reversed(component)
            }
            _iterate_values(folded, values, best, spend_budget)
    return best


def _fold_exits(option: PolicyOption, members: set[int], values: Sequence[float]) -> _FoldedOption:
    exit_value, internal, weights = 0.0, [], []
    for target, chance in zip(*option, strict=True):
        if target in members:
            internal.append(target)
            weights.append(DISCOUNT * chance)
        else:
            exit_value += chance * values[target]
    return DISCOUNT * exit_value, internal, weights


def _iterate_values(
    component: dict[int, list[_FoldedOption]],
    values: list[float],
    best: list[int],
    spend_budget: Callable[[int], None],
) -> None:
    """Run modified policy iteration from zero. Most sweeps reuse the last policy, for speed."""
    get_value, size = values.__getitem__, sum(map(len, component.values()))
    while True:
        spend_budget(size // 2)
        has_improved = False
        for node, folded in component.items():
            option_values = [
                exit_value + sum(map(mul, map(get_value, to), weights, strict=False))
                for exit_value, to, weights in folded
            ]
            maximum = max(option_values)
            has_improved = has_improved or maximum - values[node] > TOLERANCE * maximum
            values[node], best[node] = maximum, option_values.index(maximum)
        if not has_improved:
            return
        chosen = [(node, *folded[best[node]]) for node, folded in component.items()]
        for _ in range(2 * size // len(component)):
            for node, exit_value, to, weights in chosen:
                values[node] = exit_value + sum(map(mul, map(get_value, to), weights, strict=False))
