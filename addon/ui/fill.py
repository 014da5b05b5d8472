"""The operators that fill into new objects, and the one that caps a mesh in place."""

from __future__ import annotations

from typing import Any

import bpy

from ..caps.build import add_caps
from ..caps.plan import plan_caps
from ..core.model.combine import COMBINE
from ..core.model.errors import OutlineError
from ..core.model.option_specs import Job
from ..core.model.options import Options
from ..core.model.split import AS_OBJECTS, SPLIT, Split
from ..core.model.wording import counted
from ..filling import plan_fill, skip_warning
from ..live.carrying import carry, is_carried
from ..scene.hierarchy import set_parent
from ..scene.objects import hide_objects
from ..scene.properties import option_properties, options_of, spec_property
from ..sources import has_outline
from .base import BaseOperator, report_result, show_results
from .faults import select_faults
from .onto import TARGET_PROPERTIES, forget_relief, named_target, target_specs
from .options import draw_options, draw_scale_note
from .outline_sizes import size_of

_MOST_MEASURED = 25  # sources, which is enough for a typical size


class FillOperator(BaseOperator):
    """Fills its `sources` into new objects or, if it is `in_place`, caps them."""

    def invoke(self: Any, context: Any, event: Any) -> Any:
        settings: Any = self.properties
        set_menu_defaults(settings)
        forget_relief(self)
        outlines = self._outlines(context)  # by the time of the redo panel they are no longer selected
        self.source_count, self.source_size = len(outlines), size_of(outlines[:_MOST_MEASURED])
        # A fill that fails has no redo panel, so there has to be another way to the options.
        return context.window_manager.invoke_props_dialog(self) if settings.ask else self.execute(context)

    def run(self: Any, context: Any) -> None:
        try:
            (self._cap if self.in_place else self._create)(context, options_of(self))
        except OutlineError as error:
            # Where sources are combined, the places at fault are in the first one's space.
            if getattr(self, "combine", "NONE") == "NONE" or not error.index:
                select_faults(context, error)
            raise

    def draw(self: Any, context: Any) -> None:
        if self.in_place and hasattr(self.properties, "in_place"):  # set by a script or a preset
            self.layout.prop(self, "in_place")
        draw_scale_note(self.layout, context.active_object)
        if self.in_place:
            draw_options(self.layout, self, Job.CAP)
            return
        combines = self.source_count > 1 or self.combine != "NONE"
        draw_options(
            self.layout, self, Job.OBJECT, [*[COMBINE] * combines, SPLIT, AS_OBJECTS, *target_specs(self)]
        )

    def _outlines(self: Any, context: Any) -> list[Any]:
        return [
            obj
            for obj in self.sources(context)
            if has_outline(obj) and obj.name != getattr(self, "onto", None)
        ]

    def _cap(self: Any, context: Any, options: Options) -> None:
        if options.has_target:
            raise ValueError("a cap stays in its own mesh, so it cannot go onto a target")
        if getattr(self, "split", "NONE") != "NONE":
            raise ValueError("a cap stays in its own mesh, so it cannot be split")
        planned, skipped = plan_caps(self.sources(context), options, self.skip_errors)
        for caps in planned:
            add_caps(caps)
        warnings = [skip_warning(error) for error in skipped]
        warnings += [f'"{caps.obj.name}": {warning}' for caps in planned for warning in caps.warnings]
        report_result(self, "Capped", [caps.fill for caps in planned], warnings)

    def _create(self: Any, context: Any, options: Options) -> None:
        objects, combine, onto = self.sources(context), self.combine, named_target(context, self.onto)
        objects = [obj for obj in objects if obj != onto] or objects
        self.source_count = sum(map(has_outline, objects))
        if combine != "NONE":
            objects = sorted(objects, key=lambda obj: obj != context.active_object)
        selection, split = isinstance(self, _InEditMode), Split(self.split, self.as_objects)
        plan = plan_fill(objects, options, combine, self.live, self.skip_errors, selection, onto, split)
        if not plan.objects:
            raise plan.skipped[0 if combine == "NONE" else -1]  # the last is what ended a combination
        results: list[Any] = plan.create()
        pairs = zip(plan.objects, results, strict=False)  # objects that are combined have one result
        active = next((result for obj, result in pairs if obj == context.active_object), results[-1])
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")  # no other object can be active while one is edited
        is_set = self.properties.is_property_set
        hides = self.hide_source and is_set("hide_source")  # not just remembered
        is_movable = self.live and (self.movable if is_set("movable") else hides)
        notes = self._carry(results, context) if is_movable else []
        _detach_from_earlier_results(results, plan.objects)
        show_results(context, results, active)
        if hides:
            hide_objects(plan.objects)
        if options.merges and self.hide_target:
            hide_objects([onto])
        verb = "Filled" if combine == "NONE" else f"Combined {counted(len(plan.objects), 'source')} in"
        report_result(self, verb, [each.fill for each in plan.model.objects], plan.model.warnings, notes)

    def _carry(self: Any, results: list[Any], context: Any) -> list[str]:
        """Makes the results carry their sources, and returns a note for each one that cannot."""
        context.view_layer.update()  # for the places of the new objects
        for result in results:
            result.earclip.hide_target = self.hide_target
        cause = "is rigged, linked or scaled to zero, so it follows that; move the source to move it"
        return [f'"{result.name}": its source {cause}' for result in results if not carry(result)]


