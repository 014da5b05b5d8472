"""The Blender material for each colour, gradient or picture of an import, all of which are paints here.

When the file has another paint in the place of one, that shows, unless the user has set the colour. Whatever
else the user has set in the material stays.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import bpy

from ...formats.base_slot import BASE_COLOR
from ...formats.model import Model, ModelObject
from ...scene.cutouts import PictureSlot, show_pictures
from ...scene.materials import material_of
from ..slots import replace_material
from .matching import box_in, matched
from .models import PlacedModel

_PAINTED = ("Base Color", "Alpha")  # the shader's inputs that a file decides
_NODE_SETTINGS = ("image", "extension", "interpolation", "uv_map")  # what Earclip sets in the nodes for them


class Paints:
    """Holds the materials of an import's paints, while its parts are given one model."""

    def __init__(self, parts: Sequence[Any], model: PlacedModel, digest: str) -> None:
        self._parts, self._model, self._digest = parts, model, digest
        self._noted = {
            each.name: (each.material, each.color, each.rest)
            for obj in parts
            for each in obj.data.earclip.paints
            if each.material
        }
        self._chosen = _replacements(parts)
        self._replaced: set[Any] = set()
        self._replaced_images: set[Any] = set()
        self._key = cache(_key)

    def materials(self, obj: Any, each: ModelObject | None, is_other_part: bool) -> tuple[Any, ...]:
        """Returns the materials of a part's slots, and notes them on its object."""
        if each is None:
            return shown_materials(obj)
        keys, paints = self._keys(each), obj.data.earclip.paints
        shown = [paint.name for paint in paints if paint.is_shown and paint.material]
        if shown != [key for key in dict.fromkeys(keys) if key] or any(
            paint.seen_in != self._digest for paint in paints if paint.is_shown
        ):
            self._renew(obj, each, keys, is_other_part)
        return tuple(self._noted[key][0] if key else None for key in keys)

    def take_choices(self, obj: Any) -> None:
        """Gives a part the materials that the user has put in place of its paints on the parts before it."""
        for index, slot in enumerate(obj.material_slots):
            if slot.material in self._chosen:
                obj.data.materials[index] = self._chosen[slot.material]

    def would_lose(self, obj: Any) -> bool:
        """Returns whether a part has a material of the user's that would not pass to any other."""
        notes = obj.data.earclip
        going = [paint for paint in notes.paints if paint.name not in self._in_model]
        passed_on = {self._chosen.get(paint.material) for paint in notes.paints if paint not in going}
        known = {None, *passed_on, *(each.material for each in (*notes.paints, *notes.uses))}
        return any(map(_is_changed, going)) or any(slot.material not in known for slot in obj.material_slots)

    def tidy(self) -> None:
        """Removes the replaced materials that have images, of which a slider may leave many."""
        images = self._replaced_images.union(*map(_images, self._replaced))
        for material in [each for each in self._replaced if _images(each) and not each.users]:
            bpy.data.materials.remove(material)
        for image in [image for image in images if not image.users]:
            bpy.data.images.remove(image)

    @cached_property
    def _in_model(self) -> set[str]:
        return {key for each in self._model.objects for key in self._keys(each)}

    def _keys(self, each: ModelObject) -> list[str]:
        """Returns a key for the paint in each slot, or "" for an empty one."""
        slots, texture = list(each.materials), self._model.texture
        if texture and each.fill and _shows_picture(self._model, each):
            use = PictureSlot.of(texture, each.fill).use
            slots[:1] = [(texture.data, texture.has_alpha, use)]
        return [self._key(slot) if slot else "" for slot in slots]

    def _renew(self, obj: Any, each: ModelObject, keys: list[str], is_other_part: bool) -> None:
        assert each.fill
        paints = obj.data.earclip.paints
        boxes = {key: box_in(self._model, each.fill, slot) for slot, key in enumerate(keys) if key}
        old = {paint.name: paint.box[:] for paint in paints if paint.is_shown and paint.name in self._noted}
        now = {} if is_other_part else matched(old, boxes)
        gone, come = [key for key in old if key not in now], [key for key in boxes if key not in now.values()]
        if len(gone) == len(come) and not is_other_part:
            now |= dict(zip(gone, come, strict=True))
        before = {new: key for key, new in now.items() if key != new}
        for slot, key in enumerate(keys):
            if key and key not in self._noted:
                made = _made(self._model, each, slot)
                self._noted[key] = made, *_checksums(made)
                if key in before:
                    self._carry_over(before[key], key)
            if key in before:
                replace_material(obj, self._noted[before[key]][0], self._noted[key][0])
        # A paint that has gone may come back, so what the user has made of it is kept.
        kept = [paint.name for paint in paints if paint.name not in {*boxes, *now} and _is_changed(paint)]
        self._replaced.update(paint.material for paint in paints if paint.material and not _is_changed(paint))
        paints.clear()
        for key in (*boxes, *filter(self._noted.__contains__, kept)):
            paint = paints.add()
            paint.name, (paint.material, paint.color, paint.rest) = key, self._noted[key]
            paint.is_shown, paint.seen_in, paint.box = key in boxes, self._digest, boxes.get(key, (0,) * 4)

    def _carry_over(self, old_key: str, key: str) -> None:
        """Makes the material of a new paint keep what the user has changed in that of the one before it."""
        (old, color, rest), made = self._noted[old_key], self._noted[key][0]
        now_color, now_rest = _checksums(old)
        if now_color != color:
            self._noted[key] = old, color, rest
        elif now_rest != rest:
            own = {block for obj in self._parts for block in (obj, obj.data)}
            users = bpy.data.user_map(subset=[old])[old]  # type: ignore[call-arg]
            kept = old.copy() if old_key in self._in_model or old.library or users - own else old
            self._replaced_images |= _images(old)
            _repaint(kept, made)
            if old.name.startswith("SVG "):  # else the user has named it
                kept.name = f"{made.name} edited"
            self._noted[key] = kept, _checksums(kept)[0], rest
        self._replaced.add(made)


