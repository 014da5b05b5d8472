"""The joining stage: loose lines into rings, or into polylines that are chained end to end."""

from .operands import join_operands
from .uses import join_layer, join_lines

__all__ = ["join_layer", "join_lines", "join_operands"]
