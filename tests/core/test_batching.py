"""Large work goes in batches and gives the same mesh, and what would not fit in memory is refused."""

import numpy as np
import pytest

from addon.core import OutlineError, batching, pipeline, triangulate
from addon.core.model.options import Options
from addon.core.search.regions import islands_of
from tests.core.meshes import SQUARE, box, check_solid, circle, fill, in_space, outline, tilted, volume

FRAME = [box(0, 0, 5, 5), box(1, 1, 4, 4), box(2, 2, 3, 3)]  # with an island in its hole
WASHERS = [circle(radius, 24, (7 + 3 * k, k)) for k in range(4) for radius in (1, 0.4)]
TOUCHING = [SQUARE + np.array([0, 7]), SQUARE + np.array([1, 8])]


def faces_with_attributes(mesh):
    """A row for each corner, of all that it has, in an order that does not depend on the batches."""
    sizes, vertex = np.diff(mesh.face_starts), mesh.corners
    per_vertex = [mesh.vertices, mesh.on_rim, mesh.on_line, mesh.is_creased]
    middles = np.add.reduceat(mesh.vertices[vertex].astype(float), mesh.face_starts[:-1]).repeat(
        sizes, axis=0
    )
    level_uvs = mesh.uvs * (np.abs(mesh.normals[:, 2:]) == 1)  # walls and slopes may unroll from any corner
    rows = np.column_stack(
        [middles, *(each[vertex] for each in per_vertex), mesh.parts.repeat(sizes), level_uvs, mesh.normals]
    )
    return rows[np.lexsort(rows[:, 5::-1].round(3).T)]


def test_an_island_is_an_area_with_its_holes_and_all_that_it_touches():
    (figure,) = pipeline.figures_of([outline([*FRAME, *WASHERS, *TOUCHING])], Options())
    island = islands_of(figure.regions)
    assert sorted(np.unique(island, return_counts=True)[1]) == [4, 7, 8, 48, 48, 48, 48]


@pytest.mark.parametrize("place", [in_space, tilted])
@pytest.mark.parametrize("slopes", [{"bevel": 0.1}, {"roof_pitch": 30, "both_sides": True}], ids=str)
def test_a_shape_made_some_islands_at_a_time_is_the_same_solid(monkeypatch, slopes, place):
    lines = [*FRAME, *TOUCHING, box(9, 0, 12, 2), [(0.5, 0.5)], [(9.5, 1), (11, 1)], [(2.5, 2)]]
    shape = outline([place(line) for line in lines], closed=[True] * 6 + [False] * 3)
    options = {"thickness": 1, "keep_lines": True, "crease": True, "part_materials": True} | slopes
    whole, batches, made = fill(shape, faces="QUADS", **options), [], pipeline.objects.batch_meshes
    monkeypatch.setattr(batching, "_SLOPED_VERTICES", 20)
    monkeypatch.setattr(pipeline.objects, "batch_meshes", lambda *given: batches.append(1) or made(*given))
    cut = fill(shape, faces="QUADS", **options)
    assert len(batches) >= 3
    assert (len(cut.vertices), len(cut.creases)) == (len(whole.vertices), len(whole.creases))
    assert np.array_equal(cut.vertices[cut.source >= 0], shape.points[cut.source[cut.source >= 0]])
    assert cut.on_line.sum() == whole.on_line.sum()
    if place is in_space:
        assert faces_with_attributes(cut) == pytest.approx(faces_with_attributes(whole), abs=1e-4)
    cut.corners, cut.triangles = cut.corners.astype(int), cut.triangles.astype(int)
    check_solid(cut, volume(whole))


def test_a_large_shape_is_cut_alike_alone_and_in_a_batch(monkeypatch):
    monkeypatch.setattr(batching, "_SLOPED_VERTICES", 400)
    shapes = [outline([SQUARE]), outline(WASHERS), outline(FRAME)]
    for shape, together in zip(shapes, pipeline.fill_outlines(shapes, Options(bevel=0.1)), strict=True):
        assert np.array_equal(
            together.vertices[together.triangles], (alone := fill(shape, bevel=0.1)).vertices[alone.triangles]
        )
    assert triangulate(WASHERS, bevel=0.1).triangles.dtype == np.int64


@pytest.mark.parametrize("thickness", [0, 0.2])
def test_shapes_that_max_edge_makes_large_are_meshed_one_at_a_time(monkeypatch, thickness):
    lines = [box(0, 0, 1, 1), [(0.2, 0.3), (0.7, 0.6)], [(0.5, 0.2)]]
    shapes = [outline([np.add(line, x) for line in lines], closed=[True, False, False]) for x in (0, 0, 3)]
    options = Options(max_edge=0.1, keep_lines=True, thickness=thickness)
    together, batches, made = pipeline.fill_outlines(shapes, options), [], pipeline.objects.batch_meshes
    monkeypatch.setattr(batching, "_FLAT_VERTICES", 100)
    monkeypatch.setattr(pipeline.objects, "batch_meshes", lambda *given: batches.append(1) or made(*given))
    for whole, apart in zip(together, pipeline.fill_outlines(shapes, options), strict=True):
        assert np.array_equal(whole.vertices[whole.triangles], apart.vertices[apart.triangles])
        assert np.array_equal(whole.on_line, apart.on_line)
    assert len(batches) == 3


@pytest.mark.parametrize(
    ("rings", "options", "message"),
    [
        ([circle()], {"max_edge": 0.0012}, r"max_edge of 0\.0012 .* limit is 2,800,000; raise max_edge"),
        ([circle()], {"max_edge": 0.0017, "faces": "QUADS"}, "limit is 1,866,666"),
        ([circle()], {"max_edge": 0.0018, "thickness": 0.1}, "limit is 2,800,000"),
        ([circle()], {"max_edge": 0.003, "bevel": 0.1}, "limit is 1,200,000"),
        ([circle()], {"max_edge": 0.01, "roof_pitch": 89}, "limit is 4,000,000"),
        ([circle(1, 700_000)], {"bevel": 0.1}, "bevel or roof would make about 4,200,000 points"),
        ([circle(1, 1_500_000)], {"thickness": 0.1}, "thickness would make about 3,000,000 points"),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_what_would_not_fit_in_memory_is_refused_before_it_is_meshed(monkeypatch, rings, options, message):
    monkeypatch.delattr(pipeline.objects, "batch_meshes")
    with pytest.raises(OutlineError, match=message):
        triangulate(rings, **options)


@pytest.mark.parametrize(
    "options",
    [{"faces": "QUADS"}, {"thickness": 0.5}, {"thickness": 0.3, "bevel": 0.1}, {"roof_pitch": 70}],
    ids=str,
)
def test_the_vertices_are_foreseen_to_within_a_quarter(monkeypatch, options):
    foreseen = []
    monkeypatch.setattr(batching, "check_size", lambda totals, options: foreseen.append(totals[0]))
    made = len(fill([box(0, 0, 3, 2), circle(0.5, 30, (1, 1))], max_edge=0.06, **options).vertices)
    assert foreseen == [pytest.approx(made, rel=0.25)]
