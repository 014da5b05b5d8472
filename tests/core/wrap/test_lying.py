"""How a sticker, a label and a projection lie on their targets."""

from dataclasses import replace

import numpy as np
import pytest
from manifold3d import Manifold

from addon.core.model.target import TargetMesh
from addon.core.wrap import follow
from tests.core.meshes import TILT, area, box, circle, face_sizes, outline, triangle_areas, volume
from tests.core.wrap.targets import (
    ABOVE,
    IN_FRONT,
    STANDING,
    ball,
    check_closed,
    cup,
    cylinder,
    distances,
    from_manifold,
    lathe,
    mesh_of,
    placed,
    put,
    samples,
    terrain,
    triangles_of,
)

WRAPS = ["UNFOLD", "AROUND", "PROJECT"]
BAND = [box(-5.5, -0.5, 5.5, 0.5)]
RING = [circle(1, 64), circle(0.4, 20, (0.2, 0.1))]
ELL = [np.array([(0, 0), (1, 0), (1, 0.2), (0.2, 0.2), (0.2, 0.6), (0, 0.6)])]
CONE = lathe([(2.4, -2), (1.2, 2)], 32)
CUBE = from_manifold(Manifold.cube((4, 4, 4), True))
HILLS = terrain(lambda x, y: 0.4 * np.sin(x) * np.cos(1.3 * y))


def at_flat(mesh, x, y, z=0):
    return mesh.vertices[np.linalg.norm(mesh.flat - (x, y, z), axis=1).argmin()]


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
@pytest.mark.parametrize("sides", [32, 256])
def test_a_band_round_a_cylinder_has_its_volume(wrap, sides):
    band = put(BAND, cylinder(sides=sides), wrap=wrap, thickness=0.2)
    check_closed(band)
    assert volume(band) == pytest.approx(2.31, rel=1e-3)


@pytest.mark.parametrize("target", [cylinder(height=8), CONE], ids=["cylinder", "cone"])
@pytest.mark.parametrize("degrees", [0, 25])
def test_a_sticker_keeps_its_lengths_on_what_unrolls(target, degrees):
    turn = np.exp(1j * np.radians(degrees))
    ring = (box(-1.8, -0.4, 1.8, 0.4) @ [1, 1j]) * turn
    solid = put([np.column_stack([ring.real, ring.imag])], target, thickness=0.1)
    back = solid.triangles[(solid.flat[solid.triangles, 2] == 0).all(axis=1)]
    bent, flat = (
        np.linalg.norm(each[back] - each[np.roll(back, 1, 1)], axis=2)
        for each in (solid.vertices, solid.flat)
    )
    np.testing.assert_allclose(bent, flat, atol=2e-4)


@pytest.mark.parametrize("sides", [32, 128])
@pytest.mark.parametrize("place", [(0, -5, 0), (1, -4, 2), (0, -0.01, 5)])
def test_a_sticker_keeps_its_area_on_a_ball_twice_its_radius(sides, place):
    decal = put([circle(1, 96)], ball(2, sides), placed(place, STANDING))
    assert area(decal) == pytest.approx(np.pi, rel=0.01)


def test_a_long_sticker_keeps_to_a_great_circle():
    band = put([box(-5, -0.3, 5, 0.3)], ball(2, 64), thickness=0.05)
    assert np.abs(band.vertices[:, 2]).max() == pytest.approx(0.306, abs=0.01)


def test_a_label_is_level_on_a_tapered_cup():
    label = put([box(-5, -0.4, 5, 0.4)], CONE, wrap="AROUND", thickness=0.1)
    for y in (-0.4, 0.4):
        assert np.ptp(label.vertices[(np.abs(label.flat - (0, y, 0))[:, 1:] < 1e-6).all(axis=1), 2]) < 1e-4
    assert np.linalg.norm(at_flat(label, 5, 0.4) - at_flat(label, 5, -0.4)) == pytest.approx(0.8, rel=5e-3)


def test_a_label_keeps_the_width_of_its_letters_across_a_coarse_tapered_face():
    stems = put([box(x, -0.1, x + 0.02, 0.1) for x in np.arange(0, 1, 0.05)], CONE, wrap="AROUND")
    widths = [
        np.linalg.norm(at_flat(stems, x, 0.1) - at_flat(stems, x + 0.02, 0.1)) for x in np.arange(0, 1, 0.05)
    ]
    assert np.ptp(widths) < 0.02 * 0.02


