"""The units of length that files and the command name."""

from __future__ import annotations

from ..core.model.option_specs import Choice

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "px": 0.0254 / 96, "pt": 0.0254 / 72}

INPUT_UNITS = (
    Choice("AUTO", "Auto", "What the file says"),
    Choice("M", "Meters", "Meters"),
    Choice("CM", "Centimeters", "Centimeters"),
    Choice("MM", "Millimeters", "Millimeters"),
    Choice("IN", "Inches", "Inches"),
    Choice("FT", "Feet", "Feet"),
    Choice("PX", "Pixels", "96 to the inch"),
    Choice("PT", "Points", "72 to the inch"),
)
