"""The command on SVG files: formats, names, reports and exit codes."""

import sys
from pathlib import Path

import pytest
from pytest import approx

from addon.cli.arguments import FILL_FLAGS, parse
from addon.core.model.option_specs import Kind
from addon.core.model.options import Options
from addon.writers.table import WRITERS
from tests.cli.scenes import box, files_in, load
from tests.formats.svg.drawings import SAMPLES, SQUARE, write_svg
from tools.compare_icons import THICKNESS, compare, is_watertight, read_glb


@pytest.mark.parametrize("format", sorted(WRITERS.keys() - {"3mf"}))  # Blender cannot read that
def test_each_format_comes_back_in_shape_and_colour(earclip, format):
    source = write_svg(Path("mon île.SVG"), '<path d="M0 0H80V40H0Z" fill="#f80"/>')
    output = f"out/Île 1.{format.upper()}"
    code, (report,), errors = earclip(
        source, "-o", output, "--size", 2, "--origin", "bottom", "--thickness", 0.25
    )
    assert (code, report["output"], report["vertices"], errors) == (0, str(Path(output)), 8, "")
    assert files_in("out") == [Path(output).name, "Île 1.mtl"][: 1 + (format == "obj")]
    (obj,) = load(output).values()
    assert box(obj) == approx([-1, 0, 0, 1, 1, 0.25], abs=1e-5)
    if format != "stl":
        color = obj.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value
        assert (obj.name.replace("_", " "), color[:3]) == ("mon île", approx((1, 0.2462, 0), abs=1e-3))


def test_a_folder_gives_glb_solids_that_look_like_the_files(earclip):
    flags = ("--thickness", THICKNESS, "--size", "keep", "--origin", "keep")
    code, reports, _ = earclip(SAMPLES, "-o", "out", *flags)
    assert (code, files_in("out")) == (0, ["figma.glb", "illustrator.glb", "inkscape.glb"])
    for report in reports:
        solid = read_glb(Path(report["output"]))
        assert is_watertight(solid)
        assert compare(Path(report["input"]), solid, 200, true_size=True)[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_a_line_break_in_a_name_adds_no_line_to_an_obj(earclip):
    code, (report,), _ = earclip(write_svg(Path("a\nv 9 9 9.svg")), "-o", "out", "--format", "obj")
    lines = Path(report["output"]).read_text("utf-8").splitlines()
    assert (code, sum(line.startswith("v ") for line in lines)) == (0, 4)
    assert "mtllib a?v 9 9 9.mtl" in lines
    assert "a?v 9 9 9.mtl" in files_in("out")


def test_several_inputs_in_one_file_do_not_overlap(earclip):
    code, _, _ = earclip(write_svg(Path("a.svg")), "lost.svg", "-o", "all.glb", write_svg(Path("b.svg")))
    objects = load("all.glb")
    assert (code, sorted(objects)) == (1, ["a", "b"])
    assert box(objects["a"])[3] < box(objects["b"])[0]


def test_bad_inputs_stop_no_others(earclip):
    write_svg(Path("in/a.svg"), "<g>")
    write_svg(Path("in/b.svg"), SQUARE + "<text>Hi</text>")
    Path("notes.txt").touch()
    Path("void").mkdir()
    code, reports, errors = earclip("lost.svg", "notes.txt", "void", "in", "-o", "out")
    assert (code, files_in("out")) == (1, ["b.glb"])
    assert [(report["ok"], report["output"]) for report in reports[:4]] == [(False, None)] * 4
    for report, cause in zip(
        reports, ["cannot be read", "not an .svg", "no SVG", "malformed XML"], strict=False
    ):
        assert cause in report["error"]
        assert f"{report['input']}: error: {report['error']}" in errors
    assert f"b.svg: warning: {reports[4]['warnings'][0]}" in errors


def test_no_two_inputs_share_an_output_name(earclip):
    for name in ("a/icon.svg", "b/Icon.SVG", "b/icon-2.svg", "b/sub/icon.svg", "b/v1.2.svg", "b/._icon.svg"):
        write_svg(Path(name))
    code, reports, _ = earclip("a", "b", "b/../a/icon.svg", "-o", "out", "--format", "STL")
    assert (code, len(reports)) == (0, 5)
    assert files_in("out") == ["Icon-3.stl", "icon-2.stl", "icon.stl", "sub/icon.stl", "v1.2.stl"]


def test_a_link_in_an_icon_set_gets_its_own_output(earclip):
    write_svg(Path("in/icon.svg"))
    Path("in/alias.svg").symlink_to("icon.svg")
    assert (earclip("in", "-o", "out")[0], files_in("out")) == (0, ["alias.glb", "icon.glb"])


def test_a_failure_leaves_the_old_output_as_it_was(earclip):
    Path("a.glb").write_text("old")
    assert earclip(write_svg(Path("a.svg"), ""), "-o", "a.glb")[0] == 1
    assert (files_in("."), Path("a.glb").read_text()) == (["a.glb", "a.svg"], "old")


@pytest.mark.parametrize("format", WRITERS)
def test_a_full_disk_leaves_no_part_of_a_file(earclip, format):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, before[1]))
    try:
        code, (report,), _ = earclip(
            SAMPLES / "figma.svg", "-o", f"a.{format}", "--max-edge", 0.02, "--thickness", 0.01
        )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (code, list(Path().iterdir())) == (1, [])
    assert report["error"].startswith(f'cannot write "a.{format}"')


def test_only_a_long_batch_shows_progress(earclip):
    sources = [write_svg(Path(f"{number}.svg")) for number in range(20)]
    assert earclip(*sources[:3], "-o", "out", "--format", "stl")[2] == ""
    lines = earclip(*sources, "-o", "out", "--format", "stl")[2].splitlines()
    assert (len(lines), lines[0], lines[-1]) == (10, "2/20 (10%)", "20/20 (100%)")


def test_every_fill_option_is_a_flag():
    for spec in FILL_FLAGS:
        flag = "--" + spec.name.replace("_", "-")
        if spec.kind is Kind.SWITCH:
            value, typed = True, []
        else:
            value = spec.choices[-1].value if spec.choices else "0,1 1,0" if spec.kind is Kind.POINTS else 3
            typed = [str(value).lower()]
        given = parse(
            ["a.svg", "-o", "a.glb", "--base", "1", flag, *typed], "earclip"
        )  # which a relief needs
        assert given.options == Options(**{"base": 1, spec.name: value})
    assert (
        parse(["a.svg", "-o", "a.glb", "--fill-rule", "evenodd"], "earclip").options.fill_rule == "EVEN_ODD"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.svg", "--output"),
        ("-o out", "INPUT"),
        ("a.svg -o a.png", '".png"'),
        ("a.svg -o a.svg", '".svg"'),
        ("a.svg -o a.svg/", "is a file"),
        ("a.svg -o a.glb --format stl", "does not match"),
        ("a.svg -o out --thickness -1", "thickness"),
        ("a.svg -o out --max-edge nan", "--max-edge must be"),
        ("a.svg -o out --relief engrave", "give a --base"),
        ("a.svg -o out --size 0", "size"),
        ("a.svg -o out --size big", "size"),
        ("a.svg -o out --faces hexagons", "triangles, quads, ngons"),
        ("a.svg -o out --object Logo", "no input is one"),
        ("a.svg -o out --live", "--live"),
    ],
)
def test_wrong_usage(earclip, arguments, message):
    write_svg(Path("a.svg"))
    code, reports, errors = earclip(*arguments.split())
    assert (code, reports, files_in(".")) == (2, None, ["a.svg"])
    assert message in errors.splitlines()[-1]
