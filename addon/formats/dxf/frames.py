"""Finds a sheet's frame, which by the even-odd rule turns the parts in it into holes.

A plate whose holes have a layer of their own is also a rectangle round the lines of other layers. So a
rectangle is taken for a frame only on some sign of one.
"""

from __future__ import annotations

import re

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, where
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


def frame_layers(lines: Outline, style: Ints, layers: list[str]) -> list[str]:
    """Returns the layers that hold a frame, and then the others that are named as a title block's are.

    Each polyline has a `style`, and each style one of the `layers`.
    """
    names, layer = np.unique(layers, return_inverse=True)
    names, layer = names.tolist(), layer[style]
    if (layer == layer[:1]).all():
        return []
    boxes = _boxes(lines)
    by_size = (-_extents(boxes).max(axis=1)).argsort(kind="stable")
    largest, found = by_size[:_FOR_FRAMES], []
    for number in np.unique(layer[largest]).tolist():
        own, others = largest[layer[largest] == number], by_size[layer[by_size] != number]
        if _inside(boxes[others], box_of(boxes[own].reshape(-1, 2))[None]).mean() < _FRAMED:
            continue  # without the cost of joining
        frames = _rectangles(_rings(lines.part(own)[0]))
        is_framed = _inside(boxes[others], frames)
        parts = lines.part(others[is_framed][:_FOR_PARTS])[0]
        if is_framed.mean() >= _FRAMED and (
            _FRAME_NAME.search(names[number]) or _is_sheet(frames, boxes[layer == number], parts)
        ):
            found.append(names[number])
    named = [names[number] for number in np.unique(layer) if _TITLE_NAME.search(names[number])]
    return list(dict.fromkeys(found + named)) if found else []


def _is_sheet(frames: Floats, own: Floats, parts: Outline) -> bool:
    """Returns whether the largest frame has a paper's proportions, a title block, or parts with holes.

    `own` has the boxes of all that is on its layer. A sheet has none in its middle, as a house has.
    """
    frame = frames[[_extents(frames).prod(axis=1).argmax()]]
    inner, (low, high) = _grown(frame, -_SLACK), _grown(frame, -1 / 3)[0]
    details = own[_inside(own, _grown(frame, _SLACK)) & ~_is_border(own, frame)]
    if ((details[:, 0] < high) & (low < details[:, 1])).all(axis=1).any():
        return False
    short, long = np.sort(_extents(frame)[0])
    runs_inward = _inside(_grown(details, -1 / 2), inner) & ~_inside(details, inner)
    if (abs(long / short / _PAPER - 1) < _SLACK).any() or runs_inward.any():
        return True
    if (_inside(frames, frame) & _is_border(frames, frame)).sum() % 2 == 0:  # a double wall inverts nothing
        return False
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


def _boxes(lines: Outline) -> Floats:
    """Returns the (polylines, 2, 2) lowest and highest corners."""
    return np.stack([each.reduceat(lines.points, lines.starts[:-1]) for each in (np.minimum, np.maximum)], 1)


def _rectangles(rings: Outline) -> Floats:
    """Returns the boxes of the rings that fill theirs."""
    boxes = _boxes(rings)
    xy = np.asarray((rings.points - rings.points[:1]) @ (1, 1j), np.complex128)
    areas = abs(ring_areas(xy, rings.starts))
    return boxes[where(areas > (1 - _SLACK) * _extents(boxes).prod(axis=1))]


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
