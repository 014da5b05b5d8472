"""Paints the faces into which the core cuts shapes that lie over each other.

Each face gets the colour that a browser shows there. The result is one flat mosaic: what is
covered is not in the mesh at all, so nothing can z-fight, and with thickness it is one solid.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..formats.colors import Color, nearest_color, rounded
from ..formats.drawing import Clip, Shape
from ..formats.gradients import flat_color_remedy
from ..formats.limits import MAX_COLORS, MAX_GRADIENT_LAYERS, MAX_GRADIENTS, check_limit
from .compositing import seen_color

_MEETS = 1 + 1e-6  # a floor this close above a top lies on it: three storeys of 3.3 m end below 9.9


class Appearance(NamedTuple):
    """Holds what a label stands for. Neighbouring faces that have the same appearance merge."""

    color: Color | None  # a gradient counts as its average
    thickness: float | None  # its top shape's own
    owner: Hashable  # of its top shape
    floor: float = 0.0
    under: int = -1  # the label of the next solid below its floor
    mixture: int = -1  # its place in the painter's `mixtures`, if a gradient shows in it


class Painter:
    """Holds the layers of one outline, and the appearances that `paint` has given its faces so far.

    The layers are the painted shapes, bottom first, and then the shapes of each clip. `rings_of` has what
    stands for each shape of line work. Shapes with different `owners` never merge. `cut_colors` are empty.
    `tops` has the height that each shape reaches, which never decreases. `palette` is the drawing's.
    """

    def __init__(
        self,
        shapes: list[Shape],
        rings_of: Mapping[Shape, Shape],
        owners: Sequence[Hashable],
        fill_rule: str,
        cut_colors: Sequence[Color],
        tops: Sequence[float],
        palette: Sequence[Color],
    ) -> None:
        self.layers = [rings_of.get(shape, shape) for shape in shapes]
        self._clip_of: dict[int, Clip] = {}  # by layer
        clips: set[Clip] = set()
        for shape in self.layers:  # which grows by the shapes of clips, as those may be clipped too
            for clip in shape.clips:
                if clip not in clips:
                    clips.add(clip)
                    self._clip_of |= {len(self.layers) + k: clip for k in range(len(clip.shapes))}
                    self.layers += [rings_of.get(member, member) for member in clip.shapes]
        self.appearances: list[Appearance] = []  # by label
        self.mixtures: list[list[Shape]] = []  # the shapes seen in faces with a gradient, bottom first
        self._mixture_of: dict[tuple[int, ...], int] = {}  # by the paint of each of its layers
        self._mixture_layers = 0
        paints: dict[Hashable, int] = {}
        self._paint_of = []  # by layer, a number that is the same for those that are painted alike
        if any(shape.gradient for shape in shapes):
            self._paint_of = [
                paints.setdefault((s.color, s.gradient, s.blendings), len(paints)) for s in shapes
            ]
        self._is_opaque = [*map(_is_opaque, shapes)]
        self._top_layers: list[set[int]] = []  # by label, the layers that are the top of one of its faces
        self.colors_cut: set[Color] = set()
        self._owners, self._cut_colors, self._palette = owners, frozenset(cut_colors), palette
        self._tops = tops if any(shape.floor for shape in shapes) else None
        self._label_of: dict[Appearance, int] = {}
        self._by_layers: dict[tuple[int, ...], int] = {(): -1}  # those that are seen, bottom first
        self._colors: set[Color | None] = set()
        self._even_odd = [shape.fill_rule == "EVEN_ODD" for shape in self.layers]
        if fill_rule != "AUTO":
            is_even_odd = fill_rule == "EVEN_ODD"
            self._even_odd[: len(shapes)] = [is_even_odd and shape.fill_rule != "STROKE" for shape in shapes]

    def seen_shapes(self) -> list[Shape]:
        """Returns the shapes that show in some face so far, bottom first."""
        seen = {layer for layers, label in self._by_layers.items() if label >= 0 for layer in layers}
        return [self.layers[layer] for layer in sorted(seen)]

    def first_layer(self, label: int) -> int:
        """Returns the lowest layer that is the top of a face with this label."""
        return min(self._top_layers[label])

    def top_shapes(self, label: int) -> list[Shape]:
        """Returns the shapes that are the top of a face with this label, bottom first."""
        return [self.layers[layer] for layer in sorted(self._top_layers[label])]

    def paint(self, windings: dict[int, int]) -> int:
        """Returns a face's label, or -1, from how often each layer winds round it."""
        if not windings:
            return -1
        filled = [
            layer
            for layer in sorted(windings, reverse=True)
            if windings[layer] % 2 or not self._even_odd[layer]
        ]
        if self._tops:
            return self._highest_solid(filled, self._tops)
        seen: list[int] = []
        members: dict[Clip, list[Shape]] = {}  # complete before the painted layers, which are lower
        inside: dict[Clip, bool] = {}
        for layer in filled:
            shape = self.layers[layer]
            if layer in self._clip_of:
                members.setdefault(self._clip_of[layer], []).append(shape)
            elif not shape.clips or _shows(shape, members, inside):
                is_opaque = self._is_opaque[layer]
                if is_opaque and self._is_cut(shape.color):
                    break
                seen.append(layer)
                if is_opaque:
                    break
        key = tuple(reversed(seen))
        if key not in self._by_layers:
            self._by_layers[key] = self._label(key)
        return self._by_layers[key]

    def _highest_solid(self, filled: list[int], tops: Sequence[float]) -> int:
        """Returns the label of the highest solid that a map's features make here. Those that meet unite."""
        spans: list[tuple[float, int]] = []  # each has a floor, and the layer that is its top
        for floor, layer in sorted((self.layers[layer].floor, layer) for layer in filled):
            if spans and floor <= tops[spans[-1][1]] * _MEETS:
                spans[-1] = spans[-1][0], max(spans[-1][1], layer)
            else:
                spans.append((floor, layer))
        label = -1
        for floor, layer in spans:
            label = self._by_layers[layer,] = self._label((layer,), floor, label)
        return label

    def _is_cut(self, color: Color | None) -> bool:
        if not self._cut_colors or color is None or (opaque := _opaque(color)) not in self._cut_colors:
            return False
        self.colors_cut.add(opaque)
        return True

    def _label(self, layers: tuple[int, ...], floor: float = 0.0, under: int = -1) -> int:
        top = self.layers[layers[-1]]
        color = top.color and rounded(seen_color([self.layers[layer] for layer in layers]))
        has_gradient = any(self.layers[layer].gradient for layer in layers)
        if color and (not (color.alpha or has_gradient) or self._is_cut(color)):
            return -1
        color = color and nearest_color(color, self._palette)
        self._colors.add(color)
        check_limit(len(self._colors), MAX_COLORS, "it shows", "colours")
        mixture = self._mixture(layers) if has_gradient else -1
        appearance = Appearance(color, top.thickness, self._owners[layers[-1]], floor, under, mixture)
        label = self._label_of.setdefault(appearance, len(self.appearances))
        if label == len(self.appearances):
            self.appearances.append(appearance)
            self._top_layers.append(set())
        self._top_layers[label].add(layers[-1])
        return label

    def _mixture(self, layers: tuple[int, ...]) -> int:
        """Returns the place in `mixtures` of the layers seen in a face. Layers painted alike share one."""
        mixture = self._mixture_of.setdefault(
            tuple(self._paint_of[layer] for layer in layers), len(self.mixtures)
        )
        if mixture == len(self.mixtures):
            self.mixtures.append([self.layers[layer] for layer in layers])
            self._mixture_layers += len(layers)
            remedy = flat_color_remedy()
            check_limit(
                len(self.mixtures), MAX_GRADIENTS, "it shows", f"gradients and mixtures of them; {remedy}"
            )
            check_limit(
                self._mixture_layers, MAX_GRADIENT_LAYERS, "its gradients mix in", f"layers; {remedy}"
            )
        return mixture


def _is_opaque(shape: Shape) -> bool:
    if shape.blendings and not all(each.covers for each in shape.blendings):
        return False
    return shape.gradient.is_opaque if shape.gradient else shape.color is None or shape.color.alpha == 1


def _shows(shape: Shape, members: dict[Clip, list[Shape]], inside: dict[Clip, bool]) -> bool:
    """Returns whether a face is in all the shape's clips.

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
