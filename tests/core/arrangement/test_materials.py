import numpy as np
import pytest

from addon.core import OutlineError
from addon.core.arrangement import faces
from addon.core.model.options import Options
from addon.core.model.outline import Outline
from addon.core.pipeline import fill_outlines
from tests.core.checks import rim_length
from tests.core.meshes import SQUARE, triangle_areas


def fill(rings, ring_materials, fill_rule="NONZERO"):
    outline = Outline(
        np.concatenate(rings), np.arange(len(rings) + 1) * 4, materials=np.array(ring_materials)
    )
    return fill_outlines([outline], Options(fill_rule=fill_rule))[0]


def areas(result):
    return np.bincount(result.materials, triangle_areas(result)[:, 2]).tolist()


def test_the_innermost_ring_wins_whichever_comes_first():
    assert areas(fill([SQUARE + 1, SQUARE * 3], [1, 0])) == [8, 1]
    assert areas(fill([SQUARE * 3, SQUARE + 1], [0, 1])) == [8, 1]
    assert areas(fill([SQUARE, SQUARE * 3], [1, 0])) == [8, 1]


def test_the_later_ring_wins_where_rings_overlap_or_coincide():
    assert areas(fill([SQUARE * 3, SQUARE * 2 + 2], [0, 1])) == [8, 4]
    assert areas(fill([SQUARE * 2 + 2, SQUARE * 3], [1, 0])) == [9, 3]
    assert areas(fill([SQUARE, SQUARE], [0, 1])) == [0, 1]


def test_the_fill_rule_alone_decides_what_is_filled():
    assert areas(fill([SQUARE * 5, SQUARE * 3 + 1, SQUARE + 2], [0, 1, 2], "EVEN_ODD")) == [16, 0, 1]


@pytest.mark.parametrize("fill_rule", ["EVEN_ODD", "NONZERO"])
def test_a_shared_border_stays_an_edge_of_one_surface(fill_rule):
    result = fill([SQUARE * (1, 3), SQUARE + 1], [0, 1], fill_rule)
    assert areas(result) == [3, 1]
    assert rim_length(result) == 10


def test_nesting_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(faces, "MAX_NESTING", 3)
    result = fill([SQUARE * 2 * size - size for size in range(1, 6)], range(5))
    assert isinstance(result, OutlineError)
    assert "rings lie around" in result.cause
