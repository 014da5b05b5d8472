"""`min_angle`: no triangle is thinner, unless a sharper corner or the precision forces it."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import triangulate, triangulate_many
from addon.core.model.errors import NoAreaError, OutlineError
from tests import judge
from tests.core.checks import rim_length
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
    outline,
    region,
    tilted,
    widest_facing_angles,
)
from tests.core.refined import corner_angles, least_angles, unforced_thin_triangles

BLUNT = {
    "bar": [box(0, 0, 9, 0.1)],
    "disc": [circle(1, 300)],
    "fine hole": [box(-5, -5, 5, 5), circle(0.02, 60)],
    "corridor": [circle(1, 12), circle(0.93, 200)],
}
ULP = 2.0**-23
AWKWARD = {
    "needle": [[(0, 0), (3, 1), (3, 1.001)]],
    "tangent rings": [circle(1, 64), circle(0.5, 64, (0.5, 0))],
    "fan of spikes": [[(0, 0), (2, k / 20), (2, k / 20 + 0.02)] for k in range(12)],
    "corner a step from an edge": [box(0, 0, 2, 1), [(1, 1 - ULP), (0.5, 0.5), (1.5, 0.5)]],
    "edges a step apart": [box(0, 0, 2, 1), box(0.5, 0.5, 1.5, 1 - ULP)],
    "edge a step long": [[(0, 0), (1, 0), (1, 1), (1 - ULP, 1), (0, 1)]],
}
# A corridor a billion times longer than wide would pass the point limit.
CASES = [shape for shape in judge.load("cases") if shape.region.area and "huge-aspect" not in shape.name]


def check_refined(rings, min_angle, **options):
    plain, mesh = fill(rings, **options), fill(rings, min_angle=min_angle, **options)
    check_sheet(mesh)
    assert len(unforced_thin_triangles(mesh, plain, min_angle)) == 0
    assert set(plain.source.tolist()) <= set(mesh.source.tolist())
    step = np.abs(plain.vertices).max() * ULP
    assert area(mesh) == pytest.approx(area(plain), abs=2 * step * rim_length(plain))
    return mesh


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("min_angle", [10, 25, 30])
@pytest.mark.parametrize("rings", BLUNT.values(), ids=BLUNT)
def test_no_angle_is_smaller(rings, min_angle, place):
    shape = outline([place(ring) for ring in rings])
    mesh = fill(shape, min_angle=min_angle, quality="FAST")
    check_sheet(mesh)
    assert least_angles(mesh).min() >= min_angle - (0.01 if place is tilted else 0)
    assert widest_facing_angles(mesh) < 180.00001
    assert area(mesh) == pytest.approx(area(fill(shape)), rel=1e-5)
    old = mesh.source >= 0
    assert np.array_equal(mesh.vertices[old][mesh.source[old].argsort()], shape.points)


@pytest.mark.parametrize("rings", AWKWARD.values(), ids=AWKWARD)
def test_it_ends_beside_sharp_corners_and_near_contacts(rings):
    assert len(check_refined(rings, 30).triangles) < 5_000


@pytest.mark.parametrize("shape", CASES, ids=lambda shape: shape.name)
def test_every_case_keeps_only_forced_thin_triangles(shape):
    check_refined(shape.rings, 25, fill_rule=shape.fill_rule)


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.tuples(*[st.integers(0, 9)] * 2), min_size=3, max_size=7), min_size=1, max_size=3),
    st.sampled_from([15, 25, 30]),
)
def test_any_rings_on_a_grid(rings, min_angle):
    try:
        check_refined(rings, min_angle)
    except NoAreaError:
        assert not judge.Shape("", [np.array(ring, float) for ring in rings]).region.area


def test_the_mesh_is_graded():
    mesh = fill(BLUNT["fine hole"], min_angle=25)
    assert edge_lengths(mesh).max() > 1_000 * edge_lengths(mesh).min()
    assert len(mesh.triangles) < 10 * 64


def test_a_mesh_that_is_plump_enough_gets_no_point():
    assert len(fill([SQUARE], min_angle=30).vertices) == 4


@pytest.mark.parametrize("rings", BLUNT.values(), ids=BLUNT)
def test_it_holds_together_with_max_edge(rings):
    mesh = fill(rings, min_angle=25, max_edge=0.3)
    assert least_angles(mesh).min() >= 25
    assert edge_lengths(mesh).max() <= 0.3


@pytest.mark.parametrize("options", [{"offset": 0.1, "join": "ROUND"}, {"stroke": 0.02}, {"simplify": 0.01}])
def test_it_refines_the_reshaped_outline(options):
    check_refined(BLUNT["corridor"], 25, **options)


def test_a_border_between_materials_stays():
    mesh = fill(outline([box(0, 0, 4, 4), box(4, 0, 4.1, 4)], materials=[0, 1]), min_angle=25)
    assert least_angles(mesh).min() >= 25
    centres = mesh.vertices[mesh.triangles].mean(axis=1)
    assert np.array_equal(mesh.materials, centres[:, 0] > 4)


def test_a_solid_is_closed():
    check_solid(fill(BLUNT["bar"], min_angle=25, thickness=0.1), 0.09)


def test_a_batch_gives_each_shape_what_it_gets_alone():
    shapes = [[np.asarray(ring, np.float32) for ring in rings] for rings in (BLUNT | AWKWARD).values()]
    for rings, together in zip(shapes, triangulate_many(shapes, min_angle=25), strict=True):
        alone = triangulate(rings, min_angle=25)
        assert np.array_equal(alone.vertices[alone.triangles], together.vertices[together.triangles])


def test_a_corridor_that_needs_too_many_points_is_refused():
    with pytest.raises(OutlineError, match=r"min_angle of 25 would make about [\d,]+ points"):
        triangulate([box(0, 0, 1, 1e-8)], min_angle=25)


@pytest.mark.parametrize("min_angle", [-1, 31, float("nan")])
def test_an_angle_out_of_range_is_refused(min_angle):
    with pytest.raises(ValueError, match="min_angle"):
        triangulate([SQUARE], min_angle=min_angle)


@pytest.mark.parametrize("min_angle", [0, 25])
@pytest.mark.parametrize("place", [np.asarray, tilted])
def test_nine_faces_in_ten_are_quads_under_max_edge(place, min_angle):
    letter = [circle(1, 150) * (0.8, 1), circle(0.6, 110) * (0.7, 1)]
    mesh = fill([place(ring) for ring in letter], faces="QUADS", max_edge=0.12, min_angle=min_angle)
    check_sheet(mesh)
    sizes = np.diff(mesh.face_starts)
    assert face_sizes(mesh)[4] >= 0.9 * len(sizes)
    assert np.abs(corner_angles(mesh)[(sizes == 4).repeat(sizes)] - 90).max() <= 55.01
    assert least_angles(mesh).min() >= min_angle - 0.01
    assert edge_lengths(mesh).max() <= 0.12
    if place is np.asarray:
        assert region(mesh).symmetric_difference(shapely.Polygon(letter[0], letter[1:])).area < 1e-6
