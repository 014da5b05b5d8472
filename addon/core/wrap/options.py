"""The options that the wrapping stage reads."""

from __future__ import annotations

from typing import NamedTuple


class WrapOptions(NamedTuple):
    wrap: str
    merges: bool
    relief: str
    thickness: float
    bevel: float
    inflate: float
    base: float
    faces: str

    @property
    def meeting(self) -> str:
        """Returns how the result meets the target. A base takes the `relief` itself, and stands on it."""
        return "EMBOSS" if self.base else self.relief
