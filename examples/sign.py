"""Fill a cog and a word into solids, then save sign.blend and sign.png.

Run it as `python tools/run.py example [FOLDER]`, or with any Python that has `earclip[bpy]`.
"""

from __future__ import annotations

import math
import sys
from pathlib import Path
from typing import Any

import bpy

from earclip.api import fill

Color = tuple[float, float, float, float]
INK: Color = (0.012, 0.016, 0.03, 1)


def cog() -> Any:
    """A curve of overlapping rings: a disc, twelve teeth across its rim, and holes that run the other way."""
    curve = bpy.data.curves.new("Cog", "CURVE")
    add_circle(curve, 0j, 0.5)
    add_circle(curve, 0j, 0.12, hole=True)
    for tooth in range(12):
        turn = 1j ** (tooth / 3)
        spline: Any = curve.splines.new("POLY")
        spline.points.add(3)
        spline.use_cyclic_u = True
        for point, corner in zip(
            spline.points, (0.46 - 0.08j, 0.63 - 0.04j, 0.63 + 0.04j, 0.46 + 0.08j), strict=True
        ):
            point.co = ((corner * turn).real, (corner * turn).imag, 0, 1)
        if tooth % 2:
            add_circle(curve, 0.3 * turn, 0.085, hole=True)
    curve.materials.append(wired("Orange", (1, 0.3, 0.03, 1)))
    return add_object(curve, (-1.72, 0, 0))


def word() -> Any:
    text: Any = bpy.data.curves.new("Word", "FONT")
    text.body, text.size, text.resolution_u = "Earclip", 1.15, 4
    text.offset, text.space_character = 0.018, 1.06
    text.materials.append(wired("Blue", (0.1, 0.5, 1, 1)))
    return add_object(text, (-0.98, -0.32, 0))


def add_circle(curve: Any, centre: complex, radius: float, hole: bool = False) -> None:
    spline = curve.splines.new("BEZIER")
    spline.bezier_points.add(3)
    spline.use_cyclic_u, spline.resolution_u = True, 4 if hole else 12
    for quarter, point in enumerate(spline.bezier_points):
        place = centre + radius * (-1j if hole else 1j) ** quarter
        point.co = (place.real, place.imag, 0)
        point.handle_left_type = point.handle_right_type = "AUTO"


def add_object(data: Any, location: tuple[float, float, float]) -> Any:
    obj = bpy.data.objects.new(data.name, data)
    obj.location = location
    bpy.context.collection.objects.link(obj)  # type: ignore[union-attr]
    return obj


def plain(name: str, color: Color) -> Any:
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color = color
    if not material.node_tree:  # before Blender 5
        material.use_nodes = True
    surface = material.node_tree.nodes["Principled BSDF"].inputs
    surface["Base Color"].default_value, surface["Specular IOR Level"].default_value = color, 0.1
    return material


def wired(name: str, color: Color) -> Any:
    """A material that draws the mesh's triangles."""
    material = plain(name, color)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    wire, mix = nodes.new("ShaderNodeWireframe"), nodes.new("ShaderNodeMixRGB")
    wire.inputs["Size"].default_value = 0.0035
    mix.inputs[1].default_value, mix.inputs[2].default_value = color, INK
    links.new(wire.outputs[0], mix.inputs[0])
    links.new(mix.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
    return material


def light_and_frame(scene: Any) -> None:
    bpy.ops.mesh.primitive_plane_add(size=40)
    floor: Any = bpy.context.object
    floor.name, floor.location.z = "Floor", -0.001
    sun = add_object(bpy.data.lights.new("Sun", "SUN"), (0, 0, 5))
    sun.data.energy, sun.data.angle, sun.rotation_euler = 2.1, 0.5, (-0.35, -0.55, 0)
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.5, 0.52, 0.56)
    if scene.world.node_tree:
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*scene.world.color, 1)
    tilt = math.radians(24)
    scene.camera = add_object(bpy.data.cameras.new("Camera"), (0, -9 * math.sin(tilt), 9 * math.cos(tilt)))
    scene.camera.data.lens, scene.camera.rotation_euler.x = 62, tilt
    scene.render.engine, scene.cycles.samples = "CYCLES", 16
    scene.cycles.max_bounces, scene.cycles.denoising_prefilter = 2, "FAST"
    scene.render.resolution_x, scene.render.resolution_y = 1400, 440
    scene.view_settings.view_transform = "Standard"


def main(folder: Path, percentage: int = 100) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    outlines = [cog(), word()]
    for solid in fill(outlines, fill_rule="NONZERO", thickness=0.14):
        print(f"{solid.name}: {len(solid.data.polygons)} triangles")
    for outline in outlines:
        outline.hide_render = True

    scene: Any = bpy.context.scene
    light_and_frame(scene)
    folder.mkdir(parents=True, exist_ok=True)
    scene.render.filepath, scene.render.resolution_percentage = "//sign.png", percentage
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "sign.blend"))
    bpy.ops.render.render(write_still=True)
    print(f"Wrote {folder / 'sign.blend'} and {folder / 'sign.png'}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "out").resolve())
