"""A result and its target as one solid."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import CrossSection, Manifold

from tests.core.meshes import area, box, circle, face_areas, outline, volume
from tests.core.wrap.targets import (
    ABOVE,
    STANDING,
    as_manifold,
    ball,
    check_closed,
    cylinder,
    from_manifold,
    lathe,
    mesh_of,
    placed,
    put,
    self_crossings,
    solid_of,
    terrain,
    torus,
    triangles_of,
)

BAND = [box(-5.5, -0.5, 5.5, 0.5)]
RING = [circle(1, 64), circle(0.4, 20, (0.2, 0.1))]
TARGETS = {"ball": ball(2, 32), "cone": lathe([(2.5, -3), (1.3, 3)], 24), "torus": torus(2, 1.4, 40)}


def shells(mesh):
    return sorted(each.volume() for each in solid_of(mesh).decompose())


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
@pytest.mark.parametrize(("options", "change"), [({"merge": True}, 2.31), ({"relief": "ENGRAVE"}, -2.09)])
def test_a_band_adds_or_takes_its_volume(wrap, options, change):
    solid = put(BAND, cylinder(), wrap=wrap, thickness=0.2, **options)
    check_closed(solid)
    assert volume(solid) - solid_of(cylinder()).volume() == pytest.approx(change, rel=1e-3)
    assert len(shells(solid)) == 1 and not self_crossings(solid)


@st.composite
def placements(draw):
    """A star with a hole, somewhere round a ball, a cone or a torus."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    star = circle(1, count := random.integers(5, 24)) * random.uniform(0.35, 0.8, (count, 1))
    cos, sin = np.cos(angle := random.uniform(0, 2 * np.pi)), np.sin(angle)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    at = placed(turn @ (0, -6, random.uniform(-0.3, 0.3)), turn @ STANDING)
    return [star, circle(0.15, 7)], TARGETS[draw(st.sampled_from(sorted(TARGETS)))], at


@settings(max_examples=15, deadline=None, derandomize=True)
@given(placements(), st.sampled_from(["UNFOLD", "AROUND"]), st.sampled_from([0, 0.03]))
def test_merging_agrees_with_manifold(placement, wrap, bevel):
    target, options = solid_of(placement[1]), {"wrap": wrap, "thickness": 0.1, "bevel": bevel}
    relief, merged = put(*placement, **options), put(*placement, merge=True, **options)
    engraved, inlaid = (put(*placement, relief=each, **options) for each in ("ENGRAVE", "INLAY"))
    for mesh in (relief, merged, engraved):
        check_closed(mesh)
        assert not self_crossings(mesh)
    check_closed(inlaid)
    union, slack = target + solid_of(relief), 0.01 * volume(relief)
    assert (union - solid_of(merged)).volume() + (solid_of(merged) - union).volume() < slack
    assert (solid_of(engraved) - target).volume() < slack / 10
    assert solid_of(merged).genus() == solid_of(engraved).genus() == target.genus()
    assert shells(inlaid) == pytest.approx([target.volume() - volume(engraved), volume(engraved)], abs=slack)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(placements())
def test_a_projected_cut_agrees_with_manifold(placement):
    rings, target, at = placement
    target = solid_of(target)
    prism = (
        (CrossSection(rings[:1]) - CrossSection(rings[1:])).extrude(6).translate((0, 0, -6)).transform(at[:3])
    )
    skin = (prism ^ target) - target.translate(-0.1 * at[:3, 2])
    engraved = solid_of(put(*placement, wrap="PROJECT", thickness=0.1, relief="ENGRAVE"))
    assert ((target - skin) - engraved).volume() + (
        engraved - (target - skin)
    ).volume() < 0.01 * skin.volume()


@pytest.mark.parametrize("options", [{"merge": True}, {"relief": "ENGRAVE"}, {"relief": "INLAY"}])
def test_squares_that_lie_on_the_edges_of_the_target_and_touch_at_corners(options):
    grid = from_manifold(Manifold.cube((4, 4, 4), True).refine(16))
    squares = [box(x / 4, y / 4, x / 4 + 0.25, y / 4 + 0.25) for x in range(4) for y in range(x % 2, 4, 2)]
    solid = put(squares, grid, thickness=0.1, **options)
    check_closed(solid)
    assert volume(solid) - 64 == pytest.approx(
        {"ENGRAVE": -0.05, "INLAY": 0}.get(options.get("relief"), 0.05), abs=1e-4
    )
    assert np.linalg.norm(face_areas(solid, solid.vertices[solid.corners]), axis=1).min() > 0


def test_the_faces_away_from_the_outline_are_the_targets_own():
    target = ball()
    solid = put(RING, target, thickness=0.1, merge=True)
    kept = solid.inherited
    np.testing.assert_array_equal(
        kept.vertices[solid.corners[: len(kept.whole_corners)]], target.corners[kept.whole_corners]
    )
    gone = np.delete(np.arange(len(target.face_starts) - 1), kept.whole)
    assert target.points[target.corners[target.face_starts[gone]], 1].max() < -1.4
    pieces = solid.is_target[len(kept.whole) :].repeat(3)
    places = np.einsum("ck,ckd->cd", kept.weights, target.points[target.corners[kept.corners]])
    np.testing.assert_allclose(
        places[pieces], solid.vertices[solid.corners[len(kept.whole_corners) :]][pieces], atol=1e-5
    )


