"""What the tables share: their inputs, and the time and peak memory of work in a process of its own."""

from __future__ import annotations

import gc
import os
import pickle
import re
import subprocess
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, NoReturn, TypeVar

import bpy
import numpy as np
import shapely

import addon
from tests import judge
from tools import peers
from tools.workloads import WORKLOADS, workload

ROOT = Path(__file__).resolve().parents[2]
RUNS, PATIENCE = 3, 4.0  # the best of three runs, or of fewer once they have taken four seconds
PEER_TIMEOUT = 120  # seconds
_MOST_RINGS_EVALUATED = 10_000  # Blender's evaluation of a 2D curve is quadratic in its rings

Rows = Iterator[Sequence[str]]
Shapes = list[judge.Shape]
T = TypeVar("T")


class Timing(NamedTuple):
    """Holds what a fill took and made."""

    seconds: float
    megabytes: float  # at the peak, above Blender's own with an empty file
    meshes: list[peers.Triangles]


class Bench(NamedTuple):
    """Holds the command line's choices, and hands out inputs and processes to suit them."""

    quick: bool
    lines: Path | None = None
    filled: Path | None = None

    def size(self, full: int) -> int:
        """Returns how many points, objects or steps to use."""
        return max(full // 500, 3) if self.quick else full

    def shapes(self, work: str, points: int = 0) -> Shapes:
        """Returns a generated outline, or a set of real ones, which is empty without the corpus."""
        if self.quick:
            return [judge.Shape(work, workload(work if work in WORKLOADS else "sieve", 200))]
        return [judge.Shape(work, workload(work, points))] if work in WORKLOADS else judge.load(work)

    def sets(self, works: Sequence[str], points: int = 0) -> Iterator[tuple[str, Shapes]]:
        """Yields each work that is at hand, with those of its shapes that have an area."""
        for work in works:
            if shapes := [shape for shape in self.shapes(work, points) if shape.region.area]:
                yield work, shapes

    def call(self, function: Callable[..., T], *arguments: Any, timeout: float | None = None) -> T:
        """Returns the function's result from a process of its own, whose peak memory is then the work's."""
        if self.quick:
            return function(*arguments)
        with TemporaryDirectory() as folder:
            (exchange := Path(folder, "call")).write_bytes(pickle.dumps((function, arguments)))
            words = [
                sys.executable,
                "-c",
                f"import {__name__} as m; m.run_in_blender(m.answer)",
                str(exchange),
            ]
            subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.DEVNULL, timeout=timeout)
            result: T = pickle.loads(exchange.read_bytes())
        return result

    def fill(self, shapes: Shapes, by: str = "Earclip", **options: Any) -> Timing:
        """Returns the timing of one of `peers.FILLS`, from curve objects to mesh objects."""
        rings, timeout = [shape.rings for shape in shapes], None if by == "Earclip" else PEER_TIMEOUT
        runs = 1 if self.quick else RUNS
        return self.call(_time_fill, by, rings, shapes[0].fill_rule, options, runs, timeout=timeout)

    def fill_in_turns(self, small: Shapes, large: Shapes, **options: Any) -> list[Timing]:
        """Returns the best time and the highest peak at two sizes, which take turns as the machine drifts."""
        turns = [
            [self.fill(each, **options) for each in (small, large)] for _ in range(1 if self.quick else RUNS)
        ]
        return [
            min(runs, key=lambda run: run.seconds)._replace(megabytes=max(run.megabytes for run in runs))
            for runs in zip(*turns, strict=True)
        ]


def run_in_blender(work: Callable[[], None]) -> NoReturn:
    """Does the work with the add-on registered, then ends the process, which bpy may not survive itself."""
    warnings.simplefilter("ignore", UserWarning)  # a few counties are a single point
    addon.register()
    code = 0
    try:
        work()
    except SystemExit as stop:
        code = int(stop.code or 0)
    except Exception:
        traceback.print_exc()
        code = 1
    sys.stdout.flush()
    os._exit(code)


def answer() -> None:
    """Replaces the call in the file that the command line names by its result."""
    function, arguments = pickle.loads((exchange := Path(sys.argv[1])).read_bytes())
    exchange.write_bytes(pickle.dumps(function(*arguments)))


def empty_scene() -> Any:
    """Returns the scene of a new, empty file."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def scene_of(shapes: Sequence[Any]) -> peers.Objects:
    """Returns a curve object for each list of rings, in place of all that the file held."""
    data = bpy.data
    data.batch_remove([*data.objects, *data.curves, *data.meshes, *data.node_groups])
    objects = [peers.curve_object(rings) for rings in shapes]
    if max(map(len, shapes), default=0) <= _MOST_RINGS_EVALUATED:
        bpy.context.evaluated_depsgraph_get()
    return objects


def timed(work: Callable[..., T], *arguments: Any, **keywords: Any) -> tuple[T, float]:
    """Returns the work's result and the seconds that it took."""
    start = time.perf_counter()
    return work(*arguments, **keywords), time.perf_counter() - start


def least_processor_time(work: Callable[[Any], object], prepare: Callable[[], object] = empty_scene) -> float:
    """Returns the best of three runs of the work, each on what `prepare` gives."""
    times = []
    for _ in range(RUNS):
        prepared = prepare()
        gc.collect()  # ezdxf's documents hold cycles
        start = time.process_time()
        work(prepared)
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes() -> float:
    """Returns this process's peak memory. That of getrusage would start at its parent's."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def shadows(mesh: peers.Triangles) -> Any:
    """Returns the mesh's triangles as polygons in XY."""
    return shapely.polygons(mesh[0][:, :2].astype(float)[mesh[1]])


def typical_size(shapes: Shapes) -> float:
    """Returns the median of the shapes' longest sides."""
    return float(np.median([np.ptp(np.vstack(shape.rings), axis=0).max() for shape in shapes]))


def _time_fill(by: str, shapes: list[Any], fill_rule: str, options: dict[str, Any], runs: int) -> Timing:
    scene_of([])
    idle = peak_megabytes()
    times: list[float] = []
    while len(times) < runs and sum(times) < PATIENCE:
        results, seconds = timed(peers.FILLS[by], scene_of(shapes), fill_rule, **options)
        if not times:
            peak, meshes = peak_megabytes(), [peers.triangles_of(result) for result in results]
        times.append(seconds)
    return Timing(min(times), peak - idle, meshes)
