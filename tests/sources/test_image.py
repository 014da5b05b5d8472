"""Image Empties as sources."""

import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from tests.formats.image.logos import BADGE, badge
from tests.formats.image.sprites import (
    block,
    covers,
    footprint,
    leaf,
    painted,
    qr_code,
    texture_of,
    uvs_of,
    write_image,
)
from tests.scenes import area, curve_object, datablocks, link, positions, select, solid_volume, square

BLOCK = block((5, 15), (10, 50))  # 40 x 10 pixels of 80 x 40, nearer the top left


@pytest.fixture
def image_empty(tmp_path):
    def make(values):
        obj = link("Sprite")
        obj.empty_display_type, obj.empty_display_size = "IMAGE", 8
        obj.data = bpy.data.images.load(str(write_image(tmp_path / "sprite.png", values)))
        return obj

    return make


def box(obj):
    points = positions(obj.data)[:, :2]
    return [*points.min(axis=0), *points.max(axis=0)]


def test_the_cutout_lies_where_the_viewport_shows_the_image(image_empty):
    empty = image_empty(BLOCK)
    empty.location, empty.rotation_euler = (5000, 2, 3), (1, 0.3, 0)
    select(empty)
    bpy.ops.object.earclip_fill()
    result = bpy.context.object
    assert box(result) == pytest.approx([-3, 0.5, 1, 1.5])
    assert result.matrix_world == empty.matrix_world
    assert footprint(result, BLOCK).bounds == pytest.approx((10, 25, 50, 35))
    assert texture_of(result).image == empty.data
    assert texture_of(result).outputs["Alpha"].links
    empty.empty_image_offset = (0, 0)
    assert box(*fill(empty)) == pytest.approx([1, 2.5, 5, 3.5])


def test_options_apply_and_other_sources_of_the_batch_keep_their_own_uvs(image_empty):
    cutout, other = fill([image_empty(BLOCK), curve_object(square())], thickness=0.5, offset=0.2, max_edge=1)
    assert solid_volume(cutout) == pytest.approx(4.4 * 1.4 * 0.5)
    corners = positions(cutout.data)[[loop.vertex_index for loop in cutout.data.loops], :2]
    np.testing.assert_allclose(uvs_of(cutout), corners / (8, 4) + 0.5, atol=1e-5)
    assert not other.data.materials


def test_custom_properties_give_the_threshold_and_the_budget(image_empty):
    values = leaf()
    empty = image_empty(values)
    empty["earclip_threshold"], empty["earclip_max_points"] = 0.5, 30
    (result,) = fill(empty)
    assert len(result.data.vertices) <= 30
    assert covers(footprint(result, values), values[..., 3] > 127)
    assert not covers(footprint(result, values), values[..., 3] > 0)
    empty["earclip_max_points"] = 2
    with pytest.raises(OutlineError, match=r"Sprite.*earclip_max_points must be"):
        fill(empty)


def test_a_live_cutout_follows_its_empty(image_empty):
    empty = image_empty(BLOCK)
    (result,) = fill(empty, live=True)
    empty.empty_display_size = 16
    bpy.context.view_layer.update()
    assert area(result) == pytest.approx(16)
    assert footprint(result, BLOCK).bounds == pytest.approx((10, 25, 50, 35))
    assert texture_of(result).image == empty.data


def test_a_live_cutout_follows_a_hidden_animated_empty_quietly(image_empty, capfd):
    empty = image_empty(BLOCK)
    for frame, size in ((2, 16), (1, 8)):
        empty.empty_display_size, empty.location.x = size, frame
        empty.keyframe_insert("empty_display_size", frame=frame)
        empty.keyframe_insert("location", frame=frame)
    (result,) = fill(empty, live=True)
    empty.hide_viewport = True
    for frame, expected in ((1, 4), (2, 16)):
        bpy.context.scene.frame_set(frame)
        assert (area(result), result.matrix_world.translation.x) == pytest.approx((expected, frame))
    assert "relation" not in "".join(capfd.readouterr())


def test_an_empty_without_pixels_names_the_cause_and_leaves_nothing(image_empty, tmp_path):
    missing, unset = image_empty(BLOCK), image_empty(BLOCK)
    missing.data.filepath, unset.data = str(tmp_path / "gone.png"), None
    sound, before = image_empty(BLOCK), datablocks()
    for obj, cause in ((missing, "gone.png.* is missing"), (unset, "has no image")):
        with pytest.raises(OutlineError, match=cause):
            fill([sound, obj])
    assert datablocks() == before


def test_a_hole_cut_in_a_cutout_keeps_its_picture(image_empty):
    empty = image_empty(BLOCK)
    (result,) = fill([empty, curve_object(square(0.5, y=1))], combine="DIFFERENCE")
    assert footprint(result, BLOCK).area == pytest.approx(400 - 25)
    assert footprint(result, BLOCK).bounds == pytest.approx((10, 25, 50, 35))
    assert texture_of(result).image == empty.data


def test_unsaved_paint_is_traced_and_kept(image_empty):
    empty = image_empty(BLOCK)
    painted = (block((0, 10), (0, 10))[::-1].ravel() / 255).astype(np.float32)
    empty.data.pixels.foreach_set(painted)
    assert area(*fill(empty)) == pytest.approx(1)
    np.testing.assert_allclose(empty.data.pixels[:], painted, atol=1e-6)


def test_a_solid_follows_the_shape_and_a_sheet_keeps_its_budget_also_when_live(image_empty):
    ink = qr_code(24)
    empty = image_empty(painted(ink, ground=(0, 0, 0, 0)))
    volume = pytest.approx(ink.sum() / 16, rel=1e-3)
    assert solid_volume(*fill(empty, thickness=1)) == volume
    (result,) = fill(empty, live=True)
    assert len(result.data.vertices) <= 64
    result.earclip.thickness = 1
    bpy.context.view_layer.update()
    assert solid_volume(result) == volume


def test_the_background_is_what_the_border_shows(image_empty):
    (result,) = fill(image_empty(block((5, 15), (10, 50), ground=(255, 0, 255, 255))))
    assert box(result) == pytest.approx([-3, 0.5, 1, 1.5])
    assert not texture_of(result).outputs["Alpha"].links


@pytest.mark.parametrize("live", [False, True])
def test_colours_are_traced_into_materials(image_empty, live):
    empty = image_empty(np.array(badge("jpeg").convert("RGBA")))
    empty["earclip_colors"], empty.rotation_euler = 4, (1, 0.3, 0)
    (result,) = fill(empty, thickness=1, live=live)
    if live:
        empty.empty_display_size = 300
        bpy.context.view_layer.update()
    areas = np.zeros(len(result.data.materials))
    for face in result.data.polygons:
        areas[face.material_index] += (
            face.area * (face.normal.z > 0.9) * (300 / empty.empty_display_size) ** 2
        )
    assert sorted(areas) == pytest.approx(sorted(each.area for each in BADGE.values()), rel=0.01)
    assert len(set(result.data.materials)) == 4 and solid_volume(result) > 0
