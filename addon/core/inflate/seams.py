"""Divides the seams round the panels, as finely as their widths and their corners ask."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, where
from ..base.halfedges import following, preceding
from ..base.wedges import corners_between
from ..cdt.split import halvable, split_to_delaunay
from ..model.limits import CORNER
from ..model.triangles import TriMesh
from .density import Density

_OF_WIDTH = 3.6  # over the steps: the longest piece, in radii of the largest disc that touches it from inside
_OF_CURVE = 0.7  # the same for an edge of a curve, whatever the steps
_STRAIGHT = 0.05  # radians; an edge that turns less at one end is not of a curve that could need halving
_OF_BEND = 0.55  # the same, in radii of the bend at its end. A regular 12-gon has 0.52, and stays round
_MOST_ROUNDS = 60  # far more than halving needs


class Seams(NamedTuple):
    """Holds the constrained half-edges of a mesh, each with its panel on the left."""

    edges: Ints
    tails: Ints  # their vertices
    heads: Ints
    along: XY  # zoomed
    before: Ints  # the position of the one that ends at its tail
    turn: Floats  # radians to the left, at its tail

    @classmethod
    def of(cls, mesh: TriMesh, xy: XY) -> Seams:
        edges = where(mesh.twin < 0)
        edges = edges[mesh.corners[edges].argsort(kind="stable")]
        tails, heads = mesh.corners[edges], mesh.corners[following(edges)]
        along = xy[heads] - xy[tails]
        before, angles = corners_between(tails, heads, along)
        angles = np.where(tails[before] == heads, math.tau, angles % math.tau)  # round the end of a line
        return cls(edges, tails, heads, along, before, math.pi - angles)


def with_seams_divided(mesh: TriMesh, density: Density) -> tuple[TriMesh, Ints]:
    """Returns the Delaunay mesh with its seams divided, and the old side that each new one is a piece of."""
    zoom, whole = density.zoom, np.arange(mesh.new_sides(1)[0])
    for _ in range(_MOST_ROUNDS):
        xy = mesh.vertices.xy * zoom[mesh.vertices.patch]
        edges, tails, _, along, before, turn = Seams.of(mesh, xy)
        length, panel = np.abs(along), mesh.labels[edges // 3]
        apex = (xy[mesh.corners[preceding(edges)]] - xy[tails]) / along - 0.5
        # Halving the edges of a curve would show its points, as it does the corners of a polygon.
        is_curve = (np.abs(turn) > _STRAIGHT) & (np.abs(turn) <= CORNER)
        is_curve[before] &= is_curve.copy()
        share = np.where(is_curve, _OF_CURVE, _OF_WIDTH / density.steps[panel])
        is_coarse = 2 * apex.imag > share * np.abs(apex) ** 2
        bend = _OF_BEND * np.minimum(length, length[before]) / np.maximum(np.abs(turn), 1e-9)
        is_coarse |= length > bend
        is_coarse[before] |= length[before] > bend
        long = where(is_coarse & (length > density.shortest[panel]) | (length > density.along[panel]))
        edges, mates = edges[long], mesh.neighbours()[edges[long]]
        chosen, middles = halvable(mesh, edges, mates, length[long], zoom)
        if not len(chosen):
            break
        halved = whole[~mesh.twin[edges[chosen]]]
        whole = np.append(whole, np.stack([halved, halved ^ 1], axis=1))
        mesh = split_to_delaunay(mesh, edges[chosen], mates[chosen], middles, zoom)
    return mesh, whole
