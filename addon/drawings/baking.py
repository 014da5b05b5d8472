"""Bakes the gradients that a mosaic shows into images, and says where each image lies.

A *mixture* is the shapes that are seen in one face, bottom first: a gradient alone, or with the translucent
shapes over it and what shows through it. Each gets an image: a strip, if its colour changes along one line.
The size of the result has no part in an image, so a new size or bevel needs no new material.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats, starts_of
from ..formats.drawing import Shape
from ..formats.image.png import encode_png
from .atlas import Place, Tile, packed
from .compositing import composite, flat_color
from .ramps import Ramp

_MOST_IMAGES = 250  # which Blender exports in about a second; more go into an atlas
_MOST_BYTES = 900_000  # in all of a drawing's images, which keeps them under a megabyte
_MOST_WORK = 4_000_000  # texels, counted once for each layer: about a quarter of a second
_TEXELS_PER_CHANGE = 20  # at least, from black to white: filtering is then off by 3 in 255 where a ramp bends
_HARD_STOP_TEXELS = 384  # across the drawing, at least; rounding up makes it 512 in one image
_FEWEST_TEXELS = 8  # along a side, below which a faint circle would look square
_STRIP_FINER = 4  # a strip costs next to nothing, so it has this many times the texels
_EXTENT_STEPS = 16  # an extent is rounded out to one of so many steps, so that like shapes share an image
_ROUNDING = 1e-4  # of an extent: more than that of float32 points, and less than half a texel


class Baked(NamedTuple):
    """Holds the image of a mixture."""

    png: bytes
    has_alpha: bool
    place: Place | None  # if the image is an atlas of many mixtures
    to_uv: Floats  # (2, 3) from the drawing's points


class _Layout(NamedTuple):
    """Holds where the image of a mixture is to lie."""

    mixture: list[Shape]
    to_square: Floats  # (3, 3) from the drawing's points to a unit square round its faces
    texels: Sequence[float]  # how many it should have, across and up; 0 where nothing changes

    def size(self, detail: float) -> tuple[int, int]:
        """Returns the width and the height, as powers of two, with this share of the texels along each."""
        width, height = (each and math.ceil(math.log2(max(each * detail, 2))) for each in self.texels)
        return 1 << int(width), 1 << int(height)


def baked(mixtures: Sequence[tuple[list[Shape], Floats]], margin: float, size: float) -> list[Baked]:
    """Returns an image for each mixture, which comes with the (n, 2) corners of its faces.

    The image reaches `margin` past them. `size` is the drawing's longest side.
    """
    with np.errstate(all="ignore"):  # outside its cone a gradient has no offset
        ramp_of = cache(Ramp)
        shapes = {shape for mixture, _ in mixtures for shape in mixture}
        ramps = {shape: ramp_of(shape.gradient) for shape in shapes if shape.gradient}
        layouts = _layouts(mixtures, ramps, margin, size + 2 * margin) if mixtures else []
        detail = 1.0
        while sum(math.prod(each.size(detail)) * len(each.mixture) for each in layouts) > _MOST_WORK:
            detail /= 2
        while True:  # the limits on mixtures are such that the smallest images fit
            images = _encoded([_tile(each, ramps, *each.size(detail)) for each in layouts])
            if sum(map(len, {each.png for each in images})) <= _MOST_BYTES:
                return images
            detail /= 2


def _layouts(
    mixtures: Sequence[tuple[list[Shape], Floats]], ramps: Mapping[Shape, Ramp], margin: float, size: float
) -> list[_Layout]:
    """Returns where each mixture's image lies, and how many texels its steepest change of colour needs."""
    own = [[ramps[shape] for shape in shapes if shape.gradient] for shapes, _ in mixtures]
    frames = np.array([*map(_frame, own)])
    counts = np.array([len(corners) for _, corners in mixtures])
    corners, rows = np.concatenate([corners for _, corners in mixtures]), frames[:, :2].repeat(counts, axis=0)
    framed = rows[..., 0] * corners[:, :1] + rows[..., 1] * corners[:, 1:] + rows[..., 2]
    low, high = (each.reduceat(framed, starts_of(counts)[:-1]) for each in (np.minimum, np.maximum))
    stretch = np.hypot(frames[:, :2, 0], frames[:, :2, 1])
    low, length = _extents(low - margin * stretch, high + margin * stretch, size * stretch)
    frames[:, :2, 2] -= low
    frames[:, :2] /= length[..., None]

    sides = np.linalg.inv(frames[:, :2, :2])  # the columns are an image's sides, in the drawing
    counts = np.array([*map(len, own)])
    slopes = np.array([ramp.to_own[:, :2] * ramp.steepness for each in own for ramp in each])
    squares = ((slopes @ sides.repeat(counts, axis=0)) ** 2).sum(axis=1)
    changes = np.sqrt(np.maximum.reduceat(squares, starts_of(counts)[:-1]))  # of colour, along each side
    most = _HARD_STOP_TEXELS * np.minimum(np.hypot(sides[:, 0], sides[:, 1]) / size, 1)
    texels = np.fmax(np.fmin(_TEXELS_PER_CHANGE * changes, most), _FEWEST_TEXELS)
    texels[changes[:, 0] <= _ROUNDING * np.minimum(changes[:, 1], 1)] *= (0, _STRIP_FINER)
    return [*map(_Layout, (shapes for shapes, _ in mixtures), frames, texels.tolist())]