def test_a_label_keeps_its_lengths_round_an_oval():
    oval = placed(turn=np.diag([1.5, 0.75, 1]))
    assert area(put(BAND, cylinder(), to_world=oval, wrap="AROUND")) == pytest.approx(11, rel=3e-3)


@pytest.mark.parametrize("options", [{}, {"merge": True}, {"relief": "ENGRAVE"}])
def test_a_label_goes_the_whole_way_round(options):
    ring = put([box(0, 0, 4 * np.pi, 1)], cylinder(), wrap="AROUND", thickness=0.1, **options)
    check_closed(ring)
    whole = 0 if not options else 64 * 8 * np.sin(np.pi / 32)
    assert abs(volume(ring) - whole) == pytest.approx(
        np.pi * (0.39 if "relief" in options else 0.41), rel=2e-3
    )


def test_a_label_finds_the_axis_of_a_target_that_is_far_from_its_origin():
    moved = replace(CONE, points=CONE.points + np.float32([30, 20, 0]), cache={})
    label = put(BAND, moved, to_world=placed((-30, -20, 0)), wrap="AROUND", thickness=0.1)
    assert volume(label) == pytest.approx(volume(put(BAND, CONE, wrap="AROUND", thickness=0.1)), rel=1e-3)


@pytest.mark.parametrize("height", [5, 0, -5])
def test_a_projection_drapes_straight_over_open_terrain(height):
    road = put(RING, HILLS, placed((0, 0, height)), wrap="PROJECT", thickness=0.1)
    check_closed(road)
    np.testing.assert_allclose(road.vertices[:, :2], road.flat[:, :2], atol=1e-5)
    assert distances(samples(road, 0.1), HILLS).min() > 0.08


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("target", [cylinder(sides=12), ball(2, 16), ball(2, 56), CONE], ids=range(4))
def test_no_face_dips_or_floats(wrap, target):
    solid = put(RING, target, wrap=wrap, thickness=0.1, bevel=0.02)
    check_closed(solid)
    assert np.abs(distances(samples(solid, 0), target)).max() < 1e-3
    if wrap != "PROJECT":
        np.testing.assert_allclose(distances(samples(solid, 0.1), target), 0.1, rtol=0.04)


def test_a_face_does_not_pass_over_a_lone_peak():
    spike = terrain(lambda x, y: 0.5 * (np.hypot(x - 1, y - 1 / 3) < 0.1))
    assert put([box(-3, -3, 3, 3)], spike, ABOVE, wrap="PROJECT").vertices[:, 2].max() > 0.5


@pytest.mark.parametrize("wrap", WRAPS)
def test_a_decal_is_just_clear_of_the_surface(wrap):
    above = distances(samples(put(RING, ball(), wrap=wrap), 0), ball())
    assert above.min() > 2e-4 and above.max() < 1e-3


@pytest.mark.parametrize("wrap", WRAPS)
def test_normals_are_those_of_the_bent_surface(wrap):
    solid = put(RING, ball(2, 64), wrap=wrap, thickness=0.1, bevel=0.02)
    points, is_front = (
        solid.vertices[solid.corners],
        np.isclose(solid.flat[solid.triangles, 2], 0.1).all(axis=1),
    )
    if wrap == "PROJECT":
        points[:, 1] += 0.1
    radial = points / np.linalg.norm(points, axis=1, keepdims=True)
    assert (solid.normals * radial).sum(axis=1)[is_front.repeat(3)].min() > np.cos(np.radians(1))
    own = triangle_areas(solid)
    assert ((solid.normals * own.repeat(3, axis=0)).sum(axis=1) > 0).all()


