"""Stores a table's access tokens and settings in a private file."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError

from fracas.engine.model.state import Creature
from fracas.engine.state.scene import React
from fracas.errors import FracasError, InputError
from fracas.files.saving import write_file_atomically

PRIVATE_DIRECTORY = ".fracas-table"
MAX_LINKS = 100


def generate_token() -> str:
    return secrets.token_hex(16)


def compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


class Link(BaseModel):
    """What the GM chose for a link other than a whole side's."""

    side: str
    creatures: tuple[str, ...] = ()
    screen: bool = False


class Seat(NamedTuple):
    """The identity and permissions of a token. `side` is None for the GM."""

    side: str | None
    #: Identifies the seat without revealing its token.
    id: str = ""
    #: The ids of the creatures that it controls. None means its whole side.
    creatures: tuple[str, ...] | None = None
    #: True for a shared screen, which controls no creature.
    screen: bool = False
    #: True if the GM is viewing this seat, read-only.
    borrowed: bool = False

    def can_control(self, creature: Creature) -> bool:
        is_assigned = self.creatures is None or creature.id in self.creatures
        return self.side is None or (creature.side == self.side and is_assigned)

    def check_control(self, creature: Creature) -> None:
        if not self.can_control(creature):
            reason = "another player's" if creature.side == self.side else "not on your side"
            raise InputError(f"{creature.name} is {reason}")


GM_SEAT = Seat(None)


class ServedFileState(BaseModel):
    """The open fight's file, and a digest of the encounter that `serve` was given."""

    fight: str | None = None
    encounter: str | None = None


class TableRecord(BaseModel):
    gm: str = Field(default_factory=generate_token, pattern="^[0-9a-f]{32}$")
    sides: dict[str, str] = {}
    #: By token.
    links: dict[str, Link] = {}
    #: The ids of the seats whose players type their dice.
    typing: set[str] = set()
    port: int | None = Field(default=None, ge=1, le=65535)
    #: The address that the GM picked for players' links.
    address: str | None = None
    #: By the digest of the path that `serve` was given.
    resume_points: dict[str, ServedFileState] = {}
    #: The side of each token from a per-file record that was merged into this one. None is the GM.
    merged_tokens: dict[str, str | None] = {}
    players_type_dice: bool = True
    #: Whether the GM last left fog of war on, so that a new fight starts with it.
    fog: bool = False
    #: By fight, then by creature. The default is `ask`.
    reactions: dict[str, dict[str, React]] = {}


class _PerFileRecord(TableRecord, ServedFileState):
    """Earlier releases kept one for each served file, named by the digest of its path."""


def _merge_records(records: dict[str, _PerFileRecord]) -> TableRecord:
    """Return one record with every link of `records`, and the settings of the first."""
    merged = TableRecord.model_validate(next(iter(records.values())).model_dump())
    for served_digest, record in records.items():
        resume_point = ServedFileState(fight=record.fight, encounter=record.encounter)
        merged.resume_points[served_digest] = resume_point
        merged.sides = record.sides | merged.sides
        merged.links |= record.links
        merged.typing |= record.typing
        merged.reactions |= record.reactions
        tokens = {record.gm: None} | {token: side for side, token in record.sides.items()}
        current_tokens = (merged.gm, *merged.sides.values())
        merged.merged_tokens |= {t: side for t, side in tokens.items() if t not in current_tokens}
    return merged


def _apply_changes(stored: Any, base: Any, changed: Any) -> Any:
    """Three-way merge: return `stored` with the differences from `base` to `changed`."""
    if changed == base:
        return stored
    if isinstance(changed, set):
        return stored - (base - changed) | (changed - base)
    if not (isinstance(stored, dict) and isinstance(base, dict)):
        return changed
    retained = {key: value for key, value in stored.items() if key not in base or key in changed}
    return retained | {
        key: _apply_changes(stored.get(key), base.get(key), value)
        for key, value in changed.items()
        if key not in base or value != base[key]
    }


