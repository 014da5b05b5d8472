"""Turns a folder of SVG files into glb solids with the command, and compares them with resvg's pictures.

    python tools/compare_icons.py FOLDER [--worst worst.png] [--command "earclip"]

It needs NumPy, Pillow and resvg-py. The solids are read and drawn here, without Earclip or Blender.
"""

from __future__ import annotations

import argparse
import io
import json
import re
import shlex
import struct
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import resvg_py
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]

PIXELS = 256
SAMPLES = 8  # across a pixel
CSS_INCH = 96  # pixels
THICKNESS = 0.05
COLOR_SLACK = 4 / 255
EDGE_SLACK = 0.3
MOST_WRONG = 0.002
"""The share of an icon's painted pixels that may differ."""
WORST_SHOWN = 8

_COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


class Texture(NamedTuple):
    """An image that some triangles show in place of their colours."""

    png: bytes
    triangles: Array  # (k,)
    uvs: Array  # (k, 3, 2), with V down


@dataclass
class Solid:
    corners: Array  # (t, 3, 3), Z up
    colors: Array  # (t, 4) sRGB and alpha
    textures: list[Texture] = field(default_factory=list)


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
        return flat.reshape(-1, 2 if width == 2 else 3)

    def image(texture: int) -> bytes:
        view = gltf["bufferViews"][gltf["images"][gltf["textures"][texture]["source"]]["bufferView"]]
        return binary[view["byteOffset"] :][: view["byteLength"]]

    corners: list[Array] = []
    colors, textures = [], []
    (mesh,) = gltf["meshes"]
    for primitive in mesh["primitives"]:
        points = values(primitive["attributes"]["POSITION"], 3)[:, [0, 2, 1]] * (1.0, -1.0, 1.0)
        triangles = values(primitive["indices"], 1)
        shader = gltf["materials"][primitive["material"]]["pbrMetallicRoughness"]
        if texture := shader.get("baseColorTexture"):
            uvs = values(primitive["attributes"]["TEXCOORD_0"], 2)[triangles]
            textures.append(
                Texture(image(texture["index"]), sum(map(len, corners)) + np.arange(len(uvs)), uvs)
            )
        corners.append(points[triangles])
        color = np.array(shader.get("baseColorFactor", [1, 1, 1, 1]), np.float64)
        color[:3] = np.where(color < 0.0031308, color * 12.92, 1.055 * color ** (1 / 2.4) - 0.055)[:3]
        colors.append(np.tile(color, (len(corners[-1]), 1)))
    return Solid(np.concatenate(corners), np.concatenate(colors), textures)


def is_watertight(solid: Solid) -> bool:
    """With equal points merged, each edge is run along once each way. The volume is area times thickness."""
    _, vertex = np.unique(solid.corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    tails = vertex.reshape(-1, 3).astype(np.int64)
    heads = np.roll(tails, -1, axis=1)
    forward, backward = np.unique(tails << 32 | heads), np.sort(heads << 32 | tails, axis=None)
    closed = np.array_equal(forward, backward) and (tails != heads).all()
    volume = np.linalg.det(solid.corners).sum() / 6
    area = _facing(solid.corners).clip(min=0).sum() / 2
    return bool(closed and np.isclose(volume, area * THICKNESS, rtol=1e-5, atol=0))


def _facing(corners: Array) -> Array:
    """Twice each triangle's area as seen from above; negative from behind."""
    areas: Array = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]
    return areas


