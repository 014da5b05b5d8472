"""A closed solid from a height field: a back on the plane, a front above it, and walls between.

The front may jump in height at constrained edges, which makes terraces. The solid has no inner faces,
and is manifold by its vertex numbers and by its points alike.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Ints, inverse, starts_of, where
from ..model.caps import Cap, Caps
from ..model.errors import OutlineError
from ..model.labels import Thicknesses
from ..model.regions import Regions
from ..model.triangles import PolyMesh
from ..model.vertices import Vertices
from ..model.wording import format_length, option_name
from .batch import sorted_by_shape
from .normals import facing_outward, in_space
from .parting import clearance_of, part_equal_points
from .posts import find_nodes
from .shell import Shell, Surface, cap_surface, shell_of
from .uvs import Layout, lay_out


def check_thicknesses(regions: Regions, thicknesses: Thicknesses) -> None:
    """Refuse the first shape that has a thickness which its coordinates cannot hold."""
    vertices, sides = regions.vertices, regions.sides()
    planes, patch, points = (
        vertices.planes,
        vertices.patch[sides.tails],
        vertices.points.take(sides.tails, axis=0),
    )
    thickness = thicknesses.at(planes.shape[patch], sides.labels)
    lift = planes.normal.take(patch, axis=0) * thickness[:, None]
    with np.errstate(over="ignore"):
        error = np.abs(planes.stored(points + lift, patch) - points - lift).max(axis=1)
    if len(faults := where(~(error <= thickness / 4) | (thickness <= 0))):
        first = faults[np.lexsort((np.isfinite(error[faults]), planes.shape[patch[faults]]))[0]]
        if thickness[first] <= 0:
            cause = "leaves a part of its solid without volume; give every part a thickness above 0"
        elif np.isfinite(error[first]):
            cause = (
                "is lost when its coordinates are rounded; "
                "make it thicker, or move the outline closer to its origin"
            )
        else:
            cause = "takes it past the largest coordinate that can be stored"
        raise OutlineError(
            f"a {option_name('thickness')} of {format_length(thickness[first])} {cause}",
            index=int(planes.shape[patch[first]]),
        )


def solid(caps: Caps, uv: str, rise: Floats | None, as_quads: bool) -> PolyMesh:
    """The solid between two caps. No row of faces on a wall is higher than its patch's `rise`."""
    assert caps.front.heights is not None
    mesh, planes = caps.front.mesh, caps.front.mesh.vertices.planes
    layout = lay_out(mesh.vertices, uv)
    clearance = clearance_of(mesh, caps.front.heights)
    front = shell_of(caps.front, caps.front.heights, layout, rise, as_quads, clearance)
    feet, height = front.feet, front.height
    if caps.back.heights is None:
        vertex, own = _back_vertices(caps, front)
        feet, height = feet.extended(own), np.append(height, np.zeros(len(own)))
        layout = layout if caps.along is None else lay_out(caps.back.mesh.vertices, uv)
        surface = cap_surface(caps.back, vertex, feet.xy, layout, caps.front.slopes is not None)
        back = [surface.turned_over(np.arange(len(feet)), _widths(caps.back, layout))]
    else:
        shell = shell_of(caps.back, caps.back.heights, layout, rise, as_quads, clearance)
        vertex = len(feet) + np.arange(len(shell.feet))
        vertex[shell.on_base] = front.on_base
        feet, height = feet.extended(shell.feet), np.append(height, -shell.height)
        back = [
            shell.cap.turned_over(vertex, _widths(caps.back, layout)),
            shell.walls.turned_over(vertex, np.zeros(len(shell.walls.corners))),
        ]
    columns = zip(front.cap, *back, front.walls, strict=True)
    whole = Surface._make(None if each[0] is None else np.concatenate(each) for each in columns)
    if caps.front.slopes is not None:  # under the slopes, the base has vertices that the back lacks
        used = where(np.bincount(whole.corners, minlength=len(feet)) > 0)
        number = inverse(used, len(feet))
        feet, height = feet.take(used), height[used]
        whole = whole._replace(triangles=number[whole.triangles], corners=number[whole.corners])

    inward = np.where(height > 0, -1.0, 1.0)
    height = height if caps.base is None else height + caps.base[feet.patch]
    lift = planes.normal.take(feet.patch, axis=0) * height[:, None]
    points = np.where(lift == 0, feet.points, planes.stored(feet.points + lift, feet.patch))
    part_equal_points(planes, points, feet.patch, inward, clearance)
    is_smooth = np.arange(len(whole.sizes)) >= len(whole.sizes) - len(front.walls.sizes)
    normals, face_starts = whole.normals, starts_of(whole.sizes)
    if normals is not None:
        zoomed = points * mesh.vertices.zoom()[feet.patch, None]
        normals = in_space(normals, planes, feet.patch[whole.corners])
        normals = facing_outward(normals, zoomed.take(whole.corners, axis=0), face_starts)
    finished = PolyMesh(
        points=points,
        patch=feet.patch,
        source=np.where(height == 0, feet.source, -1),
        triangles=whole.triangles,
        corners=whole.corners,
        face_starts=face_starts,
        materials=whole.labels,
        uvs=whole.uvs,
        smooth=is_smooth | (whole.normals is not None),
        sharp_edges=front.sharp_edges,
        seams=front.seams,
        normals=normals,
        parts=whole.parts,
    )
    return sorted_by_shape(finished, planes)


def _back_vertices(caps: Caps, front: Shell) -> tuple[Ints, Vertices]:
    """Return the solid's vertex at each corner of a flat back, and the new ones that only the back has."""
    mesh = caps.back.mesh
    if caps.along is None:
        return front.on_base, mesh.vertices.take(mesh.corners[:0])
    nodes = find_nodes(mesh, mesh.neighbours(), np.zeros(len(mesh.corners)))
    shared: Ints = where((mesh.twin < 0) & (~mesh.twin < len(caps.along)))  # cuts are numbered later
    vertex = np.full(len(nodes.vertex), -1)
    vertex[nodes.of_corner[shared]] = front.on_base[caps.along[~mesh.twin[shared]]]
    own = where(vertex < 0)
    vertex[own] = len(front.feet) + np.arange(len(own))
    return vertex[nodes.of_corner], mesh.vertices.take(nodes.vertex[own])


def _widths(cap: Cap, layout: Layout | None) -> Floats | None:
    """(c,) at the corners of the cap's faces."""
    return None if layout is None else layout.width[cap.mesh.corners[cap.faces.edges]]
