"""What one unit of the output stands for."""

from __future__ import annotations

from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    metres: float
    system: str  # as a scene's unit settings name it
    length_unit: str


METRE = Unit("m", 1.0, "METRIC", "METERS")
UNITS = {
    unit.name: unit
    for unit in (
        METRE,
        Unit("cm", 0.01, "METRIC", "CENTIMETERS"),
        Unit("mm", 0.001, "METRIC", "MILLIMETERS"),
        Unit("in", 0.0254, "IMPERIAL", "INCHES"),
    )
}
