"""What a .blend stores about a live object. docs/stored-format.md states the format.

Every later release must read this, so a property is renamed or given a new meaning only through
`migration.py`, and new enum items go last.
"""

from typing import Any, ClassVar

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
from bpy.types import Material, Object, PropertyGroup, Text

from ..core.model.combine import COMBINE
from ..core.model.option_specs import Group, Kind, OptionSpec
from ..core.model.split import AS_OBJECTS, SPLIT
from ..formats.settings import SETTING_SPECS
from ..scene.properties import option_properties, spec_property
from .callbacks import changed, is_another_object, may_be_target, problem, relinked, retargeted

FORMAT_VERSION = 3
FEWEST_CORNERS = 3
GRID_RINGS, MOST_GRID_RINGS = 4, 100  # quarters; with many more, the rings' lines would run together
PROPERTY = "earclip"
LOCKED = "earclip_locked"  # on a scene whose Lock Interface Earclip has switched on

SMOOTH = OptionSpec(
    name="smooth",
    kind=Kind.COUNT,
    group=Group.OUTLINE,
    default=0,
    high=1000,
    label="Smooth",
    description="Draw a curve through the controls, with this many segments between each two; 0 is off",
)


def _overridable(properties: dict[str, Any], but: tuple[str, ...] = ()) -> dict[str, Any]:
    """Returns the properties, flagged so that a library override may keep values of its own in them."""
    flagged = dict(properties)
    for name, deferred in properties.items():
        flags = {"LIBRARY_OVERRIDABLE"}
        if deferred.function is CollectionProperty:
            flags.add("NO_PROPERTY_NAME")  # names change and repeat, so items are matched by position
        if name not in but:
            flagged[name] = deferred.function(**deferred.keywords, override=flags)
    return flagged


def smooth_property(**shared: Any) -> Any:
    """Returns the Smooth property, for a polygon's settings and for the operator that makes one."""
    return IntProperty(name=SMOOTH.label, description=SMOOTH.description, soft_min=0, soft_max=64, **shared)


def guide_properties(**shared: Any) -> dict[str, Any]:
    """Returns the properties of a chart's guides, for its settings and its operator. None is animated."""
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
    """Holds an object that is followed. The built-in `name` keeps its name, for when it is gone."""

    __annotations__ = _overridable(
        {
            "object": PointerProperty(
                type=Object,
                name="Object",
                description="The object to follow",
                poll=is_another_object,
                update=relinked,
            ),
            "deleted": BoolProperty(options={"HIDDEN"}),
            "selection": StringProperty(options={"HIDDEN"}),  # of a further source: its stored loops, if any
        }
    )


class TargetLink:
    """Stands for a fill's target as a link does, although `onto` is a plain pointer for scripts to set."""

    _STORED: ClassVar = {"object": "onto", "name": "onto_name", "deleted": "onto_deleted"}

    def __init__(self, settings: Any) -> None:
        vars(self)["settings"] = settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self.settings, self._STORED[name])

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.settings, self._STORED[name], value)


class EarclipAxis(PropertyGroup):
    """Holds one axis of a radar chart."""

    __annotations__ = _overridable(
        {
            "name": StringProperty(
                name="Label", description="The text at the end of this axis", update=changed
            ),
            "value": FloatProperty(
                name="Value",
                description="How far the chart reaches along this axis",
                soft_min=0.0,
                step=1,
                update=changed,
            ),
        }
    )


class EarclipName(PropertyGroup):
    """Holds, under the built-in `name`, a UV map with its roles or a vertex group with Earclip's mark."""

    __annotations__ = {"active": BoolProperty(), "active_render": BoolProperty(), "mark": StringProperty()}


class EarclipUse(PropertyGroup):
    """Holds the `slot` of a `part` of a solid, or of a `material` at a `position` among the sources'."""

    __annotations__ = {
        "part": IntProperty(),
        "material": PointerProperty(type=Material),
        "position": IntProperty(),
        "slot": IntProperty(),
    }


class EarclipPaint(PropertyGroup):
    """Holds the material of one of a file's colours, gradients or pictures, whose key is the `name`."""

    __annotations__ = {
        "material": PointerProperty(type=Material),
        "color": StringProperty(),
        "given_name": StringProperty(),
        "box": FloatVectorProperty(size=4),
        "seen_in": StringProperty(),
        "is_shown": BoolProperty(),
    }


