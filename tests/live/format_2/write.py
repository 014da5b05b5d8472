"""Wrote the files beside it: live meshes as people leave them, in format 2.

Run in a checkout of 6ca51bc, with the folder to write to as its argument. Blender 4.2 wrote used.blend,
shot.blend, bevels.blend and settings.blend, and Blender 5.3 wrote fixed_normals.blend. Each wrote a title.
"""

import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path.cwd()))

import addon
from addon.api import fill, polygon, radar_chart

FOLDER = Path(sys.argv[1])
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]


def link(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def square(name, x=0, material=None):
    curve = bpy.data.curves.new(name, "CURVE")
    spline = curve.splines.new("POLY")
    spline.points.add(3)
    spline.points.foreach_set("co", [value for point in SQUARE for value in (*point, 1)])
    spline.use_cyclic_u = True
    if material:
        curve.materials.append(bpy.data.materials.new(material))
    obj = link(name, curve)
    obj.location.x = x
    return obj


def live(name, sources=None, **options):
    (result,) = fill(sources or [square(f"{name} Source")], live=True, **options)
    result.name = name
    return result


def save(name):
    bpy.context.view_layer.update()
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / name), compress=True)


def write_used():
    painted = live("Painted", thickness=0.5)
    live("Plain", thickness=0.5, uv="WORLD", keep_lines=True, crease=True)
    sign = live("Sign", thickness=0.5, bevel=0.1, part_materials=True)
    colors = ("Red", "Green", "Blue")
    live("Union", [square(name, 3 * x, name) for x, name in enumerate(colors)], combine="UNION")
    tube = bpy.data.meshes.new("Tube")
    walls = [(side, (side + 1) % 4, (side + 1) % 4 + 4, side + 4) for side in range(4)]
    tube.from_pydata([(x, y, z) for z in (0, 1) for x, y, _ in SQUARE], [], walls)
    live("Lids", [link("Tube", tube)])
    image = link("Image", None)
    image.empty_display_type, image.data = "IMAGE", bpy.data.images.new("Image", 4, 4, alpha=True)
    image.data.pixels = [float(index // 4 in (5, 6, 9, 10)) for index in range(64)]
    image.data.pack()
    live("Cutout", [image])
    controls = [link(f"Control {number}") for number in range(4)]
    for control, place in zip(controls, SQUARE, strict=True):
        control.location = place
    polygon(controls, smooth=3, offset=0.25).name = "Polygon"
    chart = radar_chart([1, 1, 1], thickness=0.5)
    chart.name = "Empty"
    bpy.context.view_layer.update()

    for slot, name in enumerate(("Front", "Bevel", "Wall", "Back")):
        sign.data.materials[slot] = bpy.data.materials.new(name)
    painted.vertex_groups.new(name="Pin").add([0], 0.5, "REPLACE")
    painted.data.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT").data[0].color = (1, 0, 0, 1)
    painted.data.uv_layers[0].uv[0].vector = (7, 7)
    for name in ("Paint", "Patch"):
        painted.data.materials.append(bpy.data.materials.new(name))
    painted.data.polygons[0].material_index = 1
    chart.data.shade_smooth()
    for axis in chart.earclip.axes:
        axis.value = 0
    save("used.blend")


def write_shot():
    save("shot.blend")
    with bpy.data.libraries.load(str(FOLDER / "used.blend"), link=True, relative=True) as (_, wanted):
        wanted.objects = ["Painted"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    wanted.objects[0].override_create(remap_local_usages=True)
    save("shot.blend")


def write_fixed_normals():
    live("Bevelled", thickness=0.5, bevel=0.1)
    save("fixed_normals.blend")


def write_bevels():
    """Bevels whose faces later releases lay out differently."""
    for name in ("Untouched", "Marked"):
        obj = live(name, thickness=0.5, bevel=0.1, max_edge=0.4, faces="QUADS", crease=True)
    bpy.context.view_layer.update()
    mesh = obj.data
    for face in mesh.polygons:
        for corner in face.loop_indices if face.normal.z > 0.9999 else ():
            mesh.uv_layers[0].uv[corner].vector.x += 5
    weights = mesh.attributes.new("bevel_weight_edge", "FLOAT", "EDGE")
    for edge in mesh.edges:
        if all(mesh.vertices[vertex].co.z == 0 for vertex in edge.vertices):
            edge.use_seam, weights.data[edge.index].value = True, 0.5
    save("bevels.blend")


def write_settings():
    """Every option away from its default, and every choice. Each object notes what it was given."""
    solid = {"thickness": 0.5, "bevel": 0.125}
    for number, options in enumerate(
        [
            {"fill_rule": "EVEN_ODD", "gap": 0.125, "simplify": 0.0625, "quality": "FAST", "uv": "NONE"},
            {"fill_rule": "NONZERO", "offset": 0.25, "join": "ROUND", "fill_holes": True, "faces": "NGONS"},
            {"stroke": 0.25, "flip_normals": True, "uv": "WORLD"},
            {"faces": "QUADS", "max_edge": 0.5, "min_angle": 20, "keep_lines": True, "crease": True},
            solid | {"bevel_profile": "COVE", "bevel_height": 0.25, "bevel_segments": 2, "both_sides": True},
            solid | {"bevel_profile": "STEP", "part_materials": True, "combine": "UNION"},
            {"roof_pitch": 30, "combine": "DIFFERENCE"},
            {"thickness": 0.25, "combine": "INTERSECT"},
            {"thickness": 0.25, "combine": "STACK"},
        ]
    ):
        sources = [square(f"Source {number}", x) for x in range(1 + ("combine" in options))]
        live(f"Fill {number}", sources, **options)["options"] = options
    save("settings.blend")


def write_title():
    text = link("Text", bpy.data.curves.new("Text", "FONT"))
    text.data.body = "Hello Opus 88"
    live("Title", [text], thickness=0.15, bevel=0.02, faces="NGONS")
    save(f"title_{bpy.app.version[0]}.blend")


addon.register()
BY_BLENDER_4 = (write_used, write_shot, write_bevels, write_settings)
for write in (*(BY_BLENDER_4 if bpy.app.version < (4, 5) else [write_fixed_normals]), write_title):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.preferences.filepaths.save_version = 0
    write()
os._exit(0)
