"""A live import is what an ordinary one with its options would be, however it came by them."""

import math
from collections import ChainMap, Counter
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import shapely
from pytest import approx

from addon.formats.table import FORMATS
from addon.live.imports import create
from addon.live.imports.sharing import SPECS
from addon.live.settings import is_live
from addon.ui.import_panel import draw_import
from tests.live.imports.files import (
    BLUE,
    FADE,
    RED,
    assert_same,
    faces,
    imported,
    logo,
    parts,
    photo,
    plan,
    sprite,
    svg,
    town,
)
from tests.live.scenes import assert_picture, key, set_up_render
from tests.live.test_work import change, materials, update
from tests.scenes import datablocks, select
from tests.targets import in_world, tube, world_volume
from tests.ui.layouts import Recorder
from tests.ui.owners import settings_of

SOLID = {"thickness": 0.05, "bevel": 0.01}
CASES = [
    (logo, SOLID | {"mirror": True, "size": 3, "origin": "KEEP"}),
    (logo, {"parts": "COLOR", "step": 0.02, "base": 0.05, "base_margin": 0.1}),
    (logo, {"parts": "SHAPE", "inflate": 0.5}),
    (logo, SOLID | {"part_materials": True, "base": 0.1}),
    (logo, {"colors": 2, "cut_color": "blue"}),
    (plan, SOLID | {"parts": "LAYER", "keep_size": False}),
    (plan, {"skip_layer": "Doors", "stroke": 0.01}),
    (town, {"parts": "SHAPE", "height_from": "height"}),
    (sprite, {"max_points": 12}),
    (sprite, SOLID | {"base": 0.1}),
    (photo, SOLID | {"part_materials": True}),
    (photo, SOLID | {"colors": 2, "parts": "COLOR", "step": 0.02, "base": 0.1}),
]


@pytest.mark.parametrize(("make", "options"), CASES)
def test_options_give_what_they_give_an_ordinary_import(make, options, tmp_path):
    path = make(tmp_path)
    ordinary, plain = imported(path, live=False, **options), imported(path, live=False)
    assert_same(imported(path, **options), ordinary)
    (obj,) = imported(path)
    path.unlink()
    before = {name: getattr(obj.earclip, name) for name in options}
    change(obj, **options)
    assert_same(parts(obj), ordinary)
    change(obj, **before)
    assert_same(parts(obj), plain)
    assert len(obj.material_slots) == len(plain[0].material_slots) or "part_materials" in options


def test_a_script_gets_an_ordinary_mesh(tmp_path):
    bpy.ops.import_scene.earclip_svg(filepath=str(logo(tmp_path)))
    assert not is_live(bpy.context.object) and not bpy.data.texts


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
@pytest.mark.parametrize("chosen", [{}, {"live": False}])
def test_the_menu_gives_a_live_one_unless_that_is_unticked(format, chosen):
    settings = settings_of(f"import_scene.earclip_{format.name}", **chosen)
    # Blender invokes no operator without a window, so this stands for one up to its dialog.
    operator = SimpleNamespace(properties=settings, format=format, base=0, onto="", has_target=False)
    operator.invoke_popup = lambda _: settings.live
    invoke = getattr(bpy.types, f"IMPORT_SCENE_OT_earclip_{format.name}").invoke
    assert invoke(operator, bpy.context, None) == (not chosen)


@pytest.mark.parametrize(
    ("make", "edits"),
    [
        (plan, [{"size": 5}]),
        (town, [{"size": 5}, {"input_unit": "FT"}]),
        (logo, [{"input_unit": "CM"}]),
        (logo, [{"size": 5, "keep_size": True}]),
    ],
)
def test_a_size_or_a_unit_counts_as_it_does_in_the_importer(make, edits, tmp_path):
    obj, *_ = imported(path := make(tmp_path), parts="SHAPE")
    for edit in edits:
        change(obj, **edit)
    assert_same(parts(), imported(path, live=False, parts="SHAPE", **ChainMap(*edits)))


def test_a_warning_is_printed_once_for_all_parts(tmp_path, capfd):
    obj, _ = imported(svg(tmp_path, RED, BLUE), parts="SHAPE", thickness=0.1)
    change(obj, bevel=1e-9)
    assert capfd.readouterr().err.count("the bevel is left out") == 1


def test_a_picture_that_is_merged_later_shows_on_its_walls(tmp_path):
    options = {"onto": tube().name, "size": 2, "thickness": 0.05, "part_materials": True}
    (obj,) = imported(path := photo(tmp_path), hide_target=False, **options)
    change(obj, relief="ENGRAVE")
    (ordinary,) = imported(path, live=False, relief="ENGRAVE", **options)
    assert Counter(face[1] for face in faces(obj)) == Counter(face[1] for face in faces(ordinary))


