"""Traced curves are smooth, straight sides straight and corners sharp."""

import bpy
import numpy as np
import pytest
import shapely
from pytest import approx
from shapely.affinity import rotate, scale

from tests.formats.image.logos import (
    BADGE,
    DISC,
    GOLD,
    NAVY,
    RED,
    SAVED_AS,
    badge,
    cutout_of,
    distances,
    drawn,
    region_of,
    star,
)
from tests.scenes import positions

pytestmark = pytest.mark.parametrize("saved_as", SAVED_AS)


def turns_of(shape):
    edges = np.diff(shape.points @ [1, 1j], append=shape.points[0] @ [1, 1j])
    return np.degrees(np.angle(edges / np.roll(edges, 1))), abs(edges)


@pytest.mark.parametrize(("points", "inner", "color"), [(2, 135, NAVY), (3, 135, GOLD), (5, 55, RED)])
def test_a_polygon_has_just_its_corners(saved_as, points, inner, color):
    true = star(points, inner)
    (shape,) = cutout_of(drawn({color: true}, saved_as)).shapes
    assert len(shape.points) == 2 * points
    assert distances(region_of(shape), true).max() < 0.3


def test_an_ellipse_turns_one_way_in_small_steps(saved_as):
    true = rotate(scale(DISC, 1, 0.55), 25)
    (shape,) = cutout_of(drawn({RED: true}, saved_as)).shapes
    turns, _ = turns_of(shape)
    assert 0 < turns.min() < turns.max() < 10
    assert distances(region_of(shape), true).max() < 0.3


@pytest.mark.parametrize("radius", [5, 30])
def test_a_rounded_rectangle_has_four_straight_sides_and_no_corner(saved_as, radius):
    true = rotate(shapely.box(80, 100, 220, 200).buffer(radius), 10)
    (shape,) = cutout_of(drawn({NAVY: true}, saved_as)).shapes
    turns, lengths = turns_of(shape)
    assert np.sort(lengths)[-4:] == approx([100, 100, 140, 140], abs=5)
    assert abs(turns).max() < 30


def test_a_logo_of_dark_and_pale_colours_is_followed_closely(saved_as):
    (shape,) = cutout_of(badge(saved_as)).shapes
    errors = distances(region_of(shape), shapely.union_all([*BADGE.values()]).buffer(1e-6))
    assert errors.max() < 0.5 and errors.mean() < 0.1


def test_a_blunt_wedge_grows_no_tip(saved_as):
    true = shapely.Polygon([(30, 120), (250, 149.2), (250, 150.8), (30, 180)])
    (shape,) = cutout_of(drawn({NAVY: true}, saved_as)).shapes
    assert distances(region_of(shape), true).max() < 1


def test_a_hairline_keeps_its_width(saved_as):
    true = shapely.LineString([(100, 100), (160, 160)]).buffer(0.5, cap_style="flat")
    cutout = cutout_of(drawn({NAVY: true | shapely.box(200, 200, 250, 250)}, saved_as))
    assert (region_of(cutout.shapes[0]) & true.buffer(1)).area == approx(true.area, rel=0.25)


def test_a_chiselled_circle_is_a_cone(saved_as, tmp_path):
    drawn({RED: DISC}, saved_as).save(path := tmp_path / "disc.png")
    bpy.ops.import_scene.earclip_png(filepath=str(path), size=260, roof_pitch=45)
    points = positions(bpy.context.object.data)
    front = points[points[:, 2] > 0]
    assert len(front) and abs(front[:, 2] + np.hypot(*front[:, :2].T) - 130).max() < 0.2


def test_a_narrow_slot_keeps_its_width_to_its_ends(saved_as):
    slot = shapely.box(100.2, 150.4, 160.7, 152)
    (shape,) = cutout_of(drawn({NAVY: DISC - slot}, saved_as)).shapes
    hole = shapely.Polygon(region_of(shape).interiors[0])
    assert hole.area == approx(slot.area, rel=0.1) and distances(hole, slot).max() < 0.7


def test_a_square_on_its_tip_is_not_taken_for_pixel_art(saved_as):
    true = rotate(shapely.box(60, 60, 240, 240), 45)
    (shape,) = cutout_of(drawn({RED: true}, saved_as)).shapes
    assert len(shape.points) == 4 and distances(region_of(shape), true).max() < 0.3


def test_circles_that_touch_stay_smooth(saved_as):
    true = shapely.MultiPoint([(90, 150), (210, 150)]).buffer(60, 64)
    (shape,) = cutout_of(drawn({NAVY: true}, saved_as)).shapes
    turns, _ = turns_of(shape)
    is_apart = abs(shape.points - 150).max(axis=1) > 12
    assert 0 < turns[is_apart].min() < turns[is_apart].max() < 10
