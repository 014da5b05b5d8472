"""Words what the reader has left out or assumed."""

from __future__ import annotations

from collections import Counter

from ...core.model.errors import NoAreaError, OutlineError
from ...core.model.wording import counted, option_name
from ..drawing import Drawing
from .blocks import POINT, Remark, Topic
from .frames import FrameLayers
from .layers import Absence, listed
from .view import View


def tell_remarks(drawing: Drawing, remarks: Counter[Remark]) -> None:
    left_out = [
        counted(count, word) for (topic, word), count in remarks.most_common() if topic is Topic.UNREAD
    ]
    if left_out:
        drawing.warnings.append(f"left out: {', '.join(left_out)}")
    if count := remarks[Remark(Topic.CLIPPED)]:
        drawing.warnings.append(f"clipping is ignored for {counted(count, 'block reference')}")
    if count := remarks[Remark(Topic.STROKED)]:
        drawing.notes.append(f"{option_name('stroke')} replaces the width of {counted(count, 'polyline')}")
    if count := remarks[Remark(Topic.CLOSED_BAND)]:
        drawing.notes.append(
            f"only the width of {counted(count, 'closed polyline')} is filled; "
            f"{option_name('fill_holes')} fills the inside too"
        )
    if layers := _layers(remarks, Absence.HIDDEN):
        drawing.notes.append(f"layers that are off or frozen are left out: {layers}")
    to_read = f"to read them, pick their layers with {option_name('layer')}"
    if layers := _layers(remarks, Absence.NOT_PLOTTED):
        drawing.notes.append(f"layers that do not plot are left out: {layers}; {to_read}")
    if layers := _layers(remarks, Topic.BROKEN):
        drawing.notes.append(f"centre, hidden and other broken lines are left out on {layers}; {to_read}")


def tell_layouts(drawing: Drawing, layouts: list[str]) -> None:
    """Tells that the first of these layouts is read, if there are any."""
    if layouts:
        drawing.notes.append(f"its model space has no drawing, so the layout {listed(layouts[:1])} is read")
    if layouts[1:]:
        drawing.warnings.append(f"its other layouts are left out: {listed(layouts[1:])}")


def tell_view(drawing: Drawing, view: View) -> None:
    if view.normal is not None:
        normal = ", ".join(f"{value + 0.0:g}" for value in view.normal.round(4))
        drawing.notes.append(f"it lies on a plane facing ({normal}), and is laid flat")
    elif view.sloping:
        sloping = counted(view.sloping, "sloping outline")
        drawing.warnings.append(f"it is not flat, and is seen from above, which shortens {sloping}")
    elif view.has_levels:
        drawing.notes.append("it lies at several heights, and is seen from above")


def tell_frames(drawing: Drawing, layers: FrameLayers) -> None:
    remedy = f"leave it out with {option_name('skip_layer')}"
    if layers.likely:
        drawing.warnings.append(
            f"what is on {listed(layers.likely)} looks like a sheet's frame, which is filled too and can "
            f"turn the parts in it inside out; {remedy}"
        )
    if layers.possible:
        drawing.notes.append(
            f"a rectangle on {listed(layers.possible)} surrounds other layers and is filled too; if it is a "
            f"sheet's frame, {remedy}"
        )


def nothing_to_fill(drawing: Drawing, remarks: Counter[Remark]) -> OutlineError:
    """Returns the error for a drawing without paths, which lists all that was left out."""
    reasons = [*drawing.warnings, *drawing.notes]
    if layers := _layers(remarks, Absence.SKIPPED):
        reasons.append(f"{option_name('skip_layer')} leaves out {layers}")
    if points := remarks[POINT]:
        reasons.append(f"it has {counted(points, 'point')}")
    return NoAreaError("nothing to fill: " + "; ".join(reasons or ["its model space is empty"]))


def _layers(remarks: Counter[Remark], topic: Topic | Absence) -> str:
    return listed([remark.subject for remark in remarks if remark.topic is topic])
