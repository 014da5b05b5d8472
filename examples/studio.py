"""What the examples share: paint, and a lit stage on which to save and render what they build."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

import earclip

FILES = Path(__file__).parent / "files"
Color = tuple[float, float, float]
INK: Color = (0.012, 0.016, 0.03)
BLUE: Color = (0.03, 0.22, 0.75)
ORANGE: Color = (1, 0.3, 0.03)
BRICK: Color = (0.62, 0.25, 0.14)
GOLD: Color = (1, 0.6, 0.16)
WHITE: Color = (0.85, 0.82, 0.76)

_LENS, _SENSOR = 70, 36  # millimetres
_MARGIN = 1.14


def material(color: Color) -> Any:
    made: Any = bpy.data.materials.new("Paint")
    if not made.node_tree:  # before Blender 5
        made.use_nodes = True
    surface = made.node_tree.nodes["Principled BSDF"].inputs
    made.diffuse_color = surface["Base Color"].default_value = (*color, 1)
    surface["Roughness"].default_value, surface["Specular IOR Level"].default_value = 0.4, 0.25
    return made


def metal(color: Color) -> Any:
    made = material(color)
    surface = made.node_tree.nodes["Principled BSDF"].inputs
    surface["Metallic"].default_value, surface["Roughness"].default_value = 1, 0.22
    return made


def paint(obj: Any, *colors: Color) -> None:
    """Give the object's material slots these colours, in order."""
    for slot, color in enumerate(colors):
        if slot < len(obj.data.materials):
            obj.data.materials[slot] = material(color)
        else:
            obj.data.materials.append(material(color))


def wired(color: Color, width: float) -> Any:
    """A material that draws a mesh's triangles, with lines of this width."""
    made = material(color)
    nodes, links = made.node_tree.nodes, made.node_tree.links
    wire, mix = nodes.new("ShaderNodeWireframe"), nodes.new("ShaderNodeMixRGB")
    wire.inputs["Size"].default_value = width
    mix.inputs[1].default_value, mix.inputs[2].default_value = (*color, 1), (*INK, 1)
    links.new(wire.outputs[0], mix.inputs[0])
    links.new(mix.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
    return made


def add_object(data: Any, location: Sequence[float] = (0, 0, 0)) -> Any:
    obj: Any = bpy.data.objects.new(data.name, data)
    obj.location = location
    bpy.context.collection.objects.link(obj)  # type: ignore[union-attr]
    return obj


def lathe(name: str, profile: Sequence[tuple[float, float]], segments: int, is_open: bool = False) -> Any:
    """A smooth solid that the (radius, height) profile sweeps round Z. Its end `is_open`, or an n-gon."""
    angles = [math.tau * (k + 0.5) / segments for k in range(segments)]
    points = [(radius * math.cos(a), radius * math.sin(a), z) for radius, z in profile for a in angles]
    rings = np.arange(len(points)).reshape(-1, segments)
    onward = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], onward[:-1], onward[1:], rings[1:]], axis=-1).reshape(-1, 4)
    ends = [rings[0, ::-1].tolist(), *[rings[-1].tolist()] * (not is_open)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], quads.tolist() + ends, shade_flat=False)
    return add_object(mesh)


def hide(obj: Any) -> None:
    obj.hide_set(True)
    obj.hide_render = True


