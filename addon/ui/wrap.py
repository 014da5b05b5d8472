"""Put on Surface: a fill that finds its target among the selected objects."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..live.settings import is_live, notes_of
from ..scene.properties import option_properties
from ..sources import has_outline
from ..sources.target import likeliest_target
from .base import show_results
from .fill import FILL_PROPERTIES, FillOperator
from .live_operators import whole_of
from .onto import named_target
from .outline_sizes import outline_size

_FIRST_THICKNESS = 0.05  # of the outline's height: plain to see, and less than most walls

_OPTIONS = (*option_properties(), "split", "as_objects", "hide_target")


def _can_retarget(obj: Any) -> bool:
    """Returns whether an object is a movable live result, such as a title, that can take a target itself."""
    return bool(is_live(obj) and obj.earclip.carries and not notes_of(obj).is_merged)


def _assign(results: list[Any], values: list[dict[str, Any]], context: Any) -> None:
    for obj, own in zip(results, values, strict=True):
        for name, value in own.items():
            setattr(obj.earclip, name, value)
    context.view_layer.update()


class OBJECT_OT_earclip_wrap(FillOperator):
    bl_idname = "object.earclip_wrap"
    bl_label = "Earclip Put on Surface"
    bl_description = "Wrap, emboss, engrave or inlay the selected outlines on the selected solid or surface"
    __annotations__ = FILL_PROPERTIES | {
        "retargets": bpy.props.BoolProperty(
            description="It makes no new object", options={"HIDDEN", "SKIP_SAVE"}
        )
    }
    in_place = False
    has_target = True

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        selected = context.selected_objects
        is_enough = len(selected) > 1 and any(map(has_outline, selected))
        return "" if is_enough else "Select an outline and the object to put it on"

    def invoke(self: Any, context: Any, event: Any) -> Any:
        if len(context.selected_objects) > 1:
            self._find_target(context)
            if results := self._live_results(context):
                self._take_options(results[0].earclip)
            # At first it is raised, since a flat result in the target's own grey would seem to be none.
            elif not self.properties.is_property_set("thickness", ghost=False):
                source = next(obj for obj in context.selected_objects if obj.name != self.onto)
                height = np.median(np.ptp(source.bound_box, axis=0))
                self.thickness = float(f"{_FIRST_THICKNESS * height:.1g}")
        return super().invoke(context, event)

    def run(self: Any, context: Any) -> None:
        self._find_target(context)
        self.retargets = bool(results := self._live_results(context))
        if results:
            self._retarget(results, context)
        else:
            super().run(context)

    def _find_target(self: Any, context: Any) -> None:
        if not self.onto:
            if len(context.selected_objects) < 2:
                raise OutlineError("select an outline and the object to put it on")
            # Of two solids, a title goes on the other one, whichever is active.
            ranked = sorted(
                context.selected_objects,
                key=lambda obj: (_can_retarget(whole_of(obj)), obj != context.object),
            )
            self.onto = likeliest_target(ranked, ranked[0]).name

    def _live_results(self: Any, context: Any) -> list[Any]:
        """Returns the selected objects but the target, if all can go onto it. A piece means its parent."""
        others = list(
            dict.fromkeys(whole_of(obj) for obj in context.selected_objects if obj.name != self.onto)
        )
        return others if all(map(_can_retarget, others)) else []

    def _take_options(self: Any, settings: Any) -> None:
        for name in _OPTIONS:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(settings, name))

    def _retarget(self: Any, results: list[Any], context: Any) -> None:
        """Gives live results the target and the changed options. After an error, all is as it was."""
        first = results[0].earclip
        self.source_count, self.source_size = 1, outline_size(first, context)
        given = {name: getattr(self, name) for name in _OPTIONS if self.properties.is_property_set(name)}
        changes = {name: value for name, value in given.items() if value != getattr(first, name)}
        changes["onto"] = named_target(context, self.onto)
        before = [{name: getattr(obj.earclip, name) for name in changes} for obj in results]
        _assign(results, [changes] * len(results), context)
        if failed := next((obj for obj in results if obj.earclip.problem), None):
            error = OutlineError(failed.earclip.problem, name=failed.name)
            _assign(results, before, context)
            raise error
        show_results(context, results, context.object)

    @staticmethod
    def sources(context: Any) -> Any:
        return context.selected_objects


register, unregister = bpy.utils.register_classes_factory([OBJECT_OT_earclip_wrap])  # type: ignore[misc]
