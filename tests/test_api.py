import warnings

import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from tests.scenes import (
    add_materials,
    add_spline,
    area,
    curve_object,
    datablocks,
    link,
    mesh_object,
    positions,
    select,
    solid_volume,
    square,
    text_object,
)


def world_matrix(obj):
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world)


def test_the_result_is_a_new_valid_flat_mesh_beside_its_source():
    source = curve_object(square(4), square(2))
    add_materials(source, "Steel")
    shelf = bpy.data.collections.new("Shelf")
    bpy.context.scene.collection.children.link(shelf)
    bpy.context.scene.collection.objects.unlink(source)
    shelf.objects.link(source)
    select(source)

    (result,) = fill([source])

    assert area(result) == 12
    assert not result.data.validate()
    assert not any(face.use_smooth for face in result.data.polygons)
    assert result.data.uv_layers.active.name == "UVMap"
    assert result.data.uv_layers.active.active_render
    assert result.users_collection == (shelf,)
    assert result.data.materials.keys() == ["Steel"]
    assert bpy.context.selected_objects == [result] == [bpy.context.active_object]
    assert (source.type, len(source.data.splines), source.hide_get()) == ("CURVE", 2, False)


def test_results_come_in_the_order_of_their_sources():
    names = ["Zebra", "Curve.001", "Äpfel 7", "Curve"]
    sources = [curve_object(square(side), name=name) for side, name in enumerate(names, 1)]
    results = fill(source for source in sources)
    assert [area(result) for result in results] == [1, 4, 9, 16]
    assert [result.name for result in results] == [
        "Zebra_fill",
        "Curve_fill.001",
        "Äpfel 7_fill",
        "Curve_fill",
    ]


@pytest.mark.parametrize("name", ["Room101", "CO2", "2024", "v1.2", "Lot_7", "A.001 b", "back\\1"])
def test_a_result_keeps_the_digits_in_its_sources_name(name):
    assert fill(curve_object(square(), name=name))[0].name == f"{name}_fill"


def test_a_single_object_needs_no_list():
    assert [area(result) for result in fill(curve_object(square()))] == [4]


def test_a_material_linked_to_the_object():
    source = curve_object(square())
    add_materials(source, "On data")
    source.material_slots[0].link = "OBJECT"
    source.material_slots[0].material = bpy.data.materials.new("On object")
    assert fill([source])[0].data.materials.keys() == ["On object"]


