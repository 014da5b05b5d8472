"""The one layout of the options, for redo panels, dialogs, importers and the live panel."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose
from typing import Any

import bpy

from ..core.model.matters import is_on_target
from ..core.model.option_specs import Group, Job, Kind, OptionSpec
from ..core.model.options import OPTION_SPECS
from .presets import draw_presets
from .profile_editor import draw_profile

# What people change first, in this order. The rest is in closed groups.
_FIRST = (
    *("size", "keep_size", "combine"),
    *("thickness", "bevel", "bevel_profile", "roof_pitch", "inflate", "split", "as_objects"),
)
_FIRST_ON_TARGET = ("onto", "wrap", "relief")
_FIRST_OF_CAP = ("faces", "max_edge")
_ONLY_IN_USE = ("bevel_profile", "as_objects")  # a first row that is hidden while idle, and not just greyed
_GROUPS = (Group.FILE, Group.SOLID, Group.OUTLINE, Group.BASE, Group.TARGET, Group.MESH, Group.SURFACE)


def draw_options(layout: Any, owner: Any, job: Job, more: Sequence[OptionSpec] = ()) -> None:
    """Draws the presets, the options that are changed most, and a closed group for each kind of the rest.

    `owner` has the values, and those of the `more` specs, which head their groups.
    """
    specs = _specs_for(owner, job, more)
    names = _FIRST_OF_CAP if job is Job.CAP else _FIRST_ON_TARGET * is_on_target(owner) + _FIRST
    first = [specs.pop(name) for name in names if name in specs]
    draw_presets(layout, owner)
    _draw_rows(
        layout, owner, [each for each in first if each.name not in _ONLY_IN_USE or each.matters(owner)]
    )
    if job is not Job.CAP and not getattr(owner, "retargets", False):
        _draw_ticks(layout, owner)
    if points := specs.pop("bevel_points", None):
        header, body = layout.panel(f"EARCLIP_{job.name}_DRAWN")
        header.label(text="Drawn Profile")
        if body:
            _draw_rows(body, owner, [points])
            draw_profile(body, owner)
    for group in _GROUPS:
        if members := [spec for spec in specs.values() if spec.group is group]:
            header, body = layout.panel(f"EARCLIP_{job.name}_{group.name}", default_closed=True)
            header.label(text=group.value)
            if body:
                _draw_rows(body, owner, members)
            else:
                _draw_summary(header, owner, members)


def _specs_for(owner: Any, job: Job, more: Sequence[OptionSpec]) -> dict[str, OptionSpec]:
    """Returns by name the options that can apply to the job."""
    # A drawn profile has points in place of segments.
    unused = "bevel_segments" if owner.bevel_profile == "CUSTOM" else "bevel_points"
    # Without a target, only the choice of one is left of its group.
    own = [spec for spec in OPTION_SPECS if spec.group is not Group.TARGET or is_on_target(owner)]
    return {spec.name: spec for spec in (*more, *own) if job not in spec.not_for and spec.name != unused}


def _draw_rows(layout: Any, owner: Any, specs: Sequence[OptionSpec]) -> None:
    """Draws a row for each option, greyed out if the other options leave it without effect."""
    column = layout.column()
    column.use_property_split = True
    column.use_property_decorate = isinstance(owner, bpy.types.PropertyGroup)  # only these take keyframes
    for spec in specs:
        row = column.row()
        row.active = bool(spec.matters(owner))
        row.prop(owner, spec.name, text=_label(spec, getattr(owner, spec.name)))


def _draw_ticks(layout: Any, owner: Any) -> None:
    """Draws an operator's Live and Hide Source side by side, if it has them."""
    if names := [name for name in ("live", "hide_source") if hasattr(owner, name)]:
        row = layout.row(align=True)
        row.use_property_split = len(names) == 1
        for name in names:
            row.prop(owner, name)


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
