"""What is wrong with an outline, and where."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .wording import current_wording


class OutlineError(ValueError):
    """Says that an outline cannot be filled.

    `cause` says why, `points` (k, 2 or 3) holds the places at fault, `index` is the shape's
    position in its batch, and `name` is the object's, where there is one.
    """

    def __init__(self, cause: str, *, points: ArrayLike = (), index: int = 0, name: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.points = np.asarray(points, dtype=np.float64)
        self.index = index
        self.name = name

    def __str__(self) -> str:
        return f'"{self.name}": {self.cause}' if self.name else self.cause


class NoAreaError(OutlineError):
    """Says that the outline is sound but encloses nothing, which a live mesh shows as empty."""


class ShrunkError(OutlineError):
    """Says that the offset leaves nothing of a drawing, which a live import shows as empty."""


class TooFineError(OutlineError):
    """Says that the bevel is too fine for the coordinates to hold, so a live mesh does without it."""


def format_point(point: ArrayLike) -> str:
    """Returns coordinates as a message shows them."""
    _, unit, scale = current_wording()
    digits = 5 if unit else 7
    return f"({', '.join(f'{value * scale + 0.0:.{digits}g}' for value in np.ravel(point).tolist())}){unit}"
