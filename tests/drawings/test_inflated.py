"""A drawing is one cushion, whatever its faces and however it is parted."""

from pathlib import Path

import numpy as np
import pytest

from addon.core.model.options import Options
from addon.drawings.fill import fill_drawing
from addon.formats.drawing import Drawing, Shape
from addon.formats.settings import ImportSettings
from tests.core.meshes import box, check_faces, volume
from tests.core.topology import verify_as_stl
from tests.formats.svg.drawings import filled, write_svg

BADGE = Path(__file__).parents[2] / "examples" / "files" / "badge.svg"
FLAG = """<rect width="100" height="70" rx="12" fill="red"/><circle cx="35" cy="35" r="22" fill="white"/>
<path d="M30 20L100 35L30 50z" fill="blue"/><rect x="70" y="50" width="30" height="40" fill="green"/>"""


def meshes(model):
    return [obj.fill for obj in model.objects]


def check_parts(parts, whole):
    for part in parts:
        check_faces(part, closed=True)
        verify_as_stl(part.vertices, part.triangles)
    assert sum(map(volume, parts)) == pytest.approx(volume(whole), rel=1e-4)
    assert max(part.vertices[:, 2].max() for part in parts) == pytest.approx(whole.vertices[:, 2].max())


def test_quads_between_many_borders_have_the_surface_of_the_triangles():
    (triangles,), (quads,) = (meshes(filled(BADGE, inflate=1, faces=f)) for f in ("TRIANGLES", "ALL_QUADS"))
    assert quads.vertices[:, 2].max() == pytest.approx(triangles.vertices[:, 2].max(), rel=0.005)
    assert volume(quads) == pytest.approx(volume(triangles), rel=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"both_sides": True, "faces": "QUADS"},
        {"thickness": 0.002, "faces": "NGONS"},
        {"thickness": 0.005, "bevel": 0.002},
        {"faces": "ALL_QUADS"},
        {"step": 0.002, "both_sides": True},
    ],
    ids=str,
)
def test_its_colours_are_closed_parts_of_one_cushion(tmp_path, options):
    path = write_svg(tmp_path / "flag.svg", FLAG)
    (whole,), parts = (meshes(filled(path, inflate=1, parts=each, **options)) for each in ("ONE", "COLOR"))
    assert len(parts) == 4
    check_parts(parts, whole)


def test_layers_with_no_paint_order_are_parts_of_one_cushion():
    def layers(parts):
        shapes = [Shape(box(x, 0, x + 1, 2), np.array([0, 4]), layer=str(x)) for x in (0, 1)]
        drawing = Drawing(shapes, None, parts_overlap=True)
        return meshes(fill_drawing(drawing, Options(inflate=1), ImportSettings(parts=parts)))

    (whole,), (left, right) = layers("ONE"), layers("LAYER")
    assert volume(left) == pytest.approx(volume(right), rel=0.02)
    assert volume(left) + volume(right) == pytest.approx(volume(whole), rel=0.02)
