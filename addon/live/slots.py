"""A live mesh's material slots. They are the user's, who may fill, move or remove them.

Each material of the sources or of a merged target, each part of a solid and its base is a use, and the notes
hold each use's slot.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Ints, distinct
from ..core.model.caps import SolidPart
from ..core.model.mesh import Mesh
from ..formats.base_slot import BASE_COLOR
from ..formats.model import PARTS, Slots
from ..scene.attributes import column
from ..scene.materials import color_material

_NONE = -1  # for a use's slot, or its position among the sources' materials
_BASE = max(SolidPart) + 1  # stored as the part of a base's use
TARGET = _BASE + 1  # and this as the part of the uses for a merged target's materials


class Use(NamedTuple):
    """Names what a slot is used for: a part of the solid, or one of the sources' or target's materials."""

    part: int
    position: int = _NONE
    material: Any = None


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


def note_merged_slots(obj: Any, materials: Slots, pictured: Container[int], has_parts: bool) -> None:
    """Notes a merged mesh that has its target's slots, then those that its own faces need, and the parts'.

    The materials at the `pictured` positions are those of Image Empties, for which the mesh has its own.
    """
    notes, shown = obj.data.earclip, _shown(obj)
    of_target = max(len(obj.earclip.onto.material_slots), 1)
    free = list(range(of_target, len(shown)))

    def take(slots: Iterable[int]) -> int:
        if (slot := next(iter(slots), _NONE)) != _NONE:
            free.remove(slot)
        return slot

    notes.uses.clear()
    for part in PARTS[::-1] if has_parts and free else ():
        _add_use(notes, part, take(free[-1:]))
    if obj.earclip.base:
        _add_use(notes, _BASE, take(slot for slot in free if shown[slot] == color_material(BASE_COLOR)))
    for position, material in enumerate(materials or (None,)):
        alike = (
            at for at in free if (_has_image(shown[at]) if position in pictured else shown[at] == material)
        )
        _add_use(
            notes, SolidPart.FRONT, take(free if has_parts and not position else alike), material, position
        )
    for position, slot in enumerate([*range(min(of_target, len(shown))), *free]):
        _add_use(notes, TARGET, slot, shown[slot], position)
    _note_slots(obj)


def _has_image(material: Any) -> bool:
    tree = material and material.node_tree
    return bool(tree and any(node.type == "TEX_IMAGE" for node in tree.nodes))


def have_materials(obj: Any, materials: Slots) -> list[bool]:
    """Returns whether each of the sources' slots has a material, or has been given one in the live mesh."""
    if obj.type != "MESH":
        return [bool(material) for material in materials or (None,)]
    shown = dict(enumerate(_shown(obj)))
    given = {use.position for use in _listed(obj.data.earclip) if not use.material and shown.get(use.slot)}
    return [bool(material) or position in given for position, material in enumerate(materials or (None,))]


def chosen_materials(obj: Any, materials: Slots) -> tuple[Any, ...]:
    """Returns the sources' materials, or in their place those that the user has given a live mesh."""
    if obj.type != "MESH":
        return tuple(materials)
    shown = dict(enumerate(_shown(obj)))
    given = {(use.position, use.material): shown.get(use.slot) for use in _listed(obj.data.earclip)}
    chosen = tuple(given.get((position, each)) or each for position, each in enumerate(materials or (None,)))
    return chosen if any(chosen) else tuple(materials)


def has_target_slots(obj: Any) -> bool:
    """Returns whether some of an object's slots came from a target that it was merged with."""
    return obj.type == "MESH" and any(use.part == TARGET for use in obj.data.earclip.uses)


def give_materials(obj: Any, materials: Slots) -> None:
    """Puts these materials into a mesh's first slots, in a way that does not count as the user's work."""
    slots = obj.data.materials
    for slot, material in enumerate(materials):
        if slot < len(slots):
            slots[slot] = material
        else:
            slots.append(material)
    _note_slots(obj)


def slots_changed(obj: Any) -> bool:
    """Returns whether the slots hold other materials than when they were last noted."""
    return _shown(obj) != [each.material for each in obj.data.earclip.slots]


def materials_changed(obj: Any, materials: Slots) -> bool:
    """Returns whether the sources have other materials than at the last build."""
    return [use.material for use in _listed(obj.data.earclip)] != list(materials or (None,))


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


