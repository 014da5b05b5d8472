"""Live results that are split into pieces."""

import random

import bpy
import numpy as np
import pytest

from addon.api import fill
from addon.live import bake, carrying, handlers
from addon.live.pieces import spares
from tests.live.scenes import key, reopen, set_up_render
from tests.live.targets import in_front, mug
from tests.pieces import TILT, attribute, box, pieces, set_all, texts, world_points
from tests.scenes import (
    add_materials,
    add_spline,
    area,
    area_by_material,
    curve_object,
    datablocks,
    link,
    select,
    square,
    text_object,
)

OPTIONS = {"thickness": 0.1, "bevel": 0.01}


def update():
    bpy.context.view_layer.update()


def title(body, **options):
    text = text_object(body)
    (result,) = fill([text], live=True, **{"split": "LETTER"} | OPTIONS | options)
    update()
    return text, result


def retype(text, body):
    text.data.body = body
    update()


def assert_as_fresh(result, **options):
    update()
    assert not result.earclip.problem
    (fresh,) = fill([result.earclip.source.object], split=result.earclip.split, **OPTIONS | options)
    assert texts(result) == texts(fresh)
    for piece, other in zip(pieces(result), pieces(fresh), strict=True):
        assert np.array(piece.matrix_world) == pytest.approx(np.array(other.matrix_world), abs=1e-5)
        assert box(piece) == pytest.approx(box(other), abs=1e-5)
        assert area(piece) == pytest.approx(area(other), rel=1e-4)
    bpy.data.batch_remove([fresh, *fresh.children, *(each.data for each in fresh.children)])


@pytest.fixture
def written(monkeypatch):
    """The objects of the pieces whose meshes are replaced."""
    objects, write = [], spares.write
    monkeypatch.setattr(
        spares, "write", lambda recipe, *rest: (objects.append(recipe.obj), write(recipe, *rest))
    )
    return objects


def test_any_retyping_gives_a_fresh_fill_and_leaves_nothing_behind():
    text, result = title("lit")
    set_all(text, **TILT).data.align_x = "CENTER"
    chance = random.Random(1)
    for body in [
        "",
        "it",
        *("".join(chance.choices("litT \n", k=chance.randrange(8))) + "l" for _ in range(8)),
    ]:
        retype(text, body)
        if body:
            assert_as_fresh(result)
        assert len(bpy.data.meshes) == len(result.children) == len("".join(body.split()))


@pytest.mark.parametrize(
    ("body", "origins"),
    [
        ("TIxTLE", [0, 1, None, 2, 3, 4]),
        ("TILE", [0, 1, 3, 4]),
        ("A TITLE", [None, 0, 1, 2, 3, 4]),
        ("xTIyLEz", [None, 0, 1, 2, 3, 4, None]),
        ("LEVEL", [0, 1, 2, 3, 4]),
        ("no", [0, 1]),
        ("TILTE", [0, 1, 3, 2, 4]),
        ("ELITT", [4, 3, 1, 0, 2]),
        ("ITLEsT", [1, 2, 3, 4, None, 0]),
    ],
)
def test_a_letter_keeps_its_object(body, origins):
    text, result = title("TITLE")
    before = [piece.session_uid for piece in pieces(result)]
    retype(text, body)
    assert [
        before.index(uid) if (uid := each.session_uid) in before else None for each in pieces(result)
    ] == origins


@pytest.mark.parametrize(
    ("body", "origins"),
    [("it lit", [1, 0]), ("I lit", [None, 0]), ("I lite it", [None, 0, 1]), ("its", [1]), ("TL LT", [0, 1])],
)
def test_a_word_keeps_its_object(body, origins):
    text, result = title("lit it", split="WORD")
    for number, piece in enumerate(pieces(result)):
        piece["was"] = number
    retype(text, body)
    assert [piece.get("was") for piece in pieces(result)] == origins


def test_a_letter_that_is_cut_and_pasted_elsewhere_keeps_its_object():
    text, result = title("ILT")
    first = set_all(pieces(result)[0], color=(1, 0, 0, 1))
    retype(text, "LT")
    retype(text, "LTI")
    assert pieces(result)[2] == first
    assert_as_fresh(result)


