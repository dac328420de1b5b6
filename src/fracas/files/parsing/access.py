"""Resolves the files that an encounter references, from a directory or from attachments."""

import os
import posixpath
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from fracas.errors import InputError
from fracas.files.limits import MAX_BYTES, MAX_FILES
from fracas.files.open_files import read_prefix


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        return check_size_limit(read_prefix(path, limit + 1), str(path), limit)
    except FileNotFoundError:
        raise InputError(f"there is no file {str(path)!r}{_suggest_file_name(path)}") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"cannot read {str(path)[:300]!r}: {cause.lower()}") from None


def check_size_limit(data: bytes, name: str, limit: int = MAX_BYTES) -> bytes:
    if len(data) > limit:
        raise InputError(f"{name!r} is larger than the limit of {limit // 2**20} MB")
    return data


def _suggest_file_name(path: Path) -> str:
    with suppress(OSError):
        names = {e.name.casefold(): e.name for e in sorted(path.parent.iterdir())[:2000]}
        for match in get_close_matches(path.name.casefold(), names, n=1, cutoff=0.8):
            return f"; did you mean {names[match]!r}?"
    return ""


def _normalize_basename(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.basename(name.replace("\\", "/"))).casefold()


class FileResolver:
    """Without a directory, the disk is never read."""

    def __init__(self, name: str, directory: Path | None, attachments: Mapping[str, bytes]) -> None:
        self._attachments = attachments
        self._directories = {name: directory}
        self._open_count = 0
        path = directory and directory / Path(name).name
        self.root = os.path.realpath(path) if path else _normalize_basename(name)

    def open_file(
        self, reference: str, referrer: str, limit: int = MAX_BYTES
    ) -> tuple[str, str, bytes]:
        """Return (display name, identity, bytes) of the `reference` in file `referrer`."""
        self._open_count += 1
        if self._open_count > MAX_FILES:
            raise InputError(f"an encounter can name at most {MAX_FILES} files")
        return self.fetch_file(reference, referrer, limit)

    def fetch_file(self, reference: str, referrer: str, limit: int) -> tuple[str, str, bytes]:
        """Return what `open_file` does, without counting the file against `MAX_FILES`."""
        reference = reference.strip().replace("\\", "/")
        basename = _normalize_basename(reference)
        matches = [name for name in self._attachments if _normalize_basename(name) == basename]
        if reference in matches or len(matches) == 1:
            name = reference if reference in matches else matches[0]
            self._directories.setdefault(name, self._directories.get(referrer))
            return name, name.casefold(), check_size_limit(self._attachments[name], name, limit)
        if (directory := self._directories.get(referrer)) is None:
            raise InputError(
                f"cannot read {reference[:200]!r}: this encounter did not come from a folder, "
                "so a file that it names must be attached with it"
            )
        path = directory / reference
        # Reading a pipe or a device could wait for ever.
        if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (never raise)
            raise InputError(f"{str(path)!r} is not a regular file")
        data = read_file(path, limit)
        self._directories[str(path)] = path.parent
        return str(path), os.path.realpath(path), data
