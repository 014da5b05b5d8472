"""What DXF plans, GeoJSON maps and PNG sprites cost, beside the least that any reader must do. Linux only.

python tools/run.py python -m tools.benchmark_readers [dxf] [geojson] [png]

A plan or a map is held against parsing its file and filling the same rings, and a sprite against loading
its pixels. Each case runs in a process of its own, and the times are processor time, the best of three.
"""

from __future__ import annotations

import gc
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
import numpy as np
from ezdxf.filemanagement import new, readfile

from addon.core.base.arrays import Floats
from addon.core.model.options import Options
from addon.core.model.outline import Fill, Outline
from addon.core.pipeline import fill_outlines, find_filled_rims
from addon.formats.fill import Artwork
from addon.formats.png.chunks import encode_png
from addon.formats.table import format_of
from addon.importing import Importer
from addon.scene.artwork import add_objects, host_of
from addon.scene.objects import new_mesh_objects
from tools.timing import peak_megabytes

ENTITIES, FOOTPRINTS, PIXELS = 50_000, 10_000, 4096**2
MOST_GROWTH, MOST_MEGABYTES = 15, 2000
_METRES_PER_DEGREE = (67_910, 111_277)
_PLANS = (
    np.array([0, 1, 1 + 1j, 1j]),
    np.array([0, 1, 1 + 0.5j, 0.5 + 0.5j, 0.5 + 1j, 1j]),
    np.array([0, 1, 1 + 1j, 0.7 + 1j, 0.7 + 0.4j, 0.3 + 0.4j, 0.3 + 1j, 1j]),
)


