"""Outlines and targets that do not fit each other."""

import numpy as np
import pytest
from manifold3d import Manifold

from addon.core.model.errors import OutlineError
from addon.core.model.target import TargetMesh
from tests.core.meshes import box, circle, in_space, volume
from tests.core.wrap.targets import (
    ABOVE,
    STANDING,
    ball,
    check_closed,
    cup,
    cylinder,
    from_manifold,
    lathe,
    mesh_of,
    placed,
    put,
    self_crossings,
    solid_of,
    terrain,
)

WRAPS = ["UNFOLD", "AROUND", "PROJECT"]
PATCH = [box(-0.5, -0.5, 0.5, 0.5)]


def refused(cause, *arguments, **options):
    with pytest.raises(OutlineError, match=cause) as caught:
        put(*arguments, **options)
    assert '"Target"' in str(caught.value)


@pytest.mark.parametrize("wrap", WRAPS)
def test_an_outline_that_misses(wrap):
    refused("misses", [box(0, 9, 1, 10)], cylinder(), wrap=wrap)


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
@pytest.mark.parametrize("length", [13, 30, 1000])
@pytest.mark.parametrize("merge", [False, True])
def test_an_outline_that_overlaps_itself(wrap, length, merge):
    refused("overlaps itself", [box(0, 0, length, 1)], cylinder(), wrap=wrap, thickness=0.1, merge=merge)


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
def test_a_strip_may_wind_past_its_own_start(wrap):
    helix = np.array([(-10, -1.5), (10, 1.2), (10, 1.5), (-10, -1.2)])
    solid = put([helix], cylinder(), wrap=wrap, thickness=0.1, merge=True)
    check_closed(solid)
    assert volume(solid) - solid_of(cylinder()).volume() == pytest.approx(6 * 0.1025, rel=2e-3)


@pytest.mark.parametrize("wrap", WRAPS)
def test_a_target_without_faces_or_area_or_finite_points(wrap):
    refused(
        "no faces",
        PATCH,
        TargetMesh(np.zeros((3, 3), np.float32), np.zeros(0, int), np.zeros(1, int)),
        wrap=wrap,
    )
    refused(
        "no area|misses|no side", PATCH, mesh_of([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2)]), wrap=wrap
    )
    refused("finite", PATCH, mesh_of([(0, 0, 0), (1, 0, 0), (np.nan, 0, 1)], [(0, 1, 2)]), wrap=wrap)


def test_a_label_needs_a_side():
    refused("no side", PATCH, terrain(lambda x, y: 0), ABOVE, wrap="AROUND")


def test_an_outline_in_several_planes():
    refused("several planes", [in_space(PATCH[0]), in_space(PATCH[0])[:, ::-1] + (2, 0, 0)], ball())


def test_a_sticker_that_is_too_large_for_a_ball():
    refused("folds|overlaps", [circle(7)], ball())


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("relief", ["ENGRAVE", "INLAY"])
@pytest.mark.parametrize("options", [{"thickness": 0.25}, {"roof_pitch": 40}])
def test_a_cut_that_is_deeper_than_the_wall(wrap, relief, options):
    refused("through the wall", PATCH, cup(wall=0.2), wrap=wrap, relief=relief, **options)
    check_closed(put(PATCH, cup(wall=0.5), wrap=wrap, relief=relief, **options))


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
@pytest.mark.parametrize("target", [cylinder(), ball()], ids=["cylinder", "ball"])
def test_a_cut_that_is_deeper_than_the_curve(wrap, target):
    refused("deeper than the curve", PATCH, target, wrap=wrap, relief="ENGRAVE", thickness=2.5)


def test_a_relief_that_is_higher_than_a_hollow():
    refused("higher than the hollow", PATCH, cup(), placed((0, 1, 0), STANDING), thickness=2.5)


def test_a_relief_that_runs_into_its_target():
    jaws = Manifold.cube((4, 4, 4), True) - Manifold.cube((5, 0.5, 3), True).translate((0, 0, 1))
    refused("runs into", PATCH, from_manifold(jaws), placed((0, 0.1, 1), STANDING), thickness=0.7, merge=True)


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("options", [{}, {"merge": True}, {"relief": "ENGRAVE"}])
def test_what_hangs_over_the_rim_is_cut_with_a_warning(wrap, options):
    solid = put([box(-0.5, 0, 0.5, 3)], cup(), wrap=wrap, thickness=0.1, **options)
    check_closed(solid)
    assert solid.warnings == ('a part of it hangs over the edge of "Target", and is cut there',)
    change = volume(solid) - (solid_of(cup()).volume() if options else 0)
    assert abs(change) == pytest.approx(0.2, rel=0.03) and not self_crossings(solid)


