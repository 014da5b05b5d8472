"""Gradients in each format that the command writes, and in a scene."""

import re
import zipfile

import bpy
import pytest

from tests.cli.scenes import load
from tests.formats.svg.drawings import write_svg
from tests.formats.svg.test_gradients import BOX, PICTURES, RED_TO_BLUE, linear, radial
from tools.compare_icons import THICKNESS, compare, is_watertight, read_glb

PRINT_NOTE = "for printing, each gradient is one part in its average colour"
RAMP = linear("", RED_TO_BLUE) + BOX


def test_a_glb_shows_the_picture_on_a_closed_solid(earclip, tmp_path):
    path = write_svg(tmp_path / "a.svg", PICTURES["over another"])
    flags = "--thickness", THICKNESS, "--bounds", "page", "--origin", "top-left"
    assert earclip(path, "-o", "a.glb", *flags)[0] == 0
    solid = read_glb(tmp_path / "a.glb")
    assert compare(path, solid, 50)[0] == 0 and is_watertight(solid)


@pytest.mark.parametrize("extension", ["fbx", "obj", "blend"])
def test_the_image_comes_back(earclip, tmp_path, extension):
    assert earclip(write_svg(tmp_path / "a.svg", RAMP), "-o", f"out/a.{extension}")[0] == 0
    (tmp_path / "out").rename(tmp_path / "moved")
    (obj,) = load(f"moved/a.{extension}").values()
    (link,) = obj.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].links
    image = link.from_node.image
    for loop, uv in zip(obj.data.loops, obj.data.uv_layers[0].data, strict=True):
        column, row = (int(share * side) for share, side in zip(uv.uv, image.size, strict=True))
        is_left = obj.data.vertices[loop.vertex_index].co.x < 0
        assert image.pixels[4 * (row * image.size[0] + column) :][:3] == (is_left, 0, not is_left)


@pytest.mark.parametrize("extension", ["3mf", "stl"])
def test_a_print_has_one_part_in_the_average_colour(earclip, tmp_path, extension):
    _, (report,), _ = earclip(write_svg(tmp_path / "a.svg", RAMP), "-o", f"a.{extension}", "--thickness", 0.1)
    assert PRINT_NOTE in report["notes"]
    if extension == "3mf":
        model = zipfile.ZipFile("a.3mf").read("3D/3dmodel.model")
        assert (model.count(b"<triangle "), model.count(b"#800080")) == (12, 1)


def test_imports_share_a_material_which_prints_as_its_average(tmp_path):
    path, materials = write_svg(tmp_path / "a.svg", RAMP), set()
    for size in 1, 3:
        bpy.ops.import_scene.earclip_svg(filepath=str(path), size=size, thickness=0.1)
        materials.add(bpy.context.object.active_material)
    assert len(materials) == len(bpy.data.images) == 1
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a.3mf"))
    assert b"#800080" in zipfile.ZipFile(tmp_path / "a.3mf").read("3D/3dmodel.model")


def test_an_obj_material_does_not_tint_its_image(earclip, tmp_path):
    assert earclip(write_svg(tmp_path / "a.svg", RAMP), "-o", "a.obj")[0] == 0
    assert re.findall("^Kd .*", (tmp_path / "a.mtl").read_text(), re.MULTILINE) == ["Kd 1 1 1"]


def test_each_material_of_an_import_has_its_own_image_and_alpha(tmp_path):
    body = ""
    for k, color in enumerate(["#f00", "#0f0", "#f008", "#0f08"]):
        body += linear("", f'<stop stop-color="{color}"/><stop offset="1"/>', k)
        body += f'<rect x="{k * 20}" width="9" height="9" fill="url(#{k})"/>'
    bpy.ops.import_scene.earclip_svg(filepath=str(write_svg(tmp_path / "a.svg", body)))
    found = []
    for material in bpy.context.object.data.materials:
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        image = inputs["Base Color"].links[0].from_node.image
        found.append((max(image.pixels[:][::4]) > 0.9, inputs["Alpha"].is_linked))
    assert found == [(True, False), (False, False), (True, True), (False, True)]


def test_an_atlas_prints_from_a_scene_as_it_does_from_the_command(earclip, tmp_path):
    body = ""
    for k in range(260):
        body += (linear, radial)[k % 2]("", f'<stop stop-color="hsl({k},90%,50%)"/><stop offset="1"/>', k)
        body += f'<rect x="{k % 20 * 5}" y="{k // 20 * 5}" width="4" height="4" fill="url(#{k})"/>'
    path = write_svg(tmp_path / "a.svg", body)
    bpy.ops.import_scene.earclip_svg(filepath=str(path), thickness=0.1)
    assert len(bpy.data.images) == 1
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "scene.3mf"))
    assert earclip(path, "-o", "command.3mf", "--thickness", 0.1)[0] == 0
    models = (zipfile.ZipFile(f"{name}.3mf").read("3D/3dmodel.model") for name in ("scene", "command"))
    scene, command = (set(re.findall(rb"#[0-9A-F]{6}", model)) for model in models)
    assert scene == command and len(scene) > 250
