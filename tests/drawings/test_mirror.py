"""The `mirror` setting."""

import bpy
import numpy as np
import pytest
from pytest import approx

from tests.formats.svg.drawings import write_svg
from tests.processes import ROOT
from tests.scenes import solid_volume

FILES = ROOT / "examples" / "files"


def imported(path, **settings):
    kind = {".svg": "svg", ".dxf": "dxf", ".geojson": "geojson", ".png": "png"}[path.suffix]
    getattr(bpy.ops.import_scene, f"earclip_{kind}")(filepath=str(path), size=1, **settings)
    return bpy.context.object


def centroid(obj):
    faces = obj.data.polygons
    return sum(np.array(face.center) * face.area for face in faces) / sum(face.area for face in faces)


@pytest.mark.parametrize("name", ["badge.svg", "banner.dxf", "town.geojson", "leaf.png"])
def test_left_and_right_swap_and_the_solid_still_faces_outward(name):
    plain, mirrored = (imported(FILES / name, thickness=0.1, mirror=each) for each in (False, True))
    assert centroid(mirrored) == approx(centroid(plain) * (-1, 1, 1), abs=1e-4)
    assert solid_volume(mirrored) == approx(solid_volume(plain), rel=1e-3)


def test_a_drawing_stays_on_its_page_with_its_clips(tmp_path):
    body = (
        '<clipPath id="a"><path d="M0 0h20v10H0z"/></clipPath><path d="M10 0h50v50H10z" clip-path="url(#a)"/>'
    )
    path = write_svg(tmp_path / "a.svg", body, 'viewBox="0 0 100 100"')
    obj = imported(path, mirror=True, bounds="PAGE", origin="TOP_LEFT")
    assert centroid(obj) == approx((0.85, -0.05, 0), abs=1e-6)


def test_a_picture_is_mirrored_with_its_outline():
    mesh = imported(FILES / "leaf.png", mirror=True, bounds="PAGE", origin="BOTTOM_LEFT").data
    x = [mesh.vertices[loop.vertex_index].co.x for loop in mesh.loops]
    u = [each.uv.x for each in mesh.uv_layers[0].data]
    assert np.polyfit(x, u, 1)[1] == approx(1, abs=1e-4)
