"""Custom normals as the user's work. Blender ties them to sharp edges and flat faces, which are work too."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.base.arrays import Bools
from ..scene.attributes import vectors
from .layers import FLAT, NORMALS, SHARP, Layers, corner_normals
from .nearest import Surface

_ROUNDING = 1e-3  # Blender 4.2 keeps a normal in 16 bits, and rounds it anew in Edit Mode


def normals_were_edited(mesh: Any, built: Layers, now: Layers, surface: Surface, owned: Layers) -> bool:
    """Returns whether changed normals are the user's, and no side effect of moving or shading the mesh."""
    if (old := built.get(NORMALS)) is None or (new := now.get(NORMALS)) is None:
        return True
    if old.shape != new.shape:
        return bool(old.dtype == np.int16)  # or else a later Blender has only turned directions into angles
    if not np.array_equal(vectors(mesh, "position"), surface.points):
        return False
    is_reshaded = _corners_at(surface, owned.get(SHARP), owned.get(FLAT))
    return bool((np.abs(new.astype(np.float32) - old).max(axis=1) > _ROUNDING)[~is_reshaded].any())


def refitted_normals(mesh: Any, surface: Surface, own: Layers, transferred: Layers) -> Layers:
    """Returns Earclip's normals, with zero for Blender's own where the user's shading overrules them."""
    sharp = own.get(SHARP, np.zeros(len(surface.edges), np.bool_))
    flat = own.get(FLAT, np.zeros(len(surface.sizes), np.bool_))
    now_sharp, now_flat = transferred.get(SHARP, sharp), transferred.get(FLAT, flat)
    if np.array_equal(sharp, now_sharp) and np.array_equal(flat, now_flat):
        return {}
    is_overruled = _corners_at(surface, sharp & ~now_sharp, None) | np.repeat(now_flat, surface.sizes)
    return {NORMALS: corner_normals(mesh) * ~is_overruled[:, None]}


def _corners_at(surface: Surface, edges: Bools | None, faces: Bools | None) -> Bools:
    """Returns which corners lie at a vertex of these edges or faces."""
    touched = np.zeros(len(surface.points), np.bool_)
    if edges is not None:
        touched[surface.edges[edges]] = True
    if faces is not None:
        touched[surface.corners[np.repeat(faces, surface.sizes)]] = True
    return touched[surface.corners]
