"""How finely a bevel is worked out, and the refusal of one that cannot be stored."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Floats, Ints, ring_successors
from ...base.vectors import mean_widths
from ...model.errors import TooFineError
from ...model.vertices import Vertices
from ...model.wording import format_length, option_name
from .profile import Profile

_FINEST = 2.0**-32  # of the coordinates; under it, the skeleton's own rounding would show
_FEWEST_ULPS = 4  # across the narrowest band, and in the bevel's height; with fewer, rounding folds a band
_STROKES = 20  # stroke widths that bound the typical size, so that a long title is as fine as a letter

# Shares of the typical size, which is about the radius of a letter or an icon.
_WELD = 1e-5  # far over the skeleton's rounding, and far under a pixel
_THIN = 8e-5  # the third decimal of an icon 24 wide; it leaves a circle a point every 1.5 degrees
_SPECK = 1e-3  # half a pixel where the shape is 1,000 across
_SPECK_SHIFT = 2e-4  # over twice `_THIN`, as the two ends of a step may be rounded opposite ways

_SHORT = 1 / 400  # of the depth; a shorter edge sweeps a needle of a face
_SPECKS_A_BEVEL = 16  # detail that is a larger share of a bevel's width shows wherever the bevel does


class Precision(NamedTuple):
    """Holds the lengths that a bevel is worked out to, per patch."""

    centre: XY
    size: Floats  # the distance from the centre to the farthest point
    weld: Floats  # nodes this close are one
    speck: Floats  # detail this small cannot be seen, and is taken for a point
    speck_shift: Floats  # if that moves the rim no further than this
    short: Floats  # an edge under this length may share its slab,
    tolerance: Floats  # if that stays this close to it


def ulps_of(vertices: Vertices) -> Floats:
    """Returns, per patch, the rounding step of the largest coordinate along the plane."""
    planes = vertices.planes
    along_plane = np.abs(planes.normal) < 1
    largest = vertices.largest((np.abs(vertices.points) * along_plane[vertices.patch]).max(axis=1))
    ulps: Floats = np.maximum(planes.ulps(largest), largest * _FINEST)
    return ulps


def precision_of(
    vertices: Vertices, corners: Ints, starts: Ints, narrowest: Floats, deepest: Floats
) -> Precision:
    """Returns the precision for the loops of (n,) `corners` that begin at `starts`, patch by patch.

    Each patch has its `narrowest` band, and is flat past the depth `deepest`.
    """
    xy, patch, count = vertices.xy[corners], vertices.patch[corners], len(vertices.planes.shape)
    points = np.maximum(np.bincount(patch, minlength=count), 1)
    total = np.bincount(patch, xy.real, count) + 1j * np.bincount(patch, xy.imag, count)
    centre = np.asarray(total / points, np.complex128)
    size = np.maximum(vertices.largest(np.abs(vertices.xy - centre[vertices.patch])), 1e-300)
    xy = (xy - centre[patch]) / size[patch]
    stroke = np.abs(mean_widths(xy, xy[ring_successors(starts)], patch, count))
    typical = size * np.minimum(1, _STROKES * stroke)

    ulp = ulps_of(vertices)
    # A point may move by a quarter of a band and stay clear of the next contour.
    weld = np.minimum(np.maximum(_WELD * typical, 2 * ulp), narrowest / 4)
    tolerance = np.minimum(np.maximum(_THIN * typical, 2 * ulp), narrowest / 4)
    # Under 64 rounding steps, or 8 tolerances, an edge's direction is not known well.
    short = np.maximum(_SHORT * np.minimum(deepest, 2 * typical), np.maximum(64 * ulp, 8 * tolerance))
    speck = np.minimum(_SPECK * typical, deepest / _SPECKS_A_BEVEL)
    shift = np.maximum(_SPECK_SHIFT * typical, tolerance)
    return Precision(centre, size, weld, speck, shift, np.minimum(short, deepest), tolerance)


def check_fineness(vertices: Vertices, profile: Profile, thickest: Floats, is_drawn: bool) -> None:
    """Refuses the first shape whose coordinates cannot hold the bevel. `thickest` is given per shape."""
    if not profile.width:
        return
    planes = vertices.planes
    narrowest = max(profile.narrowest, 1e-300)
    least = _FEWEST_ULPS * ulps_of(vertices) * (profile.width / narrowest)
    upward = vertices.largest((np.abs(vertices.points) * (planes.normal != 0)[vertices.patch]).max(axis=1))
    lowest = _FEWEST_ULPS * planes.ulps(upward + thickest[planes.shape])
    is_used = np.bincount(vertices.patch, minlength=len(least)) > 0
    is_narrow, is_low = is_used & (profile.width < least), is_used & (profile.height < lowest)
    if not (is_narrow | is_low).any():
        return
    patch = int((is_narrow | is_low).argmax())
    coarser = (
        f"{option_name('bevel_points')} further apart"
        if is_drawn
        else f"fewer {option_name('bevel_segments')}"
    )
    name, given, needed, remedy = (
        ("bevel", profile.width, least[patch], f"{coarser}, ")
        if is_narrow[patch]
        else ("bevel_height", profile.height, lowest[patch], "less thickness, ")
    )
    raise TooFineError(
        f"a {option_name(name)} of {format_length(given)} is finer than its coordinates can be stored; it "
        f"needs at least {format_length(needed * 1.06, 2)}, {remedy}or the outline closer to its origin",
        index=int(planes.shape[patch]),
    )