def test_an_animated_letter_moves_along_with_its_keys_modifiers_and_materials():
    text, result = title("AB")
    letter = pieces(result)[1]
    rest = letter.location.copy()
    key(letter, "location", {11: (rest.x, 0, 2), 1: rest})
    bpy.context.scene.frame_set(1)
    letter.modifiers.new("Mine", "TRIANGULATE")
    add_materials(letter, "Red")
    retype(text, "AWB")
    assert_as_fresh(result)
    x = letter.matrix_world.translation.x
    bpy.context.scene.frame_set(11)
    assert x > rest.x + 0.5
    assert letter.matrix_world.translation[:] == pytest.approx((x, 0, 2))
    retype(text, "AWC")
    assert pieces(result)[2] == letter
    assert (letter.modifiers[0].name, letter.active_material.name) == ("Mine", "Red")
    assert not pieces(result)[1].data.materials


def test_only_the_pieces_that_a_change_touches_are_rebuilt(written, batches):
    text, result = title("Regal")
    assert (written, batches) == ([], [])
    text.data.align_x = "RIGHT"
    retype(text, "Re gxal")
    assert (written, batches) == ([pieces(result)[3]], [1])
    result.earclip.thickness = 0.25
    assert_as_fresh(result, thickness=0.25)


@pytest.mark.parametrize("as_objects", [True, False])
def test_a_repeated_letter_is_filled_once(as_objects, batches):
    _, result = title("illi\nli", as_objects=as_objects)
    batches.clear()
    result.earclip.bevel = 0.005
    update()
    assert batches == [2]


