"""Encodes a picture for a browser."""

import io
from typing import Any, NamedTuple

lazy from PIL import Image


class EncodedPicture(NamedTuple):
    data: bytes
    media_type: str


def save_image(image: Image.Image, image_format: str, **options: Any) -> EncodedPicture:
    """`image_format` and `options` are those of `Image.save`."""
    image.save(buffer := io.BytesIO(), image_format, **options)
    return EncodedPicture(buffer.getvalue(), f"image/{image_format.lower()}")


def encode_picture(image: Image.Image) -> EncodedPicture:
    """Encode an RGB `image` as JPEG, and an RGBA one as PNG."""
    if image.mode == "RGBA":
        # WebP's encoder needs about 30 bytes a pixel, and fails on a large, detailed picture.
        return save_image(image, "PNG", compress_level=3)
    # Chroma subsampling would carry a square's color into its neighbors, and so through fog.
    return save_image(image, "JPEG", quality=90, subsampling=0)
