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
from .halves import Half, Surface, cap_surface, half_of
from .nodes import find_nodes
from .parting import clearance_of
from .uvs import UVFrames, as_pairs


def solid(caps: Caps, whole: Vertices, frames: UVFrames | None, as_quads: bool) -> Unplaced:
    """Returns the solid between two caps."""
    assert caps.front.heights is not None and caps.back is not None
    clearance = clearance_of(whole, caps.front.mesh, caps.front.heights)
    front = half_of(caps.front, frames, caps.wall_rise, as_quads, clearance)
    feet, height, under = front.feet, front.height, caps.back.mesh
    widths = frames and frames.width[under.vertices.patch[under.corners[caps.back.faces.edges]]]
    if caps.back.heights is None:
        vertex, own = _back_vertices(under, caps.along, front)
        feet, height = feet.extended(own), np.append(height, np.zeros(len(own)))
        surface = cap_surface(caps.back, vertex, feet.xy, frames, caps.front.slopes is not None)
        back = [surface.turned_over(np.arange(len(feet)), widths)]
    else:
        half = half_of(caps.back, frames, caps.wall_rise, as_quads, clearance)
        vertex = len(feet) + np.arange(len(half.feet))
        vertex[half.on_base] = front.on_base
        feet, height = feet.extended(half.feet), np.append(height, -half.height)
        back = [half.cap.turned_over(vertex, widths), half.walls.turned_over(vertex, 0.0)]
    fields = zip(front.cap, *back, front.walls, strict=True)
    faces = Surface._make(None if each[0] is None else np.concatenate(each) for each in fields)
    if caps.front.slopes is not None:  # under the slopes, the base has vertices that the back lacks
        used = where(np.bincount(faces.corners, minlength=len(feet)) > 0)
        number = inverse(used, len(feet))
        feet, height = feet.take(used), height[used]
        faces = faces._replace(triangles=number[faces.triangles], corners=number[faces.corners])

    inward = np.where(height > 0, -1.0, 1.0)
    height = height if caps.base is None else height + caps.base[feet.patch]
    is_wall = np.arange(len(faces.sizes)) >= len(faces.sizes) - len(front.walls.sizes)
    mesh = Mesh(
        vertices=feet.points,
        triangles=faces.triangles,
        corners=faces.corners,
        face_starts=starts_of(faces.sizes),
        source=np.where(height == 0, feet.source, -1),
        sharp_edges=front.sharp_edges,
        seams=front.seams,
        materials=faces.labels,
        parts=faces.parts,
        smooth=is_wall | (faces.normals is not None),
        uvs=None if faces.uvs is None else as_pairs(faces.uvs),
        normals=faces.normals,
    )
    return Unplaced(mesh, feet, height, inward, clearance)


def _back_vertices(mesh: TriMesh, along: Ints | None, front: Half) -> tuple[Ints, Vertices]:
    """Returns the solid's vertex at each corner of a flat back, and the new ones that only the back has."""
    if along is None:
        return front.on_base, mesh.vertices.take(mesh.corners[:0])
    nodes = find_nodes(mesh, mesh.neighbours(), np.zeros(len(mesh.corners)))
    shared: Ints = where((mesh.twin < 0) & (~mesh.twin < len(along)))  # cuts are numbered later
    vertex = np.full(len(nodes.vertex), -1)
    vertex[nodes.of_corner[shared]] = front.on_base[along[~mesh.twin[shared]]]
    own = where(vertex < 0)
    vertex[own] = len(front.feet) + np.arange(len(own))
    return vertex[nodes.of_corner], mesh.vertices.take(nodes.vertex[own])
