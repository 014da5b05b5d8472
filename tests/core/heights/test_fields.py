"""The heights stage by itself: profiles, and what the prism and the bevel make of a few triangles."""

import numpy as np
import pytest

from addon.core.cdt import triangulate_regions
from addon.core.heights import HeightOptions, height_field, with_thicknesses
from addon.core.heights.bevel.profile import Profile
from addon.core.meshing.refine.points import insert_points
from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.core.model.vertices import Vertices
from tests.core.figures import corner_places, figure_of
from tests.core.meshes import box

NESTED = [box(0, 0, 10, 10), box(3, 3, 7, 7)]


def height_options(**options):
    return Options(**options).read(HeightOptions)


def field_of(rings, thicknesses, **options):
    figure, options = figure_of(rings, thicknesses), height_options(**options)
    return height_field(figure.regions, with_thicknesses(figure.labels, options), options)


def lifted(rings, thicknesses, **options):
    field = field_of(rings, thicknesses, **options)
    return field.lift(field.edges.mesh)


def points_of(cap):
    places = corner_places(cap.mesh).round(6)
    return set(zip(places.tolist(), cap.heights.round(6).tolist(), strict=True))


def corners(left, bottom, right, top, height):
    return {(complex(*point), height) for point in box(left, bottom, right, top)}


def test_a_profile_runs_through_its_points_and_is_flat_past_the_last():
    profile = Profile.through(np.array([(0, 0), (3, 4), (7, 7.0)]), np.array([1, 0.5, 0]), 0)
    depth = np.array([0, 1.5, 3, 5, 7, 20])
    band = profile.bands(depth)
    assert (profile.width, profile.height, profile.deepest) == (7, 7, 7)
    assert band.tolist() == [0, 0, 1, 1, 2, 2]
    assert profile.rise(depth, band, np.ones(6)).tolist() == [0, 2, 4, 5.5, 7, 7]
    assert profile.tilt(depth, band).tolist() == [1, 0.75, 0.5, 0.25, 0, 0]
    assert profile.surface_distance(depth).tolist() == [0, 2.5, 5, 7.5, 10, 10]


def test_a_repeated_depth_is_a_step_with_a_height_on_either_side():
    profile = Profile.through(np.array([(0, 0), (1, 1), (1, 3), (2, 3.0)]), np.zeros(4), 0)
    assert (profile.levels.tolist(), profile.height) == ([0, 1, 2], 3)
    assert profile.rise(np.ones(2), np.array([0, 1]), np.ones(2)).tolist() == [1, 3]


def test_a_roof_goes_on_from_the_bevel_and_is_not_squashed_with_it():
    profile = Profile.through(np.array([(0, 0), (1, 2.0)]), np.zeros(2), 45)
    depth = np.array([1, 4.0])
    assert profile.deepest == np.inf
    assert profile.rise(depth, profile.bands(depth), np.full(2, 0.5)) == pytest.approx([1, 4])


@pytest.mark.parametrize(
    ("name", "levels", "heights"),
    [
        ("ROUND", [0, 2 - 2**0.5, 2], [0, 1.5 * 2**0.5, 3]),
        ("COVE", [0, 2**0.5, 2], [0, 3 - 1.5 * 2**0.5, 3]),
        ("STEP", [0, 1, 2], [0, 1.5, 3]),
    ],
)
def test_the_named_profiles(name, levels, heights):
    profile = Profile.of(height_options(bevel=2, bevel_height=3, bevel_profile=name, bevel_segments=2))
    assert profile.levels == pytest.approx(levels)
    assert profile.rise(profile.levels, np.arange(3), np.ones(3)) == pytest.approx(heights)


def test_contours_divide_each_band_that_would_climb_too_far():
    profile = Profile.through(np.array([(0, 0), (1, 4), (2, 4.5)]), np.zeros(3), 45)
    assert profile.contours(2, np.inf).tolist() == [1, 2]
    assert profile.contours(4.5, 1.5) == pytest.approx([1 / 3, 2 / 3, 1, 2, 3, 4])


