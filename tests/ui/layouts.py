"""A stand-in for `UILayout`, which only a window can make."""

from operator import attrgetter
from types import SimpleNamespace

import bpy


class Recorder:
    """Notes what is drawn in it, and raises for a property or an operator that does not exist."""

    def __init__(self, closed=()):
        self.properties, self.operators, self.words = [], [], []
        self.labels, self.greyed, self.entries, self.members = {}, set(), {}, {}
        self.closed, self.active = closed, True

    def __getattr__(self, _name):
        return lambda *_, **__: self

    def panel(self, idname, **_):
        return self, None if idname.rpartition("_")[2].title() in self.closed else self

    def prop(self, owner, name, text=None, **_):
        self.properties.append(name)
        self.labels[name] = text or owner.bl_rna.properties[name].name
        assert name in owner.bl_rna.properties
        if not self.active:
            self.greyed.add(name)
        self.active = True

    def operator(self, name, text=None, **_):
        operator = attrgetter(name)(bpy.ops)
        self.operators.append(operator.get_rna_type().name)
        self.entries[text or self.operators[-1]] = operator
        return SimpleNamespace()

    def context_pointer_set(self, name, value):
        self.members[name] = value

    def label(self, text, **_):
        self.words.append(text)
