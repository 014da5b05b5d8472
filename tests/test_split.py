"""`split`: a solid of its own for each letter, word, line or island."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from addon.api import OutlineError, fill
from addon.pieces import splitting
from tests.live.targets import distance
from tests.pieces import TILT, attribute, box, bundled_font, pieces, set_all, texts, world_points
from tests.scenes import (
    add_materials,
    area,
    area_by_material,
    curve_object,
    datablocks,
    positions,
    select,
    solid_volume,
    square,
    text_object,
)
from tests.targets import ball, facing, tube


def split(source, by="LETTER", **options):
    (result,) = fill([source], split=by, **{"thickness": 0.1} | options)
    return result


def origins(result):
    return np.array([piece.location for piece in pieces(result)])


@pytest.mark.parametrize(
    ("by", "names"),
    [
        ("LETTER", [*"Hi,jö2x!"]),
        ("WORD", ["Hi,", "jö", "2x!"]),
        ("LINE", ["Hi, jö", "2x!"]),
        ("ISLAND", [*"Hii,jjööö2x!!"]),
    ],
)
def test_the_pieces_are_closed_solids_that_add_up_to_the_whole(by, names):
    text = set_all(text_object(" Hi,  jö\n\n2x! "), **TILT)
    (whole,), result = fill([text], thickness=0.1, bevel=0.01), split(text, by, bevel=0.01)
    assert result.type == "EMPTY"
    assert texts(result) == names
    assert sum(map(solid_volume, pieces(result))) == pytest.approx(solid_volume(whole), rel=1e-4)
    assert box(*pieces(result)) == pytest.approx(box(whole), abs=1e-4)


@pytest.mark.parametrize(
    "layout", [{}, {"shear": 0.4}, {"offset": 0.01}, {"extrude": 0.2, "bevel_depth": 0.02}]
)
def test_an_origin_is_on_the_baseline_under_the_middle(layout):
    text = text_object("g'T\n_y")
    set_all(text.data, size=2, space_line=1.5, offset_y=0.25, **layout)
    result = split(text)
    assert origins(result)[:, 1:] == pytest.approx(np.array([(0.25, 0)] * 3 + [(-2.75, 0)] * 2), abs=1e-5)
    for piece in pieces(result):
        across = positions(piece.data)[:, 0]
        assert across.min() == pytest.approx(-across.max(), abs=1e-5)


def test_a_line_that_wraps_in_its_box_is_two_lines():
    text = text_object("one two three")
    text.data.text_boxes[0].width = 3.5
    assert texts(split(text, "LINE")) == ["one two", "three"]


def test_names_sort_in_reading_order_past_nine_and_ninety_nine():
    body = "abcdefghijk" * 10
    assert texts(split(text_object(body), thickness=0)) == [*body]


def test_a_letter_keeps_its_combining_marks_and_a_ligature_is_one_letter():
    text = text_object("e\u0301a\u0323\u0308 \ufb01n")
    text.data.font = bundled_font("Inter")
    assert texts(split(text)) == ["e\u0301", "a\u0323\u0308", "\ufb01", "n"]


def test_the_letters_of_a_joined_script_come_apart():
    text = text_object("mmm")
    text.data.space_character = 0.6
    assert len(pieces(split(text, "ISLAND"))) == 1
    volumes = [solid_volume(piece) for piece in pieces(split(text))]
    assert volumes == pytest.approx([solid_volume(fill([text_object("m")], thickness=0.1)[0])] * 3, rel=1e-4)


@pytest.mark.parametrize("uv", ["FIT", "WORLD"])
def test_a_repeated_letter_keeps_its_own_size_material_and_uvs(uv):
    text = text_object("LLLl")
    add_materials(text, "Red", "Blue")
    text.data.body_format[1].material_index = 1
    text.data.body_format[3].use_small_caps = True
    (whole,), result = fill([text]), split(text, thickness=0, uv=uv)
    assert distance(world_points(*pieces(result)), world_points(whole)) < 1e-6
    assert [[*area_by_material(piece)] for piece in pieces(result)] == [["Red"], ["Blue"], ["Red"], ["Red"]]
    lefts = [min(each.uv.x for each in piece.data.uv_layers[0].data) for piece in pieces(result)]
    assert (lefts[2] > lefts[0] + 0.1) == (uv == "WORLD")


def test_letters_keep_their_materials_and_their_underlines():
    text = text_object("a b")
    add_materials(text, "Red", "Blue")
    text.data.body_format[2].material_index = 1
    for style in text.data.body_format:
        style.use_underline = True
    (whole,), result = fill([text]), split(text, thickness=0)
    assert [[*area_by_material(piece)] for piece in pieces(result)] == [["Red"], ["Blue"]]
    assert box(*pieces(result)) == pytest.approx(box(whole), abs=1e-6)


@pytest.mark.parametrize("body", ["Round, we go", "_"])
def test_letters_on_a_curve_stand_on_it(body):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    text = text_object(body)
    text.data.follow_curve = bpy.context.object
    result = split(text)
    assert texts(result) == [*body.replace(" ", "")]
    assert np.linalg.norm(origins(result), axis=1) == pytest.approx(
        2, abs=0.04
    )  # Blender sets them on chords
    for piece in pieces(result):
        assert piece.matrix_basis.col[1].xyz.dot(piece.location.normalized()) > 0.99


@pytest.mark.parametrize("fill_mode", ["BOTH", "NONE"])
@pytest.mark.parametrize(("kind", "copies"), [("SIMPLE_DEFORM", 1), ("ARRAY", 2), ("SOLIDIFY", 1)])
def test_letters_are_followed_through_modifiers(kind, copies, fill_mode):
    text = text_object("Bié")
    text.data.fill_mode = fill_mode
    modifier = text.modifiers.new("Modifier", kind)
    if kind == "SIMPLE_DEFORM":
        set_all(modifier, deform_method="BEND", deform_axis="Z", angle=1.5)
    (whole,), result = fill([text], thickness=0.1), split(text)
    assert texts(result) == [*"Bié"] * copies
    assert box(*pieces(result)) == pytest.approx(box(whole), abs=1e-5)
    for piece in pieces(result):
        assert positions(piece.data)[:, 1].min() == pytest.approx(0, abs=0.04)


def test_a_modifier_that_adds_points_leaves_only_islands_to_split_into():
    text = text_object("IL")
    text.modifiers.new("Smooth", "SUBSURF")
    with pytest.raises(OutlineError, match="cannot be told apart") as caught:
        split(text)
    assert caught.value.name == "Text"
    assert len(pieces(split(text, "ISLAND"))) == 2


@pytest.mark.parametrize(
    ("font", "letters"),
    [
        ("NotoSansThai", ["น้ำ", "ที่"]),
        ("NotoSansDevanagari", ["कि", "ता", "ब"]),
        ("NotoSansArabic", ["ﻢ", "ﻼ", "ﺳَ"]),
    ],
)
def test_the_signs_of_other_scripts_stay_with_their_letters(font, letters):
    text = text_object("".join(letters))
    text.data.font = bundled_font(font)
    assert texts(split(text, thickness=0)) == letters


def test_islands_come_in_rows_and_keep_their_holes():
    rings = [square(1, 4, -4), square(2, 4, 0), square(2), square(1), square(0.5)]
    result = split(curve_object(*rings), "ISLAND", thickness=0)
    assert sorted(map(area, pieces(result)[:2])) == pytest.approx([0.25, 3])
    assert origins(result)[2:] == pytest.approx(np.array([(4, -1, 0), (4, -4.5, 0)]))


def test_islands_on_a_tilted_plane_face_as_the_whole_does():
    turn = np.array([(1, 0, 0), (0, 0.6, 0.8), (0, -0.8, 0.6)])
    source = curve_object(square() @ turn, square(1, 3)[::-1] @ turn)
    (whole,), result = fill([source], thickness=0.5), split(source, "ISLAND", thickness=0.5)
    assert box(*pieces(result)) == pytest.approx(box(whole), abs=1e-5)
    assert [np.ptp(positions(piece.data)[:, 2]) for piece in pieces(result)] == pytest.approx([0.5, 0.5])


def test_a_difference_falls_into_islands():
    bar, cutter = curve_object(square() * (3, 0.5, 1)), curve_object(square())
    (result,) = fill([bar, cutter], combine="DIFFERENCE", split="ISLAND")
    assert [area(piece) for piece in pieces(result)] == pytest.approx([2, 2])


def test_each_piece_gets_a_base_of_its_own():
    result = split(text_object("i i"), base=0.05, base_margin=0.05, base_shape="RECTANGLE")
    assert [np.ptp(positions(piece.data)[:, 2]) for piece in pieces(result)] == pytest.approx([0.15] * 2)
    assert all(solid_volume(piece) > 0 for piece in pieces(result))


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND", "PROJECT"])
def test_on_a_surface_each_piece_stands_on_it(wrap):
    target, text = tube(), text_object("Wrap")
    text.data.align_x = "CENTER"
    facing(text)
    (whole,), result = (
        fill([text], thickness=0.1, onto=target, wrap=wrap),
        split(text, onto=target, wrap=wrap),
    )
    assert box(*pieces(result)) == pytest.approx(box(whole), abs=2e-3)
    for piece in pieces(result):
        place = piece.matrix_world
        assert place.translation.xy.length == pytest.approx(2, abs=0.011)
        assert place.translation.z == pytest.approx(0, abs=1e-4)
        assert place.col[2].xyz.dot(place.translation.normalized()) > 0.99
        assert place.col[1].z > 0.99
        assert solid_volume(piece) > 0


@pytest.mark.parametrize("wrap", ["UNFOLD", "AROUND", "PROJECT"])
def test_on_a_ball_each_piece_lies_where_it_does_in_the_whole(wrap):
    target, text = ball(), text_object("Hi T\nIL")
    facing(text)
    options = {"onto": target, "wrap": wrap, "offset": 0.01, "thickness": 0.1}
    (whole,), result = fill([text], **options), split(text, **options)
    assert distance(world_points(whole), world_points(*pieces(result))) < 1e-4


def test_letters_that_miss_the_target_are_named():
    text = text_object("In       x")
    facing(text)
    with pytest.warns(UserWarning, match='miss "Target" are left out: "x"'):
        assert texts(split(text, onto=tube(), wrap="PROJECT")) == ["I", "n"]


@pytest.mark.parametrize(
    "options", [{}, {"bevel": 0.01}, {"inflate": 1}, {"faces": "ALL_QUADS"}, {"base": 0.1}]
)
def test_one_mesh_has_the_number_and_the_origin_of_each_piece(options):
    text = set_all(text_object("i o\ni"), **TILT)
    apart, joined = split(text, **options), split(text, as_objects=False, **options)
    assert [(joined.data.attributes[name].domain) for name in ("piece", "pivot")] == ["FACE", "POINT"]
    numbers, pivots = attribute(joined, "piece"), attribute(joined, "pivot")
    assert np.bincount(numbers).tolist() == [len(piece.data.polygons) for piece in pieces(apart)]
    firsts = [face.vertices[0] for face in joined.data.polygons]
    assert pivots[firsts] == pytest.approx(origins(apart)[numbers])
    assert world_points(joined) == pytest.approx(world_points(*pieces(apart)), abs=1e-5)
    assert solid_volume(joined) > 0


@pytest.mark.parametrize("options", [{"merge": True}, {"relief": "ENGRAVE"}, {"relief": "INLAY"}])
def test_pieces_that_are_merged_with_their_target_are_numbered_in_one_mesh(options):
    target = set_all(tube(), scale=(1, 1, -2), rotation_euler=(0, 0, 1))
    sources = [facing(text_object("iL")), facing(text_object("To"), turn=90)]
    apart = [piece for each in sources for piece in pieces(split(each, onto=target))]
    (whole,), (result,) = (
        fill(sources, onto=target, thickness=0.1, split=by, **options) for by in ("NONE", "LETTER")
    )
    assert world_points(result) == pytest.approx(world_points(whole))
    numbers, points = attribute(result, "piece"), world_points(result)
    assert np.unique(numbers).tolist() == [-1, 0, 1, 2, 3]
    pivots = np.array([result.matrix_world @ Vector(each) for each in attribute(result, "pivot")])
    is_targets = np.ones(len(points), bool)
    for number, piece in enumerate(apart):
        own = [k for face in result.data.polygons if numbers[face.index] == number for k in face.vertices]
        assert np.abs(pivots[own] - piece.matrix_world.translation).max() < 1e-4
        assert distance(points[own], world_points(piece)) < 0.11
        is_targets[own] = False
    assert pivots[is_targets] == pytest.approx(points[is_targets], abs=1e-5)


def test_the_islands_of_a_difference_are_numbered_in_an_engraving():
    bar, cutter = facing(curve_object(square() * (3, 0.5, 1))), facing(curve_object(square()))
    options = {"onto": tube(), "relief": "ENGRAVE", "thickness": 0.1}
    (result,) = fill([bar, cutter], combine="DIFFERENCE", split="ISLAND", **options)
    assert np.unique(attribute(result, "piece")).tolist() == [-1, 0, 1]


def test_a_batch_has_a_result_or_none_for_each_source():
    sources = [text_object("ab"), curve_object(square()), text_object(" "), text_object("c")]
    with pytest.warns(UserWarning, match="skipped"):
        results = fill(sources, split="LETTER", skip_errors=True)
    assert [result and texts(result) for result in results] == [["a", "b"], None, None, ["c"]]


def test_the_operator_splits():
    select(text_object("ab c"))
    assert bpy.ops.object.earclip_fill(split="WORD", thickness=0.1) == {"FINISHED"}
    assert texts(bpy.context.object) == ["ab", "c"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"split": "LETTERS"}, "LETTER"),
        ({"as_objects": "no"}, "as_objects"),
        ({"combine": "STACK"}, "a stack is one solid"),
        ({"combine": "UNION"}, "into islands"),
    ],
)
def test_what_cannot_be_split_is_refused(arguments, message):
    sources = [text_object("a"), text_object("b")]
    before = datablocks()
    with pytest.raises(ValueError, match=message):
        fill(sources, **{"split": "LETTER", "thickness": 0.1} | arguments)
    assert datablocks() == before


def test_too_many_objects_are_refused(monkeypatch):
    monkeypatch.setattr(splitting, "MOST_OBJECTS", 2)
    with pytest.raises(OutlineError, match="3 pieces, and the limit is 2"):
        split(text_object("abc"))
    assert attribute(split(text_object("abc"), as_objects=False), "piece").max() == 2
