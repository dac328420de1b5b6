"""A PNG, JPEG or WebP file: its header, its limits, and its pixels as a stream of strips."""

import io
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock

lazy import webp
lazy from PIL import ExifTags, Image, ImageFile, WebPImagePlugin

from fracas.errors import InputError
from fracas.files.pictures.png import decode_png_strips, open_png
lazy from fracas.files.pictures.jpeg import JpegReader

#: Limits the time for a PNG or a baseline JPEG, whose memory does not grow with its size.
MAX_PIXELS = 1_000_000_000
#: Limits the memory for a WebP, an interlaced PNG or a progressive JPEG, which is decoded whole.
MAX_BUFFERED_PIXELS = 270_000_000
MAX_SIDE_PIXELS = 65_535
STRIP_PIXELS = 2**20
#: Above this, a still WebP bypasses Pillow, whose decoder holds three copies of the pixels.
MAX_PILLOW_WEBP_PIXELS = 16_000_000
SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}
_SIGNATURES = {
    rb"\x89PNG\r\n\x1a\n": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"(?s)RIFF....WEBP": "image/webp",
}
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, struct.error, zlib.error)
_decoder_lock = RLock()


def detect_media_type(data: bytes) -> str | None:
    return next((kind for pattern, kind in _SIGNATURES.items() if re.match(pattern, data)), None)


class SourcePicture:
    """An encoded picture. The constructor reads its header only, and may raise InputError."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name, self.media_type = data, name, detect_media_type(data)
        if not self.media_type:
            raise InputError(f"{name} is not a PNG, JPEG or WebP picture")
        with self.guard_decoder():
            header = self._open_image()
            self.orientation = _read_orientation(header)
        self.stored_size, self.metadata = header.size, header.info
        self._is_animated = getattr(header, "is_animated", False)
        #: The mode of every strip.
        self.mode = "CMYK" if header.mode == "CMYK" else "RGB"
        if header.has_transparency_data:
            self.mode = "RGBA"
        #: The size after the EXIF orientation is applied.
        self.width, self.height = header.size[:: -1 if self.orientation >= 5 else 1]
        self._check_limits()

    @contextmanager
    def guard_decoder(self) -> Iterator[None]:
        """Run one decoder at a time, which bounds total memory, and report errors as InputError."""
        with _decoder_lock, warnings.catch_warnings(action="ignore"):
            # Pillow's limit is a global, and is replaced by `_check_limits`.
            pillow_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
            try:
                yield
            except InputError:
                raise
            except _DECODER_ERRORS as error:
                message = f"{self.name} is damaged or truncated; export the picture again"
                raise InputError(message) from error
            finally:
                Image.MAX_IMAGE_PIXELS = pillow_limit

    def decode_pixels(self, max_reduction: float) -> tuple[Iterator[Image.Image], int]:
        """Return (strips from the top, reduction factor), inside `guard_decoder`.

        Strips have the stored orientation. Only a JPEG is reduced, by up to `max_reduction`.
        """
        strip_height = max(1, STRIP_PIXELS // self.stored_size[0])
        reduction = 1
        if self.media_type == "image/png" and not self.metadata.get("interlace"):
            strips = decode_png_strips(self.data, strip_height)
        elif (
            self.media_type == "image/webp"
            and not self._is_animated
            and self.width * self.height > MAX_PILLOW_WEBP_PIXELS
        ):
            strips = _decode_webp_strips(self.data, self.mode, strip_height)
        else:
            image = self._open_image(with_pixels=True)
            min_width, min_height = (max(1, int(n / max_reduction)) for n in image.size)
            if draft := image.draft(None, (min_width, min_height)):
                reduction = round(self.stored_size[0] / draft[1][2])
            strips = _split_strips(image, strip_height)
        return (strip.convert(self.mode) for strip in strips), reduction

    def _open_image(self, *, with_pixels: bool = False) -> ImageFile.ImageFile:
        if self.media_type == "image/png":
            return open_png(self.data, with_pixels=with_pixels)
        if self.media_type == "image/jpeg":
            return JpegReader(io.BytesIO(self.data))
        return WebPImagePlugin.WebPImageFile(io.BytesIO(self.data))

    def _check_limits(self) -> None:
        is_progressive = {"interlace", "progressive"} & self.metadata.keys()
        is_buffered = self.media_type == "image/webp" or is_progressive
        limit = MAX_BUFFERED_PIXELS if is_buffered else MAX_PIXELS
        if self.width * self.height > limit or max(self.stored_size) > MAX_SIDE_PIXELS:
            raise InputError(
                f"{self.name} is {self.width:,} × {self.height:,} pixels, and the limit is "
                f"{limit // 10**6:,} million in all and {MAX_SIDE_PIXELS:,} a side; "
                "export it smaller"
            )


def _read_orientation(header: Image.Image) -> int:
    """Return the EXIF orientation, from 1 to 8. Invalid EXIF data means 1, as in a browser."""
    with suppress(*_DECODER_ERRORS, TypeError, LookupError):
        # The PNG subclass's override would decode the pixels to look for trailing chunks.
        orientation = Image.Image.getexif(header).get(ExifTags.Base.Orientation)
        if isinstance(orientation, int) and 1 <= orientation <= 8:
            return orientation
    return 1


def _decode_webp_strips(data: bytes, mode: str, strip_height: int) -> Iterator[Image.Image]:
    try:
        pixels = webp.WebPData.from_buffer(data).decode(webp.WebPColorMode[mode])
    except webp.WebPError as error:
        raise OSError(str(error)) from error
    for top in range(0, len(pixels), strip_height):
        yield Image.fromarray(pixels[top : top + strip_height])


def _split_strips(image: Image.Image, strip_height: int) -> Iterator[Image.Image]:
    for top in range(0, image.height, strip_height):
        strip = image.crop((0, top, image.width, min(top + strip_height, image.height)))
        if strip.mode == "I;16":  # `convert` would clip these samples to white.
            strip = Image.frombytes("L", strip.size, strip.tobytes(), "raw", "L;16")
            strip.info = image.info.copy()
        yield strip
