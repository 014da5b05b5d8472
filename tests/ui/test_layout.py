"""The groups of options, and the menus."""

from types import SimpleNamespace

import bpy
import pytest

import addon
from addon import api
from addon.core.model.option_specs import Group, Job
from addon.core.model.options import OPTION_SPECS
from addon.formats.table import FORMATS
from addon.ui.import_files import operator_id
from addon.ui.options import draw_options, draw_scale_note
from tests.scenes import curve_object, edit, grid, link, select, square
from tests.ui.layouts import Recorder
from tests.ui.owners import settings_of


def drawn(settings, job=Job.OBJECT, closed=()):
    layout = Recorder(closed)
    draw_options(layout, settings, job)
    return layout


GROUPS = ["Solid", "Outline", "Base", "Mesh", "UVs and Materials"]


def test_every_option_is_drawn_once():
    layout = drawn(settings_of(bevel=1))
    assert layout.words == GROUPS
    assert sorted([*layout.properties, "bevel_points"]) == sorted(
        [*(s.name for s in OPTION_SPECS if s.group is not Group.TARGET), "live", "hide_source"]
    )


def first_rows(obj):
    """What a live object's panel shows before any group is opened."""
    select(obj)
    panel = SimpleNamespace(layout=Recorder([*(group.name.title() for group in Group), "Sources"]))
    bpy.types.VIEW3D_PT_earclip_live.draw(panel, bpy.context)
    return panel.layout.properties


def test_a_fill_starts_with_few_rows_and_combines_only_several_sources():
    rows, sources = (
        ["thickness", "bevel", "roof_pitch", "inflate", "split"],
        [curve_object(square()) for _ in "ab"],
    )
    assert first_rows(*api.fill(sources[:1], live=True)) == rows
    assert first_rows(*api.fill(sources, live=True, combine="UNION")) == ["combine", *rows]


def test_a_cap_has_no_solid_group():
    assert drawn(settings_of("mesh.earclip_cap"), Job.CAP).words == ["Outline", "Mesh", "UVs and Materials"]


def test_a_closed_group_names_what_was_changed_in_it():
    layout = drawn(settings_of(faces="QUADS", max_edge=1), closed=["Mesh", "Surface"])
    assert layout.words == [*GROUPS[:-1], "Faces, Max Edge", GROUPS[-1]]
    assert "faces" not in layout.properties


@pytest.mark.parametrize(
    ("name", "idle", "in_use"),
    [
        ("join", {"offset": 0}, {"offset": -1}),
        ("join", {"bevel": 0, "offset": 0}, {"bevel": 1}),
        ("bevel_segments", {"bevel": 0}, {"bevel": 1}),
        ("part_materials", {"roof_pitch": 0}, {"roof_pitch": 30}),
        ("quality", {"max_edge": 1}, {"max_edge": 0}),
        ("min_angle", {"faces": "NGONS"}, {"faces": "QUADS"}),
    ],
)
def test_an_idle_option_is_greyed_out(name, idle, in_use):
    assert name in drawn(settings_of(**idle)).greyed
    assert name not in drawn(settings_of(**in_use)).greyed


def test_a_gap_of_zero_reads_as_automatic():
    assert [drawn(settings_of(gap=gap)).labels["gap"] for gap in (0, 1)] == ["Gap (Auto)", "Gap"]


def test_gap_is_offered_for_the_files_that_have_loose_lines():
    layouts = {each.name: drawn(settings_of(operator_id(each)), each.job) for each in FORMATS}
    assert [name for name, layout in layouts.items() if "gap" in layout.properties] == ["svg", "dxf"]
    assert [name for name, layout in layouts.items() if "gap" in layout.greyed] == ["svg"]
    assert "gap" not in drawn(settings_of("import_scene.earclip_svg", strokes="CUT"), Job.LINE_WORK).greyed


@pytest.mark.parametrize(
    ("scale", "factors"), [((1, 1, -1), []), ((2, 2, 2), ["2"]), ((0.5, 1, 1), ["0.5, 1, 1"])]
)
def test_a_scaled_source_is_pointed_out(scale, factors):
    source, layout = curve_object(square()), Recorder()
    source.scale = scale
    bpy.context.view_layer.update()
    draw_scale_note(layout, source)
    assert layout.words == [f"Lengths are scaled too, by {each}" for each in factors]


def opened(name):
    menu, layout = getattr(bpy.types, name), Recorder()
    menu.draw(SimpleNamespace(layout=layout, entries=lambda *given: menu.entries(None, *given)), bpy.context)
    return layout


def enabled_entries(name):
    layout = opened(name)
    with bpy.context.temp_override(**layout.members):
        return [text for text, operator in layout.entries.items() if operator.poll()]


def test_menu_entries_are_greyed_out_where_they_cannot_work():
    fills, source = ["Fill", "Fill with Options..."], curve_object(square())
    select(link("Null"))
    assert enabled_entries("VIEW3D_MT_earclip_object") == []
    select(link("A"), link("B"), link("C"))
    assert enabled_entries("VIEW3D_MT_earclip_object") == ["Live Polygon"]
    select(source)
    assert enabled_entries("VIEW3D_MT_earclip_object") == fills
    assert enabled_entries("VIEW3D_MT_earclip_add") == ["Text", "Radar Chart"]
    api.fill([source], live=True)
    assert enabled_entries("VIEW3D_MT_earclip_object") == [*fills, "Edit Source", "Bake Live Mesh"]
    edit(grid(), edges=lambda middle: False)
    assert enabled_entries("VIEW3D_MT_earclip_mesh") == []
    bpy.ops.mesh.select_all(action="SELECT")
    assert len(enabled_entries("VIEW3D_MT_earclip_mesh")) == 4
    assert len(enabled_entries("TOPBAR_MT_earclip_import")) == len(FORMATS)


def test_a_greyed_entry_gives_its_reason():
    in_menu = bpy.context.temp_override(**opened("VIEW3D_MT_earclip_add").members)
    with in_menu, pytest.raises(RuntimeError, match="Select 3 or more objects as controls"):
        bpy.ops.object.earclip_polygon()


def test_an_entry_that_changes_the_selection_keeps_its_redo_panel():
    """Blender shows the panel only if the operator still polls, in the context of its entry."""
    select(link("A"), link("B"), link("C"))
    menu = opened("VIEW3D_MT_earclip_object")
    with bpy.context.temp_override(**menu.members):
        assert menu.entries["Live Polygon"]() == {"FINISHED"}
        assert len(bpy.context.selected_objects) == 1
        assert menu.entries["Live Polygon"].poll()


def test_a_menu_has_one_entry_and_only_while_registered():
    def entries():
        names = (
            "VIEW3D_MT_object",
            "VIEW3D_MT_edit_mesh_faces",
            "VIEW3D_MT_mesh_add",
            "TOPBAR_MT_file_import",
        )
        draws = [getattr(bpy.types, name).draw._draw_funcs for name in names]
        return {sum(draw.__module__.startswith("addon.") for draw in each) for each in draws}

    assert entries() == {1}
    addon.unregister()
    try:
        assert entries() == {0}
    finally:
        addon.register()
