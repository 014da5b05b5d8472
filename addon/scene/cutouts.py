"""The material that shows an image on its cut-out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.base.vectors import ring_areas
from ..core.model.errors import NoAreaError
from ..core.model.mesh import Mesh
from ..formats.drawing import Pixels, Texture
from ..formats.image.backing import backed_png, bleed, touches_border
from ..formats.image.limits import PIXEL_ART
from ..formats.image.mask import PixelMask, mask_of
from ..formats.model import Model
from .images import packed_image, pixels_of
from .materials import new_material
from .names import plain_name
from .target import MergedMesh

_EDGE = 0.5 + 1e-5  # from the middle of the image, in UV and with room for rounding
_TIGHT = 1.02  # times the shape's area: a larger mesh shows some of the background


class Picture(NamedTuple):
    """Holds the image that a cut-out shows."""

    image: bpy.types.Image
    has_alpha: bool


class _Use(NamedTuple):
    """Holds what a mesh asks of its image."""

    is_solid: bool = False
    has_margin: bool = False  # it reaches past the image
    share: float = math.inf  # of the image, that a solid's front shows


class PictureSlot(NamedTuple):
    """Stands in a slot for the material of a picture, which is made with the object."""

    picture: Picture | Texture
    use: _Use

    @classmethod
    def of(cls, picture: Picture | Texture, fill: Mesh) -> PictureSlot:
        return cls(picture, _use_of(fill))


def show_pictures(meshes: Sequence[Any], model: Model) -> None:
    """Puts a material into each `PictureSlot`, or else the first slot, of each new mesh that has a picture.

    Those that are alike share one.
    """
    material_for, packed = cache(_material), dict[int, Picture]()

    def shown(picture: Picture | Texture) -> Picture:
        if isinstance(picture, Texture) and id(picture) not in packed:
            packed[id(picture)] = Picture(
                packed_image(plain_name(model.name), picture.data), picture.has_alpha
            )
        return picture if isinstance(picture, Picture) else packed[id(picture)]

    for mesh, each in zip(meshes, model.objects, strict=True):
        is_base = each.fill is not None and each.fill.is_base is not None and each.fill.is_base.all()
        if isinstance(each.fill, MergedMesh):
            for index, slot in enumerate(each.materials):
                if isinstance(slot, PictureSlot):
                    mesh.materials[index] = material_for(shown(slot.picture), slot.use)
        elif (picture := each.picture or model.texture) and not is_base:
            if not mesh.materials:
                mesh.materials.append(None)
            mesh.materials[0] = material_for(shown(picture), _use_of(each.fill))
    for each_packed in packed.values():
        if not each_packed.image.users:  # the material has a copy
            bpy.data.images.remove(each_packed.image)


def _use_of(fill: Mesh | None) -> _Use:
    if fill is None:
        return _Use()
    # Paint that is merged with a target counts as solid, since nothing lies behind it.
    is_decal = fill.flat is not None and fill.is_target is None and not np.ptp(fill.flat[:, 2])
    if fill.uvs is None:
        return _Use(fill.is_solid and not is_decal)
    own = np.ones(len(fill.face_starts) - 1, np.bool_) if fill.is_base is None else ~fill.is_base
    if fill.is_target is not None:
        own &= ~fill.is_target
    has_margin = bool(abs(fill.uvs[own.repeat(np.diff(fill.face_starts))] - 0.5).max(initial=0) > _EDGE)
    if is_decal or not fill.is_solid:
        return _Use(False, has_margin)
    areas = ring_areas(fill.uvs @ np.array([1, 1j]), fill.face_starts)[own]
    # The front and the back run opposite ways round in the image. Rounded, so that copies share a material.
    return _Use(True, has_margin, float(f"{max(areas.clip(min=0).sum(), -areas.clip(max=0).sum()):.3g}"))


def _material(picture: Picture, use: _Use) -> bpy.types.Material:
    """Returns a material that shows the image: with its alpha on a sheet, and on white card on a solid.

    With its alpha, a solid would have no walls and no margin: those lie just where the image is clear.
    """
    material, shader = new_material(picture.image.name)
    tree: Any = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.location, texture.extension, texture.image = (-350, 300), "EXTEND", picture.image
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    if shows_alpha := picture.has_alpha and not use.is_solid:
        tree.links.new(texture.outputs["Alpha"], shader.inputs["Alpha"])
    if use.has_margin or not shows_alpha:
        _adapt(tree, texture, picture, use)
    tree.nodes.active = texture  # for the solid view
    return material


def _adapt(tree: Any, texture: Any, picture: Picture, use: _Use) -> None:
    """Keeps pixel art sharp, and puts in a copy of the image where the original would look wrong."""
    pixels = pixels_of(picture.image)
    is_small = max(pixels.rgba.shape[:2]) <= PIXEL_ART
    mask = _shape_in(pixels) if use.is_solid or (is_small and not picture.has_alpha) else None
    if mask and is_small and mask.is_hard():
        texture.interpolation = "Closest"
    # The walls show the pixels at the edge, in which the background is mixed.
    if is_bled := mask is not None and use.share <= _TIGHT * float(mask.pixels.mean()):
        bleed(pixels, mask)
    on_card = use.is_solid and (picture.has_alpha or is_bled)
    border = int(picture.has_alpha and use.has_margin and touches_border(pixels))
    if on_card or border:
        name = f"{picture.image.name} {'on card' if on_card else 'with border'}"
        texture.image = packed_image(name, backed_png(pixels, on_card, border))
    if border:
        _map_inside_border(tree, texture, *pixels.rgba.shape[1::-1])


def _shape_in(pixels: Pixels) -> PixelMask | None:
    try:
        return mask_of(pixels, threshold=0, covers=False)
    except NoAreaError:  # it is so pale that it was traced with a threshold of its own
        return None


def _map_inside_border(tree: Any, texture: Any, width: int, height: int) -> None:
    """Maps the UVs onto the original image, which lies within a border of one pixel in the texture."""
    uvs, mapping = tree.nodes.new("ShaderNodeUVMap"), tree.nodes.new("ShaderNodeMapping")
    uvs.location, mapping.location = (-750, 300), (-550, 300)
    mapping.inputs["Location"].default_value = (1 / (width + 2), 1 / (height + 2), 0)
    mapping.inputs["Scale"].default_value = (width / (width + 2), height / (height + 2), 1)
    tree.links.new(uvs.outputs["UV"], mapping.inputs["Vector"])
    tree.links.new(mapping.outputs["Vector"], texture.inputs["Vector"])
