"""Turns rings that cross, touch and overlap into clean, labelled Regions.

`arrange` puts the rings in a `graph`, `noding` splits its edges where they meet, `winding` finds each face's
winding number, and `labelling` gives it a label. `figure`, `overlay` and `traced` do this for outlines, for
reshaping and for slopes. `loops` leads back from Regions to rings.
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
