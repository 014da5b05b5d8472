"""What the user paints, marks and assigns on a live mesh outlives every rebuild."""

import bpy
import numpy as np
import pytest

from addon import api
from addon.live.layers import corner_normals, read_layers
from addon.live.settings import is_live
from addon.scene.attributes import LAYOUTS, column, read_attribute, write_attribute
from tests.live.scenes import SQUARE, curve, empties, key, reopen
from tests.scenes import add_materials, add_spline, area_by_material, link, positions, select, text_object


def update():
    bpy.context.view_layer.update()


def change(obj, **settings):
    for name, value in settings.items():
        setattr(obj.earclip, name, value)
    update()
    assert is_live(obj) and not obj.earclip.problem


def uvs(obj, index=0):
    return column(obj.data.uv_layers[index].uv, "vector", np.float32, 2)


def materials(obj):
    return [obj.material_slots[face.material_index].name for face in obj.data.polygons]


def weights(obj, name):
    index = obj.vertex_groups[name].index
    return np.array(
        [sum(g.weight for g in vertex.groups if g.group == index) for vertex in obj.data.vertices]
    )


def a_fill(**options):
    return api.fill([curve()], live=True, **options)[0]


def a_combination(**options):
    other = curve()
    other.scale = (0.5, 0.25, 1)
    return api.fill([curve(), other], combine="DIFFERENCE", live=True, **options)[0]


def a_polygon(**options):
    return api.polygon(empties(SQUARE), **options)


def a_chart(**options):
    return api.radar_chart([1, 1, 1, 1], **options)


each_kind = pytest.mark.parametrize("make", [a_fill, a_combination, a_polygon, a_chart])


def do_all_kinds_of_work(obj):
    mesh, random = obj.data, np.random.default_rng(0)
    counts = {"POINT": mesh.vertices, "EDGE": mesh.edges, "FACE": mesh.polygons, "CORNER": mesh.loops}
    known = bpy.types.Attribute.bl_rna.properties["data_type"].enum_items.keys()
    for domain, items in counts.items():
        for kind in sorted(LAYOUTS.keys() & known):
            values = random.integers(0, 2, (len(items), LAYOUTS[kind][2]))
            write_attribute(mesh, f"{kind} on {domain}", kind, domain, values)
    text = mesh.attributes.new("Note", "STRING", "FACE").data[1]
    text.value = b"seen" if isinstance(text.value, bytes) else "seen"
    mesh.attributes.active_color_name = mesh.attributes.default_color_name = "BYTE_COLOR on CORNER"
    obj.vertex_groups.new(name="Pin").add([0, 2], 0.7, "REPLACE")
    obj.vertex_groups["Pin"].add([1], 0, "REPLACE")
    obj.vertex_groups["Pin"].lock_weight = True
    mesh.uv_layers[0].uv[0].vector = (7, 7)
    for edge in mesh.edges[:3]:
        edge.use_seam, edge.use_edge_sharp = not edge.use_seam, not edge.use_edge_sharp
    write_attribute(mesh, "crease_edge", "FLOAT", "EDGE", 0.5 * (np.arange(len(mesh.edges)) == 4))
    add_materials(obj, "Paint", "Patch")
    mesh.polygons[0].material_index, mesh.polygons[0].use_smooth = 1, not mesh.polygons[0].use_smooth
    mesh.update()


def contents(obj):
    return {name: values.tolist() for name, values in read_layers(obj).items() if "NORMAL" not in name}


@each_kind
@pytest.mark.parametrize("bevel", [0, 0.05])
def test_work_is_exact_while_the_topology_stays_and_when_it_comes_back(make, bevel, tmp_path):
    obj = make(thickness=0.5, bevel=bevel)
    do_all_kinds_of_work(obj)
    done, name = contents(obj), obj.name
    change(obj, thickness=0.75)
    assert contents(obj) == done
    change(obj, thickness=0, bevel=0, max_edge=0.3)
    change(obj, offset=-5)
    assert not obj.data.vertices
    reopen(tmp_path)
    obj = bpy.data.objects[name]
    obj.earclip.max_edge = -1
    update()
    assert obj.earclip.problem
    change(obj, offset=0, max_edge=0, thickness=0.5, bevel=bevel)
    assert contents(obj) == done
    assert obj.data.color_attributes.active_color.name == "BYTE_COLOR on CORNER"
    assert obj.vertex_groups["Pin"].lock_weight


