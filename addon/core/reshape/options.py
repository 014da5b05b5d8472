"""The options that the reshaping stage reads."""

from __future__ import annotations

from typing import NamedTuple


class ReshapeOptions(NamedTuple):
    simplify: float
    offset: float
    fill_holes: bool
    stroke: float
    join: str
    base: float
    base_margin: float
    base_shape: str
    eyelet: float