def _detach_from_earlier_results(results: list[Any], sources: list[Any]) -> None:
    """Takes results out from under a fill that carries their source. They got its parent with its place."""
    earlier = {source.parent for source in sources if is_carried(source)} - set(results)
    for result in results:
        if result.parent in earlier:
            set_parent(result, result.parent.parent)


def set_menu_defaults(settings: Any) -> None:
    """Turns on what a script must ask for, such as Live and Hide Source, unless the user has chosen."""
    # A mesh that has one opening filled is an object in its own right, so it is carried only if hidden.
    is_mesh_fill = hasattr(settings, "in_place")
    for name in ("skip_errors", "live") if is_mesh_fill else ("skip_errors", "live", "movable"):
        if hasattr(settings, name) and not settings.is_property_set(name):
            setattr(settings, name, True)
    if hasattr(settings, "hide_source"):
        was_chosen = settings.is_property_set("hide_source", ghost=False)
        settings.hide_source = settings.hide_source or not was_chosen


def _switch(label: str, description: str, *options: Any) -> Any:
    return bpy.props.BoolProperty(name=label, description=description, options=set(options))


_UNSEEN: Any = ("HIDDEN", "SKIP_SAVE")
_CAP_PROPERTIES = option_properties() | {
    "skip_errors": _switch("Skip Errors", "Fill the objects that can be, and name the rest", *_UNSEEN),
    "ask": _switch("Ask", "Show the options before filling", *_UNSEEN),
    "source_count": bpy.props.IntProperty(description="The number of sources", options={*_UNSEEN}),
    "source_size": bpy.props.FloatProperty(description="The size of a source", options={*_UNSEEN}),
}
FILL_PROPERTIES = _CAP_PROPERTIES | {
    **TARGET_PROPERTIES,
    "combine": spec_property(COMBINE, options={"SKIP_SAVE"}),
    "split": spec_property(SPLIT, options={"SKIP_SAVE"}),
    "as_objects": spec_property(AS_OBJECTS),
    "live": _switch("Live", "Keep the options editable, and follow the source as it changes", "SKIP_SAVE"),
    "movable": _switch(
        "Movable", "Make the sources children of a live result. Unless set, it is as Hide Source", *_UNSEEN
    ),
    "hide_source": _switch("Hide Source", "Hide the source in the viewport and in renders"),
}


class OBJECT_OT_earclip_fill(FillOperator):
    bl_idname = "object.earclip_fill"
    bl_label = "Earclip Fill"
    bl_description = (
        "Fill the outline of each selected curve, text, mesh, Grease Pencil or Image Empty into a new mesh"
    )
    __annotations__ = FILL_PROPERTIES
    in_place = False

    @classmethod
    def wrong_mode(cls, context: Any) -> str:
        return ""

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        wanted = "Select a curve, text, mesh, Grease Pencil object or Image Empty"
        return "" if any(map(has_outline, cls.sources(context))) else wanted

    @staticmethod
    def sources(context: Any) -> Any:
        return (context.mode != "OBJECT" and context.objects_in_mode) or context.selected_objects


class _InEditMode(FillOperator):
    @classmethod
    def wrong_mode(cls, context: Any) -> str:
        return "" if context.mode == "EDIT_MESH" else "Needs a mesh in Edit Mode"

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        return "" if _with_selected_edges(context) else "Select edge loops or faces"

    @staticmethod
    def sources(context: Any) -> Any:
        if context.mode != "EDIT_MESH":
            raise OutlineError("select edge loops or faces in Edit Mode first")
        return _with_selected_edges(context) or [context.edit_object]


def _with_selected_edges(context: Any) -> list[Any]:
    return [obj for obj in context.objects_in_mode_unique_data if obj.data.total_edge_sel]


class MESH_OT_earclip_fill(_InEditMode):
    bl_idname = "mesh.earclip_fill"
    bl_label = "Earclip Fill"
    bl_description = "Fill the selected edge loops, or the boundary of the selected faces, into a new mesh"
    __annotations__ = FILL_PROPERTIES | {
        "in_place": _switch(
            "In Place", "Close the selected boundary loops in this mesh, as Cap in Place does"
        )
    }

    @classmethod
    def wrong_mode(cls, context: Any) -> str:
        # Filling into a new object ends in Object Mode, and Blender asks again there before a redo.
        latest = context.active_operator
        return "" if latest and latest.bl_idname == "MESH_OT_earclip_fill" else super().wrong_mode(context)


class MESH_OT_earclip_cap(_InEditMode):
    """Caps in place. It is an operator of its own, since a redo panel takes its title from nothing else."""

    bl_idname = "mesh.earclip_cap"
    bl_label = "Earclip Cap in Place"
    bl_description = "Close the selected boundary loops in this mesh, and make no new object"
    __annotations__ = _CAP_PROPERTIES
    in_place = True


_CLASSES = (OBJECT_OT_earclip_fill, MESH_OT_earclip_fill, MESH_OT_earclip_cap)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
