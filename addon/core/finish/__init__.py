"""The finishing stage: caps into a mesh with walls, UVs, normals and marks, which is then placed in space.

A front alone makes a `sheet`. A `solid` is made of `halves`: a cap on the `nodes` above each vertex, with
`walls`, `uvs` and `normals`, and with `parting` where vertices coincide. `groups` and `creases` mark the
mesh, and `place` comes last. `thicken` gives a placed solid another thickness.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..model.caps import Caps
from ..model.figure import Figure
from ..model.unplaced import Unplaced
from ..model.vertices import Vertices
from .creases import with_creases
from .groups import with_groups
from .halves import FaceStyle
from .place import placed
from .sheet import sheet
from .solid import solid
from .thicken import Extrusion, extrusion_of, thickened
from .uvs import uv_frames

__all__ = ["Extrusion", "FinishOptions", "extrusion_of", "finished", "placed", "thickened", "uv_frames"]


class FinishOptions(NamedTuple):
    """Holds the options that this stage reads."""

    faces: str
    uv: str
    keep_lines: bool
    crease: bool
    part_materials: bool
    has_target: bool  # a solid that is to be bent needs normals


def finished(solids: Sequence[Caps], figure: Figure, whole: Vertices, options: FinishOptions) -> Unplaced:
    """Returns the sheets or the solids of a figure's caps, in the frames of their planes.

    The figure may be only some islands of the shapes that have the `whole` vertices.
    """
    frames, first = uv_frames(whole, options.uv), solids[0]
    if first.back is None:
        built = sheet(first.front, frames)
    else:
        style = FaceStyle(
            frames,
            options.faces != "TRIANGLES",
            options.has_target or any(caps.front.slopes for caps in solids),
        )
        built = Unplaced.joined([solid(caps, whole, style) for caps in solids])
    mesh = built.mesh
    if options.keep_lines:
        mesh = with_groups(mesh, built, figure.regions, figure.points.vertices)
    if options.crease:
        mesh = with_creases(mesh, built, figure.regions)
    if not options.part_materials:
        mesh = replace(mesh, parts=None)
    elif mesh.parts is None:
        mesh = replace(mesh, parts=np.zeros_like(mesh.materials))
    return built._replace(mesh=mesh)
