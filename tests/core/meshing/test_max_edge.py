"""`max_edge`: no edge is longer, and the mesh is even and stays Delaunay."""

import numpy as np
import pytest

from addon.core.model.errors import OutlineError
from tests.core.meshes import (
    SQUARE,
    area,
    box,
    check_sheet,
    check_solid,
    circle,
    edge_lengths,
    face_sizes,
    fill,
    in_space,
    outline,
    tilted,
    widest_facing_angles,
)

SHAPES = {
    "square": [SQUARE],
    "washer": [circle(1, 12), circle(0.4, 700)],
    "corridor": [circle(1, 900), circle(0.88, 900)],
    "needle": [[(0, 0), (3, 1), (3, 1.001)]],
    "far apart": [SQUARE, SQUARE + 300],
}


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
@pytest.mark.parametrize("rings", SHAPES.values(), ids=SHAPES)
def test_no_edge_is_longer(rings, quality, place):
    shape = outline([place(ring) for ring in rings])
    mesh = fill(shape, max_edge=0.1, quality=quality)
    check_sheet(mesh)
    assert edge_lengths(mesh).max() <= 0.1
    assert widest_facing_angles(mesh) < 180.00001
    assert area(mesh) == pytest.approx(area(fill(shape)), rel=1e-3)
    old = mesh.source >= 0
    assert np.array_equal(mesh.vertices[old][mesh.source[old].argsort()], shape.points)


@pytest.mark.parametrize("ring", [SQUARE, circle(1, 7), circle(1, 100)])
def test_the_mesh_is_even(ring):
    lengths = edge_lengths(fill([ring], max_edge=0.07))
    assert lengths.min() > 0.3 * 0.07
    assert lengths.std() < 0.15 * lengths.mean()


def test_a_rectangle_of_quads_is_a_grid():
    assert face_sizes(fill([box(0, 0, 2, 1)], max_edge=0.2, faces="QUADS")) == {4: 15 * 8}


def test_a_generous_length_adds_nothing():
    assert len(fill([circle()], max_edge=10).vertices) == 48


@pytest.mark.parametrize("kind", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("thickness", [0.01, 0.119, 1])
def test_walls_obey_it_too(kind, thickness):
    rings = [circle(1, 32), box(-0.3, -0.3, 0.3, 0.3)]
    mesh = fill(rings, max_edge=0.2, thickness=thickness, faces=kind)
    check_solid(mesh, area(fill(rings)) * thickness)
    assert edge_lengths(mesh).max() <= 0.2


@pytest.mark.parametrize("thickness", [0, 0.3])
def test_new_points_follow_a_nearly_flat_outline(thickness):
    ring = in_space(circle())
    ring[:, 2] = 0.15 * (ring[:, 0] ** 2 - ring[:, 1] ** 2)
    mesh = fill([ring], max_edge=0.1, thickness=thickness)
    assert edge_lengths(mesh).max() <= 0.1
    assert area(mesh) == pytest.approx(area(fill([ring], thickness=thickness)), rel=0.02)
    assert np.ptp(mesh.vertices[:, 2]) == pytest.approx(0.3 + thickness)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_any_scale(scale):
    mesh = fill([circle(scale)], max_edge=scale / 5, faces="QUADS")
    assert edge_lengths(mesh).max() <= scale / 5


@pytest.mark.parametrize(
    "options", [{"max_edge": 1e-4}, {"max_edge": 1e-300}, {"max_edge": 0.01, "thickness": 1e4}]
)
def test_too_many_points_are_refused(options):
    with pytest.raises(OutlineError, match=r"max_edge of .* limit is 2,800,000"):
        fill([SQUARE], **options)


def test_a_length_finer_than_storage_is_refused_with_one_that_works():
    with pytest.raises(OutlineError, match=r"finer than its coordinates .* at least 1.1,"):
        fill([SQUARE * 8 + 1e6], max_edge=0.1)
    assert edge_lengths(fill([SQUARE * 8 + 1e6], max_edge=1.1)).max() <= 1.1
