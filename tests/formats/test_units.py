"""The note on a size that is unlikely for its unit."""

import numpy as np
import pytest

from addon.formats.drawing import Drawing, Shape
from addon.formats.settings import ImportSettings
from addon.formats.units import METRES, unlikely_size_notes

TRUE_SIZE = ImportSettings(keep_size=True)


def drawing(side, metres_per_unit, **more):
    points = np.array([(0, 0), (side, 0), (0, side / 2)]) + 5000.0
    return Drawing([Shape(points, np.array([0, 3]))], metres_per_unit, **more)


@pytest.mark.parametrize(
    ("side", "unit", "told"),
    [
        (12_000, "m", "12 km across, which is large for a file in units of 1 m"),
        (12_000, "in", "305 m across, which is large for a file in units of 1 in"),
        (2.5, "mm", "2.5 mm across, which is small for a file in units of 1 mm"),
        (2, "px", "0.529 mm across, which is small for a file in units of 1 px"),
    ],
)
def test_an_unlikely_size_is_told_with_the_setting_that_mends_it(side, unit, told):
    (note,) = unlikely_size_notes(drawing(side, METRES[unit]), TRUE_SIZE)
    assert note == f"it is {told}; if that unit is wrong, set input_unit"


@pytest.mark.parametrize(
    ("side", "unit"), [(40, 0.001), (60_000, 0.001), (0.5, 0.0254), (300, 1), (16, METRES["px"]), (80, 1e-6)]
)
def test_parts_buildings_icons_and_chips_get_no_note(side, unit):
    assert unlikely_size_notes(drawing(side, unit), TRUE_SIZE) == []


def test_a_map_may_be_as_large_as_the_world():
    assert unlikely_size_notes(drawing(4e7, 1, is_map=True), TRUE_SIZE) == []
    assert unlikely_size_notes(drawing(0.01, 1, is_map=True), TRUE_SIZE)


def test_only_what_is_on_the_page_counts():
    page = np.array([(5000.0, 5000), (5100, 5100)])
    assert unlikely_size_notes(drawing(1e6, METRES["px"], page=page), TRUE_SIZE) == []


@pytest.mark.parametrize("settings", [ImportSettings(), ImportSettings(keep_size=True, input_unit="M")])
def test_a_size_or_a_unit_that_was_given_is_not_doubted(settings):
    assert unlikely_size_notes(drawing(12_000, 1), settings) == []
