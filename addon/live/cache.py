"""The one cache in which the core's stages keep their results between the rebuilds of live meshes."""

from __future__ import annotations

from contextlib import AbstractContextManager

from ..core.base.cache import Cache, caching
from ..core.model.wording import FOR_SCRIPTS, current_wording

CACHE = Cache(limit=128 << 20)  # a bevelled page of 440 letters takes about 50 MB
_wording = FOR_SCRIPTS


def keeping_results() -> AbstractContextManager[None]:
    """Returns the context in which stages use the cache. A new wording of warnings clears it."""
    global _wording
    if current_wording() != _wording:
        _wording = current_wording()
        CACHE.clear()
    return caching(CACHE)
