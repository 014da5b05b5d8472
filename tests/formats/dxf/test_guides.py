"""What is no outline: layers that are skipped or do not plot, broken lines, and a sheet's frame."""

import pytest

from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from tests.formats.dxf.plans import add_box, add_lines, area_of, corners, model_of, new, region_of, saved

TO_READ = "to read them, pick their layers with layer"


def with_linetypes(version="R2010"):
    document, space = new(version)
    document.linetypes.add("Achse", [1.0, 0.7, -0.3])
    document.linetypes.add("Thick", [1.0, 1.0])
    document.layers.add("Axes", linetype="Achse")
    return document, space


@pytest.mark.parametrize(
    ("on_line", "on_reference", "is_read"),
    [
        ({"linetype": "ACHSE"}, {}, False),
        ({"linetype": "Thick"}, {}, True),
        ({"layer": "Axes"}, {}, False),
        ({"layer": "Axes", "linetype": "Continuous"}, {}, True),
        ({}, {"layer": "Axes"}, False),
        ({}, {"linetype": "Achse"}, True),
        ({"layer": "Own"}, {"layer": "Axes"}, True),
        ({"linetype": "ByBlock"}, {"linetype": "Achse"}, False),
        ({"linetype": "ByBlock", "layer": "Own"}, {"layer": "Axes"}, False),
        ({"linetype": "ByBlock", "layer": "Axes"}, {}, True),
    ],
)
@pytest.mark.parametrize("version", ["R12", "R2010"])
def test_a_line_is_broken_by_itself_its_layer_or_its_block(tmp_path, version, on_line, on_reference, is_read):
    document, space = with_linetypes(version)
    add_lines(space, corners(0, 0, 10))
    add_lines(document.blocks.new("inner"), corners(1, 1, 2), **on_line)
    document.blocks.new("outer").add_blockref("inner", (0, 0), {"linetype": "ByBlock"})
    space.add_blockref("outer", (0, 0), on_reference)
    assert area_of(saved(document, tmp_path), input_unit="M") == (96 if is_read else 100)


@pytest.mark.parametrize(("name", "area"), [("DASHED2", 100), ("ACAD_ISO04W100", 100), ("Borderline", 96)])
def test_a_standard_linetype_needs_no_pattern(tmp_path, name, area):
    document, space = new()
    add_box(space, 0, 0, 10)
    add_box(space, 1, 1, 2).dxf.unprotected_set("linetype", name)
    assert area_of(saved(document, tmp_path)) == area


def test_broken_lines_get_a_note_and_come_back_with_their_layer(tmp_path):
    document, space = with_linetypes()
    add_box(space, 0, 0, 10)
    add_box(space, 1, 1, 2, layer="Axes")
    add_box(space, 5, 5, 3, linetype="Achse")
    space.add_hatch(dxfattribs={"layer": "Axes"}).paths.add_polyline_path(corners(20, 0, 1))
    model = model_of(path := saved(document, tmp_path))
    assert region_of(model).area == 101
    assert model.notes == [f'centre, hidden and other broken lines are left out on "Axes", "0"; {TO_READ}']
    assert (area_of(path, layer="0"), area_of(path, layer="*")) == (91, 88)


def test_broken_lines_are_the_outline_where_there_is_no_other(tmp_path):
    document, space = with_linetypes()
    add_box(space, 0, 0, 10, layer="Axes")
    add_box(space, -5, -5, 20, layer="Solid")
    model = model_of(saved(document, tmp_path), skip_layer="solid")
    assert (region_of(model).area, model.notes) == (100, [])


@pytest.mark.parametrize(("version", "layer"), [("R2010", "Helpers"), ("R12", "Defpoints")])
def test_a_layer_that_does_not_plot_is_read_only_if_picked(tmp_path, version, layer):
    document, space = new(version)
    document.layers.add("Helpers", plot=False)
    add_lines(space, corners(0, 0, 10))
    add_lines(space, corners(-1, -1, 12), layer=layer)
    model = model_of(path := saved(document, tmp_path), input_unit="M")
    assert region_of(model).area == 100
    assert model.notes == [f'layers that do not plot are left out: "{layer}"; {TO_READ}']
    assert area_of(path, layer=layer) == 144


@pytest.fixture
def named(tmp_path):
    """A square of 1, 2, 4 and so on across on each layer."""
    document, space = new()
    for k, name in enumerate(["x$0$A-WALL", "A-Wall2", "Cut [3mm]", "Cut 3", "Doors, inner"]):
        add_box(space, 20 * k, 0, 2**k, 1).dxf.unprotected_set("layer", name)
    return saved(document, tmp_path)


@pytest.mark.parametrize(
    ("layer", "skip_layer", "area"),
    [
        ("*wall", (), 1),
        ("a-wall?", (), 2),
        ("cut [3MM]", (), 4),
        ("*[*", (), 4),
        (("Doors, inner",), (), 16),
        ("cut 3, doors, inner", (), 24),
        ((), "*WALL*", 28),
        ((), "doors,inner", 15),
        ("cut*", "*]", 8),
    ],
)
def test_layers_are_picked_and_skipped_by_pattern(named, layer, skip_layer, area):
    model = model_of(named, layer=layer, skip_layer=skip_layer)
    assert (region_of(model).area, model.warnings) == (area, [])


