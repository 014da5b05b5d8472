"""Caps of convex quads alone, with a loop along each rim.

The outline is read as `curves` and given `scales`. `respace` makes it coarse, with its points facing each
other along `ladders`, and that is filled with `blocks`. `dividing` makes a `net` of quads of them: by
`splitting`, `bending` to the curves, adding `loops` and `smoothing`. A bevel is made on the coarse outline,
and its faces are blocks too. Once the solid is finished, `walls` divides the triangles that are left there.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from ...base.arrays import where
from ...model.caps import Bands, Cap, Caps, Triangles
from ...model.figure import Points
from ...model.labels import Labels
from ...model.regions import Regions
from ...model.triangles import TriMesh
from ..options import MeshOptions
from .blocks import block_triangles
from .curves import Curves
from .dividing import divided
from .respace import respaced
from .scales import scales_of
from .walls import without_triangles

__all__ = ["in_quads", "without_triangles"]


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
    """Returns triangles of which each two in a row make a quad, and the caps that a height field lifts them to."""
    curves, loose = Curves(regions), points.vertices.take(where(points.is_inner))
    outline = respaced(curves, scales_of(curves, labels, options), points.vertices, options.has_slopes)
    field = field_of(outline.regions)
    blocks = field.lift(block_triangles(field.edges, loose, outline))
    net = divided(blocks, outline, loose, options)
    caps = net.as_caps(blocks)
    return Triangles(caps.front.mesh, wall_rise=outline.scales.rise), caps
