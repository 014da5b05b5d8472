"""Add > Mesh > Earclip > Text."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from pytest import approx

from addon import api
from addon.live.pieces.records import objects_of
from addon.scene.selection import selection_model
from tests.live.test_interface import drawn
from tests.scenes import datablocks, positions, select, solid_volume, text_object
from tests.targets import in_world, tube

MONO = str(next(Path(bpy.utils.system_resource("DATAFILES"), "fonts").glob("DejaVuSansMono*")))


def fresh(body, font=None):
    """The volume of an ordinary fill of this text, with the title's look."""
    source = text_object(body)
    source.data.font = font or source.data.font
    return solid_volume(api.fill([source], thickness=0.15, bevel=0.025)[0])


def test_one_click_gives_a_live_bevelled_title_at_the_cursor():
    bpy.context.scene.cursor.location = (1, 2, 3)
    assert bpy.ops.object.earclip_text_add() == {"FINISHED"}
    title = bpy.context.object
    assert bpy.context.selected_objects == bpy.context.visible_objects == [title]
    assert (title.name, title.location[:], title.earclip.source.object.hide_render) == (
        "Title",
        (1, 2, 3),
        True,
    )
    assert abs(np.mean([positions(title.data)[:, 0].min(), positions(title.data)[:, 0].max()])) < 0.05
    assert solid_volume(title) == approx(fresh("Title"), rel=1e-4)


def test_the_panel_starts_with_its_text_which_retypes_it():
    bpy.ops.object.earclip_text_add(text="I")
    title = bpy.context.object
    assert drawn(title).properties[0] == "body"
    text = title.earclip.source.object.data
    text.body, text.font = "Hi", bpy.data.fonts.load(MONO)
    bpy.context.view_layer.update()
    assert solid_volume(title) == approx(fresh("Hi", text.font), rel=1e-4)


def test_a_font_is_given_by_path_or_by_name():
    bpy.ops.object.earclip_text_add(text="I", font=MONO)
    font = bpy.context.object.earclip.source.object.data.font
    bpy.ops.object.earclip_text_add(text="I", font=font.name)
    assert solid_volume(bpy.context.object) == approx(fresh("I", font), rel=1e-4) != fresh("I")


@pytest.mark.parametrize(
    ("arguments", "cause"), [({"font": "Nonesuch"}, "Nonesuch"), ({"bevel": -1}, "bevel must be")]
)
def test_a_refused_title_leaves_nothing(arguments, cause):
    before = datablocks()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.object.earclip_text_add(**arguments)
    assert datablocks() == before


def test_a_title_may_start_empty():
    bpy.ops.object.earclip_text_add(text="")
    title = bpy.context.object
    title.earclip.source.object.data.body = "I"
    bpy.context.view_layer.update()
    assert solid_volume(title) == approx(fresh("I"), rel=1e-4)


def test_a_title_that_is_out_of_the_scene_for_a_while_keeps_its_text_hidden():
    bpy.ops.object.earclip_text_add()
    title, objects = bpy.context.object, bpy.context.collection.objects
    for step in (objects.unlink, objects.link):
        step(title)
        bpy.context.view_layer.update()
    assert bpy.context.visible_objects == [title] and title.earclip.source.object.hide_render


def test_deleting_a_title_takes_its_text_along():
    bpy.ops.object.earclip_text_add(text="I")
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert not bpy.data.objects and not bpy.data.curves


@pytest.mark.parametrize("later", [False, True])
def test_a_title_of_letters_moves_as_one_and_each_letter_leads_to_its_settings(later):
    bpy.ops.object.earclip_text_add(text="Hi", split="NONE" if later else "LETTER")
    title = bpy.context.object
    title.earclip.split = "LETTER"
    bpy.ops.transform.translate(value=(0, 2, 0))
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    bpy.context.view_layer.update()
    copy.earclip.source.object.data.body = "A"
    bpy.context.view_layer.update()
    assert [each.name for each in objects_of(title)] == ["Title 01 H", "Title 02 i"]
    assert [each.matrix_world.translation.y for each in objects_of(copy)] == [2]
    layout = drawn(objects_of(title)[1])
    assert (layout.entries.keys() > {"Select Title"}, layout.properties) == (True, drawn(title).properties)


def test_its_text_adds_no_faces_to_an_export():
    bpy.ops.object.earclip_text_add(text="I")
    text = bpy.context.object.earclip.source.object
    assert not text.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().polygons


def standing_title(**options):
    bpy.ops.object.earclip_text_add(text="II", **options)
    title = bpy.context.object
    title.location, title.rotation_euler = (0, -3, 0), (np.pi / 2, 0, 0)
    return title


@pytest.mark.parametrize("active", [0, 1])
@pytest.mark.parametrize("split", ["NONE", "LETTER"])
def test_put_on_surface_takes_the_title_itself(active, split):
    title = standing_title(split=split)
    select(title, tube(), active=active)
    bpy.ops.object.earclip_wrap(thickness=0.25)
    assert (bpy.context.selected_objects, title.earclip.bevel) == ([title], approx(0.025))
    radii = np.hypot(*np.concatenate([in_world(each) for each in objects_of(title) or [title]])[:, :2].T)
    assert (radii.min(), radii.max()) == approx((2, 2.25), abs=0.03)


@pytest.mark.parametrize("count", [1, 5])
def test_put_on_surface_takes_letters_for_their_title(count):
    title = standing_title(split="LETTER")
    select(mug := tube(), *objects_of(title)[:count], active=1)
    bpy.ops.object.earclip_wrap()
    assert (title.earclip.onto, title.earclip.problem) == (mug, "")


def test_a_title_that_misses_its_target_stays_as_it_was():
    (title := standing_title()).location.x = 50
    select(title, tube())
    with pytest.raises(RuntimeError, match=r'"Title".*Target'):
        bpy.ops.object.earclip_wrap(wrap="PROJECT", thickness=1)
    assert (title.earclip.onto, title.earclip.wrap, title.earclip.problem) == (None, "UNFOLD", "")
    assert solid_volume(title) == approx(fresh("II"), rel=1e-4)


def test_a_selected_title_is_printed_with_its_letters(tmp_path):
    bpy.ops.object.earclip_text_add(text="II", split="LETTER")
    objects_of(bpy.context.object)[0].hide_set(True)
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a.3mf"))
    assert len(selection_model(bpy.context.evaluated_depsgraph_get()).objects) == 1
