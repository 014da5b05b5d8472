"""The normals of a bevel or a roof, as Blender shades them after the next tool."""

import math

import bpy
import bmesh
import numpy as np
import pytest
from mathutils import Matrix

from addon.api import fill
from addon.core.model.options import Options
from addon.filling import plan_fill
from addon.scene.attributes import column
from addon.scene.normals import write_normals
from tests.scenes import curve_object, link, mesh_object, select, text_object

SHAPES = [
    {"bevel": 0.025},
    {"bevel": 0.08, "faces": "QUADS", "both_sides": True},
    {"roof_pitch": 45, "faces": "NGONS"},
    {"roof_pitch": 80, "flip_normals": True},
]


def corner_normals(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return column(mesh.corner_normals, "vector", np.float32, 3)


def share_lit_wrongly(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    face = np.repeat(np.arange(len(mesh.polygons)), column(mesh.polygons, "loop_total", np.int32))
    cosines = (corner_normals(obj) * column(mesh.polygons, "normal", np.float32, 3)[face]).sum(axis=1)
    return np.average(
        cosines < math.cos(math.pi / 4), weights=column(mesh.polygons, "area", np.float32)[face]
    )


def title(**options):
    (made,) = fill([text_object("Hag&")], thickness=0.2, **(options or SHAPES[0]))
    select(made)
    return made


@pytest.mark.parametrize("options", SHAPES, ids=str)
@pytest.mark.parametrize("tilted", [False, True])
def test_blender_reads_back_the_normals_of_the_core(options, tilted):
    turn = np.linspace(0, math.tau, 90, endpoint=False)
    star = (1 + 0.3 * np.cos(7 * turn))[:, None] * np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    matrix = np.array(Matrix.Rotation(tilted, 3, (1, 2, 3)))
    sources = [text_object("R8@"), curve_object(star @ matrix, star @ matrix * (0.2, 0.2, 0.2))]
    plan = plan_fill(sources, Options(thickness=0.2, **options), "NONE", live=False, skip_errors=False)
    for made, wanted in zip(plan.create(), plan.model.fills, strict=True):
        assert np.linalg.norm(corner_normals(made) - wanted.normals, axis=1).max() < math.radians(2)


def test_a_fan_whose_faces_cancel_is_split():
    """A card has a face on each side, and no normal in between."""
    card = mesh_object([(0, 0, 0), (1, 0, 0), (0, 1, 0)], faces=[(0, 1, 2), (0, 2, 1)])
    card.data.shade_smooth()
    wanted = np.repeat(np.array([(0.6, 0, 0.8), (0, 0.6, -0.8)], np.float32), 3, axis=0)
    write_normals(card.data, wanted, np.zeros(3, bool))
    assert corner_normals(card) == pytest.approx(wanted, abs=1e-3)


def mirror(obj):
    obj.modifiers.new("Mirror", "MIRROR").use_axis = (True, False, True)


def twist(obj):
    obj.modifiers.new("Twist", "SIMPLE_DEFORM").angle = math.pi / 2


def bend(obj):
    bpy.ops.curve.primitive_bezier_circle_add()
    obj.modifiers.new("Curve", "CURVE").object = bpy.context.object


def join(obj):
    obj.rotation_euler.x = math.pi / 2
    other = mesh_object([(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)], faces=[(0, 1, 2)])
    select(obj, other)
    bpy.ops.object.join()
    return other


@pytest.mark.parametrize("options", SHAPES[:3], ids=str)
@pytest.mark.parametrize("change", [mirror, twist, bend, join])
def test_shading_follows_the_surface(change, options):
    made = title(**options)
    assert share_lit_wrongly(change(made) or made) < 0.02


def pose(obj, matrix):
    rig = link("Rig", bpy.data.armatures.new("Rig"))
    select(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Bone"].matrix_basis = matrix.to_4x4()
    obj.vertex_groups.new(name="Bone").add(range(len(obj.data.vertices)), 1, "REPLACE")
    obj.modifiers.new("Armature", "ARMATURE").object = rig


def turn_in_edit_mode(obj, matrix):
    bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(obj.data)
    edited.transform(matrix.to_4x4())
    bmesh.update_edit_mesh(obj.data)
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("turn", [pose, turn_in_edit_mode])
def test_the_normals_turn_with_the_mesh(turn):
    made, matrix = title(), Matrix.Rotation(2, 3, (1, 2, 3))
    before = corner_normals(made)
    turn(made, matrix)
    assert np.abs(corner_normals(made) - before @ np.array(matrix).T).max() < 0.02


def test_a_mesh_that_is_made_and_written_in_batches_shades_the_same(monkeypatch):
    def shading():
        mesh = fill([text_object("Bevel 8&")], thickness=0.2, bevel=0.03)[0].data
        marks = sum(edge.use_edge_sharp + 2 * edge.use_seam for edge in mesh.edges)
        return marks, np.abs([normal.vector for normal in mesh.corner_normals]).sum(axis=0)

    monkeypatch.setattr("addon.core.batching._SLOPED_VERTICES", 500)
    marks, normals = shading()
    monkeypatch.setattr("addon.scene.normals._RUN", 1000)
    assert shading() == (marks, pytest.approx(normals, rel=1e-6))
