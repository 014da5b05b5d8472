"""Bakes the gradients that a mosaic shows into images, and says where each image lies.

A *stack* is what is seen in one face, bottom first: a gradient alone, or with the translucent shapes over it
and what shows through it. Each gets an image, which is a strip if its colour changes along one line only.
An image depends on the drawing alone, so that a new size or bevel needs no new material.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..formats.colors import BLACK
from ..formats.drawing import Shape
from ..formats.gradients import Gradient
from ..formats.image.png import encode_png
from .ramps import steepness, texels_of

_MOST_BYTES = 900_000  # in all of a drawing's images, which keeps them under a megabyte
_MOST_WORK = 4_000_000  # texels, counted once for each layer: about a tenth of a second
_TEXELS_PER_CHANGE = 40  # from black to white: filtering is then off by under 2 in 255, where a ramp bends
_STRIP_FINER = 4  # a strip costs next to nothing, so it has this many times the texels
_FINEST = 768  # texels across the drawing: a hard stop is then as sharp as an edge on a screen
_FEWEST = 8  # texels along a side, below which a faint circle would look square
_EXTENT_STEPS = (
    8  # an extent is rounded out to about this share of itself, so that like shapes share an image
)
_ROUNDING = 1e-6  # of an extent


class Baked(NamedTuple):
    """Holds the image of a stack."""

    png: bytes
    has_alpha: bool
    to_uv: Floats  # (2, 3) from the drawing's points


class _Layout(NamedTuple):
    """Holds where the image of a stack is to lie."""

    stack: list[Shape]
    to_square: Floats  # (3, 3) from the drawing's points to a unit square round its faces
    texels: tuple[float, float]  # how many it should have, across and up; 0 where nothing changes

    def size(self, fineness: float) -> tuple[int, int]:
        """Returns the width and the height, with this share of the texels along each."""
        width, height = (
            2 ** math.ceil(math.log2(max(each * fineness, 2))) if each else 1 for each in self.texels
        )
        return width, height


def baked(stacks: Sequence[list[list[Shape]]], box: Floats) -> list[Baked]:
    """Returns an image for each stack, given as all the lists of shapes that are painted like it.

    Nothing shows outside the (2, 2) box.
    """
    if not stacks:
        return []
    with np.errstate(all="ignore"):  # outside its cone a gradient has no offset
        steepness_of = cache(steepness)
        layouts = [_layout(alike, box, steepness_of) for alike in stacks]
        fineness = 1.0
        while sum(math.prod(each.size(fineness)) * len(each.stack) for each in layouts) > _MOST_WORK:
            fineness /= 2
        while True:
            images = [_image(each, *each.size(fineness)) for each in layouts]
            if sum(map(len, {each.png for each in images})) <= _MOST_BYTES:
                return images
            fineness /= 2


def _layout(alike: list[list[Shape]], box: Floats, steepness_of: Callable[[Gradient], float]) -> _Layout:
    gradients = [shape.gradient for shape in alike[0] if shape.gradient]
    maps = np.array([each.to_own for each in gradients]).reshape(-1, 2, 3)
    maps[[each.focus is None for each in gradients], 1] = 0
    slopes = maps[:, :, :2] * np.array([*map(steepness_of, gradients)])[:, None, None]
    frame = np.eye(3)
    if len(gradients) == 1 and gradients[0].focus is not None:
        frame[:2] = maps[0]
    else:  # the steepest runs up the image, since PNG packs the differences between rows
        a, b, c = maps[abs(slopes).max(axis=(1, 2)).argmax(), 0]
        frame[:2] = (b, -a, 0), (a, b, c)
    low, size = _extent(alike, box, frame)
    frame[:2, 2] -= low
    frame[:2] /= size[:, None]
    sides = np.linalg.inv(frame[:2, :2])  # the columns are the image's sides, in the drawing
    changes = np.linalg.norm(slopes @ sides, axis=1).max(axis=0)
    finest = _FINEST * np.hypot(*sides) / (box[1] - box[0]).max()
    across, up = np.minimum(_TEXELS_PER_CHANGE * changes, finest.clip(max=_FINEST)).clip(_FEWEST).tolist()
    is_strip = changes[0] <= _ROUNDING * min(changes[1], 1)
    return _Layout(alike[0], frame, (0, up * _STRIP_FINER) if is_strip else (across, up))


def _extent(alike: list[list[Shape]], box: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """Returns the lowest corner and the size of a box in this frame that holds the faces of a stack."""

    def box_in_frame(points: Floats) -> Floats:
        moved = frame[:2, :2] @ points.T
        return np.array([moved.min(axis=1), moved.max(axis=1)])

    page = box_in_frame(np.array([box[0], box[1], (box[0, 0], box[1, 1]), (box[1, 0], box[0, 1])]))
    own = cache(lambda shape: box_in_frame(shape.points))
    boxes = np.array([[page, *map(own, shapes)] for shapes in alike]) + frame[:2, 2]
    low, high = boxes[:, :, 0].max(axis=1).min(axis=0), boxes[:, :, 1].min(axis=1).max(axis=0)
    size = np.maximum(high - low, _ROUNDING * (page[1] - page[0]))
    step = 2 ** np.ceil(np.log2(size) - _ROUNDING) / _EXTENT_STEPS
    first, last = np.floor(low / step + _ROUNDING), np.ceil(high / step - _ROUNDING)
    return first * step, np.maximum(last - first, 1) * step


def _image(layout: _Layout, width: int, height: int) -> Baked:
    """Returns the image, with the middles of its outermost texels on the sides of the layout's square.

    So no UV is so near the border that a program which repeats the image would mix in its other side.
    """
    sides = np.array([[width], [height]])
    # The texels lie a hair inside the square, for a gradient that jumps just where its shape ends.
    spacing = (1 - 2 * _ROUNDING) / np.maximum(sides - 1, 1)
    to_square = np.array([(spacing.item(0), 0, _ROUNDING), (0, spacing.item(1), _ROUNDING), (0, 0, 1)])
    texels = _composite(layout.stack, 0, np.linalg.solve(layout.to_square, to_square), width, height)
    has_alpha = bool(texels[3].min() < 254.5 / 255)
    if has_alpha:
        texels[:3] /= texels[3]
    values = (texels[: 3 + has_alpha] * 255 + 0.5).astype(np.uint8)
    to_uv = layout.to_square[:2] * np.maximum(sides - 1, 0.5) / sides
    to_uv[:, 2:] += np.where(sides > 1, 0.5, 0.25) / sides
    return Baked(encode_png(values.transpose(1, 2, 0)[::-1]), has_alpha, to_uv)


def _composite(shapes: list[Shape], depth: int, to_drawing: Floats, width: int, height: int) -> Floats:
    """Returns the texels of shapes, bottom first, that share their outer `depth` group opacities."""

    def painted(shape: Shape) -> Floats:
        if gradient := shape.gradient:
            return texels_of(gradient, np.reshape(gradient.to_own, (2, 3)) @ to_drawing, width, height)
        *hue, alpha = shape.color or BLACK
        return np.array([*hue, 1], np.float32)[:, None, None] * alpha

    below = None
    for group, members in groupby(shapes, lambda shape: shape.opacities[depth : depth + 1]):
        layers: Iterable[Floats]
        if group:
            layers = [_composite(list(members), depth + 1, to_drawing, width, height) * group[0].opacity]
        else:
            layers = map(painted, members)
        for layer in layers:
            below = layer if below is None else below * (1 - layer[3]) + layer
    assert below is not None
    return below
