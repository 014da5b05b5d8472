"""Placing comes last, so a figure may be given another way to lie in space."""

from dataclasses import replace

import numpy as np

from addon.core.model.options import Options
from addon.core.pipeline import figures_of, meshes_of
from tests.core.meshes import box, check_solid, outline


def test_a_figure_is_placed_by_its_own_map():
    def round_a_cylinder(built):
        along, up, out = built.coordinates().T
        points = np.column_stack([(2 + out) * np.sin(along / 2), up, (2 + out) * np.cos(along / 2)])
        return replace(built.mesh, vertices=points)

    options = Options(thickness=0.2, max_edge=0.1)
    (figure,) = figures_of([outline([box(0, 0, 11, 1)]), outline([box(0, 0, 1, 1) + 1e7])], options)
    strip, _ = meshes_of(replace(figure, to_space=round_a_cylinder), options)
    check_solid(strip[0], 11 * 0.2 * 2.1 / 2, rel=1e-3)