@each_kind
def test_a_new_topology_takes_work_from_the_nearest_place(make):
    obj = make(thickness=1)
    mesh, group = obj.data, obj.vertex_groups.new(name="Ramp")
    for vertex in mesh.vertices:
        group.add([vertex.index], (vertex.co.x + 1) / 4 + vertex.co.z / 2, "REPLACE")
    corners = column(mesh.loops, "vertex_index", np.int32)
    write_attribute(mesh, "UVMap", "FLOAT2", "CORNER", 5 + positions(mesh)[corners, :2])
    add_materials(obj, "Paint", "Back")
    for face in mesh.polygons:
        face.material_index = face.normal.z < -0.5
    rim = [all(mesh.vertices[v].co.z == 1 for v in edge.vertices) and edge.use_seam for edge in mesh.edges]
    write_attribute(mesh, "bevel_weight_edge", "FLOAT", "EDGE", np.array(rim))

    def marked_length():
        ends = positions(mesh)[column(mesh.edges, "vertices", np.int32, 2)]
        marked = read_attribute(mesh.attributes["bevel_weight_edge"])
        return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) @ marked

    length = marked_length()
    change(obj, max_edge=0.3, faces="QUADS", thickness=0.25)
    points, corners = positions(mesh), column(mesh.loops, "vertex_index", np.int32)
    assert weights(obj, "Ramp") == pytest.approx((points[:, 0] + 1) / 4 + 2 * points[:, 2], abs=1e-3)
    assert uvs(obj) == pytest.approx(5 + points[corners, :2], abs=1e-3)
    assert materials(obj) == ["Back" if face.normal.z < -0.5 else "Paint" for face in mesh.polygons]
    assert marked_length() == pytest.approx(length) and length > 5


def test_a_new_letter_takes_after_the_faces_that_face_as_its_own():
    source = text_object("AB")
    (sign,) = api.fill([source], live=True, thickness=0.2, bevel=0.01)
    add_materials(sign, "Side", "Front")
    for face in sign.data.polygons:
        face.material_index = face.normal.z > 0.9999
    sign.vertex_groups.new(name="Pin").add(
        [v.index for v in sign.data.vertices if v.co.x < 0.3], 1, "REPLACE"
    )
    source.data.body = "ABC"
    update()
    assert materials(sign) == ["Front" if face.normal.z > 0.9999 else "Side" for face in sign.data.polygons]
    assert weights(sign, "Pin").tolist() == (positions(sign.data)[:, 0] < 0.3).tolist()


@pytest.mark.parametrize("max_edge", [0, 0.5])
def test_work_turns_with_the_parent_of_the_controls(max_edge):
    controls, parent = empties(SQUARE), link("Parent")
    for control in controls:
        control.parent = parent
    obj = api.polygon(controls, max_edge=max_edge)
    group = obj.vertex_groups.new(name="Ramp")
    for vertex in obj.data.vertices:
        group.add([vertex.index], (vertex.co.x + 1) / 2, "REPLACE")
    for angle in (0.3, 2, 4):
        parent.rotation_euler = (angle / 4, 0, angle)
        update()
        along = positions(obj.data) @ np.array(parent.matrix_world)[:3, 0]
        assert weights(obj, "Ramp") == pytest.approx((along + 1) / 2, abs=1e-3)