def test_letters_stand_square_on_a_face_between_creases():
    solid = put(ELL, CUBE, placed((0.5, -5, 1), STANDING), thickness=0.3)
    np.testing.assert_allclose(
        solid.vertices, solid.flat[:, [0, 2, 1]] * (1, -1, 1) + (0.5, -2, 1), atol=1e-5
    )


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND"])
def test_a_band_is_mitred_round_the_edges_of_a_box(wrap):
    band = put(BAND, CUBE, wrap=wrap, thickness=0.2)
    assert np.abs(band.vertices[:, :2]).max(axis=1)[band.flat[:, 2] > 0.199] == pytest.approx(2.2, abs=1e-3)
    assert (
        np.abs(band.normals).max(axis=1)[band.flat[band.triangles, 2].min(axis=1).repeat(3) > 0] > 0.999
    ).all()


@pytest.mark.parametrize("wrap", WRAPS)
def test_only_the_side_that_faces_the_outline_gets_it(wrap):
    solid = put(RING, cup(), wrap=wrap, thickness=0.1)
    assert solid.vertices[:, 1].max() < -1.7 and not solid.warnings
    assert np.hypot(*solid.vertices[:, :2].T).min() > 1.99


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("merge", [False, True])
def test_an_outline_behind_its_target_lands_on_the_back(wrap, merge):
    solid = put(ELL, cylinder(), placed((0, 5, 0), STANDING), wrap=wrap, thickness=0.1, merge=merge)
    check_closed(solid)
    assert solid.vertices[:, 1].max() == pytest.approx(2.1, abs=1e-3) and volume(solid) > 0
    tip = at_flat(solid, 1, 0.2, 0.1)
    assert tip[2] == pytest.approx(0.2, abs=1e-4) and (tip[0] > 0) == (wrap == "PROJECT")


@pytest.mark.parametrize("wrap", WRAPS)
def test_it_is_the_same_wherever_the_two_stand_and_however_the_target_is_scaled(wrap):
    plain, whole = put(ELL, CONE, wrap=wrap, thickness=0.1), placed((3, -2, 7), TILT * np.linalg.det(TILT))
    scale = np.float32([-0.5, 3, 0.25])
    small = TargetMesh(CONE.points / scale, CONE.corners, CONE.face_starts)
    small = mesh_of(small.points, triangles_of(small)[:, ::-1])
    moved = put(ELL, small, whole @ IN_FRONT, whole @ placed(turn=np.diag(scale)), wrap=wrap, thickness=0.1)
    assert volume(moved) == pytest.approx(volume(plain), rel=1e-3)
    for x, y in ELL[0]:
        np.testing.assert_allclose(at_flat(moved, x, y), whole[:3] @ [*at_flat(plain, x, y), 1], atol=2e-3)


@pytest.mark.parametrize("scale", [(2, 0.5, 3), (-2, 0.5, 3)])
def test_the_outline_keeps_the_lengths_that_its_scale_gives_it(scale):
    at = placed((0, -5, 0), STANDING * scale)
    band = put([box(-2.75, -1, 2.75, 1)], cylinder(), at, thickness=0.2 / 3)
    assert volume(band) * np.sign(scale[0]) == pytest.approx(2.31, rel=1e-3)


@pytest.mark.parametrize("wrap", WRAPS)
def test_an_outline_on_a_tilted_plane_keeps_its_picture(wrap):
    turn = np.array([[1, 0, 0], [0, 0.8, -0.6], [0, 0.6, 0.8]])
    shape = outline([np.pad(RING[0], ((0, 0), (0, 1))) @ turn.T], uvs=RING[0] / 2 + 0.5)
    decal = put(shape, ball(), placed((0, -5, 0), STANDING @ turn.T), wrap=wrap)
    np.testing.assert_allclose(decal.uvs, (decal.flat @ turn)[decal.corners, :2] / 2 + 0.5, atol=1e-5)
    assert decal.vertices[:, 1].max() < -1.7


@pytest.mark.parametrize("wrap", WRAPS)
def test_a_target_with_split_vertices_or_inside_out_takes_it_alike(wrap):
    triangles, expected = triangles_of(CONE), volume(put(RING, CONE, wrap=wrap, thickness=0.1))
    split = mesh_of(CONE.points[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3))
    for target in (split, mesh_of(CONE.points, triangles[:, ::-1])):
        solid = put(RING, target, wrap=wrap, thickness=0.1)
        assert volume(solid) == pytest.approx(expected, rel=1e-3)
        assert distances(samples(solid, 0.1), CONE).min() > 0.07


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("size", [1e-3, 1e3])
def test_size_does_not_matter(wrap, size):
    target = TargetMesh(CONE.points * np.float32(size), CONE.corners, CONE.face_starts)
    at, rings = placed((0, -5 * size, 0), STANDING), [ring * size for ring in RING]
    solid = put(rings, target, at, wrap=wrap, thickness=0.1 * size, relief="ENGRAVE")
    check_closed(solid)
    expected = volume(put(RING, CONE, wrap=wrap, thickness=0.1, relief="ENGRAVE"))
    assert volume(solid) / size**3 == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("faces", "sizes"), [("TRIANGLES", {3}), ("QUADS", {3, 4}), ("ALL_QUADS", {4})])
