"""Measures health, the damage that downs a creature, by applying damage under the rules."""

from bisect import bisect_left
from operator import attrgetter

from fracas.engine.model.state import Cause, Creature
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.rollouts import ACTOR, run_rollouts

_PROBE_CAUSE = Cause("gm.ruling")
_MAX_RESERVE = 2**21


class HealthModel:
    """The health of one creature type."""

    def __init__(self, initial: AbstractState) -> None:
        self._initial = initial
        #: The damage that it can take beyond its hit points.
        self.reserve = _search_reserve(initial)
        self.maximum = initial.creature_type.sheet.hp + self.reserve
        #: The fields that absorb damage beyond hit points, such as life points.
        self.wound_fields = _list_wound_fields(initial)
        # `up` makes the result a tuple for any number of fields.
        self._read_wounds = attrgetter(*self.wound_fields, "up")
        #: By the values of `wound_fields`: the remaining reserve.
        self._reserves = LazyDict(initial.registry.counter, self._compute_wounded_reserve)

    def compute_health(self, creature: Creature) -> int:
        """Return the damage needed to down `creature`."""
        if not creature.up:
            return 0
        hp, health = creature.hp, self.reserve
        if self.wound_fields:
            health = self._reserves[self._read_wounds(creature)]
        health += creature.temp_hp + (hp if hp > 0 else 0)
        return health if health > 1 else 1

    def _compute_wounded_reserve(self, wounds: tuple[int, ...]) -> int:
        overrides = dict(zip(self.wound_fields, wounds[:-1], strict=True))
        initial = self._initial
        values = map(overrides.get, initial.registry.field_names, initial.values, strict=False)
        return _search_reserve(initial.creature_type.exact_states[(*values, None, None), ()])


def _list_wound_fields(initial: AbstractState) -> tuple[str, ...]:
    registry = initial.registry
    at_zero, below_zero = _apply_excess_damage(initial, 0), _apply_excess_damage(initial, 1)
    if not (at_zero and below_zero and at_zero.up):
        return ()
    rows = zip(registry.field_names, *map(registry.read_values, (at_zero, below_zero)), strict=True)
    return tuple([name for name, old, new in rows if type(old) is int and old != new])


def _search_reserve(state: AbstractState) -> int:
    def is_downed_by(excess: int) -> bool:
        return not ((creature := _apply_excess_damage(state, excess)) and creature.up)

    if not state.up or is_downed_by(0):
        return 0
    low, high = 0, 1
    while high < _MAX_RESERVE and not is_downed_by(high):
        low, high = high, high * 2
    return bisect_left(range(high), True, low + 1, key=is_downed_by)


def _apply_excess_damage(state: AbstractState, excess: int) -> Creature | None:
    """Return the creature after it loses its last hit point and takes `excess` more damage."""

    def deal_damage(scene: AnyScene) -> None:
        creature = scene.creatures[ACTOR]
        creature.hp = 1
        for amount in filter(None, (1, excess)):
            scene.ruleset.damage(scene, creature, amount, _PROBE_CAUSE)

    rollouts = run_rollouts(state.build_scene, deal_damage, 1)
    return rollouts[0][0].creatures[ACTOR] if rollouts else None
