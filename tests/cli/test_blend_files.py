"""The command on .blend files."""

import math
from pathlib import Path

import bpy
import pytest
from pytest import approx

from tests.cli.scenes import box, files_in, load
from tests.formats.svg.drawings import write_svg


def add_square(name, collection, **properties):
    """From (0, 0) to (1, 1)."""
    curve = bpy.data.curves.new(name, "CURVE")
    spline = curve.splines.new("POLY")
    spline.points.add(3)
    spline.points.foreach_set("co", [0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1])
    spline.use_cyclic_u = True
    obj = bpy.data.objects.new(name, curve)
    for key, value in properties.items():
        setattr(obj, key, value)
    collection.objects.link(obj)
    return obj


def save(name="signs.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()), copy=True)
    return Path(name)


@pytest.fixture
def signs(earclip):
    scene = bpy.context.scene.collection
    letters = bpy.data.collections.new("Letters")
    scene.children.link(letters)
    plate = add_square("Plate", scene, location=(5, 0, 0))
    plate.data.materials.append(bpy.data.materials.new("Brass"))
    add_square("A", letters, parent=plate, location=(0, 3, 0))
    add_square("Spare", scene, hide_viewport=True, parent=plate, location=(0, 0, 2))
    bpy.ops.mesh.primitive_cube_add()
    letters.objects.link(bpy.context.object)
    bpy.ops.object.camera_add()
    return save()


@pytest.mark.parametrize(
    ("flags", "names", "expected"),
    [
        ("", ["A", "Plate"], [5, 0, 0, 6, 4, 0]),
        ("--object Plate --object Spare", ["Plate", "Spare"], [5, 0, 0, 6, 1, 2]),
        ("--collection Letters --object A", ["A"], [5, 3, 0, 6, 4, 0]),
        ("--size 8 --origin bottom --thickness 0.5", ["A", "Plate"], [-1, 0, 0, 1, 8, 0.5]),
    ],
)
def test_chosen_objects_keep_their_names_and_places(earclip, signs, flags, names, expected):
    before = signs.read_bytes()
    code, (report,), _ = earclip(signs, "-o", "out.glb", *flags.split())
    objects = load("out.glb")
    assert (code, sorted(objects), report["objects"]) == (0, names, len(names))
    assert box(*objects.values()) == approx(expected, abs=1e-5)
    assert signs.read_bytes() == before


def test_a_model_in_the_collection_is_named_as_left_out(earclip, signs):
    _, (report,), _ = earclip(signs, "-o", "out.stl", "--collection", "Letters")
    assert ['"Cube"' in warning for warning in report["warnings"]] == [True]


def test_a_blend_output_holds_the_meshes_and_their_materials_only(earclip, signs):
    assert earclip(write_svg(Path("logo.svg")), signs, "-o", "out.blend")[0] == 0
    objects = load("out.blend")
    assert {name: obj.type for name, obj in objects.items()} == dict.fromkeys(["A", "Plate", "logo"], "MESH")
    assert objects["Plate"].active_material.name == "Brass"
    assert not (bpy.data.curves or bpy.data.libraries or bpy.data.collections or objects["Plate"].keys())


def test_shear_from_a_parent_is_kept(earclip):
    scene = bpy.context.scene.collection
    parent = add_square("Parent", scene, scale=(3, 1, 1))
    add_square("Child", scene, parent=parent, rotation_euler=(0, 0, math.pi / 4))
    earclip(save(), "-o", "out.glb", "--object", "Child")
    half = math.sqrt(0.5)
    assert box(load("out.glb")["Child"]) == approx([-3 * half, 0, 0, 3 * half, 2 * half, 0], abs=1e-5)


def test_the_bottom_of_a_standing_outline_is_its_lowest_edge(earclip):
    add_square("Door", bpy.context.scene.collection, location=(4, 5, 6), rotation_euler=(math.pi / 2, 0, 0))
    earclip(save(), "-o", "out.glb", "--origin", "bottom")
    assert box(load("out.glb")["Door"]) == approx([-0.5, 0, 0, 0.5, 0, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--object Plat", 'no object named "Plat", only "A", "Camera"'),
        ("--collection Words", 'no collection named "Words"'),
        ("--object Plate --object Camera", '"Camera": '),
    ],
)
def test_a_bad_choice_fails_the_input(earclip, signs, flags, message):
    code, (report,), _ = earclip(signs, "-o", "out.glb", *flags.split())
    assert (code, files_in(".")) == (1, ["signs.blend"])
    assert message in report["error"]


def test_a_broken_or_blank_file_stops_no_other(earclip, signs):
    Path("broken.blend").write_text("not a scene")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    code, reports, _ = earclip("broken.blend", save("blank.blend"), signs, "-o", "out")
    assert (code, files_in("out")) == (1, ["signs.glb"])
    assert ["format" in reports[0]["error"], "nothing to fill" in reports[1]["error"]] == [True, True]


def test_an_input_is_never_overwritten(earclip, signs):
    before = signs.read_bytes()
    Path("link.blend").symlink_to(signs)
    assert earclip("link.blend", "-o", "./signs.blend")[0] == 2
    code, (report,), _ = earclip(signs, "-o", ".", "--format", "blend")
    assert (code, report["output"], signs.read_bytes()) == (0, "signs-2.blend", before)
