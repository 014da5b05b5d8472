"""The tables of imported files, and of the command on a folder."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
import shapely
from ezdxf.filemanagement import readfile

from addon.api import fill
from tools.peers import triangles_of

from . import inputs
from .measure import ROOT, Bench, Rows, empty_scene, least_processor_time, peak_megabytes, scene_of, shadows

_HEIGHTS: dict[str, Any] = {"height_from": "height"}
_ROADS = {"line_width": 5, "thickness": 0.3}
_IMPORTS: dict[str, tuple[str, Any, int, dict[str, Any]]] = {  # format, writer, size, operator's properties
    "DXF: plates of 50,000 loose entities": ("dxf", inputs.write_plates, 50_000, {}),
    "DXF: rooms of 50,000 lines, as a slab": ("dxf", inputs.write_rooms, 50_000, {"thickness": 0.3}),
    "DXF: the same, as walls": ("dxf", inputs.write_rooms, 50_000, {"stroke": 0.2, "thickness": 2.5}),
    "GeoJSON: 10,000 footprints with heights": ("geojson", inputs.write_town, 10_000, _HEIGHTS),
    "GeoJSON: the same, an object each": (
        "geojson",
        inputs.write_town,
        10_000,
        _HEIGHTS | {"parts": "SHAPE"},
    ),
    "PNG: a leaf of 4096 by 4096 pixels": ("png", inputs.write_sprite, 4096**2, {}),
}


def readers(bench: Bench) -> Rows:
    yield "Input", "Import, s", "Least work, s", "Ratio", "Growth", "Peak MB"
    for label, (format, write, size, properties) in _IMPORTS.items():
        with TemporaryDirectory() as folder:
            write(whole := Path(folder, f"whole.{format}"), bench.size(size))
            write(tenth := Path(folder, f"tenth.{format}"), bench.size(size) // 10)
            small, own, peak, least = bench.call(time_import, tenth, whole, properties)
        yield label, f"{own:.2f}", f"{least:.2f}", f"{own / least:.1f}", f"{own / small:.1f}", f"{peak:.0f}"


def town(bench: Bench) -> Rows:
    yield "Input", "Import, s", "÷ buildings alone", "Peak MB"
    with TemporaryDirectory() as folder:
        inputs.write_town(alone := Path(folder, "alone.geojson"), bench.size(10_000))
        inputs.write_town_with_roads(whole := Path(folder, "whole.geojson"), bench.size(10_000))
        buildings, own, peak = bench.call(_time_imports, [alone, whole], _HEIGHTS | _ROADS)
    yield "10,000 footprints and 5,100 roads", f"{own:.2f}", f"{own / buildings:.1f}", f"{peak:.0f}"


def command(bench: Bench) -> Rows:
    yield "Input", "Seconds", "Peak MB"
    filled = inputs.icons(bench.size(1000), bench.filled, "")
    lines = inputs.icons(bench.size(1000), bench.lines, inputs.STROKED)
    few = lines[: max(len(lines) // 10, 1)]
    convert = partial(bench.call, _convert)  # a child's peak starts at its parent's, which other tables raise
    yield f"{len(filled):,} filled icons", *convert(filled)
    yield f"{len(lines):,} line icons", *convert(lines)
    yield f"{len(few):,} of the line icons", *convert(few)
    yield (
        "28 million dashes, refused under a 4 GB cap",
        *convert([inputs.MILLIONS_OF_DASHES], "dashes longer"),
    )


def _import(path: Path, properties: dict[str, Any], _: object = None) -> None:
    operator = getattr(bpy.ops.import_scene, f"earclip_{path.suffix[1:]}")
    assert operator(filepath=str(path), **properties) == {"FINISHED"}


def time_import(tenth: Path, whole: Path, properties: dict[str, Any]) -> list[float]:
    """Returns the seconds for each file, the peak in megabytes, and the seconds for the least work."""
    return [*_time_imports([tenth, whole], properties), _time_least_work(whole, properties)]


def _time_imports(paths: list[Path], properties: dict[str, Any]) -> list[float]:
    """Returns the seconds for each file, and then the peak in megabytes."""
    return [*(least_processor_time(partial(_import, path, properties)) for path in paths), peak_megabytes()]


def _time_least_work(path: Path, properties: dict[str, Any]) -> float:
    """Returns the seconds to load an image's pixels, or to parse a file and fill ready-made rings."""

    def load_pixels(_: object) -> None:
        image: Any = bpy.data.images.load(str(path))
        image.pixels.foreach_get(np.empty(len(image.pixels), np.float32))

    if path.suffix in (".png", ".jpeg"):
        return least_processor_time(load_pixels)
    parse: Any
    if path.suffix == ".dxf":
        empty_scene()
        _import(path, properties | {"thickness": 0})
        region = shapely.coverage_union_all(shadows(triangles_of(bpy.context.object)))
        rings = [np.array(ring.coords[:-1]) for ring in shapely.get_rings(shapely.get_parts(region))]
        parse, thickness = readfile, properties.get("thickness", 0)
    else:
        parse, thickness = lambda path: json.loads(path.read_bytes()), 10
        degrees = [np.array(each["geometry"]["coordinates"][0][:-1]) for each in parse(path)["features"]]
        rings = [(ring - inputs.TOWN_CENTRE) * inputs.METRES_PER_DEGREE for ring in degrees]
    shapes = [[ring] for ring in rings] if "parts" in properties else [rings]
    return least_processor_time(
        lambda curves: (parse(path), fill(curves, thickness=thickness)), partial(scene_of, shapes)
    )


def _convert(files: list[bytes], refusal: str = "") -> list[str]:
    """Returns the cells for one run of the command, which makes glb solids or else must refuse."""
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (4 << 30, 4 << 30)) if refusal else None
    with TemporaryDirectory() as folder, TemporaryDirectory() as meshes:
        for index, data in enumerate(files):
            Path(folder, f"{index}.svg").write_bytes(data)
        words = [sys.executable, "-m", "addon", folder, "-o", meshes, "--thickness", "0.05"]
        with subprocess.Popen(
            words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, preexec_fn=cap
        ) as process:
            messages = "".join(process.stdout or ())
            _, status, usage = os.wait4(process.pid, 0)
    assert bool(status) == bool(refusal) and refusal in messages, messages
    return [f"{usage.ru_utime + usage.ru_stime:.1f}", f"{usage.ru_maxrss * 1024 / 1e6:.0f}"]
