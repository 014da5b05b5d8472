"""A closed solid from each patch: a back cap on the plane, a front cap above it, and walls between.

Where rims touch at a point, each wedge has a vertex of its own, so every edge joins two faces.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import XY, Bools, Ints, inverse, owners, ring_successors, starts_of, where
from ..halfedges import twins
from ..options import Options
from ..surface import Surface
from .batch import Batch, sorted_by_shape
from .rims import Faces, Rims, heights, rims_of
from .uvs import Layout

_CORNER = math.radians(30.01)  # a wall that turns by more is sharp; a regular 12-gon is still round
_NARROWEST = 2.0**-22  # of its loop: a narrower face would have no width in a float32 UV map
_HALVES = [0, 1, 2, 0, 2, 3]


class _Walls(NamedTuple):
    """A column of faces stands on each rim edge."""

    edges: Ints  # (k,) the surface's half-edges, loop after loop
    posts: Ints  # (k, rows + 1) the vertices above each edge's tail, from the back cap to the front
    onward: Ints  # (k,) the next column round the loop
    starts: Ints  # (loops + 1,)
    is_corner: Bools  # (k,)


def solid(surface: Surface, faces: Faces, layout: Layout | None, rows: int, options: Options) -> Batch:
    rims = rims_of(surface, twins(surface.triangles.ravel()))
    count = len(rims.vertex)
    walls = _walls(surface, rims, rows)
    feet = rims.vertex[walls.posts[:, 0]]
    below = np.concatenate([rims.vertex, rims.vertex, feet.repeat(rows - 1)])
    rise = np.concatenate([np.ones(count), np.tile(np.arange(1, rows) / rows, len(feet))]) * options.thickness
    points, patch = surface.points.take(below, axis=0), surface.patch[below]
    lift = surface.planes.normal.take(patch[count:], axis=0) * rise[:, None]
    points[count:] = surface.planes.stored(points[count:] + lift, patch[count:])

    triangles = rims.corners.reshape(-1, 3)
    backward = _reversed(faces)
    quads = _quads(walls.posts, walls.posts[walls.onward])
    face_corners = _HALVES if options.faces == "TRIANGLES" else [0, 1, 2, 3]
    per_quad = 2 if options.faces == "TRIANGLES" else 1
    cap_sizes = np.diff(faces.starts)
    sizes = np.concatenate([cap_sizes, cap_sizes, np.full(per_quad * len(quads), 5 - per_quad)])
    material_edges = faces.edges[faces.starts[:-1]], walls.edges.repeat(rows * per_quad)

    uvs = None
    if layout is not None:
        corners = surface.triangles.ravel()
        wall_uvs = (
            _unrolled(surface, walls, feet, options.thickness) / layout.tile[feet].repeat(rows)[:, None]
        )
        caps = layout.front[corners[faces.edges]], layout.back()[corners[backward]]
        uvs = np.concatenate([*caps, wall_uvs[:, face_corners].ravel()])
    caps_corners = rims.corners[faces.edges] + count, rims.corners[backward]
    batch = Batch(
        points=points,
        patch=patch,
        source=np.concatenate([surface.source[rims.vertex], np.full(len(points) - count, -1)]),
        triangles=np.concatenate([triangles + count, triangles[:, ::-1], quads[:, _HALVES].reshape(-1, 3)]),
        corners=np.concatenate([*caps_corners, quads[:, face_corners].ravel()]),
        face_starts=starts_of(sizes),
        materials=surface.materials[np.concatenate([material_edges[0], *material_edges]) // 3],
        uvs=uvs,
        smooth=np.arange(len(sizes)) >= 2 * len(cap_sizes),
        sharp_edges=_rims_and_posts(walls, where(walls.is_corner)),
        seams=None if layout is None else _rims_and_posts(walls, walls.starts[:-1]),
    )
    return sorted_by_shape(batch, surface.planes)


def _walls(surface: Surface, rims: Rims, rows: int) -> _Walls:
    """Each loop begins at its sharpest corner, where a seam shows least."""
    edges, starts = rims.loops
    onward = ring_successors(starts)
    xy = surface.xy[surface.triangles.ravel()[edges]]
    heading = np.angle(xy[onward] - xy)
    turn = np.abs((heading - heading[inverse(onward)] + math.pi) % math.tau - math.pi)

    counts = np.diff(starts)
    loop = owners(counts)
    sharpest = where(turn == np.maximum.reduceat(turn, starts[:-1])[loop])
    shift = sharpest[sharpest.searchsorted(starts[:-1])] - starts[:-1]
    order = starts[loop] + (np.arange(len(edges)) - (starts[:-1] - shift)[loop]) % counts[loop]

    feet, count = rims.corners[edges[order]], len(rims.vertex)
    between = 2 * count + np.arange(len(feet) * (rows - 1)).reshape(len(feet), rows - 1)
    posts = np.column_stack([feet, between, feet + count])
    return _Walls(edges[order], posts, onward, starts, turn[order] > _CORNER)


def _quads(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """(k * rows, 4) from what lies up the left and right of each column, counter-clockwise from outside."""
    corners: NDArray[Any] = np.stack([left[:, :-1], right[:, :-1], right[:, 1:], left[:, 1:]], axis=2)
    return corners.reshape(-1, 4)


def _unrolled(surface: Surface, walls: _Walls, feet: Ints, thickness: float) -> XY:
    """Each loop's wall laid flat: the way along the rim, and the height above its lowest point."""
    firsts, counts = walls.starts[:-1], np.diff(walls.starts)
    xy = surface.xy[feet]
    lengths = np.abs(xy[walls.onward] - xy)
    # Summed as shares of their loop, a tiny shape's lengths are not lost behind a huge one's.
    perimeter = np.add.reduceat(lengths, firsts).repeat(counts)
    passed = np.append(0, np.maximum(lengths / perimeter, _NARROWEST).cumsum())
    left, right = (
        (shares - passed[firsts].repeat(counts)) * perimeter for shares in (passed[:-1], passed[1:])
    )

    ground = heights(surface)[feet]
    ground -= np.minimum.reduceat(ground, firsts).repeat(counts)
    posts = 1j * (ground[:, None] + np.linspace(0, thickness, walls.posts.shape[1]))
    return _quads(left[:, None] + posts, right[:, None] + posts[walls.onward])


def _reversed(faces: Faces) -> Ints:
    """Each face's corners the other way round, from the same first one, so a quad keeps its diagonal."""
    mirrored: Ints = (faces.starts[:-1] + faces.starts[1:]).repeat(np.diff(faces.starts))
    mirrored -= np.arange(len(mirrored))
    mirrored[faces.starts[:-1]] = faces.starts[:-1]
    return faces.edges[mirrored]


def _rims_and_posts(walls: _Walls, columns: Ints) -> Ints:
    """(e, 2) the edges round both caps, and those up the given columns."""
    caps, posts = walls.posts[:, [0, -1]], walls.posts[columns]
    tails = np.concatenate([caps.ravel(), posts[:, :-1].ravel()])
    return np.stack([tails, np.concatenate([caps[walls.onward].ravel(), posts[:, 1:].ravel()])], axis=1)
