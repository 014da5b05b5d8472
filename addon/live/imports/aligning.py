"""How a reloaded drawing lies to the one before it, as a file may be saved on another page or scale.

Parts, paints and the user's work are all found again by their place, in the coordinates of the first file.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats
from ...formats.drawing import Drawing, merged

_OLD_BOXES, _NEW_BOXES = 32, 256  # of the largest polylines, which are compared
_TRIED = 8  # of the largest on each side, which are tried as a pair
_SAME = 0.03  # of a box's size: a picture that is traced at another resolution is this near


class Alignment(NamedTuple):
    """Says where a drawing's point lies in another's coordinates: at `point * scale + (x, y)`."""

    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def of(self, points: Floats) -> Floats:
        """Returns where (..., 2) points lie."""
        return np.asarray(points * self.scale + (self.x, self.y))

    def then(self, other: Alignment) -> Alignment:
        """Returns the alignment that does this one, and then the other."""
        return Alignment(self.scale * other.scale, *other.of(np.array([self.x, self.y])).tolist())


def alignment(new: Drawing, old: Drawing) -> Alignment:
    """Returns what lays a drawing over an older one. That is no move, unless most of it has moved as one."""
    if new.is_map or old.is_map:  # whose coordinates are places on Earth
        return Alignment()
    news, olds = _largest_boxes(new, _NEW_BOXES), _largest_boxes(old, _OLD_BOXES)
    if not (len(news) and len(olds)):
        return Alignment()

    def met(each: Alignment) -> int:
        apart = np.abs(each.of(news)[:, None] - olds).max(axis=(2, 3)).min(axis=0)
        return int((apart <= _SAME * _sizes(olds)).sum())

    best = max((_fit(one, other) for other in olds[:_TRIED] for one in news[:_TRIED]), key=met)
    return best if met(best) > 2 * met(Alignment()) else Alignment()


def _largest_boxes(drawing: Drawing, count: int) -> Floats:
    """Returns the (n, 2, 2) boxes round a drawing's largest polylines, from the largest down."""
    if not drawing.shapes:
        return np.empty((0, 2, 2))
    whole = merged(drawing.shapes)
    starts = whole.starts[:-1][np.diff(whole.starts) > 0]
    boxes = np.stack([each.reduceat(whole.points, starts) for each in (np.minimum, np.maximum)], axis=1)
    boxes = boxes[_sizes(boxes) > 0]
    return np.asarray(boxes[np.argsort(-_sizes(boxes), kind="stable")[:count]])


def _sizes(boxes: Floats) -> Floats:
    return np.asarray(np.ptp(boxes, axis=-2).max(axis=-1))


def _fit(box: Floats, onto: Floats) -> Alignment:
    scale = float(_sizes(onto) / _sizes(box))
    return Alignment(scale, *(onto.mean(axis=0) - box.mean(axis=0) * scale).tolist())
