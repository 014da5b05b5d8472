"""The finishing options together: on flat UVs, on any rings, on real outlines and in batches."""

from dataclasses import fields
from itertools import product

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.core.pipeline import fill_outlines
from tests import judge
from tests.core.meshes import (
    area,
    box,
    check_seams,
    check_sheet,
    check_solid,
    check_uvs,
    circle,
    edge_lengths,
    face_areas,
    faces,
    fill,
    in_space,
    outline,
    tilted,
)

KINDS = ["TRIANGLES", "QUADS", "NGONS"]
COMBINATIONS = [
    {"faces": kind, "thickness": thickness, "max_edge": max_edge}
    for kind, thickness, max_edge in product(KINDS, [0, 0.25], [0, 0.7])
]


def check(mesh, flat_area, options):
    if options["thickness"]:
        check_solid(mesh, flat_area * options["thickness"], rel=1e-4)
        check_seams(mesh)
    else:
        check_sheet(mesh)
        assert area(mesh) == pytest.approx(flat_area, rel=1e-4)
    check_uvs(mesh, rel=1e-4)
    assert edge_lengths(mesh).max() <= (options["max_edge"] or np.inf)


def areas_by_material(mesh):
    return np.bincount(mesh.materials, np.linalg.norm(face_areas(mesh, mesh.vertices[mesh.corners]), axis=1))


def test_fit_keeps_the_aspect_and_world_the_units():
    ring = box(1, 2, 5, 4)
    fit, world = fill([ring]), fill([ring], uv="WORLD")
    assert np.array_equal(fit.uvs, (fit.vertices[fit.corners] - (1, 2)) / 4)
    assert np.array_equal(world.uvs, world.vertices[world.corners])
    assert fill([ring], uv="NONE").uvs is None


def test_each_plane_fits_the_unit_square():
    mesh = fill([in_space(box(0, 0, 1, 1)), in_space(box(2, 2, 9, 9))[:, [0, 2, 1]]])
    assert sorted(set(map(tuple, mesh.uvs.tolist()))) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_flipped_face_is_not_mirrored():
    mesh = fill([box(0, 0, 2, 1)], flip_normals=True)
    check_sheet(mesh)
    check_uvs(mesh)
    assert mesh.normal.tolist() == [0, 0, -1]
    assert np.array_equal(mesh.uvs[:, 1], mesh.vertices[mesh.corners, 1] / 2)


grid_rings = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=8)


@given(
    rings=st.lists(grid_rings, min_size=1, max_size=3),
    options=st.sampled_from(COMBINATIONS),
    rule=st.sampled_from(["EVEN_ODD", "NONZERO"]),
    place=st.sampled_from([np.asarray, tilted]),
    several_materials=st.booleans(),
    flip=st.booleans(),
)
def test_any_rings_under_any_options(rings, options, rule, place, several_materials, flip):
    rings = [place(ring) for ring in [box(7, 0, 8, 1), *rings]]
    materials = np.arange(len(rings)) * several_materials
    shape = outline(rings, fill_rule=rule, materials=materials, always_project=True)
    mesh = fill(shape, flip_normals=flip, **options)
    plain = fill(shape)
    check(mesh, area(plain), options)
    if not options["thickness"]:
        assert areas_by_material(mesh) == pytest.approx(areas_by_material(plain), abs=1e-3)
    if place is np.asarray and not options["thickness"]:
        assert all(shapely.Polygon(mesh.vertices[face]).is_valid for face in faces(mesh))


def eight_units_wide(shape):
    """Scaled by a power of two, which rounds nothing."""
    scale = 2.0 ** (3 - np.ceil(np.log2(np.ptp(np.vstack(shape.rings), axis=0).max())))
    return outline([ring * scale for ring in shape.rings], fill_rule=shape.fill_rule)


@pytest.mark.parametrize("name", ["cases", "icons", "glyphs"])
def test_real_outlines_under_every_combination(name):
    if name != "cases" and not judge.CORPUS.exists():
        pytest.skip("the outside corpus is not here")
    shapes = judge.load(name)
    for turn, options in enumerate(COMBINATIONS):
        some = shapes if name == "cases" else shapes[turn :: len(COMBINATIONS)]
        outlines = [eight_units_wide(shape) for shape in some]
        plain, meshes = fill_outlines(outlines, Options()), fill_outlines(outlines, Options(**options))
        for shape, flat, mesh in zip(some, plain, meshes, strict=True):
            if isinstance(flat, OutlineError):
                assert shape.region.is_empty
            elif options["max_edge"] and shape.name.startswith("huge-offset"):
                assert "finer than its coordinates" in mesh.cause
            else:
                check(mesh, area(flat), options)


@pytest.mark.parametrize("options", COMBINATIONS, ids=str)
def test_a_batch_gives_what_its_shapes_give_alone(options):
    shapes = [
        outline([circle(2), circle(1)]),
        outline([[(0, 0), (1, 1), (2, 2)]]),
        outline([tilted(box(0, 0, 3, 2)), in_space(circle(2, 9))]),
        outline([box(0, 0, 2, 2), box(1, 1, 3, 3)], np.float64, materials=[1, 2]),
    ]
    together = fill_outlines(shapes, Options(**options))
    assert isinstance(together[1], OutlineError)
    for index in (0, 2, 3):
        alone = fill(shapes[index], **options)
        for field in fields(alone):
            got, expected = getattr(together[index], field.name), getattr(alone, field.name)
            if field.name == "uvs":
                np.testing.assert_allclose(got, expected, atol=1e-12)
            else:
                assert np.array_equal(got, expected), field.name


def test_one_refused_shape_leaves_the_others():
    shapes = [outline([circle(size)]) for size in (1, 1e4, 2)]
    results = fill_outlines(shapes, Options(max_edge=0.5))
    assert [isinstance(result, OutlineError) for result in results] == [False, True, False]
