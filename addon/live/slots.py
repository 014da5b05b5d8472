"""A live mesh's material slots. They are the user's, who may fill, move or remove them.

Each material of the sources, each part of a solid and its base is a use, and the notes hold each use's slot.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.base.arrays import Ints
from ..core.model.caps import SolidPart
from ..core.model.mesh import Mesh
from ..formats.base_slot import BASE_COLOR
from ..formats.model import PARTS, Slots
from ..scene.materials import color_material

_NONE = -1  # for a use's slot, or its position among the sources' materials
_BASE = max(SolidPart) + 1  # stored as the part of a base's use


def note_new_slots(obj: Any, materials: Slots, front_slots: int, has_base: bool = False) -> None:
    """Notes a mesh that has its source's slots in order, a base's, and the parts' after any `front_slots`."""
    notes, count = obj.data.earclip, len(_shown(obj))
    of_source = min(front_slots or count, count) - has_base
    notes.uses.clear()
    for position, material in enumerate(materials or (None,)):
        _add_use(notes, SolidPart.FRONT, position if position < of_source else _NONE, material, position)
    if has_base:
        _add_use(notes, _BASE, of_source)
    for part in PARTS if front_slots else ():
        _add_use(notes, part, slot if (slot := front_slots - 1 + part) < count else _NONE)
    _note_slots(obj)


def slots_changed(obj: Any) -> bool:
    """Returns whether the slots hold other materials than when they were last noted."""
    return _shown(obj) != [each.material for each in obj.data.earclip.slots]


def materials_changed(obj: Any, materials: Slots) -> bool:
    """Returns whether the sources have other materials than at the last build."""
    return [use.material for use in _of_sources(obj.data.earclip)] != list(materials or (None,))


def follow_slots(obj: Any, before: Ints, now: Ints) -> Ints:
    """Returns where each noted slot has gone, or -1, from the faces' slots `before` and `now`.

    Blender renumbers the faces with their slots. A slot without faces is known by its material or its place.
    """
    notes, shown = obj.data.earclip, _shown(obj)
    noted = [each.material for each in notes.slots]
    counts = [np.bincount(now[before == slot].clip(0, len(shown) - 1)) for slot in range(len(noted))]
    moved = [int(each.argmax()) if np.count_nonzero(each) == 1 else _NONE for each in counts]
    for slot, material in enumerate(noted):
        if moved[slot] == _NONE:
            is_in_place = len(shown) >= len(noted) and shown[slot] == material
            alike = [at for at, other in enumerate(shown) if other == material and at not in moved]
            moved[slot] = slot if is_in_place else min(alike, key=lambda at: abs(at - slot), default=_NONE)
    for slot, each in enumerate(counts):
        if moved[slot] == _NONE and slot not in moved and len(shown) >= len(noted):
            moved[slot] = slot  # it holds another material
        elif moved[slot] == _NONE and each.any():
            moved[slot] = int(each.argmax())
    for use in notes.uses:
        use.slot = _NONE if use.slot == _NONE else moved[use.slot]
    _note_slots(obj)
    return np.array(moved, np.int32)


def fit_slots(obj: Any, fill: Mesh, materials: Slots, is_combined: bool) -> Mesh:
    """Returns the fill with each face in the slot of its use. Slots are added for the uses that need one."""
    notes = obj.data.earclip
    if materials_changed(obj, materials):
        _follow_sources(obj, materials or (None,), is_combined)
    known = {use.part for use in notes.uses}
    wanted = [*[_BASE] * (fill.is_base is not None), *PARTS * (fill.parts is not None)]
    for part in (new := [part for part in wanted if part not in known]):
        _add_use(notes, part, _NONE)
    fronts = _of_sources(notes)
    uses = fronts + [use for use in notes.uses if use.part]
    use_of_part = {use.part: index for index, use in enumerate(uses)}
    use_of_face = np.minimum(fill.materials, len(fronts) - 1)
    for part in wanted[::-1]:
        use_of_face[fill.is_base if part == _BASE else fill.parts == part] = use_of_part[part]
    for use, count in zip(uses, np.bincount(use_of_face, minlength=len(uses)), strict=True):
        if use.slot == _NONE and (count or use.part in new):
            slots = obj.data.materials
            if not slots and any(other.slot == 0 for other in uses):
                slots.append(None)
            if use.part == _BASE:
                slots.append(color_material(BASE_COLOR))
            else:
                slots.append(slots[max(fronts[0].slot, 0)] if use.part and slots else use.material)
            use.slot = len(slots) - 1
            _note_slots(obj)
    return replace(fill, materials=np.array([use.slot for use in uses])[use_of_face])


def _follow_sources(obj: Any, materials: Slots, is_combined: bool) -> None:
    """Gives each of the sources' materials its use. One that replaces another takes over that one's slot."""
    notes, shown = obj.data.earclip, _shown(obj)
    is_same_count = len(_of_sources(notes)) == len(materials)
    free, new = [use for use in notes.uses if not use.part], []
    for position, material in enumerate(materials):
        if alike := [use for use in free if use.material == material]:
            use = min(alike, key=lambda use: use.position != position)
            free.remove(use)
            use.position = position
        else:
            new.append(position)
    for use in free:
        is_replaced = use.position in new and (is_same_count or not use.material)
        is_untouched = use.slot != _NONE and shown[use.slot] == use.material
        # In a combination the newcomer may be another source, for which the user has not chosen this.
        if not is_replaced or (is_combined and not is_untouched):
            use.position = _NONE
            continue
        new.remove(use.position)
        use.material = materials[use.position]
        if is_untouched and obj.data.materials:
            obj.data.materials[use.slot] = use.material
        elif is_untouched:
            obj.data.materials.append(use.material)
    for position in new:
        _add_use(notes, SolidPart.FRONT, _NONE, materials[position], position)
    for index, use in reversed(list(enumerate(notes.uses))):
        if not use.part and use.position == use.slot == _NONE:
            notes.uses.remove(index)
    _note_slots(obj)


def _of_sources(notes: Any) -> list[Any]:
    return sorted((use for use in notes.uses if use.position != _NONE), key=lambda use: use.position)


def _add_use(notes: Any, part: int, slot: int, material: Any = None, position: int = _NONE) -> None:
    use = notes.uses.add()
    use.part, use.slot, use.material, use.position = part, slot, material, position


def _shown(obj: Any) -> list[Any]:
    """Returns the material of each slot. A mesh without slots is as one with an empty slot."""
    return [slot.material for slot in obj.material_slots] or [None]


def _note_slots(obj: Any) -> None:
    noted = obj.data.earclip.slots
    noted.clear()
    for material in _shown(obj):
        noted.add().material = material
