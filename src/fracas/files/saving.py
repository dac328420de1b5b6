"""Safe ways to name and save a file."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fracas.engine.model.fields import iter_numbered_names, slugify_name
from fracas.errors import FracasError

# Windows takes a file of one of these names for a device.
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def iter_candidate_paths(directory: Path, name: str, suffix: str) -> Iterator[Path]:
    """Yield `name.suffix`, `name-2.suffix` and so on, always inside `directory`."""
    stem = slugify_name(name)[:50].strip("-") or suffix.lstrip(".")
    stem = f"{stem}-1" if _DEVICES.fullmatch(stem) else stem
    return (directory / (name + suffix) for name in iter_numbered_names(stem))


def find_free_path(directory: Path, name: str, suffix: str) -> Path:
    paths = iter_candidate_paths(directory, name, suffix)
    return next(path for path in paths if not os.path.lexists(path))


def save_bytes(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Call `write_file_atomically`, creating missing directories. Raise FracasError on failure."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file_atomically(path, data, overwrite=overwrite)
    except OSError as error:
        raise FracasError(f"{path.name} cannot be written: {error.strerror}") from None


def write_file_atomically(
    path: Path, data: bytes, *, overwrite: bool = False, private: bool = False
) -> None:
    """Write `data` so that a crash or a full disk leaves `path` unchanged.

    `overwrite` follows a symbolic link and keeps the file's permissions, except that a `private`
    file replaces the link and is always readable by its owner alone.
    """
    keeps_target = overwrite and not private
    path = path.resolve() if keeps_target else path
    with stage_file(path, overwrite=overwrite) as temporary_path:
        opener = partial(os.open, mode=0o600 if private else 0o666)
        with open(temporary_path, "xb", opener=opener) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if keeps_target and path.exists():
            shutil.copymode(path, temporary_path)


@contextmanager
def stage_file(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path to create, which becomes `path` if the block succeeds."""
    temporary_path = path.parent / f".fracas-{secrets.token_hex(8)}"
    try:
        yield temporary_path
        (Path.replace if overwrite else publish_file)(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def publish_file(source: Path, path: Path) -> None:
    """Link or move `source` to `path`, or raise FileExistsError. `source` may remain."""
    try:
        os.link(source, path)
    except FileExistsError:
        raise
    except OSError:
        # Some file systems have no hard links. Claim the name first instead.
        path.touch(exist_ok=False)
        source.replace(path)
