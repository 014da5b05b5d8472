"""A Model as Blender objects."""

import bpy
import numpy as np
import pytest

from addon.formats.colors import Color
from addon.scene.model import new_objects
from tests.core.meshes import SQUARE
from tests.writers.test_stl import model_of


def test_an_object_gets_its_name_materials_properties_and_sheared_place():
    model = model_of([SQUARE], thickness=1, part_materials=True)
    (given,) = model.objects
    given.suffix, given.materials, given.properties = "2", [Color(1, 0, 0, 1)], {"floors": 3}
    given.transform = np.array([[2, 1, 0, 5], [0, 1, 0, 6], [0, 0, -1, 7], [0, 0, 0, 1.0]])
    with new_objects(model) as (obj,):
        assert (obj.name, obj["floors"]) == ("code 2", 3)
    assert [material.name for material in obj.data.materials] == ["SVG FF0000"] * 4
    placed = [obj.matrix_basis @ vertex.co for vertex in obj.data.vertices]
    wanted = given.fill.vertices @ given.transform[:3, :3].T + given.transform[:3, 3]
    np.testing.assert_allclose(placed, wanted, atol=1e-5)


def test_an_error_while_the_objects_are_put_to_use_leaves_none():
    before = len(bpy.data.objects), len(bpy.data.meshes)
    with pytest.raises(KeyError), new_objects(model_of([SQUARE])) as made:
        raise KeyError(made[0].name)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == before
