"""The refusal of a shape whose quads would not fit in memory."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Floats, Ints, where
from ...model.errors import OutlineError
from ...model.planes import Planes
from ...model.regions import EMPTY, Regions
from ...model.wording import format_length, option_name
from ..options import MeshOptions

MAX_QUADS = 2_000_000
"""Quads in the front of one shape. A solid may have half as many, or a third if its front is not level."""


def check_bevel(coarse: Regions, options: MeshOptions) -> None:
    """Refuses the first shape whose coarse outline will have too many quads, before its skeleton is made."""
    patch = coarse.vertices.patch[coarse.tails[coarse.right == EMPTY]]
    # Each edge is halved, under a row for each contour. The loop and the top add three quads at least.
    check_quads(np.full(len(patch), 2 * options.contour_count + 3), patch, coarse.vertices.planes, options)


def check_quads(counts: Floats | Ints, patch: Ints, planes: Planes, options: MeshOptions) -> None:
    """Refuses the first shape that has too many quads, given counts and the patch of each."""
    totals = np.bincount(planes.shape[patch], counts)
    limit = MAX_QUADS // (3 if options.has_slopes or options.inflates else 1 + options.makes_solid)
    for shape in where(totals > limit).tolist():
        cause, remedy = "it", f"raise {option_name('simplify')}, or fill it in parts"
        if options.max_edge:
            cause = f"a {option_name('max_edge')} of {format_length(options.max_edge)}"
            remedy = f"raise {option_name('max_edge')} or {option_name('simplify')}"
        raise OutlineError(
            f"{cause} would make about {totals[shape]:,.0f} quads, and the limit is {limit:,}; {remedy}",
            index=shape,
        )
