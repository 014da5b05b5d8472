"""Finished meshes as Blender stores, shades and exports them."""

import bpy
import bmesh
import numpy as np
import pytest

from addon.api import fill
from tests import judge
from tests.core.meshes import box, circle, in_space
from tests.scenes import area, curve_object, solid_volume, text_object

KINDS = ["TRIANGLES", "QUADS", "NGONS"]

# Blender 4.2 crashes at exit after a glTF export, so that runs in a process that skips its exit.
EXPORT = """
import os, sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
bpy.ops.export_scene.gltf(filepath=sys.argv[2], use_selection=True)
os._exit(0)
"""


def values(items, field, width):
    found = np.empty((len(items), width), np.float32)
    items.foreach_get(field, found.ravel())
    return found.astype(float)


def uv_areas(mesh):
    loops = values(mesh.loop_triangles, "loops", 3).astype(int)
    a, b, c = (values(mesh.uv_layers[0].uv, "vector", 2) @ [1, 1j])[loops.T]
    return ((b - a).conj() * (c - a)).imag / 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("ignore:.*is drawn twice")  # as one of the cases is
def test_every_case_is_a_valid_solid(kind):
    shapes = [shape for shape in judge.load("cases") if shape.fill_rule == "NONZERO" and shape.region.area]
    for shape in shapes:
        thickness = shape.region.area**0.5
        source = curve_object(*(in_space(ring).tolist() for ring in shape.rings))
        (solid,) = fill([source], thickness=thickness, faces=kind, fill_rule="NONZERO")
        assert not solid.data.validate(), shape.name
        assert solid_volume(solid) == pytest.approx(thickness**3, rel=1e-4, abs=0), shape.name
    assert len(shapes) > 25


@pytest.mark.parametrize("kind", KINDS)
def test_walls_shade_round_on_curves_and_flat_elsewhere(kind):
    rings = in_space(box(-2, -2, 2, 2)).tolist(), in_space(circle()).tolist()
    (solid,) = fill([curve_object(*rings)], thickness=1, faces=kind)
    mesh = solid.data
    for face in mesh.polygons:
        for loop in face.loop_indices:
            x, y, _ = mesh.vertices[mesh.loops[loop].vertex_index].co
            in_bore = abs(face.normal.z) < 0.5 and abs(x) < 1.5
            expected = (-x, -y, 0) if in_bore else face.normal[:]
            assert mesh.corner_normals[loop].vector[:] == pytest.approx(expected, abs=1e-3)


def test_a_wall_one_rounding_step_wide_has_room_in_the_uv_map():
    ring = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1e-7, 1, 0), (0, 1, 0)]
    (solid,) = fill([curve_object(ring)], thickness=1)
    assert uv_areas(solid.data).min() > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_solid_survives_gltf(kind, run_script, tmp_path):
    text = text_object("B8g")
    (flat,) = fill([text])
    expected_volume = area(flat) * 0.2
    (solid,) = fill([text], thickness=0.2, faces=kind, max_edge=0.1)
    name, uv_area = solid.name, uv_areas(solid.data).sum()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj == solid)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "solid.blend"))
    run_script("-c", EXPORT, tmp_path / "solid.blend", tmp_path / "solid.glb")

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "solid.glb"))
    returned = bpy.data.objects[name]
    assert uv_areas(returned.data).sum() == pytest.approx(uv_area, rel=1e-4)
    welded = bmesh.new()  # glTF stores a vertex once for each of its normals and UVs
    welded.from_mesh(returned.data)
    bmesh.ops.remove_doubles(welded, verts=welded.verts, dist=1e-7)
    welded.to_mesh(returned.data)
    assert solid_volume(returned) == pytest.approx(expected_volume, rel=1e-4)
