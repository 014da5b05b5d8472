"""Make the pictures in docs/images anew.

The renders and the drawing:
    python tools/run.py python -m tools.pictures
The screenshots, with a Blender executable on a virtual screen:
    xvfb-run -s "-screen 0 1280x800x24" python tools/run.py python -m tools.pictures --window blender
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from subprocess import PIPE
from typing import Any

import bpy
from PIL import Image, ImageGrab

from earclip.api import fill
from examples import sign
from tools import stage_drawing
from tools.build import ROOT, build

IMAGES = ROOT / "docs" / "images"
WINDOW_SIZE = (1280, 800)
COLORS = {"Ink": sign.INK, "Paint": (0.25, 0.6, 1, 1), "Checker": (1, 0.3, 0.03, 1)}
OPTIONS: dict[str, dict[str, Any]] = {
    "Triangles": {},
    "Quads": {"faces": "QUADS"},
    "N-gons": {"faces": "NGONS"},
    "Max Edge": {"max_edge": 0.07},
    "Thickness, UVs": {"thickness": 0.2},
}


def render_options(picture: Path) -> None:
    """One letter under each of `OPTIONS`, with its real edges."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ink, paint, checker = (sign.plain(name, color) for name, color in COLORS.items())
    nodes, links = checker.node_tree.nodes, checker.node_tree.links
    squares, coordinates = nodes.new("ShaderNodeTexChecker"), nodes.new("ShaderNodeUVMap")
    squares.inputs["Scale"].default_value, squares.inputs["Color2"].default_value = 12, COLORS["Checker"]
    links.new(coordinates.outputs[0], squares.inputs["Vector"])
    links.new(squares.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])

    for position, (label, options) in enumerate(OPTIONS.items()):
        x = position - 2
        _text(label, 0.15, (x, -0.62, 0), ink)
        letter = _text("B", 1.5, (x - 0.03, -0.35, 0), checker if "thickness" in options else paint)
        letter.data.offset, letter.hide_render = 0.035, True
        (result,) = fill([letter], **options)
        if "thickness" not in options:
            _draw_edges(result, ink)
    scene: Any = bpy.context.scene
    sign.light_and_frame(scene)
    scene.render.filepath = str(picture)
    bpy.ops.render.render(write_still=True)


def _text(body: str, size: float, location: tuple[float, float, float], material: Any) -> Any:
    text: Any = bpy.data.curves.new(body, "FONT")
    text.body, text.size, text.align_x, text.resolution_u = body, size, "CENTER", 4
    text.materials.append(material)
    return sign.add_object(text, location)


def _draw_edges(obj: Any, material: Any) -> None:
    lines: Any = bpy.data.curves.new("Edges", "CURVE")
    lines.dimensions, lines.bevel_depth = "3D", 0.0025
    lines.materials.append(material)
    for edge in obj.data.edges:
        points = lines.splines.new("POLY").points
        points.add(1)
        for point, index in zip(points, edge.vertices, strict=True):
            point.co = obj.data.vertices[index].co.to_4d()
    sign.add_object(lines, obj.location)


def take_screenshots(blender: list[str], folder: Path) -> None:
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder)}
    install = [
        "--command",
        "extension",
        "install-file",
        "--repo=user_default",
        "--enable",
        str(build(folder)),
    ]
    drive = ["--enable-event-simulate", "--window-geometry", "0", "0", *map(str, WINDOW_SIZE)]
    drive += ["--python", str(ROOT / "tools" / "screenshots.py")]
    subprocess.run([*blender, *install], env=environment, check=True)
    with subprocess.Popen([*blender, *drive], env=environment, stdin=PIPE, stdout=PIPE, text=True) as window:
        for line in window.stdout or ():
            if line.startswith("capture "):
                ImageGrab.grab((0, 0, *WINDOW_SIZE)).save(folder / f"{line.split()[1]}.png")
                print(file=window.stdin, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--window", metavar="COMMAND", help="take the screenshots with this Blender instead")
    window = parser.parse_args().window
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if window:
            take_screenshots(shlex.split(window), folder)
        else:
            stage_drawing.main()
            sign.main(folder)
            (folder / "sign.png").rename(folder / "hero.png")
            render_options(folder / "options.png")
        for picture in folder.glob("*.png"):
            # A palette makes the files a third of the size.
            small = Image.open(picture).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
            small.save(IMAGES / picture.name, optimize=True)
            print(IMAGES / picture.name)


if __name__ == "__main__":
    main()
