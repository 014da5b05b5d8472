"""Hold `min_angle` and quads against Shewchuk's Triangle and the plain fill.

    python tools/run.py python tools/benchmark_refine.py [glyphs] [icons] [growth]

Exits 1 if a refined mesh does not cover its shape.
"""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import triangle

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon.core import triangulate_many
from tests import judge
from tools.benchmark_offset import area_of
from tools.peers import Triangles
from tools.timing import head, row, time_in_blender, time_in_turns
from tools.workloads import workload

ANGLE = 25
EDGE_SHARES = (0.1, 0.05, 0.02)  # of the typical shape's size
GROWTH_POINTS = (30_000, 300_000)


def least_angles(mesh: Triangles) -> Any:
    """(t,) degrees."""
    corners = (mesh[0][:, :2].astype(float) @ np.array([1, 1j]))[mesh[1]]
    legs = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    return np.degrees(np.abs(np.angle(legs[0].conj() * legs[1]))).min(axis=1)


def by_triangle(shapes: list[judge.Shape]) -> tuple[list[Triangles], float]:
    """Arrays in and out, on polygons whose crossings and holes GEOS has sorted out beforehand."""
    meshes, seconds = [], 0.0
    for polygon in shapely.get_parts([shape.region for shape in shapes]):
        xy, ring = shapely.get_coordinates(shapely.get_rings(polygon), return_index=True)
        vertices, number = np.unique(xy, axis=0, return_inverse=True)
        segments = np.column_stack([number[:-1], number[1:]])[ring[:-1] == ring[1:]]
        graph = {"vertices": vertices, "segments": segments}
        if holes := [shapely.Polygon(hole).point_on_surface() for hole in polygon.interiors]:
            graph["holes"] = shapely.get_coordinates(holes)
        start = time.perf_counter()
        made = triangle.triangulate(graph, f"pq{ANGLE}")
        seconds += time.perf_counter() - start
        meshes.append((made["vertices"], made["triangles"]))
    return meshes, seconds


def quality(meshes: list[Triangles], points: int) -> tuple[str, ...]:
    angles = [least_angles(mesh) for mesh in meshes]
    every = np.concatenate(angles)
    return f"{every.min():.2g}°", f"{(every < ANGLE - 1e-3).mean():.3%}", f"{len(every) / points:.2f}"


def covers(shape: judge.Shape, mesh: Triangles) -> bool:
    return bool(np.isclose(area_of(mesh), shape.region.area, rtol=1e-4))


def compare_angles(sets: dict[str, list[judge.Shape]]) -> bool:
    titles = "Least angle", f"Under {ANGLE}°", "Triangles a point", "Seconds", "÷ plain fill"
    print(head(f"At {ANGLE}°", *titles))
    all_right = True
    for name, shapes in sets.items():
        points = sum(len(ring) for shape in shapes for ring in shape.rings)
        plain, ours = time_in_blender("Earclip", shapes), time_in_blender("Earclip", shapes, min_angle=ANGLE)
        meshes, seconds = by_triangle(shapes)
        times = f"{ours.seconds:.2f}", f"{ours.seconds / plain.seconds:.1f}"
        print(row(f"{name}, Earclip", *quality(ours.meshes, points), *times))
        print(row(f"{name}, Triangle", *quality(meshes, points), f"{seconds:.2f}", ""), flush=True)
        all_right &= all(map(covers, shapes, ours.meshes))
    return all_right


def count_quads(sets: dict[str, list[judge.Shape]]) -> None:
    print(head("Share of quads, with `max_edge` at", *(f"{share:.0%} of the size" for share in EDGE_SHARES)))
    for name, shapes in sets.items():
        rings = [[ring.astype(np.float32) for ring in shape.rings] for shape in shapes[::4]]
        size = np.median([np.ptp(np.vstack(each), axis=0).max() for each in rings])
        cells = []
        for share in EDGE_SHARES:
            results = triangulate_many(rings, fill_rule="NONZERO", faces="QUADS", max_edge=share * size)
            sides = np.concatenate([np.diff(result.face_starts) for result in results])
            cells.append(f"{(sides == 4).mean():.1%}")
        print(row(name, *cells), flush=True)


def time_growth() -> None:
    print(
        head("Work", *(f"{points:,} points, s" for points in GROWTH_POINTS), "Growth", "Triangles", "Peak MB")
    )
    for work in ("coast", "annulus", "sieve"):
        small, large = ([judge.Shape(work, workload(work, points))] for points in GROWTH_POINTS)
        few, many = time_in_turns(small, large, min_angle=ANGLE)
        times = f"{few.seconds:.2f}", f"{many.seconds:.1f}", f"{many.seconds / few.seconds:.1f}"
        print(row(work, *times, f"{len(many.meshes[0][1]):,}", f"{many.megabytes:.0f}"), flush=True)


def main() -> int:
    chosen = sys.argv[1:] or ["glyphs", "icons", "growth"]
    sets = {name: [shape for shape in judge.load(name) if shape.region.area] for name in chosen}
    sets = {name: shapes for name, shapes in sets.items() if shapes}
    all_right = compare_angles(sets)
    count_quads(sets)
    if "growth" in chosen:
        time_growth()
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
