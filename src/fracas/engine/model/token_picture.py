"""A token's picture: a small WebP, stored in its sheet as a data URL."""

import base64
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator

from fracas.errors import InputError

PREFIX = "data:image/webp;base64,"
#: As text, it fits in one command.
MAX_BYTES = 5_400


def encode_data_url(image: bytes) -> str:
    return PREFIX + base64.b64encode(image).decode()


def decode_data_url(text: str) -> bytes:
    return base64.b64decode(text.removeprefix(PREFIX), validate=True)


def _check_data_url(text: str) -> str:
    with suppress(ValueError):
        image = decode_data_url(text) if text.startswith(PREFIX) else b""
        if image[8:12] == b"WEBP" and len(image) <= MAX_BYTES:
            return text
    raise InputError("give a picture's file in the encounter, or choose one on the table's sheet")


TokenPicture = Annotated[str, AfterValidator(_check_data_url)]
