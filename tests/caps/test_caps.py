import bpy
import bmesh
import numpy as np
import pytest

from tests.scenes import (
    add_materials,
    area,
    area_by_material,
    edit,
    grid,
    mesh_object,
    normals,
    positions,
    select,
    solid_volume,
    square,
)

SIDES = 12
WASHER_AREA = SIDES / 2 * np.sin(2 * np.pi / SIDES) * (2**2 - 1**2)


def hollow_tube(name="Tube"):
    """Cut square at z = 0, and slanted about z = 4."""
    turn = np.exp(2j * np.pi * np.arange(SIDES) / SIDES)
    rims = [
        np.column_stack([rim.real, rim.imag, top * (4 + 0.6 * rim.real)])
        for rim in (2 * turn, turn)
        for top in (0, 1)
    ]
    wall = np.array([(n, (n + 1) % SIDES, SIDES + (n + 1) % SIDES, SIDES + n) for n in range(SIDES)])
    return mesh_object(
        np.vstack(rims), faces=[*wall.tolist(), *(wall[:, ::-1] + 2 * SIDES).tolist()], name=name
    )


def cap(obj, edges=lambda middle: True, **options):
    edit(obj, edges=edges)
    assert bpy.ops.mesh.earclip_fill(in_place=True, **options) == {"FINISHED"}
    assert bpy.context.edit_object == obj
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not obj.data.validate()


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("inside_out", [False, True])
def test_a_hollow_tube_becomes_manifold_in_one_call(faces, inside_out):
    tube = hollow_tube()
    if inside_out:
        tube.data.flip_normals()
    before = positions(tube.data)
    cap(tube, faces=faces, thickness=1, simplify=1)
    assert solid_volume(tube) == pytest.approx(WASHER_AREA * (-4 if inside_out else 4))
    np.testing.assert_array_equal(positions(tube.data), before)
    assert len(bpy.data.objects) == 1


@pytest.mark.parametrize("max_edge", [0, 0.3])
@pytest.mark.parametrize("active_key", [0, 1])
def test_uvs_groups_and_shape_keys_stay_and_reach_new_vertices(max_edge, active_key):
    tube = hollow_tube()
    uvs = np.random.default_rng(1).random((len(tube.data.loops), 2), np.float32)
    tube.data.uv_layers.new().uv.foreach_set("vector", uvs.ravel())
    group = tube.vertex_groups.new()
    tube.shape_key_add(name="Basis")
    for index, point in enumerate(tube.shape_key_add(name="Wide").data):
        group.add([index], 0.5 + point.co.y / 5, "REPLACE")
        point.co.x *= 1.5
    tube.active_shape_key_index = active_key

    cap(tube, max_edge=max_edge)

    mesh = tube.data
    basis, wide = (np.array([point.co for point in key.data]) for key in mesh.shape_keys.key_blocks)
    mesh.vertices.foreach_set(
        "co", basis.ravel()
    )  # Blender leaves new vertices where the active key has them
    assert solid_volume(tube) == pytest.approx(WASHER_AREA * 4)
    np.testing.assert_allclose(wide, basis * (1.5, 1, 1), atol=1e-4)
    weights = [vertex.groups[0].weight for vertex in mesh.vertices]
    np.testing.assert_allclose(weights, 0.5 + basis[:, 1] / 5, atol=1e-4)
    now = np.array([corner.vector for corner in mesh.uv_layers[0].uv])
    old_corners = [loop.index for loop in mesh.loops if loop.vertex_index < 4 * SIDES][: len(uvs)]
    assert sorted(now[old_corners].tolist()) == sorted(uvs.tolist())
    for face in mesh.polygons[2 * SIDES :]:
        assert face.select
        assert np.linalg.det(np.diff(now[face.loop_indices], axis=0)) > 0
        if max_edge:
            assert (
                np.linalg.norm(basis[face.vertices] - np.roll(basis[face.vertices], 1, 0), axis=1).max()
                <= 0.3001
            )


def test_a_hole_in_a_sheet_takes_its_neighbours_side_and_material():
    sheet = grid(without=[(2, 2), (1, 1)])
    sheet.data.flip_normals()
    add_materials(sheet, "Unused", "Tiles")
    sheet.data.polygons.foreach_set("material_index", [1] * 23)
    cap(sheet, edges=lambda middle: np.abs(middle[:2] - 2.5).max() < 2)
    assert normals(sheet) == {(0, 0, -1)}
    assert area_by_material(sheet) == {"Tiles": 25}


def test_wire_loops_with_a_gap():
    wire = mesh_object([*square(), (-1, -0.999, 0)], edges=[(0, 1), (1, 2), (2, 3), (3, 4)])
    cap(wire)
    assert area(wire) == pytest.approx(4)
    assert len(wire.data.vertices) == 5


def test_neighbours_that_disagree_are_reported(capfd):
    tube = hollow_tube()
    tube.data.polygons[0].flip()
    cap(tube)
    assert "Recalculate Normals" in "".join(capfd.readouterr())


def loop_through(points):
    return mesh_object(points, edges=[(n, (n + 1) % len(points)) for n in range(len(points))])


def tube_with_loose_spokes():
    tube = hollow_tube()
    tube.data.edges.add(3)
    for edge, corner in zip(tube.data.edges[-3:], (0, 4, 8), strict=True):
        edge.vertices = corner, corner + 2 * SIDES
    return tube


REFUSED = {
    "no loose edges": tube_with_loose_spokes,
    "loops cross": lambda: loop_through(square()[[0, 2, 1, 3]]),
    "Merge by Distance": lambda: loop_through(square()[[0, 1, 1, 2, 3]]),
    "lie on the faces": lambda: grid(2),
}


def edit_all(*objects):
    select(*objects)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")


@pytest.mark.parametrize("cause", REFUSED)
def test_one_bad_mesh_leaves_every_mesh_as_it_was(cause):
    objects = [hollow_tube("A"), REFUSED[cause](), hollow_tube("Z")]
    faces = [len(obj.data.polygons) for obj in objects]
    edit_all(*objects)
    with pytest.raises(RuntimeError, match=f'"{objects[1].name}".*{cause}'):
        bpy.ops.mesh.earclip_fill(in_place=True)
    assert [len(bmesh.from_edit_mesh(obj.data).faces) for obj in objects] == faces


@pytest.mark.parametrize("cause", REFUSED)
def test_skip_errors_caps_the_other_meshes(cause, capfd):
    bad, tube = REFUSED[cause](), hollow_tube("Good")
    edit_all(bad, tube)
    bpy.ops.mesh.earclip_fill(in_place=True, skip_errors=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert solid_volume(tube) == pytest.approx(WASHER_AREA * 4)
    assert f'"{bad.name}": skipped' in "".join(capfd.readouterr())


def test_a_closed_mesh_is_refused_alone_but_does_not_stop_its_neighbour():
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    with pytest.raises(RuntimeError, match=r'"Cube".*faces on both sides'):
        bpy.ops.mesh.earclip_fill(in_place=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    cube, tube = bpy.context.object, hollow_tube()
    edit_all(cube, tube)
    bpy.ops.mesh.earclip_fill(in_place=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert [solid_volume(cube), solid_volume(tube)] == pytest.approx([8, WASHER_AREA * 4])
