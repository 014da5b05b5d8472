"""Layers, what is left out, files as people save them, and refusals."""

import codecs
import io
import re

import pytest

from addon.core.model.errors import OutlineError
from addon.formats.dxf import limits
from tests.formats.dxf.plans import add_box, add_lines, corners, model_of, new, region_of, saved


def areas(model):
    return {
        part.name or part.suffix: round(region_of(model, k).area, 4) for k, part in enumerate(model.objects)
    }


@pytest.fixture
def layered(tmp_path):
    document, space = new()
    document.layers.add("Off").off()
    document.layers.add("Frozen").freeze()
    document.layers.add("Floor", color=1)
    add_box(space, 1, 1, 2, layer="Pillar", true_color=0x123456)
    add_lines(space, corners(0, 0, 10), layer="FLOOR")
    add_box(space, 20, 0, 3, layer="off")
    add_box(space, 30, 0, 4, layer="Frozen")
    add_box(space, 40, 0, 5, invisible=1)
    add_box(document.paperspace(), 50, 0, 6)
    return saved(document, tmp_path)


def test_layers_join_and_hidden_ones_are_left_out(layered):
    model = model_of(layered)
    assert (areas(model), model.warnings) == ({"": 96}, [])
    hidden, frame = model.notes
    assert hidden == 'layers that are off or frozen are left out: "Off", "Frozen"'
    assert frame.startswith('a rectangle on "Floor"')


def test_picked_layers_are_read_in_any_case_and_even_if_hidden(layered):
    assert areas(model_of(layered, layer=("floor",))) == {"": 100}
    assert areas(model_of(layered, layer="Off, frozen")) == {"": 25}


def test_a_wrong_layer_name_lists_the_right_ones(layered):
    message = 'it has nothing on the layer "Wall"; the layers in use are "Pillar", "Floor", "Off", "Frozen"'
    assert model_of(layered, layer=("Floor", "Wall")).warnings == [message]
    with pytest.raises(OutlineError, match=message):
        model_of(layered, layer=("Wall",))


def test_each_layer_or_colour_is_whole(layered):
    assert areas(model_of(layered, parts="LAYER")) == {"Pillar": 4, "Floor": 100}
    assert areas(model_of(layered, parts="COLOR")) == {"123456": 4, "FF0000": 100}


@pytest.mark.parametrize(
    ("layer", "expected"), [("On", {"On": 1, "Own": 4}), ("Off", {"Own": 4}), ("Frozen", {})]
)
def test_layer_0_in_a_block_is_the_layer_of_its_reference(tmp_path, layer, expected):
    document, space = new()
    document.layers.add("Off").off()
    document.layers.add("Frozen").freeze()
    inner = document.blocks.new("inner")
    add_box(inner, 0, 0, 1)
    add_box(inner, 2, 0, 2, layer="Own")
    document.blocks.new("outer").add_blockref("inner", (0, 0))
    space.add_blockref("outer", (0, 0), {"layer": layer})
    add_box(space, 9, 0, 3)
    assert areas(model_of(saved(document, tmp_path), parts="LAYER")) == {"0": 9} | expected


def test_one_warning_counts_what_is_left_out(tmp_path):
    document, space = new()
    add_box(space, 0, 0, 1)
    add_box(document.blocks.new("other"), 5, 5, 1)
    saved(document, tmp_path, "other.dxf")
    document.add_xref_def(str(tmp_path / "other.dxf"), "linked")
    document.blocks.new("label").add_mtext("a")
    space.add_blockref("label", (0, 0)).grid((1, 3), (1, 1))
    space.add_text("b")
    space.add_text("hidden", dxfattribs={"layer": "Off"})
    document.layers.add("Off").off()
    for _ in range(2):
        space.add_linear_dim((0, 2), (0, 0), (1, 0)).render()
    space.add_3dsolid().sat = ["700 0 1 0", "End-of-ACIS-data"]
    space.add_blockref("linked", (0, 0))
    space.add_blockref("lost", (0, 0))
    space.add_point((9, 9))
    model = model_of(saved(document, tmp_path))
    assert areas(model) == {"": 1}
    assert model.warnings == [
        "left out: 4 texts, 2 dimensions, 1 3D solid, 1 external reference, 1 missing block"
    ]


