"""Lays the plate of the `base` option under a figure: its outline, its margin and its eyelet."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement import rings_of
from ..arrangement.overlay import old_or_new, overlay
from ..base.arrays import XY, Floats, Ints, changes, first_extremes, ranges, ring_successors, where
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.labels import PLATE, Labels, Support
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices
from ..model.wording import format_length, option_name
from .contours import rim_contours
from .holes import fill_holes
from .offset import offset
from .options import ReshapeOptions

_CLEAR_ULPS = 64  # a margin this wide keeps the plate's rim off the regions, however both are rounded
# A plate that shrinks exactly to the rim of a hole would touch the solid round that hole along an edge alone.
_NEARLY = 1 - 2.0**-15

# The eyelet, in diameters of its hole.
_TAB_RADIUS = 1.1  # so a hole of 4 mm has 2.4 mm round it, which is six lines of a printer
_HOLE_AHEAD = 0.6  # from the plate's left end to the hole's centre: the hole is just clear of the plate
_NEAR_END = 0.1  # a rim within this of the left end counts as that end
_HALF_CIRCLE = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 33))


def on_plates(figure: Figure, options: ReshapeOptions) -> Figure:
    """Returns the figure with a plate under each patch, and with labels that say what lies on it."""
    regions, margin = figure.regions, options.base_margin
    plates = _plates(regions, options)
    if len(lost := np.setdiff1d(regions.shapes(), plates.shapes())):
        raise OutlineError(
            f"a {option_name('base_margin')} of {format_length(margin)} leaves nothing of the base; "
            "bring it closer to 0",
            index=int(lost[0]),
        )
    if options.eyelet:
        plates = _with_eyelets(plates, regions.vertices, options.eyelet)
    if (margin > _CLEAR_ULPS * figure.planes.ulps(plates.vertices.largest_coordinates())).all():
        inner = replace(regions, left=2 * regions.left + 1, right=(2 * regions.right + 1).clip(PLATE))
        regions = _together(inner, plates)
    else:
        regions = overlay(regions, [rings_of(plates)], np.ones(len(figure.planes.shape), np.bool_), _label)
    return replace(figure, regions=regions, labels=_labels(figure.labels, options.base))


def _label(old: int, plate: int) -> int:
    """Returns a face's new label: `PLATE` on the bare plate, 2 * old + 1 over it, and 2 * old + 2 beyond."""
    return plate if old == EMPTY else 2 * old + 1 + (plate == EMPTY)


