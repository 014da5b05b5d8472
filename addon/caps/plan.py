"""The faces that would close a mesh's selected loops, checked against the mesh around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, ring_successors, where
from ..core.base.vectors import unit
from ..core.model.errors import OutlineError, format_point
from ..core.model.mesh import Mesh
from ..core.model.option_specs import Job
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..filling import filled, without_errors
from ..scene.attributes import column
from ..scene.mesh import pair_keys
from ..sources.chains import MeshEdges, chained
from ..sources.faces import faces_beside
from ..sources.mesh import border_edges, edit_state

_FOLDED_BACK = -0.99999  # a cosine: within a quarter of a degree, a cap lies on its neighbour


@dataclass
class CapPlan:
    """Holds the faces that will cap one mesh, and how they join it."""

    obj: Any
    fill: Mesh
    vertices: Ints  # the mesh's vertex for each of the fill's, -1 for a new one
    plain_triangles: Ints  # (t, 3) mesh vertices: a fill without options, over which new vertices blend
    wires: Ints  # (k, 2) mesh vertices: the loose edges that `keep_lines` has laid into the fill
    warnings: tuple[str, ...]


class _CapOptions(Options):
    """Holds the options of a cap, whose outline is the mesh's own edges."""

    keeps_rims = True


class _NoOpeningError(OutlineError):
    """Says that none of a mesh's selected edges is open, so there is nothing to cap."""


def plan_caps(
    objects: Sequence[Any], options: Options, skip_errors: bool
) -> tuple[list[CapPlan], list[OutlineError]]:
    """Returns the caps of the meshes in Edit Mode, and the errors of those that were skipped.

    A mesh with no opening is always skipped, and with `skip_errors` any that cannot be capped. If no
    mesh is left, it raises the error of the first that has an opening, or else of the first.
    """
    planned, skipped = [], []
    for obj in objects:
        try:
            planned.append(_plan_mesh(obj, options.for_job(Job.CAP)))
        except OutlineError as error:
            if not (skip_errors or isinstance(error, _NoOpeningError)):
                raise
            skipped.append(error)
    if not planned:
        raise min(skipped, key=lambda error: isinstance(error, _NoOpeningError))
    return planned, skipped


def _plan_mesh(obj: Any, options: Options) -> CapPlan:
    positions, _, selected = edit_state(obj)
    open_edges = border_edges(obj.data, np.ones(len(obj.data.polygons), bool), selected)
    loops = open_edges.only(selected[open_edges.index])
    if not len(loops.ends):
        cause = "the selected edges already have faces on both sides; select the boundary of an opening"
        raise _NoOpeningError(cause, name=obj.name)
    if options.keep_lines:
        loops = _with_loose_vertices(obj.data, loops)
    outline, vertex_of = _outline_of(obj.data, positions, loops)

    def refuse(cause: str, at: Floats, advice: str) -> None:
        if len(at):
            raise OutlineError(f"{cause} at {format_point(at[0])}; {advice}", points=at, name=obj.name)

    # A plain fill first: it shows whether the loops fit, and which way each cap has to face.
    plain = Options(fill_rule=options.fill_rule, gap=options.gap, uv="NONE")
    trial = _fill(obj, outline, replace(plain, keep_lines=options.keep_lines))
    is_new = (trial.source < 0) & (True if trial.on_rim is None else trial.on_rim)
    refuse("the loops cross", trial.vertices[is_new], "untangle them, or fill into a new object")
    plain_triangles = vertex_of[trial.source][trial.triangles]
    sides = half_edges(trial.corners, trial.face_starts)
    rim = vertex_of[trial.source][sides[is_rim(sides)]]
    strays = rim[~np.isin(pair_keys(rim), pair_keys(loops.ends))]
    if len(strays) > trial.gaps_closed:
        refuse("the loops touch without a shared vertex", positions[strays.ravel()], "try Merge by Distance")
    advice = "select only the loops of the opening"
    has_face, on_rim = loops.normals.any(axis=1), np.isin(pair_keys(loops.ends), pair_keys(rim))
    if not has_face.all():  # loose edges across an opening make cells of it, and of any faces within it
        missed = loops.ends[has_face & ~on_rim]
        refuse("the cap would miss a face's edge", positions[missed.ravel()], f"{advice}, no loose edges")
    if (trial.source < 0).any():  # kept lines cross, where the mesh has no vertex to blend from
        bare, bare_vertex_of = _outline_of(obj.data, positions, loops.only(on_rim))
        trial = _fill(obj, bare, plain)
        plain_triangles = bare_vertex_of[trial.source][trial.triangles]
    sides = half_edges(plain_triangles.ravel(), np.arange(0, plain_triangles.size + 1, 3))
    wanted = _wanted_normals(positions, plain_triangles, sides, loops)
    folded = (wanted * loops.normals).sum(axis=1) < _FOLDED_BACK
    refuse("the cap would lie on the faces beside it", positions[loops.ends[folded, 0]], advice)

    votes = np.zeros((len(positions), 3))
    np.add.at(votes, loops.ends[:, 0], wanted)
    outline.fronts = np.add.reduceat(votes[vertex_of], outline.starts[:-1])
    fill = _fill(obj, outline, _CapOptions(**asdict(options)))
    vertices = np.where(fill.source < 0, -1, vertex_of[fill.source])
    sides = half_edges(fill.corners, fill.face_starts)
    inner = vertices[sides[~is_rim(sides)]]
    in_faces = column(obj.data.edges, "vertices", np.int32, 2)[column(obj.data.loops, "edge_index", np.int32)]
    taken = np.isin(pair_keys(inner), pair_keys(in_faces))
    refuse("the cap would run along an edge that has faces", positions[inner[taken].ravel()], advice)

    warnings = fill.warnings
    against = _positions_in(vertices[sides], loops.ends[has_face]) >= 0
    if against.any() and not options.flip_normals:
        place = format_point(positions[loops.ends[has_face][against][0, 0]])
        warnings += (f"the faces around the cap disagree on their side at {place}; try Recalculate Normals",)
    on_lines = vertices[:0] if fill.on_line is None else vertices[fill.on_line]
    wires = loops.ends[~on_rim & (loops.index >= 0) & np.isin(loops.ends, on_lines).all(axis=1)]
    return CapPlan(obj, fill, vertices, plain_triangles, wires, warnings)


