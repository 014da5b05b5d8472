"""The writer of the formats that need Blender: it puts models into an empty scene and exports that."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import addon_utils
from mathutils import Matrix

from ..formats.model import Model
from ..scene.model import MAP_ORIGIN, add_files
from ..scene.names import plain_name
from ..scene.units import set_unit
from .blend import append_objects

_JPEG = b"\xff\xd8"  # how such a file starts
_EXPORTER_ADDONS = {".glb": "io_scene_gltf2", ".fbx": "io_scene_fbx"}


def write(path: Path, models: Sequence[Model], metres_per_unit: float) -> None:
    """Writes the models with Blender's exporter for the path's extension. What is open is replaced."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene: Any = bpy.data.scenes[0]
    for library in filter(None, (model.library for model in models)):
        append_objects(library)
    add_files([model for model in models if not model.library], scene.collection)
    addons: Any = addon_utils
    if (addon := _EXPORTER_ADDONS.get(path.suffix)) and not addons.check(addon)[1]:
        addons.enable(addon)  # for this run only: no preferences are saved
    if path.suffix != ".glb":
        set_unit(scene, metres_per_unit)  # which FBX and .blend files store
    elif metres_per_unit != 1:  # glTF is always in metres
        for obj in scene.objects:
            obj.data.transform(Matrix.Scale(metres_per_unit, 4))
            obj.location *= metres_per_unit
    _run_exporter(path)
    if not path.is_file() or (path.suffix == ".obj" and _lacks_faces(path, scene)):
        raise OSError("Blender's exporter did not write the whole file")


def _run_exporter(path: Path) -> None:
    if path.suffix == ".glb":
        _drop_infinite_properties()
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_format="GLB", export_animations=False, export_extras=True
        )
    elif path.suffix == ".fbx":
        images: Any = {"path_mode": "COPY", "embed_textures": True} if _name_images(path) else {}
        _write_origins_as_text()
        bpy.ops.export_scene.fbx(
            filepath=str(path), mesh_smooth_type="FACE", bake_anim=False, use_custom_props=True, **images
        )
    elif path.suffix == ".obj":
        _rename_materials()
        for image in (images := _name_images(path)):
            Path(image.filepath_raw).write_bytes(image.packed_file.data)
        bpy.ops.wm.obj_export(filepath=str(path), path_mode="STRIP" if images else "AUTO")
        if images:
            _add_white_under_images(path.with_suffix(".mtl"))
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=False)


def _drop_infinite_properties() -> None:
    """Removes the custom properties that are too large for a number, which glTF's JSON cannot hold."""
    objects: list[Any] = list(bpy.data.objects)
    for obj in objects:
        for key in [key for key, value in obj.items() if value in (math.inf, -math.inf)]:
            del obj[key]


def _write_origins_as_text() -> None:
    """Turns the origins of maps into JSON text, since a property in FBX cannot hold others."""
    objects: list[Any] = list(bpy.data.objects)
    for obj in objects:
        if MAP_ORIGIN in obj:
            obj[MAP_ORIGIN] = json.dumps(obj[MAP_ORIGIN].to_dict())


def _name_images(output: Path) -> list[Any]:
    """Returns the packed images that had no file, each with a path by the output: leaf.obj.1.png."""
    images: list[Any] = [image for image in bpy.data.images if image.packed_file and not image.filepath]
    for number, image in enumerate(images, 1):
        extension = "jpg" if image.packed_file.data.startswith(_JPEG) else "png"
        image.filepath_raw = f"{output}.{number}.{extension}"
    return images


def _rename_materials() -> None:
    """Gives the materials names that fit a line of OBJ, and that still differ once it drops their spaces."""
    materials: list[Any] = list(bpy.data.materials)
    for material in materials:
        if (name := plain_name(material.name).replace(" ", "_")) != material.name:
            material.make_local().name = name


def _add_white_under_images(library: Path) -> None:
    """Gives each material with an image the `Kd` that Blender leaves out, and some readers take as grey.

    It is white, and not the image's average, since the format multiplies the image by it.
    """
    library.write_bytes(library.read_bytes().replace(b"\nmap_Kd ", b"\nKd 1 1 1\nmap_Kd "))


def _lacks_faces(path: Path, scene: Any) -> bool:
    """Returns whether an OBJ file is cut short. Its exporter does not notice a full disk."""
    with path.open("rb") as lines:
        faces = sum(line.startswith(b"f ") and line.endswith(b"\n") for line in lines)
    return faces < sum(len(obj.data.polygons) for obj in scene.objects)
