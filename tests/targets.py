"""Targets to lie on, outlines that face them, and measures of the results in the world."""

import math

import bpy
import bmesh
import numpy as np

from addon.scene.attributes import column
from tests.core.topology import verify_as_stl
from tests.scenes import curve_object, positions, solid_volume, square


def added(kind, name="Target", **settings):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**settings)
    bpy.context.object.name = name
    return bpy.context.object


def ball(**settings):
    """A smooth one of radius 2."""
    obj = added("uv_sphere", radius=2, **settings)
    obj.data.shade_smooth()
    return obj


def tube():
    """Of radius 2 and height 4, with n-gon ends that are sharp."""
    obj = added("cylinder", vertices=64, radius=2, depth=4)
    obj.data.shade_smooth()
    obj.data.set_sharp_from_angle(angle=1)
    return obj


def facing(obj, turn=0.0, distance=3.0, z=0.0):
    """Stands an outline upright before the Z axis, so many degrees round from the front."""
    angle = math.radians(turn)
    obj.location = (distance * math.sin(angle), -distance * math.cos(angle), z)
    obj.rotation_euler = (math.pi / 2, 0, angle)
    return obj


def patch(side=1.0, name="Patch", **place):
    return facing(curve_object(square(side), name=name), **place)


def shown(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def in_world(obj):
    matrix = np.array(shown(obj).matrix_world)
    return positions(shown(obj).data) @ matrix[:3, :3].T + matrix[:3, 3]


def world_volume(obj):
    return solid_volume(shown(obj)) * abs(shown(obj).matrix_world.determinant())


def corner_normals(mesh):
    return column(mesh.corner_normals, "vector", np.float32, 3)


def corner_points(mesh):
    return positions(mesh)[column(mesh.loops, "vertex_index", np.int32)]


def triangulate(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.triangulate(mesh, faces=mesh.faces)
    mesh.to_mesh(obj.data)
    return obj


def verify_stl(obj, path):
    """Fails unless Blender's STL of the object is closed."""
    for each in bpy.context.view_layer.objects:
        each.select_set(each == obj)
    bpy.ops.wm.stl_export(filepath=str(path), export_selected_objects=True)
    points = np.fromfile(path, "3f4, (3, 3)f4, u2", offset=84)["f1"].reshape(-1, 3)
    verify_as_stl(points, np.arange(len(points)).reshape(-1, 3))
