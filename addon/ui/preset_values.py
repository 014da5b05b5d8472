"""Applying a preset to an `owner`, which is an operator's properties or live settings, and reading one."""

from __future__ import annotations

from typing import Any

import bpy

from ..core.model.matters import is_on_target
from ..core.model.option_specs import Job, Kind, OptionSpec
from ..core.model.options import OPTION_SPECS
from ..core.model.split import AS_OBJECTS, SPLIT
from ..formats.settings import SETTING_SPECS
from ..formats.table import FORMATS
from ..presets.bundled import BUNDLED, FOR_CAPS, FOR_FILES, FOR_TARGETS, GENERAL
from ..presets.preset import LENGTHS, Preset
from ..presets.saved import SWITCHES
from ..scene.properties import option_values
from ..scene.units import metres_per_unit
from .outline_sizes import outline_size
from .profile_editor import take_drawing

# A preset is about the look, so it leaves a file's size and layers, the pieces and the wrap as they are.
_RESET = {
    *(spec.name for spec in OPTION_SPECS if spec.name != "wrap"),
    *(name for preset in BUNDLED.values() for name in preset.values),
}


def bundled_for(owner: Any) -> list[list[str]]:
    """Returns the names of the bundled presets that suit the owner: the special ones, and the general."""
    is_cap = getattr(owner, "in_place", owner.bl_rna.identifier == "MESH_OT_earclip_cap")
    specs, has_target = _specs(owner), is_on_target(owner) or getattr(owner, "onto_active", False)
    usable = {name for name, spec in specs.items() if not (is_cap and Job.CAP in spec.not_for)}
    special = FOR_CAPS if is_cap else (FOR_TARGETS if has_target else {}) | FOR_FILES
    return [[name for name in names if BUNDLED[name].values.keys() <= usable] for names in (special, GENERAL)]


def apply_preset(preset: Preset, owner: Any, context: Any) -> None:
    """Gives the owner those of a preset's values that it takes, with lengths that suit its outline."""
    specs, is_stored = _specs(owner), isinstance(owner, bpy.types.PropertyGroup)
    reset = _RESET - {"parts"} if is_stored else _RESET  # its parts may have been animated
    if preset.resets_file:
        reset = reset | {spec.name for spec in SETTING_SPECS}
    values = {name: _default(spec) for name, spec in specs.items() if name in reset}
    values |= {
        name: value
        for name, value in preset.values.items()
        if name in specs or (name in (*SWITCHES, "combine") and hasattr(owner, name))
    }
    lengths = {name: values.pop(name) for name in LENGTHS & values.keys()}
    for name in sorted(values, key=lambda name: name != "bevel_points"):  # a named profile outlasts points
        if name != "bevel_profile" or not values["bevel_points"] or name in preset.values:
            setattr(owner, name, values[name])
    size = outline_size(owner, context)  # only now, as the preset may have set a file's size
    factor = preset.factor(size, 1 / metres_per_unit(context.scene))
    for name, length in lengths.items():
        setattr(owner, name, length if abs(factor - 1) < 1e-6 else float(f"{length * factor:.3g}"))


def changed_values(owner: Any) -> dict[str, Any]:
    """Returns what a preset keeps of the owner: all that is not at its default."""
    take_drawing(owner)
    specs = _specs(owner)
    values = {name: getattr(owner, name) for name in specs} | option_values(owner)
    values |= {name: float(f"{each:.7g}") for name, each in values.items() if isinstance(each, float)}
    changed = {name: each for name, each in values.items() if each != _default(specs[name])}
    return changed | ({"keep_size": values["keep_size"]} if "size" in changed else {})


def true_to_size(preset: Preset, context: Any) -> Preset:
    """Returns the preset with its lengths in metres, whatever outline it is used on."""
    unit, values = metres_per_unit(context.scene), dict[str, Any](preset.values)
    return Preset(values | {name: values[name] * unit for name in LENGTHS & values.keys()}, 0.0, True)


def _specs(owner: Any) -> dict[str, OptionSpec]:
    """Returns by name the options and the import settings that the owner takes."""
    splits, name = hasattr(owner, SPLIT.name), owner.bl_rna.identifier.rpartition("_")[2]
    if hasattr(owner, "kind"):  # live settings have the properties of every kind
        splits, name = owner.kind == "FILL", owner.format if owner.kind == "FILE" else ""
    settings = [spec for format in FORMATS if format.name == name for spec in format.specs]
    return {spec.name: spec for spec in (*OPTION_SPECS, *(SPLIT, AS_OBJECTS) * splits, *settings)}


def _default(spec: OptionSpec) -> Any:
    return "" if spec.kind is Kind.NAMES else spec.default
