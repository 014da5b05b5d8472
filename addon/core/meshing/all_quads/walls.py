"""Divides the triangles that a wall has where terraces meet or where it tapers out, and their edge rings."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Ints, is_among, where
from ...base.keys import edge_keys
from ...base.vectors import unit
from ...model.mesh import Domain
from ...model.unplaced import Unplaced
from ...model.vertices import Vertices
from ..options import MeshOptions
from .size_limit import check_quads
from .splitting import Subdivision, heads_in, ring_pieces, twins_in


def in_quads_alone(built: Unplaced, options: MeshOptions) -> Unplaced:
    """Returns a finished mesh of quads and triangles as the same surface of smooth quads alone."""
    mesh, feet, sizes = built.mesh, built.feet, np.diff(built.mesh.face_starts)
    if mesh.smooth is not None:  # subdivision rounds a cap's loops; until then its sharp edges keep it flat
        mesh = replace(mesh, smooth=np.ones_like(mesh.smooth))
    if (sizes == 4).all():
        return built._replace(mesh=mesh)
    corners = mesh.face_starts[:-1, None] + np.minimum(np.arange(4), sizes[:, None] - 1)
    faces = np.where(np.arange(4) < sizes[:, None], mesh.corners[corners], -1)
    twin = twins_in(faces)
    pieces = ring_pieces(faces, twin, np.ones(faces.size, np.int64))
    counts = pieces[::4] * pieces[1::4] / 3  # the limit is on the front, which is about a third
    check_quads(counts, feet.patch[faces[:, 0]], feet.planes, options)
    split = Subdivision(faces, twin, pieces, len(feet))
    keys, quads, added = (
        edge_keys(faces, heads_in(faces)).ravel(),
        split.quads,
        split.vertex_count - len(feet),
    )

    def carried(name: str, domain: Domain, values: NDArray[Any]) -> NDArray[Any]:
        if domain is Domain.FACE:
            return values[split.face]
        if domain is Domain.CORNER:
            blends = np.stack([split.at_corners(each[corners]).ravel() for each in values.T], axis=1)
            return (unit(blends) if name == "normals" else blends).astype(values.dtype)
        if domain is Domain.EDGE:
            marked = where(is_among(keys, edge_keys(*values.T)) & (twin < np.arange(len(twin))))
            edges: Ints = split.pieces_of(marked)[0]
            return np.stack([quads.ravel()[edges], heads_in(quads).ravel()[edges]], axis=1)
        if name in ("on_rim", "on_line"):
            is_between: NDArray[Any] = split.at_vertices(values.astype(np.float64)) == 1
            return is_between
        return np.append(values, np.full(added, -1 if name == "source" else 0, values.dtype))

    points = np.stack([split.at_vertices(each) for each in feet.points.T], axis=1)[len(feet) :]
    feet = feet.extended(Vertices.at(feet.planes, points, split.inherited(feet.patch)[len(feet) :]))
    attributes: dict[str, Any] = {each[0]: carried(*each) for each in mesh.attributes()}
    mesh = replace(
        mesh,
        vertices=feet.points,
        triangles=quads[:, [0, 1, 2, 2, 3, 0]].reshape(-1, 3),
        corners=quads.ravel(),
        face_starts=np.arange(0, quads.size + 1, 4),
        **attributes,
    )
    height = None if built.height is None else split.at_vertices(built.height)
    inward, is_apart = (
        None if each is None else split.inherited(each) for each in (built.inward, built.is_apart)
    )
    return built._replace(mesh=mesh, feet=feet, height=height, inward=inward, is_apart=is_apart)
