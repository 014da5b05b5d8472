"""A figure taken apart by its labels' objects, so that each object is meshed as a shape of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints, dense_ids, inverse, where
from ..base.keys import pack
from ..model.figure import Figure, Points
from ..model.regions import EMPTY, Regions
from ..model.rings import Rings
from .keep import with_kept_lines


def by_object(figure: Figure) -> tuple[Figure, Ints]:
    """Returns a reshaped figure with a shape for each object, and the given shape that each comes from.

    A border between two objects becomes a rim of each, through the same points. What has a plate stays
    whole, since its solids must fit each other, and is taken apart once it has its heights.
    """
    labels, planes = figure.labels, figure.planes
    if not labels.object.any() or labels.support.any():
        return figure, np.arange(len(figure))
    target, sample = dense_ids(pack(labels.shape, labels.object))
    order = target.argsort(kind="stable")
    owner, own_labels = labels.shape[sample], labels.take(order, np.bincount(target))
    label = inverse(order) - own_labels.starts[target]
    regions = _separated(figure.regions, labels.starts[planes.shape], target, label)
    points, row = figure.points.vertices, labels.starts[planes.shape[figure.points.vertices.patch]]
    apart = replace(
        figure,
        shapes=[figure.shapes[shape] for shape in owner.tolist()],
        regions=regions,
        points=Points.none(regions.vertices.planes),
        labels=own_labels,
    )
    own = (shape := target[row + figure.points.labels]).argsort(kind="stable")
    starts, zeros, fronts = np.arange(len(own) + 1), 0 * own, np.zeros((len(own), 3))
    lone = Rings(points.points[own], points.source[own], starts, shape[own], zeros, zeros, fronts)
    return with_kept_lines(apart, lone), owner


def _separated(regions: Regions, first_row: Ints, target: Ints, label: Ints) -> Regions:
    """Returns the regions with each row of labels as this label of this target shape.

    `first_row` is given per patch.
    """
    old = regions.vertices
    left, right = (first_row[old.patch[regions.tails]] + side for side in (regions.left, regions.right))
    is_shared = (regions.right != EMPTY) & (target[left] == target[right])
    turned = where((regions.right != EMPTY) & ~is_shared)[::-1]
    rows = np.append(left, right[turned])
    ends = np.concatenate([regions.tails, regions.heads[turned], regions.heads, regions.tails[turned]])
    vertex, firsts = dense_ids(pack(np.tile(target[rows], 2), ends))
    vertices, shape = old.take(ends[firsts]), np.tile(target[rows], 2)[firsts]
    patch, firsts = dense_ids(pack(shape, vertices.patch))
    planes = replace(old.planes.take(vertices.patch[firsts]), shape=shape[firsts])
    beyond = np.append(np.where(is_shared, label[right], EMPTY), np.full(len(turned), EMPTY))
    vertices = replace(vertices, planes=planes, patch=patch)
    return Regions.of(vertices, vertex[: len(rows)], vertex[len(rows) :], label[rows], beyond)
