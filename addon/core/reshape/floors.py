"""Solids that start above the plane, as a bridge does: each floor becomes a patch at its own height."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints, dense_ids, where
from ..base.keys import pack
from ..model.figure import Figure, Points
from ..model.labels import Labels
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices


def by_floor(figure: Figure) -> Figure:
    """Returns the figure with each label lifted to its floor, and with the labels under it on theirs."""
    regions, labels, old = figure.regions, figure.labels, figure.regions.vertices
    first_row = labels.starts[old.planes.shape[old.patch[regions.tails]]]
    side, label = _on_every_floor(regions, labels, first_row)
    floors, level = np.unique(labels.floor[first_row[side >> 1] + label], return_inverse=True)
    copy, sample = dense_ids(pack(level, side >> 1))
    edge, level = side[sample] >> 1, level[sample]
    columns = np.stack([regions.tails[edge], regions.heads[edge], *np.full((2, len(edge)), EMPTY)])
    columns[2 + (side & 1), copy] = label
    kept = where((columns[2] != columns[3]) | (regions.left == regions.right)[edge])

    ends, level = columns[:2, kept].ravel(), np.tile(level[kept], 2)
    vertex, sample = dense_ids(pack(level, ends))
    below, level = old.take(ends[sample]), level[sample]
    patch, sample = dense_ids(pack(below.patch, level))
    planes = old.planes.take(below.patch[sample])
    lifted = Vertices.at(planes, below.points + planes.normal[patch] * floors[level, None], patch)
    regions = Regions(lifted, *vertex.reshape(2, -1), *columns[2:, kept]).filled()
    labels = labels._replace(thickness=labels.thickness - labels.floor, floor=0 * labels.floor)
    return replace(figure, regions=regions, labels=labels, points=Points.none(planes))


def _on_every_floor(regions: Regions, labels: Labels, first_row: Ints) -> tuple[Ints, Ints]:
    """Returns each filled side with its label, and again with each label under that."""
    side, _, _, label = regions.sides()
    sides, found = [], []
    while len(side):
        sides.append(side)
        found.append(label)
        label = labels.under[first_row[side >> 1] + label]
        side, label = side[label != EMPTY], label[label != EMPTY]
    return np.concatenate(sides), np.concatenate(found)
