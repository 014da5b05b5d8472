"""The meshes of a batch, and their split into one per shape."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import XY, changes, where
from ..outline import Fill
from ..surface import Surface


@dataclass
class Batch:
    surface: Surface
    uvs: XY | None


def split(batch: Batch) -> dict[int, Fill]:
    s = batch.surface
    shape = s.planes.shape[s.patch]
    firsts = where(changes(shape))
    vs = np.append(firsts, len(shape))
    ts = np.searchsorted(shape[s.triangles[:, 0]], np.append(shape[firsts], shape[-1] + 1))
    triangles = s.triangles - firsts.repeat(np.diff(ts))[:, None]
    uvs = None if batch.uvs is None else batch.uvs.view(np.float64).reshape(-1, 2)
    normals = s.planes.normal[s.patch[firsts]]
    v, t = vs.tolist(), ts.tolist()
    return {
        key: Fill(
            s.points[a:b],
            triangles[c:d],
            s.source[a:b],
            triangles[c:d].ravel(),
            np.arange(0, 3 * (d - c) + 1, 3),
            None if uvs is None else uvs[3 * c : 3 * d],
            normal,
            s.materials[c:d],
        )
        for key, a, b, c, d, normal in zip(shape[firsts].tolist(), v, v[1:], t, t[1:], normals, strict=False)
    }
