"""A drawing's true size, as the next program reads each format."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from pytest import approx

from tests.cli.scenes import box, load
from tests.formats.svg.drawings import write_svg
from tests.scenes import curve_object, square
from tools.compare_icons import read_glb

FORTY_MM = '<rect width="40" height="40"/>', 'width="40mm" height="40mm" viewBox="0 0 40 40"'


def extent(path):
    """In the file's own numbers for STL and OBJ, which have no unit, and else in metres."""
    low, high = np.reshape(box(*load(path).values()), (2, 3))
    return (high - low) * bpy.context.scene.unit_settings.scale_length


@pytest.mark.parametrize(("unit", "metres"), [("mm", 0.001), ("in", 0.0254)])
@pytest.mark.parametrize("format", ["stl", "obj", "fbx", "glb", "blend"])
def test_forty_millimetres_in_each_format(earclip, format, unit, metres):
    flags = "--unit", unit, "--size", "keep", "--thickness", 2
    code, _, errors = earclip(write_svg(Path("a.svg"), *FORTY_MM), "-o", f"a.{format}", *flags)
    expected = np.array([0.04, 0.04, 2 * metres]) / (metres if format in ("stl", "obj") else 1)
    assert (code, errors, extent(f"a.{format}")) == (0, "", approx(expected, rel=1e-5))


def test_a_glb_is_in_metres_without_a_scale_on_its_objects(earclip):
    inputs = [write_svg(Path(name)) for name in ("a.svg", "b.svg")]
    earclip(*inputs, "-o", "both.glb", "--unit", "mm", "--size", 40)
    earclip(inputs[0], "-o", "one.glb", "--unit", "mm", "--size", 40)
    assert np.ptp(read_glb(Path("one.glb")).corners) == approx(0.04)
    assert extent("both.glb") == approx([0.09, 0.04, 0])


@pytest.mark.parametrize(
    ("flags", "remedy"), [(("--size", "keep"), "--unit mm"), (("--unit", "mm"), "--size")]
)
def test_a_note_tells_why_a_print_would_be_tiny(earclip, flags, remedy):
    _, (report,), errors = earclip(write_svg(Path("a.svg"), *FORTY_MM), "-o", "a.stl", *flags)
    assert (report["warnings"], len(report["notes"]), remedy in errors) == ([], 1, True)


@pytest.mark.parametrize(("flags", "side", "notes"), [((), 4, 1), (("--unit", "mm"), 40, 0)])
def test_a_blend_file_is_converted_from_its_unit_scale_on_request(earclip, flags, side, notes):
    curve_object(square(4))
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()), copy=True)
    _, (report,), _ = earclip("a.blend", "-o", "a.stl", *flags)
    assert (extent("a.stl"), len(report["notes"])) == (approx([side, side, 0]), notes)
