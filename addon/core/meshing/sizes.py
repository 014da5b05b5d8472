"""How fine a mesh `max_edge` asks for, and the refusal of sizes that cannot be stored or afforded."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, where
from ..model.errors import OutlineError
from ..model.labels import Thicknesses
from ..model.limits import CLIMB, MAX_POINTS
from ..model.options import Options
from ..model.regions import EMPTY, Regions
from ..model.wording import format_length, option_name

_MARGIN = 4  # ulps by which storing an edge, lifted and tilted, can lengthen it
_FEWEST_ULPS = 16  # in the length of `max_edge`
_FINEST = 2.0**-30  # of a patch's coordinates; below, lattice rows and columns would not fit their keys


class Sizes(NamedTuple):
    max_edge: float
    ulp: Floats  # (patches,) the rounding step of its largest coordinate
    longest: Floats  # (patches,) an edge of this length is within `max_edge` however it is rounded
    spacing: Floats  # (patches,) between Steiner points
    squares: bool  # the lattice is of squares, which pair into quads, and not of equilateral triangles
    rise: Floats  # (patches,) the most that one row of faces may rise up a wall

    def on_slopes(self) -> Sizes:
        """Sizes in the plane for edges that also climb, by up to `CLIMB` of `max_edge`."""
        share = (1 - CLIMB**2) ** 0.5
        return self._replace(longest=self.longest * share, spacing=self.spacing * share, rise=0 * self.rise)

    @property
    def finest(self) -> Floats:
        """(patches,) detail under this size is not worth the points that would make quads of it."""
        return np.maximum(self.spacing / 32, _FEWEST_ULPS * self.ulp)


def sizes_of(regions: Regions, thicknesses: Thicknesses, options: Options) -> Sizes:
    """Raises `OutlineError` for the first shape to which `max_edge` cannot be applied."""
    vertices, max_edge, squares = regions.vertices, options.max_edge, options.faces == "QUADS"
    planes = vertices.planes
    thinnest, thickest = (each[planes.shape] for each in thicknesses.extremes())
    highest_row = max_edge * (0.7 if squares else 0.6)
    with np.errstate(over="ignore"):
        rows = np.ceil(thickest / highest_row).clip(1, MAX_POINTS)
    rise = np.where(thinnest == thickest, thickest / rows, np.minimum(thickest, highest_row))
    largest = vertices.largest_coordinates() + thickest
    ulp = np.maximum(planes.ulps(largest), largest * _FINEST / _MARGIN)
    longest = max_edge - _MARGIN * ulp
    sizes = Sizes(max_edge, ulp, longest, longest * (0.707 if squares else 0.8), squares, rise)
    _check(regions, sizes, _point_counts(regions, sizes, rows, has_lattice=options.faces != "NGONS"))
    return sizes


def sizes_on_slopes(regions: Regions, sizes: Sizes, rows: float, options: Options) -> Sizes:
    """`Sizes.on_slopes`, for a front with this many `rows` of edges along its rim. Raises as `sizes_of`."""
    sloped, along = sizes.on_slopes(), np.full(len(sizes.ulp), rows)
    _check(regions, sloped, _point_counts(regions, sloped, along, has_lattice=options.faces != "NGONS"))
    return sloped


def _check(regions: Regions, sizes: Sizes, counts: Floats) -> None:
    least, max_edge = sizes.ulp * _FEWEST_ULPS, sizes.max_edge
    asked = f"a {option_name('max_edge')} of {format_length(max_edge)}"
    causes = {
        int(regions.vertices.planes.shape[patch]): f"{asked} is finer than its coordinates can be stored; "
        f"it needs at least {format_length(least[patch] * 1.06, 2)}, or the outline closer to its origin"
        for patch in where(least > max_edge)
    }
    for shape in where(counts > MAX_POINTS).tolist():
        causes[shape] = (
            f"{asked} would make about {counts[shape]:,.0f} points, and the limit is "
            f"{MAX_POINTS:,}; raise {option_name('max_edge')}"
        )
    if causes:
        raise OutlineError(causes[min(causes)], index=min(causes))


def _point_counts(regions: Regions, sizes: Sizes, rows: Floats, has_lattice: bool) -> Floats:
    """(shapes,) about how many points one cap and the inside of the walls will have."""
    vertices, tails, heads = regions.vertices, regions.tails, regions.heads
    patch = vertices.patch[tails]
    spacing = np.maximum(sizes.spacing, sizes.max_edge / 2)[patch].clip(1e-60)
    lengths = np.linalg.norm(vertices.points[heads] - vertices.points[tails], axis=1)
    counts = np.ceil(lengths / spacing) * rows[patch]
    if has_lattice:
        origin = vertices.xy[vertices.patch.searchsorted(patch)]
        areas = (
            (vertices.xy[tails] - origin).conj() * (vertices.xy[heads] - origin)
        ).imag / 2  # the shoelace
        counts += areas * (regions.right == EMPTY) / spacing**2 / (1 if sizes.squares else 0.75**0.5)
    return np.bincount(vertices.planes.shape[patch], counts).astype(np.float64)
