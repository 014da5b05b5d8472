"""Quads on a mesh's own rims, from blocks on every second point of them. They have few poles, if they fit."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...arrangement import uncrossed
from ...base.arrays import Bools, Floats
from ...cdt import triangulate_regions
from ...model.caps import Cap, Caps
from ...model.regions import Regions
from ...model.vertices import Vertices
from ..options import MeshOptions
from .bending import on_curves
from .blocks import with_rows
from .curves import Curves
from .dividing import net_of, smoothed
from .net import Net

_MOST_SKEW = math.radians(75)  # of a block; the loop takes up a flat corner


def halved_blocks(regions: Regions, longest: Floats, options: MeshOptions) -> tuple[Net, Bools] | None:
    """Returns quads, and the patches in which their constrained edges are exactly those of the regions."""
    curves, count = Curves(regions), len(longest)
    chain = curves.chain_at(curves.stations)
    step = np.arange(len(chain)) - curves.stations.searchsorted(curves.first)[chain]
    edges = np.bincount(chain) - 1
    fits = np.bincount(curves.patch, (edges % 2 == 1) | (edges < 6), count) == 0
    stations = curves.stations[(step % 2 == 0) & fits[curves.stops.patch]]
    if not len(stations):
        return None
    chords, ends = curves.edges_through(stations, curves.vertices_at(stations))
    if not len((coarse := uncrossed(chords)).tails):
        return None
    mesh = triangulate_regions(coarse)
    mesh = with_rows(mesh, np.ones(len(mesh.labels), np.bool_), 1.4 * longest, is_fine=True)
    net = on_curves(
        net_of(Caps(Cap(mesh), None), Vertices.none(mesh.vertices.planes), _MOST_SKEW),
        chords,
        ends,
        np.zeros(count),
    )
    whole = net.held.stations
    net = net.divided(net.split(np.full(net.faces.size, 2), options))
    # The middle of each chord goes to the point that it has skipped.
    skipped = curves.stations[curves.stop_at(whole.min(axis=1).clip(0)) + 1]
    halves = np.stack([whole[:, 0], skipped, skipped, whole[:, 1]], axis=1).reshape(-1, 2)
    net = smoothed(replace(net, held=net.held._replace(stations=halves.clip(0))), 4, curves)
    net = smoothed(net, 4, curves)  # the first may have made room for the rest

    vertex, exact = net.held_ends().ravel(), curves.vertices_at(net.held.stations.T.ravel())
    given = mesh.vertices
    fits[net.patch[vertex[net.xy[vertex] != exact.xy * given.zoom()[net.patch[vertex]]]]] = False
    sides = regions.sides()
    found = np.bincount(net.patch[vertex], minlength=count) // 2
    fits &= found == np.bincount(regions.vertices.patch[sides.tails], minlength=count)
    level = net.level.copy()
    level[vertex] = exact.heights()
    return replace(net, level=level, known=(vertex, exact)), fits
