"""A base: the plate's outline, and the solids that a relief makes with it."""

from dataclasses import replace
from math import pi

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate
from addon.core.base.connectivity import components
from addon.core.model.labels import Labels
from addon.core.model.options import Options
from addon.core.pipeline import figures_of, fill_outlines, meshes_of
from tests.core.meshes import (
    SQUARE,
    box,
    check_seams,
    check_solid,
    check_uvs,
    circle,
    edge_lengths,
    face_areas,
    fill,
    outline,
    region,
    tilted,
    volume,
)
from tests.core.slopes import check_normals

FRAME = [box(0, 0, 10, 6), box(2, 2, 8, 4)]  # an area of 48, in a silhouette of 60
PAIR = [box(0, 0, 2, 4), box(3, 0, 5, 4)]
FRONTS = [{}, {"bevel": 0.3}, {"bevel": 0.3, "bevel_profile": "STEP"}, {"roof_pitch": 20}]


def shells(mesh):
    """The volume of each closed shell, from the first vertex's on."""
    shell = components(len(mesh.vertices), mesh.triangles[:, :2].ravel(), mesh.triangles[:, 1:].ravel())
    of_triangle = shell[mesh.triangles[:, 0]]
    return [volume(replace(mesh, triangles=mesh.triangles[of_triangle == k])) for k in np.unique(shell)]


def plate_of(rings, **options):
    mesh = fill(rings, base=1, **options)
    return region(
        replace(mesh, triangles=mesh.triangles[(mesh.vertices[mesh.triangles, 2] == 0).all(axis=1)])
    )


def in_objects(shape, thicknesses, **options):
    """The plate's mesh, and then that of each material."""
    (figure,) = figures_of([shape], Options(**options))
    labels = Labels.plain(np.array([len(thicknesses)]))
    labels = labels._replace(thickness=np.array(thicknesses), object=labels.material + 1)
    return list(meshes_of(replace(figure, labels=labels), Options(**options))[0].values())


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize(("margin", "plate"), [(1, 96), (0, 60)])
@pytest.mark.parametrize(("relief", "share"), [("EMBOSS", 1), ("ENGRAVE", -1), ("INLAY", 0)])
def test_the_relief_adds_or_takes_its_own_volume(relief, share, margin, plate, front, place):
    rings = [place(ring) for ring in FRAME]
    alone = volume(fill(rings, thickness=0.5, **front))
    mesh = fill(rings, thickness=0.5, base=2, base_margin=margin, relief=relief, **front)
    check_solid(mesh, 2 * plate + share * alone)
    expected = [2 * plate - alone, alone] if relief == "INLAY" else [2 * plate + share * alone]
    assert shells(mesh) == pytest.approx(expected, rel=1e-4)
    if front:
        check_normals(mesh)


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
@pytest.mark.parametrize("front", FRONTS[:2])
@pytest.mark.parametrize(
    "more",
    [
        {"faces": "QUADS"},
        {"faces": "NGONS"},
        {"max_edge": 0.7},
        {"min_angle": 25},
        {"crease": True, "keep_lines": True},
    ],
)
def test_the_mesh_options_change_no_volume(relief, front, more):
    options = {"thickness": 0.5, "base": 2, "base_margin": 1, "relief": relief, **front}
    mesh = fill(FRAME, **options, **more)
    check_solid(mesh, volume(fill(FRAME, **options)))
    assert edge_lengths(mesh).max() <= more.get("max_edge", np.inf)


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
@pytest.mark.parametrize("margin", [1, 0])
def test_it_is_unwrapped_without_stretch(relief, margin):
    mesh = fill(FRAME, thickness=0.5, base=2, base_margin=margin, relief=relief)
    check_uvs(mesh, rel=1e-4)
    check_seams(mesh)


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
@pytest.mark.parametrize("margin", [1, 0])
def test_the_back_and_the_edge_of_the_plate_are_the_bases(relief, margin):
    mesh = fill(FRAME, thickness=0.5, base=2, base_margin=margin, relief=relief)
    corners = mesh.vertices[mesh.corners].reshape(-1, 3, 3)
    assert mesh.is_base[(corners[..., 2] == 0).any(axis=1)].all()
    upward = face_areas(mesh, mesh.vertices[mesh.corners])[:, 2].clip(0)
    assert upward[~mesh.is_base].sum() == pytest.approx(48)
    assert mesh.vertices[:, 2].max() == (2.5 if relief == "EMBOSS" else 2)


