"""An immutable, thread-safe snapshot of the table, and each seat's view of it."""

import json
from asyncio import Future
from collections.abc import Hashable
from typing import Any, NamedTuple

from fracas.analysis.preview import Previews
from fracas.api.fight import Fight
from fracas.board.regions import Region
from fracas.engine.model.sheet import Sheet
from fracas.engine.state.scene import React
from fracas.engine.visibility.fog_of_war import get_fog_memory
from fracas.engine.visibility.knowledge import get_visible_creatures
from fracas.errors import InputError
from fracas.web.auth.token_store import Seat, TokenStore, compute_digest
from fracas.web.services.picture import MapPicture
from fracas.web.services.player_undo import UndoableSteps, can_undo_step
from fracas.web.services.side_history import SideHistory
from fracas.web.services.token_pictures import hash_picture

_EVENT_FIELDS = (
    "kind",
    "rule",
    "text",
    "label",
    "who",
    "squares",
    "round",
    "actor",
    "mentions",
    "house_rules",
    "dice",
    "dice_sides",
    "typed",
)


class FightMetadata(NamedTuple):
    """The values that are constant while one fight is open."""

    id: str = ""
    picture: MapPicture | None = None
    #: The key of its reaction settings. Unlike `id`, it survives a replacement of the file.
    settings_key: str = ""
    #: For the GM: what happened to the fight's file, if it was recovered.
    recoveries: tuple[str, ...] = ()


