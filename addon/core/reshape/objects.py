"""Regions taken apart by label, so that each part is meshed as a shape of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints, dense_ids, where
from ..model.regions import EMPTY, Regions


def separate(regions: Regions, part_of: Ints, label_in_part: Ints) -> Regions | None:
    """The regions of one shape, as a shape per part. None if no part has any.

    Both arrays are (labels,). A label whose part is `EMPTY` is left out. A border between two parts
    becomes a rim of each, through the same points.
    """
    part_of, label_in_part = np.append(part_of, EMPTY), np.append(label_in_part, EMPTY)  # for `EMPTY`, -1
    left_part, right_part = part_of[regions.left], part_of[regions.right]
    forward = where(left_part != EMPTY)
    backward = where((right_part != EMPTY) & (right_part != left_part))[::-1]

    def both(own: Ints, turned: Ints) -> Ints:
        return np.concatenate([own[forward], turned[backward]])

    part, old = both(left_part, right_part), regions.vertices
    if not len(part):
        return None
    ends = np.concatenate([both(regions.tails, regions.heads), both(regions.heads, regions.tails)])
    end_part = np.tile(part, 2)
    vertex, firsts = dense_ids(end_part * len(old) + ends)
    vertices, vertex_part = old.take(ends[firsts]), end_part[firsts]
    patch, firsts = dense_ids(vertex_part * len(old.planes.shape) + vertices.patch)
    planes = replace(old.planes.take(vertices.patch[firsts]), shape=vertex_part[firsts])
    vertices = replace(vertices, planes=planes, patch=patch)
    right = np.where(left_part == right_part, regions.right, EMPTY)
    return Regions.of(
        vertices,
        vertex[: len(part)],
        vertex[len(part) :],
        label_in_part[both(regions.left, regions.right)],
        label_in_part[both(right, np.full_like(right, EMPTY))],
    )
