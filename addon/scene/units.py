"""A scene's Unit Scale."""

from __future__ import annotations

from typing import Any


def metres_per_unit(scene: Any) -> float:
    """1 for a scene without a unit system, as in Blender's own importers and exporters."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")  # 0.001, not its float32
