"""Each stage against its own invariant, so that a failure names the stage."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core.arrangement import Labelling, Rule, arrange
from addon.core.cdt import triangulate_regions
from addon.core.join.joining import join
from addon.core.meshing.faces import faces_of
from addon.core.meshing.refine.angles import refine_angles
from addon.core.model.caps import Cap
from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.core.model.regions import EMPTY
from addon.core.model.rings import Rings
from addon.core.model.wording import Wording, worded
from addon.core.pipeline import fill_outlines
from addon.core.planes.patches import find_planes
from addon.core.reshape.holes import fill_holes
from addon.core.reshape.offset import offset
from addon.core.reshape.simplify import simplify
from tests import judge
from tests.core.meshes import SQUARE, circle, outline, tilted
from tests.core.regions import filled, grid_rings, rules
from tests.core.topology import verify_as_stl, verify_topology

quick = settings(max_examples=40)
label_counts = st.integers(1, 3)


def on_planes(*outlines):
    count = len(outlines)
    rings, patch, planes = find_planes(Rings.of(outlines), np.ones(count, bool), np.zeros(count, bool), False)
    return replace(rings, patch=patch), planes


def arranged(lines, rule="EVEN_ODD", labels=1):
    rings, planes = on_planes(outline(lines, materials=[k % labels for k in range(len(lines))]))
    regions = arrange(rings, planes, Labelling.by_rule(Rule[rule], planes))
    assume(len(regions.tails))
    return regions


def as_pairs(xy):
    return np.stack([xy.real, xy.imag], axis=-1)


def areas_by_label(regions):
    sides, xy = regions.sides(), regions.vertices.xy
    return np.bincount(sides.labels, (xy[sides.tails].conj() * xy[sides.heads]).imag / 2, minlength=3)


def check_regions(regions):
    """Edges meet only at their ends, no vertex is loose or doubled, and each label's sides close up."""
    xy, sides = regions.vertices.xy, regions.sides()
    assert len(np.unique(xy)) == len(xy) == len(np.union1d(regions.tails, regions.heads))
    assert np.array_equal(regions.vertices.points, np.float32(regions.vertices.points))
    assert (regions.left != EMPTY).all()
    assert shapely.multilinestrings(as_pairs(np.stack([xy[regions.tails], xy[regions.heads]], 1))).is_simple
    assert sorted(sides.labels << 32 | sides.tails) == sorted(sides.labels << 32 | sides.heads)
    assert (areas_by_label(regions)[sides.labels] > 0).all()


