"""Writes the open scene to a file, whole or not at all."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import addon_utils
from mathutils import Matrix

from ..scene.names import plain_name
from .interrupt import interruptible
from .plan import kind_of
from .stl import write_stl
from .units import Unit

_EXPORTER_ADDONS = {"glb": "io_scene_gltf2", "fbx": "io_scene_fbx"}


def export_scene(output: Path, unit: Unit) -> None:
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
        stem = plain_name(output.stem.replace("\\", "?"))  # Blender takes a backslash for a folder's end
        staged = Path(folder, f"{stem}.{format}").absolute()
        with interruptible():
            _apply_unit(unit, format)
            _run_exporter(format, str(staged))
        if not staged.is_file() or (format == "obj" and _lacks_faces(staged)):
            raise OSError("Blender's exporter did not write the whole file")
        for companion in staged.parent.iterdir():  # an .obj's .mtl and images
            if companion != staged:
                companion.replace(output.with_name(companion.name))
        staged.replace(output)


def _apply_unit(unit: Unit, format: str) -> None:
    """glTF is always in metres. FBX and .blend files store the Unit Scale, and STL and OBJ have no unit."""
    scene: Any = bpy.data.scenes[0]
    if format != "glb":
        scene.unit_settings.system, scene.unit_settings.scale_length = unit.system, unit.metres
        scene.unit_settings.length_unit = unit.length_unit
    elif unit.metres != 1:
        for obj in scene.objects:
            obj.data.transform(Matrix.Scale(unit.metres, 4))
            obj.location *= unit.metres


def _run_exporter(format: str, path: str) -> None:
    if format == "glb":
        bpy.ops.export_scene.gltf(filepath=path, export_format="GLB", export_animations=False)
    elif format == "fbx":
        images: Any = {"path_mode": "COPY", "embed_textures": True} if _name_images(Path(path)) else {}
        bpy.ops.export_scene.fbx(filepath=path, mesh_smooth_type="FACE", bake_anim=False, **images)
    elif format == "obj":
        _rename_materials()
        for image in (images := _name_images(Path(path))):
            Path(image.filepath_raw).write_bytes(image.packed_file.data)
        bpy.ops.wm.obj_export(filepath=path, path_mode="STRIP" if images else "AUTO")
    elif format == "stl":
        write_stl(Path(path), list(bpy.data.scenes[0].objects))
    else:
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, relative_remap=False)


def _name_images(output: Path) -> list[Any]:
    """The images of cut-outs, which have no file. Each gets a path by the output: leaf.obj.1.png."""
    images: list[Any] = [image for image in bpy.data.images if image.packed_file and not image.filepath]
    for number, image in enumerate(images, 1):
        image.filepath_raw = f"{output}.{number}.png"
    return images


def _rename_materials() -> None:
    """Gives the materials names that fit a line of OBJ, and that still differ once it drops their spaces."""
    materials: list[Any] = list(bpy.data.materials)
    for material in materials:
        if (name := plain_name(material.name).replace(" ", "_")) != material.name:
            material.make_local().name = name


def _lacks_faces(path: Path) -> bool:
    """Returns whether an OBJ file is cut short. Its exporter does not notice a full disk."""
    meshes: list[Any] = [obj.data for obj in bpy.data.scenes[0].objects]
    with path.open("rb") as lines:
        faces = sum(line.startswith(b"f ") and line.endswith(b"\n") for line in lines)
    return faces < sum(len(mesh.polygons) for mesh in meshes)
