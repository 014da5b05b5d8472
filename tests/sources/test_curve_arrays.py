import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from addon.core.model.options import Options
from addon.sources import read_objects
from tests.scenes import (
    add_materials,
    area,
    area_by_material,
    curve_object,
    link,
    positions,
    select,
    square,
)


def curves_object(*rings, kind="POLY", closed=True):
    if kind != "CATMULL_ROM":  # writing the type's attribute directly corrupts Blender's caches
        select(curve_object(*rings, kind=kind, closed=closed, name="Curves"))
        bpy.ops.object.convert(target="CURVES")
        return bpy.context.object
    obj = link("Curves", bpy.data.hair_curves.new("Curves"))
    obj.data.add_curves([len(ring) for ring in rings])
    obj.data.attributes["position"].data.foreach_set("vector", np.vstack(rings).ravel())
    if closed:
        obj.data.attributes.new("cyclic", "BOOLEAN", "CURVE").data.foreach_set("value", [True] * len(rings))
    return obj


def drawn(obj):
    """The points that Blender's own Curve to Mesh node gives."""
    tree = bpy.data.node_groups.new("Wire", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    info, wire, end = map(
        tree.nodes.new, ("GeometryNodeObjectInfo", "GeometryNodeCurveToMesh", "NodeGroupOutput")
    )
    info.inputs["Object"].default_value = obj
    tree.links.new(info.outputs["Geometry"], wire.inputs[0])
    tree.links.new(wire.outputs[0], end.inputs[0])
    holder = link("Wire", bpy.data.meshes.new("Wire"))
    holder.modifiers.new("Wire", "NODES").node_group = tree
    return positions(holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("kind", ["CATMULL_ROM", "POLY", "BEZIER", "NURBS"])
def test_points_are_blenders(kind, closed):
    rings = (np.vstack([square(4), (-3, 0, 1)]), square(1))
    obj = curves_object(*rings, kind=kind, closed=closed)
    assert obj.type == "CURVES"
    np.testing.assert_allclose(read_objects([obj], Options())[0].outline.points, drawn(obj), atol=1e-5)


def test_holes_and_materials():
    rings = (square(4), square(2), square(1, x=5))
    obj = curves_object(*rings)
    obj.data.attributes.new("material_index", "INT", "CURVE").data[2].value = 1
    add_materials(obj, "Plate", "Dot")
    assert area_by_material(fill([obj])[0]) == {"Plate": 12, "Dot": 1}


def test_open_curves_close_only_across_the_gap():
    with pytest.raises(OutlineError, match=r"Curves.*gap"):
        fill([curves_object(square(), closed=False)])
    assert area(fill([curves_object(square(), closed=False)], gap=2)[0]) == 4


def test_no_curves_at_all():
    with pytest.raises(OutlineError, match="Bald"):
        fill([link("Bald", bpy.data.hair_curves.new("Bald"))])
