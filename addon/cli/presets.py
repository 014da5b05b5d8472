"""The bundled presets as values. They are scripts for Blender, so they are read and not run."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..core.model.option_specs import Kind, Value
from ..core.model.options import OPTION_SPECS, Options
from ..formats.settings import SETTING_SPECS, ImportSettings

_Values = TypeVar("_Values", Options, ImportSettings)
_LENGTHS = {spec.name for spec in (*OPTION_SPECS, *SETTING_SPECS) if spec.kind is Kind.LENGTH} - {"size"}
_FOLDER = Path(__file__).parents[1] / "presets" / "operator"
_PATHS = sorted([*_FOLDER.glob("object.earclip_fill/*.py"), *_FOLDER.glob("import_scene.*/*.py")])
PRESETS = {path.stem.lower().replace("_", "-"): path for path in _PATHS}
_OF_BUILDINGS = ("walls", "import_scene.earclip_dxf", "import_scene.earclip_geojson")  # presets and folders
_RIVALS = {  # the option that cannot stay beside each
    "bevel_profile": "bevel_points",
    "bevel_points": "bevel_profile",
    "inflate": "roof_pitch",
    "roof_pitch": "inflate",
}


class Preset(NamedTuple):
    """Holds options and import settings by name."""

    values: Mapping[str, Value] = {}
    in_metres: bool = False  # its lengths are true ones, or else shares of the longest side

    def without(self, typed: Mapping[str, Value]) -> Preset:
        """Returns the preset without the values that the typed ones overrule."""
        names = {*typed, *(_RIVALS.get(name) for name, value in typed.items() if value and value != "CUSTOM")}
        return self._replace(values={name: each for name, each in self.values.items() if name not in names})

    def scaled(self, given: _Values, true_side: float, side: float) -> _Values:
        """Returns options or import settings with the preset's lengths fitted to one input.

        The input's longest side is `true_side` metres long, and is made `side` units long.
        """
        factor = side / true_side if self.in_metres else side
        values: dict[str, Any] = {name: getattr(given, name, 0) for name in _LENGTHS & self.values.keys()}
        return replace(given, **{name: length * factor for name, length in values.items() if length})


def preset_named(name: str) -> Preset | None:
    """Returns the preset of this name in any spelling, such as cookie-cutter or "Cookie Cutter", or None."""
    for known, path in PRESETS.items():
        if _letters(known) == _letters(name):
            values = {
                line.targets[0].attr: ast.literal_eval(line.value)
                for line in ast.parse(path.read_bytes()).body
                if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Attribute)
            }
            return Preset(values, known in _OF_BUILDINGS or path.parent.name in _OF_BUILDINGS)
    return None


def _letters(name: str) -> str:
    return re.sub("[-_ ]", "", name.lower())
