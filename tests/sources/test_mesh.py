import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from tests.scenes import add_materials, area, area_by_material, edit, grid, mesh_object, normals, square


def distance(middle):
    """From the centre of a 5 by 5 grid, in rings of cells."""
    return np.abs(middle[:2] - 2.5).max()


def fill_selection(**options):
    assert bpy.ops.mesh.earclip_fill(**options) == {"FINISHED"}
    return bpy.context.active_object


def test_a_ring_of_faces_keeps_its_hole():
    edit(grid(), faces=lambda middle: distance(middle) == 1)
    result = fill_selection()
    assert area(result) == 8
    assert len(result.data.vertices) == 16


def test_an_edge_loop_inside_a_surface():
    edit(grid(), edges=lambda middle: distance(middle) == 1.5)
    assert area(fill_selection()) == 9


def test_faces_and_an_edge_loop_together():
    edit(grid(), edges=lambda middle: distance(middle) in (0.5, 2.5))
    assert area(fill_selection()) == 24


def test_faces_that_touch_only_at_corners():
    edit(grid(), faces=lambda middle: middle.sum() % 2 == 1)
    assert area(fill_selection()) == 13


@pytest.mark.parametrize("selection", [True, False])
def test_a_fill_of_faces_keeps_their_side_and_material(selection):
    obj = grid(without=[(2, 2)])
    obj.data.flip_normals()
    add_materials(obj, "Unused", "Tiles")
    obj.data.polygons.foreach_set("material_index", [1] * 24)
    if selection:
        edit(obj, faces=lambda middle: True)
    result = fill_selection() if selection else fill([obj], fill_rule="NONZERO")[0]
    assert normals(result) == {(0, 0, -1)}
    assert area_by_material(result) == {"Tiles": 24}


def test_object_mode_takes_boundary_and_wire_loops_whatever_is_selected():
    corners = np.vstack([square(4), square(2)])
    obj = mesh_object(corners, edges=[(6, 7), (5, 4), (4, 7), (5, 6)], faces=[(0, 1, 2, 3)])
    assert area(fill([obj])[0]) == 12
    edit(obj, edges=lambda middle: middle[0] > 1)
    assert area(fill([obj])[0]) == 12
    assert bpy.context.edit_object == obj


def test_both_ends_of_a_tube_are_filled_on_their_own_planes():
    bpy.ops.mesh.primitive_cylinder_add(vertices=4, end_fill_type="NOTHING")
    (result,) = fill([bpy.context.object])
    assert area(result) == pytest.approx(4)
    assert normals(result) == {(0, 0, 1)}


@pytest.mark.parametrize("hidden", [False, True])
def test_modifiers_count(hidden):
    obj = mesh_object([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], edges=[(0, 1), (1, 2), (2, 3)])
    obj.modifiers.new("Mirror", "MIRROR")
    obj.hide_viewport = hidden
    assert area(fill([obj])[0]) == 2


def test_a_selection_lies_where_the_active_shape_key_shows_it():
    obj = grid(1)
    obj.shape_key_add(name="Basis")
    for point in obj.shape_key_add(name="Wide").data:
        point.co.x *= 3
    obj.active_shape_key_index = 1
    edit(obj, faces=lambda middle: True)
    assert area(fill_selection()) == 3


def test_a_closed_surface_is_refused():
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(OutlineError, match=r"Cube.*closed surface"):
        fill([bpy.context.object])
