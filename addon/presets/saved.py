"""The user's own presets: JSON files, and the scripts that Blender's Operator Presets wrote."""

from __future__ import annotations

import ast
import json
from math import isfinite
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..core.model.combine import COMBINE
from ..core.model.option_specs import Kind, Value
from ..core.model.options import OPTION_SPECS
from ..core.model.split import AS_OBJECTS, SPLIT
from ..formats.settings import SETTING_SPECS
from .bundled import BUNDLED
from .preset import Preset

SWITCHES = ("live", "in_place", "hide_source")  # of the operators; only a script has them
_SPECS = {spec.name: spec for spec in (*OPTION_SPECS, *SETTING_SPECS, COMBINE, SPLIT, AS_OBJECTS)}
_OPERATORS = (  # that had Operator Presets of their own
    *("object.earclip_fill", "mesh.earclip_fill", "mesh.earclip_cap"),
    *(f"import_scene.earclip_{format}" for format in ("svg", "dxf", "geojson", "png")),
)
_UNFIT = '%/\\:*?"<>|'  # in a file's name on some system


def own_presets() -> dict[str, Path]:
    """Returns the files of the user's presets by name. A repeated name gains its operator's."""
    import bpy

    found = {unquote(path.stem): path for path in _folder().glob("*.json")}
    for operator in _OPERATORS:
        for folder in bpy.utils.preset_paths(f"operator/{operator}"):
            for path in sorted(Path(folder).glob("*.py")):
                name = bpy.path.display_name(path.name, title_case=False)
                found[f"{name} ({operator})" if name in found or name in BUNDLED else name] = path
    return dict(sorted(found.items(), key=lambda item: item[0].casefold()))


def _folder() -> Path:
    import bpy

    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/earclip"))


def save(preset: Preset, name: str) -> None:
    """Writes a preset of the user's. A character that a file's name cannot have is written as in a URL."""
    stem = "".join(f"%{ord(each):02X}" if each in _UNFIT or each < " " else each for each in name)
    stored = {"values": preset.values, "size": preset.size, "in_metres": preset.in_metres}
    _folder().mkdir(parents=True, exist_ok=True)
    (_folder() / f"{stem}.json").write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def read(path: Path) -> Preset:
    """Returns the checked preset in a file, or raises `ValueError`. A script is parsed, and never run."""
    try:
        preset = (_from_script if path.suffix == ".py" else _from_json)(path.read_bytes())
        return preset._replace(values={name: _checked(name, each) for name, each in preset.values.items()})
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f'the preset "{path}" cannot be read: {error}') from error


def _checked(name: str, value: Any) -> Value:
    if name in SWITCHES:
        return bool(value)
    if name not in _SPECS:
        raise ValueError(f"there is no option {name}")
    checked = _SPECS[name].checked(value)
    return ", ".join(checked) if _SPECS[name].kind is Kind.NAMES else checked  # type: ignore[arg-type]


def _from_json(text: bytes) -> Preset:
    match json.loads(text):
        case {"values": dict(values), "size": int(size) | float(size), **rest} if (
            isfinite(size) and size >= 0
        ):
            return Preset(values, size, bool(rest.get("in_metres")))
    raise ValueError('it needs "values", and a "size" of 0 or more')


def _from_script(text: bytes) -> Preset:
    values = {}
    for line in ast.parse(text).body:
        match line:
            case ast.Assign(targets=[ast.Attribute(value=ast.Name(id="op"), attr=name)], value=value):
                try:
                    values[name] = ast.literal_eval(value)
                except (TypeError, ValueError):
                    raise ValueError(f"{name} is not a plain value") from None
            case ast.Import() | ast.Assign(targets=[ast.Name(id="op")]) | ast.Expr(value=ast.Constant()):
                pass
            case _:
                raise ValueError(f"line {line.lineno} does more than set an option")
    # It does not say what outline it was made for. An importer's has every setting that there was then.
    return Preset(values, size=0.0, resets_file="size" in values)
