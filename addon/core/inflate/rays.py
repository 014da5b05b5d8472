r"""The rays along which a collar's points lie: one from each vertex of a seam, and a fan at a reflex corner.

|  |  |  |  |/_      A ray ends short of the medial axis, within its own vertex's Voronoi cell,
o--o--o--o--o__      so that it meets no other.
            o__
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, inverse, owners, ranges, starts_of, where
from ..base.connectivity import components
from ..base.halfedges import following, others
from ..model.limits import CORNER
from ..model.triangles import TriMesh
from .density import Density
from .seams import Seams

_FAN = math.radians(23)  # the widest angle between the rays of a fan: four to a right angle
_TIP = math.radians(60)  # at a corner that turns further the cushion is a cone, which needs no rows
_SHEAR = 1.2  # the most that rays differ in length, for the distance between them
_WINDOW = 0.5  # of a ray's length: over this distance lengths are smoothed, or rounding would jag the rows
_SLACK = 1.05  # the most that smoothing lengthens a ray; the last row stops well short of its end
_SPREADS = 6  # doublings of how many rays away that is checked


class Rays(NamedTuple):
    """Holds the rays that lead inward from the seams, as (rays,) arrays."""

    vertex: Ints
    direction: XY  # of length 1
    reach: Floats  # the zoomed distance to the medial axis, or less
    onward: Ints  # the next ray along the seam
    apart: Floats  # the distance to that one's start
    panel: Ints
    is_tip: Bools  # it starts at a sharp convex corner, between two rays that do not


def rays_of(mesh: TriMesh, density: Density) -> Rays:
    """Returns the rays of a Delaunay mesh whose labels are its panels, and which has no inner vertex."""
    xy = mesh.vertices.xy * density.zoom[mesh.vertices.patch]
    seams = Seams.of(mesh, xy)
    counts = np.where(seams.turn < -CORNER, np.ceil(-seams.turn / _FAN) + 1, 1).astype(np.int64)
    seam, starts = owners(counts), starts_of(counts)
    to_go = np.where(
        counts[seam] > 1, (starts[seam + 1] - 1 - np.arange(len(seam))) / (counts - 1).clip(1)[seam], 0.5
    )
    direction = (1j * seams.along / np.abs(seams.along))[seam] * np.exp(-1j * seams.turn[seam] * to_go)
    onward = np.arange(1, len(seam) + 1)
    onward[starts[seams.before + 1] - 1] = starts[:-1]
    vertex, reach = seams.tails[seam], _reaches(mesh, xy, seams.edges, seam, direction, density.finest / 8)

    turn = seams.turn[seam]
    is_tip = (turn > _TIP) & (np.maximum(turn[onward], turn[inverse(onward)]) < CORNER)
    apart = np.abs(xy[vertex[onward]] - xy[vertex])
    is_tip &= reach < 2 * apart  # else its edges are lost in rounding
    rays = Rays(vertex, direction, reach, onward, apart, mesh.labels[seams.edges // 3][seam], is_tip)
    return _smoothed(evened(rays, reach))


def _reaches(mesh: TriMesh, xy: XY, edges: Ints, seam: Ints, direction: XY, noise: Floats) -> Floats:
    """Returns the radius of the largest empty disc that has its centre on each ray, and touches its start.

    A ray starts at the tail of its `seam` among the `edges`. Only the triangles there can be in the way,
    and only by more than their panel's rounding `noise`.
    """
    shared = where(mesh.twin >= 0)
    wedge = components(len(mesh.twin), shared, following(mesh.twin[shared]))
    order, counts = wedge.argsort(kind="stable"), np.bincount(wedge)
    own = wedge[edges][seam]
    corners, counts = order[ranges(starts_of(counts)[own], counts[own])], counts[own]
    after, before = others(corners)
    # In each ray's frame, where it runs along the real axis.
    far, direction = xy[mesh.corners[np.stack([after, before])]], direction.repeat(counts)
    one, other = (far - xy[mesh.corners[corners]]) / direction
    noise = noise[mesh.labels[corners // 3]]
    curvature = 2 * np.maximum(*((each.real - noise) / np.abs(each) ** 2 for each in (one, other)))

    side = far[1] - far[0]  # not `other - one`, in which rounding may have swallowed it
    length = np.abs(side)
    side = side / length / direction
    distance = np.maximum((one.conj() * side).imag, 1e-300)
    to_side = (1 + side.imag) / distance
    foot = ((1 / np.maximum(to_side, 1e-9) - one) * side.conj()).real
    # The next edges round a curve are no obstacle, and would make its rays uneven.
    is_met = (mesh.twin[after] < 0) & (side.imag > -0.7) & (foot > 0) & (foot < length)
    curvature = np.maximum(curvature, to_side * is_met)
    return 1 / np.maximum(np.maximum.reduceat(curvature, starts_of(counts)[:-1]), 0.5)


def evened(rays: Rays, reach: Floats) -> Rays:
    """Returns the rays with these lengths, cut down where one is far longer than another beside it."""
    for onward, back, apart in _hops(rays):
        reach = np.minimum(reach, np.minimum(reach[onward] + _SHEAR * apart, (reach + _SHEAR * apart)[back]))
    return rays._replace(reach=reach)


def _smoothed(rays: Rays) -> Rays:
    reach = rays.reach
    for onward, back, apart in reversed(_hops(rays)):
        near = (1 - apart / (_WINDOW * np.minimum(reach, reach[onward]))).clip(0)
        flow = (reach[onward] - reach) * near / 4
        reach = reach + flow - flow[back]
    return rays._replace(reach=np.minimum(reach, _SLACK * rays.reach))


def _hops(rays: Rays) -> list[tuple[Ints, Ints, Floats]]:
    """Returns the rays that lie 1, 2, 4 and more on from each, those as far back, and how far on they lie."""
    hops, onward, apart = [], rays.onward, rays.apart
    for _ in range(_SPREADS):
        hops.append((onward, inverse(onward), apart))
        onward, apart = onward[onward], apart + apart[onward]
    return hops
