"""Turns a folder of SVG files into glb solids with the command, and compares them with resvg's pictures.

    python tools/compare_icons.py FOLDER [--worst worst.png] [--command "earclip"]

It needs NumPy, Pillow and resvg-py. The solids are read and drawn here, without Earclip or Blender.
"""

from __future__ import annotations

import argparse
import io
import json
import math
import shlex
import struct
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]

PIXELS = 512
THICKNESS = 0.05
COLOR_SLACK = 4 / 255
MOST_WRONG = 0.0001
"""The share of an icon's painted pixels that may differ."""
WORST_SHOWN = 8

_COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


@dataclass
class Solid:
    corners: Array  # (t, 3, 3), Z up
    colors: Array  # (t, 4) sRGB and alpha


def read_glb(path: Path) -> Solid:
    """The triangles of a file with one object at the origin."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def values(index: int, width: int) -> Array:
        accessor = gltf["accessors"][index]
        offset = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        flat = np.frombuffer(
            binary, _COMPONENTS[accessor["componentType"]], accessor["count"] * width, offset
        )
        return flat.reshape(-1, 3)

    corners, colors = [], []
    (mesh,) = gltf["meshes"]
    for primitive in mesh["primitives"]:
        points = values(primitive["attributes"]["POSITION"], 3)[:, [0, 2, 1]] * (1.0, -1.0, 1.0)
        corners.append(points[values(primitive["indices"], 1)])
        shader = gltf["materials"][primitive["material"]]["pbrMetallicRoughness"]
        color = np.array(shader.get("baseColorFactor", [1, 1, 1, 1]), np.float64)
        color[:3] = np.where(color < 0.0031308, color * 12.92, 1.055 * color ** (1 / 2.4) - 0.055)[:3]
        colors.append(np.tile(color, (len(corners[-1]), 1)))
    return Solid(np.concatenate(corners), np.concatenate(colors))


def is_watertight(solid: Solid) -> bool:
    """Each edge is run along equally often in both directions, and the volume is area times thickness."""
    _, vertex = np.unique(solid.corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    tails = vertex.reshape(-1, 3).astype(np.int64)
    heads = np.roll(tails, -1, axis=1)
    closed = np.array_equal(np.sort(tails << 32 | heads, axis=None), np.sort(heads << 32 | tails, axis=None))
    volume = np.linalg.det(solid.corners).sum() / 6
    area = _facing(solid.corners).clip(min=0).sum() / 2
    return bool(closed and np.isclose(volume, area * THICKNESS, rtol=1e-5, atol=0))


def _facing(corners: Array) -> Array:
    """Twice each triangle's area as seen from above; negative from behind."""
    areas: Array = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]
    return areas


def draw(solid: Solid, height: int, width: int) -> tuple[Array, Array]:
    """From above, a page of size 1 that starts at the origin: RGBA, and how many faces lie on each pixel."""
    picture, layers = np.zeros((height, width, 4)), np.zeros((height, width), np.int64)
    front = _facing(solid.corners) > 0
    # Shifted a little, so that no pixel's centre lies exactly on an edge.
    triangles = solid.corners[front, :, :2] * (1, -1) * max(height, width) - (0.500137, 0.500071)
    for triangle, color in zip(triangles, solid.colors[front], strict=True):
        left, top = np.maximum(np.ceil(triangle.min(axis=0)), 0).astype(int)
        right, bottom = np.minimum(np.floor(triangle.max(axis=0)) + 1, (width, height)).astype(int)
        if left >= right or top >= bottom:
            continue
        y, x = np.arange(top, bottom)[:, None], np.arange(left, right)
        inside = np.ones((len(y), len(x)), bool)
        for (ax, ay), (bx, by) in zip(triangle, triangle[[1, 2, 0]], strict=True):
            inside &= (bx - ax) * (y - ay) < (by - ay) * (x - ax)
        picture[top:bottom, left:right][inside] = color
        layers[top:bottom, left:right] += inside
    return picture, layers


