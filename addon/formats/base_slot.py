"""The material slot of a base, which follows those of the outline's own materials."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.model.caps import SolidPart
from ..core.model.mesh import Mesh
from .colors import Color
from .model import Slots

BASE_COLOR = Color(230 / 255, 230 / 255, 230 / 255, 1.0)
"""A light grey, on which a QR code scans and white still shows."""


def with_base_slot(fill: Mesh, slots: Slots) -> tuple[Mesh, Slots]:
    """Returns the fill and its slots, with every face of its base, if it has one, in one more slot."""
    if fill.is_base is None or not fill.is_base.any():
        return fill, slots
    count = int(fill.materials[~fill.is_base].max(initial=-1)) + 1
    own = [*slots, *[None] * (count - len(slots))]
    materials = np.where(fill.is_base, len(own), fill.materials)
    parts = None if fill.parts is None else np.where(fill.is_base, SolidPart.FRONT, fill.parts)
    return replace(fill, materials=materials, parts=parts), [*own, BASE_COLOR]
