"""The `colors` setting."""

import math
from collections import Counter
from itertools import combinations

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.core.model.options import Options
from addon.drawings.fill import fill_drawing
from addon.formats.colors import Color, merged_colors, parse_color, perceived
from addon.formats.drawing import Drawing, Shape
from addon.formats.settings import ImportSettings
from tests.cli.test_parts import FLUSH, PAGE
from tests.core.meshes import box
from tests.formats.svg.drawings import write_svg


def bars(**widths):
    """Bars that are 1 high, side by side, each of a named colour."""
    lefts = np.cumsum([0, *widths.values()])
    return "".join(
        f'<rect x="{left}" width="{width}" height="1" fill="{color}"/>'
        for left, (color, width) in zip(lefts, widths.items(), strict=False)
    )


@pytest.fixture
def shown(tmp_path):
    """Gives the area of each colour of an import, in square millimetres."""

    def areas(body, **settings):
        bpy.context.scene.unit_settings.scale_length = 0.001
        path = write_svg(tmp_path / "a.svg", body, PAGE)
        bpy.ops.import_scene.earclip_svg(filepath=str(path), keep_size=True, **settings)
        found = Counter()
        for obj in bpy.context.selected_objects:
            for face in obj.data.polygons:
                found[obj.data.materials[face.material_index].name.removeprefix("SVG ")] += face.area
        return dict(found)

    return areas


@pytest.mark.parametrize(
    ("count", "areas"),
    [
        (9, {"FF0000": 10, "DC143C": 20, "000080": 30, "00008B": 5, "FFFFFF": 1}),
        (3, {"DC143C": 30, "000080": 35, "FFFFFF": 1}),
        (1, {"000080": 66}),
    ],
)
@pytest.mark.parametrize("parts", ["ONE", "COLOR"])
def test_the_nearest_colors_merge_into_the_larger(shown, count, areas, parts):
    body = bars(red=10, crimson=20, navy=30, darkblue=5, white=1)
    assert shown(body, colors=count, parts=parts) == approx(areas, rel=1e-4)


def test_what_is_covered_cut_or_a_sliver_does_not_count(shown):
    body = (
        '<rect width="100" height="100" fill="white"/><rect x="45" y="45" width="5" height="5" fill="blue"/>'
    )
    assert shown(body + FLUSH, colors=2, cut_color="white").keys() == {"000000", "FF0000"}


def test_colors_that_translucent_shapes_mix_count_too(shown):
    body = bars(red=40, blue=40) + '<rect x="35" width="10" height="1" fill="white" opacity="0.1"/>'
    assert shown(body, colors=2) == approx({"FF0000": 40, "0000FF": 40}, rel=1e-4)


def test_whole_parts_of_merged_colors_are_one_object():
    def shape(color, *corners):
        return Shape(np.array(box(*corners), float), np.array([0, 4]), color=parse_color(color))

    shapes = [shape("blue", 0, 0, 1, 1), shape("red", 0, 0, 5, 5), shape("crimson", 6, 0, 7, 1)]
    settings = ImportSettings(parts="COLOR", colors=2)
    model = fill_drawing(Drawing(shapes, 1.0, parts_overlap=True), Options(), settings)
    assert [obj.suffix for obj in model.objects] == ["0000FF", "FF0000"]


def test_merging_agrees_with_trying_every_pair():
    random = np.random.default_rng(0)
    areas = {Color(*random.random(3), 1.0): random.random() for _ in range(40)}
    left = dict(areas)
    while len(left) > 4:
        pair = min(combinations(left, 2), key=lambda pair: math.dist(*map(perceived, pair)))
        smaller, larger = sorted(pair, key=left.get)
        left[larger] += left.pop(smaller)
    assert merged_colors(areas, 4) == tuple(left)
