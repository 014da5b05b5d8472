"""About how large a mesh will be, and the refusal of one whose making would not fit in memory."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from .errors import OutlineError
from .labels import Labels
from .limits import CLIMB, CUSHION_POINTS, MAX_ISLAND_VERTICES, MAX_SLOPED_VERTICES, MAX_VERTICES
from .options import Options
from .profile_points import points_of
from .regions import EMPTY, Regions
from .wording import format_length, option_name

_COUNTLESS = 1e200  # stands for a count that overflows, and can still be added up
_CUSHION_ROWS = 6  # points of a cushion for each of the outline's, as measured on glyphs
_CUSHION_DENSITY = 3.5  # the same, to the square of the spacing


def vertex_counts(regions: Regions, labels: Labels, options: Options) -> Floats:
    """Returns about how many vertices of the result each edge of the regions accounts for."""
    vertices, tails, heads = regions.vertices, regions.tails, regions.heads
    patch = vertices.patch[tails]
    thickness = labels.thickness_range()[1][vertices.planes.shape[patch]]
    is_solid = (thickness > 0) | bool(options.bevel or options.roof_pitch or options.inflate)
    rows_of_cushion: Floats | float = 0.0
    if options.inflate:  # the flat back of a cushion has none
        rows = np.clip(CUSHION_POINTS / np.bincount(patch)[patch], 1, _CUSHION_ROWS)
        rows_of_cushion = rows * (1 + options.both_sides)
    if not options.max_edge:
        return np.where(is_solid, _loops(options), 1.0) + rows_of_cushion
    length, is_rim = max(options.max_edge, 1e-60), regions.right == EMPTY
    spacing = length * (0.707 if _has_quads(options) else 0.8) * (0.8 if options.has_slopes else 1)
    bevel = options.bevel and max(_climb(options), 1.5 * options.bevel)
    rows = np.where(is_solid, _loops(options) + (thickness + bevel) // (CLIMB * length), 1) + rows_of_cushion
    # Vertices to the square of the spacing: on the lattice, and on a roof with its contours.
    flat = {"TRIANGLES": 2 / math.sqrt(3), "QUADS": 1, "ALL_QUADS": 1, "NGONS": 0}[options.faces]
    front = max(math.tan(math.radians(options.roof_pitch)), 1.5) if options.roof_pitch else flat
    front = _CUSHION_DENSITY if options.inflate else front
    density = front + np.where(is_solid, front if options.both_sides or options.inflate else flat, 0)
    origin = vertices.xy[vertices.patch.searchsorted(patch)]
    with np.errstate(over="ignore", invalid="ignore"):
        start, end = ((vertices.xy[ends] - origin) / spacing for ends in (tails, heads))
        counts = np.ceil(np.abs(end - start)) * rows + (start.conj() * end).imag / 2 * is_rim * density
    return np.where(np.abs(counts) < _COUNTLESS, counts, _COUNTLESS)


def has_room_for_cushions(points: Ints) -> Bools:
    """Returns whether outlines of so many points get every row of their cushions."""
    return points * _CUSHION_ROWS <= CUSHION_POINTS


def _loops(options: Options) -> float:
    """Returns how many vertices a solid has for each point of its outline, without `max_edge`."""
    return 2.0 + (options.contour_count + bool(options.roof_pitch)) * (1 + options.both_sides)


def _has_quads(options: Options) -> bool:
    return options.faces in ("QUADS", "ALL_QUADS")


def _climb(options: Options) -> float:
    """Returns how far the bevel rises and falls in all."""
    ups = [0.0, *(up for _, up in points_of(options.bevel_points))]
    return (options.bevel_height or options.bevel) * max(float(np.abs(np.diff(ups)).sum()), 1)


def _cause(options: Options) -> str:
    if options.inflate:
        return "inflating it"
    if options.bevel or options.roof_pitch:
        return "its bevel or roof"
    return "its draft" if options.draft else "its thickness"


def check_size(totals: Floats, options: Options) -> None:
    """Refuses the first shape whose solid or refined mesh would have more than the limit of vertices."""
    limit = MAX_VERTICES * 2 // 3 if _has_quads(options) and options.max_edge else MAX_VERTICES
    is_shaped = options.has_slopes or options.inflate
    _refuse(totals, MAX_SLOPED_VERTICES if is_shaped else limit, _cause(options), options.max_edge)


def check_sloped(at_once: Floats | Ints, max_edge: float = 0) -> None:
    """Refuses the first shape that has too many vertices of slopes to make at once."""
    _refuse(at_once, MAX_ISLAND_VERTICES, "its bevel or roof", max_edge)


def check_inflated(at_once: Floats | Ints, max_edge: float = 0) -> None:
    """Refuses the first shape that has too many vertices of a cushion to make at once."""
    _refuse(at_once, MAX_ISLAND_VERTICES, "inflating it", max_edge)


def check_outline_size(points: int, options: Options) -> None:
    """Refuses an outline whose points are too many for its solid, unless some may yet be dropped."""
    if options.makes_solid and not options.simplify and (total := points * _loops(options)) > MAX_VERTICES:
        check_size(np.array([total]), replace(options, max_edge=0.0))


def _refuse(counts: Floats | Ints, limit: int, cause: str, max_edge: float) -> None:
    for shape in where(counts > limit).tolist():
        remedy = f"raise {option_name('simplify')}, or fill it in parts"
        if max_edge:
            cause = f"a {option_name('max_edge')} of {format_length(max_edge)}"
            remedy = f"raise {option_name('max_edge')}"
        about = f"{counts[shape]:,.0f}" if counts[shape] < 1e15 else f"{counts[shape]:.0e}"
        raise OutlineError(
            f"{cause} would make about {about} points, and the limit is {limit:,}; {remedy}", index=shape
        )
