"""Even triangles for the inside of Regions, clear of their edges.

Each patch has a lattice fitted to its bounding box. In lattice units, row `j` lies at height `j`
and its point `i` at `i + shear * j`. Only the stretches of rows inside the regions are listed.
"""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, changes, distinct, ranges, where
from ...base.halfedges import heads_of, pair_up
from ...base.keys import pack, unpack
from ...model.regions import Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..sizes import Sizes
from .membrane import relaxed

_LAST = 2**62  # a key after all others, so that a search always lands on an entry
_FIRST_COLUMN = -(2**31)  # a sheared lattice has negative ones


class _Frames:
    """Holds the origin and the cell size of each patch's lattice."""

    def __init__(self, vertices: Vertices, sizes: Sizes) -> None:
        self.shear = 0.0 if sizes.squares else 0.5
        self.row_height = math.sqrt(1 - self.shear**2)
        # An edge that enters a cell comes within the cell's circumradius of one of its corners.
        self.clearance = (0.72 if sizes.squares else 0.6) + sizes.ulp / sizes.spacing
        firsts = where(changes(vertices.patch))
        present = vertices.patch[firsts]
        self._low, self._cell = np.zeros((2, len(sizes.spacing), 2))
        pairs = np.stack([vertices.xy.real, vertices.xy.imag], axis=1)
        self._low[present] = np.minimum.reduceat(pairs, firsts)
        extent = np.maximum.reduceat(pairs, firsts) - self._low[present]
        most = sizes.spacing[present, None] * [1, self.row_height]
        self._cell[present] = np.maximum(extent / np.maximum(np.ceil(extent / most), 1), most / 2)

    def units(self, xy: XY, patch: Ints) -> XY:
        pairs = (np.stack([xy.real, xy.imag], axis=1) - self._low[patch]) / self._cell[patch]
        return pairs[:, 0] + 1j * pairs[:, 1]

    def coordinates(self, row: Ints, column: Ints) -> XY:
        patch, j = unpack(row)
        pairs: Floats = np.stack([column + self.shear * j, j], axis=1) * self._cell[patch] + self._low[patch]
        return pairs.view(np.complex128).ravel()


class _Index:
    """Holds lattice points that are sorted by row and column, for look-ups. A row is `pack(patch, j)`."""

    def __init__(self, row: Ints, column: Ints) -> None:
        self._rows = np.append(distinct(row), _LAST)
        self._keys = np.append(pack(self._rows.searchsorted(row), column - _FIRST_COLUMN), _LAST)

    def find(self, row: Ints, column: Ints) -> Ints:
        """Returns the position of each point, or -1 where there is none."""
        rank = self._rows.searchsorted(row)
        keys = pack(rank, column - _FIRST_COLUMN)
        found = self._keys.searchsorted(keys)
        return np.where((self._keys[found] == keys) & (self._rows[rank] == row), found, -1)


def lattice(regions: Regions, loose: Vertices, sizes: Sizes) -> TriMesh:
    """Returns the lattice's triangles, if any, that keep clear of the `loose` points and the regions' edges.

    Those edges must be no longer than `max_edge`.
    """
    vertices, planes = regions.vertices, regions.vertices.planes
    frames, levels = _Frames(vertices, sizes), vertices.heights()
    units = frames.units(vertices.xy, vertices.patch)
    row, column, height, label = _points_inside(regions, units, levels, frames.shear)
    index = _Index(row, column)
    ends, dots = vertices.extended(loose), len(vertices) + np.arange(len(loose))
    tails, heads = np.append(regions.tails, dots), np.append(regions.heads, dots)
    near, near_height = _beside_edges(index, frames, ends, tails, heads)
    clear = np.ones(len(row) + 1, np.bool_)
    clear[near] = clear[-1] = False

    here = np.arange(len(row))
    right, above, opposite = (index.find(row + up, column + on) for up, on in ((0, 1), (1, 0), (1, 1)))
    triangles = np.stack([here, right, above, right, opposite, above], axis=1).reshape(-1, 3)
    triangles = triangles.take(where(clear[triangles].all(axis=1)), axis=0)
    is_used = np.bincount(triangles.ravel(), minlength=len(row)) > 0
    used, patch = where(is_used), unpack(row)[0]

    is_warped: Bools = vertices.largest(levels) + vertices.largest(-levels) > planes.tolerance
    for warped in where(is_warped).tolist():
        height[near[patch[near] == warped]] = near_height[patch[near] == warped]
        own = slice(*patch.searchsorted([warped, warped + 1]))
        height[own] = relaxed(height[own], clear[own], right[own] - own.start, above[own] - own.start)

    patch = patch[used]
    points = planes.unproject(frames.coordinates(row[used], column[used]), height[used], patch)
    corners = (is_used.cumsum() - 1)[triangles.ravel()]
    twin = pair_up(corners, heads_of(corners))
    return TriMesh(Vertices.at(planes, points, patch), corners, twin, label[triangles[:, 0]])


