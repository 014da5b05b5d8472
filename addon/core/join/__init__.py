"""Loose lines into rings, or into polylines that are chained end to end."""

from ..search.copies import cancelled_rings
from .joining import Joined, chain_lines, join
from .keeping import join_as_lines, join_keeping_lines
from .operands import join_operands
from .strokes import join_for_stroke, opened, with_rest

__all__ = [
    "Joined",
    "cancelled_rings",
    "chain_lines",
    "join",
    "join_as_lines",
    "join_for_stroke",
    "join_keeping_lines",
    "join_operands",
    "opened",
    "with_rest",
]
