"""The Figure: a batch of outlines once they are arranged, and before they are meshed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from .labels import Labels
from .outline import Joined, Outline
from .planes import Planes
from .regions import Edges, Regions
from .rings import Rings
from .vertices import Vertices


class Points(NamedTuple):
    """Holds the loose points that lie in a region or on one of its edges."""

    vertices: Vertices
    labels: Ints  # of the region that each lies in or on
    is_inner: Bools  # it is on no edge, and so is not yet a vertex of the regions

    @classmethod
    def none(cls, planes: Planes) -> Points:
        return cls(Vertices.none(planes), np.zeros(0, np.int64), np.zeros(0, np.bool_))

    def take(self, index: Ints) -> Points:
        return Points(self.vertices.take(index), self.labels[index], self.is_inner[index])


@dataclass(frozen=True)
class Figure:
    """Holds the areas, the lines and the labels of a batch of shapes. A shape may have nothing.

    Reshaping uses up `stroked` and `kept`: they become regions, inner edges and `points`.
    """

    shapes: list[Joined]
    regions: Regions
    stroked: Edges  # the lines that a stroke follows, besides the rims
    strokes_borders: Bools  # (patches,) it follows the borders between labels too
    kept: Rings | None  # the lines and points to lay into the regions; their patches are not known yet
    points: Points
    labels: Labels
    warnings: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by shape, since it was joined

    @classmethod
    def empty(cls, shapes: list[Joined]) -> Figure:
        planes, labels = Planes.none(), Labels.plain(np.ones(len(shapes), np.int64))
        regions = Regions.empty(planes)
        return cls(shapes, regions, regions, planes.single, None, Points.none(planes), labels)

    @property
    def planes(self) -> Planes:
        return self.regions.vertices.planes

    @property
    def is_empty(self) -> bool:
        return not (len(self.regions.tails) or len(self.stroked.tails))

    def bare(self) -> Figure:
        """Returns the figure without its outlines' points, which no later stage reads, for a cache key."""
        shapes = [_bare(each.outline.points.dtype.char, each.outline.is_text) for each in self.shapes]
        return replace(self, shapes=shapes)

    def visible_points(self) -> Floats:
        """Returns the (n, 3) vertices of the regions and of the lines to stroke."""
        return np.concatenate([self.regions.vertices.points, self.stroked.vertices.points])

    def warned(self, warnings: dict[int, str]) -> Figure:
        """Returns the figure with one more warning for each of these shapes."""
        more = {shape: (*self.warnings.get(shape, ()), text) for shape, text in warnings.items()}
        return replace(self, warnings=self.warnings | more)

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, shapes: slice) -> Figure:
        """Returns a run of the shapes of a figure that is not reshaped yet, numbered from 0."""
        first, stop, _ = shapes.indices(len(self))
        patches = np.arange(*self.planes.shape.searchsorted([first, stop]))
        planes = replace(self.planes.take(patches), shape=self.planes.shape[patches] - first)
        kept, starts = self.kept, self.labels.starts[first : stop + 1]
        if kept is not None:
            kept = kept.take(where((kept.shape >= first) & (kept.shape < stop)))
            kept = replace(kept, shape=kept.shape - first)
        return Figure(
            self.shapes[shapes],
            self.regions.on_patches(patches, planes),
            self.stroked.on_patches(patches, planes),
            self.strokes_borders[patches],
            kept,
            Points.none(planes),
            self.labels.take(np.arange(starts[0], starts[-1]), np.diff(starts)),
            {shape - first: texts for shape, texts in self.warnings.items() if first <= shape < stop},
        )


@cache
def _bare(precision: str, is_text: bool) -> Joined:
    return Joined(Outline(np.zeros((0, 3), precision), np.zeros(1, np.int64), is_text=is_text))
