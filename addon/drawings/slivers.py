"""Removes the slivers of a mosaic: where two curves run along each other, their polylines weave.

What lies under them then shows in crescents thinner than the tolerance. In a solid those would be
stripes on a wall, cracks in a relief, and parts of their own.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrangement import loops_of, rings_of
from ..core.arrangement.overlay import overlay
from ..core.base.arrays import XY, Floats, Ints, first_extremes, owners, ring_successors, where
from ..core.base.vectors import ring_areas
from ..core.model.regions import EMPTY, Regions
from ..formats.drawing import Shape
from .mosaic import Painter

_LARGEST = 100  # square tolerances: the crescent over one chord of a circle that spans the drawing


def without_slivers(regions: Regions, painter: Painter, tolerance: float, scale: float) -> Regions:
    """Returns the regions with each sliver given to the neighbour along its longest border, if any.

    `tolerance` is in the shapes' units, which `scale` takes to the regions'. A label that a hairline or
    a speck has painted keeps all its faces.
    """
    sides, (members, starts) = regions.sides(), loops_of(regions)
    areas, lengths = _measures(regions.vertices.xy[sides.tails[members]], starts)
    firsts, labels = starts[:-1], sides.labels[members[starts[:-1]]]
    width = tolerance * scale
    most = np.minimum(width * np.add.reduceat(lengths, firsts) / 2, _LARGEST * width**2)
    is_sliver = (areas > 0) & (areas < most)
    for label in np.unique(labels[is_sliver]).tolist():
        if any(_is_thin(shape, 2 * tolerance) for shape in painter.top_shapes(label)):
            is_sliver &= labels != label
    if not is_sliver.any():
        return regions

    ids, loop = sides.ids[members], owners(np.diff(starts))
    across = np.full(2 * len(regions.tails), EMPTY)
    across[ids ^ 1] = loop
    neighbour = across[ids]
    is_filled = neighbour != EMPTY
    can_take = is_filled & ~is_sliver[neighbour]
    longest = first_extremes(lengths * can_take, firsts, np.maximum)
    is_loose = ~np.logical_or.reduceat(is_filled, firsts) & (not is_sliver.all())
    slivers = where(is_sliver & (can_take[longest] | is_loose))
    if not len(slivers):
        return regions
    new_labels = np.where(is_loose, EMPTY, labels[neighbour[longest]])[slivers].tolist()
    layers = replace(rings_of(regions).take(slivers), materials=np.arange(len(slivers)))

    def choose(old: int, sliver: int) -> int:
        return old if EMPTY in (old, sliver) else int(new_labels[sliver])

    return overlay(regions, [layers], np.ones(1, np.bool_), choose)


def _is_thin(shape: Shape, width: float) -> bool:
    """Returns whether one of its rings, or all that they enclose, is narrower than this on average."""
    starts = np.unique(shape.starts)
    areas, lengths = _measures(shape.points @ np.array([1, 1j]), starts)
    least = width * np.add.reduceat(lengths, starts[:-1]) / 2
    return bool(((areas != 0) & (abs(areas) < least)).any() or abs(areas.sum()) < least.sum())


def _measures(xy: XY, starts: Ints) -> tuple[Floats, Floats]:
    """Returns each ring's signed area, and the length of the edge that leaves each point."""
    xy = xy - xy[starts[:-1]].repeat(np.diff(starts))
    return ring_areas(xy, starts), abs(xy[ring_successors(starts)] - xy)
