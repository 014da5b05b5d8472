"""Finds the space that holds the drawing: the model space, or else a layout in paper space."""

from __future__ import annotations

from typing import Any

from .entities import kind_of
from .layers import readable

_ANNOTATIONS = ("text", "dimension", "leader", "endless line")


def drawn_layouts(document: Any) -> dict[str, Any]:
    """Returns the entities of each layout that is drawn in, the active one first.

    There are none if the model space is drawn in.
    """
    if _is_drawn_in(document.modelspace()):
        return {}
    layouts = [document.layouts.get(name) for name in document.layouts.names_in_taborder()]
    layouts.sort(key=lambda layout: not layout.is_active_paperspace)
    by_name = {readable(layout.name): _without_viewports(layout) for layout in layouts}
    return {name: entities for name, entities in by_name.items() if _is_drawn_in(entities)}


def _without_viewports(layout: Any) -> tuple[Any, ...]:
    """Returns a layout's entities, without its viewports and the outlines that clip them."""
    viewports = layout.query("VIEWPORT")
    clips = {viewport.dxf.get("clipping_boundary_handle") for viewport in viewports}
    return tuple(each for each in layout if each.dxftype() != "VIEWPORT" and each.dxf.handle not in clips)


def _is_drawn_in(space: Any) -> bool:
    return any(entity.dxftype() != "POINT" and kind_of(entity) not in _ANNOTATIONS for entity in space)
