"""Vertex groups and creases, as Blender's modifiers read them."""

import bpy
import bmesh
import numpy as np
import pytest
from mathutils import Matrix

from addon.api import fill
from tests.core.meshes import SQUARE, in_space
from tests.scenes import area, solid_volume, text_object

SEAM = [(0.5, 0.2, 0), (0.5, 0.8, 0)]


def panel():
    """A square of wire, with a seam and a loose vertex inside."""
    mesh = bpy.data.meshes.new("Panel")
    mesh.from_pydata([*in_space(SQUARE), *SEAM, (0.2, 0.2, 0)], [(0, 1), (1, 2), (2, 3), (3, 0), (4, 5)], [])
    obj = bpy.data.objects.new("Panel", mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def members(obj, name):
    group = obj.vertex_groups[name].index
    found = [vertex.co for vertex in obj.data.vertices if any(each.group == group for each in vertex.groups)]
    return sorted(np.round(np.array(found, float)[:, :2], 5).tolist())


def subdivided_area(obj):
    obj.modifiers.new("Subdivision", "SUBSURF").levels = 2
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return sum(face.area for face in mesh.polygons)


@pytest.mark.parametrize("live", [False, True])
def test_vertex_groups_mark_the_lines_and_the_rim(live):
    (result,) = fill([panel()], keep_lines=True, live=live)
    assert members(result, "Lines") == [[0.2, 0.2], [0.5, 0.2], [0.5, 0.8]]
    assert members(result, "Rim") == sorted(SQUARE.tolist())


def test_a_live_mesh_keeps_its_groups_in_their_places():
    source = panel()
    (result,) = fill([source], keep_lines=True, crease=True, live=True)
    result.vertex_groups.new(name="Mine")
    source.data.vertices[6].co.x = 0.3
    source.data.update()
    bpy.context.view_layer.update()
    assert result.vertex_groups.keys() == ["Rim", "Lines", "Mine"]
    assert members(result, "Lines")[0] == [0.3, 0.2]
    assert subdivided_area(result) == pytest.approx(1, rel=1e-3)


def test_a_live_mesh_goes_on_marking_a_group_that_was_renamed():
    (result,) = fill([panel()], keep_lines=True, live=True)
    result.vertex_groups["Rim"].name = "Pin"
    for offset, count in ((0.5, 4), (-1, 0), (0.25, 4)):
        result.earclip.offset = offset
        bpy.context.view_layer.update()
        assert result.vertex_groups.keys() == ["Pin", "Lines"]
        pin = result.vertex_groups["Pin"].index
        assert sum(each.group == pin for vertex in result.data.vertices for each in vertex.groups) == count


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("letter", "EaS8")
def test_creased_letters_keep_their_area_under_subdivision(letter, faces):
    (result,) = fill([text_object(letter)], crease=True, faces=faces)
    assert subdivided_area(result) == pytest.approx(area(result), rel=0.03)


def test_a_creased_solid_keeps_its_volume_and_a_plain_one_does_not():
    def kept_share(crease):
        (result,) = fill([text_object("Ea")], crease=crease, thickness=0.2)
        before = solid_volume(result)
        result.modifiers.new("Subdivision", "SUBSURF").levels = 2
        return solid_volume(result.evaluated_get(bpy.context.evaluated_depsgraph_get())) / before

    assert kept_share(True) == pytest.approx(1, rel=0.03)
    assert kept_share(False) < 0.9


def test_a_cap_in_place_is_refined_marked_and_creased():
    obj = panel()
    obj.data.transform(Matrix.Diagonal((6, 1, 1, 1)))
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.earclip_fill(in_place=True, min_angle=25, keep_lines=True, crease=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    capped = bmesh.new()
    capped.from_mesh(obj.data)
    assert np.degrees(min(loop.calc_angle() for face in capped.faces for loop in face.loops)) >= 25
    assert all(edge.link_faces for edge in capped.edges)
    assert {(1.2, 0.2), (3, 0.2), (3, 0.8)} <= set(map(tuple, members(obj, "Lines")))
    assert len(members(obj, "Rim")) == sum(vertex.is_boundary for vertex in capped.verts) > 4
    assert subdivided_area(obj) == pytest.approx(6, rel=1e-3)


@pytest.mark.parametrize("options", [{}, {"max_edge": 0.3}, {"faces": "NGONS"}, {"min_angle": 30}])
def test_a_cap_keeps_wires_that_cross_its_opening_and_each_other(options):
    bpy.ops.mesh.primitive_cylinder_add(vertices=8, end_fill_type="NOTHING", enter_editmode=True)
    obj = bpy.context.object
    tube = bmesh.from_edit_mesh(obj.data)
    top = [vertex for vertex in tube.verts if vertex.co.z > 0]
    for ends in ((top[0], top[4]), (top[2], top[6])):
        tube.edges.new(ends)
    tube.verts.new((0.3, 0.4, 1))
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.earclip_fill(in_place=True, keep_lines=True, **options)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert solid_volume(obj) == pytest.approx(4 * 2**0.5)
    lines = members(obj, "Lines")
    lines.remove([0.3, 0.4])
    assert [0, 0] in lines
    assert all(0 in place for place in lines)


def test_refining_a_cap_leaves_its_shell_closed():
    bpy.ops.mesh.primitive_cylinder_add(vertices=4, end_fill_type="NOTHING")
    obj = bpy.context.object
    obj.data.transform(Matrix.Diagonal((9, 1, 1, 1)) @ Matrix.Rotation(np.pi / 4, 4, "Z"))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.earclip_fill(in_place=True, min_angle=25)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(obj.data.vertices) > 8
    assert solid_volume(obj) == pytest.approx(36)


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("options", [{"stroke": 0.02}, {"offset": -0.028}], ids=str)
def test_narrow_bands_do_not_spill_over_their_corners_under_subdivision(options, faces):
    for result in fill([text_object(letter) for letter in "Ek"], crease=True, faces=faces, **options):
        assert subdivided_area(result) == pytest.approx(area(result), rel=0.03)
