"""The outline as curves, on which a point can be put at any distance along.

A *station* is such a distance, counted through all the chains of a batch. Stations are whole numbers, so
that their sums are exact and a shape does not depend on those before it.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, inverse, starts_of, where
from ...model.limits import CORNER
from ...model.regions import Edges, Regions
from ...model.vertices import Vertices
from ...search.chains import chains_of

_STATIONS = 2**36  # in a patch's longest edge; the most edges that a batch may have still fit in 63 bits


class Curves:
    """Holds the chains of Regions. Lengths are zoomed, as in `Chains`."""

    def __init__(self, regions: Regions) -> None:
        self.regions, self.zoom = regions, regions.vertices.zoom()
        self.stops = stops = chains_of(regions, self.zoom, _sharpest_first(regions, self.zoom))
        is_last = stops.entry < 0
        lengths = np.abs(np.roll(stops.xy, -1) - stops.xy) * ~is_last
        firsts = where(changes(stops.patch))
        self.unit = np.ones(len(self.zoom))  # (patches,) the length from one station to the next
        self.unit[stops.patch[firsts]] = np.maximum.reduceat(lengths, firsts) / _STATIONS
        self._bounds = starts_of(np.rint(lengths / self.unit[stops.patch]).astype(np.int64).clip(1))
        self.stations = self._bounds[:-1]  # (stops,)
        self.first, self.last = self.stations[np.roll(is_last, 1)], self.stations[is_last]  # (chains,)
        self.patch, self.edge = stops.patch[is_last], stops.entry[np.roll(is_last, 1)] >> 1

    def chain_at(self, stations: Ints) -> Ints:
        return self.last.searchsorted(stations)

    def stop_at(self, stations: Ints) -> Ints:
        """Returns the last stop up to each station."""
        stops: Ints = self._bounds.searchsorted(stations, "right") - 1
        return stops

    def xy_at(self, stations: Ints) -> XY:
        stop, share = self._between_stops(stations)
        xy = self.stops.xy
        found: XY = xy[stop] + share * (xy.take(stop + 1, mode="clip") - xy[stop])
        return found

    def vertices_at(self, stations: Ints) -> Vertices:
        """Returns the points at these stations as they will be stored. One at a stop is that vertex."""
        stop, share = self._between_stops(stations)
        given, vertex = self.regions.vertices, self.stops.vertex
        tail, head = given.take(vertex[stop]), given.points[vertex.take(stop + 1, mode="clip")]
        found = Vertices.at(given.planes, tail.points + share[:, None] * (head - tail.points), tail.patch)
        is_stop = share == 0
        found.points[is_stop], found.xy[is_stop] = tail.points[is_stop], tail.xy[is_stop]
        return replace(found, source=np.where(is_stop, tail.source, -1))

    def edges_through(self, stations: Ints, vertices: Vertices) -> tuple[Edges, Ints]:
        """Returns the chords between rising stations, and the (chords, 2) stations of their tails and heads.

        The ends of every chain are among the stations, and `vertices` has a vertex for each station.
        """
        stop, number = self.stop_at(stations), np.arange(len(stations))
        at_stop = where(self.stations[stop] == stations)
        shared = np.empty(len(self.regions.vertices), np.int64)
        shared[self.stops.vertex[stop[at_stop]]] = at_stop
        number[at_stop] = shared[self.stops.vertex[stop[at_stop]]]
        tails = where((entry := self.stops.entry[stop]) >= 0)
        edge, backward = entry[tails] >> 1, entry[tails] & 1
        ends = np.stack([tails + backward, tails + 1 - backward], axis=1)
        kept = where(number[ends[:, 0]] != number[ends[:, 1]])  # a speck of a loop may have just its start
        edge, ends = edge[kept], ends[kept]
        left, right = self.regions.left[edge], self.regions.right[edge]
        return Edges.of(vertices, number[ends[:, 0]], number[ends[:, 1]], left, right), stations[ends]

    def _between_stops(self, stations: Ints) -> tuple[Ints, Floats]:
        stop = self.stop_at(stations)
        return stop, (stations - self._bounds[stop]) / (self._bounds[stop + 1] - self._bounds[stop])


def interpolated(x: Ints, xs: Ints, ys: Ints) -> Ints:
    """Returns `np.interp` in whole numbers, which does not depend on how large they are."""
    after = xs.searchsorted(x, "right").clip(1, len(xs) - 1)
    share = (x - xs[after - 1]) / np.maximum(xs[after] - xs[after - 1], 1)
    found: Ints = ys[after - 1] + np.rint((ys[after] - ys[after - 1]) * share).astype(np.int64)
    return found


def _sharpest_first(regions: Regions, zoom: Floats) -> Ints:
    """Returns a rank for each vertex that puts the plainest corner first, or else the leftmost point."""
    vertices, count = regions.vertices, len(regions.vertices)
    xy = vertices.xy * zoom[vertices.patch]
    arriving, leaving = np.zeros((2, count), np.complex128)
    arriving[regions.heads] = leaving[regions.tails] = xy[regions.heads] - xy[regions.tails]
    turn = np.abs(np.angle(leaving * arriving.conj()))
    size = np.minimum(np.abs(arriving), np.abs(leaving)) * turn * (turn > CORNER)
    return inverse(np.lexsort((vertices.sweep_ranks(), -size)))