CHANGES = {
    "keys": lambda piece: piece.keyframe_insert("scale"),
    "moved": lambda piece: set_all(piece, delta_location=(0, 0, 1)),
    "modifier": lambda piece: piece.modifiers.new("Mine", "ARRAY"),
    "material": lambda piece: add_materials(piece, "Red"),
    "name": lambda piece: set_all(piece, name="Mine"),
    "colour": lambda piece: set_all(piece, color=(1, 0, 0, 1)),
    "property": lambda piece: piece.id_properties_ensure().update({"mine": 1}),
    "child": lambda piece: set_all(link("Lamp"), parent=piece),
    "target": lambda piece: set_all(link("Camera").constraints.new("TRACK_TO"), target=piece),
    "collection": lambda piece: bpy.data.collections.new("Mine").objects.link(piece),
    "weights": lambda piece: piece.vertex_groups.new().add([0], 1, "ADD"),
    "rotation mode": lambda piece: set_all(piece, rotation_mode="ZYX"),
    "line art": lambda piece: set_all(piece.lineart, usage="EXCLUDE"),
    "force field": lambda piece: (select(piece), bpy.ops.object.forcefield_toggle()),
    "mesh name": lambda piece: set_all(piece.data, name="Mine"),
    "texture space": lambda piece: set_all(piece.data, use_auto_texspace=False),
    "UV map": lambda piece: piece.data.uv_layers.new(),
    "vertex group": lambda piece: piece.vertex_groups.new(),
    "our modifier": lambda piece: set_all(piece.modifiers[0], strength=0.1),
    "scene property": lambda piece: bpy.context.scene.id_properties_ensure().update({"mine": piece}),
    "shape": lambda piece: set_all(piece.data.vertices[0], co=(0, 0, 1)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_piece_is_never_deleted_and_comes_back_in_its_position(change):
    text, result = title("ILT")
    last = pieces(result)[2]
    CHANGES[change](last)
    result.earclip.thickness = 0.25
    for body in ("ILT", "IL", "I", ""):
        retype(text, body)
    assert (result.children, pieces(result)) == ((last,), [])
    for body in ("E", "EF"):
        retype(text, body)
        assert last not in pieces(result)
    retype(text, "EFT")
    assert len(pieces(result)) == len(result.children) == 3
    assert last in pieces(result)


@pytest.mark.parametrize(
    "options",
    [{"faces": "ALL_QUADS"}, {"part_materials": True}, {"uv": "NONE"}, {"base": 0.1}, {"inflate": 1}],
)
def test_a_piece_that_was_only_looked_at_is_deleted(options):
    text, result = title("IL", **options)
    retype(text, "ILT")
    for piece in pieces(result):
        select(piece)
        assert piece.cycles.use_motion_blur
    retype(text, "")
    assert not result.children


def test_a_mesh_keeps_the_name_that_the_user_gave_it():
    text, result = title("I")
    (piece,) = pieces(result)
    piece.data.name = "Mine"
    retype(text, "LI")
    assert (piece.name, piece.data.name) == ("Text_fill 02 I", "Mine")


def test_a_piece_with_an_edited_shape_keeps_it_and_stands_for_no_other_letter():
    text, result = title("IL")
    edited = pieces(result)[1]
    edited.data.vertices[0].co.z = 1
    result.earclip.thickness = 0.25
    retype(text, "TIL")
    assert pieces(result)[2] == edited
    assert edited.name in result.earclip.notes.warning
    retype(text, "TIE")
    assert texts(result) == [*"TIE"]
    assert edited.hide_render
    assert edited.data.vertices[0].co.z == 1


def test_it_waits_for_a_piece_in_edit_mode():
    text, result = title("IL")
    select(pieces(result)[0])
    bpy.ops.object.mode_set(mode="EDIT")
    retype(text, "TL")
    assert "Object Mode" in result.earclip.problem
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_as_fresh(result)


def test_it_follows_typing_in_edit_mode():
    text, result = title("I")
    select(text)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.font.text_insert(text="t is")
    assert texts(result) == [*"Itis"]


def test_a_deleted_piece_is_back_after_the_next_change():
    text, result = title("IL")
    select(pieces(result)[0])
    bpy.ops.object.delete()
    retype(text, "ILE")
    assert_as_fresh(result)
    assert len(result.children) == 3


def test_a_new_letter_gets_the_material_that_all_the_others_have():
    text, result = title("IL")
    gold = bpy.data.materials.new("Gold")
    for piece in pieces(result):
        piece.data.materials.append(gold)
    retype(text, "ILE")
    assert [piece.active_material for piece in pieces(result)] == [gold] * 3
    retype(text, "IL")
    assert len(result.children) == 2


def test_the_pieces_follow_the_texts_material():
    text, result = title("IL")
    add_materials(text, "Gold")
    assert [piece.active_material.name for piece in pieces(result)] == ["Gold"] * 2


def test_an_empty_can_be_split_in_any_other_way_and_back():
    _, result = title("IL T")
    letter = pieces(result)[1]
    letter.keyframe_insert("scale")
    result.earclip.split = "WORD"
    assert_as_fresh(result)
    result.earclip.as_objects = False
    assert attribute(*pieces(result), "piece").max() == 1
    result.earclip.split = "NONE"
    (whole,) = pieces(result)
    assert "piece" not in whole.data.attributes
    set_all(result.earclip, split="LETTER", as_objects=True)
    assert_as_fresh(result)
    assert pieces(result)[1] == letter
    assert len(result.children) == 3


def test_a_mesh_becomes_the_parent_of_its_pieces_and_a_mesh_again():
    text, result = title("IL", split="NONE")
    add_materials(result, "Gold")
    faces, result.earclip.split = len(result.data.polygons), "LETTER"
    assert_as_fresh(result)
    assert not result.data.polygons
    assert [piece.active_material.name for piece in pieces(result)] == ["Gold"] * 2
    result.data.materials[0] = bpy.data.materials.new("Silver")
    assert [piece.active_material.name for piece in pieces(result)] == ["Silver"] * 2
    result.earclip.as_objects = False
    update()
    assert (len(result.data.polygons), result.children) == (faces, ())
    retype(text, "ILT")
    assert attribute(result, "piece").max() == 2
    assert len(np.unique(attribute(result, "pivot"), axis=0)) == 3


def test_an_option_that_cannot_go_with_it_leaves_the_pieces():
    _, result = title("IL")
    result.earclip.combine = "STACK"
    assert texts(result) == ["I", "L"]
    assert "one solid" in result.earclip.problem


def test_islands_keep_their_objects_when_their_order_changes():
    source = curve_object(square(1), square(1, 2), square(1, 4))
    (result,) = fill([source], split="ISLAND", live=True)
    first, second, third = pieces(result)
    for point in source.data.splines[0].points:
        point.co.x += 6
    assert pieces(result) == [second, third, first]
    add_spline(source.data, square(1, -2))
    assert pieces(result)[1:] == [second, third, first]


def test_letters_slide_round_a_target():
    text, target = text_object("IL"), mug()
    in_front(text)
    (result,) = fill([text], split="LETTER", live=True, onto=target, **OPTIONS)
    update()
    retype(text, "ITL")
    assert_as_fresh(result, onto=target)
    in_front(text, 0.7)
    assert_as_fresh(result, onto=target)


@pytest.mark.parametrize("carries", [False, True])
@pytest.mark.parametrize("first", ["EMBOSS", "ENGRAVE"])
def test_letters_can_be_engraved_and_raised_again(first, carries):
    text, target = in_front(text_object("IL")), set_all(mug(), rotation_euler=(0, 0, 1), scale=(1, 1, 2))
    add_materials(text, "Ink")
    add_materials(target, "Clay")
    options = {"onto": target, "thickness": 0.1, "bevel": 0.0, "part_materials": True}
    (result,) = fill([text], split="LETTER", live=True, relief=first, **options)
    update()
    if carries:
        carrying.carry(result)
    result.earclip.relief = "EMBOSS"
    letter = pieces(result)[1]
    letter["mine"] = 1
    result.earclip.relief = "ENGRAVE"
    retype(text, "TIL")
    assert not result.earclip.problem
    (engraved,) = pieces(result) or [result]
    (fresh,) = fill([text], split="LETTER", relief="ENGRAVE", **options)
    assert world_points(engraved) == pytest.approx(world_points(fresh), abs=1e-5)
    assert attribute(engraved, "piece").tolist() == attribute(fresh, "piece").tolist()
    assert area_by_material(engraved) == pytest.approx(area_by_material(fresh))
    bpy.data.objects.remove(fresh)
    result.earclip.relief = "EMBOSS"
    assert_as_fresh(result, **options)
    assert pieces(result)[2] == letter
    assert {name for piece in pieces(result) for name in area_by_material(piece)} == {"Ink"}


@pytest.mark.parametrize("with_pieces", [False, True])
@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_has_pieces_of_its_own(with_pieces, linked):
    _, result = title("IL")
    before = pieces(result)
    before[1].keyframe_insert("scale")
    select(*before * with_pieces, result)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    update()
    copy.earclip.thickness = 0.25
    assert_as_fresh(copy, thickness=0.25)
    assert_as_fresh(result)
    assert pieces(result) == before
    assert pieces(copy)[1].animation_data.action


def test_apply_transform_on_a_result_that_carries_its_text_moves_nothing():
    text, result = title("IL")
    carrying.carry(result)
    pieces(result)[1].keyframe_insert("location")
    set_all(result, location=(1, 2, 3), scale=(2, 2, 2))
    before = box(*pieces(result))
    select(result)
    bpy.ops.object.transform_apply()
    assert box(*pieces(result)) == pytest.approx(before, abs=1e-5)
    retype(text, "TIL")
    bpy.context.scene.frame_set(2)
    assert_as_fresh(result)


def test_it_goes_on_after_a_reload(tmp_path, written):
    text, result = title("ILT")
    pieces(result)[2]["mine"] = 1
    retype(text, "IL")
    reopen(tmp_path)
    written.clear()
    retype(bpy.data.objects["Text"], "ILE")
    result = bpy.data.objects["Text_fill"]
    assert written == [pieces(result)[2]]
    assert written[0]["mine"] == 1
    assert_as_fresh(result)


def test_an_appended_title_can_be_retyped(tmp_path):
    _, result = title("ILT")
    pieces(result)[0]["mine"] = 1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Text_fill")
    result = bpy.data.objects["Text_fill"]
    retype(result.earclip.source.object, "I")
    assert [child.get("mine") for child in result.children] == [1]
    assert_as_fresh(result)


@pytest.mark.parametrize("retyped", ["EI", "A TILT", "TIL"])
def test_undo_and_redo_bring_the_pieces_back(retyped, monkeypatch):
    text, _ = title("ILT")
    for _ in range(4):  # until two steps are alike, so that Blender reads neither again
        bpy.ops.ed.undo_push()
    with monkeypatch.context() as patch:  # in a window, the step is stored before the handlers run
        patch.setattr(handlers, "_busy", True)
        text.data.body = retyped
        bpy.ops.ed.undo_push()
    retype(text, retyped)
    for step, body in ((bpy.ops.ed.undo, "ILT"), (bpy.ops.ed.redo, retyped), (bpy.ops.ed.undo, "ILT")):
        step()
        result = bpy.data.objects["Text_fill"]
        assert texts(result) == [*body.replace(" ", "")]
        assert_as_fresh(result)
        assert len(bpy.data.meshes) == len(texts(result))
        assert bpy.context.preferences.edit.use_global_undo


def test_global_undo_comes_back_on_after_a_script_has_cleared_the_handlers():
    text, _ = title("I")
    preferences = bpy.context.preferences
    bpy.ops.ed.undo_push()
    retype(text, "IL")
    bpy.ops.ed.undo_push()
    bpy.app.handlers.undo_post.remove(handlers._after_undo)
    preferences.is_dirty = False
    bpy.ops.ed.undo()
    assert (preferences.edit.use_global_undo, preferences.is_dirty) == (True, False)
    assert texts(bpy.data.objects["Text_fill"]) == ["I"]


def test_the_panel_stays_when_the_active_letter_is_deleted():
    text, result = title("IL")
    select(pieces(result)[1])
    retype(text, "I")
    assert bpy.context.object == result


def test_baking_leaves_ordinary_objects():
    text, result = title("IL")
    bake([result], bpy.context.evaluated_depsgraph_get())
    before = datablocks()
    retype(text, "T")
    assert datablocks() == before
    for piece in pieces(result):
        assert not (
            piece.modifiers or piece.is_property_set("earclip") or piece.data.is_property_set("earclip")
        )


def test_a_render_shows_the_islands_of_each_frame(tmp_path):
    source = curve_object(square(0.5, -0.5), square(0.5, 0.5))
    bridge = curve_object(square(0.6))
    key(bridge, "location", {1: (0, 0, 0), 2: (0, 9, 0), 3: (0, 0, 0)})
    fill([source, bridge], combine="UNION", split="ISLAND", live=True, hide_source=True)
    set_up_render(tmp_path)
    seen = []

    def note(_scene, depsgraph):
        if depsgraph.mode == "RENDER":
            depsgraph.update()
            seen.append(
                sorted(round(area(obj), 2) for obj in depsgraph.objects if obj.type == "MESH" and area(obj))
            )

    bpy.context.scene.frame_end = 3
    bpy.app.handlers.frame_change_post.append(note)
    try:
        bpy.ops.render.render(animation=True)
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert seen == [[0.81], [0.25, 0.25, 0.36], [0.81]]


def test_alembic_gets_letters_that_their_text_moves(tmp_path):
    text, result = title("IL")
    key(text.data, "space_character", {3: 3, 1: 1})
    places = []
    for frame in (3, 1):
        bpy.context.scene.frame_set(frame)
        places.append(pieces(result)[1].matrix_world.translation.x)
    assert places[0] > places[1] + 0.3
    bpy.ops.wm.alembic_export(filepath=str(tmp_path / "a.abc"), start=1, end=3, as_background_job=False)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.alembic_import(filepath=str(tmp_path / "a.abc"), as_background_job=False)
    for frame, place in zip((3, 1), places, strict=True):
        bpy.context.scene.frame_set(frame)
        assert bpy.data.objects["Text_fill_02_L"].matrix_world.translation.x == pytest.approx(place)