def test_what_is_read_only_in_part_gets_a_warning(tmp_path):
    document, space = new()
    add_box(space, 0, 0, 1)
    space.add_open_spline(corners(0, 0, 1), knots=[0, 0, 0, 5, 1, 1, 1, 1])
    path = saved(document, tmp_path)
    path.write_text(path.read_text().replace("ENTITIES\n", "ENTITIES\n0\nAEC_WALL\n8\n0\n"))
    assert model_of(path).warnings == ["left out: 1 AEC_WALL object, 1 damaged spline"]


def test_a_file_with_nothing_to_fill_says_what_it_has(tmp_path):
    document, space = new()
    with pytest.raises(OutlineError, match="its model space is empty"):
        model_of(saved(document, tmp_path))
    space.add_text("a")
    with pytest.raises(OutlineError, match="nothing to fill: left out: 1 text"):
        model_of(saved(document, tmp_path))


def plate(version, layer="Wände", encoding="cp1252"):
    document, space = new(version, units=0)
    del document.header["$MEASUREMENT"]
    document.encoding = encoding
    add_lines(space, corners(0, 0, 10.5), layer=layer)
    space.add_polyline2d(corners(1, 1, 2), close=True, dxfattribs={"layer": layer})
    return document


PLATE = 10.5**2 - 4


@pytest.mark.parametrize("fmt", ["asc", "bin"])
@pytest.mark.parametrize("version", ["R12", "R2000", "R2007", "R2018"])
@pytest.mark.parametrize(("layer", "encoding"), [("Стены", "cp1251"), ("Wände 壁", "cp1252")])
def test_versions_binary_files_and_code_pages(tmp_path, version, fmt, layer, encoding):
    path = saved(plate(version, layer, encoding), tmp_path, "PLAN.DXF", fmt=fmt)
    assert areas(model_of(path, parts="LAYER", layer=(layer,))) == {layer: PLATE}


NEXT_SECTION = b"  0\nENDSEC\n  0\nSECTION\n  2\nENTITIES\n"
RESAVED = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "BOM": lambda data: codecs.BOM_UTF8 + data.decode("cp1252").encode(),
    "comment": lambda data: b"999\nmade by hand\n" + data,
    "blank lines round it": lambda data: b"\n\n" + data + b"\n\n\x1a",
    "trailing spaces": lambda data: data.replace(b"\n", b" \n"),
    "no last line break": lambda data: data.rstrip(),
    "no EOF": lambda data: data.removesuffix(b"  0\nEOF\n"),
    "QCAD's extra ENDSEC": lambda data: data.replace(b"  9\n$INSBASE", b"  0\nENDSEC\n  9\n$INSBASE"),
    "CRLF twice": lambda data: data.replace(b"\n", b"\r\r\n"),
    "no ENDSEC": lambda data: data.replace(b"  0\nENDSEC\n", b""),
    "two ENTITIES": lambda data: data.replace(b"  0\nPOLYLINE", NEXT_SECTION + b"  0\nPOLYLINE"),
    "infinite extents": lambda data: data.replace(b"1e+20", b"1.#INF"),
    "no SEQEND": lambda data: re.sub(rb"(?s)  0\nSEQEND.*?(?=  0\nENDSEC)", b"", data),
    "handles of 0": lambda data: re.sub(rb"(?<=\nLINE\n  5\n)\w+", b"0", data),
    "an empty colour": lambda data: data.replace(b"AcDbEntity\n", b"AcDbEntity\n 62\n\n"),
    "a blank line before a code": lambda data: data.replace(b" 11\n", b"\n 11\n"),
    "a blank line before a value": lambda data: data.replace(b"10.5", b"\n10.5"),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_file_gives_the_same_mesh(tmp_path, how):
    path = saved(plate("R2000"), tmp_path)
    clean = path.read_bytes().replace(b"\r", b"")
    assert RESAVED[how](clean) != clean
    path.write_bytes(RESAVED[how](clean))
    model = model_of(path, parts="LAYER")
    assert (areas(model), model.warnings) == ({"Wände": PLATE}, [])


