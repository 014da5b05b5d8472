"""Writes the open scene through Blender's own exporters, whole or not at all."""

from __future__ import annotations

import struct
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import addon_utils

from .plan import kind_of

_EXPORTER_ADDONS = {"glb": "io_scene_gltf2", "fbx": "io_scene_fbx"}


def plain_name(name: str) -> str:
    """Blender takes no bytes that are not UTF-8, and a line break in a name would start a line of OBJ."""
    return "".join("?" if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in name)


def export_scene(output: Path) -> None:
    """The exporter writes into a folder beside the output, from which the finished files are moved."""
    format = kind_of(output)
    if format in _EXPORTER_ADDONS:
        addons: Any = addon_utils
        _, is_enabled = addons.check(_EXPORTER_ADDONS[format])
        if not is_enabled:
            addons.enable(_EXPORTER_ADDONS[format])  # for this run only: no preferences are saved
    if output.is_dir():
        raise OSError("a folder has that name")
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".earclip-", dir=output.parent) as folder:
        staged = Path(folder, f"{plain_name(output.stem)}.{format}").absolute()
        _run_exporter(format, str(staged))
        if not staged.is_file() or _is_cut_short(staged):
            raise OSError("Blender's exporter did not write the whole file")
        for companion in staged.parent.iterdir():  # an .obj's .mtl
            if companion != staged:
                companion.replace(output.with_name(companion.name))
        staged.replace(output)


def _run_exporter(format: str, path: str) -> None:
    if format == "glb":
        bpy.ops.export_scene.gltf(filepath=path, export_format="GLB", export_animations=False)
    elif format == "fbx":
        bpy.ops.export_scene.fbx(filepath=path, mesh_smooth_type="FACE", bake_anim=False)
    elif format == "obj":
        bpy.ops.wm.obj_export(filepath=path)
    elif format == "stl":
        bpy.ops.wm.stl_export(filepath=path)
    else:
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, relative_remap=False)


def _is_cut_short(path: Path) -> bool:
    """The OBJ and STL exporters do not notice a full disk."""
    meshes: list[Any] = [obj.data for obj in bpy.data.scenes[0].objects]
    if kind_of(path) == "stl":
        triangles = sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes)
        return path.stat().st_size < struct.calcsize("<80sI") + triangles * struct.calcsize("<12fH")
    if kind_of(path) == "obj":
        with path.open("rb") as lines:
            faces = sum(line.startswith(b"f ") and line.endswith(b"\n") for line in lines)
        return faces < sum(len(mesh.polygons) for mesh in meshes)
    return False