def shown_materials(obj: Any) -> tuple[Any, ...]:
    """Returns the materials of the paints that a part had when it was last built."""
    return tuple(paint.material for paint in obj.data.earclip.paints if paint.is_shown)


def _key(paint: Any) -> str:
    return f"{zlib.crc32(repr(paint).encode()):08x}"


def _shows_picture(model: Model, each: ModelObject) -> bool:
    """Returns whether the first slot of an object has the file's picture. A base by itself has none."""
    return bool(model.texture) and list(each.materials[:1]) != [BASE_COLOR]


def _made(model: Model, each: ModelObject, slot: int) -> Any:
    """Returns the material that an ordinary import has in one slot of an object."""
    if slot or not _shows_picture(model, each):
        return material_of(each.materials[slot])
    mesh = bpy.data.meshes.new("Earclip")
    try:
        show_pictures([mesh], replace(model, objects=[each]))
        return mesh.materials[0]
    finally:
        bpy.data.meshes.remove(mesh)


def _replacements(parts: Sequence[Any]) -> dict[Any, Any]:
    """Returns what the user has put in place of a paint's material, where every part with it agrees."""
    chosen: dict[Any, set[Any]] = {}
    for obj in parts:
        slots = obj.material_slots
        for use in obj.data.earclip.uses:
            if use.material and use.position >= 0 and 0 <= use.slot < len(slots):
                chosen.setdefault(use.material, set()).add(slots[use.slot].material)
    return {own: each.pop() for own, each in chosen.items() if len(each) == 1 and own not in each}


def _is_changed(paint: Any) -> bool:
    return bool(paint.material) and _checksums(paint.material) != (paint.color, paint.rest)


def _shader(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _painting_nodes(material: Any) -> list[Any]:
    """Returns the nodes from which a material's shader has its colour and its alpha."""
    shader, found = _shader(material), []
    sockets = [shader.inputs[name] for name in _PAINTED] if shader else []
    while sockets:
        for link in sockets.pop().links:
            if link.from_node not in found:
                found.append(link.from_node)
                sockets += link.from_node.inputs
    return found


def _images(material: Any) -> set[Any]:
    return {node.image for node in _painting_nodes(material) if getattr(node, "image", None)}


def _checksums(material: Any) -> tuple[str, str]:
    """Returns a checksum of what gives a material its colour, and one of all the rest."""
    shader, painting = _shader(material), _painting_nodes(material)
    color = [*_values([shader.inputs["Base Color"]] if shader else [])]
    for node in painting:
        image = getattr(node, "image", None)
        color += [node.type, image and (image.is_dirty, image.packed_file and image.packed_file.size)]
    tree = material.node_tree
    rest = [*_values(each for node in (tree.nodes if tree else ()) for each in node.inputs)]
    rest += [material.name, material.metallic, material.roughness, bool(tree and tree.animation_data)]
    return _key(color), _key(rest)


def _values(sockets: Any) -> Iterator[Any]:
    for socket in sockets:
        value: Any = getattr(socket, "default_value", None)
        yield socket.is_linked or (value[:] if hasattr(value, "__len__") else value)


def _repaint(material: Any, made: Any) -> None:
    """Gives a material the colour, or the nodes for it, that another has."""
    tree, shader, own = material.node_tree, _shader(material), {}
    stale = _painting_nodes(material)
    for node in _painting_nodes(made):
        alike = next((each for each in stale if each.type == node.type), None)
        own[node] = alike or tree.nodes.new(node.bl_idname)
        if alike:
            stale.remove(alike)
        else:
            own[node].location = node.location
        for name in _NODE_SETTINGS:
            if hasattr(node, name):
                setattr(own[node], name, getattr(node, name))
    pairs = [pair for node, copy in own.items() for pair in zip(node.inputs, copy.inputs, strict=True)]
    alpha = shader.inputs["Alpha"]
    has_own_alpha = not alpha.is_linked and abs(alpha.default_value - material.diffuse_color[3]) > 1e-6
    pairs += [(_shader(made).inputs[name], shader.inputs[name]) for name in _PAINTED[: 2 - has_own_alpha]]
    for socket, copy in pairs:
        copy.default_value = socket.default_value
        for link in copy.links:
            tree.links.remove(link)
        for link in socket.links:
            tree.links.new(own[link.from_node].outputs[link.from_socket.name], copy)
    for node in stale:
        if not any(output.is_linked for output in node.outputs):
            tree.nodes.remove(node)
    material.diffuse_color = made.diffuse_color
    if made.surface_render_method == "BLENDED":
        material.surface_render_method = "BLENDED"
