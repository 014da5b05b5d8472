"""Curve and text objects: read from their splines where that is enough, and else from Blender's mesh."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Bools
from ..core.base.vectors import dots, newell_normals
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from ..scene.objects import DEFORMING_PARENTS
from . import modifiers
from .mesh import loose_points, mesh_outline
from .source import Source, source_of, with_loose_points
from .splines import contrary_rings, reverse_rings, splines_outline


def read_plain(obj: Any) -> Source | None:
    """Returns the outline straight from the splines, or None if Blender has to evaluate the object first."""
    curve = obj.data
    if obj.modifiers or curve.shape_keys or curve.animation_data or changes_after_sampling(obj, []):
        return None
    splines = curve.splines.values()
    return None if _has_nurbs(splines) else _source(obj, splines_outline(splines))


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    """Returns the outline of an evaluated object, as the depsgraph's viewport or render shows it."""
    curve = obj.data
    stack = modifiers.working(obj, modifiers.RENDER if depsgraph.mode == "RENDER" else modifiers.VIEWPORT)
    editing = obj.original.mode == "EDIT" and obj.type == "CURVE"
    resolution = render_resolution(curve, depsgraph)
    # Only Blender knows a NURBS spline's custom knots, and the hooks on a curve in Edit Mode.
    # But the wire that it makes of a bare curve has the viewport's resolution, even in a render.
    has_knots = _has_nurbs(curve.splines) and not resolution
    prefers_mesh = has_knots or (editing and not all(map(modifiers.gives_body, stack)))
    if changes_after_sampling(obj, stack) or (prefers_mesh and not has_faces(curve)):
        return _read_as_mesh(obj, stack, depsgraph)
    outline = splines_outline(curve.splines, resolution) if editing else _sampled(obj, depsgraph)[0]
    return _source(obj, outline)


def needs_stripping(obj: Any) -> bool:
    """Returns whether the outline is best read from a copy that has no faces."""
    if obj.mode == "EDIT":
        return True
    stack = modifiers.working(obj)
    needs_mesh = changes_after_sampling(obj, stack) or _has_nurbs(obj.data.splines)
    return needs_mesh and (has_faces(obj.data) or any(map(modifiers.gives_body, stack)))


def strip(copy: Any) -> None:
    """Reduces a copy of an object, with data of its own, to a bare wire, as far as its modifiers allow."""
    curve, stack = copy.data, modifiers.working(copy)
    bound = modifiers.bound_to_mesh(stack)
    if not bound:
        if has_faces(curve) and changes_after_sampling(copy, stack):
            _force_mesh(copy, modifiers.leading_deformers(stack))
        if _has_body(curve):
            curve.animation_data_clear()  # or it would grow its body back
        curve.extrude = curve.bevel_depth = 0
        curve.bevel_object = None
        if curve.dimensions == "2D":
            curve.fill_mode = "NONE"
    for modifier in stack:
        if modifiers.gives_body(modifier) and modifier not in bound:
            modifier.show_viewport = False


def _force_mesh(copy: Any, deformers: list[Any]) -> None:
    """Adds an idle modifier, so that even without faces the offset applies and node groups get a mesh.

    It goes after the deformers, which could not act on the splines from behind it.
    """
    position = copy.modifiers.find(deformers[-1].name) + 1 if deformers else 0
    idle = copy.modifiers.new("To Mesh", "EDGE_SPLIT")
    copy.modifiers.move(copy.modifiers.find(idle.name), position)


def _read_as_mesh(obj: Any, stack: list[Any], depsgraph: bpy.types.Depsgraph) -> Source:
    curve = obj.data
    bodies = [m for m in modifiers.on_mesh(stack) if modifiers.gives_body(m) and m.type != "TRIANGULATE"]
    if _has_body(curve) or bodies:
        raise OutlineError(
            "its outline cannot be followed through both an offset or modifier and a bevel, extrusion "
            "or Solidify; take the body off the curve, and use the Thickness option"
        )
    try:
        mesh = obj.to_mesh()
        outline, points = mesh_outline(mesh), loose_points(mesh)
    finally:
        obj.to_mesh_clear()
    outline.fronts = outline.beside = None  # a curve's side and planes do not depend on how Blender filled it
    lacks_something = curve.offset or obj.type == "FONT" or len(obj.material_slots) > 1
    warnings = _restore_wire(outline, obj, depsgraph) if lacks_something and not has_faces(curve) else ()
    return with_loose_points(_source(obj, outline, warnings), points)


def _restore_wire(outline: Outline, obj: Any, depsgraph: bpy.types.Depsgraph) -> tuple[str, ...]:
    """Gives the outline of a curve's wire the materials and directions of its splines. Returns warnings.

    That works as far as the modifiers keep the splines in order and copy them whole.
    """
    splines, turned = _sampled(obj, depsgraph)
    copies, extra = divmod(len(outline.starts) - 1, max(len(turned), 1))
    if copies and len(turned) and not extra:
        outline.materials = None if splines.materials is None else np.tile(splines.materials, copies)
        if obj.data.offset:  # it turns round each ring that it takes for a hole, even an overlapping stroke
            offset, own = (newell_normals(each.points, each.starts) for each in (outline, splines))
            turned = dots(offset[: len(own)], own) < 0
        reverse_rings(outline, np.tile(turned, copies))
    elif splines.materials is not None:
        outline.materials = np.full(len(outline.starts) - 1, splines.materials[0])
        if np.ptp(splines.materials):
            return ("its modifiers merge or remove splines, so all faces take the first one's material",)
    return ()


def _sampled(obj: Any, depsgraph: bpy.types.Depsgraph) -> tuple[Outline, Bools]:
    """Returns the splines after the modifiers on their control points, and which were turned round."""
    try:
        splines = obj.to_curve(depsgraph, apply_modifiers=True).splines.values()
        outline = splines_outline(splines, render_resolution(obj.data, depsgraph))
        is_text = obj.type == "FONT"
        turned = contrary_rings(splines, outline) if is_text else np.zeros(len(outline.starts) - 1, np.bool_)
    finally:
        obj.to_curve_clear()
    reverse_rings(outline, turned)
    return outline, turned


def _source(obj: Any, outline: Outline, warnings: tuple[str, ...] = ()) -> Source:
    curve = obj.data
    if obj.type == "FONT":
        outline.fill_rule, outline.is_text = "NONZERO", True
    elif getattr(curve, "fill_solver", None) == "CDT" and curve.dimensions == "2D":
        outline.fill_rule = curve.fill_rule  # the other solver ignores this setting
    return source_of(obj, outline, warnings)


def render_resolution(curve: Any, depsgraph: bpy.types.Depsgraph) -> int:
    """Returns the resolution that replaces each spline's own in a render, or else 0."""
    return int(curve.render_resolution_u) if depsgraph.mode == "RENDER" else 0


def changes_after_sampling(obj: Any, stack: list[Any]) -> bool:
    """Returns whether something moves the outline's points, rather than the splines' control points."""
    if obj.data.offset or obj.parent_type in DEFORMING_PARENTS:
        return True
    return bool(stack) and not all(map(modifiers.gives_body, modifiers.on_mesh(stack)))


def _has_nurbs(splines: Any) -> bool:
    return "NURBS" in [spline.type for spline in splines]


def _has_body(curve: Any) -> bool:
    return bool(curve.extrude or (curve.bevel_object if curve.bevel_mode == "OBJECT" else curve.bevel_depth))


def has_faces(curve: Any) -> bool:
    return _has_body(curve) or (curve.dimensions == "2D" and curve.fill_mode != "NONE")
