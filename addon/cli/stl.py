"""Writes STL files in which every solid stays manifold, wherever it stands.

The format holds float32 world coordinates and no vertex numbers. Rounding can merge the vertices of a
drawing that is laid far from the origin, and parts that touch share points from the start.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, changes, starts_of, where
from ..scene.attributes import column

_RECORD = np.dtype([("normal", "<3f4"), ("corners", "<(3,3)f4"), ("spare", "<u2")])
_LEVEL_ROUNDS = 3  # at first points move only in X and Y, so that a print keeps its base and its heights
_MOST_ROUNDS = 30  # a few will do, unless a whole solid is only some rounding steps across


def write_stl(path: Path, objects: Sequence[Any]) -> None:
    """Writes mesh objects that have no parent into one binary file."""
    places, faces, are_solid = zip(*map(_in_world, objects), strict=True)
    counts = np.array([len(each) for each in places])
    triangles = np.concatenate([each + first for each, first in zip(faces, starts_of(counts), strict=False)])
    points, is_solid = np.concatenate(places), np.repeat(are_solid, counts)
    if len(stuck := _part(points, triangles[is_solid[triangles[:, 0]]], where(is_solid))):
        name = objects[int(counts.cumsum().searchsorted(stuck[0], "right"))].name
        raise OSError(f'"{name}" is too small for STL to hold so far from the origin; write it by itself')
    records = np.zeros(len(triangles), _RECORD)
    records["normal"], records["corners"] = _unit(_normals(points, triangles)), points[triangles]
    with path.open("wb") as file:
        file.write(struct.pack("<80sI", b"", len(records)))
        file.write(records.data)


def _in_world(obj: Any) -> tuple[Floats, Ints, bool]:
    """Returns an object's float32 points in the world, its triangles, and whether it is closed."""
    mesh, matrix = obj.data, np.array(obj.matrix_basis)
    points = column(mesh.vertices, "co", np.float32, 3)
    triangles = column(mesh.loop_triangles, "vertices", np.int32, 3)
    return (
        (points @ matrix[:3, :3].T.astype(np.float64) + matrix[:3, 3]).astype(np.float32),
        triangles[:, :: -1 if np.linalg.det(matrix) < 0 else 1].astype(np.int64),
        len(mesh.loops) == 2 * len(mesh.edges),
    )


def _part(points: Floats, triangles: Ints, vertices: Ints) -> Ints:
    """Moves vertices by rounding steps until they all differ and every triangle has an area.

    Equal points move into their solids. Returns those that are still equal to another.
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
            np.subtract.at(inward, triangles, _unit(normals)[:, None])
        moving = np.union1d(copies, flat[:, attempt % 3])
        # The scatter grows, to part vertices that face the same way and to bend triangles in any direction.
        way = _unit(inward[moving]) + random.uniform(-0.1, 0.1, (len(moving), 3)) * (1 + 2 * attempt)
        way[:, 2] *= attempt >= _LEVEL_ROUNDS
        largest = np.abs(points[moving]).max(axis=1, keepdims=True)
        points[moving] += _unit(way) * np.spacing(np.where(largest > 0, largest, np.abs(points).max()))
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


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-300)
    return unit
