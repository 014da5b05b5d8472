"""Files made ready to print or cut, checked as a slicer reads them."""

from itertools import combinations
from pathlib import Path

import bpy
import manifold3d
import numpy as np
import pytest
from pytest import approx

from addon.core.model.options import Options
from addon.drawings.fill import fill_drawing
from addon.formats.drawing import Drawing, Shape
from addon.formats.settings import ImportSettings
from tests.cli.scenes import load
from tests.core.meshes import box
from tests.formats.geojson.maps import collection, feature, imported, plot, polygon
from tests.formats.svg.drawings import write_svg
from tests.scenes import area

PAGE = 'width="100mm" height="100mm" viewBox="0 0 100 100"'
IN_MM = "--unit", "mm", "--size", "keep"
BADGE = """<g id="base"><rect id="plate" x="10" y="10" width="80" height="60" fill="navy"/></g>
<g id="marks"><path id="left" d="M20 20h20v20H20z" fill="gold"/><path d="M40 20h20v20H40z" fill="gold"/>
<path id="tab" d="M60 40h35v10H60z" fill="red"/></g>"""
NAVY, GOLD, RED = 3700, 800, 350  # the areas that show
ON_WHITE = """<rect width="100" height="100" fill="#fff"/><path d="M20 20h60v60H20z"/>
<path d="M40 40h20v20H40z" fill="white"/>"""


def sliced(obj):
    """The object as a slicer has it from an STL file, where equal points are one vertex."""
    obj.data.calc_loop_triangles()
    corners = [
        obj.data.vertices[index].co[:] for triangle in obj.data.loop_triangles for index in triangle.vertices
    ]
    points, vertex = np.unique(np.float32(corners), axis=0, return_inverse=True)
    triangles = vertex.reshape(-1, 3)
    edges = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2)
    assert len(np.unique(edges, axis=0)) == len(edges)
    solid = manifold3d.Manifold(manifold3d.Mesh(points, triangles.astype(np.uint32)))
    assert solid.status() == manifold3d.Error.NoError
    return solid


@pytest.fixture
def made(earclip):
    """Gives the command's report on a drawing, and its objects by name."""

    def make(body, *flags, output="a.blend"):
        code, (report,), _ = earclip(write_svg(Path("a.svg"), body, PAGE), "-o", output, *IN_MM, *flags)
        assert code == 0, report["error"]
        return report, load(output)

    return make


@pytest.mark.parametrize(
    ("parts", "areas"),
    [
        ("one", {"a": NAVY + GOLD + RED}),
        ("color", {"a 000080": NAVY, "a FFD700": GOLD, "a FF0000": RED}),
        ("layer", {"base": NAVY, "marks": GOLD + RED}),
        ("shape", {"plate": NAVY, "left": 400, "a 3": 400, "tab": RED}),
    ],
)
def test_parts_are_closed_named_and_fit_together(made, parts, areas):
    report, objects = made(BADGE, "--parts", parts, "--thickness", 2)
    solids = {name: sliced(obj) for name, obj in objects.items()}
    assert {name: solid.volume() / 2 for name, solid in solids.items()} == approx(areas, rel=1e-5)
    assert all((a ^ b).volume() < 1e-3 for a, b in combinations(solids.values(), 2))
    assert (report["objects"], report["warnings"], report["notes"]) == (len(areas), [], [])


def test_a_part_has_only_its_own_materials(made):
    _, objects = made(BADGE, "--parts", "layer")
    mesh = objects["marks"].data
    shown = dict.fromkeys([material.name for material in mesh.materials], 0.0)
    for face in mesh.polygons:
        shown[mesh.materials[face.material_index].name] += face.area
    assert shown == approx({"SVG FFD700": GOLD, "SVG FF0000": RED}, rel=1e-5)


@pytest.mark.parametrize("flags", [(), ("--simplify", 0.5), ("--max-edge", 3)])
def test_neighbours_have_the_same_points_on_their_border(made, flags):
    discs = '<circle cx="50" cy="50" r="40"/><circle cx="53" cy="48" r="20" fill="red"/>'
    _, objects = made(discs, "--parts", "color", *flags)

    def rim(mesh):
        edges = [key for face in mesh.polygons for key in face.edge_keys]
        keys, counts = np.unique(edges, axis=0, return_counts=True)
        return {mesh.vertices[index].co[:] for index in keys[counts == 1].ravel()}

    assert rim(objects["a FF0000"].data) < rim(objects["a 000000"].data)


@pytest.mark.parametrize(("thickness", "heights"), [(2, (2, 2.5, 3)), (0, (0.5, 1, 1.5))])
@pytest.mark.parametrize("parts", ["one", "color", "layer"])
def test_each_color_stands_a_step_higher(made, parts, thickness, heights):
    _, objects = made(BADGE, "--step", 0.5, "--thickness", thickness, "--parts", parts)
    volume = sum(sliced(obj).volume() for obj in objects.values())
    assert volume == approx(np.dot(heights, (NAVY, GOLD, RED)), rel=1e-5)


