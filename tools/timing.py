"""Time one fill on one set of shapes, in a process of its own so that its peak memory can be read."""

from __future__ import annotations

import cProfile
import os
import pickle
import re
import sys
import time
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon import filling, sources
from addon.core import arrange, coarsen, finish, noding, planes, restore
from tools import peers

RUNS, PATIENCE = 3, 4.0  # the best of three runs, or of fewer once they have taken four seconds
MOST_RINGS_EVALUATED = 10_000

STAGES: dict[str, list[Any]] = {
    "read": [sources.read_objects],
    "planes": [planes.find_planes],
    "split": [noding.split_at_contacts],
    "fill rule": [arrange.filled_boundary],
    "thin out": [coarsen.coarsen],
    "clip, flip": [restore.GrowingMesh.__init__, restore.GrowingMesh.restore],
    "finish": [finish.finish],
    "write": [filling.Batch.create],
}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, above Blender's own with an empty file
    meshes: list[peers.Triangles]
    stages: dict[str, float]  # shares of the time, when asked for


def measure(fill: str, shapes: list[Any], fill_rule: str, by_stage: bool) -> Timing:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    idle = _peak_megabytes()
    times: list[float] = []
    meshes: list[peers.Triangles] = []
    while len(times) < RUNS and sum(times) < PATIENCE:
        objects = _scene_of(shapes)
        start = time.perf_counter()
        results = peers.FILLS[fill](objects, fill_rule)
        times.append(time.perf_counter() - start)
        if not meshes:
            peak, meshes = _peak_megabytes(), [peers.triangles_of(result) for result in results]
    return Timing(min(times), peak - idle, meshes, _stage_shares(shapes, fill_rule) if by_stage else {})


def _scene_of(shapes: list[Any]) -> peers.Objects:
    data = bpy.data
    data.batch_remove([*data.objects, *data.curves, *data.meshes, *data.node_groups])
    objects = [peers.curve_object(rings) for rings in shapes]
    # Blender's own evaluation of a 2D curve is quadratic in its rings: minutes, before any fill starts.
    if max(map(len, shapes)) <= MOST_RINGS_EVALUATED:
        bpy.context.evaluated_depsgraph_get()
    return objects


def _stage_shares(shapes: list[Any], fill_rule: str) -> dict[str, float]:
    profile = cProfile.Profile()
    profile.runcall(peers.earclip_fill, _scene_of(shapes), fill_rule)
    spent = {entry.code: entry.totaltime for entry in profile.getstats()}
    total = spent[peers.earclip_fill.__code__]
    shares = {
        name: sum(spent.get(step.__code__, 0) for step in steps) / total for name, steps in STAGES.items()
    }
    return shares | {"other": 1 - sum(shares.values())}


def _peak_megabytes() -> float:
    # Linux only. getrusage is no use here: a new process starts with its parent's peak.
    status = Path("/proc/self/status")
    return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024 / 1e6 if status.exists() else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # a few counties are a single point
    exchange = Path(sys.argv[1])
    exchange.write_bytes(pickle.dumps(tuple(measure(*pickle.loads(exchange.read_bytes())))))
    os._exit(0)  # the bpy module can crash on a normal exit
