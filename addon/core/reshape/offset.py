"""Offset and stroke: add to the regions, or take from them, what their contours sweep."""

from __future__ import annotations

import numpy as np

from ..arrangement.overlay import mixed_patches, old_or_new, old_within_new, overlay, reversed_rings
from ..base.arrays import Bools, Floats, where
from ..model.errors import OutlineError
from ..model.limits import MAX_COORDINATE, SNAP_ULPS
from ..model.option_specs import LARGEST_LENGTH
from ..model.regions import Edges, Regions
from ..model.rings import Rings
from ..model.vertices import Vertices
from ..model.wording import format_length, option_name
from ..pen.stroke import MITER_LIMIT, Join
from .cascade import crowded_patches, united_strips
from .contours import Contours, line_contours, rim_contours
from .strips import RawCurves, Stretches
from .thinning import thinned

_JOINS = {"MITER": Join.SQUARED_MITER, "ROUND": Join.ROUND}
_LINING_ULPS = 32  # how wide the curves over the cracks of united strips are: well above the snap tolerance
_THINNEST_ULPS = 8  # the two sides of a thinner stroke would be rounded onto each other


def offset(regions: Regions, distance: float, join: str) -> Regions:
    """Returns the regions grown by the distance, or shrunk if negative. New area takes its rim's label."""
    vertices, grows, reach = regions.vertices, distance > 0, abs(distance)
    contours, is_mixed = rim_contours(regions, outward=grows), mixed_patches(regions)
    if grows:
        _check_range(vertices, reach, f"an {option_name('offset')} of {format_length(distance)}")
    else:
        contours.label[is_mixed[vertices.patch[contours.vertex]]] = 0  # these keep the labels that they have
    by_label = is_mixed & grows
    contours = contours.only((contours.hole_radii() > reach) | by_label[contours.patch])
    if not grows:  # holes alone leave nothing
        has_body = np.bincount(contours.patch, np.isfinite(contours.hole_radii()), len(is_mixed)) > 0
        contours = contours.only(has_body[contours.patch])
    swept, tolerance = _swept(contours, reach, _JOINS[join], by_label), _tolerance(vertices, reach)
    if grows:
        return overlay(regions, swept, is_mixed, old_or_new, tolerance)
    return overlay(regions, [reversed_rings(rings) for rings in swept], is_mixed, old_within_new, tolerance)


def stroke(lines: Edges, width: float, join: str) -> Regions:
    """Returns the strip along edges that have their label on either side, and that may cross."""
    vertices, asked = lines.vertices, f"a {option_name('stroke')} of {format_length(width)}"
    _check_range(vertices, width / 2, asked)
    if len(lost := where(width < _THINNEST_ULPS * _ulps(vertices, 0))):
        raise OutlineError(
            f"{asked} is too thin for the precision of its coordinates; "
            "widen it, or move the outline closer to its origin",
            index=int(vertices.planes.shape[lost[0]]),
        )
    is_mixed = mixed_patches(lines)
    contours = line_contours(lines)
    # A loop that the strip closes up is simply filled without its inner contour, which saves inner joins.
    is_closed_up = (contours.hole_radii() < width / 2) & contours.are_convex() & ~is_mixed[contours.patch]
    swept = _swept(contours.only(~is_closed_up), width / 2, _JOINS[join], is_mixed)
    tolerance = _tolerance(vertices, width / 2)
    return overlay(Regions.empty(vertices.planes), swept, is_mixed, old_or_new, tolerance)


def _swept(contours: Contours, distance: float, join: Join, by_label: Bools) -> list[Rings]:
    """Returns the raw curves or, in the (patches,) that are wanted `by_label`, the strips of each label.

    A crowded patch gets united strips, and raw curves at a tiny distance, which cover cracks between those.
    """
    if not len(contours.vertex):
        return []
    thin, kept = thinned(contours, distance)
    is_crowded, vertices = crowded_patches(thin, distance), contours.vertices
    lining = np.minimum(_LINING_ULPS * _ulps(vertices, distance), distance)
    raw = RawCurves(thin, np.where(is_crowded, lining, distance)[vertices.patch[thin.vertex]], join)
    curves = raw.rings()
    if not by_label.any():
        swept = [curves]
    else:
        strips = raw.strips(Stretches.between(thin, thin.label_changes()), (contours, kept))
        swept = [curves.take(where(~by_label[curves.patch])), strips.take(where(by_label[strips.patch]))]
    if is_crowded.any():
        swept += united_strips(RawCurves(thin.only(is_crowded[thin.patch]), distance, join), distance)
    return swept


def _ulps(vertices: Vertices, distance: float) -> Floats:
    """Returns for each patch the step between stored numbers, once its vertices have moved by this much."""
    return vertices.planes.ulps(vertices.largest_coordinates() + distance)


def _tolerance(vertices: Vertices, distance: float) -> Floats:
    """Returns each patch's snap tolerance, without which edges moved onto each other leave a sliver."""
    return (SNAP_ULPS / 2 * _ulps(vertices, distance)).clip(max=distance / 8)


def _check_range(vertices: Vertices, distance: float, what: str) -> None:
    reach = vertices.largest_coordinates() + 1.01 * MITER_LIMIT * distance
    if len(past := where(reach > np.where(vertices.planes.single, LARGEST_LENGTH, MAX_COORDINATE))):
        raise OutlineError(
            f"{what} takes it past the largest coordinate that can be stored",
            index=int(vertices.planes.shape[past[0]]),
        )
