"""The one list of presets: the bundled ones, the user's own, and those that earlier releases saved."""

import re
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest
from pytest import approx

from addon import api
from addon.cli import run
from addon.core.model.options import OPTION_SPECS, Options
from addon.formats.table import FORMATS
from addon.presets.bundled import BUNDLED, GENERAL
from addon.presets.saved import own_presets
from addon.scene.properties import option_values, options_of
from tests.processes import ROOT
from tests.scenes import curve_object, select, solid_volume, square
from tests.ui.layouts import Recorder
from tests.ui.old_presets.write import PRESETS as OLD
from tests.ui.owners import pick, settings_of

OLD_FOLDER = Path(__file__).with_name("old_presets")


@pytest.fixture(autouse=True)
def scripts(tmp_path, monkeypatch):
    """The user's folder of scripts, which is empty."""
    (folder := tmp_path / "scripts").mkdir()
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(folder))
    return folder


def put_script(scripts, operator, name, text):
    (folder := scripts / "presets" / "operator" / operator).mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.py").write_bytes(text)


def used(operator):
    """With no option at its default."""
    owner = settings_of(operator)
    for spec in OPTION_SPECS:
        others = [choice.value for choice in spec.choices if choice.value != spec.default]
        other = "0,1 1,0" if spec.name == "bevel_points" else others[0] if others else spec.default + 1
        setattr(owner, spec.name, type(spec.default)(other))
    owner.wrap = "UNFOLD"
    return owner


def live_square(side=2.0, **options):
    (result,) = api.fill([curve_object(square(side))], live=True, **options)
    select(result)
    return result


def listed(owner):
    menu = SimpleNamespace(layout=Recorder())
    bpy.types.EARCLIP_MT_presets.draw(menu, SimpleNamespace(earclip_owner=owner))
    return list(menu.layout.entries)


@pytest.mark.parametrize(("release", "operator"), [(each, name) for each in OLD for name in OLD[each]])
def test_a_preset_of_an_earlier_release_opens_whole_and_resets_what_is_newer(release, operator, scripts):
    put_script(scripts, operator, "My_Old", (OLD_FOLDER / release / f"{operator}.txt").read_bytes())
    owner, values = used(operator), OLD[release][operator]
    if is_import := operator.startswith("import"):
        owner.input_unit, owner.mirror, owner.parts = "MM", True, "LAYER"
    assert listed(owner)[0] == "My Old"
    pick("My Old", owner)
    assert {name: getattr(owner, name) for name in values} == values
    options = {spec.name: values[spec.name] for spec in OPTION_SPECS if spec.name in values}
    assert options_of(owner) == Options(**options)
    if is_import:
        assert (owner.input_unit, owner.mirror, owner.parts) == ("AUTO", False, values.get("parts", "ONE"))


def test_an_old_preset_of_an_importer_serves_a_live_fill(scripts):
    operator = "import_scene.earclip_svg"
    put_script(scripts, operator, "Old", (OLD_FOLDER / "d4e2aa1" / f"{operator}.txt").read_bytes())
    result = live_square(bevel=0.1)
    bpy.ops.object.earclip_preset_apply(name="Old")
    assert solid_volume(result) == approx(4 * 0.25)


def test_an_old_preset_has_the_name_that_blender_showed(scripts):
    put_script(scripts, "object.earclip_fill", "1_slash_2_colon__Tür_plus_", b"")
    assert list(own_presets()) == ["1/2: Tür+"]


