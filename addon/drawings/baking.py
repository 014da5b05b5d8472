"""Bakes the gradients that a mosaic shows into images, and says where each image lies.

A *stack* is what is seen in one face, bottom first: a gradient alone, or with the translucent shapes over it
and what shows through it. Each gets an image, which is a strip if its colour changes along one line only.
The size of the result has no part in an image, so a new size or bevel needs no new material.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..formats.drawing import Shape
from ..formats.image.png import encode_png
from .atlas import Tile, packed
from .compositing import composite, flat_color
from .ramps import Ramp

_MOST_IMAGES = 250  # which Blender exports in about a second; more go into an atlas
_MOST_BYTES = 900_000  # in all of a drawing's images, which keeps them under a megabyte
_MOST_WORK = 4_000_000  # texels, counted once for each layer: about a quarter of a second
_TEXELS_PER_CHANGE = 20  # at least, from black to white: filtering is then off by 3 in 255 where a ramp bends
_FINEST = 384  # texels across the drawing, at least, for a hard stop; rounding up makes it 512 in one image
_FEWEST = 8  # texels along a side, below which a faint circle would look square
_STRIP_FINER = 4  # a strip costs next to nothing, so it has this many times the texels
_EXTENT_STEPS = 16  # an extent is rounded out to one of so many steps, so that like shapes share an image
_ROUNDING = 1e-4  # of an extent: more than that of float32 points, and less than half a texel


class Baked(NamedTuple):
    """Holds the image of a stack."""

    png: bytes
    has_alpha: bool
    is_shared: bool  # it is an atlas of many stacks
    to_uv: Floats  # (2, 3) from the drawing's points


class _Layout(NamedTuple):
    """Holds where the image of a stack is to lie."""

    stack: list[Shape]
    to_square: Floats  # (3, 3) from the drawing's points to a unit square round its faces
    texels: tuple[float, float]  # how many it should have, across and up; 0 where nothing changes

    def size(self, fineness: float) -> tuple[int, int]:
        """Returns the width and the height, as powers of two, with this share of the texels along each."""
        width, height = (each and math.ceil(math.log2(max(each * fineness, 2))) for each in self.texels)
        return 1 << int(width), 1 << int(height)


def baked(stacks: Sequence[tuple[list[Shape], Floats]], margin: float, size: float) -> list[Baked]:
    """Returns an image for each stack, which comes with the (n, 2) corners of its faces.

    The image reaches `margin` past them. `size` is the drawing's longest side.
    """
    with np.errstate(all="ignore"):  # outside its cone a gradient has no offset
        ramp_of = cache(Ramp)
        shapes = {shape for stack, _ in stacks for shape in stack}
        ramps = {shape: ramp_of(shape.gradient) for shape in shapes if shape.gradient}
        layouts = [_layout(stack, ramps, corners, margin, size + 2 * margin) for stack, corners in stacks]
        fineness = 1.0
        while sum(math.prod(each.size(fineness)) * len(each.stack) for each in layouts) > _MOST_WORK:
            fineness /= 2
        while True:  # the limits on stacks are such that the smallest images fit
            images = _encoded([_tile(each, ramps, *each.size(fineness)) for each in layouts])
            if sum(map(len, {each.png for each in images})) <= _MOST_BYTES:
                return images
            fineness /= 2


def _layout(
    stack: list[Shape], ramps: Mapping[Shape, Ramp], corners: Floats, margin: float, size: float
) -> _Layout:
    own = [ramps[shape] for shape in stack if shape.gradient]
    slopes = np.array([each.to_own[:, :2] * each.steepness for each in own])
    frame = np.eye(3)
    if len(own) == 1 and own[0].focus is not None:
        frame[:2] = own[0].to_own
    else:  # the steepest runs up the image, since PNG packs the differences between rows
        a, b, c = own[int(abs(slopes).argmax()) // 4].to_own[0]
        frame[:2] = (b, -a, 0), (a, b, c)
    for row in frame[:2]:
        along, stretch = corners @ row[:2] + row[2], math.hypot(row[0], row[1])
        low, length = _extent(along.min() - margin * stretch, along.max() + margin * stretch, size * stretch)
        row[2] -= low
        row /= length
    sides = np.linalg.inv(frame[:2, :2])  # the columns are the image's sides, in the drawing
    changes = np.sqrt(((slopes @ sides) ** 2).sum(axis=1).max(axis=0)).tolist()
    across, up = (
        max(min(_TEXELS_PER_CHANGE * change, _FINEST * min(length / size, 1)), _FEWEST)
        for change, length in zip(changes, np.hypot(*sides).tolist(), strict=True)
    )
    is_strip = changes[0] <= _ROUNDING * min(changes[1], 1)
    return _Layout(stack, frame, (0, up * _STRIP_FINER) if is_strip else (across, up))


def _extent(low: float, high: float, whole: float) -> tuple[float, float]:
    """Returns the start and the length of a range that is rounded outward. The drawing is `whole` long."""
    step = 2.0 ** np.ceil(np.log2(max(high - low, _ROUNDING * whole)) - _ROUNDING) / _EXTENT_STEPS
    first, last = (
        np.floor(low / step + _ROUNDING * _EXTENT_STEPS),
        np.ceil(high / step - _ROUNDING * _EXTENT_STEPS),
    )
    return first * step, max(last - first, 1) * step


def _tile(layout: _Layout, ramps: Mapping[Shape, Ramp], width: int, height: int) -> Tile:
    """Returns the image, with the middles of its outermost texels on the sides of the layout's square.

    So no UV is so near the border that a program which repeats the image would mix in its other side.
    """
    # The texels lie a hair inside the square, for a gradient that jumps just where its shape ends.
    across, up = ((1 - 2 * _ROUNDING) / max(side - 1, 1) for side in (width, height))
    to_square = np.array([(across, 0, _ROUNDING), (0, up, _ROUNDING), (0, 0, 1)])
    to_drawing = np.linalg.solve(layout.to_square, to_square)

    def texels_of(shape: Shape) -> Floats:
        if shape.gradient:
            return ramps[shape].texels(to_drawing, width, height)
        return flat_color(shape).astype(np.float32)[:, None, None]

    texels = composite(layout.stack, texels_of)
    has_alpha = bool(texels[3].min() < 254.5 / 255)
    if has_alpha:
        texels[:3] /= texels[3]
    values = (texels[: 3 + has_alpha] * 255 + 0.5).astype(np.uint8)
    (wide, left), (high, bottom) = ((side - 1, 0.5) if side > 1 else (0.5, 0.25) for side in (width, height))
    return Tile(values.transpose(1, 2, 0), np.array([(wide, 0, left), (0, high, bottom)]) @ layout.to_square)


def _encoded(tiles: list[Tile]) -> list[Baked]:
    """Returns a file for each tile or, if there are many, one for the opaque ones and one for the rest."""
    if is_shared := len(tiles) > _MOST_IMAGES:
        for channels in {tile.values.shape[2] for tile in tiles}:
            alike = [index for index, tile in enumerate(tiles) if tile.values.shape[2] == channels]
            for index, tile in zip(alike, packed([tiles[index] for index in alike]), strict=True):
                tiles[index] = tile
    pngs = {key: encode_png(values[::-1]) for key, values in {id(each): each for each, _ in tiles}.items()}
    return [
        Baked(pngs[id(values)], values.shape[2] == 4, is_shared, (to_texels.T / values.shape[1::-1]).T)
        for values, to_texels in tiles
    ]
