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
        self._materials: dict[frozenset[int], int] = {}
        self._even_odd = {
            layer
            for layer, shape in enumerate(layers.shapes)
            if fill_rule == "EVEN_ODD" or (fill_rule == "AUTO" and shape.even_odd)
        }

    def paint(self, windings: dict[int, int]) -> int:
        """A face's material, or -1, from how often each layer winds round it."""
        covering = frozenset(
            layer for layer, count in windings.items() if (count % 2 if layer in self._even_odd else count)
        )
        if covering not in self._materials:
            self._materials[covering] = self._material(covering)
        return self._materials[covering]

    def _material(self, covering: frozenset[int]) -> int:
        shapes, crops = self._layers.shapes, self._layers.crops
        seen = []
        for layer in sorted(covering, reverse=True):
            if layer < len(shapes) and crops[layer] <= covering:
                seen.append(shapes[layer])
                if shapes[layer].color.alpha == 1 and not shapes[layer].veils:
                    break
        color = Color(*(round(channel * 255) / 255 for channel in _composite(seen[::-1], 0)))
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
