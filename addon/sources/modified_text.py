"""A text's letters, followed through its modifiers and its offset.

Blender's mesh of a text does not say which letter a vertex belongs to. But the vertices come in runs: one for
each spline of a wire, and one for each character of a filled text, the last character first. That holds for
as long as the modifiers only move vertices or copy them all.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Floats, Ints, where
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from ..scene.attributes import column, vectors
from . import curve, modifiers
from .chains import chained
from .mesh import border_edges
from .splines import splines_outline

_MOST_CROSSINGS = 0.5  # of a character's vertices: what Blender's fill may add, or merge, where strokes cross
_MOST_BENT = 0.25  # of a ring's size: with a worse fit, the points were not the same ones


class Followed(NamedTuple):
    """Holds where the polylines of a modified text come from, and where its letters have gone."""

    copy: Ints  # (polylines,) which copy of the text, as an Array modifier makes them
    spline: Ints  # (polylines,) one of the same character
    places: Floats  # (copies, letters, 4, 4)


class _Runs(NamedTuple):
    """Holds a mesh's vertices, in runs that each come from one character or underline."""

    points: Floats
    bounds: Ints  # (copies * runs + 1,)
    splines: list[Ints]  # of each run in one copy
    ring_firsts: Ints  # the lowest vertex of each polyline


def through_modifiers(
    obj: Any, depsgraph: Any, character: Ints, letter: Ints, places: Floats
) -> Followed | None:
    """Returns what modifiers make of an evaluated text, given the `character` and `letter` of each spline.

    Returns None if its outline is just its splines.
    """
    stack = modifiers.working(obj, modifiers.RENDER if depsgraph.mode == "RENDER" else modifiers.VIEWPORT)
    is_mesh = curve.changes_after_sampling(obj, stack)
    if not is_mesh and all(map(modifiers.gives_body, stack)):
        return None
    plain = _splines(obj, depsgraph, False, 0 if is_mesh and not curve.has_faces(obj.data) else None)
    if is_mesh:
        runs = _mesh_runs(obj, plain, character)
    else:
        moved = _splines(obj, depsgraph, True, None)
        runs = _Runs(moved.points, moved.starts, [*np.arange(len(letter))[:, None]], moved.starts[:-1])
    count = len(runs.splines)
    found = np.tile(places, ((len(runs.bounds) - 1) // count, 1, 1, 1))
    if stack or obj.parent:
        sizes = [np.diff(plain.starts)[own].sum() for own in runs.splines]
        largest = {int(letter[runs.splines[run][0]]): int(run) for run in np.argsort(sizes, kind="stable")}
        for copy, own in enumerate(found):
            for number, run in largest.items():
                own[number] = _motion(plain, runs, copy * count + run, bool(obj.data.offset)) @ own[number]
    of_ring = runs.bounds.searchsorted(runs.ring_firsts, "right") - 1
    return Followed(of_ring // count, np.array([own[0] for own in runs.splines])[of_ring % count], found)


def _splines(obj: Any, depsgraph: Any, apply_modifiers: bool, resolution: int | None) -> Outline:
    """Returns the text's splines. With no `resolution` they have that of the viewport or the render."""
    resolution = curve.render_resolution(obj.data, depsgraph) if resolution is None else resolution
    try:
        splines = obj.to_curve(depsgraph, apply_modifiers=apply_modifiers).splines.values()
        return splines_outline(splines, resolution)
    finally:
        obj.to_curve_clear()


def _mesh_runs(obj: Any, plain: Outline, character: Ints) -> _Runs:
    """Returns the runs of the text's mesh, or raises an error if it has none."""
    try:
        mesh = obj.to_mesh()
        points, ends = vectors(mesh, "position"), column(mesh.edges, "vertices", np.int32, 2)
        everything = (np.ones(len(each), np.bool_) for each in (mesh.polygons, mesh.edges))
        chains = chained(points, border_edges(mesh, *everything))
    finally:
        obj.to_mesh_clear()
    if curve.has_faces(obj.data):
        splines = [where(character == each) for each in np.unique(character)[::-1]]
    else:
        splines = [*np.arange(len(character))[:, None]]
    # A run can end only where no edge leads on to a later vertex.
    reach = np.arange(len(points))
    np.maximum.at(reach, ends.min(axis=1), ends.max(axis=1))
    cuts = where(np.maximum.accumulate(reach) == np.arange(len(points))) + 1
    sizes, bounds = [int(np.diff(plain.starts)[own].sum()) for own in splines], [0]
    while bounds[-1] < len(points):
        for size in sizes:
            near = cuts[max(cuts.searchsorted(bounds[-1] + size) - 1, 0) :][:2] - bounds[-1]
            taken = int(
                near[np.where(near < size, 4 * (size - near), near - size).argmin()]
            )  # few are merged
            if abs(taken - size) > _MOST_CROSSINGS * size:
                raise OutlineError(
                    "its modifiers add, merge or remove points, so its letters cannot be told apart; "
                    "put them on the pieces, or split it into islands"
                )
            bounds.append(bounds[-1] + taken)
    loose = np.setdiff1d(np.arange(len(points)), ends)
    firsts = np.minimum.reduceat(chains.vertices, chains.outline.starts[:-1])
    return _Runs(points, np.array(bounds), splines, np.append(firsts, loose))


def _motion(plain: Outline, runs: _Runs, run: int, is_offset: bool) -> Floats:
    """Returns the (4, 4) matrix that best takes a run's splines to its vertices."""
    rings = [plain.points[slice(*plain.starts[k : k + 2])] for k in runs.splines[run % len(runs.splines)]]
    first, end = runs.bounds[run : run + 2]
    ring, after = max(rings, key=len).astype(np.float64), runs.points[first:end].astype(np.float64)
    # Blender 4 fills a character's rings in another order, and an offset starts each at another point.
    starts = runs.ring_firsts[(runs.ring_firsts >= first) & (runs.ring_firsts < end)] - first
    tried = [] if is_offset else [after[k : k + len(ring)] for k in starts if k + len(ring) <= len(after)]
    error, motion = min((_fit(ring, each) for each in tried), key=lambda fit: fit[0], default=(np.inf, None))
    if motion is None or error > _MOST_BENT:
        motion, before = np.eye(4), np.concatenate(rings)
        motion[:3, 3] = (after.min(0) + after.max(0) - before.min(0) - before.max(0)) / 2
    return motion


def _fit(before: Floats, after: Floats) -> tuple[float, Floats]:
    """Returns the error, in sizes of the points, and the (4, 4) affine map that fits points on z = 0 best."""
    design = np.column_stack([before[:, :2], np.ones(len(before))])
    right, up, origin = fitted = np.linalg.lstsq(design, after, rcond=None)[0]
    motion = np.eye(4)
    motion[:3] = np.column_stack([right, up, np.cross(right, up), origin])
    return float(np.abs(design @ fitted - after).max() / (np.ptp(after, axis=0).max() or 1)), motion
