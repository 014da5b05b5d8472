"""Even triangles for the inside of a surface, clear of its rims.

Each patch has a lattice fitted to its bounding box. In lattice units, row `j` lies at height `j`
and its point `i` at `i + shear * j`. Only the stretches of rows inside the surface are listed.
"""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from ..arrays import XY, Bools, Floats, Ints, changes, distinct, ranges, where
from ..halfedges import following
from ..limits import MAX_POINTS
from ..surface import Surface
from .rims import heights
from .sizes import Sizes

_LAST = 2**62


class _Frames:
    """The lattice of each patch."""

    def __init__(self, surface: Surface, sizes: Sizes) -> None:
        self.shear = 0.0 if sizes.squares else 0.5
        self.row_height = math.sqrt(1 - self.shear**2)
        # A rim that enters a cell comes within the cell's circumradius of one of its corners.
        self.clearance = 0.72 if sizes.squares else 0.6
        firsts = where(changes(surface.patch))
        present = surface.patch[firsts]
        self._low, self._cell = np.zeros((2, len(sizes.spacing), 2))
        pairs = np.stack([surface.xy.real, surface.xy.imag], axis=1)
        self._low[present] = np.minimum.reduceat(pairs, firsts)
        extent = np.maximum.reduceat(pairs, firsts) - self._low[present]
        most = sizes.spacing[present, None] * [1, self.row_height]
        self._cell[present] = np.maximum(extent / np.maximum(np.ceil(extent / most), 1), most / 2)

    def units(self, xy: XY, patch: Ints) -> XY:
        pairs = (np.stack([xy.real, xy.imag], axis=1) - self._low[patch]) / self._cell[patch]
        units: XY = pairs[:, 0] + 1j * pairs[:, 1]
        return units

    def coordinates(self, row: Ints, column: Ints) -> Floats:
        patch, j = row >> 32, row & (2**32 - 1)
        pairs: Floats = np.stack([column + self.shear * j, j], axis=1) * self._cell[patch] + self._low[patch]
        return pairs


class _Index:
    """Finds lattice points that are sorted by row and column. A row is `patch << 32 | j`."""

    def __init__(self, row: Ints, column: Ints) -> None:
        self._rows = np.append(distinct(row), _LAST)
        self._keys = np.append((self._rows.searchsorted(row) << 34) + column, _LAST)

    def find(self, row: Ints, column: Ints) -> Ints:
        """The position of each point, or -1 where there is none."""
        rank = self._rows.searchsorted(row)
        keys = (rank << 34) + column
        found = self._keys.searchsorted(keys)
        return np.where((self._keys[found] == keys) & (self._rows[rank] == row), found, -1)


def lattice(surface: Surface, twin: Ints, rim: tuple[XY, XY, Ints], sizes: Sizes) -> Surface:
    """`rim` has the tails, heads and patches of the rims' edges, none longer than `max_edge`."""
    frames, planes = _Frames(surface, sizes), surface.planes
    row, column, height, material = _points_inside(surface, twin, frames)
    index = _Index(row, column)
    clear = _clear_of_rim(index, len(row), frames, *rim)

    here = np.arange(len(row))
    right, above, opposite = (index.find(row + up, column + on) for up, on in ((0, 1), (1, 0), (1, 1)))
    triangles = np.stack([here, right, above, right, opposite, above], axis=1).reshape(-1, 3)
    triangles = triangles.take(where(clear[triangles].all(axis=1)), axis=0)
    is_used = np.bincount(triangles.ravel(), minlength=len(row)) > 0
    used = where(is_used)

    patch = row[used] >> 32
    offsets = *frames.coordinates(row[used], column[used]).T, height[used]
    points = planes.origin.take(patch, axis=0)
    for offset, axis in zip(offsets, (planes.right, planes.up, planes.normal), strict=True):
        points += offset[:, None] * axis.take(patch, axis=0)
    points = planes.stored(points, patch)
    numbered = (is_used.cumsum() - 1)[triangles]
    source = np.full(len(used), -1)
    return Surface(
        planes, points, planes.project(points, patch), patch, source, numbered, material[triangles[:, 0]]
    )


