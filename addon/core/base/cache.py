"""The results of stages, kept under a digest of the arguments that each was given.

Other arguments have another key, so nothing is ever invalidated. A kept result is shared, and nobody may
write into it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any, TypeVar

import numpy as np

_T = TypeVar("_T")
_SCALARS = (type(None), int, float, complex, str, bytes, Enum, np.generic)
_COMMON = {np.ndarray, type(None), bool, int, float, str}  # which are known quickest by their exact type
_NESTED = 1j  # stands where a sequence was, whose items follow later
_OVERHEAD = 200  # bytes of Python's own for each array or other value


class Cache:
    """Holds values of up to `limit` bytes in all, and drops those that were used longest ago."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._entries: dict[bytes, tuple[Any, int]] = {}

    def get(self, key: bytes) -> Any:
        """Returns the value under a key, or None."""
        if (entry := self._entries.pop(key, None)) is None:
            return None
        self._entries[key] = entry
        return entry[0]

    def put(self, key: bytes, value: Any) -> None:
        """Keeps a value, unless it alone would take over half of the limit."""
        self.size -= self._entries.pop(key, (None, 0))[1]
        if not self.limit or (size := _size_of(value)) > self.limit // 2:
            return
        self._entries[key], self.size = (value, size), self.size + size
        while self.size > self.limit:
            self.size -= self._entries.pop(next(iter(self._entries)))[1]

    def clear(self) -> None:
        self._entries, self.size = {}, 0


_NO_CACHE = Cache(0)
_active: ContextVar[Cache] = ContextVar("cache", default=_NO_CACHE)


@contextmanager
def caching(cache: Cache) -> Iterator[None]:
    """Makes the stages keep their results in this cache. Otherwise they keep nothing."""
    token = _active.set(cache)
    try:
        yield
    finally:
        _active.reset(token)


def active_cache() -> Cache:
    """Returns the cache that stages now use, whose limit is 0 if they are to keep nothing."""
    return _active.get()


def cached(stage: Callable[..., _T], *inputs: Any, **unread: Any) -> _T:
    """Returns `stage(*inputs, **unread)`, which is worked out only if it is not in the cache.

    Keyword arguments, such as `progress`, are left out of the key, so they must not affect the result.
    If an input is not plain data, as a function is not, nothing is cached.
    """
    kept = active_cache()
    if not kept.limit or (key := key_of(stage.__module__, stage.__qualname__, *inputs)) is None:
        return stage(*inputs, **unread)
    result: _T | None = kept.get(key)
    if result is None:
        kept.put(key, result := stage(*inputs, **unread))
    return result


def key_of(*values: Any) -> bytes | None:
    """Returns the digest of scalars and arrays in any nesting, or None if something else is among them."""
    digest = hashlib.sha1(usedforsecurity=False)
    layout: list[Any] = []
    for leaf in _leaves(values):
        if isinstance(leaf, np.ndarray):
            layout.append((leaf.dtype.char, leaf.shape))
            digest.update(np.ascontiguousarray(leaf).data)
        elif isinstance(leaf, _SCALARS):
            layout.append(leaf)
        else:
            return None
    digest.update(repr(layout).encode())
    return digest.digest()


def _size_of(value: Any) -> int:
    """Returns about how many bytes a value holds on to. A view holds all of its array."""
    leaves = _leaves(value)
    arrays = (leaf if leaf.base is None else leaf.base for leaf in leaves if isinstance(leaf, np.ndarray))
    return sum({id(each): getattr(each, "nbytes", 0) for each in arrays}.values()) + _OVERHEAD * len(leaves)


def _leaves(value: Any) -> list[Any]:
    """Returns the values in nested sequences, dicts and dataclasses, and the length of each container."""
    leaves: list[Any] = []
    waiting = [[value]]
    while waiting:
        leaves.append(len(items := waiting.pop()))
        for each in items:
            if (kind := each.__class__) in _COMMON:
                leaves.append(each)
            elif isinstance(each, (tuple, list, dict)):
                leaves.append(_NESTED)
                waiting.append(list(each.items() if isinstance(each, dict) else each))
            elif names := _field_names(kind):
                leaves.append(_NESTED)
                waiting.append([getattr(each, name) for name in names])
            else:
                leaves.append(each)
    return leaves


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    """Returns the fields by which a dataclass is compared, and none for another type."""
    return tuple(each.name for each in fields(kind) if each.compare) if is_dataclass(kind) else ()