@pytest.mark.parametrize("rest", ["twice", "", "12", "0", "1", "room 2\n\n3.5", "10\nmm"])
@pytest.mark.parametrize("after", ["", "7\nStandard\n", "50\n0.0\n"])
def test_a_line_break_in_a_text_loses_no_entity(tmp_path, rest, after):
    text = f"0\nTEXT\n8\n0\n10\n1\n20\n1\n1\ncut\n{rest}\n{after}"
    solid = "0\nSOLID\n8\n0\n10\n0\n20\n0\n11\n4\n21\n0\n12\n0\n22\n3\n"
    (tmp_path / "plan.dxf").write_text(f"0\nSECTION\n2\nENTITIES\n{text}{solid}0\nENDSEC\n0\nEOF\n")
    model = model_of(tmp_path / "plan.dxf")
    assert (areas(model), model.warnings) == ({"": 6}, ["left out: 1 text"])


def test_a_text_needs_no_sound_numbers(tmp_path):
    document, space = new()
    add_box(space, 0, 0, 2)
    space.add_text("a", height=7.75)
    path = saved(document, tmp_path)
    path.write_text(path.read_text().replace("7.75", "1.#INF"))
    assert areas(model_of(path)) == {"": 4}


SIMPLIFIED = {
    "no version": (r"  9\n\$ACADVER\n  1\n\w+\n", ""),
    "R12": ("AC1024", "AC1009"),
    "no marks": (r"100\nAcDb\w+\n", ""),
    "no first marks": ("100\nAcDbEntity\n", ""),
    "no version and no ENDSEC": (r"  9\n\$ACADVER\n  1\n\w+\n|  0\nENDSEC\n", ""),
}


@pytest.mark.parametrize("how", SIMPLIFIED)
def test_newer_entities_are_whole_without_a_version_or_subclass_marks(tmp_path, how):
    document, space = new()
    add_box(space, 0, 0, 2, layer="Polyline")
    add_box(document.blocks.new("wide"), 0, 0, 2, const_width=1)
    space.add_blockref("wide", (0, 0), {"layer": "Block"})
    space.add_open_spline([*corners(0, 0, 3), (0, 0)], degree=1, dxfattribs={"layer": "Spline"})
    space.add_hatch(dxfattribs={"layer": "Hatch"}).paths.add_polyline_path(corners(0, 0, 4))
    space.add_mtext("a")
    path = saved(document, tmp_path)
    text, changes = re.subn(*SIMPLIFIED[how], path.read_text())
    path.write_text(text)
    model = model_of(path, parts="LAYER")
    assert changes and areas(model) == {"Polyline": 4, "Block": 8, "Spline": 9, "Hatch": 16}
    assert model.warnings == ["left out: 1 text"]


def test_a_drawing_that_is_only_in_paper_space_is_read_without_its_viewports(tmp_path):
    document, space = new()
    space.add_text("a")
    space.add_xline((0, 0), (1, 0))
    paper = document.paperspace()
    add_box(paper, 0, 0, 6)
    viewport = paper.add_viewport((20, 20), (9, 9), (0, 0), 9)
    viewport.dxf.clipping_boundary_handle = paper.add_circle((20, 20), 4).dxf.handle
    document.layouts.new("Empty").add_viewport((0, 0), (9, 9), (0, 0), 9)
    model = model_of(saved(document, tmp_path))
    assert (areas(model), model.warnings) == ({"": 36}, [])
    assert model.notes == ['its model space has no drawing, so the layout "Layout1" is read']
    add_box(document.layouts.new("Second"), 0, 0, 2)
    assert model_of(saved(document, tmp_path)).warnings == ['its other layouts are left out: "Second"']
    document.layouts.set_active_layout("Empty")
    paper.delete_all_entities()
    assert areas(model_of(saved(document, tmp_path))) == {"": 4}


def test_paper_space_in_r12(tmp_path):
    document, _ = new("R12")
    add_lines(document.paperspace(), corners(0, 0, 6))
    document.paperspace().add_viewport((20, 20), (9, 9), (0, 0), 9)
    assert areas(model_of(saved(document, tmp_path))) == {"": 36}


