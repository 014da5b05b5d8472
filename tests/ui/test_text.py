"""Add > Mesh > Earclip > Text."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from pytest import approx

from addon import api
from tests.live.test_interface import drawn
from tests.scenes import datablocks, positions, solid_volume, text_object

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


def test_deleting_a_title_takes_its_text_along():
    bpy.ops.object.earclip_text_add(text="I")
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert not bpy.data.objects and not bpy.data.curves
