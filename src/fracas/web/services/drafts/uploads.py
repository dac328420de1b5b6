"""Stores uploaded maps in the `maps` subdirectory, where encounters can refer to them."""

import os
from pathlib import Path
from typing import Any

from fracas.engine.encounter import Encounter
from fracas.errors import InputError
from fracas.files.encounters.editable import Data, to_standalone_data
from fracas.files.maps.grid_finder import suggest_grids
from fracas.files.maps.pictures import count_squares
from fracas.files.maps.section import SEGMENT_KEYS
from fracas.files.maps.uvtt import MAX_MAP_BYTES, read_uvtt
from fracas.files.open_files import read_prefix
from fracas.files.parsing.access import read_file
from fracas.files.pictures.encoding import EncodedPicture, encode_picture
from fracas.files.pictures.resampling import resample_overview
from fracas.files.pictures.source import SUFFIXES, SourcePicture, detect_media_type
from fracas.files.saving import iter_candidate_paths, save_bytes

MAPS_DIRECTORY = "maps"


def store_file(directory: Path, subdirectory: str, name: str, suffix: str, data: bytes) -> str:
    """Store `data`, reusing an identical file, and return its path relative to `directory`."""
    stem = name.rpartition(".")[0] or name
    for path in iter_candidate_paths(directory / subdirectory, stem, suffix):
        if not os.path.lexists(path):
            save_bytes(path, data)
        elif not path.is_file() or read_prefix(path, len(data) + 1) != data:
            continue
        break
    return f"{subdirectory}/{path.name}"


def store_map(directory: Path, name: str, data: bytes) -> dict[str, Any]:
    """Validate and store a map. Return `{file}` for Universal VTT, or `{picture, grid}`."""
    if media_type := detect_media_type(data):
        grid = suggest_grids(SourcePicture(data, name))[0]
        stored_name = store_file(directory, MAPS_DIRECTORY, name, SUFFIXES[media_type], data)
        return {"picture": stored_name, "grid": grid._asdict()}
    if not name.casefold().endswith(("vtt", ".json")):
        raise InputError(f"{name} is not a Universal VTT map, nor a PNG, JPEG or WebP picture")
    read_uvtt(data, name)
    return {"file": store_file(directory, MAPS_DIRECTORY, name, ".uvtt", data)}


def import_encounter(directory: Path, encounter: Encounter) -> Data:
    """Return editable data for `encounter` with its files inlined, and store its picture."""
    data = to_standalone_data(encounter)
    if encounter.picture:
        (image, media_type), section = encounter.picture, data["map"]
        imported = section.pop("imported")
        section["picture"] = store_file(
            directory, MAPS_DIRECTORY, f"{encounter.name}.", SUFFIXES[media_type], image
        )
        section["size"] = [imported["width"], imported["height"]]
        section |= {key: imported[key] for key in SEGMENT_KEYS if imported.get(key)}
    return data


def render_overview(directory: Path, name: str) -> EncodedPicture:
    """Return the upright, uncropped picture for grid alignment, scaled down if it is large."""
    return encode_picture(resample_overview(_open_picture(directory, name)))


def describe_grids(directory: Path, name: str) -> dict[str, Any]:
    """Return a picture's full upright size, and its likely grids in those pixels."""
    source = _open_picture(directory, name)
    grids = suggest_grids(source)
    return {
        "width": source.width,
        "height": source.height,
        "grids": [grid._asdict() for grid in grids],
        "sizes": [count_squares(source, grid) for grid in grids],
    }


def _open_picture(directory: Path, name: str) -> SourcePicture:
    return SourcePicture(read_file(directory / name, MAX_MAP_BYTES), name)