def test_a_sticker_does_not_go_over_a_round_lip():
    lip = [(1.9 + 0.1 * np.cos(each), 2 + 0.1 * np.sin(each)) for each in np.linspace(0, np.pi, 9)]
    mug = lathe([(2, -2), *lip, (1.8, -1.8)], 48)
    solid = put([box(-0.5, 0, 0.5, 3)], mug, thickness=0.05)
    assert solid.warnings and np.hypot(*solid.vertices[:, :2].T).min() > 1.9


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
def test_a_cut_keeps_back_from_a_rim_that_is_undercut(wrap):
    solid = put(
        [box(-0.5, 0, 0.5, 3)], lathe([(1, -2), (2, 2)], 32), wrap=wrap, thickness=0.2, relief="ENGRAVE"
    )
    check_closed(solid)
    assert solid.warnings and not self_crossings(solid)


@pytest.mark.parametrize("wrap", WRAPS)
def test_reaching_the_edge_is_no_cause_for_a_warning(wrap):
    assert not put([box(-1, -2, 1, 2)], cylinder(), wrap=wrap, thickness=0.1).warnings


def test_a_projection_is_parted_where_it_steps_from_one_surface_to_another():
    steps = Manifold.cube((4, 4, 1), True) + Manifold.cube((1, 5, 3), True)
    road = put([box(-1.5, -0.5, 1.5, 0.5)], from_manifold(steps), ABOVE, wrap="PROJECT", thickness=0.1)
    assert sorted(set(road.vertices[:, 2].round(4))) == pytest.approx([0.5, 0.6, 1.5, 1.6])
    assert len(solid_of(road).decompose()) == 3 and not road.warnings
    assert volume(road) == pytest.approx(0.1 * (3 - 2 * 0.003), rel=2e-4)  # it keeps clear of the two risers


@pytest.mark.parametrize("wrap", WRAPS)
def test_nothing_lies_on_an_earlier_result(wrap):
    first = put(PATCH, cylinder(), wrap=wrap, thickness=0.4, merge=True)
    target = TargetMesh(first.vertices, first.corners, first.face_starts, first.is_target)
    at, options = placed((0, -5, -0.7), STANDING), {"wrap": wrap, "thickness": 0.1, "merge": True}
    refused("overlaps another outline", PATCH, target, at, **options)
    second = put([box(-0.5, -0.1, 0.5, 0.1)], target, at, **options)
    assert volume(second) - volume(first) == pytest.approx(0.02, rel=0.03) and not second.warnings


def test_two_parts_of_a_relief_that_meet_over_a_groove():
    valley = terrain(lambda x, y: np.abs(x), cells=8)
    banks = [box(-0.9, -0.5, -0.3, 0.5), box(0.3, -0.4, 0.9, 0.6)]
    at = placed((0, 0, -0.1))
    refused("runs into itself", banks, valley, at, thickness=0.6, merge=True)
    assert not self_crossings(put(banks, valley, at, thickness=0.2, merge=True))


def test_a_rough_surface_has_no_edge_to_hang_over():
    smooth = ball(2, 160)
    radii = 1 + np.random.default_rng(0).normal(0, 0.008, (len(smooth.points), 1))
    rough = TargetMesh((smooth.points * radii).astype(np.float32), smooth.corners, smooth.face_starts)
    solid = put([box(-0.8, -0.4, 0.8, 0.4)], rough, thickness=0.02, merge=True)
    check_closed(solid)
    assert not solid.warnings and solid_of(solid).genus() == 0


def test_a_place_is_given_in_the_world():
    with pytest.raises(OutlineError, match=r"near \(-?[01][.0-9]*, -1.7[0-9]*, 1[0-9.]*\)"):
        put(
            PATCH, cup(), placed((0, -5, 10.5), STANDING), placed((0, 0, 10)), thickness=0.3, relief="ENGRAVE"
        )


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
def test_an_outline_does_not_land_on_a_boss_beside_it(wrap):
    first = put([box(-0.1, -0.1, 0.1, 0.1)], cylinder(), thickness=0.2, merge=True)
    target = TargetMesh(first.vertices, first.corners, first.face_starts)
    second = put([box(-1, -0.1, 1, 0.1)], target, placed((0, -5, -0.4), STANDING), wrap=wrap, thickness=0.1)
    assert volume(second) == pytest.approx(0.041, rel=0.01) and not second.warnings
    assert second.vertices[:, 2].max() == pytest.approx(-0.3, abs=1e-3)
