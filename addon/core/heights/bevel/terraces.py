"""The terraces of a shape, which get a bevel each: all that has one thickness in a patch, of any label."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrangement import loops_of
from ...base.arrays import Bools, Floats, Ints, dense_ids, ranges, starts_of, where
from ...base.keys import pack
from ...model.labels import Labels
from ...model.regions import EMPTY, Regions
from ...model.triangles import Loops


class Terraces(NamedTuple):
    """Holds terraces. One *stands on* a lower one that surrounds it, which has no bevel round its foot."""

    rims: Regions  # with a patch for each terrace
    loops: Loops  # those of the rims that are bevelled
    patch: Ints  # (terraces,) in the given regions
    thickness: Floats  # (terraces,)
    step: Floats  # (terraces,) its height above the highest that it stands on; else infinite
    has_neighbour: Bools  # (terraces,) it borders on another, and neither stands on the other there

    def loops_of(self, is_wanted: Bools) -> Loops:
        """Returns the loops of the wanted terraces."""
        edges, starts = self.loops
        return _only(self.loops, is_wanted[self.rims.vertices.patch[self.rims.tails[edges[starts[:-1]]]]])

    def holding(self, patch: Ints, thickness: Floats) -> Ints:
        """Returns the terrace that has each patch and thickness."""
        values = np.unique(self.thickness)
        keys = pack(self.patch, values.searchsorted(self.thickness))
        return keys.searchsorted(pack(patch, values.searchsorted(thickness))).clip(max=len(keys) - 1)


def whole_patches(regions: Regions, labels: Labels) -> Terraces:
    """Returns the terraces of regions that are all rims, with one label in each patch."""
    planes = regions.vertices.planes
    label = np.zeros(len(planes.shape), np.int64)
    label[regions.vertices.patch[regions.tails]] = regions.left
    thickness = labels.thickness_at(planes.shape, label)
    step, alone = np.full(len(label), np.inf), np.zeros(len(label), np.bool_)
    return Terraces(regions, loops_of(regions), np.arange(len(label)), thickness, step, alone)


def terraces_of(regions: Regions, labels: Labels, bevel_feet: bool) -> Terraces:
    """Returns the terraces of any regions. With `bevel_feet`, none counts as standing on another."""
    vertices, sides = regions.vertices, regions.sides()
    planes, patch = vertices.planes, vertices.patch[sides.tails]
    beyond = np.where(sides.ids & 1, regions.left[sides.ids >> 1], regions.right[sides.ids >> 1])
    thickness = labels.thickness_at(planes.shape[patch], sides.labels)
    facing = np.where(beyond == EMPTY, -1, labels.thickness_at(planes.shape[patch], beyond.clip(0)))
    kept = where(thickness != facing)
    terrace, sample = dense_ids(pack(patch[kept], np.unique(thickness[kept], return_inverse=True)[1]))
    order = terrace.argsort(kind="stable")
    sample, kept, terrace = kept[sample], kept[order], terrace[order]

    ends = np.append(sides.tails[kept], sides.heads[kept])
    copy, first = dense_ids(pack(np.tile(terrace, 2), ends))
    own_planes = planes.take(patch[sample])
    copies = replace(vertices.take(ends[first]), planes=own_planes, patch=np.tile(terrace, 2)[first])
    tails, heads = copy.reshape(2, -1)
    rims = Regions(copies, tails, heads, np.zeros_like(kept), np.full(len(kept), EMPTY))
    borders = np.bincount(terrace, facing[kept] >= 0)
    step = np.full(len(sample), np.inf)
    found = Terraces(rims, loops_of(rims), patch[sample], thickness[sample], step, borders > 0)
    if bevel_feet:
        return found

    edges, starts = found.loops
    is_foot: Bools = np.logical_and.reduceat((facing > thickness)[kept[edges]], starts[:-1])
    at_foot = _only(found.loops, is_foot).edges
    feet = kept[at_foot]
    higher = found.holding(patch[feet], facing[feet])
    np.minimum.at(step, higher, facing[feet] - thickness[feet])
    borders -= np.bincount(np.append(terrace[at_foot], higher), minlength=len(borders))
    return found._replace(loops=_only(found.loops, ~is_foot), has_neighbour=borders > 0)


def _only(loops: Loops, is_wanted: Bools) -> Loops:
    if is_wanted.all():
        return loops
    counts = np.diff(loops.starts)[is_wanted]
    return Loops(loops.edges[ranges(loops.starts[:-1][is_wanted], counts)], starts_of(counts))
