"""Puts copies of the glyphs' meshes together into the mesh of a text."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, end_to_end, starts_of
from ..model.mesh import Domain, Mesh, UVLayout


class Original(NamedTuple):
    """Holds the mesh of a glyph, whose UVs are lengths in some `unit`."""

    mesh: Mesh
    unit: float  # about a tile of the texture, so that its UVs have the seams that those of its copies have
    # (c,) what a move of 1 along its plane's right and up adds to u and v, and 1 where u is mirrored
    u_rate: Floats
    v_rate: Floats
    is_mirrored: Floats


def original_of(mesh: Mesh, unit: float) -> Original:
    """Returns a glyph's own copy of its mesh, which was built with lengths for UVs."""
    assert mesh.uv_layouts is not None and mesh.tops is not None
    is_projected, is_mirrored = (mesh.uv_layouts & int(each) > 0 for each in UVLayout)
    rates = np.array([is_projected * (1 - 2 * is_mirrored), is_projected, is_mirrored], np.float32)
    compact = replace(mesh, tops=None, uv_layouts=None).compact(np.dtype(np.float32))
    compact.tops = mesh.tops.copy()
    if compact.uvs is not None:
        compact.uvs /= unit
    return Original(compact, unit, *rates.repeat(np.diff(mesh.face_starts), axis=1))


def copied(
    originals: list[Original],
    shifts: Floats,
    moves: XY,
    sources: list[Ints],
    scale: float,
    width: float,
) -> Mesh:
    """Returns one mesh of these originals, each shifted in space and given the `sources` of its points.

    Each `moves` so far on the texture, which has this `scale` and is mirrored in its `width`.
    """
    meshes = [each.mesh for each in originals]
    vertex_starts, corner_starts = (
        starts_of(np.array([len(getattr(mesh, name)) for mesh in meshes])).tolist()
        for name in ("vertices", "corners")
    )
    columns: dict[str, Any] = {
        "vertices": end_to_end([mesh.vertices for mesh in meshes], list(shifts.astype(np.float32))),
        "triangles": end_to_end([mesh.triangles for mesh in meshes], vertex_starts),
        "corners": end_to_end([mesh.corners for mesh in meshes], vertex_starts),
        "face_starts": end_to_end(
            [*(mesh.face_starts[:-1] for mesh in meshes), meshes[0].face_starts[:1]], corner_starts
        ),
        "source": np.concatenate([own[mesh.source] for own, mesh in zip(sources, meshes, strict=True)]),
    }
    for name, domain, _ in meshes[0].attributes():
        values = [getattr(mesh, name) for mesh in meshes]
        if name == "uvs":
            columns[name] = _uvs(originals, moves, corner_starts, scale, width)
        elif name not in columns:
            columns[name] = (
                end_to_end(values, vertex_starts) if domain is Domain.EDGE else np.concatenate(values)
            )
    columns["uv_rates"] /= scale
    return Mesh(**columns, normal=meshes[0].normal).made_of(meshes)


def _uvs(originals: list[Original], moves: XY, starts: list[int], scale: float, width: float) -> Floats:
    unit, uvs = (
        originals[0].unit,
        np.concatenate([each.mesh.uvs for each in originals if each.mesh.uvs is not None]),
    )
    for each, move, start, end in zip(originals, (moves / unit).tolist(), starts, starts[1:], strict=False):
        uvs[start:end, 0] += each.u_rate * move.real + each.is_mirrored * (width * scale / unit)
        uvs[start:end, 1] += each.v_rate * move.imag
    uvs /= scale / unit
    return uvs