@pytest.mark.parametrize("bevel", [0, 0.02])
def test_each_colour_of_an_inlay_is_a_closed_solid(bevel):
    # The second colour lies within the first, and the third touches itself at a corner.
    rings = [box(-1, -1, 1, 1), circle(0.3, 24, (-0.5, -0.5)), box(0, 0, 0.4, 0.4), box(0.4, 0.4, 0.8, 0.8)]
    shape = outline(rings, materials=[0, 1, 2, 2], fill_rule="NONZERO")
    solid = put(shape, cylinder(), thickness=0.1, bevel=bevel, relief="INLAY")
    check_closed(solid)
    assert not solid.warnings and volume(solid) == pytest.approx(solid_of(cylinder()).volume(), rel=1e-5)
    for material, flat_area in ((1, 0.2795), (2, 0.32)):
        own = solid.triangles[
            ((solid.materials == material) & ~solid.is_target).repeat(np.diff(solid.face_starts) - 2)
        ]
        used, triangles = np.unique(own, return_inverse=True)
        part = as_manifold(solid.vertices[used], triangles.reshape(-1, 3))
        assert part.volume() == pytest.approx(flat_area * 0.1 * 1.95 / 2, rel=5e-3)


def test_an_inlay_reads_as_a_front():
    solid = put([box(-1, -0.5, 1, 0.5)], cylinder(), thickness=0.1, relief="INLAY")
    own = ~solid.is_target.repeat(np.diff(solid.face_starts))
    top = own & (solid.normals[:, 1] < -0.8)
    np.testing.assert_allclose(solid.uvs[top], (solid.flat[solid.corners[top], :2] + (1, 0.5)) / 2, atol=1e-5)


def test_without_a_thickness_it_is_painted_on():
    painted = put(RING, ball(), merge=True)
    check_closed(painted)
    assert volume(painted) == pytest.approx(solid_of(ball()).volume(), rel=1e-5)
    areas = np.linalg.norm(face_areas(painted, painted.vertices[painted.corners]), axis=1)
    assert areas[~painted.is_target].sum() == pytest.approx(area(put(RING, ball())), rel=2e-3)


@pytest.mark.parametrize("is_upside_down", [False, True])
def test_open_terrain_keeps_its_winding(is_upside_down):
    hills = terrain(lambda x, y: 0.3 * np.sin(x + y))
    hills = mesh_of(hills.points, triangles_of(hills)[:, :: -1 if is_upside_down else 1])
    ground = put([box(-2, -1, 2, 1)], hills, ABOVE, wrap="PROJECT", thickness=0.2, merge=True)
    seen = face_areas(ground, ground.vertices[ground.corners])[:, 2] * (-1 if is_upside_down else 1)
    assert seen.min() > -1e-5 and seen.sum() == pytest.approx(64)
    assert ground.vertices[:, 2].max() == pytest.approx(0.5, abs=0.01)


def test_a_mirrored_target_stays_outward():
    solid = put(RING, ball(), to_world=placed(turn=np.diag([-1, 1, 1])), thickness=0.1, relief="ENGRAVE")
    check_closed(solid)
    assert volume(solid) == pytest.approx(
        volume(put(RING, ball(), thickness=0.1, relief="ENGRAVE")), rel=1e-4
    )


def test_a_base_stands_on_the_target_and_takes_the_relief():
    options = {"thickness": 0.04, "base": 0.1, "base_margin": 0.1, "relief": "ENGRAVE"}
    plate, merged = put(RING, ball(), **options), put(RING, ball(), merge=True, **options)
    check_closed(merged)
    assert volume(merged) == pytest.approx(solid_of(ball()).volume() + volume(plate), rel=1e-4)


def test_a_face_without_area_under_the_outline_does_no_harm():
    cube = from_manifold(Manifold.cube((4, 4, 4), True))
    triangles = triangles_of(cube)
    front = np.flatnonzero((cube.points[triangles, 1] == -2).all(axis=1))[0]
    corners = cube.points[triangles[front]]
    a, b, c = np.roll(triangles[front], -np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1).argmax())
    points = np.vstack([cube.points, (cube.points[a] + cube.points[b]) / 2])
    target = mesh_of(points, [*np.delete(triangles, front, axis=0), (a, 8, c), (8, b, c), (a, b, 8)])
    solid = put([box(-1, -1, 1, 0.5)], target, thickness=0.1, relief="ENGRAVE")
    check_closed(solid)
    assert volume(solid) == pytest.approx(63.7) and not solid.warnings


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND", "PROJECT"])
@pytest.mark.parametrize("options", [{"merge": True, "bevel": 0.02}, {"relief": "ENGRAVE"}])
def test_a_second_outline_lies_round_the_first_as_if_that_were_not_there(wrap, options):
    first = put(
        [box(-0.7, -0.3, -0.1, 0.3), circle(0.25, 24, (0.4, 0))], ball(), wrap=wrap, thickness=0.1, **options
    )
    target = mesh_of(first.vertices, np.split(first.corners, first.face_starts[1:-1]))
    at = placed((0, -2.2, -0.7), STANDING)
    frame = [
        np.array([(-1, 0.9), (-1, -0.2), (1, -0.2), (1, 0.9), (0.9, 0.9), (0.9, 0), (-0.9, 0), (-0.9, 0.9)])
    ]
    second, alone = (put(frame, each, at, wrap=wrap, thickness=0.1, **options) for each in (target, ball()))
    check_closed(second)
    assert not self_crossings(second) and second.warnings == alone.warnings
    assert volume(second) - volume(first) == pytest.approx(
        volume(alone) - solid_of(ball()).volume(), rel=0.02
    )
