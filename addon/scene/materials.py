"""The materials of imported files, and of a base."""

from __future__ import annotations

from typing import Any

import bpy
import mathutils
import numpy as np

from ..formats.base_slot import BASE_COLOR
from ..formats.colors import Color

INLAY_COLOR = Color(40 / 255, 40 / 255, 40 / 255, 1.0)
"""A dark grey for a result without a material that is flush with its target, where it would not show."""


def color_material(color: Color) -> bpy.types.Material:
    """Returns the material of a colour. Files share it, unless the user has changed its colour."""
    name = "Base" if color is BASE_COLOR else "Inlay" if color is INLAY_COLOR else f"SVG {color.hex()}"
    # Into the file's working colour space. Blender 4 rounds a little past 0 and 1, which glTF forbids.
    linear = np.clip([*mathutils.Color(color[:3]).from_srgb_to_scene_linear()[:], color.alpha], 0, 1).tolist()
    known = bpy.data.materials.get(name)
    shader = _shader(known) if known else None
    if known and shader and np.allclose(shader.inputs["Base Color"].default_value, linear, atol=1e-5):
        return known
    material, shader = new_material(name)
    material.diffuse_color = linear  # for the solid view; exporters read the shader
    shader.inputs["Base Color"].default_value = linear
    shader.inputs["Alpha"].default_value = color.alpha
    if color.alpha < 1:
        material.surface_render_method = "BLENDED"
    return material


def new_material(name: str) -> tuple[bpy.types.Material, Any]:
    """Returns a new material with nodes, and its Principled BSDF."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    return material, _shader(material)


def _shader(material: bpy.types.Material) -> Any:
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