def stage(objects: Sequence[Any], size: tuple[int, int], tilt: float = 35, turn: float = 0) -> None:
    """Add a floor, a light and a camera that frames the objects, `tilt` degrees from straight down."""
    scene: Any = bpy.context.scene
    points = _points(objects)
    extent = float(np.ptp(points, axis=0).max())
    bpy.ops.mesh.primitive_plane_add(size=100 * extent, location=(0, 0, points[:, 2].min() - extent / 1000))
    floor: Any = bpy.context.object
    floor.name = "Floor"
    sun = add_object(bpy.data.lights.new("Sun", "SUN"), (0, 0, extent))
    sun.data.energy, sun.data.angle, sun.rotation_euler = 2.2, 0.4, (0.3, -0.7, -0.5)
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.5, 0.52, 0.56)
    if scene.world.node_tree:
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*scene.world.color, 1)
    if any(map(_is_metal, bpy.data.materials)):
        paint(floor, INK)
        _add_reflections()

    rotation = Euler((math.radians(tilt), 0, math.radians(turn)))
    axes = np.array(rotation.to_matrix())
    scene.camera = add_object(bpy.data.cameras.new("Camera"), axes @ _viewpoint(points @ axes, size))
    scene.camera.rotation_euler, scene.camera.data.lens = rotation, _LENS
    scene.camera.data.clip_start, scene.camera.data.clip_end = extent / 100, 100 * extent
    scene.render.engine, scene.cycles.samples = "CYCLES", 12
    scene.cycles.max_bounces, scene.cycles.denoising_prefilter = 3, "FAST"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.view_settings.view_transform = "Standard"


def _is_metal(made: Any) -> bool:
    surface = made.node_tree and made.node_tree.nodes.get("Principled BSDF")
    return bool(surface and surface.inputs["Metallic"].default_value)


def _add_reflections() -> None:
    """Light the scene with the city that comes with Blender, for metal to mirror."""
    world: Any = bpy.context.scene.world  # type: ignore[union-attr]
    if not world.node_tree:  # before Blender 5
        world.use_nodes = True
    picture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    preferences: Any = bpy.context.preferences
    picture.image = bpy.data.images.load(preferences.studio_lights["city.exr"].path)
    world.node_tree.links.new(picture.outputs[0], world.node_tree.nodes["Background"].inputs["Color"])


def _points(objects: Sequence[Any]) -> Any:
    """(n, 3) vertices in the world, after modifiers."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = [obj.evaluated_get(depsgraph) for obj in objects]
    return np.array([obj.matrix_world @ vertex.co for obj in evaluated for vertex in obj.to_mesh().vertices])


def _viewpoint(points: Any, size: tuple[int, int]) -> Any:
    """The nearest place from which a camera that looks down Z sees all the (n, 3) points."""
    slopes = np.array(size) / max(size) * _SENSOR / 2 / _LENS / _MARGIN
    reach = points[:, 2:] * slopes
    high, low = (points[:, :2] + reach).max(axis=0), (points[:, :2] - reach).min(axis=0)
    return np.append((high + low) / 2, ((high - low) / 2 / slopes).max())


def export_stl(objects: Sequence[Any], path: Path, millimetres: float) -> None:
    """Write the objects for a slicer, with this many millimetres in one unit."""
    for obj in bpy.context.view_layer.objects:  # type: ignore[union-attr]
        obj.select_set(obj in objects)
    bpy.ops.wm.stl_export(filepath=str(path), export_selected_objects=True, global_scale=millimetres)


def run(
    build: Callable[[], list[Any]], size: tuple[int, int] = (900, 600), millimetres: float = 0, **view: float
) -> None:
    """An example's main program: build in an empty file, and write <example>.blend and <example>.png.

    With `millimetres` in one unit, it writes <example>.stl and <example>.3mf too.
    """
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("out"), help="where to write")
    parser.add_argument("--percentage", type=int, default=100, help="of the picture's full size")
    arguments = parser.parse_args()
    target = arguments.folder.resolve() / Path(sys.argv[0]).stem
    target.parent.mkdir(parents=True, exist_ok=True)

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    earclip.register()
    try:
        objects = build()
        if millimetres:
            export_stl(objects, target.with_suffix(".stl"), millimetres)
            exporters: Any = bpy.ops.export_scene
            exporters.earclip_3mf(filepath=f"{target}.3mf", global_scale=millimetres / 1000)
        stage(objects, size, **view)
        render: Any = bpy.context.scene.render  # type: ignore[union-attr]
        render.filepath, render.resolution_percentage = f"//{target.name}.png", arguments.percentage
        bpy.ops.wm.save_as_mainfile(filepath=f"{target}.blend")
        bpy.ops.render.render(write_still=True)
    finally:
        earclip.unregister()  # Blender 4 crashes at exit while a class is still registered
    print(f"Wrote {target}.blend and {target}.png")
