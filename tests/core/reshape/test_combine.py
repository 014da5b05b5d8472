"""Several outlines as one: flat against GEOS, and stacked against manifold3d."""

from functools import reduce

import manifold3d
import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core.model.errors import NoAreaError, OutlineError
from addon.core.model.options import Options
from addon.core.model.outline import Outline
from addon.core.pipeline import fill_combined
from tests.core.checks import rotation
from tests.core.meshes import SQUARE, area, box, check_solid, circle, outline, volume
from tests.core.regions import (
    check_same,
    covered,
    filled,
    grid_boxes,
    grid_rings,
    placed,
    rules,
    turns,
    unplaced,
)

BOOLEANS = {"UNION": shapely.union, "DIFFERENCE": shapely.difference, "INTERSECT": shapely.intersection}
quick = settings(max_examples=settings().max_examples // 2)


def source(rings, material=0, turn=None, level=0.0, **fields):
    front = (0, 0, 1) if turn is None else rotation(turn)[2]
    fields |= {"materials": [material] * len(rings), "fronts": [front] * len(rings)}
    return outline(placed(rings, turn, level), **fields)


def pieces(ring, **fields):
    """Each side as an outline of its own."""
    return [source([ring[[k - 1, k]]], closed=[False], **fields) for k in range(len(ring))]


def combine(outlines, how, **options):
    names = [chr(ord("A") + index) for index in range(len(outlines))]
    result = fill_combined(outlines, names, how, Options(**options))
    if isinstance(result, OutlineError):
        raise result
    return result


@quick
@given(st.lists(st.tuples(grid_rings, rules), min_size=1, max_size=3), st.sampled_from(list(BOOLEANS)), turns)
def test_booleans_with_own_rules_and_materials(shapes, how, turn):
    regions = [filled(*shape) for shape in shapes]
    assume(regions[0].area > 0.01)
    expected = reduce(BOOLEANS[how], regions)
    sources = [source(rings, k, turn, fill_rule=rule) for k, (rings, rule) in enumerate(shapes)]
    try:
        mesh = combine(sources, how)
    except NoAreaError:
        assert expected.area < 1e-3
        return
    check_same(covered(mesh, turn), expected)
    top, shown = (len(shapes) - 1, regions[-1]) if how == "UNION" else (0, expected)
    check_same(covered(mesh, turn, top), shown)


@quick
@given(st.lists(st.tuples(grid_boxes, st.sampled_from([0, 0.5, 2])), min_size=1, max_size=3), turns)
def test_a_stack_is_the_union_of_prisms(layers, turn):
    sources = [source(boxes, k, turn, level, fill_rule="NONZERO") for k, (boxes, level) in enumerate(layers)]
    base, expected = min(level for _, level in layers), manifold3d.Manifold()
    for boxes, level in layers:
        expected += manifold3d.CrossSection(boxes).extrude(level - base + 1).translate((0, 0, base))
    mesh = combine(sources, "STACK", thickness=1)
    check_solid(mesh, expected.volume(), rel=1e-3)
    assert area(mesh) == pytest.approx(expected.surface_area(), rel=1e-3)  # so no face is inside
    points = unplaced(mesh.vertices, turn)
    found = manifold3d.Manifold(manifold3d.Mesh(points.astype(np.float32), mesh.triangles.astype(np.uint32)))
    assert (found ^ expected).volume() == pytest.approx(expected.volume(), rel=1e-3)
    assert len(np.unique(mesh.vertices, axis=0)) == len(mesh.vertices)


def test_raised_letters_keep_their_material_and_the_hole_stays():
    plate = source([box(0, 0, 6, 2), circle(0.5, 4, (1, 1))], material=1)
    mesh = combine([source([box(3, 0.5, 5, 1.5)], level=0.5), plate], "STACK", thickness=1)
    check_solid(mesh, 11.5 + 2 * 0.5)
    tops = mesh.vertices[mesh.triangles][..., 2]
    assert set(mesh.materials[(tops == 1.5).all(axis=1)]) == {0}
    assert set(mesh.materials[(tops == 1).all(axis=1)]) == {1}


def test_parallel_planes_are_projected_onto_the_first():
    mesh = combine([source([SQUARE * 3], level=2), source([SQUARE + 1], level=-5)], "DIFFERENCE")
    assert (area(mesh), set(mesh.vertices[:, 2])) == (8, {2})


def test_one_material_leaves_no_border():
    assert len(combine([source([box(0, 0, 2, 2)]), source([box(1, 1, 3, 3)])], "UNION").vertices) == 8


@pytest.mark.parametrize("turn", [None, 3])
def test_pieces_in_separate_outlines_join(turn):
    mesh = combine([*pieces(SQUARE * 3, turn=turn), *pieces(SQUARE + 1, turn=turn)], "UNION")
    assert (area(mesh), mesh.warnings) == (pytest.approx(8, rel=1e-4), ())


@pytest.mark.parametrize(("how", "expected"), [("UNION", 7), ("DIFFERENCE", 3), ("INTERSECT", 1)])
def test_operands_that_are_drawn_as_loose_lines(how, expected):
    rings = [box(0, 0, 2, 2), box(1, 1, 3, 3)]
    assert area(combine([*pieces(rings[0]), *pieces(rings[1])], how)) == expected
    assert area(combine([source(rings[:1]), *pieces(rings[1])], how)) == expected
    assert area(combine([Outline.joined(pieces(ring)) for ring in rings], how)) == expected


def test_pieces_join_level_by_level_in_a_stack():
    check_solid(combine([*pieces(SQUARE * 3), *pieces(SQUARE + 1, level=1)], "STACK", thickness=1), 10)


def test_lines_in_separate_outlines_become_one_set_of_walls():
    partition = source([[(2, 0), (2, 4)]], closed=[False])
    for outer in (pieces(SQUARE * 4), [source([SQUARE * 4])]):
        check_solid(combine([*outer, partition], "UNION", stroke=1, thickness=2), 2 * (16 + 3))


def test_reshaping_follows_combining():
    ell = [source([SQUARE * 4]), source([SQUARE * 4 + 2])]
    assert area(combine(ell, "DIFFERENCE", offset=-0.5)) == 5
    stack = [source([SQUARE * 3, SQUARE + 1]), source([SQUARE / 2 + 0.25], level=1)]
    assert volume(combine(stack, "STACK", thickness=1, offset=0.25, fill_holes=True)) == pytest.approx(12.5)


def test_points_know_their_source():
    sources = [source([SQUARE]), *pieces(SQUARE + 2)]
    mesh = combine(sources, "UNION")
    assert np.array_equal(np.concatenate([each.points for each in sources])[mesh.source], mesh.vertices)


def test_an_empty_outline_adds_and_takes_nothing():
    empty = Outline(np.zeros((0, 3), np.float32), np.zeros(1, np.int64))
    assert area(combine([empty, source([SQUARE])], "UNION")) == 1
    assert area(combine([source([SQUARE]), empty], "DIFFERENCE")) == 1
    for outlines, how in (
        ([empty, source([SQUARE])], "DIFFERENCE"),
        ([source([SQUARE]), empty], "INTERSECT"),
        ([empty] * 2, "UNION"),
    ):
        with pytest.raises(NoAreaError):
            combine(outlines, how)


def _leaning(degrees, size=1):
    return outline([np.column_stack([SQUARE, SQUARE[:, 0] * np.tan(np.radians(degrees))]) * size])


@pytest.mark.parametrize(
    ("others", "how", "message"),
    [
        (
            [_leaning(0), _leaning(30)],
            "UNION",
            '"C": its plane is not parallel to that of "A": they are 30 degrees',
        ),
        ([_leaning(0.5, 9)], "UNION", '"B": its plane is not parallel to that of "A": they are 0.5 degrees'),
        ([source([SQUARE * 2])], "DIFFERENCE", '"A": the difference has no area: .* taking away "B"'),
        ([source([SQUARE]), source([SQUARE + 1])], "INTERSECT", '"A": .* no area in common with "B" and "C"'),
        ([source([SQUARE * np.nan])], "UNION", '"B": point 0 is not finite'),
        (pieces(SQUARE + 3)[:2], "UNION", '"B": together with "C", its outline is open'),
        ([source([SQUARE], level=1)], "STACK", 'a stack of "A" and "B" needs a thickness'),
    ],
)
def test_errors_name_the_outlines_and_the_cause(others, how, message):
    with pytest.raises(OutlineError, match=message):
        combine([source([SQUARE]), *others], how)
