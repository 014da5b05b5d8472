"""UVs for an outline that was traced from a picture."""

from __future__ import annotations

import numpy as np

from ..model.outline import Fill, Outline

_FLAT = 1e-5  # of the outline's size: a spread below this is rounding, across its plane


def project_uvs(fill: Fill, outline: Outline) -> None:
    """If the outline has UVs, replaces the fill's with the same affine map, projected along the normal."""
    if outline.uvs is None or fill.uvs is None:
        return
    points = outline.points.astype(np.float64)
    centre, uv_centre = points.mean(axis=0), outline.uvs.mean(axis=0)
    linear = np.linalg.lstsq(points - centre, outline.uvs - uv_centre, rcond=_FLAT)[0]
    fill.uvs = ((fill.vertices[:, : len(centre)] - centre) @ linear + uv_centre)[fill.corners]
