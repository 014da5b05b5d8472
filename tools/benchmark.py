"""Time Earclip beside Blender's own fills and mapbox_earcut, and check every mesh that is timed.

    python tools/run.py python tools/benchmark.py [WORK ...] [--points N] [--stages] [--alone] [--unchecked]

Work is a generated outline, a set of real ones if the corpus is beside the project, "objects" (1,000
and 10,000 of them), "small" (50 points, in the core) or "live". Exits 1 if an Earclip mesh is wrong.
"""

from __future__ import annotations

import argparse
import pickle
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import mapbox_earcut
import numpy as np
import shapely

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon.core import triangulate
from tests import judge
from tools import benchmark_live
from tools.peers import Triangles
from tools.timing import STAGES, Timing
from tools.workloads import WORKLOADS, workload

CORPUS_SETS = ["land", "counties", "icons", "glyphs"]
EVERYTHING = [*CORPUS_SETS, *WORKLOADS, "objects", "small", "live"]
PEER_TIMEOUT = 120


def shape_sets(work: str, points: int) -> dict[str, list[judge.Shape]]:
    if work in WORKLOADS:
        return {work: [judge.Shape(work, workload(work, points))]}
    if work == "objects":
        washer = judge.Shape(work, workload("annulus", 32))
        return {f"{count:,} objects": [washer] * count for count in (1_000, 10_000)}
    return {work: shapes} if work in CORPUS_SETS and (shapes := judge.load(work)) else {}


def time_in_blender(fill: str, shapes: list[judge.Shape], by_stage: bool = False) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "job"
        exchange.write_bytes(
            pickle.dumps((fill, [shape.rings for shape in shapes], shapes[0].fill_rule, by_stage))
        )
        command = [sys.executable, str(Path(__file__).with_name("timing.py")), str(exchange)]
        timeout = None if fill == "Earclip" else PEER_TIMEOUT
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=timeout)
        return Timing(*pickle.loads(exchange.read_bytes()))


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
    verdicts = (
        judge.verdict(shape, *mesh) or (judge.non_delaunay_edges(*mesh) and "quality")
        for shape, mesh in zip(shapes, meshes, strict=True)
    )
    return [verdict for verdict in verdicts if verdict]


def peer_cell(peer: str, shapes: list[judge.Shape], ours: Timing) -> str:
    try:
        theirs = time_earcut(shapes) if peer == "earcut" else time_in_blender(peer, shapes)
    except subprocess.TimeoutExpired:
        return f"over {PEER_TIMEOUT} s"
    wrong = sum(fault.startswith("cover") for fault in faults_in(shapes, theirs.meshes))
    notes = [f"{theirs.megabytes:.0f} MB"] * bool(theirs.megabytes) + [f"{wrong:,} wrong"] * bool(wrong)
    return f"{ours.seconds / theirs.seconds:.2f}" + (f" ({', '.join(notes)})" if notes else "")


def compare(sets: dict[str, list[judge.Shape]], peers: list[str], by_stage: bool, checked: bool) -> bool:
    """Print the table. Returns whether every mesh of Earclip's was right, clean and Delaunay."""
    columns = [f"÷ {peer}" for peer in peers] + [*STAGES, "other"] * by_stage
    print(_row("Work", "Points", "Earclip, s", "Peak MB", *columns))
    print(_row("---", *["---:"] * (3 + len(columns))))
    all_right = True
    for name, shapes in sets.items():
        ours = time_in_blender("Earclip", shapes, by_stage)
        cells = [peer_cell(peer, shapes, ours) for peer in peers] + [
            f"{share:.0%}" for share in ours.stages.values()
        ]
        points = sum(len(ring) for shape in shapes for ring in shape.rings)
        print(_row(name, f"{points:,}", f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", *cells), flush=True)
        if checked and (faults := faults_in(shapes, ours.meshes)):
            print(f"{name}: {len(faults)} meshes of Earclip's are WRONG, first: {faults[0]}", file=sys.stderr)
            all_right = False
    return all_right


def time_small_ring() -> bool:
    shape = judge.Shape("small", workload("coast", 50))
    seconds = np.median(timeit.repeat(lambda: triangulate(shape.rings), number=1, repeat=200))
    print(f"\nA concave ring of 50 points, in the core: {seconds * 1e3:.2f} ms (median of 200)\n")
    result = triangulate(shape.rings)
    return not faults_in([shape], [(result.vertices, result.triangles)])


def _row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", nargs="*", help=", ".join(EVERYTHING))
    parser.add_argument("--points", type=int, default=100_000, help="in each generated outline")
    parser.add_argument("--stages", action="store_true", help="break Earclip's time down by stage")
    parser.add_argument("--alone", action="store_true", help="leave the other fills out")
    parser.add_argument("--unchecked", action="store_true", help="for outlines too large for GEOS to judge")
    args = parser.parse_args()
    if unknown := set(args.work) - set(EVERYTHING):
        parser.error(f"no such work: {', '.join(sorted(unknown))}")
    chosen = args.work or EVERYTHING
    sets = {name: shapes for work in chosen for name, shapes in shape_sets(work, args.points).items()}
    all_right = not sets or compare(
        sets, [] if args.alone else ["Delaunay", "default", "earcut"], args.stages, not args.unchecked
    )
    if "small" in chosen:
        all_right &= time_small_ring()
    if "live" in chosen:
        benchmark_live.main()
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
