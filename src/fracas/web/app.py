"""The routes and the page's files, as one app."""

from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as AnyHTTPException

from fracas.errors import FracasError
from fracas.web.auth.address import Address
from fracas.web.routes import directory, drafts, gm, library, links, seat, sheets
from fracas.web.routes.responses import QueuedRoute, handle_error, require_gm
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.estimates import Estimates
from fracas.web.services.open_fight import OpenFight

STATIC_DIRECTORY = Path(__file__).with_name("static")
# Not from `mimetypes`, which on some systems maps JavaScript to text/plain.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def build_app(
    table: OpenFight, draft_store: DraftStore, address: Address, estimates: Estimates
) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.table = table
    app.router.route_class = QueuedRoute
    seat.add_routes(app.router, table)
    gm_router = APIRouter(dependencies=[Depends(require_gm)], route_class=QueuedRoute)
    gm.add_routes(gm_router, table, draft_store.store, estimates)
    drafts.add_routes(gm_router, table, draft_store, estimates)
    for module in (sheets, library, directory):
        module.add_routes(gm_router, table, draft_store)
    links.add_routes(gm_router, table, address)
    app.include_router(gm_router)
    files = {
        path.relative_to(STATIC_DIRECTORY).as_posix(): path
        for path in STATIC_DIRECTORY.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }

    @app.get("/{name:path}")
    async def get_static_file(name: str) -> Response:
        if (path := files.get(name or "index.html")) is None:
            raise HTTPException(404, "there is no such page")
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    for error_type in (FracasError, AnyHTTPException, RequestValidationError, OSError, Exception):
        app.add_exception_handler(error_type, handle_error)
    return app