@pytest.mark.parametrize("rotation_mode", ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
def test_the_place_survives_shear(rotation_mode):
    source = curve_object(square())
    source.parent = link("Parent", None)
    source.parent.scale, source.parent.location = (3, 1, 1), (1, 2, 3)
    source.matrix_parent_inverse.translation = (0, 5, 0)
    source.rotation_euler, source.delta_location, source.scale = (0.3, 0.2, 0.7), (1, 0, 0), (1, -2, 1)
    source.rotation_mode = rotation_mode
    (result,) = fill([source])
    assert result.parent == source.parent
    np.testing.assert_allclose(world_matrix(result), world_matrix(source), atol=1e-6)


def test_the_place_counts_constraints():
    source = curve_object(square())
    source.constraints.new("COPY_LOCATION").target = target = link("Target", None)
    target.location = (1, 2, 3)
    np.testing.assert_allclose(world_matrix(fill([source])[0])[:3, 3], (1, 2, 3))


def test_a_solid_is_watertight_with_seams_and_sharp_corners():
    (result,) = fill([curve_object(square(4), square(2), kind="BEZIER")], thickness=0.5)
    (flat,) = fill([bpy.data.objects["Outline"]])
    assert solid_volume(result) == pytest.approx(area(flat) * 0.5)
    assert not result.data.validate()
    assert all(face.use_smooth == (abs(face.normal.z) < 0.5) for face in result.data.polygons)
    assert sum(edge.use_seam for edge in result.data.edges) >= 2 * 96
    (box,) = fill([curve_object(square())], thickness=1)
    assert all(np.abs(normal.vector).max() == pytest.approx(1) for normal in box.data.corner_normals)


def test_points_come_back_bit_for_bit():
    ring = (square() * 0.1 + (1000.1, 0.3, 7.7)).astype(np.float32)
    assert sorted(positions(fill([curve_object(ring)])[0].data).tolist()) == sorted(ring.tolist())


BAD_OBJECTS = {
    "type EMPTY": lambda: link("Bad", None),
    "type CAMERA": lambda: link("Bad", bpy.data.cameras.new("Bad")),
    "area": lambda: curve_object([(0, 0, 0), (1, 0, 0), (2, 0, 0)]),
    "no (area|points|edges)": curve_object,
    "no (points|area|edges)": lambda: text_object(" "),
    "no edges": lambda: mesh_object(square()),
    "NaN|finite": lambda: curve_object([(0, 0, 0), (1, 0, 0), (np.nan, 1, 0)]),
    "flat": lambda: curve_object([(0, 0, 0), (1, 0, 1), (1, 1, 0), (0, 1, 1)]),
    "gap": lambda: curve_object(square(), closed=False),
}


@pytest.mark.parametrize("cause", BAD_OBJECTS)
def test_a_bad_last_object_is_named_and_leaves_nothing(cause):
    good, bad = curve_object(square(), name="Good"), BAD_OBJECTS[cause]()
    good.modifiers.new("Array", "ARRAY")
    bad.name = "Bad"
    select(good)
    before = datablocks()
    with pytest.raises(OutlineError, match=f'^"Bad": .*({cause})') as raised:
        fill([good, bad])
    assert raised.value.index == 1
    assert datablocks() == before
    assert bpy.context.selected_objects == [good]


def test_skip_errors_gives_none_and_a_warning_for_each_bad_object():
    bad = [make() for make in BAD_OBJECTS.values()]
    good = [curve_object(square(side), name="Good") for side in range(1, len(bad) + 1)]
    with pytest.warns(UserWarning, match="skipped") as told:
        results = fill(
            [obj for pair in zip(bad, good, strict=True) for obj in pair], skip_errors=True, hide_source=True
        )
    assert results[::2] == [None] * len(bad)
    assert [area(result) for result in results[1::2]] == [side**2 for side in range(1, len(bad) + 1)]
    assert [str(warning.message).split('"')[1] for warning in told] == [obj.name for obj in bad]
    assert set(bpy.context.visible_objects) == {*bad, *results[1::2]}


@pytest.mark.parametrize("live", [False, True])
def test_skip_errors_with_nothing_to_fill_changes_nothing(live):
    bad = [link("Null"), curve_object(square(), closed=False)]
    select(*bad)
    before = datablocks()
    with pytest.warns(UserWarning, match="skipped"):
        assert fill(bad, skip_errors=True, live=live) == [None, None]
    assert (datablocks(), set(bpy.context.selected_objects)) == (before, set(bad))


def test_a_live_result_follows_its_hidden_source():
    source = curve_object(square())
    (result,) = fill([source], live=True, hide_source=True)
    assert (source.visible_get(), source.hide_render) == (False, True)
    assert (result.visible_get(), result.hide_render) == (True, False)
    source.data.splines[0].points[2].co = (3, 3, 0, 1)
    bpy.context.view_layer.update()
    assert area(result) == 8


@pytest.mark.parametrize("objects", [[], [None], "Outline", None])
def test_what_is_no_object_is_refused(objects):
    with pytest.raises(OutlineError, match=r"nothing is selected|not a Blender object"):
        fill(objects)


@pytest.mark.parametrize(
    "option",
    [
        {"thickness": -1},
        {"faces": "HEXAGONS"},
        {"live": "yes"},
        {"skip_errors": "no"},
        {"hide_source": 2},
        {"gap": np.nan},
    ],
)
def test_a_bad_option_is_a_plain_value_error(option):
    source = curve_object(square())
    before = datablocks()
    with pytest.raises(ValueError, match=next(iter(option))) as raised:
        fill([source], **option)
    assert not isinstance(raised.value, OutlineError)
    assert datablocks() == before


def test_a_left_over_piece_gives_a_warning_that_can_be_made_an_error():
    source = curve_object(square())
    add_spline(source.data, [(5, 0, 0), (6, 1, 0)], closed=False)
    with pytest.warns(UserWarning, match=r'"Outline".*\(5, 0, 0\)'):
        assert area(fill([source])[0]) == 4
    before = datablocks()
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning):
        fill([source])
    assert datablocks() == before


