"""Modifiers that a creature receives from the auras of others."""

from collections.abc import Iterator

from fracas.engine.abilities.evaluation import FormulaScope, evaluate_int_or_none, measure_distance
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.model.schema import Aura
from fracas.engine.model.state import Creature, Grant
from fracas.engine.state.scene import AnyScene


def iter_aura_grants(
    scene: AnyScene, bearer: Creature, statistic: str
) -> Iterator[tuple[Grant, Creature]]:
    """Yield (grant, source) pairs. Of several sources of one aura, the highest rank counts."""
    strongest: dict[Aura, tuple[int, Creature]] = {}
    candidates = []
    for source in scene.creatures.values():
        for aura, grant in get_ability_index(scene, source, None, statistic).auras.get(
            statistic, ()
        ):
            if is_in_aura(scene, aura, source, bearer, grant.rank):
                candidates.append((aura, grant, source))
                if aura not in strongest or grant.rank > strongest[aura][0]:
                    strongest[aura] = grant.rank, source
    for aura, grant, source in candidates:
        if strongest[aura] == (grant.rank, source):
            yield grant, source


def is_in_aura(scene: AnyScene, aura: Aura, source: Creature, bearer: Creature, rank: int) -> bool:
    if source is bearer:
        is_eligible = aura.with_self
    else:
        is_eligible = aura.to == "all" or (source.side == bearer.side) == (aura.to == "allies")
    if not (is_eligible and source.can_act):
        return False
    scope = FormulaScope(source, bearer, None, rank)
    radius = evaluate_int_or_none(scene, aura.within, scope)
    return (
        (radius is None or measure_distance(scene, source, bearer) <= radius)
        and (not aura.sight or has_line_of_sight(scene, source, bearer))
        and is_satisfied(scene, aura.when, scope)
    )


def has_line_of_sight(scene: AnyScene, viewer: Creature, target: Creature) -> bool:
    if viewer is target:
        return True
    return scene.board.view(viewer.at, target.at, viewer.space, target.space).sight
