"""Writes STL files in which every solid stays manifold, wherever it stands.

The format holds float32 world coordinates and no vertex numbers. Rounding can merge the vertices of a
drawing that is laid far from the origin, and objects that touch share points from the start.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, changes, where
from ..core.base.vectors import unit
from ..formats.model import Model
from .parts import all_in_world

_RECORD = np.dtype([("normal", "<3f4"), ("corners", "<(3,3)f4"), ("spare", "<u2")])
_LEVEL_ROUNDS = 3  # at first points move only in X and Y, so that a print keeps its base and its heights
_MOST_ROUNDS = 30  # a few will do, unless a whole solid is only some rounding steps across


def write(path: Path, models: Sequence[Model], metres_per_unit: float) -> None:
    """Writes the models into one binary file. STL has no unit, so their numbers stay as they are."""
    fills = [fill for model in models for fill in model.fills]
    points, triangles = all_in_world([obj for model in models for obj in model.objects])
    points, counts = points.astype(np.float32), np.array([len(fill.vertices) for fill in fills])
    is_solid = np.repeat([fill.is_solid for fill in fills], counts)
    if len(stuck := _separate(points, triangles[is_solid[triangles[:, 0]]], where(is_solid))):
        names = [model.name_of(obj) for model in models for obj in model.objects]
        name = names[counts.cumsum().searchsorted(stuck[0], "right")]
        raise OSError(f'"{name}" is too small for STL to hold so far from the origin; write it by itself')
    records = np.zeros(len(triangles), _RECORD)
    records["normal"], records["corners"] = unit(_normals(points, triangles)), points[triangles]
    with path.open("wb") as file:
        file.write(struct.pack("<80sI", b"", len(records)))
        file.write(records.data)


def _separate(points: Floats, triangles: Ints, vertices: Ints) -> Ints:
    """Returns the vertices that still equal another, after moving them by rounding steps to avoid that.

    Equal points move into their solids, and a triangle without area gets a corner moved.
    """
    random = np.random.default_rng(0)
    inward = None
    for attempt in range(_MOST_ROUNDS):
        normals = _normals(points, triangles)
        copies, flat = vertices[_are_copies(points[vertices])], triangles[~normals.any(axis=1)]
        if not len(copies) and not len(flat):
            break
        if inward is None:
            inward = np.zeros(points.shape)
            np.subtract.at(inward, triangles, unit(normals)[:, None])
        moving = np.union1d(copies, flat[:, attempt % 3])
        # The scatter grows, to separate vertices that face alike and to bend triangles in any direction.
        way = unit(inward[moving]) + random.uniform(-0.1, 0.1, (len(moving), 3)) * (1 + 2 * attempt)
        way[:, 2] *= attempt >= _LEVEL_ROUNDS
        largest = np.abs(points[moving]).max(axis=1, keepdims=True)
        points[moving] += unit(way) * np.spacing(np.where(largest > 0, largest, np.abs(points).max()))
    return copies


def _are_copies(points: Floats) -> Bools:
    """Returns which of the (n, 3) points equal an earlier one."""
    order = np.lexsort(points.T)
    is_copy = np.empty(len(points), np.bool_)
    is_copy[order] = ~np.logical_or.reduce([changes(axis) for axis in points[order].T])
    return is_copy


def _normals(points: Floats, triangles: Ints) -> Floats:
    a, b, c = points.astype(np.float64)[triangles.T]
    return np.cross(b - a, c - a)