def _points_inside(
    regions: Regions, units: XY, levels: Floats, shear: float
) -> tuple[Ints, Ints, Floats, Ints]:
    """Returns the row, column, height above the plane and label of each lattice point in the regions."""
    sides, patch = regions.sides(), regions.vertices.patch
    first_row = np.ceil(units.imag).astype(np.int64)
    crossed = first_row[sides.heads] - first_row[sides.tails]

    def crossings(chosen: Ints, low: Ints, high: Ints) -> tuple[Ints, Floats, Floats, Ints]:
        counts = np.abs(crossed[chosen])
        j, low, high = ranges(first_row[low], counts), low.repeat(counts), high.repeat(counts)
        share = (j - units.imag[low]) / (units.imag[high] - units.imag[low])
        along = units.real[low] + share * (units.real[high] - units.real[low]) - shear * j
        row, label = pack(patch[low], j), sides.labels[chosen].repeat(counts)
        order = np.lexsort((along, label, row))
        level = levels[low] + share * (levels[high] - levels[low])
        return row[order], along[order], level[order], label[order]

    # The inside is on a side's left, so a row enters at a falling side and leaves at a rising one.
    falling, rising = where(crossed < 0), where(crossed > 0)
    row, entry, entry_height, label = crossings(falling, sides.heads[falling], sides.tails[falling])
    _, leave, leave_height, _ = crossings(rising, sides.tails[rising], sides.heads[rising])
    first = np.ceil(entry).astype(np.int64)
    counts = np.maximum(np.ceil(leave).astype(np.int64) - first, 0)
    order = np.lexsort((first, row))
    column, stretch = ranges(first[order], counts[order]), order.repeat(counts[order])
    once = where(changes(column) | changes(row[stretch]))  # rounding can put an edge's point on both sides
    column, stretch = column[once], stretch[once]
    share = (column - entry[stretch]) / (leave - entry)[stretch]
    level = entry_height[stretch] + share * (leave_height - entry_height)[stretch]
    return row[stretch], column, level, label[stretch]


def _beside_edges(
    index: _Index, frames: _Frames, vertices: Vertices, first: Ints, last: Ints
) -> tuple[Ints, Floats]:
    """Returns the lattice points that are too near to an edge, some twice, and that edge's height there."""
    units, levels = frames.units(vertices.xy, vertices.patch), vertices.heights()
    tails, heads, patch = units[first], units[last], vertices.patch[first]
    middles = (tails + heads) / 2
    along = (heads - tails).real + 1j * frames.row_height * (heads - tails).imag
    squared, clearance = np.maximum(np.abs(along) ** 2, 1e-300), frames.clearance[patch]
    found, heights = [], []
    for up, on in product(range(-2, 3), repeat=2):
        j = np.rint(middles.imag).astype(np.int64) + up
        i = np.rint(middles.real - frames.shear * j).astype(np.int64) + on
        offset = i + frames.shear * j - tails.real + 1j * frames.row_height * (j - tails.imag)
        share = ((offset * along.conj()).real / squared).clip(0, 1)
        edge = where((np.abs(offset - share * along) < clearance) & (j >= 0))
        found.append(index.find(pack(patch[edge], j[edge]), i[edge]))
        start, end = levels[first[edge]], levels[last[edge]]
        heights.append(start + share[edge] * (end - start))
    points = np.concatenate(found)
    return points[points >= 0], np.concatenate(heights)[points >= 0]
