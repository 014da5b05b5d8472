"""The reshaping stage: the steps from Figure to Figure that move outlines, or add edges to them.

`steps` runs `simplify`, `offset`, `holes`, the stroke, `plate`, `floors` and `keep`, in that order. An offset
or stroke takes `contours`, through `thinning`, to the raw curves of `strips`, or of `cascade` where they
crowd. `combine` comes before these steps, and `objects` after them.
"""

from .combine import combined
from .objects import by_object
from .options import ReshapeOptions
from .steps import reshaped

__all__ = ["ReshapeOptions", "by_object", "combined", "reshaped"]