def test_a_relief_is_manifold_in_stl_where_steps_meet_at_a_corner(made):
    board = '<path d="M0 0h20v20H0z"/><path d="M0 0h10v20h10V10H0z" fill="red"/>'
    _, objects = made(board, "--step", 1, "--thickness", 1, output="a.stl")
    (solid,) = map(sliced, objects.values())
    assert (solid.volume(), len(solid.decompose())) == (approx(600, rel=1e-4), 1)


def test_a_covered_color_takes_no_step(made):
    _, objects = made('<path d="M30 30h5v5h-5z" fill="lime"/>' + BADGE, "--step", 1)
    assert objects["a"].dimensions.z == approx(3)


FLUSH = (
    '<circle cx="50" cy="50" r="40" fill="lime"/>'
    '<circle cx="50" cy="50" r="38" stroke="red" stroke-width="4" transform="rotate(5 50 50)"/>'
)


def test_a_color_under_a_flush_curve_leaves_no_slivers(made):
    _, objects = made(FLUSH, "--step", 1, "--parts", "color")
    assert {name: obj.dimensions.z for name, obj in objects.items()} == approx({"a 000000": 1, "a FF0000": 2})
    assert sliced(objects["a FF0000"]).volume() / 2 == approx(np.pi * (40**2 - 36**2), rel=3e-3)


def test_cutting_along_a_flush_curve_leaves_no_slivers(made):
    _, objects = made(FLUSH, "--cut-color", "red", "--thickness", 1)
    assert objects["a"].dimensions[:] == approx((72, 72, 1), rel=1e-3)


def test_a_hairline_is_no_sliver(made):
    hairline = '<path d="M20 60H80" stroke="lime" stroke-width="0.005"/>'
    _, objects = made(BADGE + hairline, "--parts", "color")
    assert area(objects["a 00FF00"]) == approx(60 * 0.005, rel=0.02)


@pytest.mark.parametrize("white", ["white", "FFF", "#ffffff", "rgb(255, 255, 255)"])
def test_a_cut_color_is_empty(made, white):
    report, objects = made(ON_WHITE, "--cut-color", white, "--size", 60)
    assert (area(objects["a"]), report["warnings"], report["notes"]) == (approx(3200, rel=1e-5), [], [])


def test_a_note_names_the_flag_for_a_background(made):
    (note,) = made(ON_WHITE, "--thickness", 1)[0]["notes"]
    assert "--cut-color FFFFFF" in note


def test_a_cut_color_that_cuts_nothing_gets_a_warning(made):
    report, objects = made(BADGE, "--cut-color", "red", "--cut-color", "ffd800")
    assert report["warnings"] == ["nothing shows in the cut color FFD800; the nearest is FFD700"]
    assert area(objects["a"]) == approx(NAVY + GOLD, rel=1e-5)


def test_cutting_all_names_the_cause(earclip):
    code, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.stl", "--cut-color", "black")
    assert (code, "in a cut color" in report["error"]) == (1, True)


def test_an_unknown_color_is_wrong_usage(earclip):
    code, _, errors = earclip(write_svg(Path("a.svg")), "-o", "a.stl", "--cut-color", "whit")
    assert (code, '"whit" is not a color' in errors) == (2, True)


def test_the_operator_takes_the_same_settings(tmp_path):
    path = str(write_svg(tmp_path / "a.svg", BADGE, PAGE))
    bpy.ops.import_scene.earclip_svg(filepath=path, size=85, parts="COLOR", step=1, cut_color="gold, lime")
    volumes = {obj.name: sliced(obj).volume() for obj in bpy.context.selected_objects}
    assert volumes == approx({"a 000080": NAVY, "a FF0000": 2 * RED}, rel=1e-5)


TOWN = collection(
    feature(polygon(plot()), name="Tower", height=30),
    feature(polygon(plot(10)), name="Hall", height="10 m"),
    feature(polygon(plot(50)), name="Yard"),
)


def test_features_that_overlap_are_each_whole(tmp_path):
    objects = imported(tmp_path, TOWN, height_from="height", thickness=1, parts="SHAPE")
    volumes = {obj["name"]: sliced(obj).volume() for obj in objects}
    assert volumes == approx({"Tower": 12000, "Hall": 4000, "Yard": 400}, rel=1e-3)


def test_features_without_any_thickness_stay_out_of_the_solid(tmp_path):
    objects = {obj.name: obj for obj in imported(tmp_path, TOWN, height_from="height")}
    assert (sliced(objects["map"]).volume(), area(objects["map flat"])) == approx((14000, 400), rel=1e-3)


def test_parts_of_a_drawing_without_paint_order_are_whole_and_share_one_scale():
    def shape(layer, points, closed=None):
        return Shape(np.array(points, float), np.array([0, len(points)]), closed, layer=layer)

    shapes = [
        shape("room", box(2, 2, 4, 4)),
        shape("floor", box(0, 0, 10, 10)),
        shape("axis", [(0, 0), (50, 0)], np.array([False])),
    ]
    settings = ImportSettings(parts="LAYER", size=20, origin="BOTTOM_LEFT")
    model = fill_drawing(Drawing(shapes, 1.0, parts_overlap=True), Options(), settings)
    spans = {part.name: (part.fill.vertices.min(), part.fill.vertices.max()) for part in model.objects}
    assert spans == {"room": (4, 8), "floor": (0, 20)}
    assert [text.partition(":")[0] for text in model.warnings] == ['the layer "axis" is left out']
