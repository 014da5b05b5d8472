import bpy
import bmesh
import numpy as np
import pytest

from addon.core.model.options import OPTION_SPECS
from addon.ui.fill import set_menu_defaults
from tests.scenes import (
    add_spline,
    area,
    curve_object,
    datablocks,
    edit,
    grid,
    link,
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
    good, bad = curve_object(square()), link("Null", None)
    before = datablocks()
    select(good, bad)
    with pytest.raises(RuntimeError, match=r'"Null".*EMPTY'):
        bpy.ops.object.earclip_fill()
    select(good)
    with pytest.raises(RuntimeError, match="thickness must be"):
        bpy.ops.object.earclip_fill(thickness=-1)
    assert datablocks() == before


def test_skip_errors_fills_what_it_can_and_names_the_rest(capfd):
    good, bad = curve_object(square()), link("Null")
    select(good, bad)
    assert bpy.ops.object.earclip_fill(skip_errors=True) == {"FINISHED"}
    assert area(bpy.context.active_object) == 4
    assert 'Warning: "Null": skipped' in "".join(capfd.readouterr())
    select(bad)
    with pytest.raises(RuntimeError, match=r'"Null".*EMPTY'):
        bpy.ops.object.earclip_fill(skip_errors=True)


@pytest.mark.parametrize("operator", OPERATORS, ids=["object", "mesh"])
def test_a_fill_does_not_inherit_live_or_hiding_from_the_one_before(operator):
    for asked in ({"live": True, "hide_source": True}, {}):
        source = grid()
        edit(source, faces=lambda middle: True)
        operator("EXEC_DEFAULT", True, **asked)  # with undo, Blender remembers the settings as from a menu
        assert (not source.visible_get()) == source.hide_render == bool(asked)
        assert bool(bpy.context.active_object.modifiers) == bool(asked)


def test_the_menu_hides_and_skips_unless_told_otherwise():
    settings = bpy.context.window_manager.operator_properties_last("object.earclip_fill")
    settings.property_unset("hide_source")
    settings.property_unset("skip_errors")
    set_menu_defaults(settings)
    assert (settings.hide_source, settings.skip_errors) == (True, True)
    settings.hide_source = settings.skip_errors = False
    set_menu_defaults(settings)
    assert (settings.hide_source, settings.skip_errors) == (False, False)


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
    assert {"REGISTER", "UNDO"} <= operator.bl_options


def test_cap_in_place_has_its_own_title_and_caps_as_the_fill_does():
    bpy.ops.mesh.primitive_cylinder_add(end_fill_type="NOTHING", enter_editmode=True)
    assert bpy.ops.mesh.earclip_cap(faces="NGONS", thickness=1) == {"FINISHED"}
    assert len(bmesh.from_edit_mesh(bpy.context.object.data).faces) == 32 + 2
    assert bpy.ops.mesh.earclip_cap.get_rna_type().name == "Earclip Cap in Place"
