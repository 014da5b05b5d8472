"""File > Export for 3MF."""

import zipfile
from collections import Counter

import bpy
import pytest
from pytest import approx

from tests.scenes import select, text_object
from tests.writers.packages import read_3mf


@pytest.fixture
def exported(tmp_path):
    """Gives the parts of these objects, in a scene of millimetres."""
    bpy.context.scene.unit_settings.scale_length = 0.001

    def export(*objects, **settings):
        select(*objects)
        assert bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a"), **settings) == {"FINISHED"}
        return read_3mf(tmp_path / "a.3mf")["a"]

    return export


def cube(*colors, **placement):
    """A cube with sides of 2, and a material for each linear colour."""
    bpy.ops.mesh.primitive_cube_add(**placement)
    for color in colors:
        material = bpy.data.materials.new("Paint")
        material.diffuse_color = (*color, 1)
        bpy.context.object.data.materials.append(material)
    return bpy.context.object


def test_only_the_selection_is_written_with_its_modifiers_and_transforms(exported):
    cube(location=(50, 0, 0))
    row = cube((1, 0, 0), location=(0, 0, 5))
    row.scale = (-1, 2, 1)
    row.modifiers.new("Array", "ARRAY").relative_offset_displace = (2, 0, 0)
    (part,) = exported(row)
    assert (part.name, set(part.colors), part.solid.volume()) == (row.name, {"FF0000"}, approx(32))
    assert part.box == approx([-5, -2, 4, 1, 2, 6])


@pytest.mark.parametrize(("unit", "scale", "side"), [(1, 1, 2000), (0.01, 1, 20), (1, 0.02, 40)])
def test_the_size_follows_the_scenes_unit_and_the_scale(exported, unit, scale, side):
    bpy.context.scene.unit_settings.scale_length = unit
    assert exported(cube(), global_scale=scale)[0].box[3] == approx(side / 2)


def test_the_colors_of_an_import_come_back_and_equal_ones_share_an_extruder(exported, tmp_path):
    squares = '<path d="M0 0h1v1H0z" fill="#1d4f9c"/><path d="M2 0h1v1H2z" fill="#ffb020"/>'
    (tmp_path / "b.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{squares}</svg>')
    bpy.ops.import_scene.earclip_svg(filepath=str(tmp_path / "b.svg"), thickness=1)
    sign, other = bpy.context.object, cube()
    other.data.materials.append(sign.data.materials[1])
    parts = {part.name: part for part in exported(sign, other)}
    assert {name: set(part.colors) for name, part in parts.items()} == {
        "b 1D4F9C": {"1D4F9C"},
        "b FFB020": {"FFB020"},
        "Cube": {"FFB020"},
    }
    assert parts["Cube"].extruder == parts["b FFB020"].extruder != parts["b 1D4F9C"].extruder


def test_a_solid_of_several_materials_is_one_part_whose_triangles_keep_their_colors(exported, tmp_path):
    die = cube((1, 0, 0), (0, 0, 1))
    die.data.polygons.foreach_set("material_index", [0, 1, 1, 1, 1, 1])
    (part,) = exported(die)
    assert (Counter(part.colors), part.extruder, part.solid.volume()) == ({"FF0000": 2, "0000FF": 10}, 1, 8)
    assert zipfile.ZipFile(tmp_path / "a.3mf").read("3D/3dmodel.model").count(b'mmu_segmentation="8"') == 2


def test_a_cavity_stays_with_its_solid(exported):
    box = cube((1, 0, 0), (0, 0, 1))
    wall = box.modifiers.new("Wall", "SOLIDIFY")
    wall.thickness, wall.use_even_offset, wall.material_offset = 0.5, True, 1
    (part,) = exported(box)
    assert part.solid.volume() == approx(7, rel=1e-4)


def test_texts_and_instances_are_written_once_each(exported):
    text, block = text_object("I"), cube()
    group = bpy.data.collections.new("Group")
    group.objects.link(block)
    bpy.ops.object.collection_instance_add(collection="Group", location=(10, 0, 0))
    parts = exported(text, bpy.context.object)
    assert sorted((part.name, part.box[0] > 8) for part in parts) == sorted(
        [("Group", True), (text.name, False)]
    )


def test_edit_mode_gives_the_mesh_as_edited(exported, tmp_path):
    cube()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.resize(value=(2, 1, 1))
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a.3mf"))
    assert read_3mf(tmp_path / "a.3mf")["a"][0].solid.volume() == approx(16)


def test_what_is_no_solid_gets_a_warning(exported, capfd):
    bpy.ops.mesh.primitive_plane_add()
    plane, inverted = bpy.context.object, cube()
    inverted.data.flip_normals()
    exported(plane, inverted)
    printed = capfd.readouterr().out
    assert '"Plane": it is not a closed solid' in printed
    assert '"Cube": its faces point inward' in printed


def test_a_failure_names_its_cause_and_leaves_the_old_file(exported, tmp_path):
    (tmp_path / "a.3mf").write_text("old")
    bpy.ops.object.camera_add()
    with pytest.raises(RuntimeError, match="no selected object has faces"):
        exported(bpy.context.object)
    cube()
    with pytest.raises(RuntimeError, match="cannot write"):
        bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a.3mf" / "b.3mf"))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.3mf", "old")]
