import runpy
from pathlib import Path

import bpy
import bmesh
import numpy as np
import pytest

import addon
from addon.core.options import OPTION_SPECS
from tests.scenes import (
    add_spline,
    area,
    curve_object,
    datablocks,
    edit,
    grid,
    linked,
    mesh_object,
    select,
    solid_volume,
    square,
)

OPERATORS = [bpy.ops.object.earclip_fill, bpy.ops.mesh.earclip_fill]


def test_each_selected_object_gives_a_result_and_the_active_ones_is_active():
    sources = [curve_object(square(side), name=name) for side, name in enumerate("ABC", 1)]
    curve_object(square(), name="Unselected")
    select(*sources)
    bpy.context.view_layer.objects.active = sources[1]
    assert bpy.ops.object.earclip_fill(thickness=2) == {"FINISHED"}
    assert sorted(solid_volume(obj) for obj in bpy.context.selected_objects) == pytest.approx([2, 8, 18])
    assert bpy.context.active_object.name == "B_fill"


def test_an_edit_mode_fill_leaves_the_source_and_activates_the_result():
    source = grid()
    edit(source, faces=lambda middle: middle[0] < 2)
    bpy.ops.mesh.earclip_fill()
    assert bpy.context.mode == "OBJECT"
    assert [area(obj) for obj in bpy.context.selected_objects] == [area(bpy.context.active_object)] == [10]
    assert (len(source.data.polygons), sum(face.select for face in source.data.polygons)) == (25, 10)


def test_one_undo_step_takes_back_the_whole_fill():
    select(curve_object(square(), name="A"), curve_object(square(), name="B"))
    before = datablocks()
    bpy.ops.ed.undo_push()
    bpy.ops.object.earclip_fill("EXEC_DEFAULT", True)
    assert len(bpy.data.objects) == 4
    bpy.ops.ed.undo()
    assert datablocks() == before


def test_nothing_selected_is_reported():
    with pytest.raises(RuntimeError, match="nothing is selected"):
        bpy.ops.object.earclip_fill()
    edit(grid(), edges=lambda middle: False)
    for in_place in (False, True):
        with pytest.raises(RuntimeError, match='"Grid": nothing is selected'):
            bpy.ops.mesh.earclip_fill(in_place=in_place)


def test_a_bad_object_or_option_is_reported_and_changes_nothing():
    good, bad = curve_object(square()), linked("Null", None)
    before = datablocks()
    select(good, bad)
    with pytest.raises(RuntimeError, match=r'"Null".*EMPTY'):
        bpy.ops.object.earclip_fill()
    select(good)
    with pytest.raises(RuntimeError, match="thickness must be"):
        bpy.ops.object.earclip_fill(thickness=-1)
    assert datablocks() == before


def test_the_report_counts_gaps_and_names_what_is_left_over(capfd):
    sides = [
        (start + (end - start) * 1e-4, end)
        for start, end in zip(square(), np.roll(square(), -1, 0), strict=True)
    ]
    source = curve_object(*sides, closed=False)
    add_spline(source.data, [(5, 0, 0), (6, 1, 0)], closed=False)
    select(source)
    bpy.ops.object.earclip_fill()
    report = "".join(capfd.readouterr())
    assert "closed 4 gaps" in report
    assert 'Warning: "Outline"' in report
    assert "(5, 0, 0)" in report


@pytest.mark.parametrize("in_place", [False, True])
def test_the_ends_of_a_gap_get_selected_in_a_mesh(in_place):
    source = mesh_object(square(), edges=[(0, 1), (1, 2), (2, 3)])
    edit(source, edges=lambda middle: True)
    with pytest.raises(RuntimeError, match="gap"):
        bpy.ops.mesh.earclip_fill(in_place=in_place)
    assert [vert.select for vert in bmesh.from_edit_mesh(source.data).verts] == [True, False, False, True]


@pytest.mark.parametrize("kind", ["POLY", "BEZIER"])
def test_the_ends_of_a_gap_get_selected_in_a_curve(kind):
    source = curve_object(square(), kind=kind, closed=False)
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(RuntimeError, match="gap"):
        bpy.ops.object.earclip_fill()
    spline = source.data.splines[0]
    selected = [p.select for p in spline.points] or [p.select_control_point for p in spline.bezier_points]
    assert selected == [True, False, False, True]


@pytest.mark.parametrize("operator", OPERATORS, ids=["object", "mesh"])
def test_every_option_has_its_default_and_a_tooltip(operator):
    described = operator.get_rna_type()
    assert described.description
    for spec in OPTION_SPECS:
        assert described.properties[spec.name].default == spec.default
    assert all(prop.description for prop in described.properties)
    assert {"REGISTER", "UNDO", "PRESET"} <= operator.bl_options


@pytest.mark.parametrize("operator", OPERATORS, ids=["object", "mesh"])
def test_the_bundled_presets_are_found_and_set_real_options(operator):
    (folder,) = bpy.utils.preset_paths(f"operator/{operator.idname_py()}")
    presets = list(Path(folder).glob("*.py"))
    assert len(presets) == 3
    settings = bpy.context.window_manager.operator_properties_last(operator.idname_py())
    for preset in presets:
        settings.property_unset("faces")
        with bpy.context.temp_override(active_operator=settings):
            runpy.run_path(str(preset))
        assert settings.is_property_set("faces")


def test_the_menus_have_their_entries_only_while_registered():
    def entries():
        menus = (bpy.types.VIEW3D_MT_object, bpy.types.VIEW3D_MT_edit_mesh_faces)
        return [any(draw.__module__ == "addon.ui.fill" for draw in menu.draw._draw_funcs) for menu in menus]

    assert entries() == [True, True]
    addon.unregister()
    try:
        assert entries() == [False, False]
    finally:
        addon.register()
