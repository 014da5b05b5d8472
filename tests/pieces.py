"""Measures of results that are split into pieces."""

from pathlib import Path

import bpy
import numpy as np

from tests.scenes import positions

TILT = {"location": (3, -2, 5), "rotation_euler": (1.1, 0.4, -0.7), "scale": (2, 1.5, 3)}


def pieces(result):
    """The children that have faces, in the order of their names."""
    bpy.context.view_layer.update()
    meshes = [child for child in result.children if child.type == "MESH" and not child.hide_render]
    return sorted((child for child in meshes if child.data.polygons), key=lambda child: child.name)


def texts(result):
    return [piece.name.removeprefix(result.name).split(" ", 2)[2] for piece in pieces(result)]


def world_points(*objects):
    bpy.context.view_layer.update()
    matrices = [np.array(obj.matrix_world) for obj in objects]
    return np.vstack(
        [positions(o.data) @ m[:3, :3].T + m[:3, 3] for o, m in zip(objects, matrices, strict=True)]
    )


def box(*objects):
    points = world_points(*objects)
    return np.array([points.min(axis=0), points.max(axis=0)])


def bundled_font(name):
    """One of the fonts that Blender draws its own interface with."""
    folder = Path(bpy.utils.system_resource("DATAFILES", path="fonts"))
    return bpy.data.fonts.load(str(next(folder.glob(f"{name}*.woff2"))))


def set_all(obj, **values):
    for name, value in values.items():
        setattr(obj, name, value)
    return obj


def attribute(obj, name):
    found = obj.data.attributes[name]
    return np.array([each.vector if found.data_type == "FLOAT_VECTOR" else each.value for each in found.data])
