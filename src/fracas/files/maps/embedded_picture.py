"""A map's picture as base64 text, so that an exported encounter needs no other file."""

import base64
from dataclasses import replace

from fracas.errors import InputError
from fracas.files.limits import MAX_BYTES
from fracas.files.maps.pictures import import_map_picture, place_over_squares, resample_map_picture
from fracas.files.maps.uvtt import ImportedMap
from fracas.files.pictures.encoding import encode_picture
from fracas.files.pictures.source import SourcePicture

#: As base64 it takes two thirds of the limit on an encounter file.
MAX_EMBEDDED_BYTES = MAX_BYTES // 2


def encode_embedded_picture(data: bytes, width: int, height: int) -> str:
    """Return the picture `data` of a `width` by `height` map, scaled down if it would not fit."""
    source = SourcePicture(data, "the map's picture")
    placement, square_pixels = place_over_squares(source, width, height), source.width // width
    while len(data) > MAX_EMBEDDED_BYTES and square_pixels > 1:
        square_pixels = max(1, int(0.9 * square_pixels * (MAX_EMBEDDED_BYTES / len(data)) ** 0.5))
        data = encode_picture(resample_map_picture(source, placement, square_pixels)).data
    return base64.b64encode(data).decode()


def attach_embedded_picture(imported: ImportedMap, text: object) -> ImportedMap:
    """Return `imported` with the picture that `encode_embedded_picture` made `text` of."""
    try:
        source = SourcePicture(base64.b64decode(str(text)), "the map's image")
    except ValueError:
        raise InputError("image is not base64 text") from None
    placement = place_over_squares(source, imported.width, imported.height)
    image, media_type = import_map_picture(source, placement)
    return replace(imported, image=image, media_type=media_type)