def _fill(obj: Any, outline: Outline, options: Options) -> Mesh:
    return without_errors([obj], filled([outline], options))[0]


def _outline_of(mesh: Any, positions: Floats, loops: MeshEdges) -> tuple[Outline, Ints]:
    """Returns the edges as an outline, and the mesh's vertex at each of its points."""
    chains = chained(positions, loops)
    if loops.normals.any():
        every_face = np.ones(len(mesh.polygons), bool)
        chains.outline.beside = faces_beside(mesh, positions, chains, every_face, capping=True)
    return chains.outline, chains.vertices


def _with_loose_vertices(mesh: Any, loops: MeshEdges) -> MeshEdges:
    """Returns the loops with each selected loose vertex added, as an edge to itself."""
    is_loose = column(mesh.vertices, "select", np.bool_)
    is_loose[column(mesh.edges, "vertices", np.int32, 2)] = False
    loose = where(is_loose)
    return MeshEdges(
        np.pad(loops.index, (0, len(loose)), constant_values=-1),
        np.vstack([loops.ends, np.column_stack([loose, loose])]),
        np.pad(loops.normals, ((0, len(loose)), (0, 0))),
        np.pad(loops.materials, (0, len(loose))),
    )


def half_edges(corners: Ints, face_starts: Ints) -> Ints:
    """Returns the (c, 2) half-edges, each from a face corner to the next."""
    return np.column_stack([corners, corners[ring_successors(face_starts)]])


def is_rim(sides: Ints) -> Bools:
    """Returns which of the half-edges have no twin."""
    return _positions_in(sides, sides[:, ::-1]) < 0


def _wanted_normals(positions: Floats, triangles: Ints, sides: Ints, loops: MeshEdges) -> Floats:
    """Returns for each loop edge the normal of a cap that agrees with the face beside it, or zero."""
    a, b, c = positions[triangles.T].astype(np.float64)
    normals = unit(np.cross(b - a, c - a))
    normals = np.vstack([normals.repeat(3, axis=0), np.zeros(3)])  # the last row is for edges not found
    wanted = normals[_positions_in(sides, loops.ends[:, ::-1])] - normals[_positions_in(sides, loops.ends)]
    return wanted * loops.normals.any(axis=1, keepdims=True)


def _positions_in(pairs: Ints, wanted: Ints) -> Ints:
    """Returns where each wanted pair stands among `pairs`, in the same direction, or -1."""
    position_of = {(tail, head): position for position, (tail, head) in enumerate(pairs.tolist())}
    return np.array([position_of.get((tail, head), -1) for tail, head in wanted.tolist()], np.int64)
