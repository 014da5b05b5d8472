"""A drawing's shapes as rings of points, stacked in paint order."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, owners, starts_of
from ..core.errors import OutlineError
from .drawing import Drawing, Shape, Viewport
from .flatten import flatten
from .geometry import transformed

_FARTHEST = 1e30  # short of float32's range
_FLIP_Y = np.array([1.0, -1.0])


@dataclass
class Layers:
    """A layer per shape, bottom first, then one per viewport that crops some shape."""

    points: Floats  # (n, 2) in CSS pixels from the page's top left corner, with Y up
    starts: Ints  # (rings + 1,)
    ring_layer: Ints  # (rings,)
    shapes: list[Shape]
    crops: list[frozenset[int]]  # per shape, the layers that it shows only inside
    page: Floats | None  # (4, 2)
    box: Floats  # (2, 2) the corners of a box around all that may be seen


def stack(drawing: Drawing) -> Layers | None:
    """None when no shape reaches the page. Those that do not are noted in the drawing."""
    page = drawing.page.corners if drawing.page else np.array([[-np.inf] * 2, [np.inf] * 2])
    shapes, controls, boxes = [], [], []
    for shape in drawing.shapes:
        with np.errstate(all="ignore"):
            placed = transformed(shape.curves.controls, shape.matrix)
        if not abs(placed).max() < _FARTHEST:
            raise OutlineError(f"it has coordinates past the limit of {_FARTHEST:g}")
        low, high = placed.min(axis=(0, 1)), placed.max(axis=(0, 1))
        if (low > page.max(axis=0)).any() or (high < page.min(axis=0)).any():
            drawing.skipped["outside the page"] += 1
            drawing.warn("shapes outside the page are left out, as a browser does not show them")
            continue
        shapes.append(shape)
        controls.append(placed)
        boxes += [low, high]
    if not shapes:
        return None
    box = np.clip([np.min(boxes, axis=0), np.max(boxes, axis=0)], page.min(axis=0), page.max(axis=0))
    points, segment_starts = flatten(np.concatenate(controls), float(np.ptp(box, axis=0).max()) or 1.0)
    ring_segments = np.concatenate([np.diff(shape.curves.starts) for shape in shapes])
    starts = segment_starts[starts_of(ring_segments)]
    ring_counts = np.array([len(shape.curves.starts) - 1 for shape in shapes])

    viewport_layers: dict[Viewport, int] = {}
    crops = [
        frozenset(
            viewport_layers.setdefault(viewport, len(shapes) + len(viewport_layers))
            for viewport in shape.viewports
            if not _holds(viewport, own_points)
        )
        for shape, own_points in zip(shapes, np.split(points, starts[ring_counts.cumsum()[:-1]]), strict=True)
    ]
    added = np.arange(len(viewport_layers))
    return Layers(
        points=np.concatenate([points, *(viewport.corners for viewport in viewport_layers)]) * _FLIP_Y,
        starts=np.concatenate([starts, starts[-1] + 4 * (added + 1)]),
        ring_layer=np.concatenate([owners(ring_counts), len(shapes) + added]),
        shapes=shapes,
        crops=crops,
        page=page * _FLIP_Y if drawing.page else None,
        box=box * _FLIP_Y,
    )


def _holds(viewport: Viewport, points: Floats) -> bool:
    origin, right, _, below = viewport.corners
    try:
        shares = np.linalg.solve(np.column_stack([right - origin, below - origin]), (points - origin).T)
    except np.linalg.LinAlgError:  # a viewport without area
        return False
    return bool(abs(shares - 0.5).max() <= 0.5 + 1e-9)