def test_names_properties_and_slots_are_those_of_an_ordinary_import(tmp_path):
    def described(**live):
        bpy.ops.wm.read_homefile(use_empty=True)
        objects = imported(town(tmp_path), parts="SHAPE", **live) + imported(
            logo(tmp_path), parts="COLOR", **live
        )
        return [(obj.name, obj.data.name, obj.get("height"), obj.material_slots.keys()) for obj in objects]

    assert described() == described(live=False)


def test_a_setting_of_any_part_is_that_of_all(tmp_path):
    red, blue = imported(svg(tmp_path, RED, BLUE), parts="COLOR")
    blue.hide_viewport = True
    change(red, thickness=0.5)
    blue.hide_viewport = False
    update()
    assert (blue.earclip.thickness, blue.dimensions.z) == (0.5, 0.5)
    change(blue, thickness=0.25)
    assert red.dimensions.z == 0.25


def test_keys_on_one_part_animate_all(tmp_path):
    red, blue = imported(svg(tmp_path, RED, BLUE), parts="COLOR")
    key(red.earclip, "thickness", {1: 0.0, 3: 0.5})
    for frame, height in ((1, 0), (3, 0.5), (2, 0.25)):
        bpy.context.scene.frame_set(frame)
        assert [in_world(obj)[:, 2].max() for obj in (red, blue)] == approx([height] * 2)


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_paint_that_comes_back_has_its_slot_again(is_keyed, tmp_path):
    (obj,) = imported(svg(tmp_path, RED.replace('"2"', '"2.9"'), FADE))
    obj.data.materials[1] = bpy.data.materials.new("Gold")
    counts, before, slots = {1: 0, 2: 1, 3: 2}, materials(obj), []
    if is_keyed:
        key(obj.earclip, "colors", counts)
    for frame in (2, 3, 1) * 3:
        bpy.context.scene.frame_set(frame)
        change(obj, colors=counts[frame])
        slots.append(len(obj.material_slots))
        assert frame > 1 or materials(obj) == before
    assert slots[3:6] == slots[6:]


def test_a_bad_value_keeps_the_last_mesh(tmp_path):
    (obj,) = imported(logo(tmp_path))
    before = in_world(obj)
    obj.earclip.cut_color = "no such colour"
    assert np.array_equal(in_world(obj), before) and "no such colour" in obj.earclip.problem
    change(obj, cut_color="")


def test_a_bad_file_leaves_nothing(tmp_path):
    before = datablocks()
    with pytest.raises(RuntimeError, match=r"logo\.svg.*nothing to fill"):
        imported(svg(tmp_path))
    assert datablocks() == before and not bpy.data.texts


