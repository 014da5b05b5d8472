"""The table of logos with gradients, beside the same logos in flat colours."""

from __future__ import annotations

import colorsys
import math
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from .measure import ROOT, Bench, Rows, least_processor_time

_IMPORTS = 5  # in one timing, since a logo takes only a few hundredths of a second


def logos(bench: Bench) -> Rows:
    yield "Logo", "Import, ms", "In flat colours, ms", "Ratio", "Added vertices", "Images, kB"
    texts = {
        "The gallery's sunrise: 5 gradients": (ROOT / "examples" / "files" / "sunrise.svg").read_text(
            "utf-8"
        ),
        "A flower: 12 translucent petals on a radial gradient": _flower(3 if bench.quick else 12),
        "A grid of 3,000 discs, each with its own": _grid(bench.size(3000)),
    }
    for label, text in texts.items():
        count = 1 if bench.quick or label.startswith("A grid") else _IMPORTS
        (own, vertices, size), (flat, fewest, _) = bench.call(_time_both, text, count)
        times = f"{own * 1000:.0f}", f"{flat * 1000:.0f}", f"{own / flat:.1f}"
        yield label, *times, str(vertices - fewest), f"{size / 1000:.0f}"


def _flower(petals: int) -> str:
    body = _gradient("radial", 0, 0.6, 1) + '<circle cx="50" cy="50" r="48" fill="url(#g0)"/>'
    for k in range(1, petals + 1):
        turn = f"rotate({360 * k / petals} 50 50)"
        body += _gradient("linear", k, k / petals, 0.8)
        body += f'<ellipse cx="74" cy="50" rx="20" ry="9" transform="{turn}" fill="url(#g{k})"/>'
    return _page(body)


def _grid(discs: int) -> str:
    across = math.ceil(math.sqrt(discs))
    body, pitch = "", 100 / across
    for k in range(discs):
        x, y = ((each + 0.5) * pitch for each in divmod(k, across))
        body += _gradient(("linear", "radial")[k % 2], k, k * 0.618, 1)
        body += f'<circle cx="{x}" cy="{y}" r="{0.45 * pitch}" fill="url(#g{k})"/>'
    return _page(body)


def _gradient(kind: str, number: int, hue: float, opacity: float) -> str:
    stops = ""
    for offset in 0, 1:
        color = bytes(round(255 * each) for each in colorsys.hsv_to_rgb((hue + offset / 6) % 1, 0.8, 1)).hex()
        stops += f'<stop offset="{offset}" stop-color="#{color}" stop-opacity="{opacity}"/>'
    return f'<{kind}Gradient id="g{number}">{stops}</{kind}Gradient>'


def _page(body: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def _in_flat_colors(text: str) -> str:
    """Returns the file without its gradients, and with the first stop of each in its place."""
    first_stops = {}
    for name, stop in re.findall(r'Gradient id="(\w+)"[^>]*>\s*<stop([^>]*)/>', text):
        values = dict(re.findall(r'stop-(\w+)="([^"]*)"', stop))
        first_stops[name] = f"{values['color']}{round(255 * float(values.get('opacity', 1))):02x}"
    text = re.sub(r"<(\w+Gradient).*?</\1>", "", text, flags=re.DOTALL)
    return re.sub(r"url\(#(\w+)\)", lambda found: first_stops.get(found[1], found[0]), text)


def _time_both(text: str, count: int) -> list[tuple[float, int, int]]:
    """Returns the seconds, the vertices and the bytes of images of an import, with gradients and without."""
    found = []
    with TemporaryDirectory() as folder:
        for each in text, _in_flat_colors(text):
            (path := Path(folder, "logo.svg")).write_text(each, "utf-8")
            seconds = least_processor_time(partial(_import, path, count)) / count
            data: Any = bpy.data
            sizes = [image.packed_file.size for image in data.images]
            assert bool(sizes) == (each is text)
            found.append((seconds, len(data.meshes[0].vertices), sum(sizes)))
    return found


def _import(path: Path, count: int, _: object) -> None:
    importers: Any = bpy.ops.import_scene
    for _ in range(count):
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.images])
        assert importers.earclip_svg(filepath=str(path), thickness=0.05) == {"FINISHED"}
