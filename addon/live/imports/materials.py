"""What the user has changed in a material that Earclip made, and giving such a material another colour."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any

import bpy

from ...scene.materials import new_material, shader_of

_PAINTED = ("Base Color", "Alpha")  # the shader's inputs that a file decides
_NODE_SETTINGS = ("image", "extension", "interpolation", "uv_map")  # what Earclip sets in the nodes for them
# How the names begin of the settings that go with a colour, of those that are only of the interface,
# and of those whose defaults differ from one Blender to another.
_NOT_COMPARED = (
    *("diffuse_color", "surface_render_method", "blend_method"),
    *("paint_", "preview_", "use_preview_", "use_nodes", "is_active_output"),
    *("use_backface_culling_lightprobe_volume", "subsurface_method", "Subsurface Scale"),
)


def checksum(value: Any) -> str:
    """Returns eight hexadecimal digits that stand for a value."""
    return f"{zlib.crc32(repr(value).encode()):08x}"


def color_checksum(material: Any) -> str:
    """Returns a checksum of what gives a material its colour."""
    shader = shader_of(material)
    values = [shader and _input_value(shader.inputs["Base Color"])]
    for node in _painting_nodes(material):
        image = getattr(node, "image", None)
        values += [node.type, image and (image.is_dirty, image.packed_file and image.packed_file.size)]
    return checksum(values)


def has_own_settings(material: Any) -> bool:
    """Returns whether a material differs from a new one in more than its name and its colour."""
    if _settings(material) != _default_settings():
        return True
    is_animated = material.animation_data or material.node_tree.animation_data
    has_properties = set(material.keys()) - {"cycles"}
    return bool(is_animated or has_properties or _has_own_alpha(material) or _has_own_display_color(material))


def images_of(material: Any) -> set[Any]:
    """Returns the images from which a material has its colour."""
    return {node.image for node in _painting_nodes(material) if getattr(node, "image", None)}


def repaint(material: Any, pattern: Any) -> None:
    """Gives a material the colour, or the nodes for it, that another has."""
    tree, shader, stale, copies = material.node_tree, shader_of(material), _painting_nodes(material), {}
    painted = _PAINTED[:1] if _has_own_alpha(material) else _PAINTED
    if not _has_own_display_color(material):
        material.diffuse_color = pattern.diffuse_color
    if pattern.surface_render_method == "BLENDED":
        material.surface_render_method = "BLENDED"
    for node in _painting_nodes(pattern):
        if copy := next((each for each in stale if each.type == node.type), None):
            stale.remove(copy)
        else:
            copy = tree.nodes.new(node.bl_idname)
            copy.location = node.location
        for name in _NODE_SETTINGS:
            if hasattr(node, name):
                setattr(copy, name, getattr(node, name))
        copies[node] = copy
    pairs = [pair for node, copy in copies.items() for pair in zip(node.inputs, copy.inputs, strict=True)]
    pairs += [(shader_of(pattern).inputs[name], shader.inputs[name]) for name in painted]
    for socket, copy in pairs:
        copy.default_value = socket.default_value
        for link in copy.links:
            tree.links.remove(link)
        for link in socket.links:
            tree.links.new(copies[link.from_node].outputs[link.from_socket.name], copy)
    for node in stale:
        if not any(output.is_linked for output in node.outputs):
            tree.nodes.remove(node)


def _nodes(material: Any) -> list[Any]:
    return list(material.node_tree.nodes) if material.node_tree else []


def _painting_nodes(material: Any) -> list[Any]:
    """Returns the nodes from which a material's shader has its colour and its alpha."""
    shader, found = shader_of(material), []
    sockets = [shader.inputs[name] for name in _PAINTED] if shader else []
    while sockets:
        for link in sockets.pop().links:
            if link.from_node not in found:
                found.append(link.from_node)
                sockets += link.from_node.inputs
    return found


def _has_own_alpha(material: Any) -> bool:
    color, alpha = (shader_of(material).inputs[name] for name in _PAINTED)
    return bool(not alpha.is_linked and alpha.default_value != color.default_value[3])


def _has_own_display_color(material: Any) -> bool:
    return bool(material.diffuse_color[:] != shader_of(material).inputs["Base Color"].default_value[:])


@cache
def _default_settings() -> list[str]:
    material, _ = new_material("Earclip")
    settings = _settings(material)
    bpy.data.materials.remove(material)
    return settings


def _settings(material: Any) -> list[str]:
    """Returns as text the settings of a material, and of each node that does not give it its colour."""
    found, painting = [repr([*_properties(material, bpy.types.ID)])], _painting_nodes(material)
    for node in _nodes(material):
        if node not in painting:
            inputs = (each for each in node.inputs if not each.name.startswith(_PAINTED + _NOT_COMPARED))
            found.append(repr([node.type, *_properties(node, bpy.types.Node), *map(_input_value, inputs)]))
    return sorted(found)


def _properties(struct: Any, base: Any) -> Iterator[Any]:
    """Yields the values of the properties that a struct has beside those of its base type."""
    for each in struct.bl_rna.properties:
        name = each.identifier
        if not (each.is_readonly or name in base.bl_rna.properties or name.startswith(_NOT_COMPARED)):
            yield _plain(getattr(struct, name))


def _input_value(socket: Any) -> Any:
    return socket.is_linked or _plain(getattr(socket, "default_value", None))


def _plain(value: Any) -> Any:
    return tuple(value) if hasattr(value, "__len__") else value
