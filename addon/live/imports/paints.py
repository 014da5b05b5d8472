"""The Blender material for each colour, gradient or picture of an import, all of which are paints here.

When the file has another paint in the place of one, that shows, unless the user has set the colour. Whatever
else the user has set in the material stays.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import bpy

from ...core.model.caps import SolidPart
from ...formats.base_slot import BASE_COLOR
from ...formats.model import Model, ModelObject
from ...scene.cutouts import PictureSlot, show_pictures
from ...scene.materials import material_of
from ..slots import TARGET, replace_material
from .matching import box_in, matched
from .materials import checksum, color_checksum, has_own_settings, images_of, repaint
from .models import PlacedModel


class _Given(NamedTuple):
    """Holds a paint's material, with the checksum of the colour and the name that Earclip gave it."""

    material: Any
    color: str
    given_name: str


class Paints:
    """Holds the materials of an import's paints, while its parts are given one model."""

    def __init__(self, parts: Sequence[Any], model: PlacedModel, digest: str) -> None:
        self._parts, self._model, self._digest = parts, model, digest
        self._given = {
            each.name: _Given(each.material, each.color, each.given_name)
            for obj in parts
            for each in obj.data.earclip.paints
            if each.material
        }
        self._chosen = _replacements(parts)
        self._replaced: set[Any] = set()
        self._replaced_images: set[Any] = set()
        self._key = cache(checksum)

    def materials(self, obj: Any, each: ModelObject | None, is_reassigned: bool) -> tuple[Any, ...]:
        """Returns the materials of a part's slots, and notes them on its object."""
        if each is None:
            return shown_materials(obj)
        keys, paints = self._keys(each), obj.data.earclip.paints
        shown = [paint.name for paint in paints if paint.is_shown and paint.material]
        if shown != [key for key in dict.fromkeys(keys) if key] or any(
            paint.seen_in != self._digest for paint in paints if paint.is_shown
        ):
            self._renew(obj, each, keys, is_reassigned)
        return tuple(self._given[key].material if key else None for key in keys)

    def take_choices(self, obj: Any) -> None:
        """Gives a part the materials that the user has put in place of its paints on the parts before it."""
        of_target = {use.slot for use in obj.data.earclip.uses if use.part == TARGET}
        for index, slot in enumerate(obj.material_slots):
            if slot.material in self._chosen and index not in of_target:
                obj.data.materials[index] = self._chosen[slot.material]
        if not obj.material_slots and None in self._chosen:
            obj.data.materials.append(self._chosen[None])

    def would_lose(self, obj: Any, staying: Sequence[Any], is_regrouped: bool) -> bool:
        """Returns whether a part has a material of the user's that no other has, or is about to be given."""
        notes = obj.data.earclip
        going = [paint for paint in notes.paints if paint.name not in self._in_model]
        if any(map(_is_changed, going)):
            return True
        own = {slot.material for slot in obj.material_slots}
        own -= {None, *(each.material for each in (*notes.paints, *notes.uses))}
        if is_regrouped:
            lasting = [paint.material for paint in notes.paints if paint not in going]
            own -= {self._chosen.get(material) for material in (None, *lasting)}
        others = (other for other in staying if other != obj)
        return bool(own and own - {slot.material for other in others for slot in other.material_slots})

    def tidy(self) -> None:
        """Removes the replaced materials that have images, of which a slider may leave many."""
        images = self._replaced_images.union(*map(images_of, self._replaced))
        for material in [each for each in self._replaced if images_of(each) and not each.users]:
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

    def _renew(self, obj: Any, each: ModelObject, keys: list[str], is_reassigned: bool) -> None:
        """Finds or makes the material for each of these keys, and notes them in place of the last ones."""
        assert each.fill
        paints = obj.data.earclip.paints
        boxes = {key: box_in(self._model, each.fill, slot) for slot, key in enumerate(keys) if key}
        old = {paint.name: paint.box[:] for paint in paints if paint.is_shown and paint.name in self._given}
        successors = {} if is_reassigned else _successors(old, boxes)
        predecessors = {new: key for key, new in successors.items() if key != new}
        slotted = {use.material for use in obj.data.earclip.uses if use.part == SolidPart.FRONT}
        for slot, key in enumerate(keys):
            if key and key not in self._given:
                made = _made(self._model, each, slot)
                self._given[key] = _Given(made, color_checksum(made), made.name)
                if key in predecessors:
                    self._carry_over(predecessors[key], key)
            # A paint that has come back takes its own slot again, with what the user has put in it.
            if key in predecessors and self._given[key].material not in slotted:
                replace_material(obj, self._given[predecessors[key]].material, self._given[key].material)
        gone = [paint for paint in paints if paint.material and paint.name not in boxes]
        # A paint that has gone may come back, so what the user has made of it is kept.
        kept = [paint.name for paint in gone if paint.name not in successors and _is_changed(paint)]
        self._replaced.update(paint.material for paint in gone if not _is_changed(paint))
        paints.clear()
        for key in (*boxes, *kept):
            paint = paints.add()
            paint.name, (paint.material, paint.color, paint.given_name) = key, self._given[key]
            paint.is_shown, paint.seen_in, paint.box = key in boxes, self._digest, boxes.get(key, (0,) * 4)

    def _carry_over(self, old_key: str, key: str) -> None:
        """Makes the material of a new paint keep what the user has changed in that of the one before it."""
        old, made = self._given[old_key], self._given[key].material
        if color_checksum(old.material) != old.color:
            self._given[key] = old
        elif _is_changed(old):
            kept, name = old.material, old.given_name
            if old_key in self._in_model or kept.library or self._is_used_elsewhere(kept):
                kept = kept.copy()
            self._replaced_images |= images_of(kept)
            repaint(kept, made)
            if name.startswith(("SVG ", "Traced ")) and not _was_renamed(old):  # such a name tells the colour
                kept.name = name = f"{made.name} edited"
            self._given[key] = _Given(kept, color_checksum(kept), name)
        self._replaced.add(made)

    def _is_used_elsewhere(self, material: Any) -> bool:
        users = bpy.data.user_map(subset=[material])[material]  # type: ignore[call-arg]
        return bool(users - {block for obj in self._parts for block in (obj, obj.data)})


