"""The faces of a cap while they are divided and smoothed, with all that they carry over from the blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import XY, Bools, Floats, Ints, inverse, where
from ...base.shortcuts import polar
from ...model.caps import Cap, Caps
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from .splitting import Split, heads_in, twins_in

NO_CURVE = -1
_HALVES = np.array([[0, 1, 2, 2, 3, 0], [3, 0, 1, 1, 2, 3]])  # a quad's corners, for either diagonal
_PLACES = np.array([[0, 1, 3, 4], [1, 3, 4, 0]])  # and where its sides stand among those six


class Held(NamedTuple):
    """Holds the constrained half-edges of a net."""

    edges: Ints
    origin: Ints  # the half-edge of the blocks' triangles that each is a piece of
    stations: Ints  # (k, 2) of its ends, or `NO_CURVE`


@dataclass
class Net:
    """Holds faces as in `splitting`. Its first vertices are those of the blocks."""

    blocks: TriMesh
    faces: Ints  # (f, 4)
    triangle: Ints  # (f,) one of the block that each lies in
    is_slope: Bools  # (f,)
    values: dict[tuple[int, str], NDArray[Any]]  # each (f, 4), by cap and name: heights and shading
    held: Held
    xy: XY  # (v,) zoomed
    level: Floats  # (v,) above the plane, for an outline that is not flat
    patch: Ints  # (v,)
    pinned: Ints  # the vertices at loose points

    @classmethod
    def of(cls, caps: Caps, edges: Ints, is_slope: Bools, pinned: Ints) -> Net:
        """Returns the blocks of lifted caps, given their (f, 4) half-edges and which triangles slope."""
        mesh, triangle = caps.front.mesh, edges[:, 0] // 3
        vertices, held = mesh.vertices, where(((edges >= 0) & (mesh.twin[edges] < 0)).ravel())
        return cls(
            blocks=mesh,
            faces=np.where(edges < 0, -1, mesh.corners[edges]),
            triangle=triangle,
            is_slope=is_slope[triangle],
            values={key: each[edges] for key, each in _corner_values(caps)},
            held=Held(held, edges.ravel()[held], np.full((len(held), 2), NO_CURVE)),
            xy=vertices.xy * vertices.zoom()[vertices.patch],
            level=vertices.heights(),
            patch=vertices.patch,
            pinned=pinned,
        )

    def held_ends(self) -> Ints:
        """Returns the (2, k) tails and heads of the constrained half-edges."""
        return np.stack([self.faces.ravel()[self.held.edges], heads_in(self.faces).ravel()[self.held.edges]])

    def heights(self) -> list[Floats]:
        """Returns the (f, 4) heights of each cap that has some."""
        return [each for (_, name), each in self.values.items() if name == "heights"]

    def is_free(self) -> Bools:
        """Returns which vertices may move: those that lie on no constrained edge, slope or loose point."""
        is_free = np.ones(len(self.xy), np.bool_)
        is_free[self.faces.ravel()[self.held.edges]] = is_free[self.pinned] = False
        is_free[self.faces[self.is_slope]] = False
        return is_free

    def divided(self, split: Split) -> Net:
        """Returns the quads of a split of its faces, with straight sides."""
        edges, whole, step = split.pieces_of(self.held.edges)
        tail, head = self.held.stations[whole].T
        shares = np.stack([step, step + 1]) / np.bincount(whole)[whole]
        stations = np.where(shares == 1, head, tail + np.rint((head - tail) * shares).astype(np.int64))
        return replace(
            self,
            faces=split.quads,
            triangle=self.triangle[split.face],
            is_slope=self.is_slope[split.face],
            values={key: split.at_corners(each) for key, each in self.values.items()},
            held=Held(edges, self.held.origin[whole], stations.T),
            xy=split.at_vertices(self.xy),
            level=split.at_vertices(self.level),
            patch=split.inherited(self.patch),
        )

    def vertices(self) -> Vertices:
        """Returns the vertices as they will be stored. Those of the blocks that have not moved stay exact."""
        given, zoom = self.blocks.vertices, self.blocks.vertices.zoom()
        points = given.planes.unproject(self.xy / zoom[self.patch], self.level, self.patch)
        found = Vertices.at(given.planes, points, self.patch)
        same = where(self.xy[: len(given)] == given.xy * zoom[given.patch])
        found.points[same], found.xy[same] = given.points[same], given.xy[same]
        found.source[same] = given.source[same]
        return found

    def as_caps(self, caps: Caps) -> Caps:
        """Returns the caps that it was made of, on two triangles for each quad, one after the other."""
        order = self.patch[self.faces[:, 0]].argsort(kind="stable")
        quads, position = self.faces[order], inverse(order)
        # The diagonal leaves a corner between two constrained sides, so that no triangle lies on them alone.
        is_held = np.zeros(quads.shape, np.bool_)
        held = 4 * position[self.held.edges >> 2] + (self.held.edges & 3)
        is_held.ravel()[held] = True
        at_corner = is_held & np.roll(is_held, 1, axis=1)
        turned = (at_corner[:, 1::2].sum(axis=1) > at_corner[:, ::2].sum(axis=1)).astype(np.int64)
        firsts = np.arange(len(quads))[:, None]
        picks, places = (4 * firsts + _HALVES[turned]).ravel(), (6 * firsts + _PLACES[turned]).ravel()

        twin, mates = np.empty(len(picks), np.int64), twins_in(quads)
        twin[places], twin[2::6], twin[5::6] = places[mates], 6 * firsts[:, 0] + 5, 6 * firsts[:, 0] + 2
        number = np.full(len(mates) + 1, len(held))
        number[held] = own = np.arange(len(held))
        twin[places[held]] = ~np.where(own < (mate := number[mates[held]]), 2 * own, 2 * mate + 1)
        by_patch, triangle = self.patch.argsort(kind="stable"), self.triangle[order].repeat(2)
        corners = inverse(by_patch)[quads.ravel()[picks]]
        mesh = TriMesh(self.vertices().take(by_patch), corners, twin, self.blocks.labels[triangle])

        def carried(index: int, cap: Cap) -> Cap:
            own = {
                name: each[order].ravel()[picks] for (of, name), each in self.values.items() if of == index
            }
            heights, slopes = own.pop("heights", None), None
            if cap.slopes is not None:
                length, facing = polar(own.pop("facing"))
                on_rim = np.zeros(len(picks), np.bool_)
                on_rim[places[held]] = cap.slopes.on_rim[self.held.origin]
                slopes = cap.slopes.take(triangle)._replace(
                    facing=facing * (length > 0), on_rim=on_rim, **own
                )
            return cap._replace(mesh=mesh, heights=heights, slopes=slopes)

        return caps._replace(front=carried(0, caps.front), back=caps.back and carried(1, caps.back))


def _corner_values(caps: Caps) -> Iterator[tuple[tuple[int, str], NDArray[Any]]]:
    """Yields what is blended between the corners of the front, which is cap 0, and of the back."""
    for index, cap in enumerate((caps.front, caps.back)):
        if cap is not None and cap.heights is not None:
            yield (index, "heights"), cap.heights
        if cap is not None and cap.slopes is not None:
            yield from (((index, name), getattr(cap.slopes, name)) for name in ("facing", "tilt", "uvs"))