def test_the_shapes_of_a_plate():
    triangle = [[(0, 0), (4, 0), (0, 3)]]
    assert plate_of(triangle).area == 6
    assert plate_of(triangle, base_shape="RECTANGLE").area == 12
    assert plate_of(triangle, base_shape="RECTANGLE", base_margin=1).area == 30
    assert plate_of(triangle, base_shape="RECTANGLE", base_margin=1, join="ROUND").area == pytest.approx(
        26 + pi, rel=2e-3
    )
    assert plate_of(triangle, offset=0.5, join="ROUND", base_margin=0.5).area == pytest.approx(
        18 + pi, rel=2e-3
    )


def test_a_plate_has_no_hole_where_its_margin_closes_a_bay():
    bay = [[(0, 0), (9, 0), (9, 9), (5, 9), (5, 8), (8, 8), (8, 1), (1, 1), (1, 8), (4, 8), (4, 9), (0, 9)]]
    assert plate_of(bay, base_margin=1).area == 121


@pytest.mark.parametrize(("margin", "plate"), [(-1, 32), (-2, 12)])  # the second is just the frame's hole
@pytest.mark.parametrize("front", FRONTS[:2])
def test_a_relief_overhangs_a_plate_that_is_smaller(margin, plate, front):
    mesh = fill(FRAME, thickness=0.5, base=2, base_margin=margin, **front)
    check_solid(mesh, 2 * plate + volume(fill(FRAME, thickness=0.5, **front)), rel=2e-4)
    assert len(shells(mesh)) == 1


@pytest.mark.parametrize("margin", [0.5, 0, -0.5])
@pytest.mark.parametrize(
    "rings",
    [FRAME, [circle(3)], [[(0, 0), (6, 0), (6, 6), (0, 6), (4, 3)]], [[(0, 3), (6, 0), (6, 6)]]],
    ids=["flat", "round", "notched", "pointed"],
)
def test_an_eyelet_is_a_round_hole_left_of_it_all(rings, margin):
    options = {"thickness": 0.5, "base_margin": margin, "eyelet": 0.8}
    plate = plate_of(rings, **options)
    (hole,) = map(shapely.Polygon, plate.interiors)
    assert hole.area == pytest.approx(pi * 0.4**2, rel=2e-3)
    assert hole.bounds[2] < np.concatenate(rings)[:, 0].min()
    assert plate.exterior.distance(hole) > 0.4
    check_solid(fill(rings, base=1, **options), plate.area + volume(fill(rings, thickness=0.5)))


@pytest.mark.parametrize("depth", [1, 3])
def test_an_engraving_as_deep_as_the_base_cuts_through(depth):
    options = {"thickness": depth, "base": 1, "base_margin": 1}
    stencil = fill(FRAME, relief="ENGRAVE", **options)
    check_solid(stencil, 48)
    assert sorted(shells(stencil)) == pytest.approx([12, 36])
    inlaid = fill(FRAME, relief="INLAY", **options)
    check_solid(inlaid, 96)
    assert np.ptp(inlaid.vertices[:, 2]) == 1


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("base", [3, 2, 1.5, 0.5])
@pytest.mark.parametrize("more", [{}, {"max_edge": 0.9}, {"faces": "NGONS"}])
def test_an_engraved_roof_is_a_v_carving_that_ends_at_the_back(base, place, more):
    def pyramid(height):
        return 4 / 3 * max(height, 0) ** 3

    cut, options = pyramid(2) - pyramid(2 - base), {"roof_pitch": 45, "base": base, "base_margin": 1, **more}
    check_solid(fill([place(4 * SQUARE)], relief="ENGRAVE", **options), 36 * base - cut, rel=1e-4)
    inlaid = fill([place(4 * SQUARE)], relief="INLAY", **options)
    check_solid(inlaid, 36 * base, rel=1e-4)
    assert shells(inlaid)[1] == pytest.approx(cut, rel=1e-4)


def test_a_bevel_may_overhang_all_round_a_plate_that_lies_in_its_hole():
    options = {"thickness": 0.5, "bevel": 0.3}
    check_solid(
        fill(FRAME, base=2, base_margin=-2.5, **options), 10 + volume(fill(FRAME, **options)), rel=2e-4
    )


def test_a_bevel_that_is_deeper_than_the_base_cuts_through_on_its_slope():
    options = {"thickness": 1.5, "bevel": 1, "bevel_segments": 1, "base": 1, "base_margin": 1}
    frustum = 0.5 / 3 * (16 + 12 + 9)
    check_solid(fill([4 * SQUARE], relief="ENGRAVE", **options), 36 - 8 - frustum)


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("relief", ["EMBOSS", "INLAY"])
def test_as_objects_the_plate_and_each_material_are_closed_and_fit(relief, front):
    shape = outline([box(0, 0, 2, 4), box(2, 0, 5, 4)], materials=[0, 1])
    options = {"base": 2, "base_margin": 1, "relief": relief, **front}
    plate, *parts = in_objects(shape, [0.5, 0.5], **options)
    alone = volume(fill([box(0, 0, 5, 4)], thickness=0.5, **front))
    check_solid(plate, 84 - alone * (relief == "INLAY"))
    for material, part in enumerate(parts):
        check_solid(part, volume(part))
        assert set(part.materials) == {material} and not part.is_base.any()
        assert (part.vertices[:, 2].min() if relief == "EMBOSS" else part.vertices[:, 2].max()) == 2
    assert plate.is_base.all() and sum(map(volume, parts)) == pytest.approx(alone, rel=1e-5)


