"""The borders between the labels of pixels. Each is found once, so both of its sides get the same points.

A *crack* is the side that two pixels of different labels share. A *border* is a chain of cracks between the
same two labels. It is closed, or runs from one *junction*, where three labels meet, to another.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.base.arrays import XY, Bools, Ints, dense_ids, inverse, owners, ranges, starts_of, where
from ...core.base.connectivity import chains, cycles
from .contours import PixelRings

LabelImage = NDArray[np.uint8]
"""A label for each pixel, in rows from the bottom. 0 is the background, which also lies round the image."""


class Borders(NamedTuple):
    """Holds the cracks of each border in order."""

    tails: XY  # (cracks,)
    headings: XY  # (cracks,) of length 1
    starts: Ints  # (borders + 1,)
    labels: Ints  # (borders, 2) on the left and on the right
    ends: Ints  # (borders, 2) numbers for its first and last point, which borders share at a junction
    is_closed: Bools  # (borders,) it meets no junction


class Polylines(NamedTuple):
    """Holds a line for each border, from its first point to its last. For a closed one, those are equal."""

    xy: XY
    starts: Ints

    def take(self, lines: Ints) -> Polylines:
        counts = np.diff(self.starts)[lines]
        return Polylines(self.xy[ranges(self.starts[lines], counts)], starts_of(counts))

    def replaced(self, lines: Ints, new: Polylines) -> Polylines:
        """Returns all the lines, with the `new` ones in place of these."""
        chosen = np.arange(len(self.starts) - 1)
        chosen[lines] = len(chosen) + np.arange(len(lines))
        starts = np.append(self.starts[:-1], new.starts + len(self.xy))
        return Polylines(np.append(self.xy, new.xy), starts).take(chosen)

    def keep(self, kept: Bools) -> Polylines:
        """Returns only the points that are set in `kept`."""
        return Polylines(self.xy[kept], starts_of(kept.astype(np.int64))[self.starts])

    def is_last(self) -> Bools:
        is_last = np.zeros(len(self.xy), np.bool_)
        is_last[self.starts[1:] - 1] = True
        return is_last


def count_cracks(labels: LabelImage) -> int:
    """Returns the length of all borders within the image."""
    return int(
        np.count_nonzero(labels[1:] != labels[:-1]) + np.count_nonzero(labels[:, 1:] != labels[:, :-1])
    )


def count_corners(labels: LabelImage) -> int:
    """Returns at how many points within the image a border turns or ends."""
    upright = labels[:, 1:] != labels[:, :-1]
    return int(
        np.count_nonzero(
            (upright[1:] | upright[:-1]) & (labels[1:, 1:] != labels[:-1, 1:]) | (upright[1:] ^ upright[:-1])
        )
    )


def borders_of(labels: LabelImage) -> Borders:
    """Returns the borders of an image that has more than its background."""
    width = labels.shape[1] + 4
    flat = np.pad(labels, 2).ravel()
    # A grid point has the number of the pixel to its upper right.
    up, right = where(flat[1:] != flat[:-1]) + 1, where(flat[width:] != flat[:-width]) + width
    up = up[(up % width).astype(np.uint16).argsort(kind="stable")]  # cracks that are in line chain quickly
    points = np.concatenate([np.stack([up, up + width], 1), np.stack([right, right + 1], 1)]).ravel()
    sides = np.concatenate([np.stack([up - 1, up], 1), np.stack([right, right - width], 1)]).ravel()

    # Where equal pixels touch at a corner, the point is split so that they stay connected.
    is_upright, is_tail = np.arange(len(points)) < 2 * len(up), np.arange(len(points)) % 2 == 0
    rising, falling = _connected_diagonals(flat, points, width)
    copy = (rising & (is_tail == is_upright)) | (falling & is_tail)
    node = dense_ids(2 * points + copy)[0]

    entries, starts = chains(node)
    y, x = np.divmod(points, width)
    xy = (x - 2) + 1j * (y - 2)
    firsts, lasts = entries[starts[:-1]], entries[starts[1:] - 1] ^ 1
    return Borders(
        xy[entries],
        xy[entries ^ 1] - xy[entries],
        starts,
        flat[sides[np.stack([firsts, firsts ^ 1], 1)]].astype(np.int64),
        node[np.stack([firsts, lasts], 1)],
        np.bincount(node)[node[firsts]] == 2,
    )


def _connected_diagonals(flat: LabelImage, points: Ints, width: int) -> tuple[Bools, Bools]:
    """Returns the grid points across which two pixels touch on the rising diagonal, and on the falling one.

    Where both pairs do, the label that is rarer round there stays connected, since that is a thin line.
    """
    a, b, c, d = flat[points - width - 1], flat[points - width], flat[points - 1], flat[points]
    rising, falling = (a == d) & (a != b) & (a != c), (b == c) & (b != a) & (b != d)
    both = where(rising & falling)
    around = flat[points[both, None] + np.add.outer(np.arange(-2, 2) * width, np.arange(-2, 2)).ravel()]
    lead = (around == a[both, None]).sum(axis=1) - (around == b[both, None]).sum(axis=1)
    rising[both] = np.where(lead == 0, a[both] > b[both], lead < 0)
    return rising, falling & ~rising


def rings_by_label(borders: Borders, lines: Polylines) -> dict[int, PixelRings]:
    """Returns the rings round each label but the background, which are made of the borders' lines."""
    # Side 2k is border k as it runs, and 2k + 1 is its reverse. A label touches a junction only once.
    label, tail, head = borders.labels.ravel(), borders.ends.ravel(), borders.ends[:, ::-1].ravel()
    leaving, arriving = np.lexsort((tail, label)), np.lexsort((head, label))
    order, firsts = cycles(leaving[inverse(arriving)])
    counts = np.diff(lines.starts)[order >> 1] - 1
    side = order[owners(counts)]
    step = ranges(np.zeros_like(counts), counts)
    xy = lines.xy[
        np.where(side & 1, lines.starts[(side >> 1) + 1] - 1 - step, lines.starts[side >> 1] + step)
    ]
    rings = PixelRings(xy, starts_of(counts)[firsts])
    sizes = np.diff(rings.starts)
    shown = label[side] * (sizes > 2).repeat(sizes)
    return {each: rings.keep(shown == each) for each in np.unique(shown[shown > 0]).tolist()}
