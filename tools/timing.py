"""Time one fill on one set of shapes, in a process of its own so that its peak memory can be read."""

from __future__ import annotations

import cProfile
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon import filling, sources
from addon.core import batching
from addon.core.arrangement import labelling, noding
from addon.core.cdt import coarsen, restore
from addon.core.finish import batch, sheet, uvs
from addon.core.planes import patches
from tools import peers

RUNS, PATIENCE = 3, 4.0  # the best of three runs, or of fewer once they have taken four seconds
MOST_RINGS_EVALUATED = 10_000
PEER_TIMEOUT = 120

STAGES: dict[str, list[Any]] = {
    "read": [sources.read_objects],
    "planes": [patches.find_planes],
    "split": [noding.split_at_contacts],
    "label": [labelling.label_edges],
    "thin out": [coarsen.coarsen],
    "clip, flip": [restore.GrowingMesh.start, restore.GrowingMesh.restore],
    "finish": [uvs.lay_out, sheet.sheet, batch.split],
    "write": [filling.FillPlan.create],
}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, above Blender's own with an empty file
    meshes: list[peers.Triangles]
    stages: dict[str, float]  # shares of the time, when asked for


def time_in_blender(fill: str, shapes: list[Any], by_stage: bool = False, **options: Any) -> Timing:
    """One of `peers.FILLS` on shapes that have `rings` and a `fill_rule`. The options are Earclip's."""
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "job"
        job = fill, [shape.rings for shape in shapes], shapes[0].fill_rule, by_stage, options
        exchange.write_bytes(pickle.dumps(job))
        timeout = None if fill == "Earclip" else PEER_TIMEOUT
        command = [sys.executable, __file__, str(exchange)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=timeout)
        return Timing(*pickle.loads(exchange.read_bytes()))


def time_in_turns(small: list[Any], large: list[Any], **options: Any) -> tuple[Timing, Timing]:
    """Earclip's best time, with its highest peak, at each of two sizes.

    The sizes take turns, since slow work gets one run to a process and the machine's speed drifts.
    """
    turns = [
        [time_in_blender("Earclip", shapes, False, **options) for shapes in (small, large)]
        for _ in range(RUNS)
    ]
    before, after = (
        min(runs, key=lambda run: run.seconds)._replace(megabytes=max(run.megabytes for run in runs))
        for runs in zip(*turns, strict=True)
    )
    return before, after


def row(*cells: str) -> str:
    """A line of a Markdown table."""
    return "| " + " | ".join(cells) + " |"


def head(*titles: str) -> str:
    """The first two lines of a Markdown table that has names on the left and figures after them."""
    return f"\n{row(*titles)}\n|---|" + "---:|" * (len(titles) - 1)


def _measure(fill: str, shapes: list[Any], fill_rule: str, by_stage: bool, options: dict[str, Any]) -> Timing:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    idle = peak_megabytes()
    times: list[float] = []
    meshes: list[peers.Triangles] = []
    while len(times) < RUNS and sum(times) < PATIENCE:
        objects = scene_of(shapes)
        start = time.perf_counter()
        results = peers.FILLS[fill](objects, fill_rule, **options)
        times.append(time.perf_counter() - start)
        if not meshes:
            peak, meshes = peak_megabytes(), [peers.triangles_of(result) for result in results]
    return Timing(min(times), peak - idle, meshes, _stage_shares(shapes, fill_rule) if by_stage else {})


def scene_of(shapes: list[Any]) -> peers.Objects:
    """A curve object for each list of rings, in place of all that the file held."""
    data = bpy.data
    data.batch_remove([*data.objects, *data.curves, *data.meshes, *data.node_groups])
    objects = [peers.curve_object(rings) for rings in shapes]
    # Blender's own evaluation of a 2D curve is quadratic in its rings: minutes, before any fill starts.
    if max(map(len, shapes)) <= MOST_RINGS_EVALUATED:
        bpy.context.evaluated_depsgraph_get()
    return objects


def _stage_shares(shapes: list[Any], fill_rule: str) -> dict[str, float]:
    batching.THREADS = 1  # a profile follows one thread
    profile = cProfile.Profile()
    profile.runcall(peers.earclip_fill, scene_of(shapes), fill_rule)
    spent = {entry.code: entry.totaltime for entry in profile.getstats()}
    total = spent[peers.earclip_fill.__code__]
    shares = {
        name: sum(spent.get(step.__code__, 0) for step in steps) / total for name, steps in STAGES.items()
    }
    return shares | {"other": 1 - sum(shares.values())}


def peak_megabytes() -> float:
    # Linux only. getrusage is no use here: a new process starts with its parent's peak.
    status = Path("/proc/self/status")
    return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024 / 1e6 if status.exists() else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # a few counties are a single point
    exchange = Path(sys.argv[1])
    exchange.write_bytes(pickle.dumps(tuple(_measure(*pickle.loads(exchange.read_bytes())))))
    os._exit(0)  # the bpy module can crash on a normal exit
