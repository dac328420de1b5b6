"""Computes the absorption probabilities of a Markov chain that may have cycles.

A weight is a complex number: a probability, plus `TICK`i times that probability for each elapsed
round. `TICK` is so small that products never affect the real part, so a result's imaginary part is
`TICK` times its probability times its mean round count. One solution gives both.
"""

from collections.abc import Callable, Iterator, Sequence

TICK = 1e-30
#: Larger components are solved iteratively, because elimination would fill their matrix.
MAX_ELIMINATION_SIZE = 64
TOLERANCE = 1e-16

#: For each node, its successors and their weights. A terminal node has none.
Edges = Sequence[tuple[Sequence[int], Sequence[complex]]]


def solve_absorption(
    edges: Edges, spend_budget: Callable[[int], None]
) -> tuple[dict[int, complex], float]:
    """From node 0, return each terminal node's weight and the probability of reaching none."""
    mass = [0j] * len(edges)
    mass[0] = 1
    ends, endless = {}, 0.0
    for component in reversed(list(iter_components(len(edges), lambda node: edges[node][0]))):
        node = component[0]
        targets, weights = edges[node]
        if not targets:
            ends[node] = mass[node]
        elif len(component) == 1 and node not in targets:
            node_mass = mass[node]
            for target, weight in zip(targets, weights, strict=True):
                mass[target] += node_mass * weight
        elif {*edges[member][0] for member in component}.issubset(component):
            endless += sum(mass[member].real for member in component)
        elif len(component) <= MAX_ELIMINATION_SIZE:
            _eliminate_nodes(component, edges, mass, spend_budget)
        else:
            _propagate_mass(component, edges, mass, spend_budget)
    return ends, endless


def _eliminate_nodes(
    component: list[int], edges: Edges, mass: list[complex], spend_budget: Callable[[int], None]
) -> None:
    """Remove the nodes one at a time, connecting each one's predecessors to its successors."""
    rows: dict[int, dict[int, complex]] = {node: {} for node in component}
    for node, row in rows.items():
        for target, weight in zip(*edges[node], strict=True):
            row[target] = row.get(target, 0) + weight
    # Eliminate nodes with few successors first, because they add the fewest edges.
    for node in sorted(component, key=lambda node: len(rows[node])):
        row = rows.pop(node)
        if loop := row.pop(node, 0):
            # The outgoing weights sum to 1 − loop, without the rounding error of a subtraction.
            exit_weight = complex(sum(row.values()).real, -loop.imag)
            row = {target: weight / exit_weight for target, weight in row.items()}
        for target, weight in row.items():
            mass[target] += mass[node] * weight
        spend_budget(len(row) * sum(node in other_row for other_row in rows.values()) // 4)
        for other_row in rows.values():
            if incoming := other_row.pop(node, 0):
                for target, weight in row.items():
                    other_row[target] = other_row.get(target, 0) + incoming * weight


def _propagate_mass(
    component: list[int], edges: Edges, mass: list[complex], spend_budget: Callable[[int], None]
) -> None:
    """Propagate weight until the mass left in `component` is below `TOLERANCE`."""
    component = sorted(component)
    size = sum(len(edges[node][0]) for node in component)
    min_mass = TOLERANCE * sum(mass[node].real for node in component)
    while sum(mass[node].real for node in component) > min_mass:
        spend_budget(size // 4)
        for node in component:
            node_mass, mass[node] = mass[node], 0j
            for target, weight in zip(*edges[node], strict=True):
                mass[target] += node_mass * weight


def iter_components(size: int, successors: Callable[[int], Sequence[int]]) -> Iterator[list[int]]:
    """Yield the strongly connected components from node 0, successors first (Tarjan)."""
    done = size + 1
    low = [0] * size
    low[0] = count = 1
    stack, path = [0], [(0, 1, 0, iter(successors(0)))]
    while path:
        node, index, height, targets = path[-1]
        for target in targets:
            if not low[target]:
                low[target] = count = count + 1
                path.append((target, count, len(stack), iter(successors(target))))
                stack.append(target)
                break
            if low[target] < low[node]:
                low[node] = low[target]
        else:
            path.pop()
            if low[node] == index:
                component = stack[height:]
                del stack[height:]
                for member in component:
                    low[member] = done
                yield component
            elif low[node] < low[parent := path[-1][0]]:
                low[parent] = low[node]
