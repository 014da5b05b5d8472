"""The units of length that files and the command name, and the sizes that are likely in each."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..core.model.option_specs import Choice
from ..core.model.wording import option_name
from .drawing import Drawing

if TYPE_CHECKING:
    from .settings import ImportSettings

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

# In metres, from the least to the most that people draw in each unit. Pixels serve for icons and banners,
# millimetres and inches for parts and buildings, and metres and feet for furniture and sites.
_LIKELY_SIZES = {
    "px": (0.002, 10), "pt": (0.002, 10), "mm": (0.005, 500), "cm": (0.005, 1000), "in": (0.002, 250),
    "ft": (0.05, 1000), "m": (0.05, 1000),
}  # fmt: skip
_LIKELY_MAP = (1, 1e8)  # from a shed to the world
_RARE = 10  # a unit more than this factor from all of the above, such as a micron, was chosen on purpose


def unlikely_size_notes(drawing: Drawing, settings: ImportSettings) -> list[str]:
    """Returns a note if the true size is kept, and suggests that the file's unit is wrong."""
    unit = drawing.metres_per_unit
    if not settings.keep_size or settings.metres_per_input_unit or not unit or not drawing.shapes:
        return []
    times_off, nearest = min((max(unit / metres, metres / unit), name) for name, metres in METRES.items())
    least, most = _LIKELY_MAP if drawing.is_map else _LIKELY_SIZES[nearest]
    size = drawing.longest_side() * unit
    if times_off > _RARE or least <= size <= most or not 0 < size < math.inf:
        return []
    return [
        f"it is {format_metres(size)} across, which is {'small' if size < least else 'large'} for a file in "
        f"units of {format_metres(unit)}; if that unit is wrong, set {option_name('input_unit')}"
    ]


def format_metres(metres: float) -> str:
    """Returns a length in a unit that suits it: "1 in", "0.265 mm" or "12 km"."""
    for name, length in METRES.items():
        if math.isclose(metres, length, rel_tol=1e-6):
            return f"1 {name}"
    name, length = ("km", 1000) if metres >= 1000 else ("m", 1) if metres >= 1 else ("mm", 0.001)
    return f"{float(f'{metres / length:.3g}'):g} {name}"
