"""Reads what the command wrote back into Blender."""

from pathlib import Path

import bpy
import numpy as np


def load(path):
    """The file's mesh objects, by name."""
    path = Path(path).absolute()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    {
        ".glb": bpy.ops.import_scene.gltf,
        ".fbx": bpy.ops.import_scene.fbx,
        ".obj": bpy.ops.wm.obj_import,
        ".stl": bpy.ops.wm.stl_import,
        ".blend": bpy.ops.wm.open_mainfile,
    }[path.suffix.lower()](filepath=str(path))
    bpy.context.view_layer.update()
    return {obj.name: obj for obj in bpy.context.scene.objects}


def box(*objects):
    """The lowest corner, then the highest, in the world."""
    points = np.array([obj.matrix_world @ vertex.co for obj in objects for vertex in obj.data.vertices])
    return [*points.min(axis=0), *points.max(axis=0)]


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())
