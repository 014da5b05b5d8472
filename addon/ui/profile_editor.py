"""Blender's profile widget in Earclip's panels, as an editor of the text in `bevel_points`.

The text is what is saved, copied and kept in presets. An add-on cannot have a property of the widget's type,
so each owner borrows the bevel profile of a curve that nothing uses, and that no file stores. A live mesh's
curve is undone along with its text. An operator's lies outside the file, since a redo begins with an undo.
A panel may not change data as it draws, so it leaves that to a timer.
"""

from __future__ import annotations

from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent

from ..core.model.profile_points import points_of, text_of
from ..scene.profile_widget import read_points, show_points

_NAME = ".Earclip Profile"  # the dot hides it in menus
_MOST_OPERATORS = 8  # that keep their widget; a dialog and a redo panel are all that show at once

_open_data = ExitStack()
_operator_notes: dict[str, dict[str, str]] = {}  # by the name of the curve, the oldest first


class _Editor(NamedTuple):
    """Holds a curve, and notes of the owner's "text" and of what was "drawn" when the two last agreed."""

    curve: Any
    notes: Any

    def shows(self, text: str) -> bool:
        return bool(self.notes.get("text") == text)

    def edit(self) -> str:
        """Returns the points as text if the user has changed the drawing, or else ""."""
        drawn = text_of(read_points(self.curve.bevel_profile))
        return "" if drawn == self.notes["drawn"] else drawn

    def load(self, text: str) -> None:
        self.curve.bevel_mode = "PROFILE"
        show_points(self.curve.bevel_profile, points_of(text))
        self.notes["text"], self.notes["drawn"] = text, text_of(read_points(self.curve.bevel_profile))


def draw_profile(layout: Any, owner: Any) -> None:
    """Draws the widget for an operator's or a live mesh's points, unless they are not valid."""
    try:
        if not points_of(owner.bevel_points):
            return
    except ValueError:
        return
    is_live = isinstance(owner, bpy.types.PropertyGroup)
    if not is_live:
        take_drawing(owner)
    editor = _editor_of(owner)
    is_ready = editor is not None and editor.shows(owner.bevel_points)
    if is_live and (editor is None or not is_ready or editor.edit()):
        bpy.app.timers.register(partial(_update_live, owner.id_data.session_uid))
    elif not is_ready:
        bpy.app.timers.register(partial(_load_for_operator, _name_for(owner), owner.bevel_points))
        if popup := bpy.context.region_popup:
            popup.tag_refresh_ui()
    if editor and is_ready:
        column = layout.column()
        column.use_property_split, column.enabled = False, not (is_live and owner.id_data.library)
        column.template_curveprofile(editor.curve, "bevel_profile")
        column.label(text="The left edge is the front's level", icon="INFO")


def take_drawing(owner: Any) -> None:
    """Gives an operator or a live mesh's settings the points that the user has drawn for them, if any."""
    editor = _editor_of(owner) if getattr(owner, "bevel_profile", "") == "CUSTOM" else None
    if editor and editor.shows(owner.bevel_points) and (drawn := editor.edit()):
        owner.bevel_points = editor.notes["text"] = editor.notes["drawn"] = drawn


def _name_for(owner: Any) -> str:
    if isinstance(owner, bpy.types.PropertyGroup):
        return f"{_NAME} {owner.id_data.session_uid}"
    return f"{_NAME} {getattr(owner, 'properties', owner).as_pointer()}"


def _editor_of(owner: Any) -> _Editor | None:
    name = _name_for(owner)
    if isinstance(owner, bpy.types.PropertyGroup):
        curve = bpy.data.curves.get((name, None))
        return curve and _Editor(curve, curve)
    return _Editor(_outside_file().curves[name], _operator_notes[name]) if name in _operator_notes else None


@cache
def _outside_file() -> Any:
    """Returns data that belongs to no file, and that undo leaves alone."""
    return _open_data.enter_context(bpy.data.temp_data())  # type: ignore[arg-type]


def _load_for_operator(name: str, text: str) -> None:
    curves = _outside_file().curves
    notes = _operator_notes[name] = _operator_notes.pop(name, {})
    _Editor(curves.get(name) or curves.new(name, "CURVE"), notes).load(text)
    for old in list(_operator_notes)[:-_MOST_OPERATORS]:
        del _operator_notes[old]
        curves.remove(curves[old])
    _redraw()


def _update_live(session_uid: int) -> None:
    """Makes a live mesh follow its drawing, or the drawing follow a text that was changed otherwise."""
    for obj in [each for each in bpy.data.objects if each.session_uid == session_uid]:
        settings = obj.earclip  # type: ignore[attr-defined]
        take_drawing(settings)
        curve = (_editor_of(settings) or [bpy.data.curves.new(_name_for(settings), "CURVE")])[0]
        if not (editor := _Editor(curve, curve)).shows(settings.bevel_points):
            with suppress(ValueError, IndexError):  # the text was spoilt or cleared since the panel was drawn
                editor.load(settings.bevel_points)
            _redraw()


@persistent  # type: ignore[untyped-decorator]
def _after_undo(*_: Any) -> None:
    """Catches up with a drawing, whose undo step Blender may have stored before the timer ran."""
    for name in [curve.name for curve in bpy.data.curves if curve.name.startswith(_NAME)]:
        if (number := name.rpartition(" ")[2]).isdigit():
            _update_live(int(number))


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:  # type: ignore[union-attr]
        for area in window.screen.areas:
            area.tag_redraw()


def register() -> None:
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.append(_after_undo)


def unregister() -> None:
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.remove(_after_undo)
    _operator_notes.clear()
    _outside_file.cache_clear()
    _open_data.close()
