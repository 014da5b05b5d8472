"""Every example builds sound meshes."""

import runpy
import sys

import bpy
import numpy as np
import pytest

import addon
import addon.api
from tests.core.topology import verify_as_stl
from tests.pieces import attribute
from tests.processes import ROOT
from tests.scenes import positions, solid_volume
from tests.writers.packages import read_3mf

FOLDER = ROOT / "examples"
EXAMPLES = sorted(path.stem for path in FOLDER.glob("*.py") if "\ndef build()" in path.read_text("utf-8"))


@pytest.fixture
def build(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setitem(sys.modules, "earclip", addon)
    monkeypatch.setitem(sys.modules, "earclip.api", addon.api)

    def built(name):
        example = runpy.run_path(str(FOLDER / f"{name}.py"))
        objects = example["build"]()
        bpy.context.view_layer.update()
        return objects

    return built


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_builds_valid_meshes_and_its_solids_are_closed(name, build):
    objects = build(name)
    assert objects
    for obj in objects:
        assert obj.data.polygons
        assert not obj.data.validate()
        if len({vertex.co.z for vertex in obj.data.vertices}) > 1 and obj.name != "Terrain":
            assert solid_volume(obj) > 0


@pytest.mark.parametrize(
    ("name", "millimetres", "size"),
    [
        ("mug", 40, (84, 111, 92)),
        ("bottle", 35, (70, 70, 79)),
        ("ball", 30, (60, 60, 60)),
        ("keychain", 25, (66, 24, 2.75)),
        ("cookie_cutter", 70, (74.9, 71.6, 14)),
    ],
)
def test_a_print_is_manifold_as_stl_in_millimetres(name, millimetres, size, build, tmp_path):
    objects = build(name)
    sys.modules["studio"].export_stl(objects, tmp_path / "print.stl", millimetres)
    records = np.fromfile(tmp_path / "print.stl", "3f4, (3, 3)f4, u2", offset=84)
    points = records["f1"].reshape(-1, 3)
    verify_as_stl(points, np.arange(len(points)).reshape(-1, 3))
    assert np.ptp(points, axis=0) == pytest.approx(size, rel=0.03)


def test_the_ball_and_each_of_its_colors_are_closed_parts(build, tmp_path):
    build("ball")
    bpy.ops.export_scene.earclip_3mf(filepath=str(tmp_path / "ball.3mf"))
    parts = read_3mf(tmp_path / "ball.3mf")["ball"]
    assert [len(set(part.colors)) for part in parts] == [1] * 5
    assert all(part.solid.volume() > 0 for part in parts)


def test_the_keychain_follows_its_text(build):
    (keychain,) = build("keychain")
    length = keychain.dimensions.x
    bpy.data.curves["Text"].body = "Robinson"
    for _ in range(2):  # the rebuilt mesh is evaluated by the next update
        bpy.context.view_layer.update()
    assert keychain.dimensions.x > 1.3 * length
    assert solid_volume(keychain) > 0


def test_geometry_nodes_move_each_waving_letter_as_one_about_its_pivot(build):
    (title,) = build("waving_letters")
    moved = positions(title.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    rest, pivots = positions(title.data), attribute(title, "pivot")
    for number, pivot in enumerate(np.unique(pivots, axis=0)):
        own, phase = (pivots == pivot).all(axis=1), np.pi / 8 - 0.7 * number
        before, after = ((each[own] - pivot) @ (1, 1j, 0) for each in (rest, moved))
        assert after == pytest.approx(
            before * np.exp(-0.25j * np.cos(phase)) + 0.12j * np.sin(phase), abs=1e-5
        )
    assert number == 10
