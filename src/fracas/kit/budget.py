"""A turn's actions, where a greater one can be traded for a lesser."""

from functools import lru_cache
from typing import Any

from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import Scene
from fracas.mentions import format_mention

Actions = tuple[str, ...]


class Budget[C: Creature, O: Options]:
    """Checks and deducts costs from a creature's actions.

    `turn` is a full turn's actions, the greatest first. `full_turn_action` costs them all.
    Override `condition_objection` for conditions that limit a turn, and `find_objection` for any
    other limit.
    """

    #: Whether `pay_cost` must call `find_objection` even when the actions suffice.
    _has_own_objection = False

    def __init__(self, turn: Actions, rule: str, full_turn_action: str = "full") -> None:
        self.turn, self.rule, self.full_turn_action = turn, rule, full_turn_action
        # Bounded, because the GM can give a creature any actions.
        self._deduct_cached = lru_cache(maxsize=4096)(self._deduct_actions)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._has_own_objection = cls.find_objection is not Budget.find_objection

    def condition_objection(self, scene: Scene[C, O], creature: C, cost: Cost) -> Objection | None:
        """Return a condition's objection to `cost`. Called first, if `creature` has conditions."""
        return None

    def find_objection(self, scene: Scene[C, O], creature: C, cost: Cost) -> Objection | None:
        """Return an objection if `creature` cannot pay `cost`."""
        if creature.conditions and (objection := self.condition_objection(scene, creature, cost)):
            return objection
        if not (missing := self._deduct_cached(creature.actions, cost.actions)[1]):
            return None
        is_full_turn = missing == self.full_turn_action
        return _build_objection(self.rule, creature.id, creature.name, missing, is_full_turn)

    def pay_cost(self, scene: Scene[C, O], creature: C, cost: Cost) -> None:
        """Deduct `cost` or refuse. A forced action deducts as many actions as remain."""
        remaining, missing = self._deduct_cached(creature.actions, cost.actions)
        needs_check = missing or self._has_own_objection or creature.conditions
        if needs_check and (objection := self.find_objection(scene, creature, cost)):
            scene.forbid(*objection)
        creature.actions = remaining

    def _deduct_actions(self, actions: Actions, spent: Actions) -> tuple[Actions, str]:
        """Return the remaining `actions`, and the first of `spent` that they lack, or ''."""
        missing = ""
        for cost in spent:
            if cost == self.full_turn_action:
                missing = missing or (cost if len(actions) < len(self.turn) else "")
                actions = ()
            elif (index := _find_payment_index(actions, cost, self.turn)) is not None:
                actions = actions[:index] + actions[index + 1 :]
            else:
                missing = missing or cost
        return actions, missing


@lru_cache(maxsize=4096)
def _build_objection(
    rule: str, creature_id: str, name: str, action: str, is_full_turn: bool
) -> Objection:
    """Build the objection. It is cached, because tactics request it at the end of every turn."""
    creature = format_mention(creature_id, name)
    if is_full_turn:
        return Objection(rule, f"that takes a full turn, and {creature} does not have one left")
    return Objection(rule, f"{creature} has no {action} action left this turn")


@lru_cache(maxsize=1024)
def cost_of(action: str, shots: int = 0, use: str = "", uses: int | None = None) -> Cost:
    """Return the `Cost` of the named `action`. 'free' costs no action."""
    return Cost(() if action == "free" else (action,), shots, use, uses)


def _find_payment_index(actions: Actions, cost: str, kinds: Actions) -> int | None:
    """Return the index of the least action that pays for `cost`. `kinds` is greatest first."""
    for kind in kinds[kinds.index(cost) :: -1]:
        if kind in actions:
            return actions.index(kind)
    return None
