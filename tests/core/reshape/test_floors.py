"""Solids that start above the plane."""

from dataclasses import replace

import numpy as np
import pytest

from addon.core.model.labels import Labels
from addon.core.model.options import Options
from addon.core.pipeline import figures_of, meshes_of
from tests.core.meshes import box, check_solid, outline, tilted, volume

ROAD, BRIDGE, BRIDGE_OVER_ROAD = range(3)


def crossing(place=np.asarray, **options):
    """A road of 6 by 2 and 1 high, under a bridge of 2 by 6 that reaches from 3 to 5."""
    rings = [box(0, 2, 2, 4), box(4, 2, 6, 4), box(2, 0, 4, 2), box(2, 4, 4, 6), box(2, 2, 4, 4)]
    shape = outline([place(ring) for ring in rings], materials=[ROAD, ROAD, BRIDGE, BRIDGE, BRIDGE_OVER_ROAD])
    (figure,) = figures_of([shape], Options(**options))
    labels = Labels.plain(np.array([3]))._replace(
        thickness=np.array([1.0, 5, 5]), floor=np.array([0.0, 3, 3]), under=np.array([-1, -1, ROAD])
    )
    return meshes_of(replace(figure, labels=labels), Options(**options))[0][0]


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("options", [{}, {"faces": "QUADS", "max_edge": 0.9}, {"flip_normals": True}])
def test_a_bridge_is_a_closed_solid_over_the_road(place, options):
    check_solid(crossing(place, **options), 12 + 24)


def test_each_solid_starts_at_its_floor():
    assert set(crossing().vertices[:, 2]) == {0, 1, 3, 5}
    assert set(crossing(base=2, base_margin=1).vertices[:, 2]) == {0, 2, 3, 5, 7}


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("front", [{}, {"roof_pitch": 30}])
def test_a_plate_lies_under_the_bridge_too(margin, front):
    mesh = crossing(base=2, base_margin=margin, base_shape="RECTANGLE", **front)
    check_solid(mesh, volume(crossing(**front)) + 2 * (6 + 2 * margin) ** 2)


def test_each_solid_has_a_whole_roof():
    roof = (4 * 2 / 2 + 4 / 3) * 1  # a prism between the halves of a pyramid
    check_solid(crossing(roof_pitch=45), 36 + 2 * roof)


@pytest.mark.parametrize("first_object", [0, 1])
def test_a_roof_may_float_over_a_plate_that_is_all_bare(first_object, monkeypatch):
    monkeypatch.setattr("addon.core.batching._SLOPED_VERTICES", 1)  # as in a town too large for one batch
    options = Options(base=1, base_margin=1, roof_pitch=45)
    (figure,) = figures_of([outline([box(0, 0, 2, 2)])], options)
    one = np.ones(1, np.int64)
    labels = figure.labels._replace(thickness=5.0 * one, floor=3.0 * one, object=first_object * one)
    (meshes,) = meshes_of(replace(figure, labels=labels), options)
    assert sum(map(volume, meshes.values())) == pytest.approx(16 + 8 + 4 / 3)
