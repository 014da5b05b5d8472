"""The material that shows an image on its cut-out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy

from ..formats.model import Model
from ..formats.png.backing import backed_png, touches_border
from .images import packed_image, pixels_of
from .materials import new_material
from .names import plain_name

_EDGE = 0.5 + 1e-5  # from the middle of the image, in UV and with room for rounding


class Picture(NamedTuple):
    """Holds the image that a cut-out shows."""

    image: bpy.types.Image
    has_alpha: bool


def show_pictures(meshes: Sequence[Any], model: Model) -> None:
    """Puts a material into the first slot of each new mesh that has a picture. Those alike share one."""
    texture, material_for = model.texture, cache(_material)
    shared = texture and Picture(packed_image(plain_name(model.name), texture.data), texture.has_alpha)
    for mesh, each in zip(meshes, model.objects, strict=True):
        if picture := each.picture or shared:
            fill = each.fill
            is_solid = fill is not None and fill.is_solid
            has_margin = fill is not None and fill.uvs is not None and abs(fill.uvs - 0.5).max() > _EDGE
            if not mesh.materials:
                mesh.materials.append(None)
            mesh.materials[0] = material_for(picture, is_solid, has_margin)
    if shared and not shared.image.users:  # the material has a copy
        bpy.data.images.remove(shared.image)


def _material(picture: Picture, is_solid: bool, has_margin: bool) -> bpy.types.Material:
    """Returns a material that shows the image: with its alpha on a sheet, and on white card on a solid.

    With its alpha, a solid would have no walls and no margin: those lie just where the image is clear.
    """
    image: Any = picture.image
    on_card = picture.has_alpha and is_solid
    material, shader = new_material(image.name)
    tree: Any = material.node_tree
    nodes, links = tree.nodes, tree.links
    texture = nodes.new("ShaderNodeTexImage")
    texture.location, texture.extension, texture.image = (-350, 300), "EXTEND", image
    if on_card or (picture.has_alpha and has_margin):
        pixels = pixels_of(image)
        border = int(has_margin and touches_border(pixels))
        if on_card or border:
            name = f"{image.name} {'on card' if on_card else 'with border'}"
            texture.image = packed_image(name, backed_png(pixels, on_card, border))
        if border:
            _map_inside_border(tree, texture, *pixels.rgba.shape[1::-1])
    links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    if picture.has_alpha and not on_card:
        links.new(texture.outputs["Alpha"], shader.inputs["Alpha"])
    nodes.active = texture  # for the solid view
    return material


def _map_inside_border(tree: Any, texture: Any, width: int, height: int) -> None:
    """Maps the UVs onto the original image, which lies within a border of one pixel in the texture."""
    uvs, mapping = tree.nodes.new("ShaderNodeUVMap"), tree.nodes.new("ShaderNodeMapping")
    uvs.location, mapping.location = (-750, 300), (-550, 300)
    mapping.inputs["Location"].default_value = (1 / (width + 2), 1 / (height + 2), 0)
    mapping.inputs["Scale"].default_value = (width / (width + 2), height / (height + 2), 1)
    tree.links.new(uvs.outputs["UV"], mapping.inputs["Vector"])
    tree.links.new(mapping.outputs["Vector"], texture.inputs["Vector"])
