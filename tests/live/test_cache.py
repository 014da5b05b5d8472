"""Rebuilds that reuse earlier results, which must give what a fresh fill gives."""

import bpy
import numpy as np
import pytest

from addon import api
from addon.core.model.wording import Wording, worded
from addon.live import keeping_results, writing
from addon.live.cache import CACHE
from addon.scene.attributes import column
from addon.scene.properties import option_values
from tests.core.meshes import SQUARE, fill, in_space, outline
from tests.live.scenes import curve, key, reopen, set_up_render
from tests.scenes import text_object

TITLE = {"live": True, "thickness": 0.15, "bevel": 0.02}


def title(body="Hello", **options):
    text = text_object(body)
    text.data.resolution_u = 4
    (result,) = api.fill([text], **TITLE | options)
    bpy.context.view_layer.update()
    return text, result


def assert_as_fresh(result):
    bpy.context.view_layer.update()
    (fresh,) = api.fill([result.earclip.source.object], **option_values(result.earclip))
    for items, name, dtype, width, tolerance in (
        (lambda mesh: mesh.loops, "vertex_index", np.int32, 1, 0),
        (lambda mesh: mesh.edges, "use_edge_sharp", np.bool_, 1, 0),
        (lambda mesh: mesh.vertices, "co", np.float32, 3, 1e-6),
        (lambda mesh: mesh.uv_layers[0].data, "uv", np.float32, 2, 1e-5),
        (lambda mesh: mesh.corner_normals, "vector", np.float32, 3, 2e-3),
    ):
        ours, theirs = (column(items(each.data), name, dtype, width) * 1.0 for each in (result, fresh))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance, err_msg=name)
    bpy.data.objects.remove(fresh)


@pytest.fixture
def rewrites(monkeypatch):
    """The name of each object whose faces are written anew."""
    names, write = [], writing._write_anew

    def noting(recipe, fill):
        names.append(recipe.obj.name)
        write(recipe, fill)

    monkeypatch.setattr(writing, "_write_anew", noting)
    return names


@pytest.mark.parametrize("make_source", [curve, lambda: text_object("Hi")])
@pytest.mark.parametrize("options", [{}, {"thickness": 0.1, "bevel": 0.01}])
def test_a_new_live_fill_is_not_filled_again(batches, make_source, options):
    (result,) = api.fill([make_source()], live=True, **options)
    assert_as_fresh(result)
    assert batches == []


@pytest.mark.parametrize("align", ["LEFT", "CENTER"])
def test_a_retyped_title_is_what_a_fresh_fill_gives(align):
    text, result = title()
    text.data.align_x = align
    for body in ("Hello,", "aHello,", "aHel\nlo", "Hello"):
        text.data.body = body
        assert_as_fresh(result)


@pytest.mark.parametrize(
    "options", [{}, {"both_sides": True, "flip_normals": True}, {"bevel_profile": "STEP", "uv": "WORLD"}]
)
def test_a_dragged_title_is_what_a_fresh_fill_gives(options):
    _, result = title(**options)
    for name, value in [("thickness", 0.3), ("bevel", 0.01), ("thickness", 9), ("thickness", 0.021)]:
        setattr(result.earclip, name, value)
        assert_as_fresh(result)


def test_a_new_thickness_keeps_the_faces_and_the_work_on_them(rewrites):
    _, result = title()
    result.vertex_groups.new(name="Painted").add([3], 0.5, "REPLACE")
    for thickness in (0.2, 0.25, 0.3):
        result.earclip.thickness = thickness
        assert_as_fresh(result)
    assert len(rewrites) == 1  # which finds the work
    painted = [(each.index, group.weight) for each in result.data.vertices for group in each.groups]
    assert painted == [(3, 0.5)]


def test_nothing_is_stale_after_undo():
    text, result = title()
    names = text.name, result.name
    bpy.ops.ed.undo_push(message="Title")
    result.earclip.thickness, text.data.body = 0.3, "Other"
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message="Retype")
    bpy.ops.ed.undo()
    text, result = (bpy.data.objects[name] for name in names)
    assert text.data.body == "Hello"
    result.earclip.thickness = 0.31
    assert_as_fresh(result)


def test_nothing_is_stale_after_a_reload(tmp_path):
    name = title()[1].name
    reopen(tmp_path)
    assert CACHE.size == 0
    bpy.data.objects[name].earclip.thickness = 0.2
    assert_as_fresh(bpy.data.objects[name])


def test_nothing_is_stale_after_a_render_at_another_resolution(tmp_path):
    text, result = title()
    text.data.render_resolution_u = 2
    key(result.earclip, "thickness", {1: 0.15, 2: 0.3})
    set_up_render(tmp_path).frame_end = 2
    bpy.ops.render.render(animation=True)
    bpy.context.scene.frame_set(2)
    assert_as_fresh(result)


def test_what_is_kept_stays_within_its_limit(monkeypatch):
    monkeypatch.setattr(CACHE, "limit", 2_000_000)
    _, result = title()
    sizes = []
    for step in range(12):
        result.earclip.bevel = 0.01 + step / 1000
        bpy.context.view_layer.update()
        sizes.append(CACHE.size)
    assert CACHE.limit / 2 < max(sizes) <= CACHE.limit
    assert_as_fresh(result)


def test_a_cached_warning_follows_the_unit():
    shape = outline([in_space(SQUARE), in_space(SQUARE), in_space(SQUARE + 2)])  # two rings cancel
    for unit in (" m", " mm"):
        with worded(Wording(unit=unit)), keeping_results():
            assert f"){unit}" in fill(shape).warnings[0]
