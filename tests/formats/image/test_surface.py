"""A cut-out's UVs and material, flat, with a margin and as a solid."""

import io

import bpy
import numpy as np
import pytest
import shapely
from PIL import Image

from tests.formats.image.sprites import (
    block,
    disc,
    footprint,
    imported,
    leaf,
    painted,
    qr_code,
    texture_of,
    uvs_of,
    write_image,
)
from tests.scenes import positions, solid_volume

BLOCK = block((5, 15), (10, 50))  # 40 x 10 pixels of 80 x 40, nearer the top left


def shown(obj):
    return np.array(Image.open(io.BytesIO(texture_of(obj).image.packed_file.data)))


@pytest.mark.parametrize(
    "options", [{}, {"thickness": 0.1}, {"max_edge": 0.1, "faces": "QUADS"}, {"uv": "WORLD"}]
)
def test_uvs_match_the_image(tmp_path, options):
    obj = imported(tmp_path, BLOCK, **options)
    corners = positions(obj.data)[[loop.vertex_index for loop in obj.data.loops], :2]
    np.testing.assert_allclose(uvs_of(obj) * (80, 40), corners * 40 + (30, 30), atol=1e-4)


def test_the_page_keeps_the_frames_of_an_animation_in_place(tmp_path):
    points = positions(imported(tmp_path, BLOCK, bounds="PAGE", origin="BOTTOM_LEFT", size=80).data)
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx([10, 25, 0, 50, 35, 0])


def test_the_material_shows_the_image_with_its_alpha(tmp_path):
    obj = imported(tmp_path, leaf(32))
    links = {
        output.name: [link.to_socket.name for link in output.links] for output in texture_of(obj).outputs
    }
    assert links == {"Color": ["Base Color"], "Alpha": ["Alpha"]}
    np.testing.assert_array_equal(shown(obj), leaf(32))


def test_a_scan_is_opaque(tmp_path):
    obj = imported(tmp_path, block((5, 15), (10, 50), ground=(255,) * 4)[..., :3])
    assert not texture_of(obj).outputs["Alpha"].links


def test_an_offset_is_a_margin_that_may_pass_the_edge_of_the_image(tmp_path):
    obj = imported(tmp_path, BLOCK, size=40, offset=8)
    assert footprint(obj, BLOCK).symmetric_difference(shapely.box(2, 17, 58, 43)).area < 1e-2
    np.testing.assert_array_equal(shown(obj), BLOCK)


def test_pixels_on_the_edge_are_not_stretched_over_the_margin(tmp_path):
    values = block((0, 10), (0, 40))
    obj = imported(tmp_path, values, size=40, offset=8)
    np.testing.assert_array_equal(shown(obj)[1:-1, 1:-1], values)
    assert shown(obj)[..., 3].sum() == values[..., 3].sum()
    mapping = texture_of(obj).inputs["Vector"].links[0].from_node.inputs
    low, span = (np.array(mapping[name].default_value[:2]) * (82, 42) for name in ("Location", "Scale"))
    assert [*low, *span] == pytest.approx([1, 1, 80, 40])


def test_with_a_thickness_it_is_closed_and_printed_on_white_card(tmp_path):
    values = BLOCK.copy()
    values[4, 10] = (0, 0, 0, 51)
    obj = imported(tmp_path, values, size=40, thickness=2, offset=2)
    assert solid_volume(obj) == pytest.approx(44 * 14 * 2)
    assert not texture_of(obj).outputs["Alpha"].links
    assert shown(obj)[[0, 4, 5], 10].tolist() == [[255, 255, 255], [204, 204, 204], [200, 30, 30]]


@pytest.mark.parametrize("options", [{}, {"mirror": True}, {"base": 0.1, "base_shape": "RECTANGLE"}])
@pytest.mark.parametrize("ground", [(255, 0, 255, 255), (0, 160, 0, 0)])
@pytest.mark.parametrize("coverage", [disc(64, 20), qr_code()], ids=["soft", "hard"])
def test_walls_have_the_colour_of_the_ink(tmp_path, coverage, ground, options):
    obj = imported(tmp_path, painted(coverage, (0, 160, 0, 255), ground), thickness=0.1, **options)
    corners = [
        corner for face in obj.data.polygons if not face.material_index for corner in face.loop_indices
    ]
    image = shown(obj)[::-1]
    for step in [(-0.49, -0.49), (-0.49, 0.49), (0.49, -0.49), (0.49, 0.49)]:  # the four that are blended
        columns, rows = (uvs_of(obj)[corners] * len(image) + step).astype(int).T
        assert (image[rows, columns] == (0, 160, 0)).all()


def test_a_base_does_not_show_the_image_or_pad_it(tmp_path):
    values, plate = block((0, 10), (0, 40)), {"thickness": 0.1, "base": 0.1, "base_margin": 2}
    path = write_image(tmp_path / "tag.png", values)
    bpy.ops.import_scene.earclip_png(filepath=str(path), parts="COLOR", **plate)
    base, ink = sorted(bpy.context.selected_objects, key=lambda obj: obj.name != "tag base")
    assert [material.name for material in base.data.materials] == ["Base"]
    assert shown(ink).shape[:2] == values.shape[:2]
    assert not texture_of(imported(tmp_path, values, **plate)).inputs["Vector"].links


def test_a_margin_shows_a_scan_as_it_is(tmp_path):
    values = painted(disc(64, 20), ground=(255, 0, 255, 255))
    np.testing.assert_array_equal(shown(imported(tmp_path, values, thickness=0.1, offset=0.1)), values)


@pytest.mark.parametrize("thickness", [0, 0.1])
def test_pixel_art_stays_sharp_and_keeps_its_colours(tmp_path, thickness):
    values = painted(qr_code())
    values[::2, :, 0] = 255
    obj = imported(tmp_path, values, thickness=thickness)
    assert texture_of(obj).interpolation == "Closest"
    np.testing.assert_array_equal(shown(obj)[qr_code(), :3], values[qr_code(), :3])
    assert (
        texture_of(imported(tmp_path, painted(disc(64, 20)), thickness=thickness)).interpolation == "Linear"
    )


def test_very_pale_ink_needs_a_threshold(tmp_path):
    values = block((5, 15), (10, 50), color=(240, 240, 240, 255), ground=(255,) * 4)
    with pytest.raises(RuntimeError, match=r"almost blank.*0\.0588"):
        imported(tmp_path, values)
    assert solid_volume(imported(tmp_path, values, size=40, thickness=1, threshold=0.03)) == pytest.approx(
        400
    )