def test_faces_are_of_the_kind_that_is_asked_for(faces, sizes):
    solid = put(RING, ball(), thickness=0.1, bevel=0.02, faces=faces)
    check_closed(solid)
    assert set(face_sizes(solid)) == sizes
    assert np.abs(distances(samples(solid, 0), ball())).max() < 3e-3


def test_creases_and_groups_take_in_the_new_vertices():
    solid = put(BAND, cylinder(), thickness=0.2, crease=True, keep_lines=True)
    on_sides = (np.abs(solid.flat[:, :2]) > (5.499, 0.499)).any(axis=1)
    np.testing.assert_array_equal(solid.on_rim, on_sides)
    assert np.linalg.norm(np.diff(solid.flat[solid.creases], axis=1), axis=2).sum() == pytest.approx(48.8)


@pytest.mark.parametrize("merge", [False, True])
def test_a_cushion_swells_without_a_change_of_topology(merge):
    low, high = (put(RING, ball(), thickness=0.05, inflate=each, merge=merge) for each in (1e-6, 0.8))
    np.testing.assert_array_equal(low.corners, high.corners)
    assert volume(high) > volume(low) + 0.3


def test_an_outline_that_lies_level_in_a_cylinder_stands_up_on_its_front():
    solid = put(ELL, cylinder(1), placed(), thickness=0.1)
    foot, toe, top = (at_flat(solid, *each) for each in ((0, 0), (1, 0), (0, 0.6)))
    assert foot[1] < -0.99 and toe[0] > 0.7 and toe[2] == pytest.approx(0, abs=1e-4)
    np.testing.assert_allclose(top - foot, (0, 0, 0.6), atol=1e-4)


def test_a_decal_of_quads_clears_the_creases_that_it_cannot_follow():
    target = ball(2, 10)
    decal = put([box(-1, -0.3, 1, 0.3)], target, faces="ALL_QUADS")
    above = distances(samples(decal, 0, 2000), target)
    assert len(decal.face_starts) < 8002 and above.min() > 0 and above.max() < 0.02


@pytest.mark.parametrize("wrap", WRAPS)
def test_a_face_that_is_wound_the_wrong_way_is_no_edge(wrap):
    triangles = triangles_of(CONE)
    is_near = (np.abs(CONE.points[triangles, 0] - 0.2) < 0.4).all(axis=1)
    target = mesh_of(CONE.points, np.where(is_near[:, None], triangles[:, ::-1], triangles))
    solid = put(RING, target, wrap=wrap, thickness=0.1)
    assert is_near.any() and not solid.warnings
    np.testing.assert_allclose(
        solid.vertices[:100], put(RING, CONE, wrap=wrap, thickness=0.1).vertices[:100], atol=1e-4
    )


def test_a_thin_label_over_the_rounded_edge_of_a_tin_stays_light():
    knobs = [Manifold.sphere(0.3, 12).translate(corner) for corner in CUBE.points * 0.85]
    tin = from_manifold(Manifold.batch_hull(knobs))
    solid = put(RING, tin, placed((0, -3, 2.5), STANDING), wrap="AROUND", thickness=0.01)
    check_closed(solid)
    assert solid.warnings and len(solid.triangles) < 20_000


def test_cuts_that_never_end_do_not_pile_up_in_one_point(monkeypatch):
    monkeypatch.setattr(follow, "needed_cuts", lambda *given: (np.zeros(1, int), np.full(1, 0.5)))
    solid = put(ELL, CUBE, thickness=0.2)
    check_closed(solid)
    assert len(solid.vertices) <= 12 + 10
