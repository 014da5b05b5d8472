"""A preset, and its lengths for an outline of any size."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..core.model.option_specs import Kind, Value
from ..core.model.options import OPTION_SPECS
from ..formats.settings import SETTING_SPECS

LENGTHS = {spec.name for spec in (*OPTION_SPECS, *SETTING_SPECS) if spec.kind is Kind.LENGTH} - {"size"}


class Preset(NamedTuple):
    """Holds options and import settings by name. The options that it does not name are at their defaults."""

    values: Mapping[str, Value] = {}
    size: float = 1.0  # of the outline that its lengths were made for; 0 if they are the same for any
    in_metres: bool = False  # its lengths are true ones, as those of a building
    resets_file: bool = False  # the import settings that it does not name are at their defaults too

    def factor(self, size: float, units_per_metre: float) -> float:
        """Returns what its lengths are multiplied by for an outline of this size, which is 0 if unknown."""
        if self.in_metres:
            return units_per_metre
        return size / self.size if size and self.size else 1.0
