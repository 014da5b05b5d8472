"""The loops of edges round a triangulated region."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, changes, where
from ..connectivity import components, cycles
from ..fit import dots
from ..halfedges import following, twins
from ..surface import Surface


class Faces(NamedTuple):
    """Loops of the surface's half-edges, each with its inside on the left."""

    edges: Ints
    starts: Ints


class Rims(NamedTuple):
    loops: Faces
    corners: Ints  # the triangles' corners, with a vertex of its own for each wedge where rims touch
    vertex: Ints  # the surface's vertex behind each of those; the copies come last


def heights(surface: Surface) -> Floats:
    """How far each vertex lies in front of its plane."""
    offsets = surface.points - surface.planes.origin.take(surface.patch, axis=0)
    return dots(offsets, surface.planes.normal.take(surface.patch, axis=0))


def material_twins(surface: Surface) -> Ints:
    """Each half-edge's twin, or -1 on the rim and on a border between materials."""
    twin = twins(surface.triangles.ravel())
    if surface.materials.any():
        twin[surface.materials[twin // 3] != surface.materials.repeat(3)] = -1
    return twin


def rims_of(surface: Surface, twin: Ints) -> Rims:
    """The loops of the half-edges that have no twin. Where rims touch, each keeps to its own wedge."""
    corners, count = surface.triangles.flatten(), len(surface.xy)
    edges = where(twin < 0)
    pinched = where((np.bincount(corners[edges], minlength=count) > 1)[corners])
    inner = where(twin[pinched] >= 0)
    wedge = components(len(pinched), inner, pinched.searchsorted(following(twin[pinched[inner]])))
    keys, wedge = np.unique(corners[pinched] << 32 | wedge, return_inverse=True)
    is_copy = ~changes(keys >> 32)
    corners[pinched] = np.where(is_copy, count + is_copy.cumsum() - 1, keys >> 32)[wedge]
    vertex = np.concatenate([np.arange(count), keys[is_copy] >> 32])

    leaving = np.empty(len(vertex), np.int64)
    leaving[corners[edges]] = np.arange(len(edges))
    order, starts = cycles(leaving[corners[following(edges)]])
    return Rims(Faces(edges[order], starts), corners, vertex)
