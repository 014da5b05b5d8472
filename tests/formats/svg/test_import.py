"""File > Import, and dropped files."""

import bpy
import pytest
from mathutils import Color
from pytest import approx

from addon.core.model.options import OPTION_SPECS
from tests.formats.svg.drawings import SAMPLES, SQUARE, write_svg
from tests.scenes import area


def import_svg(path, **options):
    assert bpy.ops.import_scene.earclip_svg(filepath=str(path), **options) == {"FINISHED"}
    return bpy.context.object


def test_a_file_becomes_one_selected_mesh_with_its_colours():
    obj = import_svg(SAMPLES / "inkscape.svg", size=3.6, thickness=0.1, faces="QUADS")
    bpy.context.view_layer.update()
    assert (obj.name, bpy.context.selected_objects) == ("inkscape", [obj])
    assert tuple(obj.dimensions) == approx((3.6, 2.6, 0.1), abs=1e-5)
    assert not obj.data.validate()
    assert any(len(face.vertices) == 4 and face.normal.z > 0.9 for face in obj.data.polygons)
    assert sorted(material.name for material in obj.data.materials) == [
        "SVG 2A7FFF",
        "SVG FFCC00",
        "SVG FFFFFF",
    ]


def test_it_has_every_fill_option():
    properties = bpy.ops.import_scene.earclip_svg.get_rna_type().properties
    assert {spec.name for spec in OPTION_SPECS} <= set(properties.keys())


def test_dropped_files_lie_side_by_side_and_a_bad_one_stops_no_other(tmp_path):
    names = [write_svg(tmp_path / name).name for name in ("a.svg", "b é.SVG")]
    write_svg(tmp_path / "blank.svg", "")
    handler = bpy.types.IO_FH_earclip_svg
    assert handler.bl_import_operator == "import_scene.earclip_svg"
    assert handler.bl_file_extensions == ".svg;.svgz"
    files = [{"name": name} for name in ("blank.svg", *names)]
    bpy.ops.import_scene.earclip_svg(directory=str(tmp_path), files=files)
    assert {obj.name: obj.location.x for obj in bpy.context.selected_objects} == approx({"a": 0, "b é": 1.25})
    assert len(bpy.data.materials) == 1


def test_a_material_that_the_user_has_recoloured_is_not_reused(tmp_path):
    path = write_svg(tmp_path / "a.svg")
    first = import_svg(path).active_material
    first.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 0, 0, 1)
    assert import_svg(path).active_material != first


def test_it_works_from_edit_mode(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.mode_set(mode="EDIT")
    assert (import_svg(write_svg(tmp_path / "a.svg")).name, bpy.context.mode) == ("a", "OBJECT")


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("<g>", {}, '"a.svg": malformed XML'),
        (SQUARE, {"size": 0}, "size"),
        (SQUARE, {"thickness": -1}, "thickness"),
    ],
)
def test_an_error_leaves_nothing_behind(tmp_path, body, options, message):
    with pytest.raises(RuntimeError, match=message):
        import_svg(write_svg(tmp_path / "a.svg", body), **options)
    assert not (bpy.data.objects or bpy.data.meshes or bpy.data.materials)


@pytest.mark.parametrize(("system", "side"), [("METRIC", 40), ("NONE", 0.04)])
def test_true_size_follows_the_unit_scale(tmp_path, system, side):
    bpy.context.scene.unit_settings.system, bpy.context.scene.unit_settings.scale_length = system, 0.001
    path = write_svg(tmp_path / "a.svg", root='width="100mm" height="100mm" viewBox="0 0 100 100"')
    assert area(import_svg(path, keep_size=True)) == approx(side**2, rel=1e-5)


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="has one working colour space")
def test_colours_are_right_in_another_working_space(tmp_path):
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    obj = import_svg(write_svg(tmp_path / "a.svg", '<rect width="9" height="9" fill="#cc6633"/>'))
    color = Color(obj.active_material.diffuse_color[:3]).from_scene_linear_to_srgb()
    assert color[:] == approx((0.8, 0.4, 0.2), abs=1e-3)


def test_an_overridden_collection_that_is_active_does_not_break_an_import(tmp_path):
    scene, layer = bpy.context.scene, bpy.context.view_layer
    library = str(tmp_path / "library.blend")
    bpy.data.libraries.write(library, {bpy.data.collections.new("Rig")})
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.collections = ["Rig"]
    scene.collection.children.link(wanted.collections[0])
    wanted.collections[0].override_hierarchy_create(scene, layer)
    layer.active_layer_collection = layer.layer_collection.children[-1]
    assert bpy.context.collection.override_library
    assert import_svg(write_svg(tmp_path / "a.svg")).users_collection == (scene.collection,)
