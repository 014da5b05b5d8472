"""Wrote used.blend, library.blend and shot.blend: live meshes as people leave them, in format 1.

Run in a checkout of d4e2aa1 on Blender 4.2, with the folder to write to as its argument.
"""

import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path.cwd()))

import addon
from addon.api import fill, polygon, radar_chart

FOLDER = Path(sys.argv[1])


def link(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def square_polygon(name, **options):
    controls = [link(f"{name} {number}") for number in range(4)]
    for control, place in zip(controls, [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], strict=True):
        control.location = place
    result = polygon(controls, **options)
    result.name = name
    return result


def square_fill(name, **options):
    curve = bpy.data.curves.new(f"{name} Source", "CURVE")
    spline = curve.splines.new("POLY")
    spline.points.add(3)
    spline.points.foreach_set("co", [-1, -1, 0, 1, 1, -1, 0, 1, 1, 1, 0, 1, -1, 1, 0, 1])
    spline.use_cyclic_u = True
    (result,) = fill([link(curve.name, curve)], live=True, **options)
    result.name = name
    return result


def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / name), compress=True)


def write_used():
    painted = square_fill("Painted", thickness=0.5, faces="QUADS", max_edge=0.75, uv="WORLD")
    square_fill("Solid", thickness=0.5)
    square_polygon("Subdivided").modifiers.new("Mine", "SUBSURF")
    square_polygon("Arrayed").modifiers.new("Mine", "ARRAY")
    radar_chart([0, 0, 0]).name = "Empty"
    edited = square_polygon("Edited")
    bpy.context.view_layer.update()
    painted.data.shade_smooth()
    painted.data.uv_layers[0].name = "Print"
    painted.vertex_groups.new(name="Pinned").add([0], 0.5, "REPLACE")
    square_fill("Never Updated").hide_viewport = True
    bpy.context.view_layer.update()
    addon.unregister()
    edited.data.vertices[0].co.z = 1
    save("used.blend")
    addon.register()


def write_library_and_shot():
    square_polygon("Polygon")
    square_fill("Fill")
    radar_chart({"A": 1, "B": 1, "C": 1, "D": 1}, grid=2).name = "Chart"
    rig, root = bpy.data.collections.new("Rig"), bpy.context.scene.collection
    root.children.link(rig)
    for obj in root.objects[:]:
        rig.objects.link(obj)
        root.objects.unlink(obj)
    save("library.blend")

    bpy.ops.wm.read_homefile(use_empty=True)
    save("shot.blend")
    with bpy.data.libraries.load(str(FOLDER / "library.blend"), link=True, relative=True) as (_, wanted):
        wanted.collections = ["Rig"]
    context = bpy.context
    wanted.collections[0].override_hierarchy_create(context.scene, context.view_layer, do_fully_editable=True)
    bpy.data.objects["Polygon 2", None].location = (3, 3, 0)
    bpy.data.objects["Fill Source", None].location.x = 5
    save("shot.blend")


addon.register()
for write in (write_used, write_library_and_shot):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.preferences.filepaths.save_version = 0
    write()
os._exit(0)
