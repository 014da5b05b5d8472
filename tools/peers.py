"""The fills that the benchmark times. Each of Blender's takes curve objects and gives mesh objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from addon.api import fill

Objects = list[bpy.types.Object]
Triangles = tuple[NDArray[Any], NDArray[Any]]


def curve_object(rings: Sequence[NDArray[np.float64]]) -> bpy.types.Object:
    """An unfilled 2D curve in the scene, with one closed poly spline per ring."""
    curve = bpy.data.curves.new("outline", "CURVE")
    curve.dimensions, curve.fill_mode = "2D", "NONE"  # type: ignore[assignment]
    for ring in rings:
        spline = curve.splines.new("POLY")
        spline.points.add(len(ring) - 1)
        padded = np.column_stack([ring, np.zeros(len(ring)), np.ones(len(ring))])
        spline.points.foreach_set("co", padded.astype(np.float32).ravel())
        spline.use_cyclic_u = True
    return _linked("outline", curve)


def triangles_of(obj: Any) -> Triangles:
    mesh = obj.data
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", vertices.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return vertices, triangles


def earclip_fill(objects: Objects, fill_rule: str, **options: Any) -> Objects:
    return fill(objects, fill_rule=fill_rule, **options)


def default_fill(objects: list[Any], fill_rule: str) -> Objects:
    """Blender's default fill for curves. It knows only the even-odd rule."""
    for obj in objects:
        obj.data.fill_mode = "BOTH"
    return _as_mesh_objects(objects)


def delaunay_fill(objects: list[Any], fill_rule: str) -> Objects:
    """The Delaunay fill solver or, in a Blender without it, the Fill Curve node."""
    if hasattr(objects[0].data, "fill_solver"):
        for obj in objects:
            obj.data.fill_solver, obj.data.fill_rule = "CDT", fill_rule
        return default_fill(objects, fill_rule)
    tree: Any = bpy.data.node_groups.new("fill", "GeometryNodeTree")  # type: ignore[arg-type]
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, node, end = map(tree.nodes.new, ("NodeGroupInput", "GeometryNodeFillCurve", "NodeGroupOutput"))
    tree.links.new(start.outputs[0], node.inputs[0])
    tree.links.new(node.outputs[0], end.inputs[0])
    for obj in objects:
        obj.modifiers.new("fill", "NODES").node_group = tree
    return _as_mesh_objects(objects)


def curve_bevel(objects: list[Any], thickness: float, width: float) -> Objects:
    """The curves' own extrusion and round bevel, set in so that the silhouette stays."""
    for obj in objects:
        curve = obj.data
        curve.extrude, curve.bevel_depth, curve.offset = thickness / 2 - width, width, -width
        curve.bevel_resolution = 3  # four segments
    return default_fill(objects, "EVEN_ODD")


def bevel_modifier(solids: list[Any], width: float) -> Objects:
    """The Bevel modifier on solids. Its clamp is off, since that narrows the whole bevel."""
    for obj in solids:
        modifier = obj.modifiers.new("bevel", "BEVEL")
        modifier.width, modifier.segments, modifier.use_clamp_overlap = width, 4, False
    return _as_mesh_objects(solids)


FILLS: dict[str, Callable[..., Objects]] = {
    "Earclip": earclip_fill,
    "Delaunay": delaunay_fill,
    "default": default_fill,
}


def _as_mesh_objects(objects: Objects) -> Objects:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes = [bpy.data.meshes.new_from_object(obj.evaluated_get(depsgraph)) for obj in objects]
    return [_linked(f"Fill {mesh.name}", mesh) for mesh in meshes]


def _linked(name: str, data: Any) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    scene: Any = bpy.context.scene
    scene.collection.objects.link(obj)
    return obj
