"""Writes commands' output files atomically."""

from pathlib import Path

from fracas.errors import InputError
lazy from fracas.files.saving import write_file_atomically


def write_file(path: Path, content: str | bytes, overwrite: bool = False) -> None:
    data = content.encode() if isinstance(content, str) else content
    try:
        write_file_atomically(path, data, overwrite=overwrite)
    except FileExistsError:
        raise InputError(f"{path} already exists; it was not overwritten") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
