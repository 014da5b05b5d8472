"""Rings that cross, touch and overlap into clean, labelled Regions.

`noding` builds the arrangement by iterated snap rounding, and `labelling` gives each face a label from
its winding numbers.
"""

from .arrange import arrange, rearrange, uncrossed
from .figure import are_even_odd, arranged_figure, drawn_rings
from .labelling import Labelling, Rule
from .loops import loops_of, rings_of

__all__ = [
    "Labelling",
    "Rule",
    "are_even_odd",
    "arrange",
    "arranged_figure",
    "drawn_rings",
    "loops_of",
    "rearrange",
    "rings_of",
    "uncrossed",
]