def write_plates(path: Path, entities: int) -> None:
    """Rounded plates with two holes, of ten loose entities each, shuffled, whose ends miss by a hair."""
    document, random = new(units=4), np.random.default_rng(0)
    space = document.modelspace()
    steps: list[Callable[[], object]] = []
    for index in range(entities // 10):
        middle = complex(*divmod(index, math.isqrt(entities // 10))) * 50
        for side in range(4):
            ends = middle + np.array([20 - 15j, 20 + 15j]) * 1j**side + random.normal(0, 1e-4, 2)
            corner = middle + (15 + 15j) * 1j**side
            steps.append(partial(space.add_line, *[(end.real, end.imag) for end in ends]))
            steps.append(partial(space.add_arc, (corner.real, corner.imag), 5, 90 * side, 90 * side + 90))
        steps += [partial(space.add_circle, (middle.real + x, middle.imag), 4) for x in (-9, 9)]
    for index in random.permutation(len(steps)):
        steps[index]()
    document.saveas(path)


def write_rooms(path: Path, entities: int) -> None:
    """The centre lines of a floor of rooms, a line for each wall: all one network."""
    document, side = new(units=6), math.isqrt(entities // 2)
    for x, y in np.ndindex(side + 1, side + 1):
        for to_x, to_y in ((x + 1, y), (x, y + 1)):
            if max(to_x, to_y) <= side:
                document.modelspace().add_line((4 * x, 3 * y), (4 * to_x, 3 * to_y))
    document.saveas(path)


def write_town(path: Path, footprints: int) -> None:
    """Turned houses of three plans, each with a height of its own, half of them as text."""
    random, features = np.random.default_rng(0), []
    for index in range(footprints):
        place = complex(*divmod(index, math.isqrt(footprints))) * 30
        ring = place + (_PLANS[index % 3] - 0.5 - 0.5j) * random.uniform(8, 20) * 1j ** random.random()
        degrees = (np.c_[ring.real, ring.imag] / _METRES_PER_DEGREE + (13.4, 52.5)).round(7).tolist()
        height = round(random.uniform(3, 60), 2)
        features.append(
            {
                "type": "Feature",
                "properties": {"name": f"House {index}", "height": f"{height} m" if index % 2 else height},
                "geometry": {"type": "Polygon", "coordinates": [[*degrees, degrees[0]]]},
            }
        )
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_sprite(path: Path, pixels: int) -> None:
    """A toothed leaf with holes and a soft edge."""
    side = math.isqrt(pixels)
    y = np.linspace(-1, 1, side, dtype=np.float32)[:, None]
    x, angle = y.T, np.arctan2(y.T, y)
    depth = 0.62 + 0.3 * np.cos(7 * angle) + 0.02 * np.sin(140 * angle) - np.hypot(x, y)
    depth = np.minimum(depth, (0.97 - np.sin(20 * x) * np.sin(20 * y)) / 4)
    channels = np.broadcast_arrays(abs(x), 0.7 - depth / 2, abs(y), depth * side / 4)
    path.write_bytes(encode_png(np.dstack([(each.clip(0, 1) * 255).astype(np.uint8) for each in channels])))


class Case(NamedTuple):
    label: str
    format: str
    write: Callable[[Path, int], None]
    size: int
    limit: int  # times the least work
    options: Options = Options()
    settings: dict[str, Any] = {}  # noqa: RUF012


def filled(case: Case, path: Path, options: Options) -> Artwork:
    format: Any = format_of(path)
    scene: Any = bpy.context.scene
    return Importer(options, case.settings, host_of(scene)).fill(path, format)


def import_file(case: Case, path: Path) -> None:
    scene: Any = bpy.context.scene
    add_objects([(path.stem, filled(case, path, case.options))], scene.collection)


def least_work(case: Case, path: Path) -> Callable[[], None]:
    if case.format == "png":
        return partial(load_pixels, path)
    if case.format == "geojson":
        return partial(parse_and_fill_map, path, apart="parts" in case.settings)
    fill = filled(case, path, replace(case.options, thickness=0)).parts[0].fill
    (rims,) = find_filled_rims([Outline(fill.vertices[fill.corners], fill.face_starts, fill_rule="NONZERO")])
    return partial(parse_and_fill_plan, path, [rim[:, :2] for rim in rims], case.options.thickness)


def parse_and_fill_plan(path: Path, rings: list[Floats], thickness: float) -> None:
    """The rings are given: nothing is flattened, joined or stroked."""
    readfile(path)
    add_fills([Outline(np.concatenate(rings, dtype=np.float32), np.cumsum([0, *map(len, rings)]))], thickness)


def parse_and_fill_map(path: Path, apart: bool) -> None:
    """The same rings into as many objects, but all of one height, and without names or properties."""
    rings = [each["geometry"]["coordinates"][0][:-1] for each in json.loads(path.read_bytes())["features"]]
    starts = np.cumsum([0, *map(len, rings)])
    points = ((np.concatenate(rings) - (13.4, 52.5)) * _METRES_PER_DEGREE).astype(np.float32)
    if apart:
        add_fills([Outline(ring, np.array([0, len(ring)])) for ring in np.split(points, starts[1:-1])], 10)
    else:
        add_fills([Outline(points, starts, fill_rule="NONZERO")], 10)


def add_fills(outlines: list[Outline], thickness: float) -> None:
    fills = [fill for fill in fill_outlines(outlines, Options(thickness=thickness)) if isinstance(fill, Fill)]
    assert len(fills) == len(outlines)
    scene: Any = bpy.context.scene
    for obj in new_mesh_objects([str(number) for number in range(len(fills))], [[]] * len(fills), fills):
        scene.collection.objects.link(obj)


def load_pixels(path: Path) -> None:
    image: Any = bpy.data.images.load(str(path))
    image.pixels.foreach_get(np.empty(len(image.pixels), np.float32))


def seconds(work: Callable[[], None]) -> float:
    times = []
    for _ in range(3):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        gc.collect()  # ezdxf's documents hold cycles
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(case: Case, path: Path, tenth: Path) -> tuple[float, float, float, float]:
    """Seconds for the import, for the least work and for a tenth of the size, and the peak in megabytes."""
    small, own = (seconds(partial(import_file, case, each)) for each in (tenth, path))
    peak = peak_megabytes()
    return own, seconds(least_work(case, path)), small, peak


_HEIGHTS = {"height_from": "height"}
CASES = (
    Case(f"plates of {ENTITIES:,} loose entities", "dxf", write_plates, ENTITIES, 3),
    Case(f"rooms of {ENTITIES:,} lines, as a slab", "dxf", write_rooms, ENTITIES, 3, Options(thickness=0.3)),
    Case("the same, as walls", "dxf", write_rooms, ENTITIES, 3, Options(stroke=0.2, thickness=2.5)),
    Case(f"{FOOTPRINTS:,} footprints with heights", "geojson", write_town, FOOTPRINTS, 3, settings=_HEIGHTS),
    Case(
        "the same, an object each",
        "geojson",
        write_town,
        FOOTPRINTS,
        3,
        settings=_HEIGHTS | {"parts": "SHAPE"},
    ),
    Case("a sprite of 4096 x 4096", "png", write_sprite, PIXELS, 5),
)


def main(folder: Path, formats: list[str]) -> int:
    print("| input | import | least work | ratio | limit | against a tenth of the size | peak memory |")
    print("|---" * 7 + "|")
    missed = False
    for case in (case for case in CASES if case.format in formats or not formats):
        path, tenth = folder / f"whole.{case.format}", folder / f"tenth.{case.format}"
        case.write(path, case.size)
        case.write(tenth, case.size // 10)
        command = [
            sys.executable,
            "-m",
            "tools.benchmark_readers",
            str(CASES.index(case)),
            str(path),
            str(tenth),
        ]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        own, least, small, peak = json.loads(printed.splitlines()[-1])
        print(
            f"| {case.label} | {own:.2f} s | {least:.2f} s | {own / least:.1f} | {case.limit} "
            f"| {own / small:.1f} times | {peak:.0f} MB |",
            flush=True,
        )
        missed |= own > case.limit * least or own > MOST_GROWTH * small or peak > MOST_MEGABYTES
    return int(missed)


if __name__ == "__main__":
    code = 0
    if sys.argv[1:] and sys.argv[1].isdigit():  # one case, started by `main`
        print(json.dumps(measure(CASES[int(sys.argv[1])], *map(Path, sys.argv[2:]))), flush=True)
    else:
        with TemporaryDirectory() as scratch:
            code = main(Path(scratch), sys.argv[1:])
    os._exit(code)  # the bpy module can crash on a normal exit
