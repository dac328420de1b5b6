"""Groups the distances at which a creature has the same attacks, to evaluate each group once."""

from bisect import bisect_left

from fracas.tactics.evaluation.action_evaluator import DISTANCE_BANDS, ActionEvaluator
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, MAX_DISTANCE, AttackContext


class RangeGroups(LazyDict[AttackContext, AttackContext]):
    """Maps an attack context to the same context at the farthest equivalent distance.

    A group ends at each of `DISTANCE_BANDS`, and wherever a form's range starts or ends, as
    measured on the mirror target.
    """

    def __init__(self, evaluator: ActionEvaluator) -> None:
        counter = evaluator.actor.registry.counter
        super().__init__(counter, self._round_up_to_group)
        self._evaluator, legality = evaluator, evaluator.legality
        base_forms = [form for form in evaluator.actor.action_set.attacks if not form.base_form_key]
        self._forms = [
            f
            for f in base_forms
            if legality[f, 2 * DISTANCE_UNIT] or not legality[f, DISTANCE_UNIT]
        ]
        #: By band index: the distances at which its groups end.
        self._boundaries = LazyDict(counter, self._list_boundaries)

    def _round_up_to_group(self, context: AttackContext) -> AttackContext:
        distance, flags = divmod(context, DISTANCE_UNIT)
        if not 2 < distance <= MAX_DISTANCE:
            return context
        boundaries = self._boundaries[bisect_left(DISTANCE_BANDS, distance)]
        return boundaries[bisect_left(boundaries, distance)] * DISTANCE_UNIT + flags

    def _list_boundaries(self, index: int) -> list[int]:
        nearest, farthest = DISTANCE_BANDS[index - 1] + 1, DISTANCE_BANDS[index]
        boundaries = {
            self._evaluator.find_legality_boundary(f, nearest * DISTANCE_UNIT, farthest)
            for f in self._forms
        }
        return sorted({*boundaries, farthest})
