"""Paints the faces into which the core cuts a stack of layers.

Each face gets the colour that a browser shows there. The result is one flat mosaic: what is
covered is not in the mesh at all, so nothing can z-fight, and with thickness it is one solid.
"""

from __future__ import annotations

from itertools import groupby

from ..core.errors import OutlineError
from .colors import CLEAR, Color, faded, mixed
from .drawing import Shape
from .layers import Layers
from .limits import MAX_COLORS


class Painter:
    """`paint` is an `Outline.paint`. Its materials index `palette`, which it fills as it goes."""

    def __init__(self, layers: Layers, fill_rule: str) -> None:
        self.palette: dict[Color, int] = {}
        self._layers = layers
        self._materials: dict[tuple[int, ...], int] = {}  # by the layers that are seen, bottom first
        self._even_odd = {
            layer
            for layer, shape in enumerate(layers.shapes)
            if fill_rule == "EVEN_ODD" or (fill_rule == "AUTO" and shape.even_odd)
        }

    def paint(self, windings: dict[int, int]) -> int:
        """A face's material, or -1, from how often each layer winds round it."""
        shapes, crops = self._layers.shapes, self._layers.crops
        seen: list[int] = []
        for layer in sorted(windings, reverse=True):
            is_covering = layer < len(shapes) and (layer not in self._even_odd or windings[layer] % 2)
            if is_covering and crops[layer] <= windings.keys():
                seen.append(layer)
                if shapes[layer].color.alpha == 1 and not shapes[layer].veils:
                    break
        key = tuple(reversed(seen))
        if key not in self._materials:
            self._materials[key] = self._material(_composite([shapes[layer] for layer in key], 0))
        return self._materials[key]

    def _material(self, exact: Color) -> int:
        color = Color(*(round(channel * 255) / 255 for channel in exact))
        if not color.alpha:
            return -1
        material = self.palette.setdefault(color, len(self.palette))
        if material >= MAX_COLORS:
            raise OutlineError(f"it shows more than the limit of {MAX_COLORS:,} colours")
        return material


def _composite(shapes: list[Shape], depth: int) -> Color:
    """The colour of shapes, bottom first, that share their outer `depth` veils."""
    below = CLEAR
    for veil, members in groupby(shapes, lambda shape: shape.veils[depth : depth + 1]):
        if veil:
            colors = [faded(_composite(list(members), depth + 1), veil[0].opacity)]
        else:
            colors = [shape.color for shape in members]
        for color in colors:
            below = mixed([below, color], [1 - color.alpha, 1.0])
    return below
