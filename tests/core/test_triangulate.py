import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from addon.core import OutlineError, pipeline, triangulate, triangulate_many
from addon.core.arrangement import noding
from addon.core.model.limits import MAX_POINTS
from addon.core.model.options import Options
from addon.core.model.outline import Outline
from tests import judge
from tests.core.checks import fault_in
from tests.core.meshes import SQUARE, area, circle, triangle_areas
from tools.workloads import WORKLOADS, workload

CASES = judge.load("cases")


@pytest.mark.parametrize("shape", CASES, ids=lambda shape: shape.name)
@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_cases_at_four_rotations_and_mirrored(shape, quality):
    rings = shape.rings
    for _ in range(4):
        rings = [ring[:, ::-1] * (-1, 1) for ring in rings]
        assert fault_in(rings, shape.fill_rule, quality) is None
        assert fault_in([ring * (-1, 1) for ring in rings], shape.fill_rule, quality) is None


@pytest.mark.parametrize("name", WORKLOADS)
@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_generated_workloads(name, quality):
    assert fault_in(workload(name, 3000), quality=quality) is None


@pytest.mark.parametrize("name", ["earcut", "icons", "glyphs", "counties"])
def test_a_sample_of_the_corpus(name):
    shapes = judge.load(name)
    if not shapes:
        pytest.skip("the corpus is not beside the project")
    for shape in shapes[:: len(shapes) // 40]:
        assert fault_in(shape.rings, shape.fill_rule) is None, shape.name


@pytest.mark.parametrize("name", WORKLOADS)
def test_the_judge_for_huge_meshes_passes_a_fill_and_fails_a_damaged_one(name):
    shape = judge.Shape(name, workload(name, 2000))
    result = triangulate([ring.astype(np.float32) for ring in shape.rings])
    points, triangles = result.vertices, result.triangles
    assert judge.verdict_without_geos(shape, points, triangles) is None
    for damaged in (triangles[1:], triangles[:, ::-1], np.vstack([triangles, triangles[:1]])):
        assert judge.verdict_without_geos(shape, points, damaged)
    assert judge.verdict_without_geos(shape, points + np.float64([0, 0.3]), triangles)


@pytest.mark.parametrize("name", WORKLOADS)
def test_work_done_in_pieces_gives_the_same_mesh(name, monkeypatch):
    rings = workload(name, 3000)
    whole = triangulate(rings)
    monkeypatch.setattr("addon.core.search.rays._SLAB", 16)
    monkeypatch.setattr("addon.core.search.pairs.CHUNK", 256)
    monkeypatch.setattr("addon.core.base.arrays.CHUNK", 100)
    monkeypatch.setattr("addon.core.cdt.restore._MOST_SLOTS", 30)
    monkeypatch.setattr("addon.core.cdt.flip._CACHED", 30)
    pieced = triangulate(rings)
    assert np.array_equal(pieced.vertices, whole.vertices)
    assert np.array_equal(pieced.triangles, whole.triangles)


def test_rings_come_in_any_order_and_direction():
    island, hole, plate = SQUARE + 2, SQUARE * 3 + 1, SQUARE * 5
    assert area(triangulate([hole, island[::-1], plate])) == 17
    assert area(triangulate([hole, island, plate], fill_rule="NONZERO")) == 25
    assert area(triangulate([hole[::-1], island, plate], fill_rule="NONZERO")) == 17


def test_a_radar_chart_with_two_axes_at_zero_is_filled_whole():
    ring = circle(1, 6) * np.array([1, 1, 0, 1, 1, 0])[:, None]
    assert area(triangulate([ring])) == pytest.approx(np.sqrt(3) / 2)


def test_a_ring_that_goes_there_and_back_leaves_no_vertex():
    assert triangulate([[(5, 5), (6, 5), (5, 5)], SQUARE]).source.tolist() == [3, 4, 5, 6]


def test_overlapping_edges_that_are_crossed_do_not_come_apart():
    rings = [[(0, 3), (3, 0), (0, 0)], [(1, 2), (2.5, 0.5), (3, 3)], [(0.1, 0.2), (2.9, 2.3), (0.3, 0.1)]]
    assert fault_in(rings, "NONZERO", dtype=np.float64) is None


@pytest.mark.parametrize("scale", [1e-300, 1e-40, 1e40, 1e300])
def test_float64_at_any_scale(scale):
    result = triangulate([SQUARE * 2 * scale, (SQUARE * 2 + 1) * scale])
    result.vertices = result.vertices / scale
    assert area(result) == pytest.approx(6)


def test_the_result_has_the_input_s_type_and_marks_new_points():
    bow_tie = np.array([(0, 0), (1, 1), (1, 0), (0, 1)], np.float32)
    result = triangulate([bow_tie])
    assert result.vertices.dtype == np.float32
    assert result.source.tolist() == [0, 1, 2, 3, -1]
    assert result.vertices[4].tolist() == [0.5, 0.5]
    assert triangulate([bow_tie.tolist()]).vertices.dtype == np.float64


def test_flip_normals_turns_the_triangles_over():
    assert (triangle_areas(triangulate([SQUARE], flip_normals=True))[:, 2] < 0).all()


@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_a_shape_gives_the_same_mesh_alone_and_in_a_batch(quality):
    shapes = [workload(name, 700) for name in WORKLOADS] + [[circle(1, 300)], [circle(1, 9)], [SQUARE]]
    for rings, batched in zip(shapes, triangulate_many(shapes, quality=quality), strict=True):
        alone = triangulate(rings, quality=quality)
        assert np.array_equal(alone.vertices, batched.vertices)
        assert np.array_equal(alone.triangles, batched.triangles)


@pytest.mark.parametrize(
    ("rings", "cause"),
    [
        ([], "no points"),
        ([SQUARE[:2]], "no area"),
        ([[(0, 0), (1, 1), (2, 2)]], "no area"),
        ([SQUARE, SQUARE], "cancel"),
        ([[(0, 0), (1, 0), (np.nan, 1)]], r"point 2, after the one at \(1, 0\), is not finite"),
        ([[(0, 0), (1, 0), (np.inf, 1)]], "not finite"),
        ([SQUARE * 1e308], r"past 1e\+305"),
        ([[(1, 1)] * 3], "no area"),
        ([[(1, 1, 2)] * 3, [(2, 3, 4)] * 4], "no area"),
        (SQUARE, r"\[ring\]"),
        ([SQUARE, np.eye(3)], "all"),
        ([[(0, 0), (1,), (1, 1)]], "lists of points"),
        ([[("a", "b")] * 3], "numbers"),
    ],
)
def test_bad_rings_are_refused_with_their_cause_and_index(rings, cause):
    with pytest.raises(OutlineError, match=cause) as caught:
        triangulate_many([[SQUARE], rings, [SQUARE]])
    assert caught.value.index == 1


@pytest.mark.parametrize(
    "options",
    [
        {"fill_rule": "odd"},
        {"thickness": -1},
        {"simplify": 10**400},
        {"max_edge": np.nan},
        {"flip_normals": "yes"},
    ],
)
def test_a_bad_option_is_a_plain_value_error(options):
    with pytest.raises(ValueError, match=next(iter(options))) as caught:
        triangulate([SQUARE], **options)
    assert not isinstance(caught.value, OutlineError)


def test_no_shapes_give_no_results():
    assert triangulate_many([]) == []


def test_too_many_points_are_refused():
    with pytest.raises(OutlineError, match=f"limit is {MAX_POINTS:,}"):
        triangulate([np.zeros((MAX_POINTS + 1, 2), np.float32)])


def test_a_scribble_is_refused():
    with pytest.raises(OutlineError, match="cross or touch more than"):
        triangulate([np.random.default_rng(0).random((20_000, 2))])


def test_rectangles_on_one_baseline_fill_or_are_refused_in_little_memory():
    def nested(count):
        return [np.float32(SQUARE * (count - k, 100)) for k in range(count)]

    assert area(triangulate(nested(300))) == 150 * 100
    tracemalloc.start()
    try:
        with pytest.raises(OutlineError, match="which is the limit"):
            triangulate(nested(4000))
        assert tracemalloc.get_traced_memory()[1] < 500e6
    finally:
        tracemalloc.stop()


def test_a_fault_in_one_shape_spares_the_others_in_its_batch(monkeypatch):
    monkeypatch.setattr(noding, "MAX_CROSSINGS", 10)
    scribble = np.random.default_rng(0).random((40, 2))
    outlines = [Outline(ring, np.array([0, len(ring)])) for ring in (SQUARE, scribble, SQUARE * 2, scribble)]
    shares = []
    first, fault, second, last_fault = pipeline.fill_outlines(outlines, Options(), shares.append)
    assert (area(first), fault.index, area(second), last_fault.index) == (1, 1, 4, 3)
    assert shares[-1] == 1


def test_the_core_needs_no_blender():
    script = "import sys, addon.core; assert not {'bpy', 'shapely', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)