def check_triangles(mesh, regions):
    """Counter-clockwise triangles with true twins, whose labels have the areas of the Regions'."""
    twin = verify_topology(mesh.corners, vertex_count=len(mesh.vertices))
    assert np.array_equal(twin, np.maximum(mesh.neighbours(), -1))
    free = mesh.twin >= 0
    assert np.array_equal(mesh.labels.repeat(3)[free], mesh.labels[mesh.twin[free] // 3])
    a, b, c = mesh.vertices.xy[mesh.triangles.T]
    areas = ((b - a).conj() * (c - a)).imag / 2
    assert (areas > 0).all()
    assert np.bincount(mesh.labels, areas, minlength=3) == pytest.approx(areas_by_label(regions), abs=1e-4)


def check_delaunay(mesh):
    for label in np.unique(mesh.labels):
        assert not judge.non_delaunay_edges(as_pairs(mesh.vertices.xy), mesh.triangles[mesh.labels == label])


@quick
@given(st.permutations(range(12)), st.lists(st.booleans(), min_size=12, max_size=12))
def test_join_gives_only_rings_and_says_where_each_point_came_from(order, reverse):
    ring = circle(1, 12)
    pieces = outline([ring[[k, k - 1]][:: -1 if reverse[k] else 1] for k in order], closed=[False] * 12)
    joined = join(pieces, 0)
    assert joined.outline.closed is None
    assert joined.outline.starts.tolist() == [0, 12]
    assert np.array_equal(joined.outline.points, pieces.points[joined.source])
    assert shapely.Polygon(joined.outline.points).area == pytest.approx(3)


@quick
@given(st.integers(0, 2**16))
def test_planes_are_orthonormal_and_hold_their_rings(seed):
    turned = [tilted(circle(), seed), tilted(SQUARE, shift=(9, 9, 9)), tilted(circle(0.5), seed)]
    rings, planes = on_planes(outline(turned), outline([SQUARE]))
    assert np.bincount(planes.shape).tolist() == [2, 1]
    assert sorted(np.bincount(rings.patch)) == [1, 1, 2]
    frames = np.stack([planes.right, planes.up, planes.normal], axis=1)
    assert np.allclose(frames @ frames.transpose(0, 2, 1), np.eye(3))
    assert np.allclose(np.linalg.det(frames), 1)
    patch = rings.patch.repeat(rings.counts)
    heights = ((rings.points - planes.origin[patch]) * planes.normal[patch]).sum(axis=1)
    assert (np.abs(heights) <= planes.tolerance[patch]).all()


@quick
@given(grid_rings, rules, label_counts)
def test_arrange_gives_clean_regions_of_the_filled_area(rings, rule, labels):
    regions = arranged(rings, rule, labels)
    check_regions(regions)
    assert areas_by_label(regions).sum() == pytest.approx(filled(rings, rule).area, abs=1e-4)


RESHAPES = {
    "simplify": lambda regions: simplify(regions, 0.7),
    "grow": lambda regions: offset(regions, 0.4, "ROUND"),
    "shrink": lambda regions: offset(regions, -0.1, "MITER"),
    "fill_holes": fill_holes,
}


@pytest.mark.parametrize("step", RESHAPES.values(), ids=RESHAPES)
@quick
@given(grid_rings, rules, label_counts)
def test_reshape_keeps_regions_clean(step, rings, rule, labels):
    regions = step(arranged(rings, rule, labels))
    assume(len(regions.tails))
    check_regions(regions)


@quick
@given(grid_rings, rules, label_counts, st.booleans())
def test_cdt_tiles_the_regions_and_constrains_exactly_their_sides(rings, rule, labels, delaunay):
    regions = arranged([*rings, circle(0.9, 300, (4, 4))], rule, labels)  # enough points to be thinned out
    mesh, sides = triangulate_regions(regions, delaunay), regions.sides()
    check_triangles(mesh, regions)
    constrained = np.flatnonzero(mesh.twin < 0)
    found = zip(
        ~mesh.twin[constrained], mesh.corners[constrained], mesh.labels[constrained // 3], strict=True
    )
    assert sorted(found) == sorted(zip(sides.ids, sides.tails, sides.labels, strict=True))
    if delaunay:
        check_delaunay(mesh)


@quick
@given(grid_rings, rules, label_counts)
def test_refine_keeps_the_mesh_whole_and_its_vertices(rings, rule, labels):
    regions = arranged(rings, rule, labels)
    mesh = refine_angles(triangulate_regions(regions), 25, None, 10**6)
    check_triangles(mesh, regions)
    check_delaunay(mesh)
    assert np.isin(regions.vertices.xy, mesh.vertices.xy).all()


@pytest.mark.parametrize("kind", ["QUADS", "NGONS"])
@quick
@given(grid_rings, rules, label_counts)
def test_faces_span_no_constrained_edge(kind, rings, rule, labels):
    mesh = triangulate_regions(arranged(rings, rule, labels))
    faces = faces_of(Cap(mesh), kind)
    verify_topology(mesh.corners[faces.edges], faces.starts, len(mesh.vertices))
    assert np.isin(np.flatnonzero(mesh.twin < 0), faces.edges).all()
    assert (np.diff(faces.starts) - 2).sum() == len(mesh.triangles)


def test_an_error_raised_while_painting_has_the_index_of_its_shape():
    def refuse(windings):
        raise OutlineError("no paint")

    shapes = [outline([SQUARE]), outline([SQUARE]), outline([SQUARE], paint=refuse), outline([SQUARE])]
    rings, planes = on_planes(*shapes)
    with pytest.raises(OutlineError) as raised:
        arrange(rings, planes, Labelling(np.zeros(4, int), {2: refuse}))
    assert raised.value.index == 2
    assert [isinstance(each, OutlineError) for each in fill_outlines(shapes, Options())] == [0, 0, 1, 0]


def test_the_stl_check_rejects_solids_that_share_an_edge():
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 0), (0, 1, 0)], float)
    triangles = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
    verify_as_stl(corners, triangles)
    both = np.vstack([corners, corners * (-1, -1, 1)]), np.vstack([triangles, triangles + 4])
    verify_topology(both[1], closed=True)
    with pytest.raises(AssertionError, match="two faces on one side"):
        verify_as_stl(*both)


@pytest.mark.parametrize("options", [{}, {"max_edge": 0.2, "min_angle": 20}, {"bevel": 0.1, "max_edge": 0.2}])
def test_one_outline_reports_its_progress_between_the_stages(options):
    shares = []
    fill_outlines([outline([SQUARE])], Options(**options), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert np.diff([0, *shares]).max() < 0.3


def test_batches_keep_their_order_their_faults_and_the_wording():
    shapes = [outline([circle(1 + number, 900)]) for number in range(45)]
    shapes[3], shapes[40] = outline([SQUARE[:2]]), outline([SQUARE + 1e6])
    options = Options(stroke=0.1)
    with worded(Wording({"stroke": "Band Width"})):
        found = fill_outlines(shapes, options)
    ((index, cause),) = [(error.index, error.cause) for error in found if isinstance(error, OutlineError)]
    assert index == 40
    assert "Band Width" in cause
    for number in (0, 3, 22, 44):
        assert np.array_equal(found[number].triangles, fill_outlines([shapes[number]], options)[0].triangles)
