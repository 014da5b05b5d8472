"""Which tiles of a mosaic become one object, what it is called, and how thick each tile is."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..formats.colors import Color
from ..formats.drawing import Shape
from .mosaic import Painter


@dataclass
class Plan:
    """One object to be."""

    name: str = ""  # its own, if it has one
    suffix: str = ""  # else it is named as the file, with this after it
    properties: Mapping[str, Any] = field(default_factory=dict)
    labels: list[tuple[int, Color | None, float]] = field(default_factory=list)  # with colour and thickness


def owners_of(shapes: list[Shape], parts: str) -> list[Hashable]:
    """Per shape, a value that is equal for those that may merge, for a value of the `parts` setting."""
    if parts == "SHAPE":
        return [shape if shape.element is None else shape.element for shape in shapes]
    return [shape.layer if parts == "LAYER" else None for shape in shapes]


def plan_parts(
    painter: Painter, shown: set[int], parts: str, thickness: float, step: float, scale: float
) -> list[Plan]:
    """The objects of a painted mosaic, in paint order. Flat tiles never share one with solid tiles.

    Only the tiles whose labels are `shown` take a step.
    `scale` takes a shape's own thickness to the output's units.
    """
    labels = sorted(range(len(painter.tiles)), key=painter.first_layer)
    colors = dict.fromkeys(painter.tiles[label].color for label in labels if label in shown)
    rises = {color: rank * step for rank, color in enumerate(colors)}
    plans: dict[tuple[Hashable, bool], Plan] = {}
    for label in labels:
        tile = painter.tiles[label]
        height = (tile.thickness * scale if tile.thickness else thickness or step) + rises.get(
            tile.color, 0.0
        )
        key = (tile.color if parts == "COLOR" else tile.owner, height > 0)
        if key not in plans:
            plans[key] = named_plan(tile.color, painter.top_shapes(label)[0], parts, len(plans) + 1)
        plans[key].labels.append((label, tile.color, height))
    for (owner, is_solid), plan in plans.items():
        if not is_solid and (owner, True) in plans:
            plan.name, plan.suffix = plan.name and f"{plan.name} flat", f"{plan.suffix} flat".strip()
    return list(plans.values())


def named_plan(color: Color | None, shape: Shape, parts: str, number: int) -> Plan:
    if parts == "COLOR":
        return Plan(suffix=color.hex() if color else "")
    if parts == "LAYER":
        return Plan(shape.layer)
    if parts == "SHAPE":
        return Plan(shape.name, str(number), shape.properties or {})
    return Plan()
