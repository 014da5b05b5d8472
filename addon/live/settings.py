"""What a .blend stores about a live object. docs/live.md states the format.

Every later release must read this, so no property is renamed or given a new meaning, and new enum
items go last.
"""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ..ui.options import option_properties
from .callbacks import changed, is_another_object, problem, relinked

FORMAT_VERSION = 1
FEWEST_CORNERS = 3
GRID_RINGS, MOST_GRID_RINGS = 4, 100
PROPERTY = "earclip"


def guide_properties(**shared: Any) -> dict[str, Any]:
    """A chart's layout, for its settings and for the operator that adds one. None can be animated."""
    shared["options"] = set()
    radius = "The distance from the centre to the rim"
    labels = "Show each axis's name as text"
    grid = "The number of rings in the grid; 0 for no grid"
    return {
        "radius": FloatProperty(
            name="Radius", description=radius, default=1, soft_min=0.001, subtype="DISTANCE", **shared
        ),
        "show_labels": BoolProperty(name="Labels", description=labels, default=True, **shared),
        "grid": IntProperty(
            name="Grid", description=grid, default=GRID_RINGS, min=0, max=MOST_GRID_RINGS, **shared
        ),
    }


class EarclipLink(PropertyGroup):
    """An object that is followed. The built-in `name` keeps its name, for when it is gone."""

    __annotations__ = {
        "object": PointerProperty(
            type=Object,
            name="Object",
            description="The object to follow",
            poll=is_another_object,
            update=relinked,
        ),
        "deleted": BoolProperty(options={"HIDDEN"}),
    }


class EarclipAxis(PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Label", description="The text at the end of this axis", update=changed),
        # Only a soft minimum: a hard one would hide a driver's negative value instead of reporting it.
        "value": FloatProperty(
            name="Value",
            description="How far the chart reaches along this axis",
            soft_min=0.0,
            step=1,
            update=changed,
        ),
    }


class EarclipSettings(PropertyGroup):
    """`Object.earclip`"""

    __annotations__ = {
        "version": IntProperty(description="The stored format; 0 when not live", options={"HIDDEN"}),
        "kind": EnumProperty(
            items=[("POLYGON", "Polygon", ""), ("FILL", "Fill", ""), ("RADAR", "Radar Chart", "")],
            options={"HIDDEN"},
        ),
        "problem": StringProperty(description="Why the mesh is not up to date", get=problem),
        "controls": CollectionProperty(type=EarclipLink),
        "active_control": IntProperty(name="Control", description="The chosen control", options=set()),
        "source": PointerProperty(type=EarclipLink),
        "selection": StringProperty(options={"HIDDEN"}),
        "axes": CollectionProperty(type=EarclipAxis),
        "maximum": FloatProperty(
            name="Maximum",
            description="The value that reaches the rim",
            default=1.0,
            soft_min=0.001,
            update=changed,
        ),
        **guide_properties(update=changed),
        "label_objects": CollectionProperty(type=EarclipLink),
        "grid_object": PointerProperty(type=Object),
        "guide_layout": StringProperty(options={"HIDDEN"}),
        **option_properties(changed),
    }


class EarclipBuild(PropertyGroup):
    """`Mesh.earclip`: notes on the last rebuild. On the mesh, undo and reload keep them true of it."""

    __annotations__ = {
        "digest": StringProperty(),
        "warning": StringProperty(),
        "first_side": FloatVectorProperty(),
        "last_side": FloatVectorProperty(),
        "first_roundness": FloatProperty(),
    }


_CLASSES = (EarclipLink, EarclipAxis, EarclipSettings, EarclipBuild)


def is_live(obj: Any) -> bool:
    # Asked first, because reading the group would add it to the object.
    return bool(obj.type == "MESH" and obj.is_property_set(PROPERTY) and obj.earclip.version > 0)


def links_of(settings: Any) -> list[Any]:
    """The links to the objects that a live object follows."""
    kind = settings.kind
    return [settings.source] if kind == "FILL" else list(settings.controls) if kind == "POLYGON" else []


def erase(block: Any) -> None:
    """Take the settings off an object, or the notes off a mesh."""
    block.property_unset(PROPERTY)
    block.pop(PROPERTY, None)  # Blender 5 gives an older file a second copy, as a custom property


def is_registered() -> bool:
    return bool(EarclipSettings.is_registered)  # type: ignore[attr-defined]


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    setattr(Object, PROPERTY, PointerProperty(type=EarclipSettings))
    setattr(bpy.types.Mesh, PROPERTY, PointerProperty(type=EarclipBuild))


def unregister() -> None:
    delattr(bpy.types.Mesh, PROPERTY)
    delattr(Object, PROPERTY)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
