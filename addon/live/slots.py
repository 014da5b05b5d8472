"""A live mesh's material slots. They are the user's, so only those that new faces need are added."""

from __future__ import annotations

from typing import Any

from ..core.model.outline import Fill
from ..scene.slots import PARTS, Slots, front_slot_count, in_part_slots


def fit_slots(obj: Any, fill: Fill, materials: Slots) -> Fill:
    """Give the object the slots that the fill needs, from its source's `materials`, and put faces in them."""
    slots, notes = obj.data.materials, obj.data.earclip
    needed = int(fill.materials.max(initial=0)) + 1
    if fill.parts is not None and not notes.front_slots:
        notes.front_slots = front_slot_count(fill, materials)
    for material in materials[len(slots) : max(needed, notes.front_slots * (fill.parts is not None))]:
        slots.append(material)
    if fill.parts is not None:
        while len(slots) < notes.front_slots + len(PARTS):
            slots.append(slots[0] if len(slots) >= notes.front_slots else None)
    while 0 < notes.front_slots < min(needed, len(materials)):
        _insert_slot(obj, notes.front_slots, materials[notes.front_slots])
        notes.front_slots += 1
    return in_part_slots(fill, notes.front_slots)


def _insert_slot(obj: Any, index: int, material: Any) -> None:
    """The slots after it move up, with what the mesh or the object has in them."""
    slots = obj.data.materials
    moved = [
        (slots[at], slot.link, slot.material) for at, slot in enumerate(obj.material_slots) if at >= index
    ]
    slots.append(None)
    for at, (of_mesh, link, shown) in enumerate(
        [(material, "DATA", material), *moved], min(index, len(slots) - 1)
    ):
        slots[at], obj.material_slots[at].link = of_mesh, link
        obj.material_slots[at].material = shown
