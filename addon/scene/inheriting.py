"""The values that a merged mesh takes over from its target, for each of its vertices, faces and corners."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import Bools, Ints, owners, ring_successors, where
from ..core.model.mesh import Mesh
from ..core.model.target import Inherited, TargetMesh

_ON_EDGE = 1e-6  # a smaller weight is rounding


class Inheritance:
    """Looks up a target's values for a merged mesh.

    A *later* face or corner is one past the whole faces. There, real numbers are blended.
    """

    def __init__(self, fill: Mesh, inherited: Inherited, target: TargetMesh) -> None:
        self._inherited, self._target = inherited, target
        self.first_face = len(inherited.whole)
        self.first_corner = int(fill.face_starts[self.first_face])
        self.later_starts = fill.face_starts[self.first_face :] - self.first_corner
        self.later_face = self.first_face + owners(np.diff(self.later_starts))  # of each later corner
        assert fill.normals is not None
        self.is_on_surface = ~fill.normals[self.first_corner :].any(
            axis=1
        )  # the core leaves their normals out
        self._later_vertex = fill.corners[self.first_corner :]

    def values(self, domain: str, given: NDArray[Any]) -> NDArray[Any]:
        """Returns the merged mesh's values of an attribute. Those of the edges are given by corner."""
        inherited = self._inherited
        if domain == "FACE":
            return given.take(np.concatenate([inherited.whole, inherited.faces]), axis=0)
        if domain == "POINT":
            found = given.take(inherited.vertices, axis=0)
            new = where(inherited.vertices[self._later_vertex] < 0)
            found[self._later_vertex[new]] = self._blended(given, self._target.corners[inherited.corners])[
                new
            ]
            return found
        if domain == "EDGE":
            later = given.take(self._edges, axis=0)
            later[self._edges < 0] = 0
        else:
            later = self._blended(given, inherited.corners)
        return np.concatenate([given.take(inherited.whole_corners, axis=0), later])

    def welded(self, corners: Ints) -> Bools:
        """Returns which of the merged mesh's vertices stand for several of the target's."""
        whole, vertices = corners[: self.first_corner], self._inherited.vertices
        is_welded = np.zeros(len(vertices), np.bool_)
        is_welded[whole[vertices[whole] != self._target.corners[self._inherited.whole_corners]]] = True
        return is_welded

    def _blended(self, given: NDArray[Any], rows: Ints) -> NDArray[Any]:
        """Returns a value for each later corner, from its (k, 3) rows of the given ones."""
        weights = self._inherited.weights
        if given.dtype.kind != "f":
            return given.take(rows[np.arange(len(rows)), weights.argmax(axis=1)], axis=0)
        return np.asarray(np.einsum("kj,kj...->k...", weights.astype(given.dtype), given.take(rows, axis=0)))

    @cached_property
    def _edges(self) -> Ints:
        """Returns for each later corner the target's corner along whose edge its own edge runs, or -1."""
        corners, weights, starts = self._inherited.corners, self._inherited.weights, self._target.face_starts
        heaviest = corners[np.arange(len(corners)), weights.argmax(axis=1), None]
        used = np.where(weights > _ON_EDGE, corners, heaviest)
        ends = np.concatenate([used, used[ring_successors(self.later_starts)]], axis=1).T
        low, high = np.minimum.reduce(ends), np.maximum.reduce(ends)
        face = starts.searchsorted(low, "right") - 1
        last = starts[face + 1] - 1
        edge = np.select(
            [(high == low + 1) & (low < last), (low == starts[face]) & (high == last)], [low, high], -1
        )
        return np.where(((ends == low) | (ends == high)).all(axis=0) & self.is_on_surface, edge, -1)
