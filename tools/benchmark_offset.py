"""Time offsets and strokes beside the plain fill and GEOS's buffer, and check their area against it.

    python tools/run.py python tools/benchmark_offset.py [WORK ...] [--points N]

Work is "glyphs", "icons" or a generated outline. Exits 1 if an area is off by more than 1%.
"""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import shapely

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests import judge
from tools.peers import Triangles
from tools.timing import Timing, head, row, time_in_blender
from tools.workloads import WORKLOADS, workload

JOBS = {"offset": 0.04, "stroke": 0.05}  # shares of the typical shape's size
DEFAULT_WORK = ["glyphs", "icons", "coast", "annulus", "sieve"]


def shapes_of(work: str, points: int) -> list[judge.Shape]:
    if work in WORKLOADS:
        return [judge.Shape(work, workload(work, points))]
    return [shape for shape in judge.load(work) if shape.region.area]


def typical_size(shapes: list[judge.Shape]) -> float:
    return float(np.median([np.ptp(np.vstack(shape.rings), axis=0).max() for shape in shapes]))


def length_for(job: str, shapes: list[judge.Shape]) -> float:
    return JOBS[job] * typical_size(shapes)


def ours(job: str, shapes: list[judge.Shape]) -> Timing:
    return time_in_blender("Earclip", shapes, False, join="ROUND", **{job: length_for(job, shapes)})


def buffered(job: str, shapes: list[judge.Shape]) -> tuple[list[float], float]:
    """The areas of GEOS's buffers, and the seconds that they took."""
    regions, length = np.array([shape.region for shape in shapes]), length_for(job, shapes)
    source, reach = (regions, length) if job == "offset" else (shapely.boundary(regions), length / 2)
    start = time.perf_counter()
    buffers = shapely.buffer(source, reach, quad_segs=12)
    return shapely.area(buffers).tolist(), time.perf_counter() - start


def area_of(mesh: Triangles) -> float:
    return float(shapely.area(shapely.polygons(mesh[0][:, :2].astype(float)[mesh[1]])).sum())


def compare(work: str, points: int) -> bool:
    """Print a row per job. Returns whether every area agrees with GEOS's."""
    if not (shapes := shapes_of(work, points)):
        return True
    plain, all_right = time_in_blender("Earclip", shapes), True
    for job in JOBS:
        timing, (areas, theirs) = ours(job, shapes), buffered(job, shapes)
        if not np.allclose([area_of(mesh) for mesh in timing.meshes], areas, rtol=0.01):
            print(f"{work}: the area of an Earclip {job} is WRONG", file=sys.stderr)
            all_right = False
        seconds, megabytes, growth = timing.seconds, timing.megabytes, ""
        if work in WORKLOADS:
            growth = f"{seconds / ours(job, shapes_of(work, points // 10)).seconds:.1f}"
        times = f"{seconds:.2f}", f"{seconds / plain.seconds:.1f}", f"{seconds / theirs:.2f}", growth
        memory = f"{megabytes:.0f}", f"{megabytes / plain.megabytes:.1f}"
        print(row(f"{work}, {job}", *times, *memory), flush=True)
    return all_right


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", nargs="*", default=DEFAULT_WORK)
    parser.add_argument("--points", type=int, default=50_000, help="in each generated outline")
    args = parser.parse_args()
    print(head("Work", "Earclip, s", "÷ plain fill", "÷ GEOS", "Growth", "Peak MB", "÷ plain fill's"))
    verdicts = [compare(work, args.points) for work in args.work]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
