"""The material slots of `part_materials`: the front's, then one each for the bevel, the wall and the back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ..core.model.caps import SolidPart
from ..core.model.mesh import Mesh

Slots = Sequence[bpy.types.Material | None]
PARTS = (SolidPart.BEVEL, SolidPart.WALL, SolidPart.BACK)


def front_slot_count(fill: Mesh, materials: Slots) -> int:
    """How many slots the front has, given those of its source."""
    return max(len(materials), int(fill.materials.max(initial=0)) + 1)


def in_part_slots(fill: Mesh, front_slots: int) -> Mesh:
    """The fill with each face that is not of the front in the slot of its part."""
    if fill.parts is None:
        return fill
    materials = np.where(fill.parts == SolidPart.FRONT, fill.materials, front_slots - 1 + fill.parts)
    return replace(fill, materials=materials)


def with_part_slots(fill: Mesh | None, materials: Slots) -> tuple[Mesh | None, Slots]:
    """A new mesh's fill and slots. The parts begin with the front's first material."""
    if fill is None or fill.parts is None:
        return fill, materials
    count = front_slot_count(fill, materials)
    front = [*materials, *[None] * (count - len(materials))]
    return in_part_slots(fill, count), front + front[:1] * len(PARTS)
