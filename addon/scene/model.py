"""A Model as Blender objects, for fills, combinations and files alike."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..core.base.arrays import Floats
from ..core.base.progress import Progress, no_progress, step_of
from ..formats.gradients import FileMaterial
from ..formats.model import Model
from ..formats.settings import Host
from .cutouts import PictureSlot, show_pictures
from .images import decode_image
from .marks import write_marks
from .materials import material_of
from .mesh import write_meshes
from .names import plain_name, set_properties
from .units import metres_per_unit

MAP_ORIGIN = "earclip_origin"
_AHEAD = 500  # a little under the 512 names that Blender searches at a time
_MESHES_AT_ONCE = 128  # enough to keep Blender's code in the cache, and few enough to show progress
_LEAST_SHEAR = 1e-5  # less is the rounding of Blender's float32 matrices


def host_of(scene: Any) -> Host:
    """Returns what a reader needs to know of the scene: its Unit Scale, and the origins of its maps."""
    stored = [obj[MAP_ORIGIN] for obj in scene.objects if MAP_ORIGIN in obj]
    # One that has been through an FBX file is JSON text.
    origins = dict.fromkeys(
        tuple((json.loads(each) if isinstance(each, str) else each).items()) for each in stored
    )
    return Host(metres_per_unit(scene), map_origins=tuple(map(dict, origins)), decode_image=decode_image)


def add_files(models: Sequence[Model], collection: Any, progress: Progress = no_progress) -> list[Any]:
    """Returns the new objects of imported files, which are in this collection."""
    objects = []
    for index, model in enumerate(models):
        with new_objects(model, step_of(progress, index / len(models), (index + 1) / len(models))) as made:
            for obj in made:
                collection.objects.link(obj)
        objects += made
    return objects


@contextmanager
def new_objects(model: Model, progress: Progress = no_progress) -> Iterator[list[Any]]:
    """Yields a new object for each of the model's, in no collection yet. After an error, none is left."""
    names = [plain_name(model.name_of(each)) for each in model.objects]
    order, slotted = _quickest_order(names), [each.slotted() for each in model.objects]
    meshes: list[Any] = [None] * len(names)
    objects = meshes.copy()
    file_material = cache(partial(material_of, patterns={}))
    try:
        # A pass for each kind, so that the end of Blender's list stays in the processor's cache.
        for index in order:
            meshes[index] = bpy.data.meshes.new(names[index])
        for index in order:
            objects[index] = bpy.data.objects.new(names[index], meshes[index])
        for first in range(0, len(names), _MESHES_AT_ONCE):
            end = min(first + _MESHES_AT_ONCE, len(names))
            write_meshes(meshes[first:end], [fill for fill, _ in slotted[first:end]])
            progress(end / len(names))
        for obj, mesh, each, (fill, slots) in zip(objects, meshes, model.objects, slotted, strict=True):
            for slot in slots:
                slot = None if isinstance(slot, PictureSlot) else slot
                mesh.materials.append(file_material(slot) if isinstance(slot, FileMaterial) else slot)
            write_marks(obj, fill)
            set_properties(obj, each.properties)
            if model.map_origin:
                obj[MAP_ORIGIN] = dict(model.map_origin)
            if each.transform is not None:
                _set_transform(obj, each.transform)
        show_pictures(meshes, model)
        yield objects
    except BaseException:
        bpy.data.batch_remove([made for made in (*objects, *meshes) if made])
        raise


def _quickest_order(names: list[str]) -> list[int]:
    """Returns the order in which Blender creates datablocks of these names fastest.

    Blender keeps them sorted by name. To place a new one it steps back from the end by 512 names, then
    compares forward one by one. So the last names go in first, and the others each land just ahead of
    those, which takes a dozen comparisons in place of 512.
    """
    order = sorted(range(len(names)), key=lambda index: names[index].lower())
    return order[-_AHEAD:][::-1] + order[:-_AHEAD]


def _set_transform(obj: Any, transform: Floats) -> None:
    """Places an object that has no parent. A shear, which only a parent can give, goes into its mesh."""
    obj.location = transform[:3, 3]
    if (transform[:3, :3] != np.eye(3)).any():
        obj.matrix_basis = matrix = Matrix(transform.tolist())
        shear = obj.matrix_basis.inverted_safe() @ matrix
        if not np.allclose(np.array(shear.to_3x3()), np.eye(3), atol=_LEAST_SHEAR):
            obj.data.transform(shear)
