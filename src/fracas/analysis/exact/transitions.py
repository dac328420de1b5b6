"""Lists the branches from a fight state, when some creatures' choices are being optimized."""

from typing import NamedTuple

from fracas.analysis.exact.fight_states import TACTICS_STEP, FightStates, TransitionCache
from fracas.analysis.simulation.usage import UsageKey, format_reaction_name, list_usage_names
from fracas.engine.choices.forms import build_attempt
from fracas.engine.model.actions import Action
from fracas.engine.odds.pausing_enumerator import Pause, PausingEnumerator
from fracas.engine.state.scene import AnyScene, Step
from fracas.engine.turns import autoplay, execution, turn_order
from fracas.tactics.optimal import iter_candidate_actions

#: In budget units: the cost of listing a creature's choices, and of running its default tactics.
LISTING_COST, TACTICS_COST = 3_000, 500


class DecisionBranch(NamedTuple):
    """One step that can follow a state, with its cached transitions."""

    step: Step
    cache: TransitionCache
    uses: tuple[UsageKey, ...] = ()
    #: Whether it is expanded only if it keeps every creature near the region of play.
    is_region_limited: bool = False


class BranchGenerator:
    """Branches on every choice of an optimal creature. Tactics choose for the others."""

    def __init__(self, fight: FightStates, enumerator: PausingEnumerator) -> None:
        self._fight, self._enumerator, self._sandbox = fight, enumerator, enumerator.sandbox
        self._step_caches: dict[Step, TransitionCache] = {}
        self._branch_cache: dict[int, dict[int, list[DecisionBranch]]] = {}

    def list_branches(self, state: int) -> list[DecisionBranch]:
        """Return the branches, cached by the cells read. The list is empty if the fight is over."""
        for reads, by_value in self._branch_cache.items():
            if (branches := by_value.get(state & reads)) is not None:
                return branches
        sandbox = self._sandbox
        sandbox.state, sandbox.reads, sandbox.writes = state, 0, 0
        with self._fight.translate_errors():
            branches = self._build_branches()
        self._fight.check_accesses(sandbox.reads)
        self._branch_cache.setdefault(sandbox.reads, {})[state & sandbox.reads] = branches
        return branches

    def find_default_branch(self, state: int) -> DecisionBranch | None:
        """If an optimal creature is to act, return the branch that its default tactics choose."""
        self._sandbox.state, scene = state, self._sandbox.scene
        if (
            self._enumerator.pause
            or self._fight.find_surviving_sides() is not None
            or not self._is_optimal_turn()
        ):
            return None
        self._fight.spend_budget(TACTICS_COST)
        with self._fight.translate_errors():
            action = autoplay.choose_action(scene, scene.creatures[scene.table.turn or ""])
        return self._build_action_branch(action)

    def _is_optimal_turn(self) -> bool:
        table = self._sandbox.scene.table
        return table.begun and table.turn in self._fight.spec.optimal

    def _build_branches(self) -> list[DecisionBranch]:
        scene = self._sandbox.scene
        if pause := self._enumerator.pause:
            return [self._build_answer_branch(pause, option) for option in pause.options]
        if self._fight.find_surviving_sides() is not None:
            return []
        if not self._is_optimal_turn():
            return [self._build_branch(TACTICS_STEP)]
        self._fight.spend_budget(LISTING_COST)
        actions = iter_candidate_actions(scene, scene.creatures[scene.table.turn or ""])
        branches = [
            self._build_action_branch(action)._replace(is_region_limited=not always_useful)
            for action, always_useful in actions
        ]
        return [self._build_action_branch(None), *branches]

    def _build_answer_branch(self, pause: Pause, option: str) -> DecisionBranch:
        step: Step = self._enumerator.resume_with_answer, (option,)
        if pause.ask.declines in (None, option):
            return self._build_branch(step)
        name = format_reaction_name(pause.ask, option, pause.detail)
        return self._build_branch(step, (pause.who, name))

    def _build_action_branch(self, action: Action | None) -> DecisionBranch:
        if action is None or (action.verb == "end" and not action.params):
            return self._build_branch((turn_order.end_turn, ()))
        names = list_usage_names(build_attempt(self._sandbox.scene, action))
        uses = [(action.actor.id, name) for name in names]
        return self._build_branch((_perform_action, (action,)), *uses)

    def _build_branch(self, step: Step, *uses: UsageKey) -> DecisionBranch:
        return DecisionBranch(step, self._step_caches.setdefault(step, {}), uses)


def _perform_action(scene: AnyScene, action: Action) -> None:
    execution.perform_action(scene, action)
    scene.then(turn_order.check_turn)
