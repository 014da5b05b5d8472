"""The wording of messages in a window: the panel's labels and the scene's unit of length."""

from __future__ import annotations

from typing import Any

from ..core.model.options import COMBINE, OPTION_SPECS
from ..core.model.wording import Wording
from ..formats.settings import SETTING_SPECS
from .units import metres_per_unit

_LABELS = {spec.name: spec.label for spec in (*OPTION_SPECS, COMBINE, *SETTING_SPECS)}
# A symbol that Blender's fields accept, and its length in metres.
_UNITS = {
    "KILOMETERS": ("km", 1e3),
    "METERS": ("m", 1.0),
    "CENTIMETERS": ("cm", 1e-2),
    "MILLIMETERS": ("mm", 1e-3),
    "MICROMETERS": ("µm", 1e-6),
    "MILES": ("mi", 1609.344),
    "FEET": ("ft", 0.3048),
    "INCHES": ("in", 0.0254),
    "THOU": ("thou", 0.0000254),
}
_IF_ADAPTIVE = {"METRIC": "METERS", "IMPERIAL": "FEET"}


def panel_wording(scene: Any) -> Wording:
    units = scene.unit_settings
    if units.system == "NONE":
        return Wording(_LABELS)
    symbol, metres = _UNITS.get(units.length_unit) or _UNITS[_IF_ADAPTIVE[units.system]]
    return Wording(_LABELS, f" {symbol}", metres_per_unit(scene) / metres)
