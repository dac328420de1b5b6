"""Pickles jobs for workers, which cannot import what the caller defined in `__main__`."""

import pickle
from functools import cache, cached_property, lru_cache
from io import BytesIO
from types import LazyImportType
from typing import Any

import cloudpickle
from pydantic import BaseModel

from fracas.engine.encounter import Encounter
from fracas.engine.ruleset import Ruleset, list_ruleset_names, load_ruleset
from fracas.errors import InputError


def serialize_job(job: object) -> bytes:
    """Pickle `job`. Definitions in `__main__` go by value, with the globals that they use."""
    try:
        return _JobPickler.pickle_object(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"the tactics or ruleset cannot be sent to workers ({error}): "
            "define them at the top level of an importable module, or use workers=1"
        ) from None


@lru_cache(maxsize=1)
def deserialize_job(pickled_job: bytes) -> Any:
    """Unpickle a job, and keep it between batches so that its caches stay warm."""
    try:
        return pickle.loads(pickled_job)
    except (AttributeError, ImportError) as error:
        raise InputError(f"a worker cannot import what the fights need: {error}") from None


@lru_cache(maxsize=1)
def _deserialize_encounter(pickled_encounter: bytes) -> Any:
    """Unpickle an encounter once, so that consecutive jobs on it share its caches."""
    return pickle.loads(pickled_encounter)


class _RulesPickler(cloudpickle.Pickler):  # type: ignore[misc]
    @classmethod
    def pickle_object(cls, obj: object) -> bytes:
        buffer = BytesIO()
        cls(buffer).dump(obj)
        return buffer.getvalue()

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, LazyImportType):
            return _return_argument, (obj.resolve(),)
        if isinstance(obj, Ruleset) and not _is_installed(obj):
            return object.__new__, (type(obj),), _get_uncached_attributes(obj)
        if isinstance(obj, BaseModel):
            state = obj.__getstate__() | {"__dict__": _get_uncached_attributes(obj)}
            return object.__new__, (type(obj),), state
        return super().reducer_override(obj)


class _JobPickler(_RulesPickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Encounter):
            return _deserialize_encounter, (_RulesPickler.pickle_object(obj),)
        return super().reducer_override(obj)


def _get_uncached_attributes(obj: object) -> dict[str, Any]:
    """Omit cached properties: they vary the bytes, and another thread may be adding one."""
    cls: type = type(obj)
    cached_names = _list_cached_properties(cls)
    return {name: value for name, value in vars(obj).copy().items() if name not in cached_names}


@cache
def _list_cached_properties(cls: type) -> frozenset[str]:
    members = {name: member for base in cls.__mro__[::-1] for name, member in vars(base).items()}
    return frozenset(name for name in members if isinstance(members[name], cached_property))


def _is_installed(ruleset: Ruleset[Any, Any]) -> bool:
    """Whether a worker that looks up `ruleset.name` in the entry points gets this ruleset."""
    return (
        type(ruleset).__module__ != "__main__"
        and ruleset.name in list_ruleset_names()
        and load_ruleset(ruleset.name) is ruleset
    )


def _return_argument[T](value: T) -> T:
    return value
