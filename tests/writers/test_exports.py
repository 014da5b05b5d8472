"""A solid is manifold as STL: far from the origin, beside others, and when Blender cuts its n-gons."""

import json

import bpy
import numpy as np
import pytest

from addon.api import fill
from tests.core.meshes import SQUARE, circle, in_space, tilted
from tests.core.topology import verify_as_stl
from tests.formats.svg.drawings import write_svg
from tests.scenes import curve_object, select, text_object

SOLIDS = {
    "prism": {"thickness": 0.2},
    "bevel": {"thickness": 0.2, "bevel": 0.01, "faces": "QUADS"},
    "steps": {"thickness": 0.2, "bevel": 0.02, "bevel_profile": "STEP"},
    "roof": {"roof_pitch": 30},
    "both sides": {"bevel": 0.03, "both_sides": True},
}
ROOFS = {
    "alone": {"roof_pitch": 40},
    "on walls": {"roof_pitch": 40, "thickness": 0.2},
    "both sides": {"roof_pitch": 40, "both_sides": True},
    "both sides of walls": {"roof_pitch": 40, "thickness": 0.2, "both_sides": True},
}


def read_solid(path):
    """Returns the file's (t, 3, 3) triangles, and fails unless they are manifold and each has an area."""
    corners = np.fromfile(path, "3f4, (3, 3)f4, u2", offset=84)["f1"].astype(float)
    verify_as_stl(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
    assert np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1).all()
    return corners


def volume(corners):
    return np.linalg.det(corners - corners.mean(axis=(0, 1))).sum() / 6


@pytest.fixture
def exported(tmp_path):
    def export(obj):
        select(obj)
        bpy.ops.wm.stl_export(filepath=str(tmp_path / "a.stl"), export_selected_objects=True)
        return read_solid(tmp_path / "a.stl")

    return export


@pytest.fixture
def written(run_script, tmp_path):
    def write(*arguments):
        run_script("-m", "earclip", *arguments, "-o", "a.stl")
        return read_solid(tmp_path / "a.stl")

    return write


def pixels(seed, side=13):
    """Returns the squares of a code that is 1 across."""
    cells = np.argwhere(np.random.default_rng(seed).random((side, side)) < 0.5)
    return [(SQUARE + cell) / side for cell in cells]


def assert_survives_far_away(solid, exported):
    random, expected = np.random.default_rng(0), volume(exported(solid))
    for turn, scale in ((0, 1), (0, 0.37), (1, 1), (1, 1.5), (1, 25)):
        solid.rotation_euler, solid.scale = turn * random.uniform(0, 6, 3), [scale] * 3
        solid.location = 20 * scale * random.choice([-1, 1], 3)
        assert volume(exported(solid)) == pytest.approx(expected * scale**3, rel=1e-3)


@pytest.mark.parametrize("options", SOLIDS.values(), ids=SOLIDS)
@pytest.mark.parametrize("place", [in_space, tilted, lambda ring: ring + 20], ids=["flat", "tilted", "far"])
def test_pixels_stay_manifold_twenty_sizes_from_the_origin(place, options, exported):
    (solid,) = fill([curve_object(*map(place, pixels(1)))], **options)
    assert_survives_far_away(solid, exported)


@pytest.mark.parametrize("options", [{}, {"bevel": 0.005}, {"roof_pitch": 30}])
def test_terraces_stay_manifold_twenty_sizes_from_the_origin(options, exported, tmp_path):
    colors = np.random.default_rng(2).choice(["red", "blue", "lime", "none"], (9, 9))
    body = "".join(f'<path d="M{x} {y}h1v1h-1z" fill="{color}"/>' for (x, y), color in np.ndenumerate(colors))
    path = str(write_svg(tmp_path / "a.svg", body))
    bpy.ops.import_scene.earclip_svg(filepath=path, thickness=0.1, step=0.05, **options)
    assert_survives_far_away(bpy.context.object, exported)


def test_petals_stay_manifold_twenty_sizes_from_the_origin(exported):
    petals = [[(0, 0), *pair] for pair in circle(0.5, 16).reshape(-1, 2, 2)]
    assert_survives_far_away(fill([curve_object(*petals)], thickness=0.1)[0], exported)


