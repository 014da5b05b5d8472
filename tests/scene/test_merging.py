"""What a merged mesh keeps of its target."""

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.api import fill
from addon.scene.attributes import column, read_attribute, write_attribute
from tests.formats.image.sprites import block, write_image
from tests.scenes import add_materials, area_by_material, link, positions
from tests.targets import added, ball, corner_normals, corner_points, facing, patch, tube

RAISED = {"thickness": 0.1, "merge": True}


def corners_by_place(mesh, values):
    """Keyed by the corner's point and the next one's."""
    points = [tuple(each) for each in corner_points(mesh).tolist()]
    return {
        (points[corner], points[face.loop_start + (corner - face.loop_start + 1) % face.loop_total]): values[
            corner
        ]
        for face in mesh.polygons
        for corner in face.loop_indices
    }


def assert_kept(target, result, read, tolerance=0.0):
    old, new = (corners_by_place(obj.data, read(obj.data)) for obj in (target, result))
    kept = [key for key in old if key in new]
    assert len(kept) > len(old) / 2
    assert np.array([new[key] for key in kept]) == approx(np.array([old[key] for key in kept]), abs=tolerance)


def with_custom_normals():
    obj = ball()
    obj.data.normals_split_custom_set_from_vertices(
        [(v.co * 0.5 + v.co.zxy * 0.1).normalized() for v in obj.data.vertices]
    )
    return obj


def with_free_normals():
    if bpy.app.version < (4, 5):
        pytest.skip("Blender has them from 4.5")
    obj = ball()
    write_attribute(obj.data, "custom_normal", "FLOAT_VECTOR", "POINT", positions(obj.data)[:, ::-1] / 2)
    return obj


def half_flat():
    obj = ball()
    for face in obj.data.polygons:
        face.use_smooth = face.center.z > 0
    return obj


def uneven():
    obj = ball()
    obj.scale = (-1.4, 1, 0.7)
    return obj


@pytest.mark.parametrize("make", [tube, with_custom_normals, with_free_normals, half_flat, uneven])
@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
def test_the_targets_shading_and_uvs_stay_right_up_to_the_outline(make, relief):
    target = make()
    (result,) = fill([patch(turn=10, z=0.1)], onto=target, relief=relief, **RAISED)
    assert_kept(target, result, corner_normals, 2e-3)
    assert_kept(target, result, lambda mesh: read_attribute(mesh.attributes["UVMap"]), 1e-6)


def test_the_pieces_of_cut_faces_shade_as_those_did():
    source = patch(2)
    add_materials(source, "Paint")
    (result,) = fill([source], onto=tube(), **RAISED)
    mesh = result.data
    side = [
        k
        for face in mesh.polygons
        if not face.material_index and abs(face.normal.z) < 0.5
        for k in face.loop_indices
    ]
    assert corner_normals(mesh)[side] == approx(corner_points(mesh)[side] * (0.5, 0.5, 0), abs=3e-3)


def test_attributes_and_groups_are_blended_at_new_vertices():
    target = added("cube", size=4)
    mesh, points = target.data, positions(target.data)
    write_attribute(mesh, "Height", "FLOAT", "POINT", points[:, 2])
    write_attribute(mesh, "Id", "INT", "FACE", np.arange(6) + 7)
    write_attribute(mesh, "Tint", "FLOAT_COLOR", "CORNER", np.c_[corner_points(mesh) / 4 + 0.5, np.ones(24)])
    write_attribute(mesh, "Lightmap", "FLOAT2", "CORNER", corner_points(mesh)[:, ::2])
    mesh.attributes.active_color_name = mesh.attributes.default_color_name = "Tint"
    target.vertex_groups.new(name="Unused")
    target.vertex_groups.new(name="Top").add(np.flatnonzero(points[:, 2] > 0).tolist(), 1, "REPLACE")
    target.modifiers.new("Cut", "SUBSURF").subdivision_type = "SIMPLE"
    source = patch()
    add_materials(source, "Paint")
    (result,) = fill([source], onto=target, **RAISED)
    mesh, heights = result.data, positions(result.data)[:, 2]
    assert read_attribute(mesh.attributes["Height"]) == approx(heights, abs=1e-5)
    assert read_attribute(mesh.attributes["Lightmap"]) == approx(corner_points(mesh)[:, ::2], abs=1e-5)
    assert read_attribute(mesh.attributes["Tint"])[:, 2] == approx(
        corner_points(mesh)[:, 2] / 4 + 0.5, abs=1e-5
    )
    assert set(read_attribute(mesh.attributes["Id"])) == set(range(7, 13))
    assert (mesh.attributes.active_color_name, mesh.uv_layers.active.name) == ("Tint", "UVMap")
    assert result.vertex_groups.keys() == ["Unused", "Top"]
    assert [sum(each.weight for each in v.groups) for v in mesh.vertices] == approx(
        heights / 4 + 0.5, abs=1e-5
    )
    own = [
        k for face in mesh.polygons if face.material_index and face.normal.y < -0.9 for k in face.loop_indices
    ]
    flat = fill([source], thickness=0.1)[0].data
    front = [k for face in flat.polygons if face.normal.z > 0.9 for k in face.loop_indices]
    spans = [
        np.ptp(read_attribute(each.attributes["UVMap"])[rows], axis=0)
        for each, rows in ((mesh, own), (flat, front))
    ]
    assert spans[0] == approx(spans[1], abs=1e-5)


