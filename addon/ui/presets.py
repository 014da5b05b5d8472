"""The one list of presets, which heads the options wherever they are drawn.

Its `owner` is an operator's properties or the settings of a live object. The menus find it in their context.
"""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..live.settings import is_live
from ..presets import saved
from ..presets.bundled import BUNDLED
from ..presets.preset import Preset
from .outline_sizes import outline_size
from .preset_values import apply_preset, bundled_for, changed_values, true_to_size

_HIDDEN: Any = {"HIDDEN", "SKIP_SAVE"}


def draw_presets(layout: Any, owner: Any) -> None:
    """Draws the menu of presets, and the buttons that save and remove the user's own."""
    row = layout.row(align=True)
    row.context_pointer_set("earclip_owner", owner)
    row.operator_context = "INVOKE_DEFAULT"
    row.menu("EARCLIP_MT_presets")
    row.operator("wm.earclip_preset_add", text="", icon="ADD")
    row.menu("EARCLIP_MT_preset_remove", text="", icon="REMOVE")


class EARCLIP_MT_presets(bpy.types.Menu):
    """Set all the options at once, with lengths that suit the outline"""

    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        owner = context.earclip_owner
        is_stored = isinstance(owner, bpy.types.PropertyGroup)
        operator = "object.earclip_preset_apply" if is_stored else "wm.earclip_preset_apply"
        for position, names in enumerate(filter(None, (saved.own_presets(), *bundled_for(owner)))):
            if position:
                layout.separator()
            for name in names:
                layout.operator(operator, text=name, translate=False).name = name


class EARCLIP_MT_preset_remove(bpy.types.Menu):
    """Remove one of your own presets"""

    bl_label = "Remove Preset"

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for name in (names := saved.own_presets()):
            layout.operator("wm.earclip_preset_remove", text=name, translate=False, icon="X").name = name
        if not names:
            layout.label(text="You have no presets of your own")


class _PresetOperator(bpy.types.Operator):
    """Runs `run`, and turns a fault in a preset or its file into a report."""

    # An undo step would end the redo panel that the button is in.
    bl_options = {"INTERNAL"}

    def execute(self: Any, context: Any) -> Any:
        try:
            self.run(context, self.properties.name)
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def _path_of(name: str) -> Path:
    if path := saved.own_presets().get(name):
        return path
    raise ValueError(f'you have no preset "{name}"')


def _owner(context: Any) -> Any:
    """Returns the owner of the pressed button or, for a script, the active live object's settings."""
    if owner := getattr(context, "earclip_owner", None):
        return owner
    if not (context.object and is_live(context.object)):
        raise ValueError("select a live mesh first")
    return context.object.earclip


class _Apply(_PresetOperator):
    bl_label = "Apply Preset"
    bl_description = "Set all the options from this preset, with lengths that suit the outline"

    def run(self, context: Any, name: str) -> None:
        owner = _owner(context)
        if (obj := owner.id_data) and obj.library:
            raise ValueError(f'"{obj.name}" comes from a library; change it there, or make it local')
        apply_preset(BUNDLED.get(name) or saved.read(_path_of(name)), owner, context)


class WM_OT_earclip_preset_apply(_Apply):
    bl_idname = "wm.earclip_preset_apply"
    __annotations__ = {"name": StringProperty(name="Name", options=_HIDDEN)}


class OBJECT_OT_earclip_preset_apply(_Apply):
    bl_idname = "object.earclip_preset_apply"
    bl_options = {"INTERNAL", "UNDO"}
    __annotations__ = {"name": StringProperty(name="Name", options=_HIDDEN)}


class WM_OT_earclip_preset_add(_PresetOperator):
    """Save these options as a preset of your own, for every fill, import and live mesh"""

    bl_idname = "wm.earclip_preset_add"
    bl_label = "Save Preset"
    bl_property = "name"
    __annotations__ = {
        "name": StringProperty(name="Name", maxlen=64, options={"SKIP_SAVE"}),
        "scales": BoolProperty(
            name="Scale with the Outline",
            description="Make its lengths larger for a larger outline. Untick it for true lengths",
            default=True,
            options={"SKIP_SAVE"},
        ),
        "preset": StringProperty(options=_HIDDEN),  # as JSON, since the dialog has no owner in its context
    }

    def invoke(self: Any, context: Any, _event: Any) -> Any:
        self.scales = not getattr(_owner(context), "keep_size", False)
        self.preset = json.dumps(_preset_of(context))
        return context.window_manager.invoke_props_dialog(self, confirm_text="Save")

    def run(self: Any, context: Any, name: str) -> None:
        if not (name := name.strip()) or name in BUNDLED:
            raise ValueError(f'Earclip has a preset "{name}" already' if name else "a preset needs a name")
        preset = Preset(*json.loads(self.preset)) if self.preset else _preset_of(context)
        saved.save(preset if self.scales else true_to_size(preset, context), name)
        self.report({"INFO"}, f'Saved the preset "{name}"')


def _preset_of(context: Any) -> Preset:
    return Preset(changed_values(owner := _owner(context)), outline_size(owner, context))


class WM_OT_earclip_preset_remove(_PresetOperator):
    """Delete this preset's file"""

    bl_idname = "wm.earclip_preset_remove"
    bl_label = "Remove Preset"
    __annotations__ = {"name": StringProperty(name="Name", options=_HIDDEN)}

    def invoke(self: Any, context: Any, event: Any) -> Any:
        title = f'Remove the preset "{self.properties.name}"?'
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Remove")

    def run(self, _context: Any, name: str) -> None:
        _path_of(name).unlink()


_CLASSES = (
    EARCLIP_MT_presets,
    EARCLIP_MT_preset_remove,
    WM_OT_earclip_preset_apply,
    OBJECT_OT_earclip_preset_apply,
    WM_OT_earclip_preset_add,
    WM_OT_earclip_preset_remove,
)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
