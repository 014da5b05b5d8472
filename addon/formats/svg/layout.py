"""Puts a tree on the page: each fill and stroke with its matrix, its clips and its blendings."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats
from ...core.base.vectors import box_of
from ..blending import Blending
from ..colors import BLACK, WHITE
from ..drawing import Clip
from ..limits import check_limit
from .geometry import Box, rectangle
from .limits import MAX_ELEMENTS, MAX_NUMBERS
from .paths import Curves
from .transforms import FLATTEST, IDENTITY, affine, is_invertible, stretches, transformed
from .tree import Ink, Mask, Node, Remarks
from .unsupported import SOFT_MASK

_FLIP_Y = affine(1.0, 0.0, 0.0, -1.0)
_FARTHEST = 1e30  # short of float32's range
_LUMINANCE = (0.2125, 0.7154, 0.0721)  # of red, green and blue
_DARKEST_SHOWN = 0.25  # under a half, since a shape is still plainly seen through a dim mask
_PURE = 0.02  # a mask within this of black or white counts as that


class Place(NamedTuple):
    """Holds what a node gets from those above it."""

    matrix: Floats  # (3, 3) to pixels from the page's top left corner, with Y up
    clips: tuple[Clip, ...] = ()
    blendings: tuple[Blending, ...] = ()
    effects: tuple[str, ...] = ()
    name: str = ""
    layer: str = ""
    part_of: Clip | None = None  # the clip that it gives its shape to, in place of being painted
    by_luminance: bool = False  # in that clip


@dataclass(slots=True)
class Graphic:
    """Holds one fill or one stroke. Its curves, its gradient and its pen's lengths are on the page."""

    curves: Curves
    box: Floats  # (2, 2) the lowest and highest corner of the control points
    ink: Ink
    nib: Floats  # (3, 3) how its transform turns and squashes a round pen, without enlarging it
    place: Place
    element: int  # the same for a shape's fill and stroke

    @property
    def is_painted_stroke(self) -> bool:
        return self.ink.pen is not None and self.place.part_of is None


def lay_out(root: Node, pages: Floats, remarks: Remarks) -> list[Graphic]:
    """Returns the graphics, bottom first. The clips that they name are empty: their graphics are here too.

    `pages` is (pages, 2, 2), the lowest and highest corner of each.
    """
    layout = _Layout(pages, remarks, _layer_names(root))
    layout.add(root, Place(_FLIP_Y))
    return layout.graphics


