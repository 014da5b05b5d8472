"""Paints the faces into which the core cuts a stack of layers.

Each face gets the colour that a browser shows there. The result is one flat mosaic: what is
covered is not in the mesh at all, so nothing can z-fight, and with thickness it is one solid.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..core.model.errors import OutlineError
from ..formats.colors import BLACK, CLEAR, Color, faded, mixed, rounded
from ..formats.drawing import Clip, Shape
from ..formats.limits import MAX_COLORS
from .stack import Stack


class Tile(NamedTuple):
    """What a label stands for. Neighbouring faces with equal tiles merge."""

    color: Color | None
    thickness: float | None  # its top shape's own
    owner: Hashable  # of its top shape


class Painter:
    """`paint` is an `Outline.paint`. Its labels index `tiles`, which it fills as it goes.

    `owners` has a value per painted shape, and keeps shapes with different values from merging.
    `cut_colors` are painted as empty.
    """

    def __init__(
        self, stack: Stack, fill_rule: str, owners: Sequence[Hashable], cut_colors: Sequence[Color]
    ) -> None:
        self.tiles: list[Tile] = []
        self._tops: list[set[int]] = []  # per tile, the layers that are the top of one of its faces
        self.colors_cut: set[Color] = set()
        self._stack, self._owners, self._cut_colors = stack, owners, frozenset(cut_colors)
        self._by_tile: dict[Tile, int] = {}
        self._by_layers: dict[tuple[int, ...], int] = {(): -1}  # those that are seen, bottom first
        self._colors: set[Color | None] = set()
        self._clip_of = {layer: clip for clip, layers in stack.clips.items() for layer in layers}
        self._even_odd = [shape.fill_rule == "EVEN_ODD" for shape in stack.shapes]
        if fill_rule != "AUTO":
            self._even_odd[: stack.painted] = [
                fill_rule == "EVEN_ODD" and shape.fill_rule != "BAND"
                for shape in stack.shapes[: stack.painted]
            ]

    def seen_shapes(self) -> list[Shape]:
        """Those that show in some face so far, bottom first."""
        seen = {layer for layers, label in self._by_layers.items() if label >= 0 for layer in layers}
        return [self._stack.shapes[layer] for layer in sorted(seen)]

    def first_layer(self, label: int) -> int:
        """The lowest that is the top of a face with this label."""
        return min(self._tops[label])

    def top_shapes(self, label: int) -> list[Shape]:
        """Those that are the top of a face with this label, bottom first."""
        return [self._stack.shapes[layer] for layer in sorted(self._tops[label])]

    def paint(self, windings: dict[int, int]) -> int:
        """A face's label, or -1, from how often each layer winds round it."""
        if not windings:
            return -1
        filled = [
            layer
            for layer in sorted(windings, reverse=True)
            if windings[layer] % 2 or not self._even_odd[layer]
        ]
        seen: list[int] = []
        members: dict[Clip, list[Shape]] = {}  # complete before the painted layers, which are lower
        inside: dict[Clip, bool] = {}
        for layer in filled:
            shape = self._stack.shapes[layer]
            if layer >= self._stack.painted:
                members.setdefault(self._clip_of[layer], []).append(shape)
            elif not shape.clips or _shows(shape, members, inside):
                is_opaque = (shape.color is None or shape.color.alpha == 1) and not shape.opacities
                if is_opaque and self._is_cut(shape.color):
                    break
                seen.append(layer)
                if is_opaque:
                    break
        key = tuple(reversed(seen))
        if key not in self._by_layers:
            self._by_layers[key] = self._label(key)
        return self._by_layers[key]

    def _is_cut(self, color: Color | None) -> bool:
        if not self._cut_colors or color is None or (opaque := _opaque(color)) not in self._cut_colors:
            return False
        self.colors_cut.add(opaque)
        return True

    def _label(self, layers: tuple[int, ...]) -> int:
        top = self._stack.shapes[layers[-1]]
        color = top.color and rounded(_composite([self._stack.shapes[layer] for layer in layers], 0))
        if color and (not color.alpha or self._is_cut(color)):
            return -1
        self._colors.add(color)
        if len(self._colors) > MAX_COLORS:
            raise OutlineError(f"it shows more than the limit of {MAX_COLORS:,} colours")
        tile = Tile(color, top.thickness, self._owners[layers[-1]])
        label = self._by_tile.setdefault(tile, len(self.tiles))
        if label == len(self.tiles):
            self.tiles.append(tile)
            self._tops.append(set())
        self._tops[label].add(layers[-1])
        return label


def _shows(shape: Shape, members: dict[Clip, list[Shape]], inside: dict[Clip, bool]) -> bool:
    """Whether a face is in all the shape's clips.

    `members` has each clip's shapes that fill the face, top first. `inside` caches the answers.
    """
    for clip in shape.clips:
        if clip in members and clip not in inside:
            top = next((member for member in members[clip] if _shows(member, members, inside)), None)
            inside[clip] = top is not None and not top.hides
        if not inside.get(clip):
            return False
    return True


@lru_cache(maxsize=1024)
def _opaque(color: Color) -> Color:
    return rounded(color)._replace(alpha=1.0)


def _composite(shapes: list[Shape], depth: int) -> Color:
    """The colour of shapes, bottom first, that share their outer `depth` group opacities."""
    below = CLEAR
    for group, members in groupby(shapes, lambda shape: shape.opacities[depth : depth + 1]):
        if group:
            colors = [faded(_composite(list(members), depth + 1), group[0].opacity)]
        else:
            colors = [shape.color or BLACK for shape in members]
        for color in colors:
            below = mixed([below, color], [1 - color.alpha, 1.0])
    return below
