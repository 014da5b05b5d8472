"""The mesh that a result lies on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class TargetMesh:
    """Holds a target's faces in its own space. Keep it while they stay the same, and its `cache` with it."""

    points: Floats  # (v, 3) float32 or float64
    corners: Ints  # (c,) of any integer type
    face_starts: Ints  # (faces + 1,)
    is_ground: Bools | None = None  # (faces,) False for those of an earlier result, which nothing lies on
    cache: dict[str, Any] = field(default_factory=dict, repr=False)  # what the core has worked out about it


@dataclass(frozen=True, eq=False)
class Target:
    """Holds a target, and where it and an outline stand in the world."""

    name: str
    mesh: TargetMesh
    to_world: Floats = field(default_factory=lambda: np.eye(4))
    outline_to_world: Floats = field(default_factory=lambda: np.eye(4))
    # (n, 3) if the outline is a piece of a split one, the points of the whole. All pieces share its chart.
    whole: Floats | None = None


class Inherited(NamedTuple):
    """Says which parts of a merged mesh come from its target, so that their attributes can follow.

    The target's whole faces come first, in their own order. Then comes what is left of those that were cut,
    and last the result's own faces.
    """

    whole: Ints  # the faces of the target that stay as they are
    whole_corners: Ints  # their corners, which run the other way round if the target is mirrored
    corners: Ints  # (k, 3) for each later corner, three corners of one face of the target
    weights: Floats  # (k, 3) by which these give the place on the target at, under or over that corner
    faces: Ints  # for each later face, that face of the target
    vertices: Ints  # (v,) the target's vertex that each vertex is, or -1
