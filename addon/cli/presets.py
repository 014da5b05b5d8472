"""The presets as the command takes them: by any spelling, overruled by flags, and scaled."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..core.model.option_specs import Value
from ..core.model.options import Options
from ..formats.settings import ImportSettings
from ..presets import preset, saved
from ..presets.bundled import FOR_FILES, GENERAL

_Values = TypeVar("_Values", Options, ImportSettings)
PRESETS = {name.lower().replace(" ", "-"): each for name, each in sorted((FOR_FILES | GENERAL).items())}
_RIVALS = {  # the option that cannot stay beside each
    "bevel_profile": "bevel_points",
    "bevel_points": "bevel_profile",
    "inflate": "roof_pitch",
    "roof_pitch": "inflate",
}


class Preset(preset.Preset):
    """Holds a preset for the inputs of one command."""

    def without(self, typed: Mapping[str, Value]) -> Preset:
        """Returns the preset without the values that the typed ones overrule."""
        names = {*typed, *(_RIVALS.get(name) for name, value in typed.items() if value and value != "CUSTOM")}
        return self._replace(values={name: each for name, each in self.values.items() if name not in names})

    def scaled(self, given: _Values, true_side: float, side: float) -> _Values:
        """Returns options or import settings with the preset's lengths fitted to one input.

        The input's longest side is `true_side` metres long, and is made `side` units long.
        """
        factor = self.factor(side, side / true_side if self.in_metres else 1.0)
        names = preset.LENGTHS & self.values.keys()
        values: dict[str, Any] = {name: getattr(given, name, 0) for name in names}
        return replace(given, **{name: length * factor for name, length in values.items() if length})


def preset_named(name: str) -> Preset:
    """Returns a bundled preset, one of the user's own, or that in a file. Raises `ValueError` for none.

    A name may have any spelling, such as cookie-cutter or "Cookie Cutter".
    """
    if known := _find(name, PRESETS):
        return Preset(*PRESETS[known])
    if (path := Path(name)).suffix in (".json", ".py") and path.is_file():
        return Preset(*saved.read(path))
    try:
        own = saved.own_presets()
    except ImportError:  # only Blender knows their folder
        own = {}
    if known := name if name in own else _find(name, own):
        return Preset(*saved.read(own[known]))
    raise ValueError(f"must be one of {', '.join([*PRESETS, *own])}, or a preset's file, not {name!r}")


def _find(name: str, names: Iterable[str]) -> str:
    return next((known for known in names if _letters(known) == _letters(name)), "")


def _letters(name: str) -> str:
    return re.sub("[-_ ]", "", name.lower())
