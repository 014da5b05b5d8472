"""The materials of imported files, and of a base."""

from __future__ import annotations

import zlib
from typing import Any

import bpy
import mathutils
import numpy as np

from ..core.base.arrays import Ints
from ..formats.base_slot import BASE_COLOR
from ..formats.colors import Color, TracedColor
from ..formats.gradients import GradientImage
from .images import packed_image

INLAY_COLOR = Color(40 / 255, 40 / 255, 40 / 255, 1.0)
"""A dark grey for a result without a material that is flush with its target, where it would not show."""

_GRADIENT = "SVG gradient"  # how the names of their materials and images start
_TILES = "earclip_tiles"  # the property of an atlas that holds its `GradientImage.tiles`


def material_of(slot: Any, patterns: dict[bool, Any] | None = None) -> Any:
    """Returns the Blender material, or None, for what one of a model's slots holds.

    Calls in a row can share `patterns`: new gradient materials, by `has_alpha`, which are quicker to copy
    than to build again.
    """
    if isinstance(slot, GradientImage):
        return _gradient_material(slot, {} if patterns is None else patterns)
    return color_material(slot) if isinstance(slot, Color) else slot


def color_material(color: Color) -> bpy.types.Material:
    """Returns the material of a colour. Files share it, unless the user has changed its colour."""
    own = f"{'Traced' if isinstance(color, TracedColor) else 'SVG'} {color.hex()}"
    name = "Base" if color is BASE_COLOR else "Inlay" if color is INLAY_COLOR else own
    linear, known = _linear(color), bpy.data.materials.get(name)
    shader = shader_of(known) if known else None
    if known and shader and np.allclose(shader.inputs["Base Color"].default_value, linear, atol=1e-5):
        return known
    material, shader = new_material(name)
    material.diffuse_color = linear  # for the solid view; exporters read the shader
    shader.inputs["Base Color"].default_value = linear
    shader.inputs["Alpha"].default_value = color.alpha
    if color.alpha < 1:
        material.surface_render_method = "BLENDED"
    return material


def _gradient_material(gradient: GradientImage, patterns: dict[bool, Any]) -> bpy.types.Material:
    """Returns the material of a gradient. Files share it, unless the user has changed its image."""
    name = f"{_GRADIENT} {zlib.crc32(gradient.png):08x}"
    material_name = f"{name} {gradient.average.hex()}"
    known = bpy.data.materials.get(material_name)
    if known and _holds(gradient_image_of(known), gradient.png):
        return known
    if pattern := patterns.get(gradient.has_alpha):
        material = pattern.copy()
        material.name = material_name
    else:
        material = patterns[gradient.has_alpha] = _image_material(material_name, gradient.has_alpha)
    material.diffuse_color = shader_of(material).inputs["Base Color"].default_value = _linear(
        gradient.average
    )
    image: Any = bpy.data.images.get(name)
    image = image if _holds(image, gradient.png) else packed_image(name, gradient.png)
    if gradient.tiles:
        image[_TILES] = np.frombuffer(gradient.tiles, np.int32).tolist()
    material.node_tree.nodes.active.image = image
    return material  # type: ignore[no-any-return]


def _image_material(name: str, has_alpha: bool) -> Any:
    """Returns a new material that takes its colour from its active node, which has no image yet."""
    material, shader = new_material(name)
    tree: Any = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.location, texture.extension = (-350, 300), "EXTEND"
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    if has_alpha:
        tree.links.new(texture.outputs["Alpha"], shader.inputs["Alpha"])
        material.surface_render_method = "BLENDED"
    tree.nodes.active = texture  # for the solid view, when it shows textures
    return material


def atlas_averages(material: Any) -> Ints | None:
    """Returns for each texel of a material's atlas the average colour of its tile as RGB, or else -1.

    The rows run from the bottom. A material that shows no atlas gives None.
    """
    image = gradient_image_of(material)
    if not image or _TILES not in image or not all(image.size):
        return None
    averages = np.full(image.size[:][::-1], -1, np.int32)
    for left, bottom, width, height, color in np.reshape(image[_TILES], (-1, 5)).tolist():
        averages[bottom : bottom + height, left : left + width] = color
    return averages


def gradient_image_of(material: Any) -> Any:
    """Returns the image of a gradient that gives a material its colour, or None."""
    shader = material and shader_of(material)
    for link in shader.inputs["Base Color"].links if shader else ():
        if (image := getattr(link.from_node, "image", None)) and image.name.startswith(_GRADIENT):
            return image
    return None


def _holds(image: Any, png: bytes) -> bool:
    return bool(image and image.packed_file and image.packed_file.data == png and not image.is_dirty)


def _linear(color: Color) -> Any:
    """Returns the colour in the file's working colour space, with its alpha."""
    # Blender 4 rounds a little past 0 and 1, which glTF forbids.
    return np.clip([*mathutils.Color(color[:3]).from_srgb_to_scene_linear()[:], color.alpha], 0, 1).tolist()


def new_material(name: str) -> tuple[bpy.types.Material, Any]:
    """Returns a new material with nodes, and its Principled BSDF."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    return material, shader_of(material)


def shader_of(material: bpy.types.Material) -> Any:
    """Returns the material's Principled BSDF node, or None."""
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
