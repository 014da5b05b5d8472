"""The table of drawn profiles and drafts, each beside the round bevel that has as many segments."""

from __future__ import annotations

from typing import Any

import numpy as np
import shapely

from .measure import Bench, Rows, shadows, typical_size
from .options import NARROW, POINTS, REAL, THICKNESS

SEGMENTS, DRAFT = 12, 5


def profiles(bench: Bench) -> Rows:
    across = np.linspace(0, 1, SEGMENTS + 1)
    wave = np.stack([across, np.sin(1.5 * np.pi * across) ** 2], axis=1)
    yield "Work", "Drawn, s", f"÷ bevel of {SEGMENTS} segments", "Draft, s", "÷ chamfer"
    for work, shapes in bench.sets([*REAL, "coast"], POINTS):
        size, cells = typical_size(shapes), []
        thickness, width = THICKNESS * size, NARROW * size
        pairs: list[tuple[dict[str, Any], dict[str, Any]]] = [
            ({"bevel": width, "bevel_points": wave}, {"bevel": width, "bevel_segments": SEGMENTS}),
            ({"draft": DRAFT}, {"bevel": thickness * np.tan(np.radians(DRAFT)), "bevel_segments": 1}),
        ]
        for pair in pairs:
            ours, bevel = (bench.fill(shapes, thickness=thickness, **options) for options in pair)
            covered = [shapely.area(shadows(mesh)).sum() / 2 for mesh in ours.meshes]
            assert np.allclose(covered, [shape.region.area for shape in shapes], rtol=1e-3), work
            cells += [f"{ours.seconds:.2f}", f"{ours.seconds / bevel.seconds:.2f}"]
        yield work, *cells
