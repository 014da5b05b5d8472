"""The command's 3MF files, its STL file per part, and its notes on a print."""

import json
import re
import shutil
import subprocess
import zipfile
from itertools import combinations
from pathlib import Path

import bpy
import pytest
from pytest import approx

from tests.cli.scenes import files_in
from tests.cli.test_parts import BADGE, GOLD, IN_MM, NAVY, PAGE, RED
from tests.formats.geojson.maps import collection, feature, plot, polygon
from tests.formats.svg.drawings import write_svg
from tests.scenes import curve_object, square
from tests.writers.packages import read_3mf
from tests.writers.test_exports import read_solid, volume

# 10 and 20 apart, and the last one across a corner.
THREE_SQUARES = '<path d="M0 0h10v10H0zM20 0h10v10H20zM42 26h10v10H42z"/>'


@pytest.fixture
def printed(earclip):
    """Gives the command's report on a drawing in millimetres."""

    def run(body, *flags, output="a.3mf"):
        code, (report,), _ = earclip(write_svg(Path("a.svg"), body, PAGE), "-o", output, *IN_MM, *flags)
        assert code == 0, report["error"]
        return report

    return run


def volumes(path="a.3mf"):
    """The volume of each part of the file's one object. The parts must not overlap."""
    (parts,) = read_3mf(path).values()
    solids = {part.name: part.solid for part in parts}
    assert len(solids) == len(parts)
    assert all((a ^ b).volume() < 1e-2 for a, b in combinations(solids.values(), 2))
    return approx({name: solid.volume() for name, solid in solids.items()}, rel=1e-4)


def test_each_color_is_a_closed_part_with_its_extruder(printed):
    report = printed(BADGE, "--thickness", 1)
    assert volumes() == {"a 000080": NAVY, "a FFD700": GOLD, "a FF0000": RED}
    told = [(part.extruder, {*part.colors}, part.box[2::3]) for part in read_3mf("a.3mf")["a"]]
    assert told == [(1, {"000080"}, [0, 1]), (2, {"FFD700"}, [0, 1]), (3, {"FF0000"}, [0, 1])]
    assert (report["notes"], report["warnings"]) == ([], [])


def test_a_layer_of_several_colors_is_a_part_for_each(printed):
    printed(BADGE, "--thickness", 1, "--parts", "layer", "--faces", "ngons")
    assert volumes() == {"base": NAVY, "marks FFD700": GOLD, "marks FF0000": RED}


@pytest.mark.parametrize(("relief", "plate"), [("emboss", 3 * 5100), ("inlay", 3 * 5100 - 4850)])
def test_a_base_is_the_first_part(printed, relief, plate):
    flags = "--base", 3, "--base-shape", "rectangle", "--relief", relief
    assert printed(BADGE, "--thickness", 1, *flags)["notes"] == []
    assert volumes() == {"a base": plate, "a 000080": NAVY, "a FFD700": GOLD, "a FF0000": RED}
    assert [part.extruder for part in read_3mf("a.3mf")["a"]] == [1, 2, 3, 4]


def test_an_engraved_plate_is_one_part_of_the_first_extruder(printed):
    printed(THREE_SQUARES, "--thickness", 1, "--base", 3, "--base-shape", "rectangle", "--relief", "engrave")
    ((part,),) = read_3mf("a.3mf").values()
    assert (part.extruder, part.solid.volume()) == (1, approx(3 * 52 * 36 - 300, rel=1e-4))


@pytest.mark.parametrize(("unit", "size"), [((), 0.0254), (("--unit", "cm"), 2.54), (("--unit", "in"), 1)])
def test_it_is_in_millimetres_whatever_the_unit(earclip, unit, size):
    _, _, errors = earclip(
        write_svg(Path("a.svg")), "-o", "a.3mf", *unit, "--size", size, "--thickness", size
    )
    assert (read_3mf("a.3mf")["a"][0].box, errors) == (approx([-12.7, -12.7, 0, 12.7, 12.7, 25.4]), "")


def test_a_note_tells_why_it_would_be_huge(earclip):
    _, _, errors = earclip(write_svg(Path("a.svg")), "-o", "a.3mf", "--size", 40, "--thickness", 3)
    assert "it is 40 m across, as lengths are in metres; give --unit mm" in errors


