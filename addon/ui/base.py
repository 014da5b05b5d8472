"""What Earclip's operators share: a reason for being greyed out, and reports in the panel's words."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from ..core.model.mesh import Mesh
from ..core.model.wording import FOR_SCRIPTS, counted, current_wording, worded
from ..scene.objects import select_only
from ..scene.units import panel_wording
from .profile_editor import take_drawing

_MOST_REPORTS = 10  # more would bury the Info editor
_LONGEST_LINE = 110  # characters; Blender cuts an error off at the window's edge


class BaseOperator(bpy.types.Operator):
    """Runs `run`, and turns a `ValueError` from it into a report."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def wrong_mode(cls, context: Any) -> str:
        """Returns why it cannot be called in this mode, or "" if it can."""
        return "" if context.mode == "OBJECT" else "Works in Object Mode"

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        """Returns why its menu entry is greyed out for this selection, or "" if it is not."""
        return ""

    @classmethod
    def draw_entry(cls, menu: Any, context: Any, **looks: str) -> Any:
        """Returns the properties of a new menu entry for it, which is greyed out for a wrong selection.

        `poll` minds the selection only where this marks the context. A script gets the error that names the
        object, and for the redo panel Blender polls again, in the entry's context, with the result selected.
        """
        if cls.wrong_selection(context):
            menu.context_pointer_set(cls.__name__, context.scene)
        return menu.operator(cls.bl_idname, **looks)

    @classmethod
    def poll(cls, context: Any) -> bool:
        reason = cls.wrong_mode(context) or (hasattr(context, cls.__name__) and cls.wrong_selection(context))
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Any) -> Any:
        with run_for_caller(self, context):
            try:
                self.run(context)
            except ValueError as error:
                report_errors(self, [str(error)])
                return {"CANCELLED"}
        return {"FINISHED"}

    def run(self, context: Any) -> None:
        raise NotImplementedError


def show_results(context: Any, results: Sequence[Any], active: Any) -> None:
    """Makes new objects the selection, in a local view too."""
    if getattr(context.space_data, "local_view", None):
        for obj in [*results, *(piece for result in results for piece in result.children)]:
            obj.local_view_set(context.space_data, True)
    select_only(results, active)


@contextmanager
def run_for_caller(operator: Any, context: Any) -> Iterator[None]:
    """Takes the drawn profile, and sets the panel's wording and a wait cursor, unless a script calls."""
    how, window = operator.options, context.window
    if not (how.is_invoke or how.is_repeat or how.is_repeat_last):
        yield
        return
    take_drawing(operator)
    if window:
        window.cursor_set("WAIT")
    try:
        with worded(panel_wording(context.scene)):
            yield
    finally:
        if window:
            window.cursor_set("DEFAULT")


def report_errors(operator: Any, errors: Sequence[str]) -> None:
    """Reports errors. In a window a long one is broken into lines, so that its remedy can be read."""
    if current_wording() is not FOR_SCRIPTS:
        # The status bar drops line breaks, so each has a space before it.
        errors = [" \n".join(textwrap.wrap(error, _LONGEST_LINE, break_on_hyphens=False)) for error in errors]
    operator.report({"ERROR"}, "\n".join(errors))


def report_result(
    operator: Any, verb: str, fills: Sequence[Mesh | None], warnings: Sequence[str], notes: Sequence[str] = ()
) -> None:
    """Reports what was made, then notes, then warnings, as the status bar shows only the last."""
    faces = sum(len(fill.materials) for fill in fills if fill)
    gaps = sum(fill.gaps_closed for fill in fills if fill)
    closed = f", closed {counted(gaps, 'gap')}" if gaps else ""
    operator.report({"INFO"}, f"{verb} {counted(len(fills), 'object')} with {counted(faces, 'face')}{closed}")
    for level, noun, messages in (("INFO", "note", notes), ("WARNING", "warning", warnings)):
        for message in messages[:_MOST_REPORTS]:
            operator.report({level}, message)
        if rest := messages[_MOST_REPORTS:]:
            operator.report({level}, f"{counted(len(rest), f'more {noun}')}:\n" + "\n".join(rest))
