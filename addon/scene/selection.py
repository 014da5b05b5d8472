"""The selected objects as a Model with colours for materials, for a writer that knows nothing of Blender."""

from __future__ import annotations

from typing import Any

import mathutils
import numpy as np

from ..core.base.arrays import Floats, starts_of, where
from ..core.base.halfedges import heads_of
from ..core.base.keys import pack
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.polygons import face_triangles
from ..formats.colors import Color, clamped, parse_color, rounded
from ..formats.gradients import PRINT_NOTE
from ..formats.model import Model, ModelObject
from .attributes import column
from .materials import atlas_averages, gradient_image_of

_DEFAULT_GREY = 0.8  # of a new shader's colour


def selection_model(depsgraph: Any) -> Model:
    """Returns the selected objects' triangles as shown: after modifiers, and with their instances."""
    model = Model()
    for instance in depsgraph.object_instances:
        obj, owner = instance.object, (instance.parent or instance.object).original
        # The mesh of a text or a curve comes as an instance too.
        if obj.type == "MESH" and instance.show_self and _is_chosen(owner, depsgraph.view_layer):
            transform = np.array(instance.matrix_world)
            if not (mesh := _triangles(obj, transform, owner.name)):
                continue
            if fault := _fault(mesh):
                model.warnings.append(f'"{owner.name}": {fault}')
            colors = [color_of(slot.material) for slot in obj.material_slots]
            if any(gradient_image_of(slot.material) for slot in obj.material_slots):
                model.notes = [PRINT_NOTE]
                _color_by_tile(obj, mesh, colors)
            model.objects.append(ModelObject(mesh, colors, owner.name, transform=transform))
    model.warnings = list(dict.fromkeys(model.warnings))
    return model


def _is_chosen(obj: Any, view_layer: Any) -> bool:
    """Returns whether an object is selected, or is a shown piece: a child of one that has no faces."""
    parent = obj.parent
    is_piece = parent and (parent.type == "EMPTY" or (parent.type == "MESH" and not parent.data.polygons))
    chosen = [obj, parent] if is_piece and obj.visible_get(view_layer=view_layer) else [obj]
    return any(each.select_get(view_layer=view_layer) for each in chosen)


def color_of(material: Any) -> Color | None:
    """Returns the colour that is set in a material's shader, or else its colour in the viewport."""
    if material is None:
        return None
    linear = material.diffuse_color[:3]
    output = material.node_tree and material.node_tree.get_output_node("ALL")
    for link in output.inputs["Surface"].links if output else ():
        socket = link.from_node.inputs.get("Base Color") or link.from_node.inputs.get("Color")
        if socket and socket.type == "RGBA" and not socket.is_linked:
            is_set = not np.allclose(socket.default_value[:3], _DEFAULT_GREY)
            linear = socket.default_value[:3] if is_set else linear
    red, green, blue = map(clamped, mathutils.Color(linear).from_scene_linear_to_srgb()[:])
    return rounded(Color(red, green, blue, 1.0))


def _color_by_tile(obj: Any, mesh: Mesh, colors: list[Color | None]) -> None:
    """Gives each triangle that shows an atlas the average colour of its own gradient, added to `colors`."""
    atlases = [atlas_averages(slot.material) for slot in obj.material_slots]
    layer = next((each for each in obj.data.uv_layers if each.active_render), None)
    if layer is None or all(each is None for each in atlases):
        return
    sizes = column(obj.data.polygons, "loop_total", np.int32).astype(np.int64)
    sums = np.add.reduceat(column(layer.uv, "vector", np.float32, 2), starts_of(sizes)[:-1])
    middles = np.nan_to_num(sums / sizes[:, None]).clip(0, 1).repeat(sizes - 2, axis=0)
    slots = mesh.materials.copy()
    for slot, averages in enumerate(atlases):
        if averages is not None:
            own, size = where(slots == slot), np.array(averages.shape[::-1])
            columns, rows = np.minimum(middles[own] * size, size - 1).astype(np.int64).T
            found, index = np.unique(averages[rows, columns], return_inverse=True)
            mesh.materials[own] = len(colors) + index
            colors += [parse_color(f"{rgb:06x}") if rgb >= 0 else colors[slot] for rgb in found.tolist()]


def _triangles(obj: Any, transform: Floats, name: str) -> Mesh | None:
    """Returns the object's faces as triangles, or None if it has none."""
    data = obj.to_mesh()
    try:
        vertices = column(data.vertices, "co", np.float32, 3)
        corners = column(data.loops, "vertex_index", np.int32).astype(np.int64)
        sizes = column(data.polygons, "loop_total", np.int32).astype(np.int64)
        materials = column(data.polygons, "material_index", np.int32).astype(np.int64)
    finally:
        obj.to_mesh_clear()
    if not (np.isfinite(vertices).all() and np.isfinite(transform).all()):
        raise OutlineError("it has a coordinate that is not a finite number", name=name)
    if not len(sizes):
        return None
    triangles = corners[face_triangles(vertices[corners], starts_of(sizes))]
    return Mesh(
        vertices=vertices,
        triangles=triangles,
        corners=triangles.ravel(),
        face_starts=3 * np.arange(len(triangles) + 1),
        materials=materials.repeat(sizes - 2),
    )


def _fault(mesh: Mesh) -> str:
    """Returns why the triangles are not the outside of a solid, or "" if they are."""
    tails, heads = mesh.corners, heads_of(mesh.corners)
    forward, backward = np.sort(pack(tails, heads)), np.sort(pack(heads, tails))
    if (forward != backward).any() or (forward[1:] == forward[:-1]).any():
        return "it is not a closed solid, so a slicer has to repair it"
    centred = mesh.vertices - mesh.vertices.mean(axis=0, dtype=np.float64)
    if np.linalg.det(centred[mesh.triangles]).sum() < 0:
        return "its faces point inward; use Mesh > Normals > Recalculate Outside"
    return ""
