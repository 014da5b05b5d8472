"""A piece of an outline, and the place of its origin."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.target import Target

ROUNDING = 1e-6  # of the largest coordinate: a few steps of float32


class Piece(NamedTuple):
    """Holds a letter, a word, a line or an island. All of it is in the space of its source."""

    outline: Outline
    text: str  # "" for an island that belongs to no letter
    place: Floats  # (4, 4) its origin and its axes, which are square to each other and of length 1


class Pieces(NamedTuple):
    """Holds the pieces of one result in reading order, and the options with which each is to be filled."""

    each: list[Piece]
    options: Options
    warnings: tuple[str, ...] = ()
    gaps_closed: int = 0
    onto: Target | None = None

    def outlines(self) -> list[Outline]:
        """Returns each piece's outline, with the target that it is to lie on."""
        return [replace(piece.outline, onto=self.onto) for piece in self.each]


def orthonormal_place(right: Floats, normal: Floats, origin: Floats) -> Floats:
    """Returns the place with this origin, its Z along `normal`, and its X as near to `right` as may be."""
    place, up = np.eye(4), np.cross(normal, right)
    if up.any():  # or a modifier has squashed it
        axes = np.column_stack([np.cross(up, normal), up, normal])
        place[:3, :3] = axes / np.linalg.norm(axes, axis=0)
    place[:3, 3] = origin
    return place


def under_middle(place: Floats, points: Floats) -> Floats:
    """Returns the place, moved along its X to under the middle of the (n, 3) points."""
    along = (points - place[:3, 3]) @ place[:3, 0]
    moved = place.copy()
    moved[:3, 3] = (place[:3, 3] + (along.min() + along.max()) / 2 * place[:3, 0]).astype(np.float32)
    return moved
