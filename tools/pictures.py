"""Make the pictures in docs/images anew.

The renders and the drawing, or only the named ones:
    python tools/run.py python -m tools.pictures [NAME ...]
The screenshots, with a Blender executable on a virtual screen:
    xvfb-run -s "-screen 0 1280x880x24" python tools/run.py python -m tools.pictures --window blender
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from subprocess import PIPE
from typing import Any, cast

import bpy
from PIL import Image, ImageGrab

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))

import earclip
import studio
from earclip.api import fill
from tools import peers, stage_drawing
from tools.build import ROOT, build

IMAGES = ROOT / "docs" / "images"
WINDOW_SIZE, EXAMPLE_SIZE, GUTTER = (1280, 880), (660, 440), 4
TITLE_THICKNESS, TITLE_BEVEL = 0.14, 0.05
JOBS = ["keychain", "cookie_cutter", "line_icon", "badge", "walls", "town", "cutout", "banner"]
IN_README = ["logo", "emblem", "balloons", "mug", "keychain", "cookie_cutter", "town", "banner"]
METALS = ["title", "bevel", "frame", "quads", "balloons", "mug", "emblem"]
SHADED = ["bottle", "ball", "hills", "puffy_sticker", "logo"]
DITHERED = [*METALS, *SHADED, *JOBS, "jobs"]  # or their soft shadows would show bands
RENDERS = [*METALS, *SHADED, *JOBS, "name_plate", "leaf", "options"]
ANIMATIONS = {"animated_title": (560, 200), "waving_letters": (560, 140)}
EVERYTHING = [*RENDERS, *ANIMATIONS, "jobs", "stages"]
OPTIONS: dict[str, dict[str, Any]] = {
    "Triangles": {},
    "Quads": {"faces": "QUADS"},
    "N-gons": {"faces": "NGONS"},
    "Max Edge": {"max_edge": 0.07},
    "Thickness, UVs": {"thickness": 0.2},
}


def build_options() -> list[Any]:
    """One letter under each of `OPTIONS`, with its real edges."""
    ink, paint, checker = map(studio.material, (studio.INK, (0.25, 0.6, 1), studio.ORANGE))
    nodes, links = checker.node_tree.nodes, checker.node_tree.links
    squares, coordinates = nodes.new("ShaderNodeTexChecker"), nodes.new("ShaderNodeUVMap")
    squares.inputs["Scale"].default_value, squares.inputs["Color2"].default_value = 12, (*studio.ORANGE, 1)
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
    return [obj for obj in bpy.data.objects if not obj.hide_render]


def build_bevels() -> list[Any]:
    """One title under Blender's curve bevel and under Earclip's, of the same width."""
    gold, white = studio.metal(studio.GOLD), studio.material(studio.WHITE)
    theirs, ours = (_text("Regal", 1, (x, 0, 0), gold) for x in (-1.25, 1.25))
    for text, label in ((theirs, "Blender's curve bevel"), (ours, "Earclip, at the same width")):
        text.data.resolution_u = 12
        _text(label, 0.12, (text.location.x, -0.42, 0), white)
    (folded,) = peers.curve_bevel([theirs], TITLE_THICKNESS, TITLE_BEVEL)
    folded.location, theirs.hide_render = (theirs.location.x, 0, TITLE_THICKNESS / 2), True
    fill([ours], thickness=TITLE_THICKNESS, bevel=TITLE_BEVEL, hide_source=True)
    return [obj for obj in bpy.data.objects if not obj.hide_render]


def render(name: str, picture: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    if name == "options":
        studio.stage(build_options(), (1200, 340), tilt=24)
    elif name == "bevel":
        studio.stage(build_bevels(), (1400, 400), tilt=18)
    else:
        example = import_module(name)
        studio.stage(example.build(), EXAMPLE_SIZE, **getattr(example, "VIEW", {}))
    bpy.context.scene.render.filepath = str(picture)  # type: ignore[union-attr]
    bpy.ops.render.render(write_still=True)


def animate(name: str, folder: Path) -> None:
    """An example's frames as a GIF. They share one palette, so that only what moves is stored again."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    example, scene = import_module(name), cast(Any, bpy.context.scene)
    studio.stage(example.build(), ANIMATIONS[name], **example.VIEW)
    scene.camera.data.lens *= 0.92  # room for the letters to move
    scene.render.filepath, scene.render.dither_intensity = str(folder / "frame"), 0
    scene.render.use_persistent_data, scene.cycles.denoising_quality = True, "FAST"
    bpy.ops.render.render(animation=True)
    frames = [Image.open(path).convert("RGB") for path in sorted(folder.glob("*.png"))]
    palette = frames[len(frames) // 3].quantize(96, kmeans=2)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [60] * len(others) + [getattr(example, "PAUSE", 60)]
    first.save(IMAGES / f"{name}.gif", save_all=True, append_images=others, duration=durations, loop=0)
    print(IMAGES / f"{name}.gif")


def tile_jobs(picture: Path, folder: Path) -> None:
    """The README's jobs in two rows, each from `folder` if it was just rendered."""
    columns, (width, height) = len(IN_README) // 2, (side // 2 for side in EXAMPLE_SIZE)
    sheet = Image.new("RGB", (columns * (width + GUTTER) - GUTTER, 2 * height + GUTTER), "white")
    for position, name in enumerate(IN_README):
        row, column = divmod(position, columns)
        path = next(path for each in (folder, IMAGES) if (path := each / f"{name}.png").exists())
        tile = Image.open(path).convert("RGB").resize((width, height), Image.Resampling.LANCZOS)
        sheet.paste(tile, (column * (width + GUTTER), row * (height + GUTTER)))
    sheet.save(picture)


def _text(body: str, size: float, location: tuple[float, float, float], material: Any) -> Any:
    text: Any = bpy.data.curves.new(body, "FONT")
    text.body, text.size, text.align_x, text.resolution_u = body, size, "CENTER", 4
    text.materials.append(material)
    return studio.add_object(text, location)


def _draw_edges(obj: Any, material: Any) -> None:
    lines: Any = bpy.data.curves.new("Edges", "CURVE")
    lines.dimensions, lines.bevel_depth = "3D", 0.0025
    lines.materials.append(material)
    for edge in obj.data.edges:
        points = lines.splines.new("POLY").points
        points.add(1)
        for point, index in zip(points, edge.vertices, strict=True):
            point.co = obj.data.vertices[index].co.to_4d()
    studio.add_object(lines, obj.location)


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
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(EVERYTHING))
    parser.add_argument("--window", metavar="COMMAND", help="take the screenshots with this Blender instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if arguments.window:
            take_screenshots(shlex.split(arguments.window), folder)
        else:
            make(arguments.names or EVERYTHING, folder)
        for picture in folder.glob("*.png"):
            # A palette makes the files a third of the size.
            full = Image.open(picture).convert("RGB")
            method = (
                Image.Quantize.MEDIANCUT if picture.stem in METALS + SHADED else Image.Quantize.MAXCOVERAGE
            )
            small = full.quantize(256, method, kmeans=2)
            if picture.stem in DITHERED:
                small = full.quantize(palette=small)
            small.save(IMAGES / picture.name, optimize=True)
            print(IMAGES / picture.name)


def make(names: list[str], folder: Path) -> None:
    earclip.register()
    try:
        for name in names:
            if name == "stages":
                stage_drawing.main()
            elif name in ANIMATIONS:
                animate(name, folder / name)
            elif name == "jobs":
                tile_jobs(folder / "jobs.png", folder)
            else:
                render(name, folder / f"{name}.png")
    finally:
        earclip.unregister()


if __name__ == "__main__":
    main()
