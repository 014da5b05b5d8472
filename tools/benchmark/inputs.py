"""Generated files for the readers and the command."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from ezdxf.filemanagement import new
from PIL import Image

STROKED = 'fill="none" stroke="black" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
_ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" {}>{}</svg>'
MILLIONS_OF_DASHES = _ICON.format(STROKED, '<circle cx="12" cy="12" r="9" stroke-dasharray="1e-6"/>').encode()
METRES_PER_DEGREE = (67_910, 111_277)
TOWN_CENTRE = (13.4, 52.5)
_PLANS = (
    np.array([0, 1, 1 + 1j, 1j]),
    np.array([0, 1, 1 + 0.5j, 0.5 + 0.5j, 0.5 + 1j, 1j]),
    np.array([0, 1, 1 + 1j, 0.7 + 1j, 0.7 + 0.4j, 0.3 + 0.4j, 0.3 + 1j, 1j]),
)


def write_plates(path: Path, entities: int) -> None:
    """Writes rounded plates with two holes, each of ten shuffled entities whose ends miss by a hair."""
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
    """Writes the centre lines of a floor of rooms, a line for each wall: all one network."""
    document, side = new(units=6), math.isqrt(entities // 2)
    for x, y in np.ndindex(side + 1, side + 1):
        for to_x, to_y in ((x + 1, y), (x, y + 1)):
            if max(to_x, to_y) <= side:
                document.modelspace().add_line((4 * x, 3 * y), (4 * to_x, 3 * to_y))
    document.saveas(path)


def write_town(path: Path, footprints: int) -> None:
    """Writes turned houses of three plans, each with a height of its own, half of them as text."""
    random, features = np.random.default_rng(0), []
    for index in range(footprints):
        place = complex(*divmod(index, math.isqrt(footprints))) * 30
        ring = place + (_PLANS[index % 3] - 0.5 - 0.5j) * random.uniform(8, 20) * 1j ** random.random()
        degrees = (np.c_[ring.real, ring.imag] / METRES_PER_DEGREE + TOWN_CENTRE).round(7).tolist()
        height = round(random.uniform(3, 60), 2)
        features.append(
            {
                "type": "Feature",
                "properties": {"name": f"House {index}", "height": f"{height} m" if index % 2 else height},
                "geometry": {"type": "Polygon", "coordinates": [[*degrees, degrees[0]]]},
            }
        )
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_town_with_roads(path: Path, footprints: int) -> None:
    """Writes the houses of `write_town` in blocks of four, with a road along each side of a block."""
    write_town(path, footprints)
    town, side = json.loads(path.read_text()), math.isqrt(footprints) + 1
    grid = np.mgrid[:side, :side].transpose(1, 2, 0) * 30.0 - 15
    grid += np.random.default_rng(0).uniform(-1, 1, grid.shape)
    grid = (grid / METRES_PER_DEGREE + TOWN_CENTRE).round(7)
    for street in (*grid[::2], *grid.transpose(1, 0, 2)[::2]):
        for first in range(0, side - 1, 2):
            line = {"type": "LineString", "coordinates": street[first : first + 3].tolist()}
            town["features"].append({"type": "Feature", "properties": {}, "geometry": line})
    path.write_text(json.dumps(town))


def write_sprite(path: Path, pixels: int) -> None:
    """Writes a toothed leaf with holes and a soft edge."""
    side = math.isqrt(pixels)
    y = np.linspace(-1, 1, side, dtype=np.float32)[:, None]
    x, angle = y.T, np.arctan2(y.T, y)
    depth = 0.62 + 0.3 * np.cos(7 * angle) + 0.02 * np.sin(140 * angle) - np.hypot(x, y)
    depth = np.minimum(depth, (0.97 - np.sin(20 * x) * np.sin(20 * y)) / 4)
    channels = np.broadcast_arrays(abs(x), 0.7 - depth / 2, abs(y), depth * side / 4)
    Image.fromarray(np.dstack([(each.clip(0, 1) * 255).astype(np.uint8) for each in channels])).save(path)


def icons(count: int, folder: Path | None, paint: str) -> list[bytes]:
    """Returns a sample of the folder's SVG files or, without one, icons of four random shapes."""
    random = np.random.default_rng(0)
    if folder:
        paths = sorted(folder.rglob("*.svg"))
        return [paths[index].read_bytes() for index in random.permutation(len(paths))[:count]]
    body = (
        '<rect x="2" y="2" width="{}" height="{}" rx="2"/><circle cx="{}" cy="{}" r="3"/>'
        '<path d="M{} {}L{} {} {} {}M4 {}Q{} {} 20 {}"/>'
    )
    numbers = random.uniform(5, 19, (count, 14)).round(2)
    return [_ICON.format(paint, body.format(*each)).encode() for each in numbers]