def test_too_many_parts_come_in_as_ordinary_meshes(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(create, "MOST_PARTS", 2)
    assert [is_live(obj) for obj in imported(town(tmp_path), parts="SHAPE")] == [False] * 3
    assert "it is not live" in capfd.readouterr().out


def test_maps_stay_lined_up(tmp_path):
    (first,), (second,) = imported(town(tmp_path)), imported(town(tmp_path, east=200))
    before = in_world(second)
    assert before[:, 0].min() - in_world(first)[:, 0].min() == approx(200, abs=0.1)
    bpy.data.objects.remove(first)
    bpy.context.scene.unit_settings.scale_length = 0.001
    change(second, where="name")
    assert np.array_equal(in_world(second), before)


def test_a_later_map_lines_up_with_a_new_map_origin(tmp_path):
    (first,) = imported(town(tmp_path))
    origin = first["earclip_origin"]
    change(first, map_origin=f"{origin['longitude'] + 0.01},{origin['latitude']}")
    (second,) = imported(town(tmp_path, east=200))
    assert in_world(second)[:, 0].min() - in_world(first)[:, 0].min() == approx(200, abs=0.1)


@pytest.mark.parametrize("onto", [{}, {"onto": "Target", "thickness": 0.05, "relief": "ENGRAVE"}])
def test_several_files_lie_where_ordinary_ones_do(onto, tmp_path):
    tube()
    files = [
        {"name": svg(tmp_path, shape, name=name).name} for shape, name in ((RED, "a.svg"), (BLUE, "b.svg"))
    ]
    ordinary, live = (
        imported(tmp_path / "a.svg", directory=str(tmp_path), files=files, live=live, **onto)
        for live in (False, True)
    )
    if onto:
        assert [*map(world_volume, live)] == approx([*map(world_volume, ordinary)])
        assert [obj for obj in parts() if obj.visible_get()] == live
    else:
        assert_same(live, ordinary)


@pytest.mark.parametrize("how", ["rotation", "mirror", "origin"])
def test_applying_the_transform_leaves_it_in_place_and_live(how, tmp_path):
    (obj,) = imported(logo(tmp_path), thickness=0.1)
    obj.location, obj.rotation_euler, obj.scale = (
        (1, 2, 3),
        (math.pi / 2, 0, 0),
        (-2 if how == "mirror" else 2, 2, 2),
    )
    before, volume = in_world(obj), world_volume(obj)
    if how == "origin":
        bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    else:
        bpy.ops.object.transform_apply()
    assert in_world(obj) == approx(before, abs=1e-5)
    change(obj, thickness=0.2)
    assert world_volume(obj) == approx(2 * volume)
    assert np.ptp(in_world(obj)[:, 1]) == approx(0.4)


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
def test_on_a_target(relief, tmp_path):
    target, path = tube(), svg(tmp_path, RED, BLUE)
    target.location, target.rotation_euler, target.scale = (1, 2, 3), (0.3, 0, 0), (1.5, 1.5, 1.5)
    options = {"onto": "Target", "wrap": "AROUND", "size": 2, "thickness": 0.05}
    ordinary = imported(path, live=False, relief=relief, hide_target=False, **options)
    (obj,) = imported(path, relief=relief, **options)
    assert_same([obj], ordinary)
    assert target.visible_get() == (relief == "EMBOSS")
    other = "INLAY" if relief == "EMBOSS" else "EMBOSS"
    change(obj, relief=other)
    update()
    assert target.visible_get() == (other == "EMBOSS")
    (ordinary,) = imported(path, live=False, relief=other, **options)
    assert world_volume(obj) == approx(world_volume(ordinary), rel=1e-4)
    assert in_world(obj).max(axis=0) == approx(in_world(ordinary).max(axis=0), abs=1e-4)


def test_an_engraved_target_moves_as_one_and_the_drawing_slides_on_it(tmp_path):
    target = tube()
    (obj,) = imported(svg(tmp_path, RED), onto="Target", size=1, thickness=0.1, relief="ENGRAVE")

    def floor():
        points = in_world(obj) - obj.matrix_world.translation
        return points[np.hypot(*points[:, :2].T) < 1.95]

    before = floor()
    obj.location.x += 5
    assert floor() == approx(before, abs=1e-5)
    change(obj, slide=(0, 1))
    assert floor()[:, 2].max() == approx(1.5, abs=1e-3)
    select(obj)
    bpy.ops.object.delete()
    update()
    assert target.visible_get() and target.matrix_world.translation.x == approx(5)


def test_parts_merge_with_their_target_and_go_with_it_again_after(tmp_path):
    target = tube()
    obj, _ = imported(svg(tmp_path, RED, BLUE), onto="Target", size=2, thickness=0.1, parts="COLOR")
    change(obj, relief="INLAY")
    assert parts() == [obj]
    change(obj, relief="EMBOSS")
    target.location.z += 5
    assert [in_world(each)[:, 2].mean() for each in parts()] == approx([5, 5], abs=0.2)


def test_a_render_has_the_keys_of_one_part_on_all(tmp_path):
    obj, _ = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    key(obj.earclip, "size", {2: 3.0, 1: 1.0})
    set_up_render(tmp_path).frame_end = 2
    bpy.ops.render.render(animation=True)
    drawn = shapely.box(-2.5, -1, -0.5, 1) | shapely.Point(1.5, 0).buffer(1)
    for frame, size in ((1, 1), (2, 3)):
        assert_picture(
            tmp_path / f"frame000{frame}.png", shapely.transform(drawn, (size / 5 * np.ones(2)).__mul__)
        )


def test_the_drop_menu_names_earclip_and_the_panel_has_every_option(tmp_path):
    for format in FORMATS:
        operator = getattr(bpy.ops.import_scene, f"earclip_{format.name}")
        assert "Earclip" in operator.get_rna_type().name  # which the menu for a dropped file shows
    (obj,) = imported(logo(tmp_path), thickness=0.1, bevel=0.01, onto=tube().name)
    draw_import(layout := Recorder(), obj.earclip)
    offered = set(bpy.ops.import_scene.earclip_svg.get_rna_type().properties.keys()) & SPECS.keys()
    assert offered - set(layout.properties) == {"bevel_points"}
    assert {"filepath", "onto", "slide"} <= set(layout.properties) and "Reload" in layout.entries


def test_a_new_thickness_neither_parses_nor_builds_again(tmp_path, monkeypatch):
    (obj,) = imported(path := logo(tmp_path), **SOLID)
    change(obj, thickness=0.1)
    with monkeypatch.context() as patch:
        patch.delattr("addon.formats.table.Format.read")
        patch.delattr("addon.core.pipeline.objects.batch_meshes")
        change(obj, thickness=0.2)
    assert_same([obj], imported(path, live=False, **SOLID | {"thickness": 0.2}))
