"""Time Earclip beside Blender's own fills and mapbox_earcut, and check every mesh that is timed.

    python tools/run.py python tools/benchmark.py [WORK ...] [--points N] [--stages] [--alone]

Work is a generated outline, a set of real ones if the corpus is beside the project, "objects" (1,000
and 10,000 of them), "small" (50 points, in the core), "simplify", "growth" (100,000 against a million
points) or "live". Exits 1 if an Earclip mesh is wrong.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

import mapbox_earcut
import numpy as np
import shapely

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon.core import triangulate
from tests import judge
from tools import benchmark_live
from tools.peers import Triangles
from tools.timing import PEER_TIMEOUT, STAGES, Timing, head, row, time_in_blender, time_in_turns
from tools.workloads import WORKLOADS, workload

CORPUS_SETS = ["land", "counties", "icons", "glyphs"]
EVERYTHING = [*CORPUS_SETS, *WORKLOADS, "objects", "small", "simplify", "growth", "live"]
MOST_POINTS_FOR_GEOS = 500_000


def shape_sets(work: str, points: int) -> dict[str, list[judge.Shape]]:
    if work in WORKLOADS:
        return {work: [judge.Shape(work, workload(work, points))]}
    if work == "objects":
        washer = judge.Shape(work, workload("annulus", 32))
        return {f"{count:,} objects": [washer] * count for count in (1_000, 10_000)}
    return {work: shapes} if work in CORPUS_SETS and (shapes := judge.load(work)) else {}


def time_earcut(shapes: list[judge.Shape]) -> Timing:
    """Arrays in and out, on polygons whose crossings and holes GEOS has sorted out beforehand."""
    seconds, meshes = 0.0, []
    for shape in shapes:
        points, triangles = [np.zeros((0, 2))], [np.zeros(0, np.int64)]
        offset = 0
        for polygon in shapely.get_parts(shape.region):
            rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]
            xy, ends = np.vstack(rings), np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
            start = time.perf_counter()
            corners = mapbox_earcut.triangulate_float64(xy, ends)
            seconds += time.perf_counter() - start
            points.append(xy)
            triangles.append(corners.astype(np.int64) + offset)
            offset += len(xy)
        meshes.append((np.vstack(points), np.concatenate(triangles)))
    return Timing(seconds, 0, meshes, {})


def faults_in(shapes: list[judge.Shape], meshes: list[Triangles]) -> list[str]:
    faults = []
    for shape, mesh in zip(shapes, meshes, strict=True):
        is_huge = sum(map(len, shape.rings)) > MOST_POINTS_FOR_GEOS
        verdict = judge.verdict_without_geos if is_huge else judge.verdict
        faults.append(verdict(shape, *mesh) or (judge.non_delaunay_edges(*mesh) and "quality"))
    return [fault for fault in faults if fault]


def is_right(name: str, shapes: list[judge.Shape], ours: Timing) -> bool:
    if faults := faults_in(shapes, ours.meshes):
        print(f"{name}: {len(faults)} meshes of Earclip's are WRONG, first: {faults[0]}", file=sys.stderr)
    return not faults


def peer_cell(peer: str, shapes: list[judge.Shape], ours: Timing) -> str:
    try:
        theirs = time_earcut(shapes) if peer == "earcut" else time_in_blender(peer, shapes)
    except subprocess.TimeoutExpired:
        return f"over {PEER_TIMEOUT} s"
    wrong = sum(fault.startswith("cover") for fault in faults_in(shapes, theirs.meshes))
    notes = [f"{theirs.megabytes:.0f} MB"] * bool(theirs.megabytes) + [f"{wrong:,} wrong"] * bool(wrong)
    return f"{ours.seconds / theirs.seconds:.2f}" + (f" ({', '.join(notes)})" if notes else "")


def compare(sets: dict[str, list[judge.Shape]], peers: list[str], by_stage: bool) -> bool:
    """Print the table. Returns whether every mesh of Earclip's was right, clean and Delaunay."""
    columns = [f"÷ {peer}" for peer in peers] + [*STAGES, "other"] * by_stage
    print(head("Work", "Points", "Earclip, s", "Peak MB", *columns))
    all_right = True
    for name, shapes in sets.items():
        ours = time_in_blender("Earclip", shapes, by_stage)
        cells = [peer_cell(peer, shapes, ours) for peer in peers] + [
            f"{share:.0%}" for share in ours.stages.values()
        ]
        points = sum(len(ring) for shape in shapes for ring in shape.rings)
        print(row(name, f"{points:,}", f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", *cells), flush=True)
        all_right &= is_right(name, shapes, ours)
    return all_right


def time_growth() -> bool:
    print(head("Work", "100,000 points, s", "A million, s", "Growth", "Peak MB"))
    all_right = True
    for work in WORKLOADS:
        small, large = (shape_sets(work, points)[work] for points in (100_000, 1_000_000))
        before, after = time_in_turns(small, large)
        times = f"{before.seconds:.2f}", f"{after.seconds:.1f}", f"{after.seconds / before.seconds:.1f}"
        print(row(work, *times, f"{after.megabytes:.0f}"), flush=True)
        all_right &= is_right(work, large, after)
    return all_right


def time_simplify() -> None:
    rings = [ring.astype(np.float32) for ring in workload("coast", 100_000)]
    plain, simplified = (
        min(timeit.repeat(partial(triangulate, rings, simplify=tolerance), number=1, repeat=5))
        for tolerance in (0, 0.01)
    )
    print(f"The coast with simplify=0.01, in the core: {simplified / plain:.2f} times the plain fill")


def time_small_ring() -> bool:
    shape = judge.Shape("small", workload("coast", 50))
    seconds = np.median(timeit.repeat(lambda: triangulate(shape.rings), number=1, repeat=200))
    print(f"\nA concave ring of 50 points, in the core: {seconds * 1e3:.2f} ms (median of 200)\n")
    result = triangulate(shape.rings)
    return not faults_in([shape], [(result.vertices, result.triangles)])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", nargs="*", help=", ".join(EVERYTHING))
    parser.add_argument("--points", type=int, default=100_000, help="in each generated outline")
    parser.add_argument("--stages", action="store_true", help="break Earclip's time down by stage")
    parser.add_argument("--alone", action="store_true", help="leave the other fills out")
    args = parser.parse_args()
    if unknown := set(args.work) - set(EVERYTHING):
        parser.error(f"no such work: {', '.join(sorted(unknown))}")
    chosen = args.work or EVERYTHING
    sets = {name: shapes for work in chosen for name, shapes in shape_sets(work, args.points).items()}
    peers = [] if args.alone else ["Delaunay", "default", "earcut"]
    all_right = not sets or compare(sets, peers, args.stages)
    if "small" in chosen:
        all_right &= time_small_ring()
    if "simplify" in chosen:
        time_simplify()
    if "growth" in chosen:
        all_right &= time_growth()
    if "live" in chosen:
        benchmark_live.main()
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
