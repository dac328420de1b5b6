"""Reads a creature's `picture` file once, and embeds a thumbnail in the sheet."""

from functools import lru_cache
from pathlib import PureWindowsPath

from fracas.engine.model.token_picture import MAX_BYTES, PREFIX, encode_data_url
from fracas.errors import InputError
from fracas.files.parsing.access import FileResolver
from fracas.files.parsing.tree import FaultCollector, LabelPath, Node
from fracas.files.pictures.encoding import save_image
from fracas.files.pictures.resampling import resample_picture
from fracas.files.pictures.source import SourcePicture

MAX_FILE_BYTES = 20 * 2**20
MAX_PICTURES = 500
SIDE_PIXELS = 160
#: Sides and qualities, tried in turn until the picture is small enough.
_ENCODING_STEPS = ((SIDE_PIXELS, 80), (SIDE_PIXELS, 55), (128, 45), (96, 35), (64, 30), (32, 30))


def build_thumbnail(data: bytes, name: str) -> bytes:
    """Return a square WebP of the picture's center, without metadata."""
    source = SourcePicture(data, name)
    crop_side = min(source.width, source.height)
    left, top = (source.width - crop_side) // 2, (source.height - crop_side) // 4
    box = left, top, left + crop_side, top + crop_side
    # The last steps of the reduction are left to `resize`, whose filter is smoother.
    working_side = min(crop_side, 4 * SIDE_PIXELS)
    image = resample_picture(source, box, (working_side, working_side))
    is_small = len(data) <= MAX_BYTES and source.width == source.height <= SIDE_PIXELS
    has_metadata = {"exif", "xmp"} & source.metadata.keys()
    if is_small and source.media_type == "image/webp" and not has_metadata:
        return data
    for side, quality in _ENCODING_STEPS:
        encoded = save_image(image.resize((side, side)), "WEBP", quality=quality)
        if len(encoded.data) <= MAX_BYTES:
            break
    return encoded.data


# A draft is read again after every edit. Only files that are small already are worth keeping.
_build_cached_thumbnail = lru_cache(maxsize=MAX_PICTURES)(build_thumbnail)


class TokenPictures:
    def __init__(self, access: FileResolver, faults: FaultCollector) -> None:
        self.access, self.faults = access, faults
        self._cache: dict[tuple[str, str], str] = {}

    def embed_picture(self, sheet: Node, field_path: LabelPath) -> Node:
        """Return `sheet` with the file name in `picture` replaced by the encoded thumbnail."""
        node = sheet.find_field("picture")
        if not node or not isinstance(node.value, str) or node.value.startswith(PREFIX):
            return sheet
        with self.faults.catch_errors(node, (*field_path, "picture")):
            if (key := (node.value, node.file)) not in self._cache:
                self._cache[key] = self._load_thumbnail(*key)
            return sheet.add_fields(picture=node.replace_value(self._cache[key]))
        return sheet.omit_keys("picture")

    def _load_thumbnail(self, reference: str, referrer: str) -> str:
        if (path := PureWindowsPath(reference.strip())).anchor or ".." in path.parts:
            raise InputError(
                f"picture {reference[:80]!r} must be in this file's directory or a subdirectory"
            )
        if len(self._cache) >= MAX_PICTURES:
            raise InputError(f"an encounter can name at most {MAX_PICTURES} pictures")
        _, _, data = self.access.fetch_file(reference, referrer, MAX_FILE_BYTES)
        build = _build_cached_thumbnail if len(data) <= MAX_BYTES else build_thumbnail
        return encode_data_url(build(data, reference))
