"""Fills the holes of regions, which leaves their outer silhouette."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement.overlay import mixed_patches, overlay, reversed_rings
from ..base.arrays import Ints, dense_ids, first_extremes, owners, ring_successors, where
from ..base.keys import pack
from ..model.regions import EMPTY, Regions
from .contours import Contours, rim_contours


def fill_holes(regions: Regions) -> Regions:
    """Returns the regions with every hole filled, each with the label that most of its outer rim has."""
    contours, is_mixed = rim_contours(regions, outward=True), mixed_patches(regions)
    radii = contours.hole_radii()
    silhouettes = contours.rings().take(where(np.isinf(radii) & ~is_mixed[contours.patch]))
    # Each hole of a mixed patch is a layer. One that lies in another comes later, and so on top.
    holes = where(np.isfinite(radii) & is_mixed[contours.patch])
    plugs = contours.take(holes[(-radii[holes]).argsort(kind="stable")])
    labels = _main_labels(plugs).tolist() if len(holes) else []
    layers = replace(reversed_rings(plugs.rings()), materials=np.arange(len(holes)))

    def choose(old: int, plug: int) -> int:
        return old if old != EMPTY or plug == EMPTY else int(labels[plug])

    return overlay(regions, [silhouettes, layers], is_mixed, choose)


def _main_labels(contours: Contours) -> Ints:
    """Returns for each contour the label that is on its greatest length."""
    xy, contour = contours.vertices.xy[contours.vertex], owners(contours.counts)
    group, sample = dense_ids(pack(contour, contours.label))
    lengths = np.bincount(group, np.abs(xy[ring_successors(contours.starts)] - xy))
    firsts = contour[sample].searchsorted(np.arange(len(contours.counts)))
    return contours.label[sample[first_extremes(lengths, firsts, np.maximum)]]
