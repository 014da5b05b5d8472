"""Put on Surface, and imports onto an object."""

import json

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.scene.properties import option_values
from tests.formats.image.sprites import block, write_image
from tests.processes import ROOT
from tests.scenes import add_materials, datablocks, edit, mesh_object, select, square, text_object
from tests.targets import added, ball, facing, in_world, patch, tube, world_volume
from tests.ui.owners import pick, settings_of
from tests.writers.packages import read_3mf

FLAG = '<path d="M0 0h2v1H0z" fill="#ff0000"/><path d="M2 0h2v1H2z" fill="#0000ff"/>'


@pytest.fixture
def flag(tmp_path):
    """Red on the left and blue on the right, 4 by 1."""
    (path := tmp_path / "flag.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{FLAG}</svg>')
    return str(path)


def extruded_text():
    text = facing(text_object("I"))
    text.data.extrude = 0.1
    return text


def tilted_sheet():
    return facing(mesh_object(square(1) + square(1)[:, :1] * (0, 0, 0.1), faces=[range(4)], name="Sheet"))


@pytest.mark.parametrize("make", [patch, extruded_text, tilted_sheet])
@pytest.mark.parametrize("active", [0, 1])
def test_the_body_is_the_target_whichever_is_active(make, active):
    source, target = make(), tube()
    select(source, target, active=active)
    assert bpy.ops.object.earclip_wrap() == {"FINISHED"}
    assert bpy.context.selected_objects == [bpy.data.objects[f"{source.name}_fill"]]
    assert np.hypot(*in_world(bpy.context.object)[:, :2].T) == approx(2, abs=0.02)
    assert target.visible_get()


def test_of_two_flat_meshes_the_active_one_is_the_target():
    select(mesh_object(square(1, z=1), faces=[range(4)], name="Logo"), added("plane"))
    bpy.ops.object.earclip_wrap()
    assert bpy.context.object.name == "Logo_fill"


@pytest.mark.parametrize(
    ("preset", "change"), [("Emboss", 0.03), ("Engrave", -0.02), ("Inlay", 0), ("Decal", None)]
)
def test_a_preset_does_its_job_and_a_merged_target_is_hidden(preset, change):
    pick(preset, settings := settings_of("object.earclip_wrap"))
    select(patch(), target := tube())
    bpy.ops.object.earclip_wrap(**option_values(settings))
    assert target.hide_get() == target.hide_render == (change is not None)
    if change is not None:
        assert world_volume(bpy.context.object) - world_volume(target) == approx(change, abs=1e-3)


def test_fill_takes_a_target_by_name_and_may_leave_it_showing():
    target = tube()
    select(patch())
    bpy.ops.object.earclip_fill(onto="Target", thickness=0.1, relief="ENGRAVE", hide_target=False)
    assert world_volume(bpy.context.object) < world_volume(target) and target.visible_get()


@pytest.mark.parametrize(
    ("settings", "message"), [({}, "select an outline and"), ({"onto": "Mug"}, 'no object "Mug"')]
)
def test_put_on_surface_needs_a_target(settings, message):
    select(patch())
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.object.earclip_wrap(**settings)


def test_a_cap_takes_no_target():
    tube()
    edit(added("circle", name="Rim"), edges=lambda _: True)
    with pytest.raises(RuntimeError, match="cannot go onto a target"):
        bpy.ops.mesh.earclip_fill(in_place=True, onto="Target")


def middle_of(obj, color):
    points = in_world(obj)
    faces = [
        face for face in obj.data.polygons if obj.material_slots[face.material_index].name.endswith(color)
    ]
    return points[[vertex for face in faces for vertex in face.vertices]].mean(axis=0)


@pytest.mark.parametrize(
    ("side", "outward", "rightward"),
    [
        ("AUTO", (0, -1, 0), (1, 0, 0)),
        ("BACK", (0, 1, 0), (-1, 0, 0)),
        ("LEFT", (-1, 0, 0), (0, -1, 0)),
        ("TOP", (0, 0, 1), (1, 0, 0)),
        ("CURSOR", (1, 0, 0), (0, 1, 0)),
    ],
)
def test_an_import_fits_a_side_of_the_active_object_and_reads_from_outside(flag, side, outward, rightward):
    centre = np.array([5, 6, 7])
    added("cube", size=10, location=centre, rotation=(np.pi / 2, 0, 0)).scale = (0.01, 0.01, 0.01)
    bpy.context.scene.cursor.location = (5.05, 6, 7)
    bpy.ops.import_scene.earclip_svg(filepath=flag, onto_active=True, side=side)
    red, blue = (middle_of(bpy.context.object, color) for color in ("FF0000", "0000FF"))
    assert (red + blue) / 2 - centre == approx(0.05 * np.array(outward), abs=5e-3)
    assert (blue - red) / np.linalg.norm(blue - red) == approx(rightward, abs=0.2)
    assert np.ptp(in_world(bpy.context.object), axis=0).max() == approx(
        0.03 if side == "CURSOR" else 0.06, rel=0.01
    )


def test_an_import_goes_on_top_of_a_slab_at_the_size_given(flag):
    added("cube").scale = (4, 3, 0.2)
    bpy.ops.import_scene.earclip_svg(filepath=flag, onto="Target", size=1, thickness=0.1)
    points = in_world(bpy.context.object)
    assert [*points.min(axis=0), *points.max(axis=0)] == approx(
        [-0.5, -0.125, 0.2, 0.5, 0.125, 0.3], abs=2e-3
    )


def test_several_files_are_merged_side_by_side(flag, tmp_path):
    write_image(tmp_path / "a.png", block((5, 25), (5, 25)))
    write_image(tmp_path / "b.png", block((9, 29), (9, 29)))
    target, files = added("cube"), [{"name": "a.png"}, {"name": "b.png"}]
    bpy.ops.import_scene.earclip_png(
        directory=str(tmp_path), files=files, onto_active=True, thickness=0.1, merge=True
    )
    (result,) = bpy.context.visible_objects
    assert world_volume(result) - world_volume(target) == approx(2 * 0.036, rel=0.03)
    assert all("Image Texture" in each.node_tree.nodes for each in result.data.materials[1:])
    assert len(set(result.data.materials[1:])) == 2


def test_a_map_with_heights_and_no_colors_looks_like_the_target_it_is_merged_with():
    add_materials(added("cube"), "Stone")
    town = str(ROOT / "examples/files/town.geojson")
    bpy.ops.import_scene.earclip_geojson(
        filepath=town, onto_active=True, size=1, where="height", height_from="height", merge=True
    )
    assert bpy.context.object.data.materials.keys() == ["Stone"]
    assert world_volume(bpy.context.object) > 8


def test_a_map_lines_up_with_its_terrain(tmp_path):
    ring = [(10, 10), (20, 10), (20, 20), (10, 20), (10, 10)]
    crs = {"type": "name", "properties": {"name": "EPSG:25832"}}
    (path := tmp_path / "a.geojson").write_text(
        json.dumps({"type": "Polygon", "crs": crs, "coordinates": [ring]})
    )
    added("plane", size=100, location=(30, 0, 30), rotation=(0, -np.pi / 4, 0))
    bpy.ops.import_scene.earclip_geojson(filepath=str(path), onto_active=True, map_origin="0,0")
    x, _, z = in_world(bpy.context.object).T
    assert [x.min(), x.max()] == approx([10, 20], abs=0.1) and z == approx(x, abs=0.1)


@pytest.mark.parametrize(
    ("settings", "volumes"),
    [
        ({"relief": "INLAY"}, (-0.0975, 0.04875)),
        ({"relief": "INLAY", "parts": "COLOR"}, (-0.0975, 0.04875)),
        ({"parts": "COLOR"}, (0, 0.05125)),
    ],
)
def test_the_target_and_each_color_are_closed_parts_in_a_3mf(flag, settings, volumes, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.001
    target = tube()
    bpy.ops.import_scene.earclip_svg(filepath=flag, onto_active=True, size=2, thickness=0.1, **settings)
    select(*bpy.context.visible_objects)
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "a.3mf"))
    parts = read_3mf(tmp_path / "a.3mf")["a"]
    found = {"".join(set(part.colors)): part.solid.volume() for part in parts}
    whole = world_volume(target) + volumes[0]
    assert found == approx({"808080": whole, "FF0000": volumes[1], "0000FF": volumes[1]}, abs=1e-3)
    assert len({part.extruder for part in parts}) == 3


def test_a_refused_import_names_the_file_and_the_target(flag):
    add_materials(ball(), "Clay")
    before = datablocks()
    with pytest.raises(RuntimeError, match=r'"flag.svg": .*"Target"'):
        bpy.ops.import_scene.earclip_svg(filepath=flag, onto_active=True, relief="ENGRAVE", thickness=3)
    assert datablocks() == before and bpy.context.object.visible_get()
