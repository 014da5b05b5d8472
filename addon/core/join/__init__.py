"""The joining stage: turns loose lines into rings, or into polylines that are chained end to end.

`uses` chooses from what the lines are for, and `joining` runs the steps on `linework`: `ends` welds loose
ends, `splitting` cuts lines where they meet, `gaps` bridges what is still open, and `rims` picks the edges
round areas, with `networks`, `touching` and `cells`. `report` words what stays open.
"""

from .operands import join_operands
from .uses import join_layer, join_lines

__all__ = ["join_layer", "join_lines", "join_operands"]
