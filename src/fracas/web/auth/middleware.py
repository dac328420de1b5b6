"""Middleware that checks each request's Host, Origin, token and body size."""

import re
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fracas.files.maps.uvtt import MAX_MAP_BYTES
from fracas.web.auth.token_store import TokenStore

MAX_BODY_BYTES = 64 * 2**10
MAX_UPLOAD = MAX_MAP_BYTES
_SECURITY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]


class AuthMiddleware:
    """Rewrites `/TOKEN/PATH` to `/PATH`, and adds the token's seat to the ASGI scope.

    With the GM's token, `/TOKEN/as/SEAT/PATH` uses the seat SEAT instead.
    """

    def __init__(
        self, app: ASGIApp, tokens: TokenStore, host_names: Collection[str], public: bool
    ) -> None:
        self.app, self.tokens, self.host_names, self.public = app, tokens, host_names, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_message(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        token, slash, path = scope["path"].removeprefix("/").partition("/")
        borrowed_id = None
        if match := re.fullmatch("as/([0-9a-f]+)/(.*)", path):
            borrowed_id, path = match.groups()
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        limit = MAX_UPLOAD if path.endswith("/upload") else MAX_BODY_BYTES
        handler: ASGIApp
        if not self._is_allowed_host(host):
            handler = _build_error(403, "this table does not answer to that host name")
        elif headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            handler = _build_error(403, "this table takes no requests from other sites")
        elif (seat := self.tokens.find_seat(token, borrowed_id)) is None:
            handler = _build_error(403, "this is not a link to the table; ask the GM for yours")
        elif not slash:
            handler = RedirectResponse(f"/{token}/")
        elif (seat.screen or seat.borrowed) and scope.get("method", "GET") != "GET":
            handler = _build_error(403, "this view only watches the table")
        elif not length.isdecimal() or len(length) > 12 or int(length) > limit:
            handler = _build_error(413, _format_size_error(limit))
        else:
            handler, receive = self.app, _limit_body_size(receive, limit)
            scope = {**scope, "path": f"/{path}", "seat": seat, "token": token}
        if scope["type"] == "websocket" and (handler is not self.app or path != "api/events"):
            handler = WebSocketClose()
        await handler(scope, receive, send_message)

    def _is_allowed_host(self, host: str) -> bool:
        """Prevent DNS rebinding: accept only known host names and IP addresses."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (
                name in self.host_names or ip_address(name).is_loopback or self.public
            )
        except ValueError:
            return False


def _limit_body_size(receive: Receive, limit: int) -> Receive:
    """Wrap `receive` to enforce `limit` on chunked bodies, which declare no length."""
    size = 0

    async def receive_message() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _format_size_error(limit))
        return message

    return receive_message


def _format_size_error(limit: int) -> str:
    size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} kB"
    return f"that is larger than the limit of {size}"


def _build_error(status: int, error: str) -> Response:
    return JSONResponse({"error": error, "rule": None}, status)
