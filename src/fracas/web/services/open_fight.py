"""The open fight, shared by request threads under optimistic concurrency control.

Readers take the latest `FightSnapshot`. A change is computed in a draft without a lock, and
committed only if the fight's revision is unchanged.
"""

import asyncio
import sys
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from pydantic import BaseModel, ValidationError

from fracas.api.fight import Fight
from fracas.engine.actions.command_parser import parse_creature
from fracas.engine.session.interruption import has_interruptible_question
from fracas.engine.state.scene import React
from fracas.engine.turns.turn_order import list_ready_ids
from fracas.engine.visibility.knowledge import get_visible_creatures
from fracas.errors import FightFileChanged, InputError, StaleRevision
from fracas.files.fights.database import FightFile
from fracas.web.auth.token_store import GM_SEAT, Seat, TokenStore, compute_digest
from fracas.web.request_queues import RequestQueues
from fracas.web.services.picture import MapPicture
from fracas.web.services.player_undo import compute_undoable_steps
from fracas.web.services.snapshot import FightMetadata, FightSnapshot

#: How often an idle stream sends a heartbeat and polls for external changes.
HEARTBEAT_SECONDS = 2
#: How many recent command ids are stored, so that retries are idempotent.
_MAX_COMMAND_IDS = 200
#: Each change makes other seats' commands stale, so a seat's consecutive changes outside its own
#: turn are limited to this many.
MAX_OUT_OF_TURN_CHANGES = 30
_STALE_MESSAGE = "the fight has moved on since that command was made"


class _FightNotes(BaseModel):
    reactions: dict[str, React]


def _read_noted_reactions(path: Path) -> dict[str, React]:
    """Return the reaction settings that were stored in `path` when it was downloaded."""
    with closing(FightFile.open(path)) as file, suppress(ValidationError):
        return _FightNotes.model_validate(file.read_notes()).reactions
    return {}


def _is_out_of_turn(fight: Fight, seat: Seat) -> bool:
    """Return whether `fight` awaits neither an action nor a blocking answer from `seat`."""
    scene, awaited_ids = fight.scene, list_ready_ids(fight.scene)
    if (question := fight.question) and not has_interruptible_question(fight.moment):
        awaited_ids = [question.who or ""]
    awaited = filter(None, map(scene.creatures.get, awaited_ids))
    return seat.side is not None and not any(map(seat.can_control, awaited))


