"""The faces beside the loops of a mesh, which show which of the loops share a plane."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints

NO_SHELL = -1


@dataclass
class FacesBeside:
    """Holds for each point of an outline the face beside the edge that starts there, or zeros."""

    shell: Ints  # (n,) the same for faces that are connected; NO_SHELL for none
    normal: Floats  # (n, 3) unit; also zero where the face's side means nothing
    inward: Floats  # (n, 3) unit, square to the edge and into the face
    capping: bool = False  # the fill is to close the shells, not to stand in for them

    def take(self, points: Ints) -> FacesBeside:
        """Returns the faces beside these points, of which -1 is a new one."""
        known = points >= 0
        normal, inward = (vectors[points] * known[:, None] for vectors in (self.normal, self.inward))
        return FacesBeside(np.where(known, self.shell[points], NO_SHELL), normal, inward, self.capping)
