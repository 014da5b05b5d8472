"""A scene's unit of length, in files and in messages."""

from __future__ import annotations

from typing import Any

from ..core.model.combine import COMBINE
from ..core.model.options import OPTION_SPECS
from ..core.model.wording import Wording
from ..formats.settings import SETTING_SPECS

# For each of Blender's units: a symbol that its fields accept, the length in metres, and the unit system.
_UNITS = {
    "METERS": ("m", 1.0, "METRIC"),
    "KILOMETERS": ("km", 1e3, "METRIC"),
    "CENTIMETERS": ("cm", 1e-2, "METRIC"),
    "MILLIMETERS": ("mm", 1e-3, "METRIC"),
    "MICROMETERS": ("µm", 1e-6, "METRIC"),
    "FEET": ("ft", 0.3048, "IMPERIAL"),
    "MILES": ("mi", 1609.344, "IMPERIAL"),
    "INCHES": ("in", 0.0254, "IMPERIAL"),
    "THOU": ("thou", 0.0000254, "IMPERIAL"),
}
_IF_ADAPTIVE = {"METRIC": "METERS", "IMPERIAL": "FEET"}
_LABELS = {spec.name: spec.label for spec in (*OPTION_SPECS, COMBINE, *SETTING_SPECS)}


def metres_per_unit(scene: Any) -> float:
    """Returns the Unit Scale. Without a unit system it is 1, as in Blender's own importers and exporters."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")  # 0.001, not its float32


def set_unit(scene: Any, metres: float) -> None:
    """Makes one unit of the scene stand for the one of Blender's units that is so long."""
    name = next(name for name, (_, length, _) in _UNITS.items() if length == metres)
    units = scene.unit_settings
    units.system, units.scale_length, units.length_unit = _UNITS[name][2], metres, name


def panel_wording(scene: Any) -> Wording:
    """Returns the wording of messages in a window: the panel's labels, and lengths in the scene's unit."""
    units = scene.unit_settings
    if units.system == "NONE":
        return Wording(_LABELS)
    symbol, metres, _ = _UNITS.get(units.length_unit) or _UNITS[_IF_ADAPTIVE[units.system]]
    return Wording(_LABELS, f" {symbol}", metres_per_unit(scene) / metres)
