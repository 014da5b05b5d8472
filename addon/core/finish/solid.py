"""A closed solid from a height field: a back on the plane, a front above it, and walls between.

The front may jump in height at constrained edges, which makes terraces. The solid has no inner faces,
and is manifold by its vertex numbers and by its points alike.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Ints, inverse, starts_of, where
from ..model.caps import Caps
from ..model.mesh import Mesh
from ..model.triangles import TriMesh
from ..model.unplaced import Unplaced
from ..model.vertices import Vertices
from .halves import FaceStyle, Half, HalfFaces, cap_faces, half_of
from .nodes import find_nodes
from .parting import clearance_of
from .uvs import as_pairs


def solid(caps: Caps, whole: Vertices, style: FaceStyle) -> Unplaced:
    """Returns the solid between two caps."""
    assert caps.front.heights is not None and caps.back is not None
    clearance = clearance_of(whole, caps.front.mesh, caps.front.heights)
    front = half_of(caps.front, style, caps.wall_rise, clearance)
    feet, height, sharp_edges, seams = front.feet, front.height, front.sharp_edges, front.seams
    if caps.back.heights is None:
        vertex, own = _back_vertices(caps.back.mesh, caps.along, front)
        feet, height = feet.extended(own), np.append(height, np.zeros(len(own)))
        back_cap, back_walls = cap_faces(caps.back, vertex, feet.xy, height, style), []
    else:
        back = half_of(caps.back, style, caps.wall_rise, clearance)
        vertex, (shared, mates) = len(feet) + np.arange(len(back.feet)), _shared(caps.back.mesh, caps.along)
        vertex[back.on_midplane[shared]] = front.on_midplane[mates]
        feet, height = feet.extended(back.feet), np.append(height, -back.height)
        back_cap, back_walls = back.cap.on_vertices(vertex), [back.walls.on_vertices(vertex).turned_over(0.0)]
        sharp_edges = _with_more(sharp_edges, back.sharp_edges, vertex)
        seams = _with_more(seams, back.seams, vertex)
    inward, walls = np.where(height > 0, -1.0, 1.0), [*back_walls, front.walls]
    shown, hidden = front.cap, back_cap
    if caps.hangs:
        shown, hidden, walls, height, inward = hidden, shown, [front.walls.turned_over(0.0)], -height, -inward
    widths = style.frames and style.frames.width[feet.patch[hidden.corners]]
    fields = zip(shown, hidden.turned_over(widths), *walls, strict=True)
    faces = HalfFaces._make(None if each[0] is None else np.concatenate(each) for each in fields)

    # The midplane has a vertex under each of a cap's, and the other cap may lack it.
    if len(used := where(np.bincount(faces.corners, minlength=len(feet)) > 0)) < len(feet):
        number = inverse(used, len(feet))
        feet, height, inward = feet.take(used), height[used], inward[used]
        faces = faces.on_vertices(number)
        sharp_edges, seams = (None if each is None else number[each] for each in (sharp_edges, seams))

    height = height if caps.midplane is None else height + caps.midplane[feet.patch]
    is_wall = np.arange(len(faces.sizes)) >= len(shown.sizes) + len(hidden.sizes)
    face_starts = starts_of(faces.sizes)
    scale = style.frames.scale[feet.patch[faces.corners[face_starts[:-1]]]] if style.frames else np.inf
    mesh = Mesh(
        vertices=feet.points,
        triangles=faces.triangles,
        corners=faces.corners,
        face_starts=face_starts,
        source=np.where(height == 0, feet.source, -1),
        sharp_edges=sharp_edges,
        seams=seams,
        materials=faces.labels,
        parts=faces.parts,
        smooth=is_wall | style.has_normals,
        uvs=None if faces.uvs is None else as_pairs(faces.uvs),
        normals=faces.normals,
        uv_rates=is_wall / scale,
        uv_layouts=faces.layouts,
    )
    return Unplaced(mesh, feet, height, inward, clearance, np.full(len(feet), caps.is_apart))


def _with_more(edges: Ints | None, more: Ints | None, vertex: Ints) -> Ints | None:
    """Returns the front's marked edges and the back's, which are on vertices that are numbered anew."""
    return None if edges is None or more is None else np.concatenate([edges, vertex[more]])


def _shared(back: TriMesh, along: Ints | None) -> tuple[Ints, Ints]:
    """Returns the corners of the back that lie under corners of the front, and those corners."""
    if along is None:
        return (every := np.arange(len(back.corners))), every
    shared: Ints = where((back.twin < 0) & (~back.twin < len(along)))  # cuts are numbered later
    return shared, along[~back.twin[shared]]


def _back_vertices(mesh: TriMesh, along: Ints | None, front: Half) -> tuple[Ints, Vertices]:
    """Returns the solid's vertex at each corner of a flat back, and the new ones that only the back has."""
    if along is None:
        return front.on_midplane, mesh.vertices.take(mesh.corners[:0])
    nodes = find_nodes(mesh, mesh.neighbours(), np.zeros(len(mesh.corners)))
    vertex, (shared, mates) = np.full(len(nodes.vertex), -1), _shared(mesh, along)
    vertex[nodes.of_corner[shared]] = front.on_midplane[mates]
    own = where(vertex < 0)
    vertex[own] = len(front.feet) + np.arange(len(own))
    return vertex[nodes.of_corner], mesh.vertices.take(nodes.vertex[own])
