"""The squares of a QR code or of pixel art whose edges were softened when it was scaled."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Floats, inverse, ring_successors, where
from .borders import Borders, LabelImage
from .edges import Crossings

# In pixels.
_NARROWEST = 1.5  # square
_OFF_SIDE, _OFF_CORNER = 0.11, 0.6  # from a grid line to its crossings on average, and to any of them


class Grid(NamedTuple):
    """Holds a picture as cells between upright and level lines, which need not be evenly spaced."""

    labels: LabelImage  # of the cells
    xs: Floats
    ys: Floats

    def placed(self, corners: XY) -> XY:
        """Returns where the corners of cells, given by column and row, lie in the picture."""
        placed: XY = self.xs[corners.real.astype(np.int64)] + 1j * self.ys[corners.imag.astype(np.int64)]
        return placed


def grid_of(labels: LabelImage, borders: Borders, crossings: Crossings) -> Grid | None:
    """Returns the grid on whose lines all borders lie, or None if a border is slanted or curved."""
    headings, after = borders.headings, ring_successors(borders.starts)
    # Anti-aliasing rounds each corner, so only the cracks that are in line with another say where a side is.
    is_side = (headings == headings[after]) | (headings == headings[inverse(after)])
    x, y = crossings.xy.real, crossings.xy.imag
    xs = _lines_through(x[is_side & (headings.real == 0)])
    ys = None if xs is None else _lines_through(y[is_side & (headings.imag == 0)])
    if xs is None or ys is None:
        return None
    if np.minimum(_distances(x, xs), _distances(y, ys)).max() > _OFF_CORNER:
        return None
    columns, rows = (((lines[1:] + lines[:-1]) / 2).astype(np.int64) for lines in (xs, ys))
    cells, (height, width) = labels[np.ix_(rows, columns)], labels.shape
    return Grid(cells, xs.clip(0, width), ys.clip(0, height)) if cells.any() else None


def _lines_through(places: Floats) -> Floats | None:
    """Returns the middle of each tight cluster of places, or None unless there are several and no others."""
    places = np.sort(places)
    firsts = where(np.diff(places, prepend=-np.inf) > _OFF_CORNER)
    counts = np.diff(firsts, append=len(places))
    lines: Floats = places[firsts + counts // 2]
    # A rounded corner may leave a few places beside a line.
    near = where(np.diff(lines) < _NARROWEST)
    lines = np.delete(lines, np.where(counts[near] < counts[near + 1], near, near + 1))
    return lines if len(lines) > 1 and _distances(places, lines).mean() < _OFF_SIDE else None


def _distances(places: Floats, lines: Floats) -> Floats:
    """Returns how far each place is from the nearest line."""
    distances: Floats = abs(places - lines[((lines[1:] + lines[:-1]) / 2).searchsorted(places)])
    return distances
