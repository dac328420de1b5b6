"""Limits on a board's size and on its caches."""

MAX_SIDE = 500  # squares
MAX_SEGMENTS = 50_000  # thin walls, doors and windows together
MAX_WALL_LENGTH = 250_000  # squares, all segments end to end

CACHE_ENTRIES = 50_000
CACHED_AREA_SQUARES = 50_000  # for each shape


def store_bounded[K, V](cache: dict[K, V], key: K, value: V, limit: int = CACHE_ENTRIES) -> V:
    """Store `value`, emptying a full cache first: a hit then stays one plain dict lookup."""
    if len(cache) >= limit:
        cache.clear()
    cache[key] = value
    return value