class _Layout:
    def __init__(self, pages: Floats, remarks: Remarks, layers: dict[Node, str]) -> None:
        self.graphics: list[Graphic] = []
        self._pages = pages
        self._remarks = remarks
        self._layers = layers
        self._clips: dict[tuple[Mask, bytes], Clip] = {}
        self._shapes = self._groups = self._segments = 0

    def add(self, node: Node, parent: Place) -> None:
        self._count(node, parent)
        matrix = parent.matrix @ node.matrix
        if node.frame is None or self._is_on_page(node.frame, matrix):
            for warning in node.left_out:
                self._remarks.warn(warning)
        blendings, inks, opacity = parent.blendings, node.inks, node.opacity
        if len(inks) == 1:  # a group opacity over one graphic is just a paler colour
            inks, opacity = (inks[0].faded(opacity),), 1.0
        is_isolated = node.is_isolated or node.masks  # which matters only to what blends inside it
        if opacity < 1 or node.blend_mode != "normal" or (is_isolated and node.has_blend_inside()):
            blendings += (Blending(opacity, node.blend_mode),)
        place = parent._replace(
            matrix=matrix,
            clips=parent.clips + tuple(self._clip(mask, matrix) for mask in node.masks),
            blendings=blendings,
            effects=parent.effects + node.effects,
            name=parent.name if parent.name or node.is_layer else node.name,
            layer=self._layers.get(node, parent.layer),
        )
        if place.part_of is not None:
            drawn = (ink for ink in inks if not ink.pen or ink.pen.width)
            inks = tuple(filter(None, (self._in_black_or_white(ink, place) for ink in drawn)))
        if node.curves is not None and inks:
            self._add_graphics(node.curves, inks, place)
        for child in node.children:
            self.add(child, place)

    def _is_on_page(self, frame: Box, matrix: Floats) -> bool:
        corners = transformed(rectangle(frame).controls, matrix).view(np.float64).reshape(-1, 2)
        if not len(corners):
            return True
        low, high = box_of(corners)
        return bool(((low < self._pages[:, 1]) & (high > self._pages[:, 0])).all(axis=1).any())

    def _add_graphics(self, curves: Curves, inks: tuple[Ink, ...], place: Place) -> None:
        curves = curves._replace(controls=transformed(curves.controls, place.matrix))
        points = curves.controls.view(np.float64).reshape(-1, 2)
        box = box_of(points)
        least, most = stretches(place.matrix)
        if not max(float(abs(box).max()), *(ink.pen.width * most for ink in inks if ink.pen), 0) < _FARTHEST:
            name = f'"{place.name}"' if place.name else "a shape"
            self._remarks.warn(f"{name} is left out: it has coordinates past the limit of {_FARTHEST:g}")
        elif not is_invertible(place.matrix):
            self._remarks.skipped["without visible area"] += 1
        else:
            for ink in inks:
                nib = IDENTITY
                if ink.pen and (ink.pen.scales or abs(least - 1) + abs(most - 1) < FLATTEST):
                    nib = place.matrix * affine(1, 1, 1, 1) / np.array([[most], [most], [1]])
                    ink = ink._replace(pen=ink.pen.scaled(most)._replace(scales=True))
                if ink.gradient:
                    ink = ink._replace(gradient=ink.gradient.transformed(place.matrix))
                self.graphics.append(Graphic(curves, box, ink, nib, place, self._shapes))

    def _clip(self, mask: Mask, matrix: Floats) -> Clip:
        key = mask, matrix.tobytes()
        if key not in self._clips:
            clip = self._clips[key] = Clip([])
            self.add(mask.content, Place(matrix, part_of=clip, by_luminance=mask.by_luminance))
        return self._clips[key]

    def _in_black_or_white(self, ink: Ink, place: Place) -> Ink | None:
        """Returns a mask's ink as white, which shows, or black, which hides; None if it is too faint."""
        alpha = ink.color.alpha * float(np.prod([group.opacity for group in place.blendings]))
        luminance = sum(share * channel for share, channel in zip(_LUMINANCE, ink.color[:3], strict=True))
        light = alpha * (luminance if place.by_luminance else 1.0)
        is_pure = alpha < _PURE or (alpha > 1 - _PURE and not _PURE < light < 1 - _PURE)
        if not is_pure or ((ink.warnings or ink.gradient) and place.by_luminance):
            self._remarks.warn(SOFT_MASK)
        if light >= _DARKEST_SHOWN:
            return ink._replace(color=WHITE, gradient=None)
        return ink._replace(color=BLACK, gradient=None) if alpha > 0.5 else None

    def _count(self, node: Node, place: Place) -> None:
        """Refuses clips past the limits. Only here is it known in how many places each is drawn."""
        if node.curves is None:
            self._groups += 1
        else:
            self._shapes += 1
            self._segments += len(node.curves.controls) * (place.part_of is not None)
        elements = max(self._shapes, self._groups // 3)  # a viewport is three groups
        check_limit(elements, MAX_ELEMENTS, "its clips and masks expand to", "elements")
        check_limit(2 * self._segments, MAX_NUMBERS, "its clips and masks expand to", "numbers")


def _layer_names(root: Node) -> dict[Node, str]:
    """Returns the names of the top groups, looking into a nameless one round them all, as Figma writes."""
    while len(seen := [node for node in root.children if not node.unseen]) == 1 and not seen[0].name:
        root = seen[0]
    numbers = count(1)
    return {node: node.name or f"Group {next(numbers)}" for node in root.children if node.is_layer}
