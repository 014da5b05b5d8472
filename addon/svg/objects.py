"""Filled SVG files as Blender objects, with a material per colour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..mesh import write_mesh
from .colors import Color
from .fill import Artwork

_SPACING = 1.25


def add_objects(
    artworks: Sequence[tuple[str, Artwork]], collection: bpy.types.Collection
) -> list[bpy.types.Object]:
    """An object per named artwork. The first lies at the origin, and the others in rows after it."""
    if not artworks:
        return []
    points = np.concatenate([artwork.fill.vertices[:, :2] for _, artwork in artworks])
    pitch = _SPACING * float(np.ptp(points, axis=0).max())
    columns = math.ceil(math.sqrt(len(artworks)))
    objects = []
    for position, (name, artwork) in enumerate(artworks):
        mesh = bpy.data.meshes.new(name)
        for color in artwork.colors:
            mesh.materials.append(_material(color))
        write_mesh(mesh, artwork.fill)
        obj = bpy.data.objects.new(name, mesh)
        row, column = divmod(position, columns)
        obj.location = (column * pitch, -row * pitch, 0.0)
        collection.objects.link(obj)
        objects.append(obj)
    return objects


def _material(color: Color) -> bpy.types.Material:
    """Files share the material of a colour, unless the user has given it another."""
    name = "SVG " + bytes(round(channel * 255) for channel in color[: 3 + (color.alpha < 1)]).hex().upper()
    linear = (*map(_linear, color[:3]), color.alpha)
    known = bpy.data.materials.get(name)
    if (
        known
        and (shader := _shader(known))
        and np.allclose(shader.inputs["Base Color"].default_value, linear)
    ):
        return known
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    material.diffuse_color = linear  # for the solid view; exporters read the shader
    _shader(material).inputs["Base Color"].default_value = linear
    _shader(material).inputs["Alpha"].default_value = color.alpha
    if color.alpha < 1:
        material.surface_render_method = "BLENDED"
    return material


def _shader(material: bpy.types.Material) -> Any:
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _linear(srgb: float) -> float:
    return srgb / 12.92 if srgb <= 0.04045 else math.pow((srgb + 0.055) / 1.055, 2.4)
