"""The numbers and the origins of pieces that are merged with their target, and so cannot be apart."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ..core.base.arrays import Floats, Ints, owners, ring_successors
from ..core.model.mesh import Mesh
from ..core.model.outline import Outline
from ..core.model.target import Target
from ..scene.inheriting import Inheritance
from ..scene.target import MergedMesh
from .piece import Piece, Pieces
from .standing import placed_on_target

NO_PIECE = -1  # the number of the target's faces


def with_pieces(
    whole: MergedMesh, fill: Mesh, pieces: Pieces, onto: Target, before: Mesh | None
) -> MergedMesh:
    """Returns the `whole` that was finished from the core's `fill`, with its `pieces` and its `pivots`.

    The numbers go on from those of `before`, which is the target with any sources that were merged earlier.
    The target's own vertices are their own pivots, so turning about those leaves them where they are.
    """
    assert fill.inherited and fill.flat is not None and fill.is_target is not None
    numbers, pivots = np.full(len(fill.is_target), NO_PIECE), whole.vertices.copy()
    if before and before.pieces is not None and before.pivots is not None:
        inheritance = Inheritance(fill, fill.inherited, onto.mesh)
        numbers, pivots = (
            inheritance.values("FACE", before.pieces),
            inheritance.values("POINT", before.pivots),
        )
    sizes, is_own = np.diff(fill.face_starts), ~fill.is_target
    if each := placed_on_target(pieces, onto).each:
        centres = np.add.reduceat(fill.flat[fill.corners], fill.face_starts[:-1]) / sizes[:, None]
        nearest = _nearest_pieces(each, centres[is_own], fill.normal)
        numbers[is_own] = nearest + numbers.max() + 1
        to_target = np.linalg.solve(onto.to_world, onto.outline_to_world)
        origins = np.array([to_target @ piece.place[:, 3] for piece in each])[:, :3]
        pivots[fill.corners[is_own.repeat(sizes)]] = origins[nearest.repeat(sizes[is_own])]
    is_targets = np.bincount(fill.corners, (numbers != NO_PIECE).repeat(sizes), len(pivots)) == 0
    pivots[is_targets] = whole.vertices[is_targets]
    others = {name: each for name, each in whole.layers.attributes.items() if name not in ("piece", "pivot")}
    return replace(whole, pieces=numbers, pivots=pivots, layers=whole.layers._replace(attributes=others))


def _nearest_pieces(pieces: list[Piece], points: Floats, normal: Floats) -> Ints:
    """Returns for each of (n, 3) points the piece whose outline is nearest, seen along the normal."""
    outline = Outline.joined([piece.outline for piece in pieces])
    rim, points = (each - np.outer(each @ normal, normal) for each in (outline.points, points))
    # Blender's tree holds triangles, so each edge gets one that stands upright on it.
    tails, height = np.arange(len(rim)), np.ptp(rim, axis=0).max()
    triangles = np.column_stack([tails, ring_successors(outline.starts), tails + len(rim)])
    trees: Any = BVHTree
    tree = trees.FromPolygons(np.vstack([rim, rim + normal * height]).tolist(), triangles.tolist())
    edges = [tree.find_nearest(point)[2] for point in points.tolist()]
    return owners(np.array([len(piece.outline.points) for piece in pieces]))[edges]
