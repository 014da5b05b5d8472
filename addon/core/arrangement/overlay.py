"""Lays rings over each other, and labels the result: the one arrangement behind each reshaping step.

A patch with one label needs only the positive winding rule. A *mixed* patch, which has several, is painted
from two kinds of layer: the regions as they were, and the new rings.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, mirrored, where
from ..model.outline import Windings
from ..model.planes import Planes
from ..model.regions import EMPTY, Edges, Regions
from ..model.rings import Rings
from .arrange import arrange
from .labelling import Labelling, Rule
from .lines import as_lines
from .loops import rings_of

Choose = Callable[[int, int], int]
"""A face's label from its old one and the highest material of the new rings round it. Either may be EMPTY."""


def mixed_patches(regions: Edges) -> Bools:
    """Returns for each patch whether it has more than one label."""
    is_mixed = np.zeros(len(regions.vertices.planes.shape), np.bool_)
    if regions.left.any() or (regions.right > 0).any():
        sides = regions.sides()
        patch, label = regions.vertices.patch[sides.tails], np.zeros(len(is_mixed), np.int64)
        label[patch] = sides.labels
        is_mixed[patch[sides.labels != label[patch]]] = True
    return is_mixed


def overlay(
    old: Regions, new: Sequence[Rings], is_mixed: Bools, choose: Choose, tolerance: Floats | float = 0.0
) -> Regions:
    """Returns the regions that the new rings wind round or, in mixed patches, that `choose` labels.

    Inner edges stay where they are still inside. Within the (patches,) `tolerance`, a point is on an edge.
    """
    planes = old.vertices.planes
    layers = [
        replace(each, materials=np.where(is_mixed[each.patch], 2 * each.materials + 1, each.materials))
        for each in new
    ]
    if len(mixed := where(is_mixed[old.vertices.patch[old.tails]])):
        rings = rings_of(old.take(mixed))
        layers.append(replace(rings, materials=2 * rings.materials))
    if not any(len(each.patch) for each in layers):
        return old.take(mixed)
    if len(inner := where(old.left == old.right)):
        layers.append(as_lines(old.take(inner)))

    def paint(windings: Windings) -> int:
        tops = [EMPTY, EMPTY]
        for layer, winding in windings.items():
            if winding > 0:
                tops[layer & 1] = max(tops[layer & 1], layer >> 1)
        return choose(*tops)

    paints = dict.fromkeys(where(is_mixed).tolist(), paint)
    labelling = Labelling.by_rule(Rule.POSITIVE, planes)._replace(paints=paints)
    return arrange_snapping(Rings.joined(layers), planes, labelling, tolerance)


def arrange_snapping(
    rings: Rings, planes: Planes, labelling: Labelling, tolerance: Floats | float
) -> Regions:
    """Returns the arranged rings, with each point snapped onto an edge within the (patches,) `tolerance`."""
    snapping = replace(planes, tolerance=np.maximum(planes.tolerance, tolerance))
    regions = arrange(rings, snapping, labelling)
    regions.vertices.planes = replace(planes, tolerance=snapping.tolerance * (planes.tolerance > 0))
    return regions


def old_or_new(old: int, new: int) -> int:
    """Returns the old label, or the new where there was none: the `Choose` that adds to the regions."""
    return new if old == EMPTY else old


def old_within_new(old: int, new: int) -> int:
    """Returns the old label only within the new rings: the `Choose` that takes from the regions."""
    return EMPTY if new == EMPTY else old


def reversed_rings(rings: Rings) -> Rings:
    order = mirrored(rings.starts)
    return replace(rings, points=rings.points.take(order, axis=0), source=rings.source[order])
