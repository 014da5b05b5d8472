"""The one layout of the options, for redo panels, dialogs, importers and the live panel."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose
from typing import Any

import bpy

from ..core.model.option_specs import Group, Job, Kind, OptionSpec
from ..core.model.options import OPTION_SPECS, is_on_target


def draw_options(layout: Any, owner: Any, job: Job, more: Sequence[OptionSpec] = ()) -> None:
    """Draws a collapsible group per step of the work, with the options that can apply to the job.

    `owner` has the values, and those of the `more` specs, which head their groups. If it has a method
    `draw_target`, that draws the choice of a target.
    """
    specs = [spec for spec in (*more, *OPTION_SPECS) if job not in spec.not_for]
    groups = {group: members for group in Group if (members := [s for s in specs if s.group is group])}
    draw_target = getattr(owner, "draw_target", None)
    # Two groups are open, as more would not fit.
    opened = (next(iter(groups)), Group.SOLID if Group.SOLID in groups else Group.MESH)
    if is_on_target(owner):
        opened = (Group.TARGET, opened[1])
    elif Group.TARGET in groups:
        groups[Group.TARGET] = [spec for spec in more if spec.group is Group.TARGET]
        if not (groups[Group.TARGET] or draw_target):
            del groups[Group.TARGET]
    for group, members in groups.items():
        header, body = layout.panel(f"EARCLIP_{job.name}_{group.name}", default_closed=group not in opened)
        header.label(text=group.value)
        if body:
            body.use_property_split = True
            if group is Group.TARGET and draw_target:
                draw_target(body)
            _draw_rows(body, owner, members)
        else:
            _draw_summary(header, owner, members)


def _draw_rows(layout: Any, owner: Any, specs: Sequence[OptionSpec]) -> None:
    """Draws a row for each option, greyed out if the other options leave it without effect."""
    layout.use_property_decorate = isinstance(owner, bpy.types.PropertyGroup)  # only these take keyframes
    column = layout.column()
    for spec in specs:
        row = column.row()
        row.active = bool(spec.matters(owner))
        row.prop(owner, spec.name, text=_label(spec, getattr(owner, spec.name)))


def _draw_summary(header: Any, owner: Any, specs: Sequence[OptionSpec]) -> None:
    """Names what was changed in a closed group, since Blender remembers that from the last run."""
    if changed := [spec.label for spec in specs if (getattr(owner, spec.name) or 0) != (spec.default or 0)]:
        summary = header.row()
        summary.active, summary.alignment = False, "RIGHT"
        summary.label(text=", ".join(changed))


def _label(spec: OptionSpec, value: object) -> str:
    if spec.label_at_zero and not value:
        return spec.label_at_zero
    return f"{spec.label} (°)" if spec.kind is Kind.ANGLE else spec.label


def draw_scale_note(layout: Any, obj: Any) -> None:
    """Draws a note for a scaled object, whose lengths are not those that the viewport measures."""
    scale = [abs(factor) for factor in obj.matrix_world.to_scale()] if obj else []
    if not all(isclose(factor, 1, rel_tol=1e-3) for factor in scale):
        factors = [f"{factor:.3g}" for factor in scale]
        shown = factors[0] if len(set(factors)) == 1 else ", ".join(factors)
        layout.label(text=f"Lengths are scaled too, by {shown}", icon="INFO")