@pytest.mark.parametrize("relief", ["EMBOSS", "INLAY"])
def test_what_has_no_height_is_painted_on_the_plate(relief):
    shape = outline(PAIR, materials=[0, 1])
    plate, part = in_objects(shape, [0.5, 0.0], base=2, base_margin=1, relief=relief)
    assert set(plate.materials[~plate.is_base]) == {1} and volume(part) == 4


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE", "INLAY"])
def test_paint_that_reaches_the_rim_does_not_run_down_the_plates_edge(relief):
    plate, *_ = in_objects(outline(PAIR, materials=[0, 1]), [0.5, 0.0], base=2, relief=relief)
    assert plate.is_base[(plate.vertices[plate.triangles, 2] == 0).any(axis=1)].all()


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    relief=st.sampled_from(["EMBOSS", "ENGRAVE", "INLAY"]),
    margin=st.sampled_from([0, 0.5, 1]),
    depth=st.sampled_from([0.5, 1]),
    place=st.sampled_from([np.asarray, tilted]),
)
def test_a_qr_code_is_manifold(seed, relief, margin, depth, place):
    cells = np.argwhere(np.random.default_rng(seed).random((7, 7)) < 0.5)
    rings = [SQUARE + cell for cell in cells]
    plate = shapely.union_all(shapely.polygons(rings)).envelope.buffer(margin, join_style="mitre").area
    options = {"thickness": depth, "base": 1, "base_margin": margin, "base_shape": "RECTANGLE"}
    share = {"EMBOSS": 1, "ENGRAVE": -1, "INLAY": 0}[relief]
    if place is tilted:  # the rectangle lies as the plane's own axes do
        options["base_shape"], plate = "OUTLINE", plate_of(rings, base_margin=margin + 0.25).area
        options["base_margin"] += 0.25
    mesh = fill([place(ring) for ring in rings], relief=relief, **options)
    check_solid(mesh, plate + share * depth * len(cells), rel=1e-3)


@pytest.mark.parametrize("front", FRONTS[:2])
def test_each_shape_of_a_batch_gets_what_it_gets_alone(front):
    options = {"thickness": 0.5, "base": 1, "base_margin": 0.3, "eyelet": 1, "relief": "INLAY", **front}
    shapes = [FRAME, [[(0, 0), (1, 0), (2, 0)]], [tilted(ring) for ring in PAIR], [circle(2)]]
    found = fill_outlines([outline(shape) for shape in shapes], Options(**options))
    assert isinstance(found.pop(1), OutlineError)
    for mesh, shape in zip(found, shapes[:1] + shapes[2:], strict=True):
        check_solid(mesh, volume(alone := fill(shape, **options)))
        assert len(mesh.vertices) == len(alone.vertices)


def test_the_core_says_which_faces_are_the_bases():
    result = triangulate([SQUARE], base=1, base_margin=1, thickness=1, faces="NGONS")
    assert np.count_nonzero(~result.is_base) == 5


@pytest.mark.parametrize(
    ("rings", "options", "cause"),
    [
        ([SQUARE], {"base": 1, "base_margin": -0.6}, "base_margin of -0.6 leaves nothing"),
        ([tilted(SQUARE)], {"base": 1e-9}, "base of 1e-09 is lost"),
        ([SQUARE], {"base": 1e-9, "thickness": 1}, "base of 1e-09 is lost"),
        ([SQUARE], {"base": 1e4, "thickness": 1e-5}, "thickness of 1e-05 is lost"),
        ([SQUARE], {"base": 1, "thickness": 1, "relief": "ENGRAVE"}, "cuts the whole base away"),
        ([SQUARE + 9], {"base": 1, "eyelet": 1e-6}, "eyelet of 1e-06 is too small"),
        ([SQUARE], {"thickness": 1, "relief": "INLAY"}, "relief has nothing to inlay: give a base"),
    ],
)
def test_a_base_that_cannot_be_made_is_refused_with_its_cause(rings, options, cause):
    with pytest.raises(ValueError, match=cause):
        fill(rings, **options)
