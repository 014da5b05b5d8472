"""Presets, flags that have no effect, and batches."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.cli.arguments import parse
from addon.cli.presets import PRESETS
from tests.cli.test_parts import BADGE, FLUSH, PAGE
from tests.formats.geojson.maps import collection, feature, plot, polygon
from tests.formats.svg.drawings import SQUARE, write_svg
from tests.processes import ROOT
from tests.scenes import curve_object
from tests.writers.test_exports import read_solid, volume

FILES = ROOT / "examples" / "files"


def house():
    Path("house.geojson").write_text(json.dumps(collection(feature(polygon(plot()), building="yes"))))
    return "house.geojson"


def extent(path="a.stl"):
    return np.ptp(read_solid(path), axis=(0, 1))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--preset solid-sign", [1, 1, 0.1]),
        ("--preset Solid_Sign --size 40", [40, 40, 4]),
        ("--preset solid-sign --size 40 --thickness 3", [40, 40, 3]),
        ("--preset solid-sign --size keep --unit mm", [80, 80, 8]),
        ("--preset walls --size keep --unit mm", [280, 280, 2500]),
        ("--preset walls --size 8", [28, 28, 250]),
    ],
)
def test_a_preset_is_scaled_to_the_size_and_flags_overrule_it(earclip, flags, expected):
    write_svg(Path("a.svg"), '<path d="M0 0h80v80H0z"/>', PAGE)
    _, (report,), _ = earclip("a.svg", "-o", "a.stl", *flags.split())
    assert (extent(), report["warnings"]) == (approx(expected, rel=1e-4), [])


def test_a_switch_of_a_preset_can_be_turned_off(earclip):
    write_svg(Path("a.svg"), '<path d="M0 0h80v80z"/>', PAGE)
    for flags, side in (((), -1), (("--no-mirror",), 1)):
        earclip("a.svg", "-o", "a.stl", "--preset", "stamp", "--base", 0, *flags)
        assert read_solid("a.stl")[..., 0].mean() == approx(side / 6)


def test_a_town_keeps_its_proportions_at_any_size(earclip):
    extents = []
    for size in ("keep", 100):
        earclip(house(), "-o", "a.stl", "--preset", "Town", "--size", size)
        extents.append(extent())
    assert extents[1] == approx(extents[0] * 100 / extents[0][:2].max(), rel=1e-2)


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_runs_without_a_warning_about_flags(earclip, name):
    code, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.stl", "--preset", name.replace("-", " "))
    assert (code, report["warnings"]) == (0, [])


def test_an_unknown_preset_gets_the_list(earclip):
    code, _, errors = earclip(write_svg(Path("a.svg")), "-o", "a.stl", "--preset", "cookie")
    assert (code, "cookie-cutter" in errors) == (2, True)


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--height-from height", "--height-from has no effect: it is for GeoJSON files, and no input is one"),
        ("--bevel-segments 2", "--bevel-segments has no effect: it depends on --bevel"),
        ("--base-margin 1", "--base-margin has no effect: it depends on --base"),
        ("--relief emboss", "--relief has no effect: it depends on --base"),
        ("--gap 0.1", "--gap has no effect: it depends on --strokes"),
        ("--input-unit mm --size 2", "--input-unit has no effect: it depends on --size"),
        (
            "--input-format dxf",
            "--input-format has no effect: it chooses the files of a folder, and no input is one",
        ),
    ],
)
def test_a_flag_that_cannot_apply_is_named_once(earclip, flags, warning):
    code, reports, errors = earclip(
        *map(write_svg, map(Path, ["a.svg", "b.svg"])), "-o", "a.stl", *flags.split()
    )
    assert (code, [each["warnings"] for each in reports], errors) == (
        0,
        [[warning]] * 2,
        f"warning: {warning}\n",
    )


def test_a_flag_that_one_input_takes_gets_no_warning(earclip):
    sources = write_svg(Path("a.svg")), house()
    _, _, errors = earclip(*sources, "-o", "a.stl", "--map-origin", "-0.1,51.5", "--step", 1, "--size", 9)
    assert "no effect" not in errors
    assert "error" not in errors


def test_a_blend_file_takes_only_some_import_settings(earclip):
    curve_object([(1, 0), (3, 0), (3, 1)])
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()), copy=True)
    _, (report,), _ = earclip("a.blend", "-o", "a.stl", "--mirror", "--parts", "color", "--thickness", 1)
    assert [text.split()[0] for text in report["warnings"]] == ["--parts"]
    assert (volume(solid := read_solid("a.stl")), solid[..., 0].max()) == approx((1, -1))


def test_an_input_unit_alone_keeps_the_true_size(earclip):
    write_svg(Path("a.svg"), '<path d="M0 0h2v1H0z"/>', "")
    _, _, errors = earclip("a.svg", "-o", "a.stl", "--input-unit", "in", "--unit", "mm", "--thickness", 1)
    assert (extent(), errors) == (approx([50.8, 25.4, 1]), "")


@pytest.mark.parametrize(
    "flags",
    [
        "--thickness 0.1 --bevel 0.01",
        "--thickness 0.1 --base 0.1 --base-margin 0.02 --colors 2 --mirror",
        "--thickness 0.1 --stroke 0.02",
        "--thickness 0.1 --keep-lines --offset -0.03",
    ],
)
def test_a_file_in_a_batch_comes_out_as_it_does_alone(earclip, flags):
    bodies = [
        BADGE,
        "<g>",
        FLUSH,
        '<path d="M0 0h9"/>',
        '<path d="M0 0h90v1H0z"/>',
        "",
        SQUARE + "<text>Hi</text>",
    ]
    sources = [write_svg(Path(f"{number}.svg"), body, PAGE) for number, body in enumerate(bodies)]
    sources.insert(3, FILES / "banner.dxf")

    def results(*inputs):
        _, reports, _ = earclip(*inputs, "-o", "out", "--format", "stl", "--size", 1, *flags.split())
        solids = [each["ok"] and volume(read_solid(each["output"])) for each in reports]
        return [(each["error"], each["notes"], each["faces"]) for each in reports], solids

    told, solids = results(*sources)
    alone = [results(source) for source in sources]
    assert (told, solids) == ([each[0][0] for each in alone], approx([each[1][0] for each in alone]))
    assert 3 <= sum(map(bool, solids)) < len(solids)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--bevel", 1, "--bevel-points", "0,1 1,1 1,0"], 400 - 64),
        (["--draft", 45], (1000 - 8) / 6),
        (["--preset", "raised-rim", "--bevel", 1], 400 - 8.4**2 - 4 * 0.15**2 / 2 * (9.9 + 8.5)),
        (["--preset", "ogee", "--bevel", 3, "--bevel-height", 3, "--bevel-points", "0,1 1,1 1,0"], 400 - 48),
        (["--preset", "raised-rim", "--bevel", 3, "--bevel-profile", "round", "--bevel-segments", 1], 256),
    ],
    ids=str,
)
def test_moulded_shapes_have_their_volumes(earclip, flags, expected):
    _, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.stl", "--size", 10, "--thickness", 4, *flags)
    assert (volume(read_solid("a.stl")), report["warnings"]) == (approx(expected, rel=1e-5), [])


@pytest.mark.parametrize(
    ("flags", "name", "gone"),
    [
        ("--preset cookie-cutter --bevel-points 1,1", "bevel_profile", "COVE"),
        ("--preset chiselled-letters --inflate 1", "roof_pitch", 45),
    ],
)
def test_a_flag_overrules_what_it_excludes_in_a_preset(flags, name, gone):
    alone, overruled = (parse(["a.svg", "-o", "a.stl", *flags.split()[:count]], "") for count in (2, 4))
    assert getattr(alone.options, name) == gone != getattr(overruled.options, name)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bevel-points 0,2", "--bevel-points must be from 0 to 1"),
        ("--bevel 1 --bevel-profile custom", "needs --bevel-points"),
        ("--draft 61", "--draft must be an angle from 0 to 60"),
        ("--inflate 1 --roof-pitch 30", "--inflate and --roof-pitch both"),
        ("--wrap around", "unrecognized arguments: --wrap"),
    ],
)
def test_a_bad_moulding_is_wrong_usage(earclip, flags, message):
    code, _, errors = earclip(write_svg(Path("a.svg")), "-o", "a.stl", *flags.split())
    assert (code, message in errors) == (2, True)


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--draft 5", "--draft has no effect: it depends on --thickness"),
        ("--bevel-points 1,1", "--bevel-points has no effect: it depends on --bevel"),
        ("--bevel 0.1 --bevel-points 1,1 --bevel-segments 3", "--bevel-segments has no effect"),
    ],
)
def test_an_idle_moulding_gets_a_warning(earclip, flags, warning):
    _, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.stl", *flags.split())
    assert report["warnings"][0].startswith(warning)
