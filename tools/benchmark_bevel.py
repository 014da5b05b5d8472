"""Time bevels and roofs beside the plain fill and Blender's Bevel modifier, and count the shapes that fold.

    python tools/run.py python tools/benchmark_bevel.py [WORK ...] [--points N]

Work is "glyphs", "icons", a generated outline, "folds" or "live". Exits 1 if one of Earclip's solids folds.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import shapely

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import addon
from addon.api import fill
from tests import judge
from tools import peers
from tools.benchmark_offset import shapes_of, typical_size
from tools.timing import Timing, head, row, scene_of, time_in_blender
from tools.workloads import WORKLOADS

THICKNESS, NARROW, WIDE = 0.2, 0.01, 0.04  # shares of the size
DEFAULT_WORK = ["glyphs", "icons", "coast", "annulus", "folds", "live"]


def ours(job: str, shapes: list[judge.Shape]) -> Timing:
    size = typical_size(shapes)
    slopes = {"bevel": NARROW * size} if job == "bevel" else {"roof_pitch": 45}
    return time_in_blender("Earclip", shapes, False, thickness=THICKNESS * size, **slopes)


def modifier_seconds(shapes: list[judge.Shape]) -> float:
    size, objects = typical_size(shapes), scene_of([shape.rings for shape in shapes])
    solids = fill(objects, fill_rule=shapes[0].fill_rule, thickness=THICKNESS * size, faces="NGONS")
    bpy.context.evaluated_depsgraph_get()
    start = time.perf_counter()
    peers.bevel_modifier(solids, NARROW * size)
    return time.perf_counter() - start


def folds(mesh: peers.Triangles, area: float) -> bool:
    """Whether a solid over a region of this area covers 0.1% of its own silhouette more than once a side."""
    shadows = shapely.polygons(mesh[0][:, :2].astype(float)[mesh[1]])
    covered = (areas := shapely.area(shadows)).sum() / 2.002
    return bool(covered > area and covered > shapely.union_all(shadows[areas > 0]).area)


def print_times(works: list[str], points: int) -> bool:
    """Returns whether no solid folds."""
    print(head("Work", "Earclip, s", "÷ plain fill", "÷ Bevel modifier", "Growth", "Peak MB"))
    is_sound = True
    for work in works:
        if not (shapes := shapes_of(work, points)):
            continue
        plain = time_in_blender("Earclip", shapes).seconds
        for job in ("bevel", "roof"):
            timing, beside, growth = ours(job, shapes), "", ""
            is_sound &= not any(map(folds, timing.meshes, (shape.region.area for shape in shapes)))
            if work in WORKLOADS:
                growth = f"{timing.seconds / ours(job, shapes_of(work, points // 10)).seconds:.1f}"
            elif job == "bevel":
                beside = f"{timing.seconds / modifier_seconds(shapes):.2f}"
            times = f"{timing.seconds:.2f}", f"{timing.seconds / plain:.1f}", beside, growth
            print(row(f"{work}, {job}", *times, f"{timing.megabytes:.0f}"), flush=True)
    return is_sound


BEVELS: dict[str, Callable[[peers.Objects, float], peers.Objects]] = {
    "Earclip": lambda curves, size: fill(curves, thickness=THICKNESS * size, bevel=WIDE * size),
    "Curve bevel": lambda curves, size: peers.curve_bevel(curves, THICKNESS * size, WIDE * size),
    "Bevel modifier": lambda curves, size: peers.bevel_modifier(
        fill(curves, thickness=THICKNESS * size, faces="NGONS"), WIDE * size
    ),
}


def print_folds() -> bool:
    """Each tool gets clean rims, so that overlapping strokes count against none. False if ours folds."""
    print(head("Shapes that fold", "Of", *BEVELS))
    is_sound = True
    for work in ("glyphs", "icons"):
        shapes, counts = shapes_of(work, 0)[::10], dict.fromkeys(BEVELS, 0)
        for shape in shapes:
            rims = [np.array(ring.coords[:-1]) for ring in shapely.get_rings(shapely.get_parts(shape.region))]
            for name, bevel in BEVELS.items():
                (solid,) = bevel(scene_of([rims]), typical_size([shape]))
                counts[name] += folds(peers.triangles_of(solid), shape.region.area)
        print(row(work, str(len(shapes)), *map(str, counts.values())), flush=True)
        is_sound &= not counts["Earclip"]
    return is_sound


def rebuild_seconds(bevel: float) -> float:
    """The median CPU time of a step while a live title's thickness is dragged."""
    scene_of([[np.eye(3, 2)]])
    bpy.ops.object.text_add()
    text: Any = bpy.context.object
    text.data.body = "Bevelworks"
    title: Any = fill([text], live=True, thickness=0.15, bevel=bevel)[0]
    times = []
    for _ in range(40):
        start = time.process_time()
        title.earclip.thickness += 0.001
        bpy.context.evaluated_depsgraph_get()
        times.append(time.process_time() - start)
    if not np.isclose(title.dimensions.z, title.earclip.thickness):
        raise AssertionError("the live title did not follow its settings")
    return statistics.median(times)


def print_live() -> None:
    print(head("Live title, bevel", "ms", "÷ no bevel"))
    addon.register()
    try:
        plain = rebuild_seconds(0)
        for bevel in (0.01, 0.025, 0.06):
            seconds = rebuild_seconds(bevel)
            print(row(str(bevel), f"{seconds * 1e3:.0f}", f"{seconds / plain:.1f}"))
    finally:
        addon.unregister()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", nargs="*", default=DEFAULT_WORK)
    parser.add_argument("--points", type=int, default=50_000, help="in each generated outline")
    args = parser.parse_args()
    is_sound = print_times([work for work in args.work if work not in ("folds", "live")], args.points)
    if "folds" in args.work:
        is_sound &= print_folds()
    if "live" in args.work:
        print_live()
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
