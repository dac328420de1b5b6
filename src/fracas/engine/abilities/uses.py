"""homebrew.uses: limited uses, and pools that are spent and regained."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from math import inf

from fracas.engine.abilities.catalog import list_limits
from fracas.engine.abilities.evaluation import FormulaScope, evaluate_integer, get_pool_level
from fracas.engine.abilities.sources import get_ability_index, get_sheet_index
from fracas.engine.model.costs import Objection, Supply
from fracas.engine.model.counts import count_of, with_count
from fracas.engine.model.schema import UseLimit
from fracas.engine.model.state import Ability, Creature
from fracas.engine.state.scene import AnyScene

RULE = "homebrew.uses"
_FIELDS_BY_PERIOD = {
    "fight": "used",
    "round": "used_this_round",
    "rest": "used_since_rest",
    "item": "used_up",
}


def find_uses_objection(owner: Creature, key: str, uses: int) -> Objection | None:
    return None if count_of(owner.used, key) < uses else _build_uses_objection(owner, key)


def _build_uses_objection(owner: Creature, key: str) -> Objection:
    return Objection(RULE, f"{owner} has no use of {key} left")


def spend_use(scene: AnyScene, owner: Creature, key: str, uses: int | None) -> None:
    """Spend one use of `key`, which has `uses` for each fight, or no limit if that is None."""
    if uses is not None:
        if objection := find_uses_objection(owner, key, uses):
            scene.forbid(*objection)
        _record_use(scene, owner, "used", key, uses)


def _record_use(scene: AnyScene, owner: Creature, field: str, key: str, uses: int | None) -> None:
    spent = count_of(getattr(owner, field), key) + 1
    setattr(owner, field, with_count(getattr(owner, field), key, spent))
    if uses is not None and (log := scene.log):
        log.secret(owner, RULE, "uses", f"{key}: use {spent} of {uses}")


def _compute_max_uses(scene: AnyScene, limit: UseLimit, scope: FormulaScope) -> int | None:
    """Return the use limit, or None. An item has its `uses`, or else one, for each copy."""
    if limit.per == "item":
        return evaluate_integer(scene, limit.uses, scope, 1) * scope.rank
    return None if limit.uses is None else evaluate_integer(scene, limit.uses, scope)


def count_remaining_uses(
    scene: AnyScene, key: str, limit: UseLimit, scope: FormulaScope
) -> int | None:
    """Return the number of uses left, or None if they are unlimited."""
    if (max_uses := _compute_max_uses(scene, limit, scope)) is None:
        return None
    return max(0, max_uses - count_of(getattr(scope.owner, _FIELDS_BY_PERIOD[limit.per]), key))


def iter_supplies(
    scene: AnyScene, key: str, limit: UseLimit, scope: FormulaScope
) -> Iterator[Supply]:
    """Yield the uses and the pools that `limit` spends."""
    if (use_count := count_remaining_uses(scene, key, limit, scope)) is not None:
        yield Supply(key, inf if limit.per == "round" else use_count)
    for pool, amount in limit.spend.items():
        if (required := evaluate_integer(scene, amount, scope)) > 0:
            yield Supply(pool, get_pool_level(scope.owner, pool) // required)


def list_remaining_uses(scene: AnyScene, owner: Creature) -> dict[str, int]:
    """Return the number of uses left of each of `owner`'s limited abilities, by key."""
    index, counts = get_ability_index(scene, owner), {}
    limits: list[tuple[str, Ability, UseLimit | None]] = [*chain(*index.triggers.values())]
    limits += [(name, action, action.feature.action) for name, action in index.actions.items()]
    limits += [(name, opt_in, opt_in.feature.opt_in) for name, opt_in in index.opt_ins.items()]
    for key, ability, limit in limits:
        scope = FormulaScope(owner, rank=ability.rank)
        if limit and (count := count_remaining_uses(scene, key, limit, scope)) is not None:
            counts[key] = count
    return counts


