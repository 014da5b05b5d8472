"""Live bevels."""

import bpy
import numpy as np
import pytest

from addon import api
from tests.live.scenes import curve, key, reopen, triangles
from tests.scenes import add_materials, area_by_material, solid_volume


def test_a_keyframed_width_runs_from_nothing_to_past_the_ridge():
    (result,) = api.fill([curve()], live=True, thickness=2, bevel_segments=1)
    key(result.earclip, "bevel", {1: 0, 12: 1.5})
    for frame in range(1, 13):
        corners = triangles(result, frame)
        width = result.earclip.bevel
        rise = min(width, 1)  # the square's sides meet 1 in from its rim
        expected = 4 * (2 - width) + 4 * (1 - (1 - rise) ** 3) / 3
        assert np.linalg.det(corners.astype(float)).sum() / 6 == pytest.approx(expected, rel=1e-5)
        assert solid_volume(result) > 0
    assert width == 1.5


def test_a_rebuild_keeps_what_was_put_in_the_slots_of_the_parts(tmp_path):
    source = curve()
    add_materials(source, "Front")
    (result,) = api.fill([source], live=True, thickness=1, bevel=0.1, bevel_segments=1, part_materials=True)
    for slot, name in zip(result.material_slots[1:], ["Bevel", "Wall", "Back"], strict=True):
        slot.material = bpy.data.materials.new(name)
    name = result.name
    result.earclip.bevel = 0
    bpy.context.view_layer.update()
    reopen(tmp_path)

    result = bpy.data.objects[name]
    result.earclip.bevel = 0.5
    bpy.context.view_layer.update()
    assert area_by_material(result) == pytest.approx({"Front": 1, "Bevel": 3 * 2**0.5, "Wall": 4, "Back": 4})
