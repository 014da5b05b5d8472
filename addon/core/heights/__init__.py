"""The heights stage: how high the front of a solid stands over each point of its regions.

A `HeightField` says which edges the triangles must have, and then lifts any mesh that has them. Such a
solid cannot cross itself. `prism` stands level, and `bevel` has slopes. A new kind of front is a file here,
and a line in `height_field`. With a base, `relief` then makes the solids of the plate and of that front.
A cushion spans several `objects`, and is cut into them last.
"""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ..model.caps import Bands, Caps
from ..model.labels import Labels, Support
from ..model.regions import Regions
from ..model.triangles import TriMesh
from .bevel.field import Bevel, has_slopes
from .bevel.on_plate import BevelOnPlate
from .objects import cut_into_objects
from .options import HeightOptions
from .prism import Prism, check_thicknesses
from .relief import with_plates
from .thin import off_the_back

__all__ = [
    "HeightOptions",
    "cut_into_objects",
    "height_field",
    "off_the_back",
    "with_plates",
    "with_thicknesses",
]


class HeightField(Protocol):
    """Says how high a front stands: first which edges it needs, and then the height of any mesh on them."""

    @property
    def edges(self) -> Regions | Bands:
        """Returns the regions to triangulate, or finished triangles whose slopes are to stay as they are."""

    def lift(self, mesh: TriMesh) -> Caps:
        """Returns the front and the back on triangles that have `edges` among their constrained ones."""


def with_thicknesses(labels: Labels, options: HeightOptions) -> Labels:
    """Returns the labels with the option's thickness where they have none, and with room for the bevel."""
    thickness = np.where(np.isnan(labels.thickness), options.thickness, labels.thickness)
    return labels._replace(thickness=np.maximum(thickness, options.least_thickness))


def height_field(regions: Regions, labels: Labels, options: HeightOptions) -> HeightField:
    """Returns the heights of a batch. Raises `OutlineError` for the first shape that cannot have them."""
    check_thicknesses(regions, labels, options.base)
    if has_slopes(regions, labels, options):
        return (BevelOnPlate if options.base else Bevel)(regions, labels, options)
    return Prism(regions, labels._replace(thickness=labels.thickness * (labels.support != Support.IS_PLATE)))
