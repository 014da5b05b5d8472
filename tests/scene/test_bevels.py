"""Bevels as Blender stores and exports them."""

import bpy
import numpy as np
import pytest

from addon.api import fill
from addon.core import triangulate
from tests.core.meshes import box, circle, in_space
from tests.core.topology import verify_as_stl
from tests.scenes import (
    add_materials,
    area_by_material,
    curve_object,
    positions,
    solid_volume,
    square,
    text_object,
)

RINGS = [np.float32(in_space(ring)) for ring in (box(-2, -2, 2, 2), circle(1, 24))]

# Blender 4.2 crashes at exit after a glTF export, so that runs in a process that skips its exit.
ROUND_TRIP = """
import os, bpy
for kind, suffix in (("gltf", "glb"), ("fbx", "fbx")):
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath("solid.blend"))
    getattr(bpy.ops.export_scene, kind)(filepath=f"solid.{suffix}", use_selection=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    getattr(bpy.ops.import_scene, kind)(filepath=f"solid.{suffix}")
    bpy.ops.object.transform_apply()
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(f"{kind}.blend"))
os._exit(0)
"""


def shading(mesh):
    """(corners, 6) the position and the normal of each corner."""
    points = [mesh.vertices[loop.vertex_index].co for loop in mesh.loops]
    return np.hstack([points, [normal.vector for normal in mesh.corner_normals]])


def farthest(some, others):
    return np.linalg.norm(some[:, None] - others, axis=2).min(axis=1).max()


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("options", [{"bevel": 0.2}, {"bevel": 0.8}, {"roof_pitch": 45}], ids=str)
def test_blender_shades_with_the_exact_normals(options, faces):
    (solid,) = fill([curve_object(*map(np.ndarray.tolist, RINGS))], thickness=1, faces=faces, **options)
    exact = triangulate(RINGS, thickness=1, faces=faces, **options).normals
    assert np.abs(shading(solid.data)[:, 3:] - exact).max() < 2e-3


def test_the_normals_survive_gltf_and_fbx(run_script, tmp_path):
    (solid,) = fill([curve_object(*map(np.ndarray.tolist, RINGS))], thickness=1, bevel=0.6, faces="QUADS")
    written = shading(solid.data)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "solid.blend"))
    run_script("-c", ROUND_TRIP)
    for kind in ("gltf", "fbx"):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / f"{kind}.blend"))
        read = shading(bpy.data.meshes[0])
        assert max(farthest(read, written), farthest(written, read)) < 5e-3, kind


@pytest.mark.parametrize("faces", ["TRIANGLES", "NGONS"])
@pytest.mark.parametrize("options", [{"bevel": 0.01}, {"bevel": 0.08}, {"roof_pitch": 45}], ids=str)
def test_a_title_is_a_valid_solid(options, faces):
    (title,) = fill([text_object("Bevel & 8@g")], faces=faces, **options)
    assert not title.data.validate()
    assert solid_volume(title) > 0


@pytest.mark.parametrize("both_sides", [False, True])
def test_a_roof_of_ngons_stays_manifold_when_blender_triangulates_it(both_sides):
    text = text_object("Wkx@3s")
    text.data.font = bpy.data.fonts.load(f"{bpy.utils.system_resource('DATAFILES')}/fonts/Inter.woff2")
    (title,) = fill([text], roof_pitch=40, faces="NGONS", both_sides=both_sides)
    verify_as_stl(positions(title.data), np.array([each.vertices for each in title.data.loop_triangles]))


def test_the_hair_that_is_left_along_a_ridge_has_room_in_the_uv_map():
    (tube,) = fill([text_object("R8")], stroke=0.03, bevel=0.015, join="ROUND")
    uvs = np.array([each.uv for each in tube.data.uv_layers[0].data], float).reshape(-1, 3, 2)
    areas = np.linalg.det(uvs[:, 1:] - uvs[:, :1])
    widths = [
        2 * face.area / np.ptp([tube.data.vertices[each].co for each in face.vertices], axis=0).max()
        for face in tube.data.polygons
    ]
    assert areas[np.greater(widths, 2.0**-23)].min() > 0  # a narrower one fits between two float32 UVs


def test_part_materials_follow_the_sources_own():
    source = curve_object(square(4))
    add_materials(source, "Gold")
    (solid,) = fill([source], thickness=3, bevel=1, bevel_segments=1, part_materials=True)
    assert solid.material_slots[0].name == "Gold"
    for slot, name in zip(solid.material_slots[1:], ["Bevel", "Wall", "Back"], strict=True):
        slot.material = bpy.data.materials.new(name)
    assert area_by_material(solid) == pytest.approx({"Gold": 4, "Bevel": 12 * 2**0.5, "Wall": 32, "Back": 16})


def test_a_difference_is_bevelled_along_its_cut():
    sources = curve_object(square(6)), curve_object(square(2))
    (frame,) = fill(sources, combine="DIFFERENCE", thickness=1, roof_pitch=45)
    assert solid_volume(frame) == pytest.approx(32 + 16)


def test_each_level_of_a_stack_has_its_bevel():
    sources = curve_object(square(8)), curve_object(square(4, z=2))
    (stack,) = fill(sources, combine="STACK", thickness=2, bevel=1, bevel_segments=1)
    assert solid_volume(stack) == pytest.approx(64 + (64 + 48 + 36) / 3 + 16 + (16 + 8 + 4) / 3)


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("options", [{}, {"max_edge": 0.1}, {"both_sides": True}], ids=str)
def test_subdivision_keeps_a_creased_front_flat(options, faces):
    def front_area():
        shown = title.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        return sum(face.area for face in shown.polygons if face.center.z > 0.14999)

    (title,) = fill([text_object("Ek8")], thickness=0.15, bevel=0.015, faces=faces, crease=True, **options)
    before = front_area()
    title.modifiers.new("Smooth", "SUBSURF").levels = 1
    assert front_area() == pytest.approx(before, rel=0.03)
