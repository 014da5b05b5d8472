"""One half of a solid: a cap, and the walls that go down from it to the midplane or to a lower terrace."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, changes, owners, ranges, reversed_corners, starts_of, where
from ..base.halfedges import following
from ..model.caps import Cap, SolidPart
from ..model.mesh import UVLayout
from ..model.unplaced import Clearance
from ..model.vertices import Vertices
from .nodes import BACK, Nodes, find_nodes
from .normals import cap_normals, wall_normals
from .parting import parted_feet, parted_heights
from .uvs import UVFrames, have_area, in_true_shape
from .walls import build_walls, find_top_edges, unrolled, wall_edges, wall_faces

_MIRROR = np.array([1, 1, -1], np.float32)


class FaceStyle(NamedTuple):
    """Holds how all the faces of one solid are cut, mapped and shaded."""

    frames: UVFrames | None  # for their UVs
    quad_walls: bool
    has_normals: bool  # or sharp edges, from which Blender works them out


class HalfFaces(NamedTuple):
    """Holds faces on the vertices of a half."""

    triangles: Ints  # (t, 3)
    corners: Ints  # (c,)
    sizes: Ints  # (faces,)
    labels: Ints  # (faces,)
    parts: Ints  # (faces,)
    layouts: Ints  # (faces,) of `UVLayout`
    uvs: XY | None  # (c,)
    normals: Floats | None  # (c, 3) in the plane's frame

    def on_vertices(self, vertex: Ints) -> HalfFaces:
        """Returns the same faces with their vertices numbered anew."""
        return self._replace(triangles=vertex[self.triangles], corners=vertex[self.corners])

    def turned_over(self, width: Floats | float | None) -> HalfFaces:
        """Returns the mirror image in the midplane, with u mirrored in the (c,) `width`.

        Each face keeps its first corner, so a quad keeps its diagonal. The texture reads right from behind.
        """
        order = reversed_corners(starts_of(self.sizes))
        return self._replace(
            triangles=self.triangles[:, ::-1],
            corners=self.corners[order],
            parts=np.where(self.parts == SolidPart.FRONT, SolidPart.BACK, self.parts),
            layouts=self.layouts | int(UVLayout.MIRRORED) * isinstance(width, np.ndarray),
            uvs=None if self.uvs is None or width is None else (width - self.uvs.conj())[order],
            normals=None if self.normals is None else self.normals.take(order, axis=0) * _MIRROR,
        )


class Half(NamedTuple):
    """Holds half a solid. Its vertices are those on the midplane, then on the cap, then on the walls."""

    feet: Vertices  # under each vertex, on the plane
    height: Floats  # (v,) above the midplane
    on_midplane: Ints  # (3t,) the vertex under each corner of the cap
    cap: HalfFaces
    walls: HalfFaces
    sharp_edges: Ints | None  # (k, 2); None where the normals say which they are
    seams: Ints | None


class _Levels(NamedTuple):
    node: Ints  # (v,) the node above whose foot each vertex lies
    height: Floats  # (v,)
    below: Ints  # (v,) the next vertex down its vertical edge
    front: Ints  # (nodes,) the vertex of each
    back: Ints  # (nodes,) the vertex under each


def half_of(cap: Cap, style: FaceStyle, rise: Floats | None, clearance: Clearance) -> Half:
    """Returns the cap with its walls, in rows no higher than each patch's `rise`. A rim at 0 has no wall."""
    assert cap.heights is not None
    mesh, heights, across, frames = cap.mesh, cap.heights, cap.mesh.neighbours(), style.frames
    nodes = find_nodes(mesh, across, parted_heights(mesh, heights, clearance) if cap.slopes else heights)
    top = find_top_edges(mesh, across, nodes)
    uppers = nodes.of_corner[np.append(top.edges, following(top.edges))]
    mates = across[top.edges]
    on_rim = np.tile(mates < 0, 2)
    levels = _levels(nodes, uppers[on_rim], None if rise is None else rise[mesh.vertices.patch[nodes.vertex]])
    front = levels.front[nodes.of_corner]
    bottoms = np.where(on_rim, levels.back[uppers], front[np.append(following(mates), mates)])
    walls = build_walls(levels.front[uppers], bottoms, levels.below, levels.height)
    feet = parted_feet(mesh, nodes, clearance).take(levels.node)

    (corners, sizes), vertex = wall_faces(walls, style.quad_walls), walls.vertex
    above = top.edges[walls.top_edge[corners[starts_of(sizes)[:-1]]]]
    labels, parts = mesh.labels[above // 3], np.full(len(sizes), SolidPart.WALL)
    if cap.rim_label is not None:
        labels[across[above] < 0] = cap.rim_label
    uvs = normals = sharp_edges = seams = None
    if frames is not None:
        scale = frames.scale[mesh.vertices.patch[mesh.corners[top.edges]]][walls.top_edge]
        uvs = (unrolled(mesh, top, walls, feet.xy, levels.height) / scale)[corners]
    if not style.has_normals:
        sharp_edges = wall_edges(top, walls, top.is_corner)
        seams = frames and wall_edges(top, walls, changes(owners(np.diff(top.starts))))
    else:
        at_ends = wall_normals(mesh, cap.slopes, top, mates)
        normals = at_ends.take(owners(np.diff(walls.starts))[corners], axis=0)
    if cap.slopes is not None:
        parts[~cap.slopes.on_rim[above]] = SolidPart.BEVEL  # the risers of steps
    return Half(
        feet=feet,
        height=levels.height,
        on_midplane=levels.back[nodes.of_corner],
        cap=cap_faces(cap, front, feet.xy, levels.height, style),
        walls=HalfFaces(
            vertex[walls.triangles], vertex[corners], sizes, labels, parts, 0 * sizes, uvs, normals
        ),
        sharp_edges=sharp_edges,
        seams=seams,
    )


def cap_faces(cap: Cap, vertex: Ints, feet: XY, height: Floats, style: FaceStyle) -> HalfFaces:
    """Returns the cap's faces, given the (3t,) vertex at each corner, and each vertex's foot and height."""
    mesh, (edges, starts), slopes, frames = cap.mesh, cap.faces, cap.slopes, style.frames
    triangle = edges[starts[:-1]] // 3
    uvs, is_projected = None, np.ones(len(triangle), np.bool_)
    if frames is not None:  # a vertex that was parted takes its UV along
        own = mesh.corners[edges]
        scale = frames.scale[mesh.vertices.patch[own]]
        uvs = frames.front(mesh.vertices)[own] + (feet[vertex[edges]] - mesh.vertices.xy[own]) / scale
    if uvs is not None and slopes is not None and len(tilted := where(~np.isnan(slopes.uvs.real[edges]))):
        laid = uvs.copy()
        laid[tilted] = slopes.uvs[edges[tilted]] / scale[tilted]
        # A face that welding has levelled along a ridge unrolls to a line, so it is mapped from above.
        has_area, sizes = have_area(laid, starts), np.diff(starts)
        hairs = starts[where(~has_area & (sizes == 3))] + np.arange(3)[:, None]
        uvs = np.where(has_area.repeat(sizes), laid, uvs)
        uvs[hairs] = in_true_shape(uvs[hairs], height[vertex[edges[hairs]]] / scale[hairs])
        is_projected = ~has_area | np.isnan(slopes.uvs.real[edges[starts[:-1]]])
    return HalfFaces(
        triangles=vertex.reshape(-1, 3),
        corners=vertex[edges],
        sizes=np.diff(starts),
        labels=mesh.labels[triangle],
        parts=np.zeros_like(triangle) if slopes is None else slopes.part[triangle],
        layouts=is_projected * int(UVLayout.PROJECTED),
        uvs=uvs,
        normals=cap_normals(slopes, edges) if style.has_normals else None,
    )


def _levels(nodes: Nodes, on_rim: Ints, rise: Floats | None) -> _Levels:
    """Returns the vertices of the midplane, of the nodes, and of the rows that their `rise` puts between."""
    is_root = nodes.parent == BACK
    roots = where(is_root)
    root = nodes.nearest_chosen(is_root)
    back = (is_root.cumsum() - 1)[root]
    raised = where(nodes.height > 0)
    front = back.copy()
    front[raised] = len(roots) + np.arange(len(raised))
    floor = np.where(is_root, back, front[nodes.parent])
    drop = nodes.height - np.where(is_root, 0, nodes.height[nodes.parent])

    extra = np.zeros(len(front), np.int64)  # rows between a node and the one below
    if rise is not None:
        on_wall = np.append(root[on_rim], where(~is_root))  # the nodes that have a wall under them
        on_wall = on_wall[drop[on_wall] > 0]
        extra[on_wall] = np.ceil(drop[on_wall] / rise[on_wall] * (1 - 1e-12)).clip(min=1) - 1
    owner, step = owners(extra), ranges(np.ones_like(extra), extra)
    rows = len(roots) + len(raised) + np.arange(len(owner))
    under_node = floor.copy()
    under_node[owner] = rows  # the last one written, the highest, stays
    row_height = nodes.height[owner] - drop[owner] * (1 - step / (extra[owner] + 1))
    under_row = np.where(step == 1, floor[owner], rows - 1)
    return _Levels(
        node=np.concatenate([roots, raised, owner]),
        height=np.concatenate([np.zeros(len(roots)), nodes.height[raised], row_height]),
        below=np.concatenate([np.arange(len(roots)), under_node[raised], under_row]),
        front=front,
        back=back,
    )
