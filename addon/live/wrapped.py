"""Work on a mesh that lies on a target, where the nearest place in space is not the one that is meant.

The result's own faces are compared as they lay before they were wrapped, so work slides with its letters.
The faces of a merged target are compared apart from them, so work stays on the target as that deforms.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, owners, where
from .nearest import Surface
from .work import Origin, Work

Elements = dict[str, Any]
"""For each domain, the index of a part's elements in the whole mesh."""

_ALL: Elements = dict.fromkeys(("POINT", "EDGE", "FACE", "CORNER"), slice(None))


def result_parts(
    work: Work, new: Surface, origin: Origin
) -> Iterator[tuple[Work, Surface, Elements, Floats]]:
    """Yields, if both meshes have any, the result's own faces laid flat: see `_parts`."""
    old = work.surface._replace(points=_flat(work.surface, work.origin))
    faces = ~_of_target(old, work.origin), ~_of_target(new, origin)
    yield from _parts(work, old, new._replace(points=_flat(new, origin)), *faces)


def target_parts(
    work: Work, new: Surface, origin: Origin, points: Floats
) -> Iterator[tuple[Work, Surface, Elements, Floats]]:
    """Yields, if both meshes have any, the faces of the target, which now has these points: see `_parts`."""
    old, anchors = work.surface, work.origin.anchors
    if len(anchors) and work.origin.target_vertices == len(points):
        old = old._replace(points=old.points + _movement(old, anchors, points))
    yield from _parts(work, old, new, _of_target(old, work.origin), _of_target(new, origin))


def _parts(
    work: Work, old: Surface, new: Surface, old_faces: Bools, new_faces: Bools
) -> Iterator[tuple[Work, Surface, Elements, Floats]]:
    """Yields the work on some faces of `old`, some of `new` with their elements, and the old true points."""
    if not (old_faces.any() and new_faces.any()):
        return
    surface, elements = _part(old, old_faces)
    layers, owned = (
        {key: values[elements[key.split(" ")[1]]] for key, values in each.items()}
        for each in (work.layers, work.owned)
    )
    true_points = work.surface.points[elements["POINT"]]
    yield Work(surface, work.origin, layers, owned), *_part(new, new_faces), true_points


def _flat(surface: Surface, origin: Origin) -> Floats:
    return origin.flat.astype(np.float64) if len(origin.flat) else surface.points


def _of_target(surface: Surface, origin: Origin) -> Bools:
    return origin.is_target if len(origin.is_target) else np.zeros(len(surface.sizes), np.bool_)


def _part(surface: Surface, faces: Bools) -> tuple[Surface, Elements]:
    """Returns some faces as a surface of their own, with every edge between their vertices."""
    if faces.all():
        return surface, _ALL
    corners = faces.repeat(surface.sizes)
    vertices = np.bincount(surface.corners[corners], minlength=len(surface.points)) > 0
    edges, vertex_number = vertices[surface.edges].all(axis=1), vertices.cumsum() - 1
    part = Surface(
        surface.points[vertices],
        vertex_number[surface.edges[edges]],
        vertex_number[surface.corners[corners]],
        surface.sizes[faces],
        (corners.cumsum() - 1)[surface.triangles[corners[surface.triangles[:, 0]]]],
    )
    return part, dict(zip(_ALL, map(where, (vertices, edges, faces, corners)), strict=True))


def _movement(old: Surface, anchors: Ints, points: Floats) -> Floats:
    """Returns how far each old vertex has moved with the target. One of a cut goes with the nearest faces."""
    is_known = anchors >= 0
    movement = (points[anchors] - old.points) * is_known[:, None]
    face = owners(old.sizes)
    while movement.any():
        asking = where(~is_known[old.corners] & (np.bincount(face, is_known[old.corners]) > 0)[face])
        if not len(asking):
            break
        sums = np.column_stack([np.bincount(face, each[old.corners]) for each in (*movement.T, is_known)])
        movement[old.corners[asking]] = sums[face[asking], :3] / sums[face[asking], 3:]
        is_known[old.corners[asking]] = True
    return np.asarray(movement)
