"""Which labels of a group become one object, what it is called, and how thick each label is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..formats.base_slot import with_base_slot
from ..formats.colors import Color
from ..formats.drawing import Shape
from ..formats.gradients import FileMaterial
from ..formats.model import ModelObject
from ..formats.settings import ImportSettings
from .mosaic import Painter


class Row(NamedTuple):
    """Holds the columns of `Labels` that a drawing gives one label."""

    object: int
    material: int
    thickness: float
    floor: float = 0.0
    under: int = -1


class Plan(NamedTuple):
    """Holds the objects that a group is to become, which have no meshes yet."""

    objects: list[ModelObject]
    materials: list[FileMaterial | None]
    labels: list[Row]
    uv_maps: Mapping[int, Floats] = {}  # of the labels that show a gradient, as `Labels` has them

    def filled(self, number: int, fill: Mesh) -> ModelObject:
        """Returns one of the objects with its mesh, and a material for each colour that the mesh has."""
        obj, colors = self.objects[number], self.materials
        if fill.is_base is not None and fill.is_base.all():
            colors = []
        elif len(colors) > 1:
            own = slice(None) if fill.is_base is None else ~fill.is_base
            materials, slot_of = np.unique(fill.materials[own]), np.zeros(len(colors), np.int64)
            slots: dict[FileMaterial | None, int] = {}
            slot_of[materials] = [slots.setdefault(colors[each], len(slots)) for each in materials.tolist()]
            fill.materials, colors = slot_of[fill.materials], list(slots)
        obj.fill, obj.materials = with_base_slot(fill, colors if any(colors) else [])
        return obj


def owner_of(shape: Shape, parts: str) -> Hashable:
    """Returns a value that is equal for shapes that may be in one object, under this `parts` setting."""
    if parts == "SHAPE":
        return shape if shape.element is None else shape.element
    return shape.layer if parts == "LAYER" else None


def painted_plan(
    painter: Painter,
    shown: set[int],
    settings: ImportSettings,
    options: Options,
    scale: float,
    splits_colors: bool,
) -> Plan:
    """Returns the objects of a mosaic, in paint order. What is flat never shares one with what is solid.

    Only the labels that are `shown` take a step. `scale` takes a shape's own thickness to the output's units.
    Where there are to be several objects, a base is the first.
    """
    parts = "COLOR" if splits_colors and settings.parts == "ONE" else settings.parts
    step, appearances = settings.step, painter.appearances
    labels = sorted(range(len(appearances)), key=painter.first_layer)
    stepped = dict.fromkeys(appearances[label].color for label in labels if label in shown)
    rises = {color: rank * step for rank, color in enumerate(stepped)}
    objects = [ModelObject(None, [], suffix="base")] if options.base and parts != "ONE" else []
    numbers: dict[tuple[Hashable, Color | None, bool], int] = {}
    rows = {}
    for material, label in enumerate(labels):
        color, own_thickness, owner, floor, under, _ = appearances[label]
        height = own_thickness * scale if own_thickness else options.thickness or step
        height += rises.get(color, 0.0)
        is_solid = height > floor * scale or options.base > 0 or options.inflate > 0 or options.merges
        key = owner, color if splits_colors or parts == "COLOR" else None, is_solid
        number = numbers.setdefault(key, len(objects))
        if number == len(objects):
            objects.append(named_object(color, painter.top_shapes(label)[0], parts, len(numbers)))
        rows[label] = Row(number, material, height, floor * scale, under)
    counts = Counter((owner, is_solid) for owner, _, is_solid in numbers)
    for (owner, color, is_solid), number in numbers.items():
        if color and parts != "COLOR" and counts[owner, is_solid] > 1:
            _extend_name(objects[number], color.hex())
        if not is_solid and (owner, color, True) in numbers:
            _extend_name(objects[number], "flat")
    return Plan(objects, [appearances[label].color for label in labels], [rows[k] for k in sorted(rows)])


def _extend_name(obj: ModelObject, word: str) -> None:
    obj.name, obj.suffix = obj.name and f"{obj.name} {word}", f"{obj.suffix} {word}".strip()


def named_object(color: Color | None, shape: Shape, parts: str, number: int) -> ModelObject:
    """Returns an object without a mesh, named as the `parts` setting has it."""
    if parts == "COLOR":
        return ModelObject(None, [], suffix=color.hex() if color else "")
    if parts == "SHAPE":
        return ModelObject(None, [], shape.name, str(number), shape.properties)
    return ModelObject(None, [], shape.layer if parts == "LAYER" else "")
