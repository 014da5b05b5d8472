"""The one cache in which the core's stages keep their results between the rebuilds of live meshes."""

from __future__ import annotations

from ..core.base.cache import Cache

CACHE = Cache(limit=128 << 20)  # a bevelled page of 440 letters takes about 50 MB
