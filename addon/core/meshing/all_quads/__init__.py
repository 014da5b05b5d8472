"""Caps of convex quads alone, with a loop along each rim.

The outline is read as `curves` and given `scales`. `respace` makes it coarse, with its points facing each
other along `ladders` and without `slivers`, and that is filled with `blocks`. `dividing` makes a `net` of
quads of them: by `splitting`, `bending` to the curves, adding `loops` or `cushion_rows`, and `smoothing`.
The result is a `quad_mesh`.

Level regions may take several `attempts`. A bevel is made on the coarse outline, and its faces are blocks
too, once its `ridges` are tidied. A cap in place has `kept_rims`. Once a solid is finished, `walls` divides
the triangles that are left there.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ...base.arrays import Bools, where
from ...model.caps import Bands, Caps, Triangles
from ...model.figure import Points
from ...model.labels import Labels
from ...model.regions import Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..edge_rings import on_edges
from ..options import MeshOptions
from ..sizes import sizes_of
from .attempts import level_quads
from .blocks import block_triangles
from .curves import Curves
from .dividing import divided, vertices_at
from .kept_rims import quads_on_rims
from .respace import Respaced, respaced
from .ridges import with_plain_ridges
from .scales import Grain, scales_of
from .size_limit import check_bevel
from .walls import in_quads_alone

__all__ = ["in_quads", "in_quads_alone"]


class _Field(Protocol):
    @property
    def edges(self) -> Regions | Bands: ...
    def lift(self, mesh: TriMesh) -> Caps: ...


def in_quads(
    regions: Regions,
    labels: Labels,
    points: Points,
    options: MeshOptions,
    field_of: Callable[[Regions], _Field],
) -> tuple[Triangles, Caps]:
    """Returns triangles of which each two in a row make a quad, and the caps that they are lifted to."""
    loose = points.vertices.take(where(points.is_inner))
    if options.has_slopes:
        curves = Curves(regions)
        outline = respaced(curves, scales_of(curves, labels, options, Grain()), points.vertices, options)
        check_bevel(outline.regions, options)
        field = field_of(outline.regions)
        if isinstance(field.edges, Bands):
            blocks = field.lift(block_triangles(field.edges, loose, outline))
            blocks = with_plain_ridges(blocks, _on_outline(blocks.front.mesh.vertices, outline, loose))
            caps = divided(blocks, outline, loose, options).as_caps(blocks)
            return Triangles(caps.front.mesh, wall_rise=outline.scales.rise), caps
        options = options._replace(has_slopes=False)  # a draft that has no wall to lean
    field = field_of(regions)
    if options.keeps_rims:
        sizes = sizes_of(regions, labels, options) if options.max_edge else None
        quads, rise = quads_on_rims(regions, loose, sizes, options), None
    else:
        quads, rise = level_quads(regions, labels, points, options)
    mesh = quads.triangles()[0]
    return Triangles(mesh, wall_rise=rise), field.lift(mesh)


def _on_outline(vertices: Vertices, outline: Respaced, loose: Vertices) -> Bools:
    """Returns which vertices lie on a rim, a border, a kept line or a loose point."""
    found = np.zeros(len(vertices), np.bool_)
    found[on_edges(vertices.xy, vertices.patch, outline.regions, slice(None)).point] = True
    found[vertices_at(vertices, loose)] = True
    return found