def find_limit_objection(
    scene: AnyScene, key: str, limit: UseLimit, scope: FormulaScope
) -> Objection | None:
    owner = scope.owner
    if count_remaining_uses(scene, key, limit, scope) == 0:
        return _build_uses_objection(owner, key)
    for pool, amount in limit.spend.items():
        level = 0 if _is_pool_lost(scene, owner, pool) else get_pool_level(owner, pool)
        required = evaluate_integer(scene, amount, scope)
        if level < required:
            return Objection(RULE, f"{key} takes {required} of {pool}, and {owner} has {level}")
    return None


def _is_pool_lost(scene: AnyScene, owner: Creature, pool: str) -> bool:
    """Whether `pool` belongs to an item that `owner` no longer carries."""
    return pool in owner.sheet_index.pools and pool not in get_sheet_index(scene, owner).pools


def spend_resources(scene: AnyScene, key: str, limit: UseLimit, scope: FormulaScope) -> None:
    """Spend a use and pools. `per: round` counts unlimited uses too, for the variable `tries`."""
    max_uses = _compute_max_uses(scene, limit, scope)
    if max_uses is not None or limit.per == "round":
        _record_use(scene, scope.owner, _FIELDS_BY_PERIOD[limit.per], key, max_uses)
    for pool, amount in limit.spend.items():
        change_pool(scene, scope.owner, pool, -evaluate_integer(scene, amount, scope), RULE)


def change_pool(scene: AnyScene, owner: Creature, pool: str, amount: int, rule: str) -> None:
    """Add `amount` to `pool`, clamped between empty and full."""
    old_level, size = get_pool_level(owner, pool), get_sheet_index(scene, owner).pools.get(pool, 0)
    new_level = max(0, min(old_level + amount, max(size, old_level)))
    _set_pool(owner, pool, new_level)
    if new_level != old_level and (log := scene.log):
        log.secret(owner, rule, "pool", f"{owner}'s {pool}: {old_level} → {new_level}")


def _set_pool(owner: Creature, pool: str, level: int) -> None:
    owner.pools = with_count(owner.pools, pool, level, owner.sheet_index.pools.get(pool, 0))


@contextmanager
def transfer_uses(
    scene: AnyScene, item: str, giver: Creature, receiver: Creature
) -> Iterator[None]:
    """Wrap the change of state that moves `item`, so that its spent uses and pools move with it.

    Of several with one id, `giver` transfers the one that has the most uses left.
    """
    if not (ability := scene.catalog.find_ability("items", item)):
        yield
        return
    feature = ability.feature
    giver_count, receiver_count = (_count_items(scene, c, feature.id) for c in (giver, receiver))
    receiver_pools = get_sheet_index(scene, receiver).pools
    yield
    limits = {(key, _FIELDS_BY_PERIOD[limit.per]): limit for key, limit in list_limits(feature)}
    for (key, field), limit in limits.items():
        spent, receiver_spent = (count_of(getattr(c, field), key) for c in (giver, receiver))
        if limit.per == "item":
            scope = FormulaScope(giver, rank=ability.rank)
            item_uses = evaluate_integer(scene, limit.uses, scope, 1)
            kept_uses = (giver_count - ability.rank) * item_uses
            moved_spent = max(0, min(spent, giver_count * item_uses) - kept_uses)
            spent = min(receiver_spent, receiver_count * item_uses) + moved_spent
        elif receiver_count:
            spent = min(spent, receiver_spent)
        setattr(receiver, field, with_count(getattr(receiver, field), key, spent))
    for pool in feature.pools:
        receiver_level = get_pool_level(receiver, pool) if pool in receiver_pools else 0
        _set_pool(receiver, pool, max(receiver_level, get_pool_level(giver, pool)))


def _count_items(scene: AnyScene, owner: Creature, item_id: str) -> int:
    """Return the summed ranks of the items with `item_id` that `owner` carries."""
    abilities = (scene.catalog.find_ability("items", name) for name in owner.list_items(scene))
    return sum(ability.rank for ability in abilities if ability and ability.feature.id == item_id)
