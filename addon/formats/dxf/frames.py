"""Finds a sheet's frame, which by the even-odd rule turns the parts in it into holes.

A plate whose holes have a layer of their own is also a rectangle round the lines of other layers. So such a
rectangle is a likely frame only on some further sign, and otherwise a possible one.

A box here is the (2, 2) lowest and highest corner of a polyline.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, first_extremes, ring_successors
from ...core.base.vectors import box_of, ring_areas
from ...core.model.errors import OutlineError
from ...core.model.options import Options
from ...core.model.outline import Outline
from ...core.pipeline import joined_layer

_TITLE_NAME = re.compile("title|ttlb|cartouche|schriftfeld", re.I)
_FRAME_NAME = re.compile(
    f"frame|border|sheet|paper|rahmen|cadre|marco|рамка|图框|{_TITLE_NAME.pattern}", re.I
)
_PAPER = np.array([297 / 210, 11 / 8.5, 17 / 11])  # the proportions of ISO and ANSI sheets
_SLACK = 0.002  # of a rectangle's size or area: paper sizes are rounded to whole millimetres
_FRAMED = 0.5  # the least share of the other layers' lines that lie in frames: sketches may lie beside them
_BORDER = 0.8  # of a frame's width and height: what is larger in both is one of its borders

# Only the largest lines are joined, so that the search costs little in any drawing.
_FOR_FRAMES, _FOR_PARTS = 200, 1000


class FrameLayers(NamedTuple):
    """Holds the names of the layers that have a sheet's frame, by how sure that is."""

    likely: list[str]  # followed by those that are named as a title block's are
    possible: list[str]


def frame_layers(lines: Outline, is_line_work: Bools, style: Ints, layers: list[str]) -> FrameLayers:
    """Returns the layers whose line work has a rectangle round most of what is on the others.

    Each polyline has a `style`, and each style one of the `layers`.
    """
    names, layer = np.unique(layers, return_inverse=True)
    names, layer = names.tolist(), layer[style]
    if (layer == layer[0]).all():
        return FrameLayers([], [])
    boxes = _boxes(lines)
    by_size = (-_extents(boxes).max(axis=1)).argsort(kind="stable")
    largest = by_size[is_line_work[by_size]][:_FOR_FRAMES]
    likely, possible = [], []
    for number in np.unique(layer[largest]).tolist():
        own, others = largest[layer[largest] == number], by_size[layer[by_size] != number]
        if _inside(boxes[others], box_of(boxes[own].reshape(-1, 2))[None]).mean() < _FRAMED:
            continue  # without the cost of joining
        frames = _rectangles(_rings(lines.part(own)[0]))
        framed = others[_inside(boxes[others], frames)]
        # A hatch or a copy that lies on a plate's outline does not make it a frame.
        if len(framed) < _FRAMED * len(others) or not _inside(boxes[framed], _grown(frames, -_SLACK)).any():
            continue
        parts = lines.part(framed[is_line_work[framed]][:_FOR_PARTS])[0]
        if _FRAME_NAME.search(names[number]) or _is_sheet(frames, boxes[layer == number], parts):
            likely.append(names[number])
        else:
            possible.append(names[number])
    if likely:
        titles = [names[number] for number in np.unique(layer) if _TITLE_NAME.search(names[number])]
        likely = list(dict.fromkeys(likely + titles))
    return FrameLayers(likely, possible)


def _is_sheet(frames: Floats, own: Floats, parts: Outline) -> bool:
    """Returns whether the largest frame has a paper's proportions, a title block, or parts with holes.

    `own` has the boxes of all that is on its layer.
    """
    frame = frames[[_extents(frames).prod(axis=1).argmax()]]
    details = own[_inside(own, _grown(frame, _SLACK)) & ~_is_border(own, frame)]
    low, high = _grown(frame, -1 / 3)[0]
    if ((details[:, 0] < high) & (low < details[:, 1])).all(axis=1).any():
        return False  # a house has walls in its middle, where a sheet is blank
    short, long = np.sort(_extents(frame)[0])
    inner, centres = _grown(frame, -_SLACK), _grown(details, -1 / 2)
    has_title_block = (_inside(centres, inner) & ~_inside(details, inner)).any()  # it touches the frame
    if has_title_block or (abs(long / short / _PAPER - 1) < _SLACK).any():
        return True
    if (_inside(frames, frame) & _is_border(frames, frame)).sum() % 2 == 0:
        return False  # a double wall inverts nothing
    rings = _boxes(_rings(parts))
    return bool(_inside(rings, _grown(rings, -_SLACK)).any())


def _is_border(boxes: Floats, frame: Floats) -> Bools:
    is_border: Bools = np.logical_and(*(_extents(boxes) > _BORDER * _extents(frame)).T)
    return is_border


def _rings(lines: Outline) -> Outline:
    """Returns the rings that the lines form, if any."""
    try:
        return joined_layer(lines, Options(), is_alone=True).outline
    except OutlineError:
        return Outline(lines.points[:0], lines.starts[:1])


def _rectangles(rings: Outline) -> Floats:
    """Returns the boxes of the rings that fill theirs once they are turned to lie on their longest edge."""
    xy = np.asarray((rings.points - rings.points[:1]) @ (1, 1j), np.complex128)
    edges = xy[ring_successors(rings.starts)] - xy
    longest = edges[first_extremes(abs(edges), rings.starts[:-1], np.maximum)]
    xy *= np.repeat(np.exp(-1j * np.angle(longest)), np.diff(rings.starts))
    turned = _boxes(Outline(np.column_stack([xy.real, xy.imag]), rings.starts))
    boxes: Floats = _boxes(rings)[abs(ring_areas(xy, rings.starts)) > (1 - _SLACK) * _extents(turned).prod(1)]
    return boxes


def _boxes(lines: Outline) -> Floats:
    return np.stack([each.reduceat(lines.points, lines.starts[:-1]) for each in (np.minimum, np.maximum)], 1)


def _extents(boxes: Floats) -> Floats:
    return boxes[:, 1] - boxes[:, 0]


def _grown(boxes: Floats, share: float) -> Floats:
    """Returns the boxes with each side moved outward by a share of their extent."""
    return boxes + share * (boxes - boxes[:, ::-1])


def _inside(boxes: Floats, around: Floats) -> Bools:
    """Returns whether each box lies within one of those `around`."""
    inside = np.zeros(len(boxes), np.bool_)
    for low, high in around:
        inside |= ((low <= boxes[:, 0]) & (boxes[:, 1] <= high)).all(axis=1)
    return inside
