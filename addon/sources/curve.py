"""Curve and text objects: Bézier, NURBS and poly splines."""

from __future__ import annotations

from itertools import cycle, takewhile
from typing import Any

import bpy
import numpy as np

from ..core.errors import OutlineError
from ..core.outline import Outline
from . import sampling
from .mesh import mesh_outline
from .source import Polyline, Source, area_vector, column, outline_of, source_of

DEFORMING_PARENTS = ("ARMATURE", "LATTICE")
_SWITCHES = {"VIEWPORT": "show_viewport", "RENDER": "show_render"}  # what turns a modifier on

# These give a filled curve a body or other faces. Like bevel and extrude, they are no part of its outline.
_BODY_MODIFIERS = (
    "BEVEL",
    "DECIMATE",
    "REMESH",
    "SKIN",
    "SOLIDIFY",
    "TRIANGULATE",
    "WIREFRAME",
)


def read_plain(obj: Any) -> Source | None:
    """The outline straight from the splines, or None if Blender has to evaluate the object first."""
    curve = obj.data
    if obj.modifiers or curve.shape_keys or curve.animation_data or _changes_after_sampling(obj):
        return None
    splines = curve.splines.values()
    return None if _has_nurbs(splines) else _source(obj, _outline(splines))


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    curve, switch = obj.data, _SWITCHES[depsgraph.mode]
    editing = obj.original.mode == "EDIT" and obj.type == "CURVE"
    # Only Blender knows a NURBS spline's custom knots, and the hooks on a curve in Edit Mode.
    prefers_mesh = _has_nurbs(curve.splines) or (editing and _outline_modifiers(obj, switch))
    if _changes_after_sampling(obj, switch) or (prefers_mesh and not _has_faces(curve)):
        return _read_as_mesh(obj, depsgraph)
    return _source(obj, _outline(curve.splines) if editing else _sampled(obj, depsgraph))


def needs_stripping(obj: Any) -> bool:
    """Whether the outline is best read from a copy that has no faces."""
    if obj.mode == "EDIT":
        return True
    needs_mesh = _changes_after_sampling(obj) or _has_nurbs(obj.data.splines)
    return needs_mesh and (_has_faces(obj.data) or _has_body_modifier(obj))


def strip(copy: Any) -> None:
    """Reduce a copy of an object, with data of its own, to a bare wire."""
    curve = copy.data
    if _has_faces(curve) and _changes_after_sampling(copy):
        # With faces, the offset applies and node groups get a mesh. An idle modifier keeps both so.
        on_splines = sum(
            1 for _ in takewhile(lambda m: _acts_on_splines(m) or not m.show_viewport, copy.modifiers)
        )
        copy.modifiers.new("To Mesh", "EDGE_SPLIT")
        copy.modifiers.move(copy.modifiers.find("To Mesh"), on_splines)
    if _has_body(curve):
        curve.animation_data_clear()  # or it would grow its body back
    curve.extrude = curve.bevel_depth = 0
    curve.bevel_object = None
    if curve.dimensions == "2D":
        curve.fill_mode = "NONE"
    for modifier in copy.modifiers:
        modifier.show_viewport &= modifier.type not in _BODY_MODIFIERS


