"""A target as it was read: its faces, and all on them that a mesh which is merged with it keeps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import Bools, Floats
from ..core.model.mesh import Mesh
from ..core.model.target import Target, TargetMesh
from ..formats.model import Slots

SHARP_EDGE, SHARP_FACE, MATERIAL_INDEX, SEAM = "sharp_edge", "sharp_face", "material_index", "uv_seam"


class Attribute(NamedTuple):
    """Holds an attribute. One of the edges has a row for each corner, for the edge that begins there."""

    kind: str
    domain: str
    values: NDArray[Any]


class TargetLayers(NamedTuple):
    """Holds the attributes, weights and normals of a target, or of a mesh that is merged with it."""

    attributes: dict[str, Attribute]
    weights: dict[str, Floats]  # (v,) by vertex group, NaN outside it
    normals: Floats  # (c, 3) as it is shaded
    is_changed: Bools  # (v,) merging has changed the faces round it, so its normals must be set anew
    has_custom_normals: bool
    uv_maps: tuple[str, ...]  # the active one and the one for renders, if it has any
    colors: tuple[str, str]  # the same of its colour attributes, or ""
    texture_space: tuple[Any, Any]  # the middle and the size of its Generated coordinates


@dataclass(frozen=True, eq=False)
class TargetObject:
    """Holds a target in its own space. What only merging needs is in `layers`."""

    name: str
    mesh: TargetMesh
    to_world: Floats
    slots: Slots
    layers: TargetLayers | None = None

    def under(self, outline_to_world: Floats) -> Target:
        """Returns the core's target for an outline that has this (4, 4) world matrix."""
        return Target(self.name, self.mesh, self.to_world, np.asarray(outline_to_world, np.float64))


@dataclass(kw_only=True, eq=False)
class MergedMesh(Mesh):
    """Holds a target and a result as one mesh, in the target's space. `layers` has its UVs and normals."""

    layers: TargetLayers
    is_ground: Bools | None = None  # (faces,) it lies on the surface that the target had

    def as_target(self, target: TargetObject, slots: Slots) -> TargetObject:
        """Returns this mesh in place of its target, for one more result to be merged with."""
        mesh = TargetMesh(self.vertices, self.corners, self.face_starts, self.is_ground)
        return TargetObject(target.name, mesh, target.to_world, slots, self.layers)