class EarclipNotes(PropertyGroup):
    """Holds notes on the last rebuild, as `Mesh.earclip`, where undo and reload keep them true."""

    __annotations__ = {
        "digest": StringProperty(),
        "warning": StringProperty(),
        "placement": StringProperty(),
        "is_merged": BoolProperty(),
        "first_side": FloatVectorProperty(),
        "last_side": FloatVectorProperty(),
        "first_roundness": FloatProperty(),
        "basis": FloatVectorProperty(size=(4, 4), subtype="MATRIX"),
        "centre": FloatVectorProperty(),
        "built": StringProperty(subtype="BYTE_STRING"),
        "checksums": StringProperty(),
        "work": StringProperty(subtype="BYTE_STRING"),
        "active_color": StringProperty(),
        "default_color": StringProperty(),
        "built_without_uvs": BoolProperty(),
        "slots": CollectionProperty(type=EarclipUse),
        "uses": CollectionProperty(type=EarclipUse),
        "paints": CollectionProperty(type=EarclipPaint),
        "uv_maps": CollectionProperty(type=EarclipName),
        "vertex_groups": CollectionProperty(type=EarclipName),
    }


class EarclipPiece(PropertyGroup):
    """Holds the object of a piece, and under the built-in `name` the name that Earclip last gave it."""

    __annotations__ = _overridable(
        {
            "object": PointerProperty(type=Object),
            "split": StringProperty(),
            "text": StringProperty(),
            "points": StringProperty(subtype="BYTE_STRING"),
            "point_count": IntProperty(),
            "place": FloatVectorProperty(size=(4, 4), subtype="MATRIX"),
            "home": FloatVectorProperty(size=(4, 4), subtype="MATRIX"),
            "parent_inverse": FloatVectorProperty(size=(4, 4), subtype="MATRIX"),
            "is_spare": BoolProperty(),
            "has_own_materials": BoolProperty(),
        }
    )


class EarclipBytes(PropertyGroup):
    """Holds compressed bytes and their digest, as `Text.earclip`."""

    __annotations__ = {"digest": StringProperty(), "data": StringProperty(subtype="BYTE_STRING")}


def _import_properties() -> dict[str, Any]:
    """Returns the properties that only a live import uses."""
    texts = ("import_id", "format", "own_origin", "alignment", "part", "given", "shared")
    paths = ("full_path", "blend_path")
    identity = [[float(row == column) for column in range(4)] for row in range(4)]
    relative: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
    return {
        **{name: StringProperty(options={"HIDDEN"}) for name in texts},
        **{spec.name: spec_property(spec, changed) for spec in SETTING_SPECS},
        "filepath": StringProperty(
            name="File", description="The file that Reload reads", subtype="FILE_PATH", options=relative
        ),
        # glTF leaves out a group that holds bytes, so no export of custom properties gives away a path.
        **{name: StringProperty(subtype="BYTE_STRING", options={"HIDDEN"}) for name in paths},
        "drawing": PointerProperty(type=Text),
        "known_parts": PointerProperty(type=Text),
        "metres_per_unit": FloatProperty(default=1.0, options={"HIDDEN"}),
        "frame": FloatVectorProperty(size=(4, 4), subtype="MATRIX", default=identity, options={"HIDDEN"}),
        "slide": FloatVectorProperty(
            name="Slide",
            description="Move the drawing over its target",
            size=2,
            subtype="TRANSLATION",
            step=1,
            update=changed,
        ),
        "turn": FloatProperty(
            name="Turn",
            description="Turn the drawing on its target",
            subtype="ANGLE",
            step=100,
            update=changed,
        ),
    }