def test_several_inputs_are_an_object_each_and_share_their_extruders(earclip):
    sources = write_svg(Path("a.svg"), BADGE, PAGE), write_svg(Path("b.svg"), '<circle r="9" fill="red"/>')
    earclip(*sources, "-o", "all.3mf", "--size", 0.04, "--thickness", 0.002)
    objects = read_3mf("all.3mf")
    assert {name: [part.extruder for part in parts] for name, parts in objects.items()} == {
        "a": [1, 2, 3],
        "b": [3],
    }


def test_what_is_flat_is_refused_or_named(earclip):
    Path("a.3mf").write_text("old")
    code, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.3mf")
    assert (code, "give --thickness" in report["error"], Path("a.3mf").read_text()) == (1, True, "old")
    town = collection(feature(polygon(plot()), height=30), feature(polygon(plot(50))))
    Path("town.json").write_text(json.dumps(town))
    _, (report,), _ = earclip("town.json", "-o", "a.3mf", "--height-from", "height")
    assert (len(read_3mf("a.3mf")["town"]), 'left out: "town flat"' in report["warnings"][-1]) == (1, True)


def test_names_stay_text(earclip):
    name = "<b> & \"c\" 'ü' ]]>"
    town = collection(feature(polygon(plot()), name=name + "\x01\ud800\uffff"))
    Path("R&D.json").write_text(json.dumps(town))
    earclip("R&D.json", "-o", "a.3mf", "--parts", "shape", "--thickness", 1)
    assert [part.name for part in read_3mf("a.3mf")["R&D"]] == [name + "???"]


def test_a_blend_file_keeps_its_colors_and_its_true_size_and_has_its_base_apart(earclip):
    sign = curve_object(square(4))
    sign.data.materials.append(bpy.data.materials.new("Red"))
    sign.data.materials[0].diffuse_color = (1, 0, 0, 1)
    bpy.context.scene.unit_settings.scale_length, sign.name = 0.01, "Sign"
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()), copy=True)
    _, _, errors = earclip("a.blend", "-o", "a.3mf", "--thickness", 0.1, "--base", 0.2, "--base-margin", 0.5)
    assert (volumes(), errors) == ({"Sign base": 5000, "Sign": 1600}, "")
    assert {*read_3mf("a.3mf")["a"][1].colors} == {"FF0000"}


@pytest.mark.skipif(not shutil.which("prusa-slicer"), reason="needs PrusaSlicer")
def test_prusaslicer_sees_the_parts_and_their_extruders(printed):
    printed(BADGE, "--thickness", 1)
    subprocess.run(["prusa-slicer", "--export-3mf", "-o", "b.3mf", "a.3mf"], check=True, capture_output=True)
    config = zipfile.ZipFile("b.3mf").read("Metadata/Slic3r_PE_model.config").decode()
    told = re.findall(r'type="volume" key="(?:name|extruder)" value="(.*?)"', config)
    assert told == ["a 000080", "1", "a FFD700", "2", "a FF0000", "3"]


def test_a_folder_gets_an_stl_file_per_part_each_in_its_place(printed):
    report = printed(BADGE, "--thickness", 1, "--parts", "color", "--format", "stl", output="out")
    solids = {Path(each).name: read_solid(each) for each in report["outputs"]}
    assert (files_in("out"), report["output"]) == (sorted(solids), report["outputs"][0])
    expected = {"a_000080.stl": NAVY, "a_FFD700.stl": GOLD, "a_FF0000.stl": RED}
    assert {name: volume(solid) for name, solid in solids.items()} == approx(expected, rel=1e-4)
    assert solids["a_FF0000.stl"].min(axis=(0, 1)) == approx([7.5, -10, 0], abs=1e-3)


def test_no_parts_name_leaves_the_folder_or_takes_anothers_file(earclip):
    names = ["../../up", "Hall", "hall", "x" * 300]
    town = collection(*(feature(polygon(plot(30 * k)), name=name) for k, name in enumerate(names)))
    Path("a.json").write_text(json.dumps(town))
    assert earclip("a.json", "-o", "out", "--format", "stl", "--parts", "shape", "--thickness", 1)[0] == 0
    assert files_in("out") == ["a_.._.._up.stl", "a_Hall.stl", "a_hall-2.stl", f"a_{'x' * 100}.stl"]


def test_a_part_that_cannot_be_written_leaves_all_the_old_ones(earclip):
    Path("out/a_FF0000.stl").mkdir(parents=True)
    Path("out/a_000080.stl").write_text("old")
    code, _, _ = earclip(
        write_svg(Path("a.svg"), BADGE, PAGE), "-o", "out", "--format", "stl", "--parts", "color"
    )
    assert (code, files_in("out"), Path("out/a_000080.stl").read_text()) == (1, ["a_000080.stl"], "old")


