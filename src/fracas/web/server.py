"""Assembles the table's server, and runs it until it is interrupted."""

import asyncio
import json
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn

from fracas.api.fight import Fight
from fracas.engine.encounter import Encounter
from fracas.errors import FracasError, InputError
from fracas.web.app import build_app
from fracas.web.auth.address import open_listener
from fracas.web.auth.middleware import AuthMiddleware
from fracas.web.auth.token_store import TokenStore, compute_digest
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.estimates import Estimates
from fracas.web.services.fight_store import FightStore
from fracas.web.services.open_fight import OpenFight

#: How long one thread may hold the GIL. While one request is slow, the default 5 ms would delay
#: each step of every other request.
GIL_SWITCH_SECONDS = 0.0005


class TableServer(uvicorn.Server):
    """Listens on construction. Given the same `file` again, it resumes the previous fight."""

    def __init__(
        self,
        directory: Path,
        file: Path | None = None,
        source: Encounter | Fight | None = None,
        *,
        host: str = "127.0.0.1",
        port: int | None = None,
        seed: int | None = None,
        resume: bool = True,
    ) -> None:
        served_path = str(file.resolve()) if file else ""
        self.tokens = tokens = TokenStore.from_directory(directory, served_path)
        self.table, self.store = OpenFight(tokens), FightStore(directory, tokens)
        self.drafts = DraftStore(self.store)
        self.estimates = Estimates(self.table, self.drafts)
        self.listener, self.address = open_listener(host, port, tokens.record.port)
        try:
            tokens.record.port = self.address.port
            self.address.select_host(tokens.record.address)
            if not resume:
                tokens.resume_point.fight = None
            self.is_resumed = self._open_initial_fight(file, source, seed)
            tokens.save_record()
        except BaseException:
            self.listener.close()
            raise
        app = build_app(self.table, self.drafts, self.address, self.estimates)
        config = uvicorn.Config(
            AuthMiddleware(app, tokens, self.address.host_names, self.address.public),
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="websockets-sansio",
            ws_max_size=2**10,
            ws_per_message_deflate=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def _open_initial_fight(
        self, file: Path | None, source: Encounter | Fight | None, seed: int | None
    ) -> bool:
        """Open or start the fight for `source`, and return whether an earlier one was resumed."""
        resume_point = self.tokens.resume_point
        if file and isinstance(source, Fight):
            self.table.set_fight(source, file)
            return False
        encounter = source if isinstance(source, Encounter) else None
        source_json = json.dumps([encounter.source, seed], default=str) if encounter else None
        digest = source_json and compute_digest(source_json)
        if (
            (path := resume_point.fight)
            and resume_point.encounter == digest
            and Path(path).exists()
        ):
            try:
                self.table.set_fight(Fight.open(path), Path(path))
            except InputError as error:
                raise InputError(f"{error}\nTo start afresh, add --new") from None
            return True
        resume_point.encounter, resume_point.fight = digest, None
        if encounter:
            self.table.set_fight(*self.store.start_fight(encounter, seed))
        return False

    def list_links(self) -> list[tuple[str | None, str]]:
        """Return (side, url) for the GM, whose side is None, and then for each side."""
        build_url, sides = self.address.build_url, self.table.list_sides()
        side_links = [(side, build_url(self.tokens.ensure_side_token(side))) for side in sides]
        return [(None, build_url(self.tokens.record.gm, is_gm=True)), *side_links]

    def serve_forever(self, precompute: bool = True) -> None:
        """Without `precompute`, no worker starts until an estimate is requested."""
        if precompute:
            self.estimates.start_precomputing()
        old_interval = sys.getswitchinterval()
        sys.setswitchinterval(GIL_SWITCH_SECONDS)
        try:
            with suppress(KeyboardInterrupt):
                self.run([self.listener])
        finally:
            sys.setswitchinterval(old_interval)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(FracasError):
            self.table.load_snapshot()  # Recovers the history if the file has just been replaced.
        self.table.close_streams()
        await super().shutdown(sockets)
        await asyncio.to_thread(self.estimates.close)