@pytest.mark.parametrize(
    "rings", [[[0]], [[0, 1]], [[0, 2, 0]], [[1, 1, 1, 1]], [[0, 1, 0, 1], [2], [3, 3, 2]]]
)
def test_rings_shrunk_to_specks_do_not_stop_their_batch(rings):
    speck = curve_object(*(square()[ring] for ring in rings), name="Speck")
    with pytest.warns(UserWarning, match=r'"Speck".*fewer than three points'):
        assert [area(result) for result in fill([speck, curve_object(square())])] == [0, 4]
    with pytest.raises(OutlineError, match=r'"Speck".*no area'):
        fill([speck])


def test_a_source_in_an_excluded_collection():
    source = text_object("o")
    shelf = bpy.data.collections.new("Shelf")
    bpy.context.scene.collection.children.link(shelf)
    bpy.context.scene.collection.objects.unlink(source)
    shelf.objects.link(source)
    bpy.context.view_layer.layer_collection.children["Shelf"].exclude = True
    (result,) = fill([source], hide_source=True)
    assert area(result) > 0
    assert result.users_collection == (shelf,)
    bpy.context.view_layer.layer_collection.children["Shelf"].exclude = False
    assert (source.visible_get(), result.visible_get()) == (False, True)


def test_a_source_linked_from_a_library(tmp_path):
    source = text_object("o")
    source.data.offset = 0.01
    shelf = bpy.data.collections.new("Shelf")
    shelf.objects.link(source)
    expected = area(fill([source])[0])
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {shelf})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.collections = ["Shelf"]
    bpy.context.scene.collection.children.link(wanted.collections[0])
    (result,) = fill([bpy.data.objects["Text"]])
    assert area(result) == expected
    assert result.users_collection == (bpy.context.scene.collection,)


def test_a_live_fill_may_start_empty():
    source = text_object("")
    (result,) = fill([source], live=True)
    assert area(result) == 0
    source.data.body = "o"
    bpy.context.view_layer.update()
    assert area(result) > 0


@pytest.mark.parametrize(
    ("copy", "fill_rule"),
    [
        (square(), "EVEN_ODD"),
        (np.roll(square(), 1, axis=0)[::-1], "NONZERO"),
        (square(x=1e-6), "EVEN_ODD"),
    ],
)
def test_a_ring_that_its_copy_cancels_is_named(copy, fill_rule):
    doubled = curve_object(square(10), square(), copy, name="Doubled")
    with pytest.warns(UserWarning, match=r'"Doubled": the ring at \(.*drawn twice') as told:
        results = fill(
            [curve_object(square()), curve_object(square(3), square()), doubled], fill_rule=fill_rule
        )
    assert (len(told), area(results[2])) == (1, pytest.approx(100))


@pytest.mark.parametrize("step", ["addon.filling.plan.fill_outlines", "addon.scene.mesh._write_attributes"])
def test_running_out_of_memory_is_an_error_that_names_the_objects(monkeypatch, step):
    sources = [text_object("a"), text_object("b")]
    before = datablocks()
    monkeypatch.setattr(step, lambda *_: np.empty(2**60, np.uint8))
    with pytest.raises(OutlineError, match=f'not enough memory to fill "{sources[0].name}" and'):
        fill(sources)
    assert datablocks() == before