def render(svg: Path, pixels: int = PIXELS) -> Array:
    """resvg's RGBA picture, whose longest side is at least `pixels`."""
    # Both sides must be whole pixels: resvg rounds a side up, and then paints past the page's edge.
    sides = _resvg(svg).size
    step = max(sides) // math.gcd(*sides)
    longest = math.ceil(pixels / step) * step
    picture: Array = np.asarray(_resvg(svg, width=longest, height=longest).convert("RGBA")) / 255
    return picture


def _resvg(svg: Path, **size: Any) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg_path=str(svg), dpi=96, skip_system_fonts=True, **size)
    return Image.open(io.BytesIO(bytes(png)))


def wrong_pixels(ours: Array, theirs: Array) -> Array:
    """Where the colours differ. resvg's edges are soft, so the pixels beside one are not judged."""
    ours, theirs = _premultiplied(ours), _premultiplied(theirs)
    wrong: Array = (abs(ours - theirs) > COLOR_SLACK).any(axis=2)
    y, x = wrong.nonzero()
    padded = np.pad(theirs, ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = np.array([padded[y + down, x + right] for down in range(3) for right in range(3)])
    wrong[y, x] = (around == theirs[y, x]).all(axis=(0, 2))
    return wrong


def _premultiplied(picture: Array) -> Array:
    return np.dstack([picture[..., :3] * picture[..., 3:], picture[..., 3]]).astype(np.float32)


def compare(svg: Path, solid: Solid, pixels: int = PIXELS) -> tuple[float, Array]:
    """The share of painted pixels that differ or lie under two faces, and a picture of both and those."""
    theirs = render(svg, pixels)
    ours, layers = draw(solid, *theirs.shape[:2])
    wrong = wrong_pixels(ours, theirs) | (layers > 1)
    marks = wrong[..., None] * np.array([1.0, 0.0, 0.0, 1.0])
    return int(wrong.sum()) / max(int(np.count_nonzero(theirs[..., 3])), 1), np.vstack([theirs, ours, marks])


def _save_sheet(reports: list[dict[str, Any]], path: Path) -> None:
    sheet = Image.new("RGBA", (PIXELS * len(reports), PIXELS * 3), "lightgrey")
    for column, report in enumerate(reports):
        _, pictures = compare(Path(report["input"]), read_glb(Path(report["output"])))
        image = Image.fromarray((pictures * 255).round().astype(np.uint8))
        image.thumbnail((PIXELS, PIXELS * 3))
        sheet.alpha_composite(image, (column * PIXELS, 0))
    sheet.save(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--command", default="earclip", help="how Earclip's command is started")
    parser.add_argument("--worst", type=Path, help="a PNG of the worst icons: resvg, Earclip, the difference")
    given = parser.parse_args()
    with TemporaryDirectory() as meshes:
        flags = ["--thickness", str(THICKNESS), "--bounds", "page", "--origin", "top-left", "--json"]
        started = time.perf_counter()
        command = [*shlex.split(given.command), given.folder, "-o", meshes, *flags]
        finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - started
        if not finished.stdout:
            return finished.returncode or 1
        reports = json.loads(finished.stdout)
        filled = [report for report in reports if report["ok"]]
        for report in filled:
            solid = read_glb(Path(report["output"]))
            report["watertight"] = is_watertight(solid)
            report["wrong"], _ = compare(Path(report["input"]), solid)
            report["unexplained"] = report["wrong"] > MOST_WRONG and not report["warnings"]
        filled.sort(key=lambda report: (report["watertight"], not report["unexplained"], -report["wrong"]))
        if given.worst and filled:
            _save_sheet(filled[:WORST_SHOWN], given.worst)

    matching = sum(report["wrong"] <= MOST_WRONG for report in filled)
    watertight = sum(report["watertight"] for report in filled)
    print(f"{len(reports)} files in {seconds:.0f} s")
    print(f"{len(filled)} filled, {watertight} watertight, {matching} match")
    print(f"{sum(report['unexplained'] for report in filled)} differ without a warning")
    for warning, files in Counter(warning for report in reports for warning in report["warnings"]).items():
        print(f"{files} warned: {warning}")
    for report in filled[:WORST_SHOWN]:
        print(f"{report['wrong']:.3%} wrong{'' if report['watertight'] else ', leaks'}: {report['input']}")
    return 0 if len(reports) == matching == watertight else 1


if __name__ == "__main__":
    sys.exit(main())
