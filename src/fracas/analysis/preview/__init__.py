"""Previews a creature's choices and an action's effects, limited to what one side knows.

For a side, everything is computed in a scene without the creatures hidden from it, and no sum that
depends on an enemy's numbers is returned.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from time import thread_time
from typing import Any, cast

from fracas.analysis.advice.ranking import rank_target_attacks
from fracas.analysis.exact.action_odds import compute_action_odds
from fracas.analysis.preview import bands, forms, movement, purpose, sums
from fracas.analysis.preview.dry_run import PreviewRunner, build_refusal
from fracas.board import format_square
from fracas.engine.actions.command_parser import parse_action, parse_creature
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.dice_sources import HIGH
from fracas.engine.state.scene import AnyScene, Ask, React
from fracas.engine.turns import autoplay
from fracas.errors import InputError
from fracas.tactics.basic import Tactics

__all__ = ["Previews", "build_refusal"]


class Previews:
    """Answers queries about one immutable scene, as JSON. A `side` of None is the GM."""

    def __init__(
        self, scene: AnyScene, side: str | None = None, reactions: Mapping[str, React] | None = None
    ) -> None:
        self.side, self._runner = side, PreviewRunner(scene, side)
        self.scene = self._runner.known_scene
        reactions = reactions or {}
        self._never_reacting = {name for name, react in reactions.items() if react == "never"}
        self.scene.tactics = {
            name: cast(Tactics[Any, Any], _FixedReactionTactics(react))
            for name, react in reactions.items()
            if react in ("always", "never")
        }

    def preview_creature(self, name: str) -> dict[str, Any]:
        """Return the creature's choices, verbs and destinations, as of its next or current turn."""
        creature = self.get_own_creature(name)
        scene = self._runner.get_query_scene(creature)
        choices = forms.list_choices_and_verbs(scene, scene.creatures[creature.id], self.side)
        return choices | movement.list_destinations(self._runner, creature)

    def preview_reach(self, text: str) -> dict[str, Any]:
        """Return the destinations of the move form in `text`, whose target square is ignored."""
        action = parse_action(self.scene, text, self.side)
        self.get_own_creature(action.actor.id)
        form = self._runner.build_attempt(action._replace(targets=()))
        return bands.list_move_bands(self._runner, form)

    def rank_attacks(
        self, name: str, target: str, is_canceled: Callable[[], bool]
    ) -> list[dict[str, Any]]:
        """For the GM: return the creature's attacks on `target`, best first."""
        actor, enemy = self.get_own_creature(name), parse_creature(self.scene.creatures, target)
        is_new_turn = self._runner.is_out_of_turn(Action(actor, "move"))
        check_canceled, choices = partial(_check_canceled, is_canceled), []
        with suppress(_PreviewCanceledError):
            choices = rank_target_attacks(self.scene, actor, enemy, is_new_turn, check_canceled)
        return [
            {"action": choice.action, "damage": float(choice.damage), "down": float(choice.down)}
            | {"hit": float(choice.odds.targets[enemy.id].hit)}
            | self._describe_action(parse_action(self.scene, choice.action))
            for choice in choices
        ]

    def suggest_action(self, name: str) -> dict[str, Any]:
        """For the GM: return the action that tactics would choose next for the creature."""
        creature = self.get_own_creature(name)
        scene = self._runner.get_query_scene(creature).copy()
        scene.tactics, actor = {}, scene.creatures[creature.id]
        if not actor.can_act:
            raise InputError(f"{actor.name} is {actor.idle_reason}")
        return self._describe_action(autoplay.choose_action(scene, actor) or Action(actor, "end"))

    def get_own_creature(self, name: str) -> Creature:
        creature = parse_creature(self.scene.creatures, name)
        if self.side not in (None, creature.side):
            raise InputError(f"{creature.name} is not on your side")
        return creature

    def _describe_action(self, action: Action) -> dict[str, Any]:
        """Return the parts of `action`, with its display name and cost."""
        description: dict[str, Any] = forms.split_action(action)
        with suppress(InputError):
            form = self._runner.build_attempt(action)
            description |= forms.describe_form(form)
            description["spends"] = str(form.compute_total_cost())
        return description

    def preview_action(self, text: str, seconds: float = inf) -> dict[str, Any]:
        """Return the action's refusal, or its path, area, sums and (for the GM) odds.

        The odds are None if they would take more than `seconds` of work.
        """
        runner, description = self._runner, {}
        try:
            action = parse_action(self.scene, text, self.side)
            description = {"choice": self._describe_action(action)}
            is_new_turn = runner.is_out_of_turn(action)
            if objection := runner.find_error(action, is_new_turn):
                raise objection
            preview: dict[str, Any] = {"refusal": None, "afresh": is_new_turn, **description}
            preview |= self._preview_effects(action)
            if self.side is None:
                deadline = thread_time() + seconds
                preview["odds"] = self.compute_odds(text, lambda: thread_time() > deadline)
        except InputError as error:
            return {"refusal": build_refusal(error)} | description
        return preview

    def compute_odds(self, text: str, is_canceled: Callable[[], bool]) -> dict[str, Any] | None:
        """Return the odds, or None once `is_canceled()`. It may run alongside other methods."""
        action = parse_action(self.scene, text)
        is_new_turn = self._runner.is_out_of_turn(action)
        check_canceled = partial(_check_canceled, is_canceled)
        try:
            odds = compute_action_odds(
                self.scene, action, is_new_turn=is_new_turn, check_canceled=check_canceled
            )
        except _PreviewCanceledError:
            return None
        headline = purpose.find_headline(self._runner.build_attempt(action), odds)
        return odds.to_data() | {"lead": headline}

    def _preview_effects(self, action: Action) -> dict[str, Any]:
        runner = self._runner
        if self.side is None:
            run = runner.run_until_hit(action)
            perturbed = [other.events for other in runner.list_perturbed_runs(action, run)]
            rows = sums.list_sum_rows(run.events, perturbed, None)
        else:
            run = runner.run_with_dice(action, HIGH)
            rows = sums.list_sum_rows(run.events_before_roll, (), self.side)
        extent = runner.compute_extent(action, runner.is_out_of_turn(action))
        area = tuple(map(format_square, extent.area))
        preview: dict[str, Any] = {"sums": rows, "area": area, "caught": list(extent.caught)}
        preview |= movement.describe_path(runner, action, run)
        if self.side is None:
            offered = {name for name, _ in run.offers} - self._never_reacting
            preview["reacting"] = [name for name in self.scene.creatures if name in offered]
        return preview


class _PreviewCanceledError(Exception):
    pass


def _check_canceled(is_canceled: Callable[[], bool]) -> None:
    if is_canceled():
        raise _PreviewCanceledError


class _FixedReactionTactics:
    """Replaces the tactics of a creature that always or never reacts."""

    def __init__(self, react: React) -> None:
        self.react = react

    def choose_answer(
        self, scene: AnyScene, creature: Creature, ask: Ask, options: Sequence[str], *details: Any
    ) -> str:
        saved = scene.tactics, scene.react
        scene.tactics, scene.react = {}, self.react
        try:
            return scene.ask_tactics(creature, ask, options, *details)
        finally:
            scene.tactics, scene.react = saved
