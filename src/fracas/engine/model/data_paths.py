"""Changes one value in plain data by its path, as in `weapons.sword.damage`."""

from collections.abc import Sequence
from typing import Any

from fracas.engine.model.fields import slugify_name
from fracas.errors import InputError, format_suggestion


def replace_at_path(data: Any, path: Sequence[str], value: Any) -> Any:
    """Return a copy of `data` with `value` at `path`. A list item is addressed by id or from 1."""
    if not path:
        return value
    key, *subpath = path
    if isinstance(data, list):
        ids = [item.get("id") if isinstance(item, dict) else None for item in data]
        if slugify_name(key) in ids:
            index = ids.index(slugify_name(key))
        elif key.isdecimal() and len(key) < 6 and 1 <= int(key) <= len(data):
            index = int(key) - 1
        else:
            raise InputError(f"there is no {key[:80]!r}{format_suggestion(key, filter(None, ids))}")
        return [*data[:index], replace_at_path(data[index], subpath, value), *data[index + 1 :]]
    if data is not None and not isinstance(data, dict):
        raise InputError(f"cannot set {key[:80]!r} in a plain value: expected a mapping or a list")
    data = data or {}
    return {**data, key: replace_at_path(data.get(key), subpath, value)}