def _labels(old: Labels, base: float) -> Labels:
    """Returns the labels as `_label` numbers them: a row for each shape's plate, and two for each old row."""
    counts = 2 * np.diff(old.starts) + 1
    label = ranges(np.zeros_like(counts), counts)
    new = old.take(old.starts[:-1].repeat(counts) + (label - 1).clip(0) // 2, counts)
    is_plate, is_over = label == PLATE, label % 2 == 1
    new.material[is_plate] = new.object[is_plate] = new.floor[is_plate] = 0
    new.thickness[is_plate], new.uv_map[is_plate] = base, np.nan
    floats = new.floor > 0
    new.support[is_plate], new.support[is_over & ~floats] = Support.IS_PLATE, Support.ON_PLATE
    lowest = np.where(is_over & floats, PLATE, EMPTY)
    return new._replace(under=np.where(is_plate | (new.under == EMPTY), lowest, 2 * new.under + 2 - is_over))


def _plates(regions: Regions, options: ReshapeOptions) -> Regions:
    """Returns each patch's silhouette or bounding rectangle, moved out by the margin."""
    margin, vertices = options.base_margin, regions.vertices
    if options.base_shape == "RECTANGLE":
        low, high = _boxes(vertices)
        corners = np.stack([low, high.real + 1j * low.imag, high, low.real + 1j * high.imag], axis=1)
        plates = _polygons(corners, vertices)
    else:
        plates = _outer_rims(regions)
        if margin <= 0:  # rims that lie within others would not be swallowed by growing
            plates = fill_holes(plates)
    if not margin:
        return plates
    return _without_holes(offset(plates, margin if margin > 0 else margin * _NEARLY, options.join))


def _outer_rims(regions: Regions) -> Regions:
    """Returns the rims that are not those of holes. One may still lie within another."""
    contours = rim_contours(regions, outward=True)
    contours = contours.only(np.isinf(contours.hole_radii()))
    return _plate_of(regions.vertices, contours.vertex, contours.starts)


def _without_holes(plates: Regions) -> Regions:
    has_holes = len(plates.tails) and np.isfinite(rim_contours(plates, outward=True).hole_radii()).any()
    return fill_holes(plates) if has_holes else plates


def _with_eyelets(plates: Regions, relief: Vertices, diameter: float) -> Regions:
    """Returns the plates with a round tab at each one's left end, whose hole is clear of the relief too."""
    vertices = plates.vertices
    root = _left_ends(plates, _NEAR_END * diameter) - _HOLE_AHEAD * diameter
    relief_left = _boxes(relief)[0].real[np.isin(relief.patch[changes(relief.patch)], vertices.patch)]
    centre = np.minimum(root.real, relief_left - _HOLE_AHEAD * diameter) + 1j * root.imag
    arc = _TAB_RADIUS * diameter * _HALF_CIRCLE
    tabs = _polygons(np.hstack([root[:, None] + arc, centre[:, None] - arc]), vertices)
    no_patch = np.zeros(len(vertices.planes.shape), np.bool_)
    plates = _without_holes(overlay(plates, [rings_of(plates), rings_of(tabs)], no_patch, old_or_new))
    clockwise = np.append(_HALF_CIRCLE[:-1], -_HALF_CIRCLE[:-1])[::-1]
    holes = _polygons(centre[:, None] + diameter / 2 * clockwise, vertices)
    if len(lost := holes.vertices.patch[_repeated(holes)]):
        raise OutlineError(
            f"an {option_name('eyelet')} of {format_length(diameter)} is too small for the precision of its "
            "coordinates; widen it",
            index=int(vertices.planes.shape[lost[0]]),
        )
    return _together(plates, holes)


def _repeated(rims: Regions) -> Ints:
    """Returns the vertices that rounding has brought within a few steps of the next one."""
    vertices = rims.vertices
    ulp = vertices.planes.ulps(vertices.largest_coordinates())[vertices.patch[rims.tails]]
    return rims.tails[np.abs(vertices.xy[rims.heads] - vertices.xy[rims.tails]) < 4 * ulp]


def _left_ends(plates: Regions, slack: float) -> XY:
    """Returns for each plate the point at its left end that is nearest to half its height."""
    vertices, (low, high) = plates.vertices, _boxes(plates.vertices)
    begins = changes(vertices.patch[plates.tails])
    plate, tail, head = begins.cumsum() - 1, vertices.xy[plates.tails], vertices.xy[plates.heads]
    reach, middle = low.real[plate] + slack, (low + high).imag[plate] / 2
    other = np.where(head.real <= reach, head.imag, tail.imag)
    y = middle.clip(np.minimum(tail.imag, other), np.maximum(tail.imag, other))
    distance = np.where(tail.real <= reach, np.abs(y - middle), np.inf)
    ends: XY = low.real + 1j * y[first_extremes(distance, where(begins), np.minimum)]
    return ends


def _boxes(vertices: Vertices) -> tuple[XY, XY]:
    """Returns the lowest and the highest corner of the box round each patch that has vertices."""
    firsts, x, y = where(changes(vertices.patch)), vertices.xy.real, vertices.xy.imag
    low, high = (
        each.reduceat(x, firsts) + 1j * each.reduceat(y, firsts) for each in (np.minimum, np.maximum)
    )
    return low, high


def _polygons(corners: XY, level_with: Vertices) -> Regions:
    """Returns the rims of (k, n) polygons, one in each of the k patches that the vertices have."""
    firsts, sides = where(changes(level_with.patch)), corners.shape[1]
    heights: Floats = np.minimum.reduceat(level_with.heights(), firsts)
    planes, patch = level_with.planes, level_with.patch[firsts].repeat(sides)
    vertices = Vertices.at(planes, planes.unproject(corners.ravel(), heights.repeat(sides), patch), patch)
    return _plate_of(vertices, np.arange(corners.size), np.arange(len(corners) + 1) * sides)


def _plate_of(vertices: Vertices, rings: Ints, starts: Ints) -> Regions:
    """Returns the edges of rings of vertices, with the plate on their left."""
    sides = np.full((2, len(rings)), [[PLATE], [EMPTY]])
    return Regions.of(vertices, rings, rings[ring_successors(starts)], *sides)


def _together(one: Regions, other: Regions) -> Regions:
    """Returns the edges of both, which must not meet."""
    count = len(one.vertices)
    tails, heads = np.append(one.tails, other.tails + count), np.append(one.heads, other.heads + count)
    left, right = np.append(one.left, other.left), np.append(one.right, other.right)
    return Regions.of(one.vertices.extended(other.vertices), tails, heads, left, right)
