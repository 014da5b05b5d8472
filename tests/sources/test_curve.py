import itertools

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Euler

from addon.api import OutlineError, fill
from addon.core.model.options import Options
from addon.sources import read_objects
from tests.scenes import (
    add_materials,
    add_spline,
    area,
    area_by_material,
    curve_object,
    datablocks,
    grid,
    link,
    normals,
    positions,
    select,
    square,
    text_object,
)

SEVEN_POINTS = [(0, 0, 0), (2, -1, 0), (4, 0, 1), (5, 2, 0), (3, 4, 0), (1, 3, 2), (-1, 2, 0)]


def drawn(obj):
    """The points of the wire that Blender shows."""
    return positions(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh())


def read_in_handler(obj):
    return read_objects([obj], Options(), bpy.context.evaluated_depsgraph_get())[0]


@pytest.mark.parametrize("closed", [True, False])
def test_bezier_points_are_blenders(closed):
    obj = curve_object(SEVEN_POINTS, kind="BEZIER", closed=closed)
    obj.data.resolution_u = 5
    for knot in obj.data.splines[0].bezier_points[2:4]:
        knot.handle_left_type = knot.handle_right_type = "VECTOR"
    np.testing.assert_allclose(read_objects([obj], Options())[0].outline.points, drawn(obj), atol=1e-5)


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_nurbs_points_are_blenders_even_where_its_wire_is_hidden(order):
    for count, closed, clamped, as_bezier in itertools.product((6, 7), *[(False, True)] * 3):
        obj = curve_object(SEVEN_POINTS[:count], kind="NURBS", closed=closed)
        spline = obj.data.splines[0]
        spline.points[2].co.w = 2.5
        spline.order_u, spline.use_endpoint_u, spline.use_bezier_u = order, clamped, as_bezier
        expected = drawn(obj)
        obj.data.extrude = 0.1
        for source in (read_objects([obj], Options())[0], read_in_handler(obj)):
            np.testing.assert_allclose(
                source.outline.points, expected, atol=1e-4, err_msg=str((count, closed, clamped, as_bezier))
            )


def test_tilted_bezier_washer():
    tilt = np.array(Euler((0.7, 0.4, 1.1)).to_matrix())
    flat = curve_object(square(4), square(2), kind="BEZIER", dimensions="2D")
    flat.data.fill_mode = "FRONT"
    expected = sum(
        f.area for f in flat.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().polygons
    )
    (result,) = fill([curve_object(square(4) @ tilt.T + 5, square(2) @ tilt.T + 5, kind="BEZIER")])
    assert area(result) == pytest.approx(expected, rel=1e-5)
    assert len(result.data.vertices) == len(result.data.polygons) == 96


def test_nurbs_circle():
    bpy.ops.curve.primitive_nurbs_circle_add()
    assert area(fill([bpy.context.object])[0]) == pytest.approx(np.pi, rel=0.01)


def test_text_covers_what_blender_fills():
    text = text_object("Bag 8")
    expected = sum(
        f.area for f in text.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().polygons
    )
    text.data.extrude = text.data.bevel_depth = 0.05
    (result,) = fill([text])
    assert area(result) == pytest.approx(expected, rel=1e-5)
    assert normals(result) == {(0, 0, 1)}


@pytest.mark.parametrize("offset", [0, 0.001])
def test_overlapping_letters_unite(offset):
    text = text_object("OO")
    text.data.space_character, text.data.offset = 0.5, offset
    united, alternating = (area(fill([text], fill_rule=rule)[0]) for rule in ("NONZERO", "EVEN_ODD"))
    assert area(fill([text])[0]) == united > alternating


def test_an_offset_does_not_turn_overlapping_rings_against_each_other():
    obj = curve_object(square(4), square(2, x=2), dimensions="2D")
    obj.data.fill_mode, obj.data.offset = "BOTH", 1e-4
    assert area(fill([obj], fill_rule="NONZERO")[0]) == pytest.approx(18, rel=1e-3)


def test_materials_that_modifiers_mix_up_are_reported():
    obj = curve_object(square(), square(), square(x=5))
    add_materials(obj, "First", "Other")
    obj.data.splines[2].material_index = 1
    obj.modifiers.new("Weld", "WELD")
    with pytest.warns(UserWarning, match="first one's material"):
        assert area_by_material(fill([obj])[0]) == {"First": 8}


def test_text_keeps_each_letters_material():
    text = text_object("II")
    add_materials(text, "Red", "Blue")
    text.data.body_format[1].material_index = 1
    for offset in (0, 0.01):
        text.data.offset = offset
        areas = area_by_material(fill([text])[0])
        assert areas["Red"] == pytest.approx(areas["Blue"], rel=1e-4)