def test_marks_stay_on_the_pieces_of_a_cut_edge():
    target = tube()
    ends = positions(target.data)[column(target.data.edges, "vertices", np.int32, 2)]
    is_marked = (abs(ends[:, :, :2] - (0, -2)) < 1e-4).all(axis=(1, 2))
    write_attribute(target.data, "bevel_weight_edge", "FLOAT", "EDGE", is_marked * 0.5)
    target.data.edges.foreach_set("use_seam", is_marked)
    (result,) = fill([patch()], onto=target, uv="NONE", **RAISED)
    mesh = result.data
    ends = positions(mesh)[column(mesh.edges, "vertices", np.int32, 2)]
    is_on_it = (abs(ends[:, :, :2] - (0, -2)) < 1e-4).all(axis=(1, 2))
    assert np.ptp(ends[is_on_it, :, 2], axis=1).sum() == approx(3)
    assert np.array_equal(read_attribute(mesh.attributes["bevel_weight_edge"]), is_on_it * 0.5)
    assert np.array_equal(column(mesh.edges, "use_seam", bool), is_on_it)


@pytest.mark.parametrize(
    ("own", "options", "slots", "front"),
    [
        (["Gold"], RAISED, ["Clay", "Glaze", "Gold"], "Gold"),
        ([], RAISED, ["Clay", "Glaze"], "Glaze"),
        ([], {"merge": True}, ["Clay", "Glaze", "Inlay"], "Inlay"),
        ([], {"thickness": 0.1, "relief": "INLAY"}, ["Clay", "Glaze", "Inlay"], "Inlay"),
        (["Gold"], RAISED | {"base": 0.1, "base_margin": 0.2}, ["Clay", "Glaze", "Gold", "Base"], "Gold"),
        (["Gold"], RAISED | {"part_materials": True}, ["Clay", "Glaze", *["Gold"] * 4], "Gold"),
    ],
)
def test_the_targets_slots_come_first(own, options, slots, front):
    target, source = added("cube", size=4), patch()
    add_materials(target, "Clay", "Glaze")
    add_materials(source, *own)
    for face in target.data.polygons:
        face.material_index = face.normal.y < -0.5
    (result,) = fill([source], onto=target, **options)
    assert [slot.name for slot in result.material_slots] == slots
    assert area_by_material(result)["Clay"] == approx(80)
    bpy.context.view_layer.update()
    hit = result.ray_cast((0.1, -9, 0.2), (0, 1, 0))[3]
    assert slots[result.data.polygons[hit].material_index] == front


def test_a_procedural_texture_stays_in_place():
    target = ball(location=(0.2, 0, 0.1), rotation=(0, 0.4, 0))
    (result,) = fill([patch()], onto=target, thickness=0.5, merge=True)
    for name in ("texspace_location", "texspace_size"):
        assert getattr(result.data, name)[:] == approx(getattr(target.data, name)[:], abs=1e-5)


@pytest.mark.parametrize("merge", [False, True])
def test_a_picture_lies_on_the_target_with_its_uvs(merge, tmp_path):
    sprite, target = facing(link("Sprite")), tube()
    add_materials(target, "Clay")
    values = block((10, 30), (10, 30), (40, 40))
    sprite.empty_display_type, sprite.empty_display_size = "IMAGE", 2
    sprite.data = bpy.data.images.load(str(write_image(tmp_path / "sprite.png", values)))
    (result,) = fill([sprite], onto=target, merge=merge)
    assert [slot.name for slot in result.material_slots] == ["Clay"] * merge + ["sprite.png"]
    own = [k for face in result.data.polygons if face.material_index == merge for k in face.loop_indices]
    uvs = read_attribute(result.data.attributes["UVMap"])[own]
    assert [uvs.min(), uvs.max()] == approx([0.25, 0.75], abs=0.02)
