"""Files that version 1.1 wrote, and the digest by which a file knows that its meshes are current."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from addon import api
from addon.core.model.combine import COMBINE
from addon.core.model.options import OPTION_SPECS, Options
from addon.core.model.outline import Outline
from addon.core.model.split import SPLIT
from addon.live.digest import recipe_digest
from addon.live.settings import FORMAT_VERSION, is_live
from addon.scene.attributes import attribute, column
from addon.scene.properties import option_values
from tests.live.scenes import area, reopen
from tests.live.test_work import change, contents, materials, uvs
from tests.scene.test_shading import mirror, share_lit_wrongly
from tests.scenes import area_by_material, positions

FOLDER = Path(__file__).with_name("format_2")


def open_file(name):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / name))
    bpy.context.view_layer.update()
    return bpy.data.objects


def test_the_bytes_of_the_digest_are_frozen():
    outline = Outline(np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], np.float32), np.array([0, 3]))
    assert recipe_digest(None, Options()) == "c05b2a5434a02c1c62983415df4ce5132a5a77a4"
    assert (
        recipe_digest(outline, Options(thickness=0.5, bevel=0.25, offset=1))
        == "643413102d1697836593d23e89163f69c00a1280"
    )


def test_opening_rebuilds_nothing(rebuilds):
    live = [obj for obj in open_file("used.blend") if is_live(obj)]
    assert [(obj.earclip.version, obj.earclip.problem) for obj in live] == [(FORMAT_VERSION, "")] * 8
    assert rebuilds == []


def test_every_setting_keeps_its_meaning_and_the_new_ones_change_nothing(rebuilds):
    live = [obj for obj in open_file("settings.blend") if is_live(obj)]
    assert (len(live), rebuilds) == (9, [])
    for obj in live:
        settings, options = obj.earclip, obj["options"].to_dict()
        wanted = {spec.name: spec.default for spec in (*OPTION_SPECS, COMBINE, SPLIT)} | options
        assert {name: getattr(settings, name) for name in wanted} == wanted
        assert (settings.kind, settings.carries, settings.onto) == ("FILL", False, None)
        change(obj, thickness=1)
        sources = [link.object for link in (settings.source, *settings.operands)]
        (fresh,) = api.fill(sources, **options | {"thickness": 1})
        assert contents(obj) == contents(fresh)


def test_a_title_that_was_built_whole_has_nothing_taken_for_work():
    objects = open_file(
        f"title_{bpy.app.version[0]}.blend"
    )  # each Blender draws its curves a little differently
    change(title := objects["Title"], thickness=0.25)
    (fresh,) = api.fill([objects["Text"]], **option_values(title.earclip))
    assert contents(title) == contents(fresh)


def assert_painted(obj):
    assert obj.vertex_groups["Pin"].weight(0) == 0.5
    assert obj.data.color_attributes["Dirt"].data[0].color[:] == (1, 0, 0, 1)
    assert uvs(obj)[0].tolist() == [7, 7]
    assert materials(obj) == ["Patch"] + ["Paint"] * 11


@pytest.mark.parametrize("saved_again", [False, True])
def test_work_is_kept_and_the_rest_is_made_anew(saved_again, tmp_path):
    open_file("used.blend")
    if saved_again:
        reopen(tmp_path)
    objects = bpy.data.objects
    painted, plain, chart = objects["Painted"], objects["Plain"], objects["Empty"]
    painted.earclip.thickness = plain.earclip.thickness = 1
    for axis in chart.earclip.axes:
        axis.value = 1
    assert area(painted) == area(plain) == 16
    assert_painted(painted)
    (fresh,) = api.fill([objects["Plain Source"]], thickness=1, uv="WORLD", keep_lines=True, crease=True)
    assert np.array_equal(uvs(plain), uvs(fresh))
    assert not plain.data.earclip.work
    assert {face.use_smooth for face in chart.data.polygons} == {True}


def test_slots_keep_their_meaning():
    objects = open_file("used.blend")
    union, sign = objects["Union"], objects["Sign"]
    union.earclip.operands.remove(0)
    union.update_tag()
    sign.earclip.bevel = 0
    bpy.context.view_layer.update()
    assert area_by_material(union) == {"Red": 4, "Blue": 4}
    assert area_by_material(sign) == {"Front": 4, "Wall": 4, "Back": 4}


@pytest.mark.parametrize("how", ["append", "link", "override"])
def test_a_librarys_object_is_migrated(how):
    if how == "override":
        painted = open_file("shot.blend")["Painted", None]
    else:
        with bpy.data.libraries.load(str(FOLDER / "used.blend"), link=how == "link") as (_, wanted):
            wanted.objects = ["Painted"]
        bpy.context.scene.collection.objects.link(painted := wanted.objects[0])
    assert area(painted) == 12
    for thickness in (1, 2):
        painted.earclip.thickness = thickness
        assert area(painted) == 8 + 8 * thickness
        assert_painted(painted)


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="only Blender 5 opens the file")
def test_normals_that_were_fixed_in_space_come_to_follow_the_surface():
    obj = open_file("fixed_normals.blend")["Bevelled"]
    mirror(obj)
    assert share_lit_wrongly(obj) == 0
    obj.earclip.thickness = 1
    assert share_lit_wrongly(obj) == 0
    assert positions(obj.data)[:, 2].max() == 1
    assert (obj.data.attributes["custom_normal"].data_type, obj.data.earclip.work) == ("INT16_2D", b"")


def test_work_is_told_from_the_rest_on_a_bevel_that_is_now_laid_out_differently():
    objects = open_file("bevels.blend")
    untouched, marked = objects["Untouched"], objects["Marked"]
    count = len(marked.data.vertices)
    for obj in (untouched, marked):
        change(obj, thickness=1)
    options = {"thickness": 1, "bevel": 0.1, "max_edge": 0.4, "faces": "QUADS", "crease": True}
    (fresh,) = api.fill([objects["Untouched Source"]], **options)
    assert len(fresh.data.vertices) != count
    assert contents(untouched) == contents(fresh)
    mesh = marked.data
    in_front = np.array([face.normal.z > 0.9999 for face in mesh.polygons for _ in face.vertices])
    assert uvs(marked)[in_front] == pytest.approx(uvs(fresh)[in_front] + (5, 0), abs=1e-3)
    behind = (positions(mesh)[column(mesh.edges, "vertices", np.int32, 2), 2] == 0).all(axis=1)
    weighted = attribute(mesh, "bevel_weight_edge", len(behind), 0.0) == 0.5
    seams, own_seams = (column(obj.data.edges, "use_seam", np.bool_) for obj in (marked, fresh))
    assert np.array_equal(seams, own_seams | weighted)
    assert (weighted & ~own_seams).sum() > behind.sum() / 4 and not weighted[~behind].any()


def test_lock_interface_goes_off_with_the_last_live_mesh():
    for obj in list(filter(is_live, open_file("used.blend"))):
        assert bpy.context.scene.render.use_lock_interface
        bpy.data.objects.remove(obj)
        bpy.context.view_layer.update()
    assert not bpy.context.scene.render.use_lock_interface