def test_a_pattern_that_matches_nothing_or_skips_all_is_told(named):
    (warning,) = model_of(named, skip_layer="frame*").warnings
    assert warning.startswith('it has nothing on the layer "frame*"; the layers in use are "x$0$A-WALL"')
    with pytest.raises(OutlineError, match='nothing to fill: skip_layer leaves out "x'):
        model_of(named, skip_layer="*")


def test_a_skipped_layer_takes_the_blocks_on_it_along(tmp_path):
    document, space = new()
    add_box(space, 0, 0, 1)
    add_box(document.blocks.new("chair"), 5, 5, 1, layer="Wood")
    space.add_blockref("chair", (0, 0), {"layer": "Furniture"})
    assert area_of(saved(document, tmp_path), skip_layer="furn*") == 1


def add_part(space, x=0, hole=True):
    add_lines(space, corners(x + 100, 100, 40, 20), layer="Cut")
    if hole:
        add_box(space, x + 105, 105, 5, layer="Holes")


def of_paper_size(space):
    add_lines(space, corners(0, 0, 297, 210), layer="L1")
    add_part(space, hole=False)


def round_a_part_with_holes(space):
    add_box(space, 0, 0, 400, 400, layer="L1")
    add_box(space, 300, 10, 90, 30, layer="L1")
    add_part(space)


def with_a_title_block(space):
    add_box(space, 0, 0, 400, 400, layer="L1")
    space.add_lwpolyline([(300, 0), (300, 40), (400, 40)], dxfattribs={"layer": "L1"})
    add_part(space, hole=False)


def with_two_borders(space):
    add_box(space, 0, 0, 420, 297, layer="L1")
    add_box(space, 20, 10, 390, 277, layer="L1")
    add_part(space)


def several_from_a_block(space):
    add_lines(space.doc.blocks.new("sheet"), corners(0, 0, 400, 400))
    for x in 0, 500, 1000:
        space.add_blockref("sheet", (x, 0), {"layer": "L1"})
        add_part(space, x)
    add_box(space, -90, 0, 10, layer="Cut")


FRAMES = [of_paper_size, round_a_part_with_holes, with_a_title_block, with_two_borders, several_from_a_block]


@pytest.mark.parametrize("draw", FRAMES)
def test_a_frame_is_named_with_the_setting_that_leaves_it_out(tmp_path, draw):
    document, space = new(units=4)
    draw(space)
    path = saved(document, tmp_path)
    warning = model_of(path).warnings[0]
    assert warning.startswith('what is on "L1" looks like') and warning.endswith("with skip_layer")
    assert model_of(path, skip_layer="L1").warnings == []
    assert model_of(path, Options(stroke=0.001)).warnings == []
    assert not any("frame" in each for each in model_of(path, parts="LAYER").warnings)


def test_a_frame_and_its_title_block_are_known_by_their_layers_names(tmp_path):
    document, space = new(units=4)
    add_box(space, 0, 0, 400, 400, layer="Rahmen")
    add_box(space, 300, 10, 90, 30, layer="Title block")
    add_part(space, hole=False)
    assert '"Rahmen", "Title block" looks like' in model_of(saved(document, tmp_path)).warnings[0]


def test_a_double_wall_is_no_frame(tmp_path):
    document, space = new(units=4)
    add_box(space, 0, 0, 400, 400, layer="Walls")
    add_box(space, 10, 10, 380, 380, layer="Walls")
    add_part(space)
    assert model_of(saved(document, tmp_path)).warnings == []


def test_a_plate_with_holes_and_a_house_with_furniture_are_no_frames(tmp_path):
    document, space = new()
    add_box(space, 0, 0, 100, 60, layer="Outline")
    space.add_circle((5, 5), 2, {"layer": "Outline"})
    space.add_circle((20, 20), 5, {"layer": "L2"})
    add_lines(space, corners(70, 10, 20, 10), layer="L2")
    assert model_of(saved(document, tmp_path)).warnings == []
    space.add_line((50, 0), (50, 60), {"layer": "Outline"})
    space.add_circle((20, 20), 2, {"layer": "L2"})
    assert not any("frame" in each for each in model_of(saved(document, tmp_path)).warnings)


def add_sheet(space, rotation):
    add_lines(space.doc.blocks.new("sheet"), corners(-300, -300, 600, 550))
    space.add_blockref("sheet", (0, 0), {"layer": "L1", "rotation": rotation})


@pytest.mark.parametrize("rotation", [0, 30])
@pytest.mark.parametrize("is_hatch", [False, True])
def test_any_other_rectangle_round_the_rest_gets_a_note(tmp_path, rotation, is_hatch):
    document, space = new(units=4)
    add_sheet(space, rotation)
    if is_hatch:
        space.add_hatch().paths.add_polyline_path(corners(0, 0, 40))
    else:
        add_part(space, hole=False)
    model = model_of(path := saved(document, tmp_path))
    (note,) = model.notes
    assert note.startswith('a rectangle on "L1" surrounds') and note.endswith("with skip_layer")
    assert model.warnings == model_of(path, skip_layer="L1").notes == []


def test_a_hatched_plate_and_a_round_one_get_no_note(tmp_path):
    document, space = new(units=4)
    add_box(space, 0, 0, 297, 210, layer="Outline")
    space.add_hatch().paths.add_polyline_path(corners(0, 0, 297, 210))
    model = model_of(saved(document, tmp_path))
    assert model.warnings == model.notes == []
    document, space = new(units=4)
    space.add_circle((0, 0), 200, {"layer": "Outline"})
    add_part(space, hole=False)
    model = model_of(saved(document, tmp_path))
    assert model.warnings == model.notes == []