def test_a_prism_stands_each_label_at_its_own_thickness_or_at_the_option_s():
    field = field_of(NESTED, [np.nan, 5], thickness=2)
    caps = field.lift(triangulate_regions(field.edges))
    assert points_of(caps.front) == corners(0, 0, 10, 10, 2) | corners(3, 3, 7, 7, 2) | corners(3, 3, 7, 7, 5)
    assert caps.back.heights is None and caps.front.slopes is None


def test_a_prism_without_thickness_is_a_sheet():
    field = field_of(NESTED, [0, 0])
    caps = field.lift(triangulate_regions(field.edges))
    assert caps.front.heights is None and caps.back is None


def test_a_thickness_that_rounding_would_lose_is_refused():
    with pytest.raises(OutlineError, match="is lost when its coordinates are rounded"):
        field_of([np.pad(box(0, 0, 1, 1), ((0, 0), (0, 1)), constant_values=100)], [1e-7])


def test_a_chamfer_rises_to_the_thickness_and_faces_its_edges():
    front = lifted([box(0, 0, 6, 4)], [3], bevel=1, bevel_segments=1).front
    assert points_of(front) == corners(0, 0, 6, 4, 2) | corners(1, 1, 5, 3, 3)
    middle = corner_places(front.mesh).reshape(-1, 3).mean(axis=1).repeat(3)
    to_edges = np.stack([middle.imag, 6 - middle.real, 4 - middle.imag, middle.real])
    is_sloped = to_edges.min(axis=0) < 1
    assert front.slopes.part.tolist() == is_sloped[::3].tolist()
    assert front.slopes.facing == pytest.approx(
        np.array([-1j, 1, 1j, -1])[to_edges.argmin(axis=0)] * is_sloped
    )
    assert front.slopes.tilt == pytest.approx(np.pi / 4 * is_sloped)


def test_a_roof_stands_on_the_thickness_and_has_its_ridge_in_the_middle():
    front = lifted([box(0, 0, 6, 4)], [1], roof_pitch=45).front
    assert points_of(front) == corners(0, 0, 6, 4, 1) | {(2 + 2j, 3), (4 + 2j, 3)}
    assert front.slopes.is_slope.all() and not front.slopes.part.any()


def test_a_bevel_on_both_sides_stands_on_a_base_as_high_as_itself():
    caps = lifted([box(0, 0, 6, 4)], [3], bevel=1, bevel_segments=1, both_sides=True)
    assert caps.midplane.tolist() == [1]
    assert points_of(caps.front) == corners(0, 0, 6, 4, 1) | corners(1, 1, 5, 3, 2)
    assert points_of(caps.back) == corners(0, 0, 6, 4, 0) | corners(1, 1, 5, 3, 1)


def test_a_terrace_has_a_bevel_of_its_own_and_none_round_its_foot():
    front = lifted(NESTED, [2, 5], bevel=1, bevel_segments=1).front
    lower = corners(0, 0, 10, 10, 1) | corners(1, 1, 9, 9, 2) | corners(3, 3, 7, 7, 2)
    assert points_of(front) == lower | corners(3, 3, 7, 7, 4) | corners(4, 4, 6, 6, 5)


def test_a_bevel_lifts_any_triangles_that_have_its_edges():
    field = field_of([box(0, 0, 6, 4)], [3], bevel=1, bevel_segments=1)
    own = field.edges.mesh
    loose = Vertices.at(own.vertices.planes, np.array([(3, 0.25, 0), (3, 2, 0)]), np.zeros(2, int))
    front = field.lift(insert_points(own, loose)).front
    assert points_of(front) - points_of(field.lift(own).front) == {(3 + 0.25j, 2.25), (3 + 2j, 3)}
