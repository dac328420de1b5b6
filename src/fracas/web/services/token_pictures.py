"""Serves token pictures, each addressed by its digest."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

from fastapi import HTTPException, Response

from fracas.engine.model.sheet import Sheet
from fracas.engine.model.token_picture import decode_data_url


@lru_cache(maxsize=1024)
def hash_picture(picture: str) -> str:
    return hashlib.sha256(picture.encode()).hexdigest()[:20]


def build_token_response(sheets: Iterable[Sheet], digest: str) -> Response:
    """Return the picture with `digest`. Raise 404 unless one of `sheets` has it."""
    for sheet in sheets:
        if sheet.picture and hash_picture(sheet.picture) == digest:
            return Response(decode_data_url(sheet.picture), media_type="image/webp")
    raise HTTPException(404, "no creature has that picture")