def _points_inside(surface: Surface, twin: Ints, frames: _Frames) -> tuple[Ints, Ints, Floats, Ints]:
    """The row, column, height above the plane and material of each lattice point in the surface."""
    planes, patch, corners = surface.planes, surface.patch, surface.triangles.ravel()
    units = frames.units(surface.xy, patch)
    height = heights(surface)
    first_row = np.ceil(units.imag).astype(np.int64)
    crossed = first_row[corners[following(np.arange(len(corners)))]] - first_row[corners]

    # Where the outline is not quite flat, rows stop at every triangle, to follow its slope.
    firsts, count = where(changes(patch)), len(planes.shape)
    warp = np.zeros(count)
    warp[patch[firsts]] = np.maximum.reduceat(height, firsts) - np.minimum.reduceat(height, firsts)
    affordable = np.bincount(patch[corners], np.abs(crossed), count) < 2 * MAX_POINTS
    bounds = (twin < 0) | ((warp > planes.tolerance) & affordable)[patch[corners]]

    def crossings(edges: Ints, low: Ints, high: Ints) -> tuple[Ints, Floats, Floats, Ints]:
        counts = np.abs(crossed[edges])
        j, low, high = ranges(first_row[low], counts), low.repeat(counts), high.repeat(counts)
        share = (j - units.imag[low]) / (units.imag[high] - units.imag[low])
        along = units.real[low] + share * (units.real[high] - units.real[low]) - frames.shear * j
        row = patch[low] << 32 | j
        material = surface.materials[edges // 3].repeat(counts)
        order = np.lexsort((along, material, row))
        level = height[low] + share * (height[high] - height[low])
        return row[order], along[order], level[order], material[order]

    # The inside is on an edge's left, so a row enters at a falling edge and leaves at a rising one.
    falling, rising = where(bounds & (crossed < 0)), where(bounds & (crossed > 0))
    row, entry, entry_height, material = crossings(falling, corners[following(falling)], corners[falling])
    _, leave, leave_height, _ = crossings(rising, corners[rising], corners[following(rising)])
    first = np.ceil(entry).astype(np.int64)
    counts = np.maximum(np.ceil(leave).astype(np.int64) - first, 0)
    order = np.lexsort((first, row))
    column, stretch = ranges(first[order], counts[order]), order.repeat(counts[order])
    once = where(changes(column) | changes(row[stretch]))  # rounding can put a rim's point on both sides
    column, stretch = column[once], stretch[once]
    share = (column - entry[stretch]) / (leave - entry)[stretch]
    level = entry_height[stretch] + share * (leave_height - entry_height)[stretch]
    return row[stretch], column, level, material[stretch]


def _clear_of_rim(index: _Index, count: int, frames: _Frames, tails: XY, heads: XY, patch: Ints) -> Bools:
    """For each lattice point, and then for -1, whether it keeps its distance from every rim edge."""
    tails, heads = frames.units(tails, patch), frames.units(heads, patch)
    middles = (tails + heads) / 2
    along = (heads - tails).real + 1j * frames.row_height * (heads - tails).imag
    squared = np.maximum(np.abs(along) ** 2, 1e-300)
    clear = np.ones(count + 1, np.bool_)
    for up, on in product(range(-2, 3), repeat=2):
        j = np.rint(middles.imag).astype(np.int64) + up
        i = np.rint(middles.real - frames.shear * j).astype(np.int64) + on
        offset = i + frames.shear * j - tails.real + 1j * frames.row_height * (j - tails.imag)
        share = ((offset * along.conj()).real / squared).clip(0, 1)
        near = where(np.abs(offset - share * along) < frames.clearance)
        clear[index.find((patch[near] << 32) + j[near], i[near])] = False
    clear[-1] = False
    return clear