class EarclipSettings(PropertyGroup):
    """Holds the settings of a live object, as `Object.earclip`."""

    __annotations__ = _overridable(
        {
            "version": IntProperty(description="The stored format; 0 when not live", options={"HIDDEN"}),
            "kind": EnumProperty(
                items=[
                    ("POLYGON", "Polygon", ""),
                    ("FILL", "Fill", ""),
                    ("RADAR", "Radar Chart", ""),
                    ("FILE", "Import", ""),
                ],
                options={"HIDDEN"},
            ),
            "problem": StringProperty(description="Why the mesh is not up to date", get=problem),
            "controls": CollectionProperty(type=EarclipLink),
            "active_control": IntProperty(name="Control", description="The chosen control", options=set()),
            "smooth": smooth_property(update=changed),
            "source": PointerProperty(type=EarclipLink),
            "selection": StringProperty(options={"HIDDEN"}),
            "combine": spec_property(COMBINE, changed),
            "operands": CollectionProperty(type=EarclipLink),
            "active_operand": IntProperty(name="Source", description="The chosen source", options=set()),
            "onto": PointerProperty(
                type=Object,
                name="Target",
                description="The object on whose surface it lies; with none, it is flat",
                poll=may_be_target,
                update=retargeted,
            ),
            "onto_name": StringProperty(options={"HIDDEN"}),
            "onto_deleted": BoolProperty(options={"HIDDEN"}),
            "split": spec_property(SPLIT, changed, options=set()),
            "as_objects": spec_property(AS_OBJECTS, changed, options=set()),
            "pieces": CollectionProperty(type=EarclipPiece),
            "last_basis": FloatVectorProperty(size=(4, 4), subtype="MATRIX", options={"HIDDEN"}),
            "last_frame": FloatVectorProperty(size=(4, 4), subtype="MATRIX", options={"HIDDEN"}),
            "notes": PointerProperty(type=EarclipNotes),  # of an Empty, which has no mesh to keep them
            "carries": BoolProperty(options={"HIDDEN"}),  # its sources are its children, and do not place it
            "hide_target": BoolProperty(
                name="Hide Target",
                description="Hide the target, and carry it along, while the result is merged with it",
                default=True,
                update=changed,
                options=set(),
            ),
            # These three are on a carried source or target, which need not be live itself.
            "carried_as": EnumProperty(
                items=[(way, way, "") for way in ("NONE", "LENT", "OWNED")], options={"HIDDEN"}
            ),
            "last_place": FloatVectorProperty(size=(4, 4), subtype="MATRIX", options={"HIDDEN"}),
            "last_parent": StringProperty(options={"HIDDEN"}),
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
            "has_notes": BoolProperty(options={"HIDDEN"}),
            "shown": PointerProperty(type=Object),
            "hidden_by": EnumProperty(
                items=[(way, way, "") for way in ("HIDDEN", "DISABLED", "COLLECTION", "SELECTED")],
                options={"HIDDEN", "ENUM_FLAG"},
            ),
            **_import_properties(),
            **option_properties(changed),
        },
        # An override cannot add objects to its collection or remove them, as the last four would need.
        but=("kind", "problem", "show_labels", "grid", "split", "as_objects"),
    )


_CLASSES = (
    EarclipLink,
    EarclipAxis,
    EarclipName,
    EarclipUse,
    EarclipPaint,
    EarclipNotes,
    EarclipPiece,
    EarclipBytes,
    EarclipSettings,
)


def is_live(obj: Any) -> bool:
    """Returns whether an object is a live mesh, or the Empty over the pieces of one."""
    # Asked first, because reading the group would add it to the object.
    return bool(obj.type in ("MESH", "EMPTY") and obj.is_property_set(PROPERTY) and obj.earclip.version > 0)


def is_import(obj: Any) -> bool:
    """Returns whether an object is a part of a live import."""
    return is_live(obj) and obj.earclip.kind == "FILE"


def notes_of(obj: Any) -> Any:
    """Returns the notes on a live object's last rebuild."""
    return obj.earclip.notes if obj.type == "EMPTY" else obj.data.earclip


def is_from_library(obj: Any) -> bool:
    """Returns whether a datablock is linked, or overrides one that is."""
    return bool(obj.library or obj.override_library)


def has_target(settings: Any) -> bool:
    """Returns whether a live mesh is meant to lie on a target, even if that has been deleted."""
    return bool(settings.kind in ("FILL", "FILE") and (settings.onto or settings.onto_name))


def selections_of(settings: Any) -> list[tuple[Any, str]]:
    """Returns each source of a fill with the name of its stored selection, or "" for the whole object."""
    further = [(operand.object, operand.selection) for operand in settings.operands]
    return [(settings.source.object, settings.selection), *further]


def erase(block: Any) -> None:
    """Takes the settings off an object, or the notes off a mesh."""
    block.property_unset(PROPERTY)
    block.pop(PROPERTY, None)  # Blender 5 gives an older file a second copy, as a custom property


def is_registered() -> bool:
    """Returns whether this copy of the add-on has registered the properties."""
    return bool(EarclipSettings.is_registered)  # type: ignore[attr-defined]


def register() -> None:
    """Adds the stored properties to objects, meshes, texts and scenes."""
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    setattr(Object, PROPERTY, PointerProperty(type=EarclipSettings, override={"LIBRARY_OVERRIDABLE"}))
    setattr(bpy.types.Mesh, PROPERTY, PointerProperty(type=EarclipNotes))
    setattr(Text, PROPERTY, PointerProperty(type=EarclipBytes))
    setattr(bpy.types.Scene, LOCKED, BoolProperty(options={"HIDDEN"}))


def unregister() -> None:
    """Removes the stored properties. Files keep their values."""
    delattr(bpy.types.Scene, LOCKED)
    delattr(Text, PROPERTY)
    delattr(bpy.types.Mesh, PROPERTY)
    delattr(Object, PROPERTY)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