@pytest.mark.parametrize("bevel", [0, 0.1])
@pytest.mark.parametrize("between", ["reload", "undo", "edit mode", "mirror and apply"])
def test_what_was_not_touched_is_made_anew(between, bevel, tmp_path):
    options = {"bevel": bevel, "keep_lines": True, "crease": True}
    obj = a_fill(thickness=0.5, **options)
    obj.vertex_groups.new(name="Pin").add([0], 1, "REPLACE")
    select(obj)
    if between == "reload":
        reopen(tmp_path)
    elif between == "undo":
        bpy.ops.ed.undo_push()
        write_attribute(obj.data, "UVMap", "FLOAT2", "CORNER", uvs(obj) + 7)
        change(obj, thickness=2)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
    elif between == "edit mode":
        bpy.ops.object.editmode_toggle()
        bpy.ops.object.editmode_toggle()
    else:
        obj.earclip.source.object.scale.x = -2
        update()
        bpy.ops.object.transform_apply()
    obj = bpy.data.objects["Outline_fill"]
    change(obj, thickness=1, offset=0.5, join="ROUND")
    (fresh,) = api.fill([obj.earclip.source.object], thickness=1, offset=0.5, join="ROUND", **options)
    assert weights(obj, "Pin").max() == 1
    obj.vertex_groups.remove(obj.vertex_groups["Pin"])
    assert contents(obj) == contents(fresh)
    assert np.array_equal(corner_normals(obj.data), corner_normals(fresh.data))


def test_a_group_may_be_renamed_or_removed_while_the_mesh_is_empty():
    obj = a_fill()
    for index, name in enumerate(("Pin", "Gone")):
        obj.vertex_groups.new(name=name).add([index], 1, "REPLACE")
    change(obj, offset=-5)
    obj.vertex_groups["Pin"].name = "Hook"
    obj.vertex_groups.remove(obj.vertex_groups["Gone"])
    change(obj, offset=0)
    assert (obj.vertex_groups.keys(), weights(obj, "Hook").tolist()) == (["Hook"], [1, 0, 0, 0])


