"""Filled files as Blender objects, with a material per colour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..core.base.progress import Progress, no_progress, span_of
from ..formats.drawing import Texture
from ..formats.model import Model
from ..formats.settings import Host
from .cutouts import Picture, show_pictures
from .images import decode_image, packed_image
from .materials import color_material
from .names import plain_name, set_properties
from .objects import new_mesh_objects
from .units import metres_per_unit

_SPACING = 1.25
_MAP_ORIGIN = "earclip_origin"


def host_of(scene: Any) -> Host:
    """The scene's Unit Scale, and the origins of the maps that it holds."""
    origins = dict.fromkeys(tuple(obj[_MAP_ORIGIN].items()) for obj in scene.objects if _MAP_ORIGIN in obj)
    return Host(metres_per_unit(scene), tuple(map(dict, origins)), decode_image=decode_image)


def add_objects(
    artworks: Sequence[tuple[str, Model]],
    collection: bpy.types.Collection,
    progress: Progress = no_progress,
) -> list[bpy.types.Object]:
    """An object per part of each named artwork."""
    objects = []
    for index, location in enumerate(_locations([each for _, each in artworks])):
        name, artwork = artworks[index]
        parts, report = artwork.objects, span_of(progress, index / len(artworks), (index + 1) / len(artworks))
        names = [plain_name(part.name or f"{name} {part.suffix}".strip()) for part in parts]
        made = new_mesh_objects(names, _materials(artwork), [part.fill for part in parts], report)
        if artwork.texture:
            _show_texture(made, artwork, artwork.texture, plain_name(name))
        for obj, part in zip(made, parts, strict=True):
            obj.location = location
            set_properties(obj, part.properties)
            if artwork.map_origin:
                obj[_MAP_ORIGIN] = dict(artwork.map_origin)
            collection.objects.link(obj)
        objects += made
    return objects


def _materials(artwork: Model) -> list[list[bpy.types.Material | None]]:
    """The material slots of each part."""
    if artwork.texture:
        return [[None] for _ in artwork.objects]
    colors = dict.fromkeys(color for part in artwork.objects for color in part.materials)
    materials = {color: color and color_material(color) for color in colors}
    return [
        [materials[color] for color in part.materials] if any(part.materials) else []
        for part in artwork.objects
    ]


def _show_texture(objects: list[bpy.types.Object], artwork: Model, texture: Texture, name: str) -> None:
    picture = Picture(packed_image(name, texture.data), texture.has_alpha)
    show_pictures(objects, [picture] * len(objects), [part.fill for part in artwork.objects])
    if not picture.image.users:  # the material has a copy
        bpy.data.images.remove(picture.image)


def _locations(artworks: list[Model]) -> list[tuple[float, float, float]]:
    """The first artwork lies at the origin, and the others in rows after it. Maps stay where they are."""
    locations = [(0.0, 0.0, 0.0)] * len(artworks)
    movable = [index for index, artwork in enumerate(artworks) if not artwork.map_origin]
    if len(movable) > 1:
        points = np.concatenate(
            [part.fill.vertices[:, :2] for at in movable for part in artworks[at].objects]
        )
        pitch = _SPACING * float(np.ptp(points, axis=0).max())
        for position, index in enumerate(movable):
            row, column = divmod(position, math.ceil(math.sqrt(len(movable))))
            locations[index] = (column * pitch, -row * pitch, 0.0)
    return locations
