"""Lines and circular arcs, fitted to many stretches of points at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints
from ....core.base.shortcuts import polar

_FLATTEST = 1e-9  # a line's curvature, where a formula divides by it


class Arcs(NamedTuple):
    """Holds circles, each by a point near the middle of its arc. A line is one without curvature."""

    point: XY
    heading: XY
    curvature: Floats  # positive where it turns left

    def take(self, chosen: Ints) -> Arcs:
        return Arcs(self.point[chosen], self.heading[chosen], self.curvature[chosen])

    def where(self, is_own: Bools, others: Arcs) -> Arcs:
        """Returns these where `is_own`, and elsewhere the others."""
        return Arcs(*(np.where(is_own, own, other) for own, other in zip(self, others, strict=True)))

    def offset(self, xy: XY) -> Floats:
        """Returns how far each point lies to the left of its arc."""
        local, curvature = (xy - self.point) * self.heading.conj(), self.curvature
        power = local.imag - curvature / 2 * (local.real**2 + local.imag**2)
        offset: Floats = 2 * power / (1 + np.sqrt(abs(1 - 2 * curvature * power)))
        return offset

    def tangent(self, xy: XY) -> XY:
        """Returns the heading of each arc at a point on it or close by."""
        tangent: XY = self.heading + 1j * self.curvature * (xy - self.point)
        return tangent

    def along(self, xy: XY) -> Floats:
        """Returns the length of the arc from its middle to the foot of each point."""
        local = (xy - self.point) * self.heading.conj()
        curvature = np.where(self.curvature == 0, _FLATTEST, self.curvature)
        along: Floats = np.arctan2(curvature * local.real, 1 - curvature * local.imag) / curvature
        return along

    def at(self, along: Floats) -> tuple[XY, XY]:
        """Returns the point and the heading at each length from the middle."""
        half = self.curvature * along / 2
        turn = np.exp(1j * half)
        return self.point + self.heading * turn * along * np.sinc(half / np.pi), self.heading * turn * turn


def fit_lines(xy: XY, weights: Floats, starts: Ints) -> Arcs:
    """Returns for each stretch the line with the least sum of weighted squared distances."""
    centre, local, weights = _centred(xy, weights, starts)
    heading = polar(np.sqrt(np.add.reduceat(weights * local * local, starts[:-1])))[1]
    return _forward(Arcs(centre, heading, np.zeros(len(centre))), xy, starts)


def fit_arcs(xy: XY, weights: Floats, starts: Ints) -> Arcs:
    """Returns a circle for each stretch, by Taubin's fit, which is also sound for points on a line."""
    centre, local, weights = _centred(xy, weights, starts)
    counts, firsts = np.diff(starts), starts[:-1]
    squared = local.real**2 + local.imag**2
    mean = np.add.reduceat(weights * squared, firsts) + 1e-12
    columns = (squared - mean.repeat(counts)) / (2 * np.sqrt(mean)).repeat(counts), local.real, local.imag
    moments = np.empty((len(counts), 3, 3))
    for row, column in zip(*np.tril_indices(3), strict=True):
        moments[:, row, column] = np.add.reduceat(weights * columns[row] * columns[column], firsts)
    bend, x, y = np.linalg.eigh(moments)[1][..., 0].T
    # The circle is where a (|p|² - mean) + x p.x + y p.y is 0. The gradient of that has length 1 on it.
    a, middle = bend / (2 * np.sqrt(mean)), local[firsts + counts // 2]
    slope, normal = polar(2 * a * middle + x + 1j * y)
    power = a * (abs(middle) ** 2 - mean) + x * middle.real + y * middle.imag
    point = centre + middle - normal * 2 * power / (1 + slope)
    return _forward(Arcs(point, normal * -1j, -2 * a), xy, starts)


def _centred(xy: XY, weights: Floats, starts: Ints) -> tuple[XY, XY, Floats]:
    """Returns each stretch's centroid, the points as seen from it, and weights that sum to 1 in each."""
    counts = np.diff(starts)
    weights = weights / np.add.reduceat(weights, starts[:-1]).repeat(counts)
    centre = np.add.reduceat(weights * xy, starts[:-1])
    return centre, xy - centre.repeat(counts), weights


def _forward(arcs: Arcs, xy: XY, starts: Ints) -> Arcs:
    """Returns the arcs headed the way that their points run."""
    quarter = np.diff(starts) // 4
    chord = xy[starts[1:] - 1 - quarter] - xy[starts[:-1] + quarter]
    sign = np.where((chord * arcs.heading.conj()).real < 0, -1, 1)
    return Arcs(arcs.point, arcs.heading * sign, arcs.curvature * sign)
