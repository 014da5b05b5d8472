"""What bounding boxes alone tell about clips, so that the core gets less to arrange."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...core.base.arrays import Floats, Ints
from ...core.base.vectors import box_of
from ..drawing import Clip, Shape

_ROUNDING = 1e-9  # of the drawing's size: what transforms may leave between two sides that coincide
_MARGIN = 1e-3  # of the drawing's size: a trimmed side keeps this clear of the clip's own edges


def crop(shapes: list[Shape], pages: Floats | None, size: float) -> None:
    """Makes the (k, 2, 2) pages a clip of each shape, and drops the clips that cannot cut their shape.

    A rectangle is trimmed to its clips' boxes. Files made from PDF paint the whole page through each clip,
    which would put every shape over every face.
    """
    frame = []
    if pages is not None and np.isfinite(pages).all():
        frame.append(Clip([Shape(*_ring(page)) for page in pages]))
    windows_of, clip_box = cache(_windows), cache(_box_of_clip)
    for shape in shapes:
        if shape.clips and (box := _rectangle(shape)) is not None:
            boxes = np.array([clip_box(clip) for clip in shape.clips])
            low, high = boxes[:, 0].max(axis=0) - size * _MARGIN, boxes[:, 1].min(axis=0) + size * _MARGIN
            if (np.maximum(low, box[0]) < np.minimum(high, box[1])).all():
                shape.points, shape.starts = _ring(box.clip(low, high))
        box = box_of(shape.points)
        clips = *frame, *shape.clips
        shape.clips = tuple(clip for clip in clips if not _holds(windows_of(clip), box, size))


def may_cut(clip: Clip, points: Floats, size: float) -> bool:
    """Returns False if one of the clip's rectangles holds all of these (n, 2) points."""
    return not _holds(_windows(clip), box_of(points), size)


def _holds(windows: Floats, box: Floats, size: float) -> bool:
    excess = np.maximum(windows[:, 0] - box[0], box[1] - windows[:, 1])
    return bool((excess.max(axis=1) <= size * _ROUNDING).any())


def _box_of_clip(clip: Clip) -> Floats:
    return box_of(np.concatenate([shape.points for shape in clip.shapes] or [np.zeros((1, 2))]))


def _ring(box: Floats) -> tuple[Floats, Ints]:
    (left, bottom), (right, top) = box
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)]), np.array([0, 4])


def _windows(clip: Clip) -> Floats:
    """Returns the (k, 2, 2) boxes of the upright rectangles in a clip, inside which it hides nothing."""
    shapes = [] if any(shape.hides for shape in clip.shapes) else clip.shapes
    boxes = (_rectangle(shape) for shape in shapes if not shape.clips)
    return np.array([box for box in boxes if box is not None]).reshape(-1, 2, 2)


def _rectangle(shape: Shape) -> Floats | None:
    """Returns the box of a shape that is one upright rectangle, or None."""
    if len(shape.starts) != 2 or len(shape.points) > 5:
        return None
    box = box_of(shape.points)
    x, y = (shape.points - box[0]).T
    # Five points cannot wind twice, so only the box itself has the box's area.
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    on_corners = (shape.points[:, None] == box).any(axis=1).all()
    return box if on_corners and area >= 0.99 * np.ptp(box, axis=0).prod() else None
