"""The Model: finished meshes with their names and materials, ready for a scene or a file."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.caps import SolidPart
from ..core.model.mesh import Mesh
from .drawing import MapOrigin, Texture
from .gradients import GradientImage

Slots = Sequence[Any]
"""What each material slot holds: a `FileMaterial`, a source's Blender material, or None."""

PARTS = (SolidPart.BEVEL, SolidPart.WALL, SolidPart.BACK)  # in the order of their slots, after the front's
_SPACING = 1.25  # times the size of the files, which leaves a quarter of it between two of them


@dataclass(slots=True)
class ModelObject:
    """Holds what becomes one object."""

    fill: Mesh | None  # None for an empty mesh
    materials: Slots
    name: str = ""  # its own, if it has one
    suffix: str = ""  # else it is named as the model, with this after it
    properties: Mapping[str, Any] = field(default_factory=dict)
    transform: Floats | None = None  # (4, 4) into the world
    picture: Any = None  # a source's image, which the first slot is to show

    def slotted(self) -> tuple[Mesh | None, Slots]:
        """Returns the fill and its slots. Parts that get their own begin with the front's first material."""
        fill, materials = self.fill, self.materials
        if fill is None or fill.parts is None:
            return fill, materials
        front = [*materials, *[None] * (int(fill.materials.max(initial=0)) + 1 - len(materials))]
        first = front[0]
        if isinstance(first, GradientImage) and fill.materials[fill.parts != SolidPart.FRONT].any():
            first = first.average  # the UVs of other materials' faces have no place on its image
        return in_part_slots(fill, len(front)), front + [first] * len(PARTS)


@dataclass
class Model:
    """Holds the result of a fill, of a combination or of a file, and what the user is to be told of it."""

    objects: list[ModelObject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # where it differs from what was drawn
    notes: list[str] = field(default_factory=list)  # what was assumed, or may help
    gaps_closed: int = 0
    map_origin: MapOrigin | None = None
    texture: Texture | None = None  # a file's image, which every object shows
    name: str = ""  # of its file
    library: Path | None = None  # for a .blend input: a file of these objects with their Blender materials

    @property
    def fills(self) -> list[Mesh]:
        """Returns the meshes that are not empty."""
        return [obj.fill for obj in self.objects if obj.fill]

    def name_of(self, obj: ModelObject) -> str:
        """Returns the name that an object goes by in a scene or a file."""
        return obj.name or f"{self.name} {obj.suffix}".strip()


def in_part_slots(fill: Mesh, front_slots: int) -> Mesh:
    """Returns the fill with each face that is not of the front in the slot of its part."""
    if fill.parts is None:
        return fill
    materials = np.where(fill.parts == SolidPart.FRONT, fill.materials, front_slots - 1 + fill.parts)
    return replace(fill, materials=materials)


def lay_out(models: Sequence[Model]) -> None:
    """Moves drawings into rows, with the first at the origin. Maps and .blend inputs stay where they are."""
    movable = [model for model in models if not (model.map_origin or model.library)]
    if len(movable) < 2:
        return
    points = np.concatenate([fill.vertices[:, :2] for model in movable for fill in model.fills])
    pitch = _SPACING * float(np.ptp(points, axis=0).max())
    for position, model in enumerate(movable):
        row, column = divmod(position, math.ceil(math.sqrt(len(movable))))
        transform = np.eye(4)
        transform[:2, 3] = column * pitch, -row * pitch
        for obj in model.objects:
            obj.transform = transform
