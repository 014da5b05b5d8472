"""The reshaping stage: the steps from Figure to Figure that move outlines, or add edges to them."""

from .combine import combined
from .objects import by_object
from .steps import ReshapeOptions, reshaped

__all__ = ["ReshapeOptions", "by_object", "combined", "reshaped"]
