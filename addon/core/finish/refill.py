"""Take a surface's loops as rings, and fill them again once their points have changed.

Every ring has its inside on the left, and its patch for a `shape`.
"""

from __future__ import annotations

import numpy as np

from ..arrays import ring_successors, starts_of
from ..errors import OutlineError
from ..flat import fill_flat
from ..options import Options
from ..rings import Rings
from ..simplify import simplify
from ..surface import Surface
from .rims import Faces, heights, material_twins, rims_of


def simplified(surface: Surface, options: Options) -> Surface:
    """The rims are simplified, not the input rings, so a corner where two rings cross stays where it is."""
    loops = rims_of(surface, material_twins(surface)).loops
    rings, vertices = rings_of(surface, loops), surface.triangles.ravel()[loops.edges]
    kept = simplify(
        surface.xy[vertices], rings.starts, rings.shape, options.simplify, heights(surface)[vertices]
    )
    return fill_rings(surface, rings.keep_points(kept), options.quality == "DELAUNAY")


def rings_of(surface: Surface, loops: Faces) -> Rings:
    vertices, firsts = surface.triangles.ravel()[loops.edges], loops.starts[:-1]
    patch, materials = surface.patch[vertices[firsts]], surface.materials[loops.edges[firsts] // 3]
    points, sides = surface.points.take(vertices, axis=0), np.zeros((len(patch), 3))
    return Rings(points, surface.source[vertices], loops.starts, patch, materials, sides)


def together(one: Rings, other: Rings) -> Rings:
    return Rings(
        points=np.concatenate([one.points, other.points]),
        source=np.concatenate([one.source, other.source]),
        starts=starts_of(np.concatenate([one.counts, other.counts])),
        shape=np.concatenate([one.shape, other.shape]),
        materials=np.concatenate([one.materials, other.materials]),
        sides=np.concatenate([one.sides, other.sides]),
    )


def fill_rings(surface: Surface, rings: Rings, delaunay: bool = True) -> Surface:
    """A new surface on the same planes."""
    xy = surface.planes.project(rings.points, rings.shape.repeat(rings.counts))
    xy -= xy[rings.starts[:-1]].repeat(rings.counts)
    is_outer = np.add.reduceat((xy.conj() * xy[ring_successors(rings.starts)]).imag, rings.starts[:-1]) > 0
    # Of two equal rings the later gives the material, so an island follows the hole that it fills.
    rings = rings.take(np.lexsort((is_outer, rings.shape)))
    non_zero = np.zeros(len(surface.planes.shape), np.bool_)
    filled = fill_flat(rings, rings.shape, surface.planes, non_zero, delaunay, lambda share: None)
    lost = surface.planes.shape[rings.shape]
    if filled is not None:
        lost = np.setdiff1d(lost, surface.planes.shape[filled.patch])
        if not len(lost):
            return filled
    raise OutlineError(
        "it is so thin that nothing is left once its outline's points change; turn max_edge and simplify off",
        index=int(lost[0]),
    )