def test_old_presets_of_one_name_are_all_listed(scripts):
    for operator in ("object.earclip_fill", "mesh.earclip_cap"):
        put_script(scripts, operator, "Mine", b"")
    put_script(scripts, "object.earclip_fill", "Balloon", b"")
    assert list(own_presets()) == ["Balloon (object.earclip_fill)", "Mine", "Mine (mesh.earclip_cap)"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("op.bevel = -1", "bevel must be"),
        ("op.bevel = len('a')", "not a plain value"),
        ("op.bevil = 1", "no option bevil"),
        ("if True: op.bevel = 1", "line 2 does more"),
        ("op.bevel = (", "Bad.py"),
    ],
)
def test_a_bad_preset_names_its_fault_and_changes_nothing(line, cause, scripts):
    put_script(scripts, "object.earclip_fill", "Bad", f"op.thickness = 3\n{line}".encode())
    result = live_square(thickness=1)
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.object.earclip_preset_apply(name="Bad")
    assert solid_volume(result) == approx(4)


def test_the_guide_describes_each_bundled_preset():
    guide = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")
    table = guide.partition("| Preset | Makes |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (.+?)(?: \(.+?\))? \|", table, re.MULTILINE)
    assert sorted(", ".join(rows).split(", ")) == sorted(BUNDLED)


@pytest.mark.parametrize("name", GENERAL)
def test_a_bundled_preset_starts_from_the_defaults_and_works_on_new_text(name):
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "e"
    pick(name, owner := used("object.earclip_fill"))
    expected = vars(Options(**BUNDLED[name].values))
    assert vars(options_of(owner)) == approx(expected)
    assert bpy.ops.object.earclip_fill(**option_values(owner)) == {"FINISHED"}
    result = bpy.context.object
    assert solid_volume(result) > 0 if options_of(owner).makes_solid else result.dimensions.z == 0


def test_the_list_has_what_suits_its_owner():
    general = list(GENERAL)
    assert listed(settings_of("object.earclip_fill")) == listed(live_square().earclip) == general
    assert listed(settings_of("object.earclip_wrap", onto="Mug")) == [
        "Emboss",
        "Engrave",
        "Inlay",
        "Decal",
        *general,
    ]
    assert listed(settings_of("import_scene.earclip_geojson")) == ["Stamp", "Town", "Roads", *general]
    assert "Cardboard Cut-out" in listed(settings_of("import_scene.earclip_jpeg"))
    assert "Decal" in listed(settings_of("import_scene.earclip_svg", onto_active=True))
    assert listed(settings_of("mesh.earclip_cap")) == ["N-gon Caps", "Quad Caps", "Cloth", "Flat Triangles"]


def test_lengths_suit_the_outline_or_are_true():
    result = live_square(40)
    bpy.ops.object.earclip_preset_apply(name="Solid Sign")
    assert solid_volume(result) == approx(40 * 40 * 4)
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.object.earclip_preset_apply(name="Outlined Walls")
    assert result.earclip.thickness == 250


@pytest.mark.parametrize(
    ("operator", "values", "size"),
    [
        ("object.earclip_fill", {"source_size": 3}, 3),
        ("object.earclip_text_add", {}, 1),
        ("object.earclip_radar_add", {"radius": 2}, 4),
        ("object.earclip_polygon", {}, 5),
        ("import_scene.earclip_dxf", {}, 1),  # it is not known before the import
    ],
)
def test_each_operator_has_lengths_that_suit_it(operator, values, size):
    live_square(5)
    pick("Solid Sign", owner := settings_of(operator, **values))
    assert owner.thickness == approx(0.1 * size)


def test_a_curve_is_measured_without_the_radius_of_its_points():
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.05)
    bpy.ops.object.earclip_fill(live=True, hide_source=True)
    bpy.ops.object.earclip_preset_apply(name="Solid Sign")
    assert bpy.context.object.earclip.thickness == approx(0.01)


def test_a_bundled_preset_leaves_the_size_of_a_file_and_suits_it():
    pick("Solid Sign", owner := settings_of("import_scene.earclip_svg", size=3))
    assert (owner.size, owner.thickness) == (3, approx(0.3))


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_nothing_of_a_preset_outlasts_the_next_one(format):
    owner = settings_of(f"import_scene.earclip_{format.name}")
    for name in listed(owner):
        pick(name, owner)
        pick("Flat Triangles", owner)
        for setting in BUNDLED[name].values:
            assert getattr(owner, setting) == owner.bl_rna.properties[setting].default


