"""The stand-in layout refuses what Blender's would."""

import bpy
import pytest

from tests.ui.layouts import Recorder

MISTAKES = {
    "method": lambda layout: layout.colum(),
    "keyword": lambda layout: layout.row(aling=True),
    "keyword of a noted method": lambda layout: layout.label(text="a", ikon="ERROR"),
    "icon": lambda layout: layout.label(text="a", icon="EROR"),
    "type": lambda layout: layout.label(text=1),
    "keyword by position": lambda layout: layout.label("a"),
    "missing argument": lambda layout: layout.prop(bpy.context.scene),
    "property": lambda layout: setattr(layout, "activ", False),
    "operator's property": lambda layout: setattr(layout.operator("object.mode_set"), "mod", "OBJECT"),
}


@pytest.mark.parametrize("draw", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_fails(draw):
    with pytest.raises((AttributeError, TypeError)):
        draw(Recorder())


def test_the_right_spelling_is_drawn():
    layout = Recorder()
    layout.active = False
    layout.column().row(align=True).label(text="a", icon="ERROR")
    layout.prop(bpy.context.scene, "name")
    layout.operator("object.mode_set").mode = "OBJECT"
    assert (layout.words, layout.greyed) == (["a"], {"name"})
