"""The routes available to every seat. `AuthMiddleware` has checked each request."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.exceptions import HTTPException

from fracas.analysis.preview import Previews
from fracas.board import Square
from fracas.engine.visibility.fog_of_war import get_fog_memory
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.errors import InputError
from fracas.web.auth.token_store import compute_digest
from fracas.web.routes.responses import change_fight, get_queue_key, get_seat, get_side
from fracas.web.schemas import ActRequest, ChangeRequest, DiceRequest, ReactionsRequest
from fracas.web.services import commands, descriptions
from fracas.web.services.character_sheet import describe_character
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.picture import MEDIA_TYPES
from fracas.web.services.snapshot import FightSnapshot
from fracas.web.services.token_pictures import build_token_response

MAX_LOG_ENTRIES = 5_000
#: Seconds. Odds that take longer are left out of a preview, so that it can follow the pointer.
ODDS_TIMEOUT = 0.04
TileIndex = Annotated[int, Field(ge=0, le=1000)]


def _build_picture_response(
    snapshot: FightSnapshot, side: str | None, tile: Square | None, cached_etag: str | None
) -> Response:
    """`cached_etag` is the request's If-None-Match header."""
    explored, picture = snapshot.get_explored_region(side), snapshot.picture
    if picture is None or picture.media_type not in MEDIA_TYPES:
        raise HTTPException(404, "this map has no picture")
    key, version = None, snapshot.id
    if side is not None and explored is not None:
        layout = get_fog_memory(snapshot.get_fight(side).scene, side).layout
        key = picture.compute_mask_key(explored, layout, tile)
        if tile and not key.explored:
            raise HTTPException(404, "there is nothing to see in that part of the picture")
        open_doors, painted = sorted(key.layout.toggled), key.layout.painted
        version = compute_digest(f"{snapshot.id} {tile} {key.explored:x} {open_doors} {painted}")
    headers = {"etag": f'"{version}"'}
    if cached_etag == headers["etag"]:
        return Response(status_code=304, headers=headers)
    try:
        encoded = (
            picture.render_complete_picture()
            if key is None
            else picture.render_masked_tile(key, tile)
        )
    except InputError as error:
        raise HTTPException(404, str(error)) from None
    return Response(encoded.data, headers=headers, media_type=encoded.media_type)


def add_routes(router: APIRouter, table: OpenFight) -> None:
    def get_previews(request: Request) -> Previews:
        return table.load_snapshot().get_previews(get_side(request), get_queue_key(request))

    @router.get("/api/ping")
    async def answer_ping() -> Response:
        return Response(status_code=204)

    @router.get("/api/preview")
    def preview_action(request: Request, text: str) -> object:
        return get_previews(request).preview_action(text, ODDS_TIMEOUT)

    @router.get("/api/creature")
    def get_creature(request: Request, id: str) -> object:
        return get_previews(request).preview_creature(id)

    @router.get("/api/character")
    def get_character(request: Request, id: str) -> object:
        previews = get_previews(request)
        return describe_character(previews.scene, previews.get_own_creature(id))

    @router.get("/api/reach")
    def get_reach(request: Request, text: str) -> object:
        return get_previews(request).preview_reach(text)

    @router.post("/api/act")
    async def take_action(request: Request, body: ActRequest) -> Response:
        mutate = partial(commands.apply_action, seat=get_seat(request), body=body)
        return await change_fight(request, body, mutate)

    @router.post("/api/back")
    async def undo_step(request: Request, body: ChangeRequest) -> Response:
        mutate = partial(commands.undo_player_step, seat=get_seat(request))
        return await change_fight(request, body, mutate)

    @router.get("/api/state")
    def get_state(request: Request) -> object:
        return table.encode_view(get_seat(request))

    @router.get("/api/events")
    async def stream_events(request: Request) -> Response:
        async def iter_messages() -> AsyncIterator[bytes]:
            yield b"retry: 1000\n\n"
            async for view in table.stream_views(request.scope["token"], get_seat(request)):
                yield b"data: %s\n\n" % view if view else b"event: pulse\ndata: 0\n\n"

        return StreamingResponse(iter_messages(), media_type="text/event-stream")

    @router.websocket("/api/events")
    async def serve_websocket(socket: WebSocket) -> None:
        """Stream snapshots over a WebSocket, as browsers allow only six HTTP streams."""
        await socket.accept()
        # The server raises RuntimeError for a socket that it has closed itself.
        with suppress(WebSocketDisconnect, HTTPException, RuntimeError):
            async for view in table.stream_views(socket.scope["token"], get_seat(socket)):
                await socket.send_text(view.decode())
            await socket.close()

    @router.get("/api/log")
    def get_log(
        request: Request, last: Annotated[int, Query(ge=1, le=MAX_LOG_ENTRIES)] = 50
    ) -> object:
        return table.load_snapshot().describe_log(get_side(request), last)

    @router.get("/api/ruleset")
    def get_ruleset(request: Request) -> object:
        side = get_side(request)
        return descriptions.describe_ruleset(table.get_fight(side).scene, side)

    @router.get("/api/map")
    def get_map(request: Request) -> object:
        snapshot, side = table.load_snapshot(), get_side(request)
        board = build_known_scene(snapshot.get_fight(side).scene, side).board
        return descriptions.describe_map(board, snapshot.picture is not None)

    @router.get("/api/picture")
    def get_picture(
        request: Request, column: TileIndex | None = None, row: TileIndex | None = None
    ) -> object:
        tile = None if column is None or row is None else (column, row)
        cached_etag = request.headers.get("if-none-match")
        return _build_picture_response(table.load_snapshot(), get_side(request), tile, cached_etag)

    @router.get("/api/token")
    def get_token_picture(request: Request, picture: str) -> object:
        sheets = table.load_snapshot().list_visible_sheets(get_side(request))
        return build_token_response(sheets, picture)

    @router.post("/api/reactions")
    def set_reactions(request: Request, body: ReactionsRequest) -> bytes:
        table.set_reactions(get_seat(request), body.creatures, body.react)
        return table.encode_view(get_seat(request))

    @router.post("/api/dice")
    def set_dice_mode(request: Request, body: DiceRequest) -> bytes:
        record, seat = table.tokens.record, get_seat(request)
        record.typing = record.typing | {seat.id} if body.typed else record.typing - {seat.id}
        table.tokens.save_record()
        table.publish_settings()
        return table.encode_view(seat)