@pytest.mark.parametrize("name", ["Mine", 'a/b: "50%" \\ Tür', "../up"])
def test_an_own_preset_serves_fills_imports_live_meshes_and_the_command(name, scripts, tmp_path):
    live_square(2, thickness=0.5, bevel_points="0,1 1,1", faces="NGONS")
    bpy.ops.wm.earclip_preset_add(name=name)
    assert [path.parent for path in scripts.rglob("*.json")] == [scripts / "presets" / "earclip"]

    larger = live_square(4, bevel=0.1)
    assert listed(larger.earclip)[0] == name
    bpy.ops.object.earclip_preset_apply(name=name)
    assert (solid_volume(larger), larger.earclip.bevel_profile) == (approx(16), "CUSTOM")
    pick(name, importer := settings_of("import_scene.earclip_svg", size=8))
    assert (importer.thickness, importer.faces) == (2, "NGONS")

    (svg := tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h1v1H0z"/></svg>'
    )
    for given in (name.upper(), str(own_presets()[name])):
        assert run([str(svg), "-o", str(tmp_path / "a.stl"), "--size", "8", "--preset", given]) == 0
        bpy.ops.wm.stl_import(filepath=str(tmp_path / "a.stl"))
        assert bpy.context.object.dimensions[:] == approx([8, 8, 2])

    bpy.ops.wm.earclip_preset_remove(name=name)
    assert not own_presets()


def test_an_own_preset_keeps_the_layers_that_it_names_and_leaves_the_other_settings_of_a_file():
    with bpy.context.temp_override(
        earclip_owner=settings_of("import_scene.earclip_dxf", layer="Türen", size=3)
    ):
        bpy.ops.wm.earclip_preset_add(name="Doors")
    pick("Doors", owner := settings_of("import_scene.earclip_dxf", input_unit="MM"))
    assert (owner.layer, owner.size, owner.input_unit) == ("Türen", 3, "MM")


def test_an_own_preset_may_keep_true_lengths():
    bpy.context.scene.unit_settings.scale_length = 0.001
    live_square(2, thickness=500)
    bpy.ops.wm.earclip_preset_add(name="Half a Metre", scales=False)
    bpy.context.scene.unit_settings.scale_length = 1
    larger = live_square(4)
    bpy.ops.object.earclip_preset_apply(name="Half a Metre")
    assert larger.earclip.thickness == approx(0.5)


@pytest.mark.parametrize(("name", "cause"), [(" ", "needs a name"), ("Balloon", "already")])
def test_an_own_preset_needs_a_name_of_its_own(name, cause):
    live_square()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.wm.earclip_preset_add(name=name)
    assert not own_presets()


def test_a_live_import_has_its_formats_presets_and_keeps_its_parts(tmp_path):
    shapes = '<path d="M0 0h1v2H0z" fill="red"/><path d="M1 0h1v2H1z" fill="blue"/>'
    (svg := tmp_path / "a.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{shapes}</svg>')
    bpy.ops.import_scene.earclip_svg(filepath=str(svg), live=True, size=10, parts="COLOR")
    assert listed(bpy.context.object.earclip) == listed(settings_of("import_scene.earclip_svg"))
    bpy.ops.object.earclip_preset_apply(name="Solid Sign")
    bpy.context.view_layer.update()
    assert [solid_volume(each) for each in bpy.context.visible_objects] == approx([50, 50])


def test_a_linked_mesh_refuses_a_preset(tmp_path):
    live_square()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    bpy.ops.wm.link(directory=str(tmp_path / "library.blend" / "Object"), filename="Outline_fill")
    with pytest.raises(RuntimeError, match="comes from a library"):
        pick(
            "Solid Sign", next(obj for obj in bpy.data.objects if obj.library and obj.type == "MESH").earclip
        )
