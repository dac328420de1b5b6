"""Chooses the fixed dice that give the most representative dry run of an action."""

from math import inf

from fracas.engine.choices import listing
from fracas.engine.choices.forms import AnyAttempt, build_attempt
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import Creature
from fracas.engine.odds.dry_run import DryRun, DryRunResult
from fracas.engine.state.dice_sources import HIGH, LOW, FixedDice
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import turn_order
from fracas.engine.visibility.knowledge import KnownCreatures, build_explored_scene
from fracas.errors import IllegalAction, InputError

#: The extremes come last, because they cause criticals and jams instead of a typical hit.
_FIXED_DICE = (FixedDice(True, 2), FixedDice(False, 2), HIGH, LOW)


class PreviewRunner(DryRun):
    """Dry runs for previews. `known_scene` is the original scene as the side knows it."""

    def __init__(self, original: AnyScene, side: str | None) -> None:
        super().__init__(original, side)
        self.side = side
        self.known_scene: AnyScene = build_explored_scene(original, side)
        self.known_scene.creatures = KnownCreatures(original, side)
        self._active_ids = frozenset(turn_order.list_ready_ids(original))
        self._scenes: dict[tuple[str, bool], AnyScene] = {}

    def is_out_of_turn(self, action: Action) -> bool:
        """Return whether to preview `action` as if its actor's turn had just begun."""
        creature, verb = action.actor, self.known_scene.ruleset.verbs_by_name[action.verb]
        is_waiting = creature.id not in self._active_ids and not verb.any_time
        return is_waiting and creature.up and creature.side is not None

    def run_with_dice(self, action: Action, dice: FixedDice) -> DryRunResult:
        return self.run_action(action, dice, self.is_out_of_turn(action))

    def run_until_hit(self, action: Action) -> DryRunResult:
        """Return a run in which `action` hits where it is aimed, if it can."""
        run = first = self.run_with_dice(action, _FIXED_DICE[0])
        if run.find_first_index("roll") < run.find_first_index("area") < inf:
            return self.run_as_aimed(action, self.is_out_of_turn(action), _FIXED_DICE[:2])
        if self.known_scene.ruleset.verbs_by_name[action.verb].kind == "attack":
            for dice in _FIXED_DICE[1:]:
                if not run.has_hit:
                    run = self.run_with_dice(action, dice)
        return run if run.has_hit else first

    def list_perturbed_runs(self, action: Action, run: DryRunResult) -> list[DryRunResult]:
        """Return runs with slightly different dice, to detect the values that depend on them."""
        if run.find_first_index("roll") == inf:
            return []
        return [
            self.run_with_dice(action, run.dice._replace(offset=run.dice.offset + offset))
            for offset in (1, 5)
        ]

    def get_query_scene(self, creature: Creature, verb: str = "move") -> AnyScene:
        """Return the scene in which to list the creature's forms of `verb`."""
        key = creature.id, self.is_out_of_turn(Action(creature, verb))
        if key not in self._scenes:
            self._scenes[key] = listing.copy_scene_for_actor(
                self.known_scene, key[0], new_turn=key[1]
            )
        return self._scenes[key]

    def build_attempt(self, action: Action) -> AnyAttempt:
        """Return the attempt for `action`, in its actor's query scene."""
        scene = self.get_query_scene(action.actor, action.verb)
        return build_attempt(scene, rebind_action(scene, action))


def build_refusal(error: InputError) -> dict[str, str | None]:
    if isinstance(error, IllegalAction):
        return {"error": error.reason, "rule": error.rule}
    return {"error": str(error), "rule": None}