def _read_as_mesh(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    if _has_body(obj.data) or _has_body_modifier(obj, _SWITCHES[depsgraph.mode]):
        raise OutlineError(
            "its outline cannot be followed through both an offset or modifier and a bevel, extrusion "
            "or Solidify; take the body off the curve, and use the Thickness option"
        )
    try:
        outline = mesh_outline(obj.to_mesh())
    finally:
        obj.to_mesh_clear()
    outline.sides = None  # a curve's side does not depend on how Blender filled it
    if _has_faces(obj.data) or not (obj.data.offset or len(obj.material_slots) > 1):
        return _source(obj, outline)

    # What a wire has lost is taken from the splines, which modifiers keep in order and copy whole.
    splines = _sampled(obj, depsgraph)
    copies, extra = divmod(len(outline.starts) - 1, max(len(splines.starts) - 1, 1))
    if copies and not extra:
        outline.materials = None if splines.materials is None else np.tile(splines.materials, copies)
        if obj.data.offset:
            _restore_directions(outline, splines)
    elif splines.materials is not None:
        outline.materials = np.full(len(outline.starts) - 1, splines.materials[0])
        if np.ptp(splines.materials):
            merged = "its modifiers merge or remove splines, so all faces take the first one's material"
            return _source(obj, outline, (merged,))
    return _source(obj, outline)


def _restore_directions(outline: Outline, splines: Outline) -> None:
    """The offset turns round each ring that it takes for a hole, overlapping strokes included."""
    rings, originals = (np.split(each.points, each.starts[1:-1]) for each in (outline, splines))
    turned = [area_vector(ring) @ area_vector(own) < 0 for ring, own in zip(rings, originals, strict=False)]
    outline.points = np.concatenate([r[::-1] if turn else r for r, turn in zip(rings, cycle(turned))])


def _sampled(obj: Any, depsgraph: bpy.types.Depsgraph) -> Outline:
    """The splines, with the modifiers that act on their control points."""
    try:
        return _outline(obj.to_curve(depsgraph, apply_modifiers=True).splines)
    finally:
        obj.to_curve_clear()


def _source(obj: Any, outline: Outline, warnings: tuple[str, ...] = ()) -> Source:
    curve = obj.data
    if obj.type == "FONT":
        outline.fill_rule = "NONZERO"
    elif getattr(curve, "fill_solver", None) == "CDT" and curve.dimensions == "2D":
        outline.fill_rule = curve.fill_rule  # the other solver ignores this setting
    return source_of(obj, outline, warnings)


def _outline(splines: Any) -> Outline:
    return outline_of(map(_polyline, splines))


def _polyline(spline: Any) -> Polyline:
    kind, closed = spline.type, spline.use_cyclic_u
    if kind == "BEZIER":
        knots = spline.bezier_points
        co, left, right = (
            column(knots, name, np.float32, 3) for name in ("co", "handle_left", "handle_right")
        )
        arrives, leaves = (
            column(knots, f"handle_{side}_type", np.uint8) == sampling.VECTOR_HANDLE
            for side in ("left", "right")
        )
        points = sampling.bezier(co, left, right, leaves & np.roll(arrives, -1), spline.resolution_u, closed)
    else:
        controls = column(spline.points, "co", np.float32, 4)
        points = controls[:, :3]
        if kind == "NURBS":
            shape = (spline.order_u, spline.resolution_u, closed, spline.use_endpoint_u, spline.use_bezier_u)
            points = sampling.nurbs(points, controls[:, 3], *shape)
    return Polyline(points, closed, spline.material_index)


def _changes_after_sampling(obj: Any, switch: str = "show_viewport") -> bool:
    """Whether something moves the outline's points, rather than the splines' control points."""
    if obj.data.offset or obj.parent_type in DEFORMING_PARENTS:
        return True
    return not all(map(_acts_on_splines, _outline_modifiers(obj, switch)))


def _acts_on_splines(modifier: Any) -> bool:
    return bool(modifier.type == "HOOK" or modifier.use_apply_on_spline)


def _outline_modifiers(obj: Any, switch: str) -> list[Any]:
    return [m for m in obj.modifiers.values() if getattr(m, switch) and m.type not in _BODY_MODIFIERS]


def _has_nurbs(splines: Any) -> bool:
    return any(spline.type == "NURBS" for spline in splines)


def _has_body(curve: Any) -> bool:
    return bool(curve.extrude or (curve.bevel_object if curve.bevel_mode == "OBJECT" else curve.bevel_depth))


def _has_body_modifier(obj: Any, switch: str = "show_viewport") -> bool:
    return any(getattr(modifier, switch) and modifier.type in _BODY_MODIFIERS for modifier in obj.modifiers)


def _has_faces(curve: Any) -> bool:
    return _has_body(curve) or (curve.dimensions == "2D" and curve.fill_mode != "NONE")
