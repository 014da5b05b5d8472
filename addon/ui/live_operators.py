"""Operators that make, edit and bake live meshes."""

import re
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from .. import live
from ..core.arrays import Floats
from ..live.dependencies import upstream
from ..live.ordering import cheapest_gap, loop_order
from ..live.settings import FEWEST_CORNERS, MOST_GRID_RINGS, is_live
from ..objects import select_only
from .options import draw_options, option_properties, options_of


def _places(objects: list[Any]) -> Floats:
    return np.array([obj.matrix_world.translation[:] for obj in objects]).reshape(-1, 3)


class _LiveOperator(bpy.types.Operator):
    """Runs in Object Mode, and turns a refusal into a report."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Works in Object Mode")
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> Any:
        try:
            self.run(context)
        except ValueError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def run(self, context: Any) -> None:
        raise NotImplementedError


class OBJECT_OT_earclip_polygon(_LiveOperator):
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
        **option_properties(),
    }

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.prop(self, "order")
        draw_options(layout, self, unused=("gap",))

    def run(self: Any, context: Any) -> None:
        context.view_layer.update()
        controls = sorted(context.selected_objects, key=lambda obj: _natural_key(obj.name))
        if len(controls) < FEWEST_CORNERS:
            raise ValueError(f"Select {FEWEST_CORNERS} or more objects as controls, not {len(controls)}")
        if self.order == "LOOP":
            controls = [controls[index] for index in loop_order(_places(controls))]
        result = live.polygon(controls, **vars(options_of(self)))
        select_only([result], result)


def _natural_key(name: str) -> list[str]:
    """Sorts P2 before P10."""
    return [part.zfill(64) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


class OBJECT_OT_earclip_radar_add(_LiveOperator):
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
        "radius": FloatProperty(
            name="Radius",
            description="The distance from the centre to the rim",
            default=1.0,
            soft_min=0.001,
            subtype="DISTANCE",
        ),
        "labels": BoolProperty(name="Labels", description="Show each axis's name as text", default=True),
        "grid": IntProperty(
            name="Grid",
            description="The number of rings in the grid; 0 for no grid",
            default=4,
            min=0,
            max=MOST_GRID_RINGS,
        ),
        **option_properties(),
    }

    def draw(self, _context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        for name in ("axes", "radius", "labels", "grid"):
            layout.prop(self, name)
        draw_options(layout, self, unused=("gap", "fill_rule"))

    def run(self: Any, context: Any) -> None:
        chart: Any = live.radar_chart(
            [_FIRST_VALUE] * self.axes,
            labels=[_axis_name(index) for index in range(self.axes)] if self.labels else None,
            grid=self.grid,
            radius=self.radius,
            **vars(options_of(self)),
        )
        chart.location = context.scene.cursor.location
        select_only([chart], chart)


_FIRST_VALUE = 0.75


def _axis_name(index: int) -> str:
    return f"Axis {index}"


class OBJECT_OT_earclip_bake(_LiveOperator):
    """Turn the selected live meshes into ordinary ones, as they are at this frame"""

    bl_idname = "object.earclip_bake"
    bl_label = "Earclip Bake Live Mesh"

    def run(self, context: Any) -> None:
        chosen = [obj for obj in context.selected_objects or [context.object] if obj and is_live(obj)]
        if not chosen:
            active = context.object
            cause = f'"{active.name}" is not a selected live mesh' if active else "Nothing is selected"
            raise ValueError(f"{cause}; select a live mesh to bake")
        for obj in chosen:
            if obj.library or obj.override_library:
                raise ValueError(f'"{obj.name}" comes from a library; make it local to bake it')
        live.bake(chosen)


class _PanelOperator(_LiveOperator):
    """Edits the settings of the active live object."""

    bl_options = {"UNDO", "INTERNAL"}
    kind = "POLYGON"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj and is_live(obj) and obj.earclip.kind == cls.kind and not obj.library)

    def run(self, context: Any) -> None:
        self.edit(context.object.earclip, context)
        context.object.update_tag()

    def edit(self, settings: Any, context: Any) -> None:
        raise NotImplementedError


class OBJECT_OT_earclip_control_add(_PanelOperator):
    """Add the other selected objects where they fit best. With none selected, add a new empty"""

    bl_idname = "object.earclip_control_add"
    bl_label = "Add Control"

    def edit(self, settings: Any, context: Any) -> None:
        polygon, links = settings.id_data, settings.controls
        controls = [link.object for link in links]
        chosen = [obj for obj in context.selected_objects if obj != polygon and obj not in controls]
        upstream(polygon, "POLYGON", chosen)
        for obj in chosen:
            loop = _places([link.object or polygon for link in links])
            self._insert(settings, obj, cheapest_gap(loop, _places([obj])[0]))
        if not chosen:
            position = min(settings.active_control + 1, len(links))
            beside = [controls[index % len(controls)] for index in (position - 1, position) if controls]
            beside = [obj for obj in beside if obj]
            empty: Any = bpy.data.objects.new("Control", None)
            empty.location = _places(beside).mean(axis=0) if beside else context.scene.cursor.location
            empty.empty_display_size = beside[0].empty_display_size if beside else 1.0
            polygon.users_collection[0].objects.link(empty)
            self._insert(settings, empty, position)

    @staticmethod
    def _insert(settings: Any, obj: Any, position: int) -> None:
        settings.controls.add().object = obj
        settings.controls.move(len(settings.controls) - 1, position)
        settings.active_control = position


class OBJECT_OT_earclip_control_remove(_PanelOperator):
    """Take the chosen control out of the outline. The object itself stays"""

    bl_idname = "object.earclip_control_remove"
    bl_label = "Remove Control"

    def edit(self, settings: Any, _context: Any) -> None:
        settings.controls.remove(_chosen_control(settings))
        settings.active_control = max(0, min(settings.active_control, len(settings.controls) - 1))


class OBJECT_OT_earclip_control_move(_PanelOperator):
    """Move the chosen control earlier or later in the outline"""

    bl_idname = "object.earclip_control_move"
    bl_label = "Move Control"
    __annotations__ = {
        "direction": EnumProperty(name="Direction", items=[("UP", "Up", ""), ("DOWN", "Down", "")])
    }

    def edit(self: Any, settings: Any, _context: Any) -> None:
        index = _chosen_control(settings)
        settings.active_control = (index + (-1 if self.direction == "UP" else 1)) % len(settings.controls)
        settings.controls.move(index, settings.active_control)


def _chosen_control(settings: Any) -> int:
    if not 0 <= settings.active_control < len(settings.controls):
        raise ValueError("Choose a control in the list first")
    return int(settings.active_control)


class OBJECT_OT_earclip_axis_add(_PanelOperator):
    """Add an axis at the end"""

    bl_idname = "object.earclip_axis_add"
    bl_label = "Add Axis"
    kind = "RADAR"

    def edit(self, settings: Any, _context: Any) -> None:
        axis = settings.axes.add()
        axis.name, axis.value = _axis_name(len(settings.axes) - 1), _FIRST_VALUE * settings.maximum


class OBJECT_OT_earclip_axis_remove(_PanelOperator):
    """Remove the last axis"""

    # Only the last: keyframes and drivers know an axis by its position.
    bl_idname = "object.earclip_axis_remove"
    bl_label = "Remove Axis"
    kind = "RADAR"

    def edit(self, settings: Any, _context: Any) -> None:
        if len(settings.axes) <= FEWEST_CORNERS:
            raise ValueError(f'"{settings.id_data.name}": a radar chart needs {FEWEST_CORNERS} or more axes')
        settings.axes.remove(len(settings.axes) - 1)


_CLASSES = (
    OBJECT_OT_earclip_polygon,
    OBJECT_OT_earclip_radar_add,
    OBJECT_OT_earclip_bake,
    OBJECT_OT_earclip_control_add,
    OBJECT_OT_earclip_control_remove,
    OBJECT_OT_earclip_control_move,
    OBJECT_OT_earclip_axis_add,
    OBJECT_OT_earclip_axis_remove,
)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
