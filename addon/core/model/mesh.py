"""The finished mesh: vertices, faces, and named attributes on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, IntFlag
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Bools, Floats, Ints, changes, inverse, ranges, starts_of, where
from .target import Inherited

_UP = np.array([0.0, 0.0, 1.0])


class Domain(Enum):
    """Says what an array of a mesh has a row for."""

    VERTEX = "vertex"
    EDGE = "edge"  # a flag, given as the (k, 2) vertices of the edges that have it
    FACE = "face"
    CORNER = "corner"


class UVLayout(IntFlag):
    """Says how a face is mapped. Without `PROJECTED` it is unrolled, wherever it lies."""

    PROJECTED = 1  # along its plane's normal
    MIRRORED = 2  # as the back is, to read right from behind


class Copies(NamedTuple):
    """Holds the meshes whose copies, end to end, make up another. Each may be moved, or made thicker."""

    originals: tuple[Mesh, ...]
    corners: Ints  # these two are the other mesh's own arrays. If it gets new ones, it is no copy any more
    normals: Floats | None


def _attribute(domain: Domain) -> Any:
    return field(default=None, metadata={"domain": domain})


@dataclass(kw_only=True, eq=False)
class Mesh:
    """Holds one object's mesh or, until it is split, those of a whole batch.

    Splitting and extending take along whatever attributes are declared here. One that is not wanted is None.
    """

    vertices: Floats  # (v, 3), or (v, 2) for a sheet of 2D points
    triangles: Ints  # (t, 3) the faces again, cut into triangles
    corners: Ints  # (c,) the vertex at each face corner
    face_starts: Ints  # (faces + 1,) where each face begins in `corners`, then their count

    source: Ints = _attribute(Domain.VERTEX)  # index into the outline's points, -1 for a new point
    on_rim: Bools | None = _attribute(Domain.VERTEX)
    on_line: Bools | None = _attribute(Domain.VERTEX)
    flat: Floats | None = _attribute(Domain.VERTEX)  # (v, 3) where it lay before it was put on a target
    is_creased: Bools | None = _attribute(Domain.VERTEX)
    pivots: Floats | None = _attribute(Domain.VERTEX)  # (v, 3) the origin of its piece
    sharp_edges: Ints | None = _attribute(Domain.EDGE)  # None where the normals say which they are
    seams: Ints | None = _attribute(Domain.EDGE)
    creases: Ints | None = _attribute(Domain.EDGE)
    materials: Ints = _attribute(Domain.FACE)
    parts: Ints | None = _attribute(Domain.FACE)  # of `SolidPart`
    pieces: Ints | None = _attribute(Domain.FACE)  # the number of its piece, in a mesh that is split
    is_base: Bools | None = _attribute(Domain.FACE)  # it belongs to the plate, whatever its material says
    is_target: Bools | None = _attribute(Domain.FACE)  # it is the target's, or lines the cut for an inlay
    smooth: Bools | None = _attribute(Domain.FACE)  # None for a sheet, which shades flat
    uvs: Floats | None = _attribute(Domain.CORNER)  # (c, 2)
    normals: Floats | None = _attribute(Domain.CORNER)  # (c, 3) float32
    # A solid has these inside the pipeline, so that it can be copied or thickened without being built again.
    # `tops` is how far along the normal a vertex of the front lies before rounding. It is NaN for the
    # others, and infinite for a vertex that was moved off an equal one.
    tops: Floats | None = _attribute(Domain.VERTEX)
    uv_rates: Floats | None = _attribute(Domain.FACE)  # v per thickness along a wall's top; else 0
    uv_layouts: Ints | None = _attribute(Domain.FACE)  # of `UVLayout`

    copies: Copies | None = None
    normal: Floats = field(default_factory=lambda: _UP)  # (3,) of its first plane
    inherited: Inherited | None = None  # only if it is merged with a target
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()  # what was left unfilled, and where

    @property
    def is_solid(self) -> bool:
        return self.smooth is not None

    @property
    def originals(self) -> tuple[Mesh, ...]:
        """Returns the meshes whose faces and normals this one repeats, end to end, or none if unknown."""
        if self.copies and self.copies.corners is self.corners and self.copies.normals is self.normals:
            return self.copies.originals
        return ()

    def made_of(self, originals: Iterable[Mesh]) -> Mesh:
        """Returns the mesh, changed in place to have these `originals`."""
        self.copies = Copies(tuple(originals), self.corners, self.normals)
        return self

    def attributes(self) -> Iterator[tuple[str, Domain, NDArray[Any]]]:
        """Yields the name, the domain and the values of each attribute that the mesh has."""
        for name, domain in _DOMAINS.items():
            if (values := getattr(self, name)) is not None:
                yield name, domain, values

    def split(self, group: Ints) -> dict[int, Mesh]:
        """Returns a mesh for each number among the (v,) groups. No face may span two of them."""
        if (group == group[0]).all():
            return {int(group[0]): self}
        if (group[1:] < group[:-1]).any():
            return self._sorted(group).split(np.sort(group))
        bounds = np.append(where(changes(group)), len(group))
        corners, corner_bounds = _renumbered(self.corners, bounds)
        face_bounds = self.face_starts.searchsorted(corner_bounds).tolist()
        cuts = {Domain.VERTEX: bounds.tolist(), Domain.FACE: face_bounds, Domain.CORNER: corner_bounds}
        columns: dict[str, Any] = {
            "vertices": [self.vertices[first:end] for first, end in pairwise(cuts[Domain.VERTEX])],
            "triangles": _renumbered(self.triangles, bounds)[0],
            "corners": corners,
            "face_starts": [
                self.face_starts[first : end + 1] - start
                for (first, end), start in zip(pairwise(face_bounds), corner_bounds, strict=False)
            ],
        }
        for name, domain, values in self.attributes():
            if domain is Domain.EDGE:
                columns[name] = _renumbered(values, bounds)[0]
            else:
                columns[name] = [values[first:end] for first, end in pairwise(cuts[domain])]
        meshes = (Mesh(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True))
        return dict(zip(group[bounds[:-1]].tolist(), meshes, strict=True))

    def _sorted(self, group: Ints) -> Mesh:
        """Returns the same mesh with its vertices, edges and faces group after group."""
        order = group.argsort(kind="stable")
        number = inverse(order)
        faces = group[self.corners[self.face_starts[:-1]]].argsort(kind="stable")
        counts = np.diff(self.face_starts)[faces]
        corners = ranges(self.face_starts[faces], counts)
        rows = {Domain.VERTEX: order, Domain.FACE: faces, Domain.CORNER: corners}

        def regrouped(vertices: Ints) -> Ints:
            grouped: Ints = vertices.take(group[vertices[:, 0]].argsort(kind="stable"), axis=0)
            return number[grouped]

        attributes: dict[str, Any] = {
            name: regrouped(values) if domain is Domain.EDGE else values.take(rows[domain], axis=0)
            for name, domain, values in self.attributes()
        }
        return Mesh(
            vertices=self.vertices.take(order, axis=0),
            triangles=regrouped(self.triangles),
            corners=number[self.corners[corners]],
            face_starts=starts_of(counts),
            **attributes,
        )

    def compact(self, precision: np.dtype[Any]) -> Mesh:
        """Returns a copy with 32-bit indices, and no finer numbers than these. That halves its memory."""
        narrow: dict[str, Any] = {"i": np.int32, "f": precision, "b": np.bool_}
        copies: dict[str, Any] = {
            name: each.astype(narrow[each.dtype.kind], "C") for name, each in self._arrays()
        }
        return replace(self, **copies)

    def extend(self, more: Mesh) -> None:
        """Adds a mesh that has the same attributes to this `compact` one, in place, to save memory."""
        for name, values in more._arrays_after(len(self.vertices), len(self.corners)):
            own = getattr(self, name)
            count = len(own)
            own.resize((count + len(values), *own.shape[1:]), refcheck=False)
            own[count:] = values

    @staticmethod
    def joined(meshes: Sequence[Mesh]) -> Mesh:
        """Returns meshes that have the same attributes as one."""
        if len(meshes) == 1:
            return meshes[0]
        columns = {name: [values] for name, values in meshes[0]._arrays()}
        vertices = corners = 0
        for before, mesh in pairwise(meshes):
            vertices, corners = vertices + len(before.vertices), corners + len(before.corners)
            for name, values in mesh._arrays_after(vertices, corners):
                columns[name].append(values)
        arrays: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
        whole, originals = replace(meshes[0], **arrays), [mesh.originals for mesh in meshes]
        return whole.made_of(chain(*originals)) if all(originals) else whole

    def _arrays_after(self, vertices: int, corners: int) -> Iterator[tuple[str, NDArray[Any]]]:
        """Yields the arrays as they go on those of a mesh that has so many vertices and corners."""
        for name, values in self._arrays():
            if name == "face_starts":
                values = values[1:] + corners
            elif name in ("triangles", "corners") or _DOMAINS.get(name) is Domain.EDGE:
                values = values + vertices
            yield name, values

    def _arrays(self) -> Iterator[tuple[str, NDArray[Any]]]:
        yield from (
            (name, getattr(self, name)) for name in ("vertices", "triangles", "corners", "face_starts")
        )
        yield from ((name, values) for name, _, values in self.attributes())


_DOMAINS: dict[str, Domain] = {each.name: each.metadata["domain"] for each in fields(Mesh) if each.metadata}


def _renumbered(rows: Ints, bounds: Ints) -> tuple[list[Ints], list[int]]:
    """Returns each group's rows of vertex numbers, counted from its first vertex, and where they begin."""
    # The numbers are not sorted, but those of one group are all below the next group's.
    flat = rows.ravel()
    starts = flat.searchsorted(bounds)
    local = (flat - bounds[:-1].repeat(np.diff(starts))).reshape(rows.shape)
    row_starts = (starts // (rows.shape[1] if rows.ndim > 1 else 1)).tolist()
    return [local[first:end] for first, end in pairwise(row_starts)], row_starts
