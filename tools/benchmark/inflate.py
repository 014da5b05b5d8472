"""The table of balloons, each beside the plain fill of the same outlines."""

from __future__ import annotations

import numpy as np
import shapely

from .measure import Bench, Rows, shadows
from .options import REAL

POINTS = 50_000


def balloons(bench: Bench) -> Rows:
    yield "Work", "Points", "Vertices", "Inflated, s", "÷ plain fill", "Peak MB"
    for work, found in bench.sets([*REAL, "coast", "sieve"], POINTS):
        shapes = found[::4]  # a whole set would make millions of vertices
        plain, ours = bench.fill(shapes), bench.fill(shapes, inflate=1, both_sides=True)
        covered = [shapely.area(shadows(mesh)).sum() / 2 for mesh in ours.meshes]
        assert np.allclose(covered, [shape.region.area for shape in shapes], rtol=1e-3), work
        points = sum(len(ring) for shape in shapes for ring in shape.rings)
        counts = f"{points:,}", f"{sum(len(mesh[0]) for mesh in ours.meshes):,}"
        yield (
            work,
            *counts,
            f"{ours.seconds:.2f}",
            f"{ours.seconds / plain.seconds:.0f}",
            f"{ours.megabytes:.0f}",
        )
