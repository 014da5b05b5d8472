import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from addon.core import point_in_triangle, signed_area
from addon.core.base.predicates import orient2d
from addon.core.base.vectors import dots
from addon.core.measures import normals_agree_by_cross
from tests.core.checks import rotation
from tests.core.meshes import SQUARE

UNIT = (0, 0, 0), (1, 0, 0), (0, 1, 0)


def normals_agree_by_lagrange(a, b, c):
    """Returns `normals_agree_by_cross` from dot products, as (b x c)·(c x a) = (b·c)(c·a) - (a·b)(c·c)."""
    ab, bc, ca = dots(a, b), dots(b, c), dots(c, a)
    return (bc * ca >= ab * dots(c, c)) & (ca * ab >= bc * dots(a, a)) & (ab * bc >= ca * dots(b, b))


grid_points = st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), min_size=4, max_size=4)


def test_signed_area_follows_direction_at_any_offset():
    assert signed_area(SQUARE * 3) == 9
    assert signed_area(SQUARE[::-1] + 1e12) == -1
    assert signed_area([]) == signed_area(SQUARE[:2]) == 0


def test_signed_area_in_3d_is_seen_from_the_front():
    assert signed_area([(x, 5, z) for x, z in SQUARE]) == 1
    assert abs(signed_area(SQUARE @ rotation(1)[:2])) == pytest.approx(1)


def test_all_three_pairs_of_normals_are_compared():
    assert not point_in_triangle((2, -1, 0), *UNIT)
    corners = np.array(UNIT, float) - (2, -1, 0)
    assert not normals_agree_by_cross(*corners)
    assert not normals_agree_by_lagrange(*corners)


@pytest.mark.parametrize("width", [2, 3])
def test_a_flat_triangle_holds_only_its_segment(width):
    along = np.array([1.0, 2, 3])[:width]
    inside = point_in_triangle(np.outer([-1, 0, 0.5, 2, 3], along), 0 * along, along, 2 * along)
    assert inside.tolist() == [False, True, True, True, False]
    assert point_in_triangle([along, 2 * along], along, along, along).tolist() == [True, False]


def test_a_point_off_the_plane_is_outside():
    assert point_in_triangle((0.2, 0.2, 3e-7), *UNIT)
    assert not point_in_triangle((0.2, 0.2, 1e-6), *UNIT)


def test_points_broadcast_and_nan_is_outside():
    points = np.array([[[0.2, 0.2]], [[np.nan, 0]], [[0.5, 0.5]]])
    inside = point_in_triangle(points, (0, 0), [(1, 0), (0.1, 0)], (0, 1))
    assert inside.tolist() == [[True, False], [False, False], [True, False]]


def test_mixed_dimensions_are_refused():
    with pytest.raises(ValueError, match="all 2D or all 3D"):
        point_in_triangle((0, 0), *UNIT)


@given(grid_points)
def test_the_cross_and_lagrange_forms_agree(points):
    p, *corners = np.array(points) @ np.array([[1.0, 2, 3], [-2, 0, 1]])
    seen = np.array(corners) - p
    assert normals_agree_by_cross(*seen) == normals_agree_by_lagrange(*seen)
    if signed_area(points[1:]):
        assert normals_agree_by_cross(*seen) == point_in_triangle(*points)


@given(grid_points, st.integers(0, 99))
def test_a_tilt_stored_in_float32_changes_no_answer(points, seed):
    turned = (np.array(points) @ rotation(seed)[:2] + 20).astype(np.float32)
    assert point_in_triangle(*turned) == point_in_triangle(*points)


def test_turns_are_exact_where_float64_fails():
    steps = np.arange(-8, 9) * 2.0**-53
    x, y = (grid.ravel() for grid in np.meshgrid(0.75 + steps, 0.75 + steps))
    signs = orient2d(x + 1j * y, np.full(len(x), 12 + 12j), np.full(len(x), 24 + 24j))
    assert (signs == np.sign(y - x)).all()