def test_a_sheet_does_not_stand_in_for_a_model_that_cannot_be_read(tmp_path):
    document, space = new()
    space.add_3dface([(0, 0), (1, 0), (1, 1)])
    add_box(document.paperspace(), 0, 0, 297, 210)
    with pytest.raises(OutlineError, match="nothing to fill: left out: 1 3D surface"):
        model_of(saved(document, tmp_path))


DAMAGED = [
    (lambda data: b"", "the file is empty"),
    (lambda data: b"<svg/>", "it is not a DXF file"),
    (lambda data: b"AC1032\0\0\0", "it is a DWG file"),
    (lambda data: data.decode("cp1252").encode("utf-16"), "UTF-16"),
    (lambda data: data[: data.rindex(b"10.5")], "cut short"),
    (lambda data: data[: data.index(b"  0\nPOLYLINE")], "cut short"),
    (lambda data: data[: data.index(b"  0\nSECTION\n  2\nENTITIES")], "cut short"),
    (lambda data: data.replace(b"10.5", b"10,5"), "near line.*10,5 need a decimal point"),
    (lambda data: data.replace(b"10.5\n", b"", 1), "not valid DXF.* line"),
    (lambda data: data.replace(b"10.5", b"nan", 1), "not numbers"),
    (lambda data: data.replace(b"10.5", b"1e200", 1), "past the limit"),
    (lambda data: data.replace(b"  0\nPOLYLINE", b"  0\nENDSEC\n  0\nPOLYLINE"), "outside"),
]


@pytest.mark.parametrize(("damage", "cause"), DAMAGED)
def test_a_damaged_file_names_the_cause(tmp_path, damage, cause):
    path = saved(plate("R2000"), tmp_path)
    path.write_bytes(damage(path.read_bytes().replace(b"\r", b"")))
    with pytest.raises(OutlineError, match=f'"plan.dxf": .*{cause}'):
        model_of(path)


def test_a_binary_file_that_is_cut_short_says_so(tmp_path):
    stream = io.BytesIO()
    plate("R2010").write(stream, fmt="bin")
    for cut in range(2000, 2012):
        (tmp_path / "plan.dxf").write_bytes(stream.getvalue()[:-cut])
        with pytest.raises(OutlineError, match="cut short"):
            model_of(tmp_path / "plan.dxf")


@pytest.mark.parametrize("fmt", ["asc", "bin"])
@pytest.mark.parametrize(("limit", "what"), [("MAX_TAGS", "group codes"), ("MAX_ENTITIES", "entities")])
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, fmt, limit, what):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(OutlineError, match=f"limit of 10 {what}"):
        model_of(saved(plate("R2010"), tmp_path, fmt=fmt))


def test_blocks_that_expand_too_far_are_refused_before_they_do(tmp_path):
    document, space = new()
    add_box(document.blocks.new("0"), 0, 0, 1)
    for level in range(60):
        block = document.blocks.new(str(level + 1))
        for x in range(2):
            block.add_blockref(str(level), (x, 0))
    top = space.add_blockref("60", (0, 0))
    with pytest.raises(OutlineError, match="limit of 1,000,000 copies of blocks"):
        model_of(saved(document, tmp_path))
    top.dxf.name = "0"
    top.grid((900, 900), (2, 2))
    with pytest.raises(OutlineError, match="limit of 1,000,000 lines and curves"):
        model_of(saved(document, tmp_path))
    document.blocks["0"].add_blockref("2", (0, 0))
    with pytest.raises(OutlineError, match=r'its block "\d" contains itself'):
        model_of(saved(document, tmp_path))


def test_blocks_nest_to_any_depth(tmp_path):
    document, space = new()
    add_box(document.blocks.new("0"), 0, 0, 1)
    for level in range(1100):
        document.blocks.new(str(level + 1)).add_blockref(str(level), (1, 0))
    space.add_blockref("1100", (0, 0))
    assert region_of(model_of(saved(document, tmp_path))).bounds == (1100, 0, 1101, 1)
