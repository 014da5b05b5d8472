"""The properties of an operator, as the menu of presets gets them from its panel."""

import bpy


def settings_of(operator="object.earclip_fill", **values):
    settings = bpy.context.window_manager.operator_properties_last(operator)
    for name in settings.bl_rna.properties.keys()[1:]:  # Blender remembers them from other tests
        settings.property_unset(name)
    for name, value in values.items():
        setattr(settings, name, value)
    return settings


def pick(name, owner):
    with bpy.context.temp_override(earclip_owner=owner):
        bpy.ops.wm.earclip_preset_apply(name=name)
