"""Describes the orders that order search adopted, in a GM's words."""

from collections.abc import Collection

from fracas.analysis.simulation.order_search.candidates import group_creatures
from fracas.analysis.simulation.spec import AdoptedOrders
from fracas.engine.model.fields import spoken
from fracas.engine.state.scene import AnyScene
from fracas.errors import join_words

#: By an order or its kind: the predicate of a singular subject.
_PREDICATES = {
    "prefer": "uses {} whenever it can",
    "never": "never uses {}",
    "conserve": "saves {} until it is needed",
    "focus": "attacks {} first",
    "movement:hold": "holds its position",
    "movement:keep-distance": "keeps its distance",
    "movement:advance": "closes in",
}


def format_adopted_orders(adopted: AdoptedOrders, scene: AnyScene) -> str:
    """Return a sentence on `adopted`, or '' if it is empty. `scene` supplies the names."""
    ids_by_order: dict[str, list[str]] = {}
    for name, orders in adopted.items():
        for order in orders:
            ids_by_order.setdefault(order, []).append(name)
    orders_by_subject: dict[str, list[str]] = {}
    for order, ids in ids_by_order.items():
        for subject in _list_subjects(ids, scene):
            orders_by_subject.setdefault(subject, []).append(order)
    clauses = [
        f"{subject} {_format_predicates(orders, scene)}"
        for subject, orders in orders_by_subject.items()
    ]
    return f"Trial fights found better tactics: {'; '.join(clauses)}." if clauses else ""


def _list_subjects(ids: Collection[str], scene: AnyScene) -> list[str]:
    """Return singular subjects that cover `ids`: whole sides, whole groups, then creatures."""
    subjects = []
    for side in dict.fromkeys(scene.creatures[name].side for name in ids):
        members = [c for c in scene.creatures.values() if c.side == side and c.counts_for_victory]
        groups = group_creatures(members)
        if len(groups) > 1 and all(member.id in ids for member in members):
            subjects.append(f"each creature of the {spoken(side or '').lower()} side")
            continue
        for name, group in groups.items():
            names = [member.name for member in group if member.id in ids]
            subjects += [f"each {spoken(name).lower()}"] if len(names) == len(group) > 1 else names
    return subjects


def _format_predicates(orders: Collection[str], scene: AnyScene) -> str:
    """Return one predicate for each kind of order in `orders`, joined as a phrase."""
    names_by_template: dict[str, list[str]] = {}
    for order in orders:
        kind, _, value = order.partition(":")
        name = spoken(value)
        if kind == "focus":
            name = (
                scene.creatures[value].name if value in scene.creatures else f"any {name.lower()}"
            )
        names_by_template.setdefault(_PREDICATES.get(order) or _PREDICATES[kind], []).append(name)
    parts = (text.format(join_words(names, "or")) for text, names in names_by_template.items())
    return join_words(parts, "and")