def replace_material(obj: Any, old: Any, new: Any) -> None:
    """Puts a material in the place of another, in the mesh's slots and in the notes alike."""
    mesh = obj.data
    for slot in [slot for slot, material in enumerate(mesh.materials) if material == old]:
        mesh.materials[slot] = new
    for noted in (*mesh.earclip.slots, *mesh.earclip.uses):
        if noted.material == old:
            noted.material = new


def follow_with_part_slots(obj: Any, material: Any, new_slots: range) -> None:
    """Puts a material into the slots of a solid's parts, unless the user has chosen for them or the front."""
    notes, shown = obj.data.earclip, _shown(obj)
    for use in [use for use in notes.uses if use.part in PARTS and use.slot != _NONE]:
        before = _listed(notes)[0].material if use.slot in new_slots else use.material
        if shown[use.slot] == before != material:
            obj.data.materials[use.slot] = material
        use.material = material
    _note_slots(obj)


def drop_unused_slots(obj: Any) -> bool:
    """Removes the unused slots of materials that the sources have lost. Returns whether there were any."""
    mesh, shown = obj.data, _shown(obj)
    uses = [use for use in mesh.earclip.uses if use.slot != _NONE]
    lost = {use.slot for use in uses if use.material and use.material == shown[use.slot]}
    lost -= {use.slot for use in uses if use.position != _NONE or use.part in PARTS}
    if lost:
        lost -= set(distinct(column(mesh.polygons, "material_index", np.int32)).tolist())
    for slot in sorted(lost, reverse=True):
        mesh.materials.pop(index=slot)
    return bool(lost)


def by_use(fill: Mesh, materials: Slots) -> tuple[Ints, list[Use]]:
    """Returns for each face of a fill the index of its use, and the uses."""
    uses = [Use(SolidPart.FRONT, position, each) for position, each in enumerate(materials or (None,))]
    parts = [*[_BASE] * (fill.is_base is not None), *PARTS * (fill.parts is not None)]
    numbers = np.minimum(fill.materials, len(uses) - 1)
    for number, part in reversed(list(enumerate(parts, len(uses)))):
        numbers[fill.is_base if part == _BASE else fill.parts == part] = number
    return numbers, uses + [Use(part) for part in parts]


def fit_slots(obj: Any, numbers: Ints, wanted: Sequence[Use], materials: Slots, is_combined: bool) -> Ints:
    """Returns the slot of each face, from its number among the uses. Missing slots are added."""
    notes = obj.data.earclip
    if materials_changed(obj, materials):
        _follow_materials(obj, SolidPart.FRONT, materials or (None,), is_combined)
    if of_target := [use.material for use in wanted if use.part == TARGET]:
        _follow_materials(obj, TARGET, of_target, False)
    known = {use.part for use in notes.uses}
    for part in (new := [use.part for use in wanted if use.part not in known]):
        _add_use(notes, part, _NONE)
    noted = {(use.part, use.position): use for use in notes.uses}
    uses, front = [noted[use.part, use.position] for use in wanted], noted[SolidPart.FRONT, 0]
    for use, count in zip(uses, np.bincount(numbers, minlength=len(uses)), strict=True):
        if use.slot == _NONE and (count or use.part in new):
            slots = obj.data.materials
            if not slots and any(other.slot == 0 for other in noted.values()):
                slots.append(None)
            if use.part == _BASE:
                slots.append(color_material(BASE_COLOR))
            else:
                slots.append(slots[max(front.slot, 0)] if use.part in PARTS and slots else use.material)
            use.slot = len(slots) - 1
            _note_slots(obj)
    return np.array([use.slot for use in uses])[numbers]


def _follow_materials(obj: Any, part: int, materials: Slots, is_combined: bool) -> None:
    """Gives each of the sources' or the target's materials its use, or that of the one which it replaces."""
    notes, shown = obj.data.earclip, _shown(obj)
    is_same_count = len(_listed(notes, part)) == len(materials)
    free, new = [use for use in notes.uses if use.part == part], []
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
        _add_use(notes, part, _NONE, materials[position], position)
    for index, use in reversed(list(enumerate(notes.uses))):
        if use.part == part and use.position == use.slot == _NONE:
            notes.uses.remove(index)
    _note_slots(obj)


def _listed(notes: Any, part: int = SolidPart.FRONT) -> list[Any]:
    """Returns in order the uses of the sources' materials, or of the target's."""
    uses = (use for use in notes.uses if use.part == part and use.position != _NONE)
    return sorted(uses, key=lambda use: use.position)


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
