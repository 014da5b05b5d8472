"""How fine the mesh of each panel is. Nothing here depends on the value of `inflate`."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, where
from ..base.halfedges import following
from ..model.limits import CUSHION_POINTS
from ..model.triangles import TriMesh

# Rows from the seam to the crest of a stroke, and of a disc. Ten lose 0.6% of a sphere's volume.
_STROKE_STEPS, _DISC_STEPS = 5, 10
_SHORTEST = 1.8  # of a panel's half width, over its steps: no corner is worth shorter pieces of seam
_MORE_PIECES = 500  # than four for each edge, that a panel's seams are divided into at most
_CLOSE = 0.05  # of a panel's half width: about how close the points of a row stay
_FEWEST_ULPS = 24  # between rows, so that rounding neither turns their faces over nor ripples them
_OF_MAX_EDGE = 0.65  # the longest side of a row's quad, whose diagonal is then short enough too


class Density(NamedTuple):
    """Holds the sizes of each panel's mesh, in zoomed units."""

    zoom: Floats  # (patches,)
    width: Floats  # its area over the length of its seams: half the width of a stroke
    shortest: Floats  # a piece of seam under this length is not halved
    along: Floats  # one over this length is
    longest: Floats  # `max_edge`, or infinite
    finest: Floats  # the least distance between points that rounding allows
    least: Floats  # a shorter edge of the crest is not halved for its bend, so a hairline stays cheap
    steps: Floats  # rows from the seam to the crest


def density_of(mesh: TriMesh, points: Ints, max_edge: float) -> Density:
    """Returns the sizes for a mesh whose labels are its panels. Each patch has so many `points` in all."""
    vertices, zoom = mesh.vertices, mesh.vertices.zoom()
    xy = (vertices.xy * zoom[vertices.patch])[mesh.corners]
    area = np.bincount(mesh.labels, ((xy[1::3] - xy[::3]).conj() * (xy[2::3] - xy[::3])).imag / 2)
    edges, patch = where(mesh.twin < 0), np.zeros(len(area), np.int64)
    patch[mesh.labels] = vertices.patch[mesh.corners[::3]]
    length = np.bincount(mesh.labels[edges // 3], np.abs(xy[following(edges)] - xy[edges]))
    count = np.bincount(mesh.labels[edges // 3])
    width = np.maximum(area, 1e-300) / length

    ulp = np.maximum(vertices.planes.ulps(vertices.largest_coordinates()) * zoom, 2.0**-40)[patch]
    finest, longest = _FEWEST_ULPS * ulp, (max_edge or math.inf) * zoom[patch]
    roundness = 4 * math.pi * width / length
    steps = np.rint(np.interp(roundness, [0.35, 0.75], [_STROKE_STEPS, _DISC_STEPS]))
    # Where a seam's points lie close, few of their rays go far.
    share = (length / (_CLOSE * width) / count).clip(max=1)
    rows = (CUSHION_POINTS / (points[patch] * share)).clip(1)
    steps, thrift = np.minimum(steps, np.floor(rows) + 1), np.maximum(_STROKE_STEPS / rows, 1)
    pieces = (CUSHION_POINTS / steps * count / points[patch]).clip(count, 4 * count + _MORE_PIECES)
    shortest = np.maximum(np.maximum(_SHORTEST * width / steps, length / pieces) * thrift**2, 4 * finest)
    along = np.maximum(_OF_MAX_EDGE * longest, finest / 4)
    return Density(zoom, width, shortest, along, longest, finest, length / pieces / 4, steps)