@each_kind
def test_shape_keys_follow_and_stay_animated(make):
    obj = make()
    obj.shape_key_add(name="Basis")
    lift = obj.shape_key_add(name="Lift")
    for point in lift.data:
        point.co.z += point.co.x
    key(lift, "value", {1: 0, 2: 1})
    obj.vertex_groups.new(name="All").add(range(len(lift.data)), 1, "REPLACE")
    for settings in ({"max_edge": 0.4}, {"offset": -5}, {"offset": -0.1}):
        change(obj, **settings)
    bpy.context.scene.frame_set(2)
    shown = positions(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    assert len(shown) > 12
    assert shown[:, 2] == pytest.approx(shown[:, 0], abs=1e-3)
    assert obj.data.shape_keys.key_blocks.keys() == ["Basis", "Lift"]
    assert (weights(obj, "All") == 1).all()


def test_shape_keys_turn_with_the_outline_and_print_nothing(capfd):
    controls, parent = empties(SQUARE), link("Parent")
    for control in controls:
        control.parent = parent
    obj = api.polygon(controls)
    obj.shape_key_add(name="Basis")
    obj.shape_key_add(name="Lift").data[0].co.z = 1
    parent.rotation_euler.x = np.pi / 2
    update()
    basis, lift = obj.data.shape_keys.key_blocks
    assert (lift.data[0].co - basis.data[0].co)[:] == pytest.approx((0, -1, 0), abs=1e-5)
    assert capfd.readouterr() == ("", "")


def test_work_on_one_layer_leaves_the_others_their_absent_letters():
    source = text_object("ABC")
    (sign,) = api.fill([source], live=True)
    sign.vertex_groups.new(name="Pin").add([v.index for v in sign.data.vertices if v.co.x > 1], 1, "REPLACE")
    painted = weights(sign, "Pin").tolist()
    source.data.body = "A"
    update()
    sign.data.shade_smooth()
    source.data.body = "ABC"
    update()
    assert weights(sign, "Pin").tolist() == painted
    assert all(face.use_smooth for face in sign.data.polygons)


def test_letters_that_stay_keep_their_work_exactly():
    source = text_object("AB")
    (sign,) = api.fill([source], live=True, thickness=0.2, bevel=0.01)
    noise = np.random.default_rng(0).random(len(sign.data.loops), np.float32)
    write_attribute(sign.data, "Noise", "FLOAT", "CORNER", noise)
    source.data.body = "AB."
    update()
    on_letters = positions(sign.data)[column(sign.data.loops, "vertex_index", np.int32), 0] < 1.24
    assert sorted(read_attribute(sign.data.attributes["Noise"])[on_letters]) == sorted(noise)


@pytest.mark.parametrize("align", ["CENTER", "RIGHT"])
def test_paint_stays_on_its_letter_as_typing_shifts_the_text(align):
    source = text_object("AB")
    source.data.align_x = align
    (sign,) = api.fill([source], live=True, thickness=0.2)
    add_materials(sign, "Plain", "First")
    left = positions(sign.data)[:, 0].min()
    for face in sign.data.polygons:
        face.material_index = int(face.center.x < left + 0.7)
    first = area_by_material(sign)["First"]
    for body in ("ABCD", "AB.", "A"):
        source.data.body = body
        update()
        assert area_by_material(sign)["First"] == pytest.approx(first, abs=1e-4)


def test_paint_stays_in_place_when_the_first_of_a_row_of_copies_goes():
    source = curve()
    for x in (3, 6):
        add_spline(source.data, np.add(SQUARE, (x, 0)))
    (obj,) = api.fill([source], live=True)
    obj.vertex_groups.new(name="Pin").add([v.index for v in obj.data.vertices if v.co.x > 4.5], 1, "REPLACE")
    source.data.splines.remove(source.data.splines[0])
    update()
    assert weights(obj, "Pin").tolist() == (positions(obj.data)[:, 0] > 4.5).tolist()


def test_the_walls_of_a_sheet_with_edited_uvs_get_uvs_of_their_own():
    obj = a_fill()
    write_attribute(obj.data, "UVMap", "FLOAT2", "CORNER", uvs(obj) + 5)
    change(obj, thickness=1)
    (fresh,) = api.fill([obj.earclip.source.object], thickness=1)
    normals = corner_normals(obj.data)[:, 2].round()
    assert np.array_equal(uvs(obj)[normals == 0], uvs(fresh)[normals == 0])
    assert uvs(obj)[normals == 1].min() == 5


def test_the_materials_of_faces_outlive_part_materials():
    obj = a_fill(thickness=1)
    add_materials(obj, "Paint", "Back")
    for face in obj.data.polygons:
        face.material_index = face.normal.z < -0.5
    for settings in ({"part_materials": True}, {"max_edge": 0.5}, {"part_materials": False}):
        change(obj, **settings)
        assert area_by_material(obj) == pytest.approx({"Paint": 12, "Back": 4})


def test_the_selection_and_hidden_faces_are_kept_while_the_faces_stay():
    def state():
        groups = (obj.data.vertices, obj.data.edges, obj.data.polygons)
        return [(each.select, each.hide) for group in groups for each in group]

    select(obj := a_fill(thickness=1))
    obj.data.polygons[0].hide = True
    for group in (obj.data.vertices, obj.data.edges, obj.data.polygons):
        group.foreach_set("select", np.arange(len(group)) == 1)
    before = state()
    change(obj, thickness=2)
    assert state() == before
    change(obj, max_edge=0.5)
    assert set(state()) == {(True, False)}


def test_skin_radii_are_kept():
    obj = a_fill()
    obj.modifiers.new("Skin", "SKIN")
    for point in obj.data.skin_vertices[0].data:
        point.radius = (0.5, 0.125)
    change(obj, max_edge=1)
    skin = obj.data.skin_vertices[0].data
    assert len(skin) > 4 and {point.radius[:] for point in skin} == {(0.5, 0.125)}
    assert any(point.use_root for point in skin)


def test_shade_flat_on_a_bevel_shades_flat():
    obj = a_fill(thickness=1, bevel=0.2)
    obj.data.shade_flat()
    change(obj, bevel_segments=6)
    faces = [face.normal for face in obj.data.polygons for _ in face.vertices]
    assert corner_normals(obj.data) == pytest.approx(np.array(faces), abs=1e-3)


@pytest.mark.parametrize("bevel", [0, 0.2])
def test_the_users_normals_are_kept(bevel):
    obj = a_fill(thickness=1, bevel=bevel)
    normals = corner_normals(obj.data) + np.array([0.2, 0.1, 0])
    obj.data.normals_split_custom_set((normals / np.linalg.norm(normals, axis=1)[:, None]).tolist())
    normals = corner_normals(obj.data)
    change(obj, thickness=2)
    assert corner_normals(obj.data) == pytest.approx(normals, abs=0.02)


def test_cleared_normals_stay_cleared():
    select(obj := a_fill(thickness=1, bevel=0.2))
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    for settings in ({"thickness": 2}, {"bevel_segments": 6}):
        change(obj, **settings)
        obj.vertex_groups.new().add([0], 1, "REPLACE")
    normals = corner_normals(obj.data)
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    assert normals == pytest.approx(corner_normals(obj.data), abs=1e-3)


def colored_union():
    sources = [curve(name=name) for name in ("Red", "Green", "Blue")]
    for index, source in enumerate(sources):
        source.location.x, source.scale.y = 3 * index, index + 1
        add_materials(source, source.name)
    return api.fill(sources, combine="UNION", live=True)[0], sources


def test_sources_keep_their_materials_as_they_leave_return_and_change():
    union, (red, green, blue) = colored_union()
    union.data.materials[1] = bpy.data.materials.new("Gold")
    union.earclip.operands.remove(0)
    change(union, offset=0)
    assert area_by_material(union) == {"Red": 4, "Blue": 12}
    union.earclip.operands.add().object = green
    update()
    assert area_by_material(union) == {"Red": 4, "Gold": 8, "Blue": 12}
    blue.data.materials[0] = bpy.data.materials.new("Navy")
    update()
    assert area_by_material(union) == {"Red": 4, "Gold": 8, "Navy": 12}
    red.data.materials.clear()
    change(union, offset=0)
    assert area_by_material(union) == {"": 4, "Gold": 8, "Navy": 12}


def test_moved_slots_keep_their_faces():
    union, _ = colored_union()
    union.data.polygons[0].material_index = 2
    select(union)
    bpy.ops.object.material_slot_move(direction="DOWN")
    before = area_by_material(union)
    change(union, offset=-9)
    bpy.ops.object.material_slot_move(direction="DOWN")
    change(union, offset=0)
    assert area_by_material(union) == before == {"Red": 2, "Green": 8, "Blue": 14}
    assert union.material_slots.keys() == ["Green", "Blue", "Red"]


def test_parts_keep_their_materials_when_unused_slots_go():
    sign = a_fill(thickness=0.5, part_materials=True, bevel_segments=1)
    for slot, name in enumerate(("Front", "Bevel", "Wall", "Back")):
        sign.data.materials[slot] = bpy.data.materials.new(name)
    select(sign)
    bpy.ops.object.material_slot_remove_unused()
    change(sign, thickness=1)
    assert area_by_material(sign) == {"Front": 4, "Wall": 8, "Back": 4}
    assert sign.material_slots.keys() == ["Front", "Wall", "Back"]
    change(sign, bevel=0.5)
    sign.data.materials[3] = bpy.data.materials["Bevel"]
    assert area_by_material(sign) == pytest.approx({"Front": 1, "Bevel": 3 * 2**0.5, "Wall": 4, "Back": 4})


def edit_a_vertex(obj):
    obj.data.vertices[0].co.z = 1
    obj.data.update()


ENDS = {
    "bake": lambda obj: bpy.ops.object.earclip_bake(),
    "delete": lambda obj: bpy.ops.object.delete(),
    "remove": lambda obj: bpy.data.objects.remove(obj),
    "unlink": lambda obj: obj.users_collection[0].objects.unlink(obj),
    "edit": edit_a_vertex,
}


@pytest.mark.parametrize("was_locked", [False, True])
@pytest.mark.parametrize("end", ENDS.values(), ids=ENDS)
def test_lock_interface_goes_back_with_the_last_live_mesh(end, was_locked, tmp_path):
    bpy.context.scene.render.use_lock_interface = was_locked
    names = [a_chart().name, a_fill().name]
    reopen(tmp_path)
    bpy.data.objects[names[1]].hide_viewport = True
    for name, is_locked in zip(names, (True, was_locked), strict=True):
        obj = bpy.data.objects[name]
        obj.hide_viewport = False
        select(obj)
        end(obj)
        update()
        assert bpy.context.scene.render.use_lock_interface == is_locked
