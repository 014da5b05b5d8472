"""Where each modifier of a curve acts: on the control points, or on the mesh that Blender makes of them.

    Taper, Hook | Wave, Array, Hook
    on the      | on the mesh
    splines     |

The stack is split after the last deformer that is set to act on splines, and at the latest before the
first modifier that makes geometry. Hook, Mesh Deform and Soft Body count as set, whatever their flag says.
"""

from __future__ import annotations

from itertools import takewhile
from typing import Any

VIEWPORT, RENDER = "show_viewport", "show_render"  # the switches that turn a modifier on

# These give a filled curve a body or other faces. Like bevel and extrude, they are no part of its outline.
_BODY = {"BEVEL", "DECIMATE", "REMESH", "SKIN", "SOLIDIFY", "TRIANGULATE", "WIREFRAME"}
_BOUND = {"HOOK", "MESH_DEFORM", "SOFT_BODY"}  # to points by their index
_DEFORMERS = {
    "ARMATURE",
    "CAST",
    "CURVE",
    "LATTICE",
    "MESH_CACHE",
    "SHRINKWRAP",
    "SIMPLE_DEFORM",
    "WARP",
    "WAVE",
}
_PASSED_OVER = {"BUILD", "DECIMATE", "REMESH"}  # Blender ignores these where they come before the split
_NEED_OBJECT = {"ARMATURE", "CURVE", "HOOK", "LATTICE", "MESH_DEFORM"}


def working(obj: Any, switch: str = VIEWPORT) -> list[Any]:
    """Returns the modifiers that are switched on and have the object that they need."""
    return [
        m for m in obj.modifiers.values() if getattr(m, switch) and (m.type not in _NEED_OBJECT or m.object)
    ]


def leading_deformers(stack: list[Any]) -> list[Any]:
    """Returns the modifiers before the first that needs a mesh."""
    kinds = _BOUND | _DEFORMERS | _PASSED_OVER
    return list(takewhile(lambda m: m.type in kinds, stack))


def on_mesh(stack: list[Any]) -> list[Any]:
    """Returns the working modifiers that act, or may act, on the mesh."""
    split = 0
    for position, modifier in enumerate(leading_deformers(stack)):
        # One that needs no object may be idle, as Cast is at factor 0. Then it takes no others with it.
        carries_others = modifier.type in _NEED_OBJECT or split == position
        if modifier.type in _BOUND or (modifier.use_apply_on_spline and carries_others):
            split = position + 1
    return stack[split:]


def bound_to_mesh(stack: list[Any]) -> list[Any]:
    """Returns the modifiers on the mesh, up to the last that needs its vertices to stay as they are."""
    later = on_mesh(stack)
    return later[: max((count for count, m in enumerate(later, 1) if m.type in _BOUND), default=0)]


def gives_body(modifier: Any) -> bool:
    return modifier.type in _BODY
