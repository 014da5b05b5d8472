"""Operators that make and bake live meshes."""

import re
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, IntProperty

from .. import live
from ..core.base.arrays import Floats
from ..core.model.option_specs import Job
from ..live import registry
from ..live.controls import loop_order
from ..live.pieces.records import objects_of
from ..live.settings import FEWEST_CORNERS, guide_properties, is_from_library, is_live, smooth_property
from ..scene.objects import select_only
from ..scene.properties import option_properties, options_of
from .base import BaseOperator
from .options import draw_options

FIRST_VALUE = 0.75  # of a new axis, as a share of the maximum: clear of the rim, with room to drag it


def places_of(objects: list[Any]) -> Floats:
    """Returns the (n, 3) origins of the objects in the world."""
    return np.array([obj.matrix_world.translation[:] for obj in objects]).reshape(-1, 3)


def live_object(context: Any) -> Any:
    """Returns the active object if it is live, or else the one live object that it belongs to, or None."""
    if not (obj := context.object) or is_live(obj):
        return obj
    found = live_objects_of(obj)
    return found[0] if len(found) == 1 else None


def live_objects_of(obj: Any) -> list[Any]:
    """Returns the live objects that follow this one, or whose guide or piece it is."""
    return registry.followers(obj) if whole_of(obj) == obj else [obj.parent]


def whole_of(obj: Any) -> Any:
    """Returns the live object whose piece this is, or else the object itself."""
    return obj.parent if obj.parent and is_live(obj.parent) and obj in objects_of(obj.parent) else obj


class OBJECT_OT_earclip_polygon(BaseOperator):
    """Make a live mesh through the selected objects, which follows them as they move"""

    bl_idname = "object.earclip_polygon"
    bl_label = "Earclip Live Polygon"
    __annotations__ = {
        "order": EnumProperty(
            name="Order",
            description="The order in which the outline visits the objects",
            items=[
                ("LOOP", "Around", "A short loop that does not cross itself"),
                ("NAME", "By Name", "In the order of the objects' names"),
            ],
        ),
        "smooth": smooth_property(),
        **option_properties(),
    }

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "order")
        layout.prop(self, "smooth")
        draw_options(layout, self, Job.POLYGON)

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        enough = len(context.selected_objects) >= FEWEST_CORNERS
        return "" if enough else f"Select {FEWEST_CORNERS} or more objects as controls"

    def run(self: Any, context: Any) -> None:
        context.view_layer.update()
        controls = sorted(context.selected_objects, key=lambda obj: _natural_key(obj.name))
        if len(controls) < FEWEST_CORNERS:
            raise ValueError(f"Select {FEWEST_CORNERS} or more objects as controls, not {len(controls)}")
        if self.order == "LOOP":
            controls = [controls[index] for index in loop_order(places_of(controls))]
        result = live.polygon(controls, smooth=self.smooth, **vars(options_of(self)))
        select_only([result], result)


def _natural_key(name: str) -> list[str]:
    """Returns a key that sorts P2 before P10."""
    return [run.zfill(64) if run.isdigit() else run for run in re.split(r"(\d+)", name)]


class OBJECT_OT_earclip_radar_add(BaseOperator):
    """Add a radar chart whose values can be keyframed and driven"""

    bl_idname = "object.earclip_radar_add"
    bl_label = "Add Radar Chart"
    __annotations__ = {
        "axes": IntProperty(
            name="Axes",
            description="The number of axes",
            default=5,
            min=FEWEST_CORNERS,
            soft_max=32,
            max=1000,
        ),
        **guide_properties(),
        **option_properties(),
    }

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("axes", "radius", "show_labels", "grid"):
            layout.prop(self, name)
        draw_options(layout, self, Job.RADAR)

    def run(self: Any, context: Any) -> None:
        chart: Any = live.radar_chart(
            [FIRST_VALUE] * self.axes,
            labels=[axis_name(index) for index in range(self.axes)] if self.show_labels else None,
            grid=self.grid,
            radius=self.radius,
            **vars(options_of(self)),
        )
        chart.location = context.scene.cursor.location
        select_only([chart], chart)


def axis_name(index: int) -> str:
    """Returns the label of a new axis."""
    return f"Axis {index + 1}"


class OBJECT_OT_earclip_bake(BaseOperator):
    """Turn the selected live meshes into ordinary ones, as they are at this frame"""

    bl_idname = "object.earclip_bake"
    bl_label = "Earclip Bake Live Mesh"

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        return "" if _selected_live(context) else "Select a live mesh"

    def run(self, context: Any) -> None:
        if not (chosen := _selected_live(context)):
            active = context.object
            cause = f'"{active.name}" is not a selected live mesh' if active else "Nothing is selected"
            raise ValueError(f"{cause}; select a live mesh to bake")
        for obj in chosen:
            if is_from_library(obj):
                raise ValueError(f'"{obj.name}" comes from a library; make it local to bake it')
        live.bake(chosen, context.evaluated_depsgraph_get())


def _selected_live(context: Any) -> list[Any]:
    return [obj for obj in context.selected_objects or [context.object] if obj and is_live(obj)]


_CLASSES = (OBJECT_OT_earclip_polygon, OBJECT_OT_earclip_radar_add, OBJECT_OT_earclip_bake)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
