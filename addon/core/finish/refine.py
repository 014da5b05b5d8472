"""Add points until no edge is longer than `max_edge`.

The rims are divided evenly and a lattice is laid inside. The band between them is filled like
any outline, so the rims' rounded points cannot leave it unclean. What is still long is bisected.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints, owners, ranges, ring_successors, starts_of, where
from ..fit import dots
from ..halfedges import following
from ..options import Options
from ..rings import Rings
from ..surface import Surface
from .bisect import bisect_long_edges, stuck_error
from .lattice import lattice
from .ngons import ngons
from .refill import fill_rings, rings_of, together
from .rims import Faces, material_twins, rims_of
from .sizes import Sizes

_NGON_TRIES = 4


def refine(surface: Surface, sizes: Sizes, options: Options) -> Surface:
    """An even Delaunay mesh of the same surface."""
    twin = material_twins(surface)
    rims = _divided(surface, rims_of(surface, twin).loops, sizes)
    patch = rims.shape.repeat(rims.counts)
    xy = surface.planes.project(rims.points, patch)
    inner = lattice(surface, twin, (xy, xy[ring_successors(rims.starts)], patch), sizes)
    return bisect_long_edges(_filled(surface, rims, inner), sizes, options.max_edge)


def refine_ngons(surface: Surface, sizes: Sizes, options: Options) -> tuple[Surface, Faces]:
    """N-gons with their edges divided. They have no room for inner points."""
    faces = ngons(surface)
    for _ in range(_NGON_TRIES):
        # With a material of its own for the while, each face comes back as it was.
        materials = surface.materials[faces.edges[faces.starts[:-1]] // 3]
        rings = _divided(surface, faces, sizes)
        surface = fill_rings(surface, replace(rings, materials=np.arange(len(materials))))
        faces = ngons(surface)
        surface = replace(surface, materials=materials[surface.materials])
        tails, heads = (surface.triangles.ravel()[edges] for edges in (faces.edges, following(faces.edges)))
        long = np.linalg.norm(surface.points[heads] - surface.points[tails], axis=1) > options.max_edge
        if not long.any():
            return surface, faces
    vertex = tails[long.argmax()]
    raise stuck_error(surface.planes, surface.points[vertex], surface.patch[vertex], options.max_edge)


def _divided(surface: Surface, loops: Faces, sizes: Sizes) -> Rings:
    """The loops with their long edges in equal parts."""
    corners = surface.triangles.ravel()
    tails, heads = corners[loops.edges], corners[following(loops.edges)]
    # Both sides of a border count from the same end, and so get the same points.
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    spans = surface.points[high] - surface.points[low]
    parts = _parts(spans, surface.patch[low], surface, sizes)
    edge, step = owners(parts), ranges(np.zeros_like(parts), parts)
    share = np.where((tails == low)[edge], step, parts[edge] - step) / parts[edge]
    exact = surface.points[low[edge]] + share[:, None] * spans[edge]
    points = surface.planes.stored(exact, surface.patch[low[edge]])
    firsts = starts_of(parts)
    points[firsts[:-1]] = surface.points[tails]
    source = np.where(step == 0, surface.source[tails[edge]], -1)
    return replace(rings_of(surface, loops), points=points, source=source, starts=firsts[loops.starts])


def _parts(spans: Floats, patch: Ints, surface: Surface, sizes: Sizes) -> Ints:
    """How many parts each edge needs, for its own sake and for the diagonals of a wall on it."""
    length = np.linalg.norm(spans, axis=1)
    lean = sizes.rise * np.abs(dots(spans, surface.planes.normal[patch])) / length
    longest = np.sqrt(sizes.longest[patch] ** 2 - sizes.rise**2 + lean**2) - lean
    parts = np.ceil(length / np.minimum(longest, sizes.spacing[patch])).astype(np.int64)
    return np.where(length > longest, parts, 1)


def _filled(surface: Surface, rims: Rings, inner: Surface) -> Surface:
    """The mesh within `rims`, of which `inner` is a finished part."""
    if not len(inner.triangles):
        return fill_rings(surface, rims)
    loops = rims_of(inner, material_twins(inner)).loops
    # Sources below -1 carry the lattice's vertex numbers through the fill.
    numbered = replace(inner, source=-2 - np.arange(len(inner.xy)))
    holes = rings_of(numbered, Faces(loops.edges[::-1], len(loops.edges) - loops.starts[::-1]))
    band = fill_rings(surface, together(rims, holes))
    own = where(band.source >= -1)
    number = len(own) - 2 - band.source
    number[own] = np.arange(len(own))
    return Surface(
        surface.planes,
        np.concatenate([band.points[own], inner.points]),
        np.concatenate([band.xy[own], inner.xy]),
        np.concatenate([band.patch[own], inner.patch]),
        np.concatenate([band.source[own], inner.source]),
        np.concatenate([number[band.triangles], inner.triangles + len(own)]),
        np.concatenate([band.materials, inner.materials]),
    )
