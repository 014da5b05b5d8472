"""Small figures, for the tests that call a late stage by itself."""

from dataclasses import replace

import numpy as np

from addon.core.model.labels import Labels
from addon.core.model.options import Options
from addon.core.pipeline import figures_of
from addon.core.reshape import ReshapeOptions, reshaped
from tests.core.meshes import outline


def figure_of(rings, thicknesses, lines=()):
    """The figure of one shape with its lines kept. Its rings take turns at labels with these thicknesses."""
    count, number = len(thicknesses), np.arange(len(rings) + len(lines))
    shape = outline(
        [*rings, *lines], materials=number % count, closed=number < len(rings), fill_rule="NONZERO"
    )
    options = Options(keep_lines=bool(lines))
    (figure,) = figures_of([shape], options)
    labels = Labels.plain(np.array([count]))._replace(thickness=np.array(thicknesses, float))
    return reshaped(replace(figure, labels=labels), options.read(ReshapeOptions))


def corner_places(mesh):
    """Where each corner of a TriMesh lies in the XY plane, as complex numbers."""
    return mesh.vertices.points[mesh.corners] @ [1, 1j, 0]
