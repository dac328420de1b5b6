"""Asks tactics for an action in a worker, where the caches are warm.

Tactics are deterministic and their caches change no decision, so the process does not matter.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from fracas.analysis.preview import Previews
from fracas.api.fight import Fight
from fracas.engine.encounter import Encounter
from fracas.engine.state.codec import restore_scene
from fracas.engine.state.scene import AnyScene, React
from fracas.engine.turns import autoplay
from fracas.web.services.snapshot import FightSnapshot
from fracas.web.worker_pool import WorkerPool, WorkersUnavailableError


def suggest_next_action(pool: WorkerPool, fight: Fight) -> str:
    """Return the same command as `fight.suggest()`."""
    return _query_scene(pool, fight, _format_next_action)


def describe_suggestion(pool: WorkerPool, snapshot: FightSnapshot, name: str) -> dict[str, Any]:
    """Return the parts of the action that tactics would choose for the creature `name`."""
    query = partial(_describe_suggestion, snapshot.reactions, name)
    return _query_scene(pool, snapshot.get_fight(), query)


def _query_scene[T](pool: WorkerPool, fight: Fight, query: Callable[[AnyScene], T]) -> T:
    """Return `query(fight.scene)`. Without workers, it is computed in this process."""
    if pool.is_started:
        task = partial(_query_state, query, fight.encounter, fight.moment["state"])
        with suppress(WorkersUnavailableError):
            return pool.run_urgent_task(task)
    return query(fight.scene)


def _query_state[T](
    query: Callable[[AnyScene], T], encounter: Encounter, state: Mapping[str, Any]
) -> T:
    return query(restore_scene(encounter, state))


def _format_next_action(scene: AnyScene) -> str:
    return str(autoplay.suggest_action(scene))


def _describe_suggestion(
    reactions: Mapping[str, React], name: str, scene: AnyScene
) -> dict[str, Any]:
    return Previews(scene, None, reactions).suggest_action(name)
