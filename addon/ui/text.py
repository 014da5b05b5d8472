"""A live, bevelled title in one click, and the rows with which a panel retypes it."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import StringProperty

from ..core.model.option_specs import Job
from ..core.model.options import OPTION_SPECS
from ..core.model.split import AS_OBJECTS, SPLIT, Split
from ..filling import plan_fill
from ..live.carrying import OWNED, carry
from ..live.create import active_collection
from ..presets.bundled import BUNDLED
from ..scene.objects import remove_objects
from ..scene.properties import option_properties, options_of, spec_property
from .base import BaseOperator, show_results
from .options import draw_options

_NAME = "Title"
_LOOK = BUNDLED["Bevelled Title"].values


def draw_text(layout: Any, text: Any) -> None:
    """Draws what a text object's data says, its font, and how its lines are set."""
    column = layout.column()
    column.use_property_split = False
    row = column.row()
    row.enabled = not text.is_editmode  # leaving Edit Mode would overwrite it
    row.prop(text, "body", text="", icon="OUTLINER_OB_FONT")
    column.template_ID(text, "font", open="font.open", unlink="font.unlink")
    header, body = layout.panel("EARCLIP_TEXT", default_closed=True)
    header.label(text="Size and Spacing")
    for name in ("size", "align_x", "space_character", "space_line") if body else ():
        body.prop(text, name)


def _font_names(_operator: Any, _context: Any, _typed: str) -> list[str]:
    return [font.name for font in bpy.data.fonts]


class OBJECT_OT_earclip_text_add(BaseOperator):
    """Add a solid, bevelled title that you can retype"""

    bl_idname = "object.earclip_text_add"
    bl_label = "Add Earclip Text"
    __annotations__ = {
        "text": StringProperty(
            name="Text", description="What the title says", default=_NAME, options={"SKIP_SAVE"}
        ),
        "font": StringProperty(
            name="Font",
            description="One of this file's fonts, or the path of a font file",
            search=_font_names,
            options={"SKIP_SAVE"},
        ),
        "split": spec_property(SPLIT, options={"SKIP_SAVE"}),
        "as_objects": spec_property(AS_OBJECTS),
        **option_properties(),
        **{
            spec.name: spec_property(replace(spec, default=_LOOK[spec.name]))
            for spec in OPTION_SPECS
            if spec.name in _LOOK
        },
    }

    def invoke(self: Any, context: Any, _event: Any) -> Any:
        for spec in OPTION_SPECS:  # Blender remembers the last title's
            if not self.properties.is_property_set(spec.name):
                self.properties.property_unset(spec.name)
        return self.execute(context)

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "text")
        layout.prop(self, "font", placeholder="Blender's own")
        draw_options(layout, self, Job.OBJECT, [SPLIT, AS_OBJECTS])

    def run(self: Any, context: Any) -> None:
        options, split = options_of(self), Split(self.split, self.as_objects)
        source = _new_text(context, self.text, _font(self.font))
        try:
            (title,) = plan_fill([source], options, "NONE", True, False, split=split).create()
        except BaseException:
            remove_objects([source])
            raise
        title.name = _NAME
        if title.data:
            title.data.name = _NAME
        context.view_layer.update()
        carry(title, OWNED)
        show_results(context, [title], title)
        self.report({"INFO"}, "To change it later, open the sidebar (N) at Earclip")


def _font(name: str) -> Any:
    """Returns the font of this name or path, or None for no name."""
    if not name or name in bpy.data.fonts:
        return bpy.data.fonts.get(name)
    try:
        return bpy.data.fonts.load(name, check_existing=True)
    except RuntimeError:
        raise ValueError(f'"{name}" is neither a font of this file nor a font file') from None


def _new_text(context: Any, body: str, font: Any) -> Any:
    """Returns a text object at the 3D cursor, centred so that it turns and grows about its middle."""
    data: Any = bpy.data.curves.new(_NAME, "FONT")
    data.body, data.align_x = body, "CENTER"
    data.fill_mode = "NONE"  # faces of its own would be exported along with the title
    if font:
        data.font = font
    source = bpy.data.objects.new(f"{_NAME} Text", data)
    source.location = context.scene.cursor.location
    active_collection(context).objects.link(source)
    return source


register, unregister = bpy.utils.register_classes_factory([OBJECT_OT_earclip_text_add])  # type: ignore[misc]
