"""The bundled presets, and those that users saved with the first release."""

import re
from pathlib import Path

import bpy
import pytest

from addon.core.model.options import OPTION_SPECS, Options
from addon.scene.properties import option_values, options_of
from tests.processes import ROOT
from tests.scenes import solid_volume

FIRST = Path(__file__).with_name("first_presets")
BUNDLED = sorted((ROOT / "addon" / "presets" / "operator").glob("*/*.py"))


def used_settings(operator):
    """With no option at its default."""
    settings = bpy.context.window_manager.operator_properties_last(operator)
    for spec in OPTION_SPECS:
        others = [choice.value for choice in spec.choices if choice.value != spec.default]
        other = "0,1 1,0" if spec.name == "bevel_points" else others[0] if others else spec.default + 1
        setattr(settings, spec.name, type(spec.default)(other))
    return settings


def pick(preset, settings):
    with bpy.context.temp_override(active_operator=settings):
        bpy.ops.script.execute_preset(filepath=str(preset), menu_idname="WM_MT_operator_presets")


@pytest.mark.parametrize(
    ("operator", "before", "after"),
    [
        ("object.earclip_fill", {"combine": "UNION"}, {"combine": "NONE", "live": True}),
        ("mesh.earclip_fill", {"hide_source": True}, {"hide_source": True, "in_place": True}),
        ("import_scene.earclip_svg", {"parts": "COLOR"}, {"parts": "ONE", "size": 2, "origin": "BOTTOM"}),
    ],
)
def test_a_preset_of_the_first_release_loads_and_resets_what_is_newer(operator, before, after, tmp_path):
    preset, settings = tmp_path / "First.py", used_settings(operator)
    preset.write_bytes((FIRST / f"{operator}.txt").read_bytes())
    for name, value in before.items():
        setattr(settings, name, value)
    pick(preset, settings)
    saved = Options(fill_rule="NONZERO", faces="QUADS", max_edge=0.5, thickness=0.25, uv="WORLD")
    assert options_of(settings) == saved
    assert {name: getattr(settings, name) for name in after} == after


def test_another_operators_preset_resets_nothing(tmp_path):
    (preset := tmp_path / "Other.py").write_text("")
    settings = bpy.context.window_manager.operator_properties_last("mesh.solidify")
    settings.thickness = 2
    pick(preset, settings)
    assert settings.thickness == 2


@pytest.mark.parametrize("preset", BUNDLED, ids=lambda preset: preset.stem)
def test_a_bundled_preset_is_found_and_described_and_starts_from_the_defaults(preset):
    operator = preset.parent.name
    assert bpy.utils.preset_find(preset.stem, f"operator/{operator}") == str(preset)
    guide = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+?)(?: \(\w+\))? \|", guide.partition("| Preset | Makes |")[2], re.MULTILINE)
    assert preset.stem.replace("_", " ") in ", ".join(rows).split(", ")
    settings = used_settings(operator)
    pick(preset, settings)
    changed = {spec.name for spec in OPTION_SPECS if getattr(settings, spec.name) != spec.default}
    assert changed - {"wrap"} <= set(re.findall(r"\bop\.(\w+)", preset.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "preset", [each for each in BUNDLED if each.parent.name == "object.earclip_fill"], ids=lambda p: p.stem
)
def test_a_bundled_preset_works_on_new_text(preset):
    bpy.ops.object.text_add()
    settings = used_settings("object.earclip_fill")
    pick(preset, settings)
    assert bpy.ops.object.earclip_fill(**option_values(settings)) == {"FINISHED"}
    result = bpy.context.object
    assert solid_volume(result) > 0 if options_of(settings).makes_solid else result.dimensions.z == 0


def test_a_bundled_preset_leaves_how_a_file_is_read():
    settings = used_settings("import_scene.earclip_svg")
    settings.size = 3
    pick(next(preset for preset in BUNDLED if preset.stem == "Cookie_Cutter"), settings)
    assert (settings.size, settings.stroke > 0) == (3, True)


@pytest.mark.parametrize(
    "preset", [each for each in BUNDLED if "import" in each.parent.name], ids=lambda p: p.stem
)
def test_nothing_of_a_formats_preset_outlasts_the_next_one(preset):
    settings = used_settings(preset.parent.name)
    pick(preset, settings)
    pick(next(each for each in BUNDLED if each.stem == "Flat_Triangles"), settings)
    for name in re.findall(r"\bop\.(\w+)", preset.read_text(encoding="utf-8")):
        assert getattr(settings, name) == settings.bl_rna.properties[name].default
