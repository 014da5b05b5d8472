"""The cushion on any lifted front: first its shape at an `inflate` of 1, then its heights and normals."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, inverse, where
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, others
from ..model.caps import Cap, Slopes
from ..model.limits import CORNER
from ..model.triangles import TriMesh
from .panels import Panels
from .poisson import Elements, solution

_TOLERANCE = 4e-3  # of the first residual, which leaves under 0.1% of the height
_UPRIGHT = 1.05  # a seam that is within this factor of upright is shaded so, and runs into a wall unseen


class Blend(NamedTuple):
    """Holds, for the k corners of a cushion, three corners of another mesh whose normals they blend."""

    corners: Ints  # (3, k)
    weights: Floats


class Cushion(NamedTuple):
    """Holds a cushion at an `inflate` of 1, which any other value only scales. Arrays go by corner."""

    swells: Bools  # (t,)
    height: Floats  # (3t,)
    fall: XY  # (3t,) minus the height's gradient; on a seam, where that is infinite, the first row's
    rims: Ints  # the corners on seams, other than at a sharp corner
    chord: Floats  # (rims,) the slope from each to the first row
    blend: Blend | None = None  # given if the last three are of another mesh


def cushion_on(mesh: TriMesh, panels: Panels, zooms: Floats) -> Cushion:
    """Returns the cushion on the panels of any triangles, given each patch's zoom."""
    edges, vertices = half_edges_of(where(panels.swells)), mesh.vertices
    corners, is_seam = mesh.corners[edges], panels.is_seam[edges]
    across = np.where(is_seam, -1, inverse(edges, len(mesh.corners))[panels.across[edges]])
    is_free = np.zeros(len(vertices), np.bool_)
    is_free[corners] = True
    is_free[corners[is_seam]] = False
    zoom = zooms[vertices.patch]
    xy = vertices.xy * zoom
    w, gradient = solution(Elements(xy, is_free, corners, across), _TOLERANCE)
    root = np.sqrt(w)
    own = (-gradient / np.maximum(2 * root, 1e-300))[corners]
    pinned = where(~is_free[corners])
    own[pinned], chord, is_smooth = _on_seams(xy[corners], root[corners], own, pinned, across)
    height, fall = np.zeros(len(mesh.corners)), np.zeros(len(mesh.corners), np.complex128)
    height[edges], fall[edges] = (root / zoom)[corners], own
    return Cushion(panels.swells, height, fall, edges[pinned[is_smooth]], chord[is_smooth])


def _on_seams(xy: XY, height: Floats, fall: XY, pinned: Ints, across: Ints) -> tuple[XY, Floats, Bools]:
    """Returns the fall and the chord at pinned corners, and which of them lie where the seam is smooth.

    There, all the corners between the two edges of the seam agree, and face as the nearest vertices inside
    do. At a sharp corner the cushion is a cone, and each triangle has the normal of its far side.
    """
    far = np.stack(others(pinned))
    spokes, is_inside = xy[far] - xy[pinned], height[far] > 0
    lengths = np.maximum(np.abs(spokes), 1e-100)
    shared = where(across[pinned] >= 0)
    wedge = components(len(pinned), shared, pinned.searchsorted(following(across[pinned[shared]])))
    angle = np.bincount(wedge, np.abs(np.angle(spokes[1] * spokes[0].conj())))[wedge]

    shortest = np.full(len(pinned), np.inf)
    np.minimum.at(shortest, wedge, np.where(is_inside, lengths, np.inf).min(axis=0))
    weight = (np.minimum(shortest[wedge], lengths) / lengths) ** 4 * is_inside

    def mean(values: Floats) -> Floats:
        total, weights = (np.bincount(wedge, each.sum(axis=0))[wedge] for each in (values * weight, weight))
        return total / np.maximum(weights, 1e-300)

    is_smooth = np.abs(angle - math.pi) <= CORNER
    of_wedge = mean(fall[far].real) + 1j * mean(fall[far].imag)
    count = is_inside.sum(axis=0)
    of_triangle = fall[far].sum(axis=0) / count.clip(1)
    fall = np.where(is_smooth | (count == 0), of_wedge, of_triangle)
    depths = np.maximum(-(spokes * np.exp(-1j * np.angle(fall))).real, lengths / 4)
    return fall, np.maximum(mean(height[far] / depths), np.abs(fall)), is_smooth


def swollen(cap: Cap, cushion: Cushion, inflate: float) -> Cap:
    """Returns the cap with the cushion on top, so many times as high."""
    steepness = np.abs(cushion.fall)
    tilt = np.arctan(inflate * steepness)
    # The true normal lies level on a seam however low the cushion is, and would darken a flat first row.
    # So it turns as far past that row's faces as the normal at their other side falls short of them.
    mirrored = 2 * np.arctan(inflate * cushion.chord) - tilt[cushion.rims]
    tilt[cushion.rims] = np.minimum(_UPRIGHT * mirrored, math.pi / 2)
    facing, edges = cushion.fall / np.maximum(steepness, 1e-300), half_edges_of(where(cushion.swells))
    if cushion.blend is None:
        facing, tilt = facing[edges], tilt[edges]
    else:
        corners, weights = cushion.blend
        outward, up = (
            (each[corners] * weights).sum(axis=0) for each in (facing * np.sin(tilt), np.cos(tilt))
        )
        facing, tilt = np.exp(1j * np.angle(outward)), np.arctan2(np.abs(outward), up)
    old = cap.slopes or Slopes.level(len(cushion.swells))
    slopes = old._replace(
        facing=old.facing.copy(), tilt=old.tilt.copy(), is_slope=old.is_slope | cushion.swells
    )
    slopes.facing[edges], slopes.tilt[edges] = facing, tilt
    heights = inflate * cushion.height
    return cap._replace(heights=heights if cap.heights is None else heights + cap.heights, slopes=slopes)
