"""A stand-in for `UILayout`, which only a window can make. It takes only what Blender's own would."""

from operator import attrgetter

import bpy

_LAYOUT = bpy.types.UILayout.bl_rna
_TYPES = {"BOOLEAN": (bool, int), "INT": int, "FLOAT": (int, float), "STRING": str}


def _check_value(definition, value):
    """Raises unless the value suits an RNA property or parameter."""
    if definition.type == "ENUM":
        choices = definition.enum_items.keys()  # empty where Blender lists them only at run time
        if choices and not definition.is_enum_flag and value not in choices:
            raise TypeError(f"{definition.identifier} cannot be {value!r}")
    elif value is None:
        if definition.is_never_none:
            raise TypeError(f"{definition.identifier} cannot be None")
    elif not isinstance(value, _TYPES.get(definition.type, object)):
        raise TypeError(f"{definition.identifier} must be of type {definition.type}, not {value!r}")


def _bound(function, arguments, keywords):
    """Returns a call's arguments by name. Blender takes only the required ones by position."""
    parameters = {each.identifier: each for each in function.parameters if not each.is_output}
    required = [name for name, each in parameters.items() if each.is_required]
    given = dict(zip(required, arguments, strict=False), **keywords)
    if len(given) < len(arguments) + len(keywords) or not set(required) <= set(given) <= set(parameters):
        raise TypeError(f"UILayout.{function.identifier}() does not take {arguments} and {keywords}")
    for name, value in given.items():
        _check_value(parameters[name], value)
    return given


class _Properties:
    """Holds values for the properties of an RNA type, and refuses any other."""

    def __init__(self, rna):
        vars(self)["_rna"] = rna

    def __setattr__(self, name, value):
        if name not in self._rna.properties:
            raise AttributeError(f"{self._rna.identifier} has no property {name!r}")
        _check_value(self._rna.properties[name], value)
        vars(self)[name] = value


class Recorder(_Properties):
    """Notes what is drawn in it, and raises for a name or an argument that Blender would refuse."""

    def __init__(self, closed=()):
        super().__init__(_LAYOUT)
        vars(self).update(properties=[], operators=[], words=[], labels={}, greyed=set())
        vars(self).update(entries={}, members={}, closed=closed, active=True)

    def __getattr__(self, name):
        if name not in _LAYOUT.functions:
            raise AttributeError(f"UILayout has no method {name!r}")

        def call(*arguments, **keywords):
            given = _bound(_LAYOUT.functions[name], arguments, keywords)
            if record := getattr(Recorder, f"_{name}", None):
                return record(self, **given)
            return self if any(each.is_output for each in _LAYOUT.functions[name].parameters) else None

        return call

    def _panel(self, idname, **_):
        return self, None if idname.rpartition("_")[2].title() in self.closed else self

    def _prop(self, data, property, text=None, **_):
        assert property in data.bl_rna.properties
        self.properties.append(property)
        self.labels[property] = text or data.bl_rna.properties[property].name
        if not self.active:
            self.greyed.add(property)
        self.active = True

    def _operator(self, operator, text=None, **_):
        found = attrgetter(operator)(bpy.ops)
        self.operators.append(found.get_rna_type().name)
        self.entries[text or self.operators[-1]] = found
        return _Properties(found.get_rna_type())

    def _context_pointer_set(self, name, data):
        self.members[name] = data

    def _label(self, text="", **_):
        self.words.append(text)
