"""Helpers that read requests, and build responses and error responses."""

import io
from collections.abc import Callable, Hashable
from inspect import Parameter, Signature, iscoroutinefunction, signature
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import HTTPConnection

from fracas.analysis.preview import build_refusal
from fracas.api.fight import Fight
from fracas.engine.model.fields import sanitize_line, slugify_name
from fracas.errors import FightFileChanged, FracasError, InputError, StaleRevision
from fracas.files.limits import MAX_FILES
from fracas.web.auth.token_store import Seat
from fracas.web.schemas import ChangeRequest
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.snapshot import FightSnapshot, encode_json


def get_seat(request: HTTPConnection) -> Seat:
    seat: Seat = request.scope["seat"]
    return seat


def get_side(request: Request) -> str | None:
    return get_seat(request).side


async def require_gm(request: Request) -> None:
    if get_side(request) is not None:
        raise HTTPException(403, "only the GM can do that")


def get_queue_key(request: Request) -> Hashable:
    return get_seat(request), request.scope["path"]


def to_response(data: object) -> Response:
    if isinstance(data, Response):
        return data
    content = data if isinstance(data, bytes) else encode_json(data)
    return Response(content, media_type="application/json")


def build_download(data: bytes | str, name: str, suffix: str, media_type: str) -> Response:
    """Return `data` as an attachment, with `name` reduced to an ASCII slug."""
    stem = slugify_name(name).encode("ascii", "ignore").decode().strip("-")[:50] or "encounter"
    headers = {"content-disposition": f'attachment; filename="{stem}{suffix}"'}
    return Response(data, headers=headers, media_type=media_type)


async def _read_upload(request: Request, name: str) -> tuple[str, bytes]:
    return _sanitize_filename(name), await request.body()


async def _read_uploads(
    request: Request,
    names: Annotated[list[str], Query(alias="name", max_length=MAX_FILES)],
    sizes: Annotated[list[int], Query(alias="size", max_length=MAX_FILES)],
) -> dict[str, bytes]:
    """Split the request body into files, by the `names` and `sizes` from the query."""
    body, names = io.BytesIO(), [*map(_sanitize_filename, names)]
    async for chunk in request.stream():
        body.write(chunk)
    if len(set(names)) != len(sizes) or min(sizes) < 0 or sum(sizes) != body.tell():
        raise InputError("each uploaded file needs a name of its own, and its true size")
    body.seek(0)
    return {name: body.read(length) for name, length in zip(names, sizes, strict=False)}


def _sanitize_filename(name: str) -> str:
    return sanitize_line(name)[-200:]


UploadedFile = Annotated[tuple[str, bytes], Depends(_read_upload)]
UploadedFiles = Annotated[dict[str, bytes], Depends(_read_uploads)]


async def run_queued_handler(request: Request, handler: Callable[[], object]) -> Response:
    """Run `handler` in the request's queue, where it may block, and respond with its result."""
    table: OpenFight = request.app.state.table
    return await table.queues.run_handler(get_queue_key(request), lambda: to_response(handler()))


class QueuedRoute(APIRoute):
    """Runs a synchronous endpoint through `run_queued_handler`, not in FastAPI's thread pool."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        queued = endpoint if iscoroutinefunction(endpoint) else _wrap_endpoint(endpoint)
        super().__init__(path, queued, **options)


def _wrap_endpoint(endpoint: Callable[..., object]) -> Callable[..., object]:
    parameters = signature(endpoint).parameters

    async def run_endpoint(request: Request, **arguments: object) -> Response:
        if "request" in parameters:
            arguments["request"] = request
        return await run_queued_handler(request, lambda: endpoint(**arguments))

    # FastAPI derives the arguments from the signature.
    request = Parameter("request", Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
    merged = {"request": request, **parameters}
    vars(run_endpoint)["__signature__"] = Signature([*merged.values()])
    run_endpoint.__name__ = endpoint.__name__
    return run_endpoint


async def change_fight(
    request: Request, body: ChangeRequest, mutate: Callable[[Fight, FightSnapshot], object]
) -> Response:
    """Call `mutate` on a draft of the fight, commit it, and respond with the seat's view."""
    table: OpenFight = request.app.state.table
    seat = get_seat(request)
    try:
        return await run_queued_handler(
            request, lambda: table.apply_change(seat, body.fight, body.revision, mutate, body.id)
        )
    finally:
        table.notify_streams()  # Deferred, so that the response precedes other seats' views.


async def handle_error(request: Request, error: Exception) -> Response:
    """Respond with `{error, rule}`. Players never get details of the server's files."""
    data: dict[str, Any] = {"error": "the table could not do that; see its terminal", "rule": None}
    status = 500
    if isinstance(error, AnyHTTPException):
        status, data["error"] = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
        status, data["error"] = 400, "; ".join(faults)
    elif get_side(request) is not None and hasattr(error, "faults"):
        data["error"] = "the fight's file cannot be used; tell the GM"
    elif get_side(request) is not None and isinstance(error, FightFileChanged):
        status, data["error"] = 409, "the fight's file has changed; try again"
    elif isinstance(error, InputError):
        status, data = 409 if isinstance(error, StaleRevision) else 400, build_refusal(error)
    elif isinstance(error, FracasError | OSError):
        data["error"] = "the fight could not be saved" if get_side(request) else str(error)
    return Response(encode_json(data), status, media_type="application/json")
