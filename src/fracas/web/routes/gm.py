"""The GM-only routes for running a fight."""

import asyncio
from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request, Response

from fracas.analysis.preview import Previews
from fracas.api.loading import example
from fracas.engine.actions.command_parser import parse_creature
from fracas.files.encounters.export import export_encounter
from fracas.web.auth.middleware import MAX_UPLOAD
from fracas.web.routes.responses import (
    UploadedFiles,
    build_download,
    change_fight,
    get_queue_key,
    run_queued_handler,
)
from fracas.web.schemas import AutoRequest, ChangeRequest, OpenRequest
from fracas.web.services import commands, descriptions, planning
from fracas.web.services.estimates import Estimates
from fracas.web.services.fight_store import FightStore, FightWithPath
from fracas.web.services.open_fight import OpenFight


def add_routes(
    router: APIRouter, table: OpenFight, store: FightStore, estimates: Estimates
) -> None:

    @router.post("/api/undo")
    async def undo_command(request: Request, body: ChangeRequest) -> Response:
        return await change_fight(request, body, lambda fight, _: fight.undo())

    @router.post("/api/redo")
    async def redo_command(request: Request, body: ChangeRequest) -> Response:
        return await change_fight(request, body, lambda fight, _: fight.redo())

    @router.post("/api/auto")
    async def autoplay_turn(request: Request, body: AutoRequest) -> Response:
        mutate = partial(commands.play_turn, body=body, pool=estimates.pool)
        return await change_fight(request, body, mutate)

    @router.get("/api/sheet")
    def get_sheet(id: str) -> object:
        return descriptions.describe_sheet(parse_creature(table.get_fight().scene.creatures, id))

    @router.get("/api/encounter")
    def download_encounter() -> Response:
        fight = table.get_fight()
        scene = fight.scene
        text = export_encounter(scene, fight.picture)
        return build_download(text, scene.encounter.name, ".yaml", "application/yaml")

    async def run_cancellable_handler(
        request: Request, handler: Callable[[Previews, Callable[[], bool]], object]
    ) -> Response:
        """Run `handler` with no timeout. Its `stop` callback is true after a disconnection."""

        async def wait_for_disconnect() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass

        def run_handler() -> object:
            previews = table.load_snapshot().get_previews(None, get_queue_key(request))
            return handler(previews, lambda: disconnect.done() or table.closed)

        disconnect = asyncio.create_task(wait_for_disconnect())
        try:
            return await run_queued_handler(request, run_handler)
        finally:
            disconnect.cancel()

    @router.get("/api/odds")
    async def get_odds(request: Request, text: str) -> Response:
        return await run_cancellable_handler(
            request, lambda previews, stop: previews.compute_odds(text, stop)
        )

    @router.get("/api/ranking")
    async def get_ranking(request: Request, id: str, target: str) -> Response:
        return await run_cancellable_handler(
            request, lambda previews, stop: previews.rank_attacks(id, target, stop)
        )

    @router.get("/api/suggestion")
    def get_suggestion(id: str) -> object:
        return planning.describe_suggestion(estimates.pool, table.load_snapshot(), id)

    @router.post("/api/forecast")
    def start_forecast() -> object:
        return estimates.start_forecast()

    @router.get("/api/forecast")
    def read_forecast() -> object:
        return estimates.get_forecast()

    @router.delete("/api/forecast")
    def stop_forecast() -> object:
        return estimates.cancel_forecast()

    def switch_fight(opened: FightWithPath) -> bytes:
        table.set_fight(*opened)
        estimates.cancel_requests()
        return table.encode_view()

    @router.get("/api/shelf")
    def list_files() -> object:
        return store.describe_directory() | {"limit": MAX_UPLOAD}

    @router.post("/api/open")
    def open_fight(body: OpenRequest) -> bytes:
        if body.kind == "file":
            return switch_fight(store.open_file(body.name))
        return switch_fight(store.start_fight(example(body.name)))

    @router.post("/api/upload")
    def upload_fight(files: UploadedFiles, ruleset: str = "", peopled: bool = True) -> bytes:
        return switch_fight(store.open_upload(files, ruleset, peopled))
