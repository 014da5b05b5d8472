"""The one layout of the options, for redo panels, dialogs, importers and the live panel."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose
from typing import Any

import bpy

from ..core.model.option_specs import Group, Job, Kind, OptionSpec
from ..core.model.options import OPTION_SPECS, is_on_target
from .profile_editor import draw_profile


def draw_options(layout: Any, owner: Any, job: Job, more: Sequence[OptionSpec] = ()) -> None:
    """Draws a collapsible group per step of the work, with the options that can apply to the job.

    `owner` has the values, and those of the `more` specs, which head their groups.
    """
    # A drawn profile has points in place of segments.
    unused = "bevel_segments" if owner.bevel_profile == "CUSTOM" else "bevel_points"
    specs = [spec for spec in (*more, *OPTION_SPECS) if job not in spec.not_for and spec.name != unused]
    groups = {group: [spec for spec in specs if spec.group is group] for group in Group}
    if is_on_target(owner):
        groups = _target_first(groups, bool(owner.base))
    else:  # only the choice of a target is left
        groups[Group.TARGET] = [spec for spec in groups[Group.TARGET] if spec in more]
    groups = {group: members for group, members in groups.items() if members}
    opened = (next(iter(groups)), Group.SOLID if Group.SOLID in groups else Group.MESH)  # more would not fit
    for group, members in groups.items():
        header, body = layout.panel(f"EARCLIP_{job.name}_{group.name}", default_closed=group not in opened)
        header.label(text=group.value)
        if body:
            _draw_rows(body, owner, members)
        else:
            _draw_summary(header, owner, members)


def _target_first(groups: dict[Group, list[OptionSpec]], has_base: bool) -> dict[Group, list[OptionSpec]]:
    """Returns the groups headed by the target's, which takes the relief unless that is about a base."""
    moved = [spec for spec in groups[Group.BASE] if spec.name == "relief" and not has_base]
    rest = {group: [spec for spec in members if spec not in moved] for group, members in groups.items()}
    return {Group.TARGET: rest.pop(Group.TARGET) + moved} | rest


def _draw_rows(layout: Any, owner: Any, specs: Sequence[OptionSpec]) -> None:
    """Draws a row for each option, greyed out if the other options leave it without effect."""
    layout.use_property_split = True
    layout.use_property_decorate = isinstance(owner, bpy.types.PropertyGroup)  # only these take keyframes
    column = layout.column()
    for spec in specs:
        row = column.row()
        row.active = bool(spec.matters(owner))
        row.prop(owner, spec.name, text=_label(spec, getattr(owner, spec.name)))
        if spec.kind is Kind.POINTS:
            draw_profile(column, owner)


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