class OpenFight:
    def __init__(self, tokens: TokenStore) -> None:
        self.tokens, self.queues, self.closed = tokens, RequestQueues(), False
        self.path: Path | None = None
        self._fight: Fight | None = None
        self._snapshot = FightSnapshot(FightMetadata(), None, tokens)
        #: Held to commit a change, or to replace the snapshot.
        self._lock = Lock()
        self._recent_commands: deque[tuple[str, str]] = deque(maxlen=_MAX_COMMAND_IDS)
        self._out_of_turn_counts: Counter[str] = Counter()
        self._changed = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def id(self) -> str:
        return self._snapshot.id

    @property
    def latest_snapshot(self) -> FightSnapshot:
        """Unlike `load_snapshot`, this takes no lock and does not check the file."""
        return self._snapshot

    def set_fight(self, fight: Fight, path: Path) -> None:
        self._replace_fight(fight, path, self._load_snapshot(fight, path))

    def _replace_fight(
        self, fight: Fight | None, path: Path | None, snapshot: FightSnapshot
    ) -> None:
        with self._lock:
            if self._fight:
                self._fight.close()
            self._fight, self.path, self._snapshot = fight, path, snapshot
        self.notify_streams()

    def _load_snapshot(self, fight: Fight, path: Path) -> FightSnapshot:
        """Return the first snapshot of `fight`, and record `path` as the file to resume."""
        # Players' pages may be open, and would be sent the new map before the GM could hide it.
        if self.tokens.record.fog and fight.revision == 1 and fight.scene.fog is None:
            fight.add_initial_fog()
        draft = fight.create_draft()
        key = self._get_settings_keys(path, draft.seed)[0]
        if reactions := self.build_notes(path, draft.seed)["reactions"]:
            self.tokens.record.reactions[key] = reactions
        self.tokens.record.fog |= draft.scene.fog is not None
        self.tokens.resume_point.fight = str(path.resolve())
        self.tokens.save_record()
        # A recovered file may hold a different history, so it gets a new fight id.
        recoveries = draft.recoveries
        fight_id = compute_digest(f"{key} {len(recoveries)}") if recoveries else key
        image = draft.picture
        picture = image and MapPicture(*image, draft.encounter)
        return FightSnapshot(FightMetadata(fight_id, picture, key, recoveries), draft, self.tokens)

    def _get_settings_keys(self, path: Path, seed: int) -> list[str]:
        """Return the fight's key under each of the GM's tokens, the current one first."""
        # Players receive this. Without a secret in it, the seed could be brute-forced.
        return [compute_digest(f"{gm} {path.resolve()} {seed}") for gm in self.tokens.gm_tokens]

    def is_open_file(self, path: Path) -> bool:
        return self.path is not None and self.path.resolve() == path.resolve()

    def build_notes(self, path: Path, seed: int) -> dict[str, Any]:
        """Return the table's settings for a fight, to store in a copy of its file."""
        settings = map(self.tokens.record.reactions.get, self._get_settings_keys(path, seed))
        reactions = next(filter(None, settings), None)
        return {"reactions": reactions or _read_noted_reactions(path)}

    def close_fight(self) -> None:
        self.tokens.resume_point.fight = None
        self.tokens.save_record()
        self._replace_fight(None, None, FightSnapshot(FightMetadata(), None, self.tokens))

    def close_streams(self) -> None:
        """End the event streams. Requests in progress may still use the fight."""
        self.closed = True
        self.notify_streams()

    # Reading

    def load_snapshot(self) -> FightSnapshot:
        """Return the current snapshot, reloading if another process changed the file."""
        with self._lock:
            if fight := self._fight:
                with suppress(FightFileChanged):
                    if fight.revision != self._snapshot.revision and not self._is_recovered(fight):
                        draft = fight.create_draft()
                        old = self._snapshot
                        self._publish_snapshot(FightSnapshot(old.metadata, draft, self.tokens, old))
                if self._is_recovered(fight) and fight.path:
                    print(fight.recoveries[-1], file=sys.stderr)
                    self._publish_snapshot(self._load_snapshot(fight, fight.path))
                    self.path = fight.path
            return self._snapshot

    def _is_recovered(self, fight: Fight) -> bool:
        return fight.recoveries != self._snapshot.recoveries

    def _publish_snapshot(self, snapshot: FightSnapshot) -> None:
        """Replace the snapshot after an external change. The caller holds the lock."""
        self._save_fog_setting(self._snapshot, snapshot)
        self._snapshot = snapshot
        self.notify_streams()

    def _save_fog_setting(self, before: FightSnapshot, after: FightSnapshot) -> None:
        if after.has_fog != before.has_fog:
            self.tokens.record.fog = after.has_fog
            self.tokens.save_record()

    def list_sides(self) -> list[str]:
        return self.load_snapshot().sides

    def get_fight(self, side: str | None = None) -> Fight:
        """Return the fight, read-only. Use `apply_change` to modify it."""
        return self.load_snapshot().get_fight(side)

    def encode_view(self, seat: Seat = GM_SEAT) -> bytes:
        return self.load_snapshot().encode_view(seat)

    # Notifying

    def publish_settings(self) -> None:
        """Notify every seat that the links or the settings have changed."""
        with self._lock:
            old = self._snapshot
            self._snapshot = FightSnapshot(old.metadata, old.draft, self.tokens, old, old.steps)
        self.notify_streams()

    def notify_streams(self) -> None:
        """Make the streams check for a new snapshot."""

        def set_event() -> None:
            changed, self._changed = self._changed, asyncio.Event()
            changed.set()

        if self._loop:
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(set_event)

    async def stream_views(self, token: str, seat: Seat) -> AsyncIterator[bytes]:
        """Yield the view of `seat` initially and on each change, and empty bytes as a heartbeat.

        A change that the seat cannot see sends no message, and does not delay a heartbeat.
        """
        self._loop, queue_key = asyncio.get_running_loop(), (seat, "events")
        await self.queues.run_handler(queue_key, self.load_snapshot)
        sent_view, deadline = b"", 0.0
        while not self.closed and self.tokens.find_seat(token, seat.id if seat.borrowed else None):
            changed, latest = self._changed, self._snapshot
            if not latest.has_cached_view(seat):
                # A side's seats share one encoding task.
                if seat.side not in latest.pending_views:
                    task = self.queues.run_handler((latest, seat.side), latest.encode_view, seat)
                    latest.pending_views[seat.side] = asyncio.ensure_future(task)
                await asyncio.shield(latest.pending_views[seat.side])
            if (view := latest.encode_view(seat)) != sent_view:
                yield view
                sent_view, deadline = view, self._loop.time() + HEARTBEAT_SECONDS
            while not self.closed and self._snapshot is latest:
                try:
                    async with asyncio.timeout_at(deadline):
                        await changed.wait()
                    changed = self._changed
                except TimeoutError:
                    yield b""
                    deadline = self._loop.time() + HEARTBEAT_SECONDS
                    await self.queues.run_handler(queue_key, self.load_snapshot)

    # Changing

    def set_reactions(self, seat: Seat, names: Sequence[str], react: React) -> None:
        snapshot = self.load_snapshot()
        visible_creatures = get_visible_creatures(snapshot.get_fight(seat.side).scene, seat.side)
        creatures = [parse_creature(visible_creatures, name) for name in names]
        for creature in creatures:
            seat.check_control(creature)
        reactions = self.tokens.record.reactions.setdefault(snapshot.settings_key, {})
        reactions.update({creature.id: react for creature in creatures})
        self.tokens.save_record()
        self.publish_settings()

    def apply_change(
        self,
        seat: Seat,
        fight_id: str,
        revision: int,
        mutate: Callable[[Fight, FightSnapshot], object],
        command_id: str = "",
    ) -> bytes:
        """Run `mutate` on a draft without the lock, commit it, and return the seat's view.

        The caller then calls `notify_streams`.
        """
        before = self.load_snapshot()
        draft = before.get_fight(seat.side).create_draft()
        if command_id and (seat.id, command_id) in self._recent_commands:
            return before.encode_view(seat)
        if (fight_id, revision) != (before.id, before.get_revision(seat.side)):
            raise StaleRevision(_STALE_MESSAGE)
        is_out_of_turn = _is_out_of_turn(draft, seat)
        if is_out_of_turn and self._out_of_turn_counts[seat.id] >= MAX_OUT_OF_TURN_CHANGES:
            raise InputError("too many actions out of turn: wait until somebody else has acted")
        mutate(draft, before)
        steps = compute_undoable_steps(before.steps, before.get_fight(), draft, seat)
        after = FightSnapshot(before.metadata, draft, self.tokens, before, steps)
        after.encode_view(seat)
        with self._lock:
            if self._fight is None or self.id != fight_id:
                raise StaleRevision(_STALE_MESSAGE)
            self._fight.commit_draft(draft)
            if self._snapshot is not before:  # The settings have changed meanwhile.
                after = FightSnapshot(before.metadata, draft, self.tokens, after, steps)
            self._snapshot = after
            self._recent_commands.append((seat.id, command_id))
            if is_out_of_turn:
                self._out_of_turn_counts[seat.id] += 1
            else:
                self._out_of_turn_counts.clear()
        self._save_fog_setting(before, after)
        return after.encode_view(seat)
