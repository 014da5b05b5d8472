"""`thickness`: closed, outward, shaded and unwrapped."""

import numpy as np
import pytest

from addon.core.model.errors import OutlineError
from tests.core.meshes import (
    SQUARE,
    area,
    box,
    check_seams,
    check_solid,
    check_uvs,
    circle,
    face_areas,
    face_sizes,
    faces,
    fill,
    in_space,
    outline,
    terraced,
    tilted,
)

PINCHED = {
    "corners": [SQUARE, SQUARE + 1],
    "figure eight": [[(0, 0), (2, 2), (2, 0), (0, 2)]],
    "hole on the rim": [box(0, 0, 4, 4), [(2, 0), (3, 2), (1, 2)]],
    "holes": [box(-1, -1, 3, 3), SQUARE, SQUARE + 1],
    "petals": [[(0, 0), *pair] for pair in circle(1, 12).reshape(-1, 2, 2)],
}


@pytest.mark.parametrize("kind", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("rings", PINCHED.values(), ids=PINCHED)
def test_rings_that_touch_give_a_manifold(rings, kind):
    check_solid(fill(rings, thickness=0.5, faces=kind), area(fill(rings)) / 2)


@pytest.mark.parametrize("shift", [0, 5000])
@pytest.mark.parametrize("seed", [None, 1, 2])
def test_a_qr_code_is_manifold_as_stl_and_only_a_solid_is_parted(seed, shift):
    cells = np.argwhere(np.random.default_rng(seed or 0).random((21, 21)) < 0.5)
    rings = [SQUARE + cell + shift if seed is None else tilted(SQUARE + cell, seed, shift) for cell in cells]
    sheet, solid = fill(rings), fill(rings, thickness=2)
    assert (sheet.source >= 0).all()
    check_solid(solid, 2 * len(cells), rel=1e-3)
    offsets = solid.vertices[:, None].astype(float) - in_space(sheet.vertices)
    moved = np.linalg.norm(np.cross(offsets, solid.normal), axis=2).min(axis=1)
    assert moved.max() < 5e-6 * np.ptp(sheet.vertices, axis=0).max() + 16 * np.spacing(np.float32(shift + 30))


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("seed", range(4))
def test_terraces_that_touch_at_corners_are_manifold_as_stl(seed, place):
    levels = np.random.default_rng(seed).integers(0, 4, (8, 8))
    cells = np.argwhere(levels)
    rings, labels = [place(SQUARE + cell) for cell in cells], (levels[levels > 0] - 1).tolist()
    check_solid(terraced(outline(rings, materials=labels), [1.0, 2.0, 3.0]), levels.sum(), rel=1e-4)


@pytest.mark.parametrize(("flip", "heights"), [(False, [0, 0.25]), (True, [-0.25, 0])])
def test_a_solid_stands_on_its_plane_and_faces_outward(flip, heights):
    mesh = fill([SQUARE], thickness=0.25, flip_normals=flip)
    check_solid(mesh, 0.25)
    check_uvs(mesh)
    assert np.unique(mesh.vertices[:, 2]).tolist() == heights
    assert np.array_equal(mesh.vertices[mesh.source >= 0], in_space(SQUARE)[mesh.source[mesh.source >= 0]])


@pytest.mark.parametrize(("kind", "sizes"), [("TRIANGLES", {3: 12}), ("QUADS", {4: 6}), ("NGONS", {4: 6})])
def test_a_cube_has_the_faces_asked_for(kind, sizes):
    assert face_sizes(fill([SQUARE], thickness=1, faces=kind)) == sizes


def test_walls_take_their_material_and_none_stands_on_a_border():
    mesh = fill(outline([SQUARE, box(1, 0, 2, 1)], materials=[3, 5]), thickness=1, faces="QUADS")
    check_solid(mesh, 2)
    centres = np.array([mesh.vertices[face].mean(axis=0) for face in faces(mesh)])
    assert mesh.materials.tolist() == np.where(centres[:, 0] < 1, 3, 5).tolist()
    assert len(centres) == 10


def test_each_plane_gets_its_own_solid():
    rings = [in_space(SQUARE), in_space(SQUARE)[:, [0, 2, 1]] + 5, tilted(SQUARE)]
    mesh = fill(rings, thickness=0.1, uv="WORLD")
    check_solid(mesh, 0.3)
    assert check_uvs(mesh) == pytest.approx(1)


def test_a_nearly_flat_outline_has_the_volume_of_its_projection():
    ring = in_space(circle())
    ring[:, 2] = 0.05 * (ring[:, 0] ** 2 - ring[:, 1] ** 2)
    check_solid(fill([ring], thickness=0.2), 0.2 * area(fill([circle()])))


def test_caps_are_flat_and_walls_smooth_but_for_their_corners():
    mesh = fill([box(-2, -2, 2, 2), circle()], thickness=1)
    is_wall = face_areas(mesh, mesh.vertices[mesh.corners])[:, 2] == 0
    assert np.array_equal(mesh.smooth, is_wall)
    tails, heads = mesh.vertices[mesh.sharp_edges.T]
    upright = tails[:, 2] != heads[:, 2]
    assert sorted(tails[upright, :2].tolist()) == sorted(box(-2, -2, 2, 2).tolist())
    assert (~upright).sum() == 2 * (4 + 48)


@pytest.mark.parametrize(("uv", "scale"), [("FIT", 1 / 4), ("WORLD", 1)])
@pytest.mark.parametrize("max_edge", [0, 0.4])
def test_walls_unroll_at_the_scale_of_the_caps(uv, scale, max_edge):
    mesh = fill([box(1, 1, 5, 3), circle(0.5, 24, (2, 2))], thickness=1, uv=uv, max_edge=max_edge)
    assert check_uvs(mesh) == pytest.approx(scale)
    check_seams(mesh)
    tails, heads = mesh.vertices[mesh.seams.T]
    assert np.abs(tails - heads)[:, 2].sum() == pytest.approx(2)  # one seam up each of two walls
    assert mesh.uvs[:, 0].max() == pytest.approx(12 * scale)


def test_both_caps_fit_the_unit_square_upright():
    mesh = fill([box(1, 1, 2, 5)], thickness=1)
    facing = face_areas(mesh, mesh.vertices[mesh.corners])[:, 2].repeat(3)
    x, y, _ = mesh.vertices[mesh.corners].T
    np.testing.assert_allclose(mesh.uvs[facing > 0], np.stack([x - 1, y - 1], axis=1)[facing > 0] / 4)
    np.testing.assert_allclose(mesh.uvs[facing < 0], np.stack([2 - x, y - 1], axis=1)[facing < 0] / 4)


def test_a_seam_hides_in_a_corner():
    mesh = fill([np.roll([*circle()[1:], (3, 0)], 20, axis=0)], thickness=1)
    tails, heads = mesh.vertices[mesh.seams.T]
    assert tails[tails[:, 2] != heads[:, 2], :2].tolist() == [[3, 0]]


def test_without_uvs_there_are_no_seams():
    mesh = fill([SQUARE], thickness=1, uv="NONE")
    assert (mesh.uvs, mesh.seams) == (None, None)


def test_a_thickness_lost_in_rounding_is_refused():
    ring = in_space(SQUARE)
    check_solid(fill([ring], thickness=1e-5), 1e-5)
    ring[:, 2] = 1000
    with pytest.raises(OutlineError, match="thickness of 1e-05 is lost"):
        fill([ring], thickness=1e-5)
    check_solid(fill(outline([ring], np.float64), thickness=1e-5), 1e-5)


def test_a_thickness_that_overflows_is_refused():
    ring = in_space(SQUARE * 1e38)
    ring[:, 2] = 3e38
    with pytest.raises(OutlineError, match="largest coordinate"):
        fill([ring], thickness=3e38)
