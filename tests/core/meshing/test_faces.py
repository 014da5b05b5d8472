"""Quads and n-gons."""

import numpy as np
import pytest
import shapely

from tests.core.meshes import (
    SQUARE,
    area,
    box,
    check_sheet,
    circle,
    face_areas,
    face_sizes,
    faces,
    fill,
    in_space,
    outline,
    region,
)


def sieve(side):
    return [box(-1, -1, side, side), *(circle(0.3, 12, place) for place in np.ndindex(side, side))]


def polygons(mesh):
    return [shapely.Polygon(mesh.vertices[face]) for face in faces(mesh)]


@pytest.mark.parametrize(
    ("rings", "sizes"),
    [
        ([box(0, 0, 100, 1)], {4: 1}),
        ([circle(1), circle(0.8)], {4: 48}),
        ([circle(1, 5)], {4: 1, 3: 1}),
        ([[(0, 0), (2, 1), (0, 2), (0.5, 1)]], {3: 2}),
        ([[(0, 0), (1, 0), (2, 0), (1, 1)]], {3: 2}),
        ([[(0, 0), (1, 0), (11, 1), (10, 1)]], {3: 2}),
    ],
    ids=["strip", "washer", "pentagon", "dart", "straight corner", "sheared"],
)
def test_quads_where_they_fit(rings, sizes):
    mesh = fill(rings, faces="QUADS")
    check_sheet(mesh)
    assert face_sizes(mesh) == sizes


def test_quads_are_convex_and_well_shaped():
    mesh = fill(sieve(4), faces="QUADS")
    corners = mesh.vertices[[face for face in faces(mesh) if len(face) == 4]].astype(float) @ [1, 1j]
    angles = np.angle((np.roll(corners, 1, 1) - corners) / (np.roll(corners, -1, 1) - corners), deg=True)
    assert len(corners) > len(mesh.triangles) / 4
    assert 35 <= angles.min() < angles.max() <= 145


def test_a_folded_pair_is_no_quad():
    ring = in_space(SQUARE)
    ring[0, 2] = 0.5
    assert face_sizes(fill(outline([ring], always_project=True), faces="QUADS")) == {3: 2}


@pytest.mark.parametrize(
    ("rings", "count"),
    [
        ([circle() * np.tile([1, 0.5], 24)[:, None]], 1),
        ([SQUARE, SQUARE + 1], 2),
        ([circle(1), circle(0.5)], 2),
        ([circle(1), circle(0.7), circle(0.3)], 3),
        ([box(0, 0, 4, 4), [(2, 0), (3, 2), (1, 2)]], 2),
        ([box(-1, -1, 3, 3), SQUARE, SQUARE + 1], 2),
        ([box(0, -1, 9, 1), *(circle(0.3, 8, (x, 0)) for x in range(1, 9))], 2),
        *((sieve(side), 2) for side in (2, 3, 5)),
    ],
)
def test_the_fewest_ngons(rings, count):
    mesh = fill(rings, faces="NGONS")
    check_sheet(mesh)
    assert len(faces(mesh)) == count
    assert shapely.is_valid(polygons(mesh)).all()
    assert shapely.union_all(polygons(mesh)).equals(region(fill(rings)))


def test_hundreds_of_holes_need_few_ngons():
    mesh = fill(sieve(25), faces="NGONS")
    check_sheet(mesh)
    assert len(faces(mesh)) < 15


@pytest.mark.parametrize("kind", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("max_edge", [0, 0.3])
def test_borders_between_materials_stay(kind, max_edge):
    rings = [box(-2, -2, 2, 2), circle(1), circle(0.5), box(2, -1, 3, 1)]
    shape = outline(rings, materials=[0, 1, 0, 2], fill_rule="NONZERO")
    mesh = fill(shape, faces=kind, max_edge=max_edge)
    check_sheet(mesh)
    disc = area(fill([circle()]))
    areas = np.bincount(mesh.materials, face_areas(mesh, mesh.vertices[mesh.corners])[:, 2])
    assert areas == pytest.approx([16 - 0.75 * disc, 0.75 * disc, 2])
    assert kind != "NGONS" or len(faces(mesh)) == 6


@pytest.mark.parametrize("max_edge", [0, 0.3])
def test_creased_ngons_are_convex(max_edge):
    comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (2.5, 3), (2, 1), (1, 2), (1, 3), (0, 3)]
    rings = [comb, circle(0.3, 9, (0.5, 0.5))]
    mesh = fill(rings, faces="NGONS", crease=True, max_edge=max_edge)
    check_sheet(mesh)
    assert len(mesh.materials) < len(fill(rings).materials)
    assert all(
        shapely.Polygon(mesh.vertices[face])
        .buffer(1e-5)
        .covers(shapely.MultiPoint(mesh.vertices[face]).convex_hull)
        for face in faces(mesh)
    )


def test_a_creased_disc_is_still_one_ngon():
    assert face_sizes(fill([circle()], faces="NGONS", crease=True)) == {48: 1}
