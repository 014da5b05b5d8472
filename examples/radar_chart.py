"""Build an animated radar chart, save it and render its frames.

python tools/run.py python examples/radar_chart.py --output out/radar
"""

import argparse
from pathlib import Path
from typing import Any

import bpy

from earclip.api import radar_chart  # in an installed extension: bl_ext.user_default.earclip.api

SKILLS = ["Speed", "Power", "Range", "Armour", "Stealth", "Luck"]
LEVELS = [
    [0, 0, 0, 0, 0, 0],
    [90, 55, 70, 0, 85, 40],
    [45, 100, 60, 90, 25, 75],
]


def glowing(name: str, colour: tuple[float, float, float]) -> Any:
    material: Any = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    material.diffuse_color = (*colour, 1)
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (0, 0, 0, 1)
    shader.inputs["Emission Color"].default_value = (*colour, 1)
    shader.inputs["Emission Strength"].default_value = 1
    return material


def build_chart(frames: int) -> None:
    chart = radar_chart(LEVELS[0], labels=SKILLS, grid=4, maximum=100, radius=1)
    for step, values in enumerate(LEVELS):
        frame = 1 + round(step * (frames - 1) / (len(LEVELS) - 1))
        for axis, value in zip(chart.earclip.axes, values, strict=True):
            axis.value = value
            axis.keyframe_insert("value", frame=frame)

    chart.data.materials.append(glowing("Chart", (0.9, 0.25, 0.02)))
    ink = glowing("Ink", (0.8, 0.8, 0.8))
    for guide in chart.children:
        guide.data.materials.append(ink)


def set_up_render(scene: Any, frames: int, size: int) -> None:
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location.z = 5
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 3
    scene.world = bpy.data.worlds.new("World")
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"  # needs no display
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 8, 0, False
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.frame_end = frames


def main() -> None:
    parser = argparse.ArgumentParser(description="Build and render an animated radar chart.")
    parser.add_argument("--output", type=Path, default=Path("out/radar"), help="the folder to write to")
    parser.add_argument("--frames", type=int, default=48, help="the length of the animation")
    parser.add_argument("--size", type=int, default=480, help="the width and height in pixels")
    arguments = parser.parse_args()

    bpy.ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    build_chart(arguments.frames)
    set_up_render(scene, arguments.frames, arguments.size)
    arguments.output.mkdir(parents=True, exist_ok=True)
    scene.render.filepath = "//frame"
    bpy.ops.wm.save_as_mainfile(filepath=str(arguments.output.resolve() / "radar_chart.blend"))
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    main()
