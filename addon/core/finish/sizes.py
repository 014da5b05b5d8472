"""How fine a mesh `max_edge` asks for, and the refusal of sizes that cannot be stored or afforded."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, changes, where
from ..errors import OutlineError
from ..halfedges import following
from ..limits import MAX_POINTS
from ..options import Options
from ..surface import Surface
from .rims import material_twins

_MARGIN = 4  # rounding steps by which storing an edge, lifted and tilted, can lengthen it
_FEWEST_STEPS = 16  # in the length of `max_edge`
_FINEST = 2.0**-32  # of a patch's coordinates; below, lattice columns would not fit their keys


class Sizes(NamedTuple):
    longest: Floats  # (patches,) an edge of this length is within `max_edge` however it is rounded
    spacing: Floats  # (patches,) between new points
    squares: bool  # the lattice is of squares, which pair into quads, and not of equilateral triangles
    rows: int  # of faces up a wall
    rise: float  # of each row


def sizes_of(surface: Surface, options: Options) -> Sizes:
    squares = options.faces == "QUADS"
    rows = max(
        1, math.ceil(min(options.thickness / options.max_edge / (0.7 if squares else 0.6), MAX_POINTS))
    )
    largest = _largest(surface, np.abs(surface.points).max(axis=1)) + options.thickness
    longest = options.max_edge - _MARGIN * np.maximum(_steps(surface, largest), largest * _FINEST)
    return Sizes(longest, longest * (0.707 if squares else 0.8), squares, rows, options.thickness / rows)


def check_sizes(surface: Surface, options: Options) -> None:
    """Refuse the first shape to which `thickness` or `max_edge` cannot be applied."""
    causes = _max_edge_causes(surface, options) if options.max_edge else {}
    if options.thickness:
        causes |= _thickness_causes(surface, options.thickness)
    if causes:
        raise OutlineError(causes[min(causes)], index=min(causes))


def _thickness_causes(surface: Surface, thickness: float) -> dict[int, str]:
    normals = surface.planes.normal.take(surface.patch, axis=0)
    lift = normals * thickness
    with np.errstate(over="ignore"):
        error = np.abs(surface.planes.stored(surface.points + lift, surface.patch) - surface.points - lift)
    worst = _largest(surface, error.max(axis=1))
    lost = (
        f"a thickness of {thickness:g} is lost when its coordinates are rounded; "
        "make it thicker, or move the outline closer to its origin"
    )
    overflows = f"a thickness of {thickness:g} takes it past the largest coordinate that can be stored"
    causes = dict.fromkeys(_shapes(surface, worst > thickness / 4), lost)
    return causes | dict.fromkeys(_shapes(surface, np.isinf(worst)), overflows)


def _max_edge_causes(surface: Surface, options: Options) -> dict[int, str]:
    sizes, max_edge = sizes_of(surface, options), options.max_edge
    least = (max_edge - sizes.longest) / _MARGIN * _FEWEST_STEPS
    causes = {
        int(surface.planes.shape[patch]): f"a max_edge of {max_edge:g} is finer than its coordinates can be "
        f"stored; it needs at least {least[patch] * 1.06:.2g}, or the outline closer to its origin"
        for patch in where(least > max_edge)
    }
    counts = _point_counts(surface, sizes, options)
    for shape in where(counts > MAX_POINTS).tolist():
        causes[shape] = (
            f"a max_edge of {max_edge:g} would make about {counts[shape]:,.0f} points, and the limit is "
            f"{MAX_POINTS:,}; raise max_edge"
        )
    return causes


def _point_counts(surface: Surface, sizes: Sizes, options: Options) -> Floats:
    """Per shape, about how many points one cap and the inside of the walls will have."""
    shape = surface.planes.shape[surface.patch]
    spacing = np.maximum(sizes.spacing, options.max_edge / 2)[surface.patch].clip(1e-60)
    corners = surface.triangles.ravel()
    rim = where(material_twins(surface) < 0)
    tails, heads = corners[rim], corners[following(rim)]
    lengths = np.linalg.norm(surface.points[heads] - surface.points[tails], axis=1)
    counts = np.bincount(shape[tails], np.ceil(lengths / spacing[tails]) * sizes.rows).astype(np.float64)
    if options.faces != "NGONS":
        a, b, c = surface.triangles.T
        areas = ((surface.xy[b] - surface.xy[a]).conj() * (surface.xy[c] - surface.xy[a])).imag / 2
        counts += np.bincount(shape[a], areas / spacing[a] ** 2) / (1 if sizes.squares else 0.75**0.5)
    return counts


def _largest(surface: Surface, values: Floats) -> Floats:
    """Per patch, from values per vertex."""
    firsts = where(changes(surface.patch))
    largest = np.zeros(len(surface.planes.shape))
    largest[surface.patch[firsts]] = np.maximum.reduceat(values, firsts)
    return largest


def _steps(surface: Surface, values: Floats) -> Floats:
    """Per patch, the distance between stored numbers of this size."""
    steps: Floats = np.spacing(values) * np.where(surface.planes.single, 2.0**29, 1)
    return steps


def _shapes(surface: Surface, patches: Bools) -> list[int]:
    shapes: list[int] = surface.planes.shape[patches].tolist()
    return shapes