class TokenStore:
    """Holds one record per directory, so that links stay valid whichever file is served.

    Several servers may share the directory. Each merges its changes into the stored record.
    """

    def __init__(self, path: Path, served_digest: str) -> None:
        self.path, self._served_digest, self._save_lock = path, served_digest, RLock()
        self.record = TableRecord()
        #: The stored record as it was last read or written, as data and as bytes.
        self._base, self._stored_json = self.record.model_dump(), b""

    @classmethod
    def from_directory(cls, directory: Path, served_path: str) -> Self:
        store = cls(directory / PRIVATE_DIRECTORY / "links.json", compute_digest(served_path))
        if store.path.exists():
            store._reload_record()
        else:
            store._migrate_records()
        return store

    def _migrate_records(self) -> None:
        """Replace per-file records. The served file's comes first, and then the latest."""
        paths = sorted(
            self.path.parent.glob(f"{'[0-9a-f]' * 16}.json"),
            key=lambda path: (path.stem != self._served_digest, -path.stat().st_mtime),
        )
        records = {}
        for path in paths:
            with suppress(OSError, ValidationError):
                records[path.stem] = _PerFileRecord.model_validate_json(path.read_bytes())
        if records:
            self.record = _merge_records(records)
            self.save_record()
            for served_digest in records:
                self.path.with_stem(served_digest).unlink(missing_ok=True)

    def _reload_record(self) -> None:
        """Merge in another server's stored changes. Unsaved changes to `record` are kept."""
        with self._save_lock, suppress(OSError, ValidationError):
            if (stored_json := self.path.read_bytes()) != self._stored_json:
                stored = TableRecord.model_validate_json(stored_json).model_dump()
                merged = _apply_changes(stored, self._base, self.record.model_dump())
                self.record = TableRecord(**merged)
                self._base, self._stored_json = stored, stored_json

    @property
    def resume_point(self) -> ServedFileState:
        """The served file's resume state. `save_record` stores changes to it."""
        return self.record.resume_points.setdefault(self._served_digest, ServedFileState())

    @property
    def gm_tokens(self) -> list[str]:
        """The GM's token, and then those from merged records."""
        merged_tokens = self.record.merged_tokens.items()
        return [self.record.gm, *(token for token, side in merged_tokens if side is None)]

    def save_record(self) -> None:
        """Write the record atomically, readable only by its owner."""
        directory = self.path.parent
        try:
            if not directory.is_dir():
                directory.mkdir(0o700, parents=True, exist_ok=True)
                (directory / ".gitignore").write_text("*\n", encoding="utf-8")
            with self._save_lock:
                self._reload_record()
                record = self.record.model_copy(deep=True)
                stored_json = record.model_dump_json().encode()
                write_file_atomically(self.path, stored_json, overwrite=True, private=True)
                self._base, self._stored_json = record.model_dump(), stored_json
        except OSError as error:
            cause = f"cannot write in {directory.parent}: {error.strerror}"
            raise FracasError(f"{cause}; name another folder with --folder") from None

    def ensure_side_token(self, side: str) -> str:
        self._reload_record()
        if side not in self.record.sides:
            self.record.sides.setdefault(side, generate_token())
            self.save_record()
        return self.record.sides[side]

    def add_link(self, link: Link) -> None:
        """Give `link` a token, unless an equal link already has one."""
        if link not in self.record.links.values():
            if len(self.record.links) >= MAX_LINKS:
                raise InputError(f"a table has at most {MAX_LINKS} links: remove one first")
            self.record.links = self.record.links | {generate_token(): link}
            self.save_record()

    def remove_link(self, seat_id: str) -> None:
        links = self.record.links.items()
        self.record.links = {t: link for t, link in links if compute_digest(t) != seat_id}
        self.record.typing = self.record.typing - {seat_id}
        self.save_record()

    def revoke_player_tokens(self) -> None:
        """Invalidate every player's token. Custom links get new tokens."""
        self._reload_record()
        self.record.sides, self.record.typing = {}, set()
        self.record.merged_tokens = dict.fromkeys(self.gm_tokens[1:])
        self.record.links = {generate_token(): link for link in self.record.links.values()}
        self.save_record()

    def list_seats(self) -> dict[str, Seat]:
        """Return every seat except the GM's, by token."""
        sides = {token: side for side, token in [*self.record.sides.items()]}
        sides |= {token: side for token, side in self.record.merged_tokens.items() if side}
        side_seats = {token: Seat(side, compute_digest(token)) for token, side in sides.items()}
        return side_seats | {
            token: Seat(link.side, compute_digest(token), link.creatures, link.screen)
            for token, link in self.record.links.items()
        }

    def find_seat(self, token: str, borrowed_id: str | None = None) -> Seat | None:
        """Return the seat of `token`. The GM's token may borrow the seat `borrowed_id`."""
        self._reload_record()
        token_bytes = token.encode(errors="replace")
        if any(secrets.compare_digest(token_bytes, gm.encode()) for gm in self.gm_tokens):
            if borrowed_id is None:
                return GM_SEAT
            seats = self.list_seats().values()
            return next((s._replace(borrowed=True) for s in seats if s.id == borrowed_id), None)
        for seat_token, seat in self.list_seats().items() if borrowed_id is None else ():
            if secrets.compare_digest(token_bytes, seat_token.encode()):
                return seat
        return None

    def list_typist_ids(self, creatures: Iterable[Creature]) -> frozenset[str]:
        """Return the ids of `creatures` whose dice are typed. Custom links override side links."""
        if not (self.record.players_type_dice and self.record.typing):
            return frozenset()
        seats, ids = self.list_seats().values(), set()
        for creature in creatures:
            controllers = [seat for seat in seats if seat.can_control(creature)]
            direct_seats = [seat for seat in controllers if seat.creatures]
            if any(seat.id in self.record.typing for seat in direct_seats or controllers):
                ids.add(creature.id)
        return frozenset(ids)