def test_auto_takes_the_curves_rule_only_where_blender_applies_it():
    obj = curve_object(square(4), square(2), dimensions="2D")
    assert area(fill([obj])[0]) == 12
    if hasattr(obj.data, "fill_solver"):
        obj.data.fill_rule, obj.data.fill_solver = "NONZERO", "SWEEP_LINE"
        assert area(fill([obj])[0]) == 12
        obj.data.fill_solver = "CDT"
        assert area(fill([obj])[0]) == 16
        assert area(fill([obj], fill_rule="EVEN_ODD")[0]) == 12


def with_shape_key(obj):
    obj.shape_key_add(name="Basis")
    key = obj.shape_key_add(name="Wide")
    for point in key.data:
        point.co.x *= 3
    key.value = 0.5
    return 8


def with_hook(obj):
    hook = obj.modifiers.new("Hook", "HOOK")
    hook.object = link("Handle", None)
    hook.vertex_indices_set([1, 2])
    hook.object.location.x = 3
    return 10


def with_array(obj):
    array = obj.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 3, (2, 0, 0)
    return 12


def with_offset(obj):
    obj.data.offset, obj.data.fill_mode = 0.5, "BOTH"  # Blender shows no offset on a bare wire
    return 9


def with_nodes(obj):
    tree = bpy.data.node_groups.new("Double", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, scale, end = map(tree.nodes.new, ("NodeGroupInput", "GeometryNodeTransform", "NodeGroupOutput"))
    scale.inputs["Scale"].default_value = (2, 2, 2)
    tree.links.new(start.outputs[0], scale.inputs[0])
    tree.links.new(scale.outputs[0], end.inputs[0])
    obj.modifiers.new("Nodes", "NODES").node_group = tree
    return 16


DEFORMS = [with_shape_key, with_hook, with_array, with_offset, with_nodes]


@pytest.mark.parametrize("deform", DEFORMS)
@pytest.mark.parametrize("state", ["bare", "solid", "hidden", "unlinked", "edited"])
def test_the_outline_is_what_the_viewport_would_show(deform, state):
    obj = curve_object(square(), dimensions="2D")
    expected = deform(obj)
    if state == "solid":
        obj.data.fill_mode, obj.data.extrude, obj.data.bevel_depth = "BOTH", 0.3, 0.1
        obj.modifiers.new("Solidify", "SOLIDIFY")
    elif state == "unlinked":
        bpy.context.scene.collection.objects.unlink(obj)
    elif state == "edited":
        select(obj)
        bpy.ops.object.mode_set(mode="EDIT")
    obj.hide_viewport = state == "hidden"
    before = datablocks()

    (result,) = fill([obj])

    assert area(result) == pytest.approx(expected)
    bpy.data.meshes.remove(result.data)
    assert datablocks() == before
    assert obj.hide_viewport == (state == "hidden")


@pytest.mark.parametrize("deform", DEFORMS)
@pytest.mark.parametrize("fill_mode", ["NONE", "BOTH"])
def test_a_handler_reads_the_same_points(deform, fill_mode):
    obj = curve_object(square(), dimensions="2D")
    obj.data.fill_mode = fill_mode
    deform(obj)
    expected, found = (s.outline.points for s in (read_objects([obj], Options())[0], read_in_handler(obj)))
    np.testing.assert_allclose(np.unique(found, axis=0), np.unique(expected, axis=0), atol=1e-6)


@pytest.mark.parametrize("make", [lambda: curve_object(square()), lambda: text_object("o"), grid])
def test_instances_from_nodes_are_not_dropped_in_silence(make):
    obj = make()
    with_nodes(obj)
    assert area(fill([obj])[0]) > 0
    tree = obj.modifiers[0].node_group
    start, scale, end = tree.nodes
    instance, join = map(tree.nodes.new, ("GeometryNodeGeometryToInstance", "GeometryNodeJoinGeometry"))
    for tail, head in ((scale, instance), (instance, join), (start, join), (join, end)):
        tree.links.new(tail.outputs[0], head.inputs[0])
    with pytest.raises(OutlineError, match="Realize Instances"):
        fill([obj])


def test_text_typed_in_edit_mode_counts():
    text = text_object("I")
    one_letter = area(fill([text])[0])
    select(text)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.font.text_insert(text="I")
    assert area(fill([text])[0]) == pytest.approx(2 * one_letter)


def test_a_handler_refuses_a_body_that_hides_the_outline():
    obj = curve_object(square(), dimensions="2D")
    with_array(obj)
    obj.data.extrude = 1
    assert "Thickness" in str(read_in_handler(obj))


@pytest.mark.parametrize("arrayed", [False, True])
def test_edits_not_yet_written_back_count(arrayed):
    obj = curve_object(square())
    expected = with_array(obj) if arrayed else 4
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    for point in obj.data.splines[0].points:
        point.co.y *= 2
    assert area(fill([obj])[0]) == 2 * expected
    assert bpy.context.mode == "EDIT_CURVE"


@pytest.mark.parametrize("copies", [1, 3])
def test_each_splines_material_reaches_its_faces(copies):
    obj = curve_object(square(4), square(2))
    add_spline(obj.data, square(1, x=5))
    add_materials(obj, "Plate", "Inlay", "Dot")
    for index, spline in enumerate(obj.data.splines):
        spline.material_index = index
    if copies > 1:
        with_array(obj)
    areas = area_by_material(fill([obj], fill_rule="NONZERO")[0])
    assert areas == {"Plate": 12 * copies, "Inlay": 4 * copies, "Dot": copies}


def test_a_resolution_past_the_point_limit_is_refused():
    turn = np.linspace(0, 2 * np.pi, 7000, endpoint=False)
    obj = curve_object(name="Dense")
    spline = obj.data.splines.new("BEZIER")
    spline.bezier_points.add(len(turn) - 1)
    spline.bezier_points.foreach_set("co", np.column_stack([np.cos(turn), np.sin(turn), 0 * turn]).ravel())
    spline.resolution_u = 1024
    with pytest.raises(OutlineError, match=r"Dense.*limit"):
        fill([obj])


def shown_region(obj):
    """What the faces that Blender shows cover, seen from above."""
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    corners = positions(mesh)[[triangle.vertices[:] for triangle in mesh.loop_triangles]]
    return shapely.union_all(shapely.polygons(corners[:, :, :2]), grid_size=1e-7)


def assert_same_region(result, shown):
    assert shown_region(result).symmetric_difference(shown).area < 1e-4 * shown.area


def add_taper(obj):
    taper = obj.modifiers.new("Taper", "SIMPLE_DEFORM")
    taper.deform_method, taper.factor = "TAPER", 0.4


def add_hook(obj):
    hook = obj.modifiers.new("Hook", "HOOK")
    hook.object = link("Handle")
    hook.vertex_indices_set([3, 4, 5])
    hook.object.location = (0.04, -0.03, 0)


def add_cage(obj):
    bpy.ops.mesh.primitive_cube_add(size=30)
    cage = obj.modifiers.new("Cage", "MESH_DEFORM")
    cage.object, cage.precision = bpy.context.object, 2
    select(obj)
    bpy.ops.object.meshdeform_bind(modifier=cage.name)
    bpy.context.view_layer.update()
    for vertex in cage.object.data.vertices:
        vertex.co.x *= 1.5


STEPS = {
    "taper": add_taper,
    "hook": add_hook,
    "cage": add_cage,
    "array": with_array,
    "idle hook": lambda obj: obj.modifiers.new("Idle", "HOOK"),
    "triangulate": lambda obj: obj.modifiers.new("Triangulate", "TRIANGULATE"),
}


@pytest.mark.parametrize("steps", list(itertools.permutations(STEPS, 3))[::3], ids=", ".join)
def test_hook_and_mesh_deform_count_anywhere_in_the_stack(steps):
    obj = curve_object(square(), square(0.7), kind="BEZIER", dimensions="2D")
    obj.data.fill_mode, obj.data.resolution_u = "BOTH", 3
    for step in steps:
        STEPS[step](obj)
    shown = shown_region(obj)
    assert_same_region(fill([obj])[0], shown)
    obj.modifiers.new("Solidify", "SOLIDIFY")
    obj.hide_viewport = True
    assert_same_region(fill([obj])[0], shown)


def test_a_cage_bound_to_the_body_of_a_curve_is_refused():
    obj = curve_object(square(), dimensions="2D")
    obj.data.extrude = 0.2
    with_array(obj)
    add_cage(obj)
    with pytest.raises(OutlineError, match="take the body off"):
        fill([obj])


@pytest.mark.parametrize("change", [None, with_array, add_taper, "offset"])
@pytest.mark.parametrize("font", [None, "Inter.woff2"])
def test_an_underline_unites_with_descenders(font, change):
    text = text_object("gy pq")
    if font:
        text.data.font = bpy.data.fonts.load(f"{bpy.utils.system_resource('DATAFILES')}/fonts/{font}")
    text.data.resolution_u, text.data.underline_position = 3, -0.02
    if change == "offset":
        text.data.offset = 0.004
    elif change:
        change(text)
    letters = shown_region(fill([text])[0])  # Blender's own fill fails on this font's overlapping strokes
    for letter in text.data.body_format:
        letter.use_underline = True
    shown = shown_region(text)
    for live in (False, True):
        found = shown_region(fill([text], live=live)[0])
        assert shown.difference(found).area < 0.005 * shown.area
        assert found.difference(shown | letters).area < 0.005 * shown.area


def test_overlapping_letters_of_two_fonts_unite():
    text = text_object("HH")
    text.data.font_bold = bpy.data.fonts.load(f"{bpy.utils.system_resource('DATAFILES')}/fonts/Inter.woff2")
    text.data.body_format[1].use_bold, text.data.space_character = True, 0.1
    assert_same_region(fill([text])[0], shown_region(text))