def shown_materials(obj: Any) -> tuple[Any, ...]:
    """Returns the materials of the paints that a part had when it was last built."""
    return tuple(paint.material for paint in obj.data.earclip.paints if paint.is_shown)


def _successors(old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
    """Returns the new key of each old paint that has one, from their boxes or else from their order."""
    found = matched(old, new)
    gone, come = [key for key in old if key not in found], [key for key in new if key not in found.values()]
    return found | dict(zip(gone, come, strict=True)) if len(gone) == len(come) else found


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
    """Returns what the user has put in place of a paint's material, or of none, where all parts agree."""
    chosen: dict[Any, set[Any]] = {}
    for obj in parts:
        shown = [slot.material for slot in obj.material_slots] or [None]
        for use in obj.data.earclip.uses:
            if use.part == SolidPart.FRONT and use.position >= 0 and 0 <= use.slot < len(shown):
                chosen.setdefault(use.material, set()).add(shown[use.slot])
    return {own: each.pop() for own, each in chosen.items() if len(each) == 1 and own not in each}


def _was_renamed(paint: Any) -> bool:
    """Returns whether the user has named a paint's material. Blender numbers one that is appended."""
    return bool(_unnumbered(paint.material.name) != _unnumbered(paint.given_name))


def _unnumbered(name: str) -> str:
    return re.sub(r"\.\d{3,}$", "", name)


def _is_changed(paint: Any) -> bool:
    """Returns whether the user has changed anything in a paint's material."""
    if not (material := paint.material):
        return False
    return color_checksum(material) != paint.color or _was_renamed(paint) or has_own_settings(material)
