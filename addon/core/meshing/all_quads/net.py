"""The faces of a cap while they are divided and smoothed, with all that they carry over from the blocks."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import XY, Bools, Floats, Ints, where
from ...base.keys import LOW_BITS, pack
from ...base.shortcuts import polar
from ...model.caps import Cap, Caps
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..options import MeshOptions
from .quad_mesh import QuadMesh
from .size_limit import check_quads
from .splitting import Subdivision, heads_in, ring_pieces, twins_in

NO_CURVE = -1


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
    known: tuple[Ints, Vertices]  # some vertices as they are stored, which holds until they move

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
            known=(np.arange(len(vertices)), vertices),
        )

    @cached_property
    def twin(self) -> Ints:
        """Returns the (4f,) twin of each half-edge, across constrained edges too. It is -1 on a rim."""
        return twins_in(self.faces)

    def held_ends(self) -> Ints:
        """Returns the (2, k) tails and heads of the constrained half-edges."""
        return np.stack([self.faces.ravel()[self.held.edges], heads_in(self.faces).ravel()[self.held.edges]])

    def heights(self) -> list[Floats]:
        """Returns the (f, 4) heights of each cap that has some."""
        return [each for (_, name), each in self.values.items() if name == "heights"]

    def is_free(self) -> Bools:
        """Returns which vertices may move: those that lie on no constrained edge, slope or loose point."""
        is_free = np.zeros(len(self.xy), np.bool_)
        is_free[self.faces] = True
        is_free[self.faces.ravel()[self.held.edges]] = is_free[self.pinned] = False
        is_free[self.faces[self.is_slope]] = False
        return is_free

    def is_pole(self) -> Bools:
        """Returns which free vertices have other than four edges."""
        is_irregular: Bools = np.bincount(self.faces.ravel(), minlength=len(self.xy)) != 4
        return self.is_free() & is_irregular

    def split(self, wanted: Ints, options: MeshOptions) -> Subdivision:
        """Returns the split of each of the (4f,) half-edges into at least the wanted number of pieces."""
        pieces, planes = ring_pieces(self.faces, self.twin, wanted), self.blocks.vertices.planes
        check_quads(pieces[::4] * pieces[1::4], self.patch[self.faces[:, 0]], planes, options)
        return Subdivision(self.faces, self.twin, pieces, len(self.xy))

    def divided(self, split: Subdivision) -> Net:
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

    def moved(self, xy: XY) -> Net:
        """Returns the same faces with their vertices elsewhere."""
        net = copy(self)  # which keeps the twins
        net.xy = xy
        return net

    def with_faces(self, faces: Ints, parent: Ints, ends: Ints, origin: Ints) -> Net:
        """Returns a level net with other faces, each in a `parent`, and the (2, k) constrained `ends`."""
        keys = pack(faces, heads_in(faces) & LOW_BITS).ravel()
        order = keys.argsort()
        held = Held(order[keys[order].searchsorted(pack(*ends))], origin, np.full((len(origin), 2), NO_CURVE))
        return replace(
            self, faces=faces, triangle=self.triangle[parent], is_slope=self.is_slope[parent], held=held
        )

    def quad_mesh(self) -> QuadMesh:
        """Returns the quads as they will be stored. Known vertices that have not moved stay exact."""
        (index, given), zoom = self.known, self.blocks.vertices.zoom()
        points = given.planes.unproject(self.xy / zoom[self.patch], self.level, self.patch)
        vertices = Vertices.at(given.planes, points, self.patch)
        same = where(self.xy[index] == given.xy * zoom[given.patch])
        index, given = index[same], given.take(same)
        vertices.points[index], vertices.xy[index], vertices.source[index] = (
            given.points,
            given.xy,
            given.source,
        )
        is_held, is_used = np.zeros(self.faces.shape, np.bool_), np.zeros(len(vertices), np.bool_)
        is_held.ravel()[self.held.edges] = is_used[self.faces] = True
        quads, labels = (is_used.cumsum() - 1)[self.faces], self.blocks.labels[self.triangle]
        return QuadMesh(vertices.take(where(is_used)), quads, is_held, labels)

    def as_caps(self, caps: Caps) -> Caps:
        """Returns the caps that it was made of, on the triangles of its quads."""
        mesh, picks = self.quad_mesh().triangles()
        origin = np.zeros(self.faces.size, np.int64)
        origin[self.held.edges] = self.held.origin

        def carried(index: int, cap: Cap) -> Cap:
            own = {name: each.ravel()[picks] for (of, name), each in self.values.items() if of == index}
            heights, slopes = own.pop("heights", None), None
            if cap.slopes is not None:
                length, facing = polar(own.pop("facing"))
                on_rim = cap.slopes.on_rim[origin[picks]] & (mesh.twin < 0)
                slopes = cap.slopes.take(self.triangle[picks[::3] >> 2])
                slopes = slopes._replace(facing=facing * (length > 0), on_rim=on_rim, **own)
            return cap._replace(mesh=mesh, heights=heights, slopes=slopes)

        return caps._replace(front=carried(0, caps.front), back=caps.back and carried(1, caps.back))


def _corner_values(caps: Caps) -> Iterator[tuple[tuple[int, str], NDArray[Any]]]:
    """Yields what is blended between the corners of the front, which is cap 0, and of the back."""
    for index, cap in enumerate((caps.front, caps.back)):
        if cap is not None and cap.heights is not None:
            yield (index, "heights"), cap.heights
        if cap is not None and cap.slopes is not None:
            yield from (((index, name), getattr(cap.slopes, name)) for name in ("facing", "tilt", "uvs"))
