"""A cut-out's UVs and material, flat, with a margin and as a solid."""

import io

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.formats.png.sprites import block, footprint, imported, leaf, texture_of, uvs_of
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
    obj = imported(tmp_path, values, size=40, thickness=2)
    assert solid_volume(obj) == pytest.approx(800)
    assert not texture_of(obj).outputs["Alpha"].links
    assert shown(obj)[[0, 4, 5], 10].tolist() == [[255, 255, 255], [204, 204, 204], [200, 30, 30]]
