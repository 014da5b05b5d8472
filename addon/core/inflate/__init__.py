"""The inflating stage: the level top of a lifted front swells into a cushion.

The words are those of sewing, and have nothing to do with UV seams or Blender's panels. A *panel* is a
connected area of that top. It is held down along its *seams*: rims, steps, the top of a bevel, and kept
lines. It rises by `inflate` times the root of w, where -Δw = 4 and w = 0 on the seams.

`remesh` gives the `panels` a `graded` mesh of some `density`: it divides their `seams`, lays a `collar` of
rows along `rays` from them, and `refine` fills the rest. On that mesh or any other, `lift` solves the
`poisson` equation by `multigrid`. Where colours cut the graded mesh up, `carry` keeps its shape. Only the
last step reads the value of `inflate`.
"""

from __future__ import annotations

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, where
from ..cdt import triangulate_regions
from ..model.caps import Cap, Caps, Triangles
from ..model.errors import OutlineError
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from ..model.wording import format_length, option_name
from .carry import carried
from .graded import Graded
from .lift import Cushion, cushion_on, swollen
from .panels import panels_of
from .remesh import remeshed

__all__ = ["Cushion", "CushionOptions", "Graded", "InflateOptions", "cushion_of", "for_cushion", "inflated"]

_DEEPEST = 0.999  # of the base: what a cushion that is cut into it may reach


class CushionOptions(NamedTuple):
    """Holds the options that a cushion's mesh and shape depend on."""

    both_sides: bool
    faces: str
    max_edge: float
    min_angle: float
    base: float


class InflateOptions(NamedTuple):
    """Holds the options that the last step reads."""

    inflate: float
    both_sides: bool
    faces: str
    base: float
    relief: str


def for_cushion(
    triangles: Triangles,
    lifted: Caps,
    regions: Regions,
    loose: Vertices,
    whole: Vertices,
    options: CushionOptions,
) -> tuple[Triangles, Graded | None]:
    """Returns the triangles with their panels meshed anew, and the panels' own mesh if borders cut it up.

    The regions may be only some islands of the shapes that have the `whole` vertices.
    """
    panels = panels_of(lifted.front, regions, bool(options.base))
    if not panels.swells.any():
        return triangles, None
    points = np.bincount(whole.patch, minlength=len(whole.planes.shape))
    front, graded = remeshed(lifted.front.mesh, panels, loose, points, options.max_edge)
    has_lines = bool(loose) or (regions.left == regions.right).any()
    if options.both_sides or options.base or options.max_edge or options.min_angle or has_lines:
        return Triangles(front, wall_rise=triangles.wall_rise), graded
    rims, along = front.regions(inner_edges=False)
    return Triangles(front, triangulate_regions(rims), along, triangles.wall_rise), graded


def cushion_of(lifted: Caps, regions: Regions, graded: Graded | None, options: CushionOptions) -> Cushion:
    """Returns the cushion on a front of any triangles, which was made on these regions."""
    lines = None if options.faces == "ALL_QUADS" else regions  # whose points are spaced anew, off the lines
    mesh, panels = lifted.front.mesh, panels_of(lifted.front, lines, bool(options.base))
    if graded is None:
        return cushion_on(mesh, panels, mesh.vertices.zoom())
    return carried(cushion_on(graded.mesh, graded.panels(), mesh.vertices.zoom()), graded.mesh, mesh, panels)


def inflated(lifted: Caps, cushion: Cushion, options: InflateOptions) -> Caps:
    """Returns the caps, or a sheet, as a solid with the cushion on its front, or on both sides."""
    front, back = swollen(lifted.front, cushion, options.inflate), lifted.back or Cap(lifted.front.mesh)
    if options.base and options.relief != "EMBOSS":
        _check_depth(lifted.front, cushion, options)
    if options.both_sides:
        back = swollen(back, cushion, options.inflate)
    if options.faces == "NGONS":
        mesh = _without_ngons(front.mesh, cushion.swells)
        front, back = front._replace(mesh=mesh), back._replace(mesh=mesh)
    return lifted._replace(front=front, back=back)


def _without_ngons(mesh: TriMesh, swells: Bools) -> TriMesh:
    """Returns the mesh with the cushion, which is not flat, constrained but for its quads' diagonals."""
    is_wanted = (mesh.twin > np.arange(len(mesh.twin))) & swells.repeat(3)
    is_wanted[mesh.lone_quads(swells)[0]] = False
    return mesh.with_constrained(where(is_wanted))


def _check_depth(front: Cap, cushion: Cushion, options: InflateOptions) -> None:
    """Refuses the first shape whose cushion would break through its plate."""
    room = _DEEPEST * options.base - (0 * cushion.height if front.heights is None else front.heights)
    if len(deep := where((room > 0) & (options.inflate * cushion.height > room))):
        vertices = front.mesh.vertices
        shape = vertices.planes.shape[vertices.patch[front.mesh.corners[deep]]]
        deep = deep[shape == shape[0]]
        depth = options.base * _DEEPEST + (options.inflate * cushion.height - room)[deep].max()
        fits = Context(3, ROUND_FLOOR).create_decimal((room[deep] / cushion.height[deep]).min().item())
        raise OutlineError(
            f"inflated, it is cut {format_length(depth)} deep, through its {option_name('base')} of "
            f"{format_length(options.base)}; make that thicker, or lower {option_name('inflate')} to "
            f"{float(fits):g}",
            index=int(shape[0]),
        )