def write_code(path, seed, cell=1):
    squares = [ring[0] * 13 * cell for ring in pixels(seed)]
    steps = "".join(f"M{x:.6f} {y:.6f}h{cell}v{cell}h-{cell}z" for x, y in squares)
    write_svg(path, f'<path d="{steps}"/>', 'width="100mm" height="100mm" viewBox="0 0 100 100"')
    return len(squares) * cell**2


def test_drawings_side_by_side_stay_manifold_however_far_they_are_laid(written, tmp_path):
    (tmp_path / "codes").mkdir()
    areas = [write_code(tmp_path / "codes" / f"{seed}.svg", seed, 0.01 if seed else 7) for seed in range(16)]
    corners = written("codes", "--size", "keep", "--unit", "mm", "--thickness", 1)
    is_small = np.abs(corners).max(axis=(1, 2)) > 60
    assert volume(corners[is_small]) == pytest.approx(sum(areas[1:]), rel=1e-2)
    assert np.unique(corners[..., 2]).tolist() == [0, 1]


def write_town(path, seed, blocks=40):
    """Writes rows of houses with shared walls and several heights."""
    random, houses = np.random.default_rng(seed), []
    for block in range(blocks):
        turn, x = np.exp(1j * np.pi * random.random()), 0
        for _ in range(5):
            width, depth = random.uniform(6, 10), random.choice([10, 10, random.uniform(8, 14)])
            ring = (x + np.array([0, width, width + 1j * depth, 1j * depth, 0])) * turn
            ring += 70 * complex(*divmod(block, 7))
            degrees = np.round(np.c_[ring.real, ring.imag] / (67800, 111270) + (13.4, 52.5), 7)
            geometry = {"type": "Polygon", "coordinates": [degrees.tolist()]}
            height, x = float(random.choice([6, 9, 9, 12, random.uniform(5, 20)])), x + width
            houses.append({"type": "Feature", "properties": {"height": height}, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": houses}))
    return str(path)


def test_parts_that_share_walls_are_manifold_in_one_file(written, tmp_path):
    flags = write_town(tmp_path / "town.geojson", 0), "--height-from", "height"
    assert volume(written(*flags, "--parts", "shape")) == pytest.approx(volume(written(*flags)), rel=1e-3)


def test_a_mirrored_object_faces_outward(written, tmp_path):
    curve_object(SQUARE).scale.x = -2
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert volume(written("a.blend", "--thickness", 3)) == pytest.approx(6)


@pytest.mark.parametrize("both_sides", [False, True])
@pytest.mark.parametrize("faces", ["NGONS", "QUADS"])
@pytest.mark.parametrize("seed", [1, 4, 7])
def test_the_roofs_of_a_town_stay_manifold_when_blender_cuts_them(
    seed, faces, both_sides, exported, tmp_path
):
    path, volumes = write_town(tmp_path / "town.geojson", seed), []
    for kind in ("TRIANGLES", faces):
        options = {"roof_pitch": 40, "faces": kind, "both_sides": both_sides}
        bpy.ops.import_scene.earclip_geojson(filepath=path, height_from="height", **options)
        volumes.append(volume(exported(bpy.context.object)))
    assert volumes[1] == pytest.approx(volumes[0], rel=1e-4)


@pytest.mark.parametrize("options", ROOFS.values(), ids=ROOFS)
@pytest.mark.parametrize("faces", ["NGONS", "QUADS"])
def test_the_roofs_of_letters_and_pixels_stay_manifold_when_blender_cuts_them(faces, options, exported):
    for source in (text_object("R&g8@"), curve_object(*(ring + 20 for ring in pixels(0)))):
        expected = volume(exported(fill([source], **options)[0]))
        assert volume(exported(fill([source], faces=faces, **options)[0])) == pytest.approx(
            expected, rel=1e-3
        )


def test_a_ridge_far_shorter_than_its_town_is_wide_stays_an_edge_twenty_sizes_from_the_origin(exported):
    houses = [in_space((SQUARE * (1, 1.0003) + (0, 40 * row)) / 401).tolist() for row in range(11)]
    assert_survives_far_away(fill([curve_object(*houses)], thickness=0.01, roof_pitch=45)[0], exported)
