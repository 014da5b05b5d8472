"""An operator as its redo panel has it, which only a window can make."""

from functools import partial
from operator import attrgetter

import bpy

from addon.presets import saved
from addon.presets.bundled import BUNDLED
from addon.ui.preset_values import apply_preset


class Operator:
    """Has the real properties of an operator, and the rest from its class."""

    def __init__(self, idname, **values):
        properties = bpy.context.window_manager.operator_properties_last(idname)
        for name in properties.bl_rna.properties.keys()[1:]:  # Blender remembers them from other tests
            properties.property_unset(name)
        identifier = attrgetter(idname)(bpy.ops).idname()
        vars(self).update(properties=properties, kind=bpy.types.Operator.bl_rna_get_subclass_py(identifier))
        for name, value in values.items():
            setattr(self, name, value)

    def __getattr__(self, name):
        if hasattr(self.properties, name):
            return getattr(self.properties, name)
        found = getattr(self.kind, name)
        if isinstance(found, property):
            return found.fget(self)
        return partial(found, self) if callable(found) and name != "sources" else found

    def __setattr__(self, name, value):
        setattr(self.properties, name, value)


def pick(name, owner):
    apply_preset(BUNDLED.get(name) or saved.read(saved.own_presets()[name]), owner, bpy.context)