@pytest.mark.parametrize("output", ["a.stl", "a.3mf"])
@pytest.mark.parametrize("relief", ["emboss", "inlay"])
def test_a_note_counts_the_pieces_and_names_the_margin_that_joins_them(printed, output, relief):
    def notes(*flags):
        return printed(THREE_SQUARES, "--thickness", 1, *flags, output=output)["notes"]

    assert notes() == ["it prints as 3 separate pieces; --base puts them on a plate"]
    plate = "--base", 2, "--relief", relief, "--join", "round", "--base-margin"
    (note,) = notes(*plate, 6)
    margin = float(
        re.fullmatch("it prints as 2 separate pieces; --base-margin (.*) would join them", note)[1]
    )
    assert (10 < margin < 11.5, notes(*plate, margin)) == (True, [])


def test_the_margin_that_joins_plates_is_right_after_a_negative_one(printed):
    flags = "--thickness", 1, "--base", 2, "--join", "round", "--base-margin"
    (note,) = printed(THREE_SQUARES, *flags, -3)["notes"]
    assert printed(THREE_SQUARES, *flags, re.search("margin (.*) would", note)[1])["notes"] == []


def test_what_is_too_large_for_3mf_is_refused(earclip):
    code, (report,), _ = earclip(write_svg(Path("a.svg")), "-o", "a.3mf", "--size", 3e6, "--thickness", 1e4)
    assert (code, "past 1,000 km" in report["error"], Path("a.3mf").exists()) == (1, True, False)


@pytest.mark.parametrize("flags", ["", "--bevel 0.2", "--base 2 --relief inlay", "--base 2 --base-margin 0"])
def test_parts_that_meet_only_at_a_corner_are_separate_pieces(printed, flags):
    board = '<path d="M0 0h10v10H0zM20 0h10v10H20z"/><path d="M10 10h10v10H10zM30 0h10v5H30z" fill="red"/>'
    assert "3 separate pieces" in printed(board, "--thickness", 1, *flags.split())["notes"][0]


def test_colors_that_touch_are_one_piece_and_corners_are_not(printed):
    board = '<path d="M0 0h10v20h10V10H0z"/>'
    assert "2 separate pieces" in printed(board, "--thickness", 1)["notes"][0]
    assert printed('<path d="M0 0h20v20H0z" fill="red"/>' + board, "--thickness", 1)["notes"] == []


@pytest.mark.parametrize("cut", ["--thickness 2", "--thickness 1 --roof-pitch 60", "--step 2"])
def test_a_stencil_with_a_loose_middle_gets_its_own_remedy(printed, cut):
    ring = '<circle cx="50" cy="50" r="20" fill="none" stroke="red" stroke-width="4"/>'
    flags = *cut.split(), "--base", 2, "--base-margin", 3, "--relief", "engrave"
    (note,) = printed(ring, *flags)["notes"]
    assert re.fullmatch("it prints as 2 separate pieces; the engraving cuts through [^;]*", note)
    (note,) = printed(ring + '<path d="M0 0h5v5H0z"/>', *flags)["notes"]
    assert re.fullmatch("it prints as 3 .* cuts through .*; --base-margin .* would join the plates", note)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--thickness 0.1", ["its relief is 0.1 mm"]),
        ("--thickness 0.1 --base 2", ["its relief is 0.1 mm"]),
        ("--thickness 0.15 --base 2 --relief engrave", ["its relief is 0.15 mm"]),
        ("--thickness 0.1 --step 0.5 --base 2", ["its relief is 0.1 mm"]),
        ("--thickness 1 --step 0.05", ["each step is 0.05 mm"]),
        ("--thickness 0.2 --base 2.3", []),
        ("--base 2.3", []),
        ("--base 2 --relief engrave", ["it has no depth to engrave; give --thickness"]),
    ],
)
def test_a_relief_thinner_than_a_layer_gets_a_note(printed, flags, expected):
    assert [note.partition(",")[0] for note in printed(BADGE, *flags.split())["notes"]] == expected


def test_other_formats_get_no_notes_on_printing(printed):
    assert printed(THREE_SQUARES, "--thickness", 0.1, output="a.obj")["notes"] == []