class FightSnapshot:
    """One revision of the fight, and the successor of `previous`. `draft` never changes."""

    def __init__(
        self,
        metadata: FightMetadata,
        draft: Fight | None,
        tokens: TokenStore,
        previous: FightSnapshot | None = None,
        steps: UndoableSteps = (),
    ) -> None:
        self.metadata, self.draft, self.steps = metadata, draft, steps
        self.id, self.picture, self.settings_key, self.recoveries = metadata
        self.revision = draft.revision if draft else -1
        self.since: int = -1
        if previous:
            self.since = previous.revision if previous.revision < self.revision else previous.since
        record = tokens.record
        self.players_type_dice, self._typing_seat_ids = record.players_type_dice, record.typing
        reactions = record.reactions.get(self.settings_key, {})
        creatures = draft.scene.creatures if draft else {}
        self.reactions: dict[str, React] = {n: reactions.get(n, "ask") for n in creatures}
        present_sides = (creature.side for creature in creatures.values() if creature.side)
        self.sides = list(dict.fromkeys((*draft.encounter.sides, *present_sides))) if draft else []
        self.typists = tokens.list_typist_ids(creatures.values())
        self._encoded_views: dict[str | None, bytes] = {}
        #: The encoding tasks that streams are awaiting, by side.
        self.pending_views: dict[str | None, Future[bytes]] = {}
        self._visible_sheets: dict[str | None, list[Sheet]] = {}
        self._previews: dict[Hashable, Previews] = {}
        self._histories: dict[str, SideHistory] = {
            side: self._advance_history(side, previous) for side in self.sides
        }

    def _advance_history(self, side: str, previous: FightSnapshot | None) -> SideHistory:
        fight, history = self.get_fight(), previous and previous._histories.get(side)
        if not (previous and history):
            (head,) = fight.log(last=1)
            return SideHistory(self.revision, self._build_view(side), head.number)
        if previous.revision == self.revision:
            return history
        change_count = self.revision - previous.revision
        view = self._build_view(side)
        return history.apply_revisions(fight, side, view, change_count, self.steps)

    def get_revision(self, side: str | None) -> int:
        """Return the revision that `side` is shown, and makes its changes against."""
        return self.revision if side is None else self._histories[side].revision

    def get_fight(self, side: str | None = None) -> Fight:
        """Return the fight, read-only. `OpenFight.apply_change` modifies it."""
        if self.draft is None or (side is not None and side not in self.sides):
            raise InputError("no fight is open")
        return self.draft

    def get_previews(self, side: str | None, queue_key: Hashable) -> Previews:
        """Return one instance per `queue_key`, because a dry run is not thread-safe."""
        if queue_key not in self._previews:
            self._previews[queue_key] = Previews(self.get_fight(side).scene, side, self.reactions)
        return self._previews[queue_key]

    @property
    def has_fog(self) -> bool:
        return self.draft is not None and self.draft.scene.fog is not None

    def get_explored_region(self, side: str | None) -> Region | None:
        """Return the region that `side` has explored, or None if it may see the whole map."""
        scene = self.get_fight(side).scene
        return None if side is None or scene.fog is None else get_fog_memory(scene, side).explored

    def list_visible_sheets(self, side: str | None) -> list[Sheet]:
        if side not in self._visible_sheets:
            creatures = get_visible_creatures(self.get_fight(side).scene, side)
            self._visible_sheets[side] = [creature.sheet for creature in creatures.values()]
        return self._visible_sheets[side]

    def has_cached_view(self, seat: Seat) -> bool:
        return seat.side in self._encoded_views

    def encode_view(self, seat: Seat) -> bytes:
        """Return the JSON view of `seat`. All but its `seat` key is encoded once per side."""
        if (side := seat.side) not in self._encoded_views:
            self._encoded_views[side] = encode_json({"side": side} | self._describe_side(side))
        if self.draft is None or side not in (None, *self.sides):
            return self._encoded_views[side]
        seat_data = {
            "creatures": seat.creatures,
            "screen": seat.screen,
            "borrowed": seat.borrowed,
            "types_dice": self.players_type_dice and seat.id in self._typing_seat_ids,
            # An unseen change ends the run of steps, but players are not told of one.
            "may_take_back": side is not None and can_undo_step(self._histories[side].steps, seat),
        }
        return b'%s,"seat":%s}' % (self._encoded_views[side][:-1], encode_json(seat_data))

    def _describe_side(self, side: str | None) -> dict[str, Any]:
        if self.draft is None or (side is not None and side not in self.sides):
            return {"fight": None}
        if side is None:
            view, since = self._build_view(None), self.since
            entry_count = self.revision - since if since >= 0 else 1
            view |= {"recoveries": self.recoveries} if self.recoveries else {}
        else:
            history = self._histories[side]
            view, since, entry_count = history.view, history.since, history.new_entry_count
        combatants = {
            name: creature | {"react": self.reactions[name]} if "stats" in creature else creature
            for name, creature in view["state"]["combatants"].items()
        }
        state = view["state"] | {"combatants": combatants, "revision": self.get_revision(side)}
        return view | {
            "fight": self.id,
            "state": state,
            "news": {"since": since} | self.describe_log(side, entry_count),
            "may_type_dice": side is None or self.players_type_dice,
        }

    def _build_view(self, side: str | None) -> dict[str, Any]:
        """Return the `state` of `side`, without its revision, and the digest of its `layout`."""
        fight = self.get_fight()
        state, scene = fight.state(side), fight.scene
        del state["revision"]
        for name, creature in state["combatants"].items():
            if picture := scene.creatures[name].sheet.picture:
                creature["picture"] = hash_picture(picture)
        if side is not None:
            state |= {"can_undo": False, "can_redo": False}
        layout, explored = scene.table.layout, self.get_explored_region(side)
        if side is not None and explored is not None:
            layout = get_fog_memory(scene, side).layout
        layout_key = f"{sorted(layout.toggled)} {layout.painted} {explored and hex(explored)}"
        return {"state": state, "layout": compute_digest(layout_key)}

    def describe_log(self, side: str | None, last: int) -> dict[str, Any]:
        fight = self.get_fight(side)
        if side is None:
            entries = fight.log(None, last)
        else:
            entries = self._histories[side].read_log(fight, side, last)
        entry_data = [
            {
                "number": number,
                "events": [{key: getattr(event, key) for key in _EVENT_FIELDS} for event in events],
                "summary": events.summary.to_data(),
            }
            for number, _, events in entries
            if events
        ]
        # `entries` is empty only if they have been undone and replaced meanwhile.
        return {"first": entries[0].number if entries else 0, "entries": entry_data}


def encode_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
