"""How fine a mesh `max_edge` asks for, and the refusal of a size that cannot be stored."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, where
from ..model.errors import OutlineError
from ..model.labels import Labels
from ..model.limits import CLIMB, MAX_POINTS
from ..model.regions import Regions
from ..model.wording import format_length, option_name
from .options import MeshOptions

_MARGIN = 4  # ulps by which storing an edge, lifted and tilted, can lengthen it
_FEWEST_ULPS = 16  # in the length of `max_edge`, so that the margin takes a quarter of it at most
_FINEST = 2.0**-30  # of a patch's coordinates; below, lattice rows and columns would not fit their keys


class Sizes(NamedTuple):
    """Holds the lengths that keep a mesh within `max_edge`."""

    max_edge: float
    ulp: Floats  # (patches,) the rounding step of its largest coordinate
    longest: Floats  # (patches,) an edge of this length is within `max_edge` however it is rounded
    spacing: Floats  # (patches,) between Steiner points
    squares: bool  # the lattice is of squares, which pair into quads, and not of equilateral triangles
    rise: Floats  # (patches,) the most that one row of faces may rise up a wall

    def on_slopes(self) -> Sizes:
        """Returns the sizes in the plane for edges that also climb, by up to `CLIMB` of `max_edge`."""
        share = (1 - CLIMB**2) ** 0.5
        rise = np.full_like(self.rise, CLIMB * self.max_edge)
        return self._replace(longest=self.longest * share, spacing=self.spacing * share, rise=rise)

    @property
    def finest(self) -> Floats:
        """Returns, per patch, the size under which detail is not worth the points to make quads of it."""
        return np.maximum(self.spacing / 32, _FEWEST_ULPS * self.ulp)


def sizes_of(regions: Regions, labels: Labels, options: MeshOptions) -> Sizes:
    """Returns the sizes of each patch. Raises `OutlineError` for a shape that cannot store them."""
    vertices, max_edge, squares = regions.vertices, options.max_edge, options.faces == "QUADS"
    planes = vertices.planes
    thinnest, thickest = (each[planes.shape] for each in labels.thickness_range())
    # A row's height and the spacing are the legs of a right triangle whose diagonal is `max_edge`.
    highest_row = max_edge * (0.7 if squares else 0.6)
    with np.errstate(over="ignore"):
        rows = np.ceil(thickest / highest_row).clip(1, MAX_POINTS)
    rise = np.where(thinnest == thickest, thickest / rows, np.minimum(thickest, highest_row))
    largest = vertices.largest_coordinates() + thickest
    ulp = np.maximum(planes.ulps(largest), largest * _FINEST / _MARGIN)
    longest = max_edge - _MARGIN * ulp
    least = ulp * _FEWEST_ULPS
    for patch in np.intersect1d(where(least > max_edge), vertices.patch).tolist():
        raise OutlineError(
            f"a {option_name('max_edge')} of {format_length(max_edge)} is finer than its coordinates can be "
            f"stored; it needs at least {format_length(least[patch] * 1.06, 2)}, "
            "or the outline closer to its origin",
            index=int(planes.shape[patch]),
        )
    return Sizes(max_edge, ulp, longest, longest * (0.707 if squares else 0.8), squares, rise)
