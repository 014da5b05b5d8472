"""Puts copies of the glyphs' meshes together into the mesh of a text."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, end_to_end, starts_of, where
from ..model.mesh import Domain, Mesh, UVLayout
from .matching import Glyph, Typeset

_SLIVER = 16  # float32 steps. A thinner triangle might turn over as its corners go to a copy's own points


class Original(NamedTuple):
    """Holds the mesh of a glyph, and what it takes to fit a copy of that into a text."""

    mesh: Mesh
    on_outline: Ints  # (2, k) the vertices to snap to a copy's own outline, and the glyph's point for each
    # The length that 1 in its UVs stands for. It is near the scale of the text's UVs, so that a test for
    # UV seams finds the same edges here as in the copies.
    unit: float
    # (3, c) what a move of 1 to the right adds to u, what one upward adds to v, and 1 where u is mirrored
    uv_moves: Floats


def original_of(glyph: Glyph, mesh: Mesh, unit: float) -> Original:
    """Returns the original of a glyph, from a float32 copy of its solid, which was built with world UVs."""
    assert mesh.uv_layouts is not None and mesh.tops is not None
    is_projected, is_mirrored = (mesh.uv_layouts & int(each) > 0 for each in UVLayout)
    moves = np.array([is_projected * (1 - 2 * is_mirrored), is_projected, is_mirrored], np.float32)
    compact = replace(mesh, tops=None, uv_layouts=None).compact(np.dtype(np.float32))
    compact.tops = mesh.tops.copy()
    if compact.uvs is not None:
        compact.uvs /= unit
    return Original(compact, _on_outline(glyph, mesh), unit, moves.repeat(np.diff(mesh.face_starts), axis=1))


def _on_outline(glyph: Glyph, mesh: Mesh) -> Ints:
    """Returns the vertices that lie over a point of the glyph with no sliver beside it, and those points."""
    pairs = [each[:, :2].astype(np.float32, "C") for each in (mesh.vertices, glyph.points)]
    xy, (feet, points) = pairs[0].view(np.complex64)[:, 0], (each.view(np.int64)[:, 0] for each in pairs)
    order = points.argsort()
    point = order.take(points[order].searchsorted(feet), mode="clip")
    point[points[point] != feet] = -1
    corners = mesh.triangles.T
    one, other = (xy[corners[1:]] - xy[corners[0]]).astype(np.complex128)  # exact, on the glyph's grid
    area, step = np.abs((one.conj() * other).imag), np.spacing(np.float32(glyph.points[0, 0]))
    is_sliver = (area > 0) & (area < _SLIVER * step * (np.abs(one) + np.abs(other)))  # a wall has no area
    is_free = np.ones(len(points) + 1, np.bool_)
    is_free[point[corners[:, is_sliver]]] = is_free[-1] = False
    vertices = where(is_free[point])
    return np.stack([vertices, point[vertices]])


def copied(
    text: Typeset, copies: slice, originals: list[Original], moves: XY, scale: float, width: float
) -> Mesh:
    """Returns the mesh of one text, which has this run of the `copies`, from the original of each glyph.

    `moves` has each copy's shift in its plane, less the origin of the text's UVs. `scale` and `width` are
    the text's, as in `UVFrames`.
    """
    used, firsts = [originals[glyph] for glyph in text.glyph[copies].tolist()], text.firsts[copies].tolist()
    meshes = [each.mesh for each in used]
    vertex_starts = starts_of(np.array([len(mesh.vertices) for mesh in meshes])).tolist()
    corner_starts = starts_of(np.array([len(mesh.corners) for mesh in meshes])).tolist()
    face_starts = [*(mesh.face_starts[:-1] for mesh in meshes), meshes[0].face_starts[:1]]
    columns: dict[str, Any] = {
        "vertices": end_to_end([mesh.vertices for mesh in meshes], text.shifts[copies].astype(np.float32)),
        "triangles": end_to_end([mesh.triangles for mesh in meshes], vertex_starts),
        "corners": end_to_end([mesh.corners for mesh in meshes], vertex_starts),
        "face_starts": end_to_end(face_starts, corner_starts),
    }
    for name, domain, _ in meshes[0].attributes():
        values = [getattr(mesh, name) for mesh in meshes]
        columns[name] = end_to_end(values, vertex_starts) if domain is Domain.EDGE else np.concatenate(values)

    whole = Mesh(**columns, normal=meshes[0].normal).made_of(meshes)
    vertices = end_to_end([each.on_outline[0] for each in used], vertex_starts)
    points = end_to_end([each.on_outline[1] for each in used], firsts)
    whole.vertices[vertices, :2] = text.points[:, :2].take(points, axis=0)
    given = where(whole.source >= 0)
    whole.source[given] = text.source[whole.source[given] + np.repeat(firsts, np.diff(vertex_starts))[given]]
    if whole.uvs is not None:
        _place_uvs(whole.uvs, used, moves, scale, width)
    columns["uv_rates"] /= scale
    return whole


def _place_uvs(uvs: Floats, used: list[Original], moves: XY, scale: float, width: float) -> None:
    """Turns the UVs of the originals, end to end, into those of their copies."""
    unit, start = used[0].unit, 0
    for each, move in zip(used, (moves / unit).tolist(), strict=True):
        along_right, along_up, is_mirrored = each.uv_moves
        own = uvs[start : (start := start + len(along_up))]
        own[:, 0] += along_right * move.real + is_mirrored * (width * scale / unit)
        own[:, 1] += along_up * move.imag
    uvs /= scale / unit
