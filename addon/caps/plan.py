"""The faces that would close a mesh's selected loops, checked against the mesh around them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints, ring_successors
from ..core.errors import OutlineError, place
from ..core.options import Options
from ..core.outline import Fill
from ..filling import fill_or_raise
from ..mesh import edge_keys
from ..sources.chains import Edges, chained
from ..sources.mesh import border_edges, edit_state
from ..sources.source import column

UNUSED_OPTIONS = ("thickness", "simplify")  # either would part a cap from its loop
_FOLDED_BACK = -0.99999  # the cosine between a cap and a neighbour that it lies on


@dataclass
class Caps:
    obj: Any
    fill: Fill
    vertices: Ints  # the mesh's vertex for each of the fill's, -1 for a new one
    scaffold: Ints  # (t, 3) triangles of mesh vertices, over which new vertices blend their data
    warnings: tuple[str, ...]


def plan_caps(obj: Any, options: Options) -> Caps:
    options = replace(options, thickness=0.0, simplify=0.0)
    positions, _, selected = edit_state(obj)
    open_edges = border_edges(obj.data, np.ones(len(obj.data.polygons), bool), selected)
    loops = open_edges.only(selected[open_edges.index])
    if not len(loops.ends):
        cause = "the selected edges already have faces on both sides; select the boundary of an opening"
        raise OutlineError(cause, name=obj.name)
    outline, vertex_of = chained(positions, loops)

    def refuse(cause: str, at: Floats, advice: str) -> None:
        if len(at):
            raise OutlineError(f"{cause} at {place(at[0])}; {advice}", points=at, name=obj.name)

    # A plain fill first: it shows whether the loops fit, and which way each cap has to face.
    draft = fill_or_raise(obj, outline, Options(fill_rule=options.fill_rule, gap=options.gap, uv="NONE"))
    refuse("the loops cross", draft.vertices[draft.source < 0], "untangle them, or fill into a new object")
    scaffold = vertex_of[draft.source][draft.triangles]
    sides = half_edges(scaffold.ravel(), np.arange(0, scaffold.size + 1, 3))
    rim = sides[is_rim(sides)]
    strays = rim[~np.isin(edge_keys(rim), edge_keys(loops.ends))]
    if len(strays) > draft.gaps_closed:
        refuse("the loops touch without a shared vertex", positions[strays.ravel()], "try Merge by Distance")
    advice = "select only the loops of the opening"
    has_face = loops.normals.any(axis=1)
    if not has_face.all():  # loose edges across an opening make cells of it, and of any faces within it
        missed = loops.ends[has_face & ~np.isin(edge_keys(loops.ends), edge_keys(rim))]
        refuse("the cap would miss a face's edge", positions[missed.ravel()], f"{advice}, no loose edges")
    wanted = _wanted_normals(positions, scaffold, sides, loops)
    folded = (wanted * loops.normals).sum(axis=1) < _FOLDED_BACK
    refuse("the cap would lie on the faces beside it", positions[loops.ends[folded, 0]], advice)

    votes = np.zeros((len(positions), 3))
    np.add.at(votes, loops.ends[:, 0], wanted)
    outline.sides = np.add.reduceat(votes[vertex_of], outline.starts[:-1])
    fill = fill_or_raise(obj, outline, options)
    vertices = np.where(fill.source < 0, -1, vertex_of[fill.source])
    sides = half_edges(fill.corners, fill.face_starts)
    inner = vertices[sides[~is_rim(sides)]]
    taken = np.isin(edge_keys(inner), _keys_with_faces(obj.data))
    refuse("the cap would run along an edge that has faces", positions[inner[taken].ravel()], advice)

    warnings = fill.warnings
    against = _positions_in(vertices[sides], loops.ends[has_face]) >= 0
    if against.any() and not options.flip_normals:
        where = place(positions[loops.ends[has_face][against][0, 0]])
        warnings += (f"the faces around the cap disagree on their side at {where}; try Recalculate Normals",)
    return Caps(obj, fill, vertices, scaffold, warnings)


def half_edges(corners: Ints, face_starts: Ints) -> Ints:
    """(c, 2): from each face corner to the next."""
    return np.column_stack([corners, corners[ring_successors(face_starts)]])


def is_rim(sides: Ints) -> Bools:
    return _positions_in(sides, sides[:, ::-1]) < 0


def _wanted_normals(positions: Floats, triangles: Ints, sides: Ints, loops: Edges) -> Floats:
    """For each loop edge, the normal of a cap that runs against the face beside it. Zero for a wire."""
    a, b, c = positions[triangles.T].astype(np.float64)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    normals = np.vstack([normals.repeat(3, axis=0), np.zeros(3)])  # the last row is for edges not found
    wanted = normals[_positions_in(sides, loops.ends[:, ::-1])] - normals[_positions_in(sides, loops.ends)]
    with_face: Floats = wanted * loops.normals.any(axis=1, keepdims=True)
    return with_face


def _positions_in(pairs: Ints, wanted: Ints) -> Ints:
    """Where each wanted pair stands among `pairs`, direction and all, or -1."""
    position_of = {(tail, head): position for position, (tail, head) in enumerate(pairs.tolist())}
    return np.array([position_of.get((tail, head), -1) for tail, head in wanted.tolist()], np.int64)


def _keys_with_faces(mesh: Any) -> Ints:
    ends = column(mesh.edges, "vertices", np.int32, 2)
    return edge_keys(ends[column(mesh.loops, "edge_index", np.int32)])