def draw(solid: Solid, scale: float, height: int, width: int) -> tuple[Array, Array]:
    """From above, at `scale` pixels to a unit: RGBA bytes, and where a pixel lies under several faces."""
    front = _facing(solid.corners) > 0
    # Shifted a little, so that no pixel's centre lies exactly on an edge.
    tails = (solid.corners[front, :, :2] * (scale, -scale) - (0.500137, 0.500071)).astype(np.float64)
    heads = np.roll(tails, -1, axis=1).reshape(-1, 2)
    tails = tails.reshape(-1, 2)

    # An edge that runs down opens its triangle in each row that it crosses, and one that runs up closes it.
    is_down = heads[:, 1:] > tails[:, 1:]
    top, bottom = np.where(is_down, tails, heads), np.where(is_down, heads, tails)
    first, stop = (np.ceil(end[:, 1]).clip(0, height).astype(np.int64) for end in (top, bottom))
    edge = np.arange(len(top)).repeat(stop - first)
    row = np.arange(len(edge)) - ((stop - first).cumsum() - stop)[edge]
    run, rise = (bottom - top)[edge].T
    column = np.ceil(top[edge, 0] + (row - top[edge, 1]) * run / rise).clip(0, width).astype(np.int64)

    def summed(values: Array) -> Array:
        steps = np.bincount(row * (width + 1) + column, values, height * (width + 1))
        return steps.astype(np.int32).reshape(height, -1).cumsum(axis=1, dtype=np.int32)[:, :-1]

    sign = np.where(is_down[edge, 0], 1, -1)
    seen = summed(sign * (front.nonzero()[0][edge // 3] + 1)).clip(
        0, len(front)
    )  # each triangle's number + 1
    picture = (np.vstack([np.zeros(4), solid.colors]) * 255).round().astype(np.uint8).take(seen, axis=0)
    for texture in solid.textures:
        position = np.full(len(front) + 1, -1, np.int32)
        position[texture.triangles + 1] = np.arange(len(texture.triangles))
        rows, columns = (position[seen] >= 0).nonzero()
        points = np.column_stack([(columns + 0.5) / scale, (rows + 0.5) / -scale, np.ones(len(rows))])
        corners = solid.corners[texture.triangles] * (1, 1, 0) + (0, 0, 1)
        to_uv = np.linalg.pinv(corners) @ texture.uvs
        uvs = np.einsum("pk,pku->pu", points, to_uv[position[seen[rows, columns]]])
        picture[rows, columns] = texels_at(texture.png, uvs).round()
    return picture, summed(sign) > 1


def texels_at(png: bytes, uvs: Array) -> Array:
    """An image's RGBA, from 0 to 255, filtered at (n, 2) UVs whose V runs down. It does not repeat."""
    image = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
    last = np.array(image.shape[1::-1]) - 1
    at = (uvs * (last + 1) - 0.5).clip(0, last)
    (left, top), (right, bottom) = np.floor(at).astype(np.int64).T, np.ceil(at).astype(np.int64).T
    across, down = (at % 1).T[..., None]
    upper, lower = (image[row, left] * (1 - across) + image[row, right] * across for row in (top, bottom))
    texels: Array = upper * (1 - down) + lower * down
    return texels


def _resvg(svg: Path, zoom: float) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg_path=str(svg), dpi=96, skip_system_fonts=True, zoom=zoom)
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def _averaged(picture: Image.Image) -> Array:
    """Premultiplied RGBA, from 0 to 1."""
    return np.asarray(np.asarray(picture.convert("RGBa").reduce(SAMPLES)) / 255)


def wrong_pixels(ours: Array, theirs: Array) -> Array:
    """Where the colours differ by much, or by a little more than they change from pixel to pixel."""
    both = np.dstack([ours, theirs])
    padded = np.pad(both, ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = sliding_window_view(padded, both.shape[:2], axis=(0, 1)).transpose(0, 1, 3, 4, 2).copy()
    change = np.ptp(around, axis=(0, 1)).max(axis=2)
    wrong: Array = abs(ours - theirs).max(axis=2) > np.minimum(COLOR_SLACK + change, EDGE_SLACK)
    return wrong


def compare(
    svg: Path, solid: Solid, pixels: int = PIXELS, true_size: bool = False, inch: int = CSS_INCH
) -> tuple[float, Array]:
    """The share of painted pixels that differ or lie under two faces, and a picture of both and those.

    Both pictures are averaged down, so a missing hairline counts and a soft edge does not. The page's top
    left corner is at the solid's origin. Without `true_size`, in metres, the page must be whole pixels,
    and its longest side is 1.
    """
    side = max(_resvg(svg, 1).size)
    zoom = pixels * SAMPLES // side or pixels * SAMPLES / side
    page = _resvg(svg, zoom)
    width, height = (int(length - zoom) for length in page.size)  # resvg rounds the page to whole pixels
    picture, doubled = draw(solid, zoom * (inch / 0.0254 if true_size else side), height, width)
    ours, theirs = _averaged(Image.fromarray(picture)), _averaged(page.crop((0, 0, width, height)))
    wrong = wrong_pixels(ours, theirs)
    wrong[tuple(index // SAMPLES for index in doubled.nonzero())] = True
    marks = wrong[..., None] * np.array([1.0, 0.0, 0.0, 1.0])
    return int(wrong.sum()) / max(int(np.count_nonzero(theirs[..., 3])), 1), np.vstack([theirs, ours, marks])


def _compare_report(report: dict[str, Any], solid: Solid) -> tuple[float, Array]:
    """Returns `compare` for one of the command's reports, whose notes say if the file has its own inch."""
    inch = re.search(r"(\d+) pixels to the inch", " ".join(report["notes"]))
    return compare(Path(report["input"]), solid, true_size=True, inch=int(inch[1]) if inch else CSS_INCH)


def _save_sheet(reports: list[dict[str, Any]], path: Path) -> None:
    sheet = Image.new("RGB", (PIXELS * len(reports), PIXELS * 3), "white")
    for column, report in enumerate(reports):
        _, pictures = _compare_report(report, read_glb(Path(report["output"])))
        on_grey = pictures[..., :3] + 0.8 * (1 - pictures[..., 3:])
        sheet.paste(Image.fromarray((on_grey * 255).round().astype(np.uint8)), (column * PIXELS, 0))
    sheet.save(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--command", default="earclip", help="how Earclip's command is started")
    parser.add_argument("--worst", type=Path, help="a PNG of the worst icons: resvg, Earclip, the difference")
    given = parser.parse_args()
    with TemporaryDirectory() as meshes:
        flags = ["--thickness", str(THICKNESS), "--size", "keep", "--origin", "keep", "--json"]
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
            report["wrong"], _ = _compare_report(report, solid)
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