def _frame(ramps: list[Ramp]) -> list[Sequence[float]]:
    """Returns the rows of a (3, 3) map from the drawing's points, along whose axes an image is to lie."""
    if len(ramps) == 1 and ramps[0].focus is not None:
        return [*ramps[0].to_own.tolist(), (0, 0, 1)]
    steepest = max(ramps, key=lambda ramp: ramp.steepness * max(map(abs, ramp.to_own[:, :2].flat)))
    a, b, c = steepest.to_own[0].tolist()
    return [(b, -a, 0), (a, b, c), (0, 0, 1)]  # it runs up the image, as PNG packs rows by their differences


def _extents(low: Floats, high: Floats, whole: Floats) -> tuple[Floats, Floats]:
    """Returns the starts and the lengths of ranges that are rounded outward. The drawing is `whole` long."""
    step = 2.0 ** np.ceil(np.log2(np.maximum(high - low, _ROUNDING * whole)) - _ROUNDING) / _EXTENT_STEPS
    first = np.floor(low / step + _ROUNDING * _EXTENT_STEPS)
    last = np.ceil(high / step - _ROUNDING * _EXTENT_STEPS)
    return first * step, np.maximum(last - first, 1) * step


def _tile(layout: _Layout, ramps: Mapping[Shape, Ramp], width: int, height: int) -> Tile:
    """Returns the image, with the middles of its outermost texels on the sides of the layout's square.

    So no UV is so near the border that a program which repeats the image would mix in its other side.
    """
    # The texels lie a hair inside the square, for a gradient that jumps just where its shape ends.
    across, up = ((1 - 2 * _ROUNDING) / max(side - 1, 1) for side in (width, height))
    texels_to_square = np.array([(across, 0, _ROUNDING), (0, up, _ROUNDING), (0, 0, 1)])
    to_drawing = np.linalg.solve(layout.to_square, texels_to_square)

    def texels_of(shape: Shape) -> Floats:
        if shape.gradient:
            return ramps[shape].texels(to_drawing, width, height)
        return flat_color(shape).astype(np.float32)[:, None, None]

    texels = composite(layout.mixture, texels_of)
    has_alpha = bool(texels[3].min() < 254.5 / 255)
    if has_alpha:
        texels[:3] /= texels[3]
    values = (texels[: 3 + has_alpha] * 255 + 0.5).astype(np.uint8)
    # A strip's UVs span half its one texel, since tangents cannot be made from UVs without area.
    (wide, left), (high, bottom) = ((side - 1, 0.5) if side > 1 else (0.5, 0.25) for side in (width, height))
    return Tile(values.transpose(1, 2, 0), np.array([(wide, 0, left), (0, high, bottom)]) @ layout.to_square)


def _encoded(tiles: list[Tile]) -> list[Baked]:
    """Returns a file for each tile or, if there are many, one for the opaque ones and one for the rest."""
    if len(tiles) > _MOST_IMAGES:
        for channels in {tile.values.shape[2] for tile in tiles}:
            alike = [index for index, tile in enumerate(tiles) if tile.values.shape[2] == channels]
            for index, tile in zip(alike, packed([tiles[index] for index in alike]), strict=True):
                tiles[index] = tile
    images = {id(tile.values): tile.values for tile in tiles}
    pngs = {key: encode_png(values[::-1]) for key, values in images.items()}
    return [
        Baked(pngs[id(values)], values.shape[2] == 4, place, (to_texels.T / values.shape[1::-1]).T)
        for values, to_texels, place in tiles
    ]
