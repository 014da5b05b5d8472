"""Keeps the last flat meshes with their target, so that an outline that only slides is not built again."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np

from ..model.figure import Figure

_T = TypeVar("_T")
_MOST_KEPT = 4  # labels that are being moved on one target
_MOST_POINTS = 10_000  # in an outline, which bounds the memory of its mesh


def remembered(figure: Figure, options: Hashable, build: Callable[[], _T]) -> _T:
    """Returns what is built of a flat figure of one shape with these options. It must not be changed."""
    regions, points, target = figure.regions, figure.points, figure.shapes[0].outline.onto
    assert target is not None
    if len(regions.vertices) > _MOST_POINTS:
        return build()
    vertices = [each for own in (regions.vertices, points.vertices) for each in (own.xy, own.source)]
    edges = regions.tails, regions.heads, regions.left, regions.right
    digest = hashlib.blake2b()
    for array in (*vertices, *edges, *points[1:], *figure.labels, figure.planes.single):
        digest.update(np.int64(array.size).tobytes() + array.tobytes())
    kept: dict[Hashable, _T] = target.mesh.cache.setdefault("flat", {})
    key = digest.digest(), options
    kept[key] = kept.pop(key) if key in kept else build()
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    return kept[key]
