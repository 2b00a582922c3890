"""A cache for functions of immutable values that are slow or impossible to hash."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
ResultT = TypeVar("ResultT")

_MAX_KEPT = 2_000  # For each function.


def cached_by_identity(
    function: Callable[[*Arguments], ResultT],
) -> Callable[[*Arguments], ResultT]:
    """Returns the same result again when it is given the very same objects."""
    # Holding the arguments keeps their identities from passing to other objects.
    kept: dict[tuple[int, ...], tuple[ResultT, object]] = {}

    @wraps(function)
    def cached(*arguments: *Arguments) -> ResultT:
        if not (known := kept.get(key := (*map(id, arguments),))):
            if len(kept) >= _MAX_KEPT:
                kept.clear()
            known = kept[key] = function(*arguments), arguments
        return known[0]

    return cached
