"""The one place that decides what becomes of a drawing's lines and loose points."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.model.outline import LineUse, Outline
from ..core.model.wording import option_name
from ..core.pipeline import joined_layer
from ..formats.drawing import Drawing, Role, Shape, grouped_by, merged
from ..formats.settings import ImportSettings
from .maps import as_features


def as_used(drawing: Drawing, options: Options, settings: ImportSettings, metres_per_unit: float) -> Drawing:
    """Returns the drawing with only the lines and points that are stroked or kept, ready to be grouped."""
    use = LineUse.of(options)
    if use.keep and drawing.point_fault:
        raise OutlineError(drawing.point_fault)
    is_used = {
        Role.AREA: True,
        Role.LINES: use.stroke or use.keep or settings.line_width > 0,
        Role.POINTS: use.keep,
    }
    shapes = [shape for shape in drawing.shapes if is_used[shape.role]]
    left_out = [warning for role, warning in drawing.if_left_out.items() if not is_used[role]]
    drawing = replace(drawing, shapes=shapes, warnings=left_out + drawing.warnings)
    if drawing.is_map:
        return as_features(drawing, options, settings, metres_per_unit)
    if any(shape.role is Role.POINTS for shape in shapes):  # each goes with the line work of its style
        groups = grouped_by(shapes, lambda each: each if each.closed is None else (each.layer, each.color))
        drawing.shapes = [merged(group) for group in groups]
    return drawing


@dataclass
class JoinedShapes:
    """Holds what stands for each shape of line work once its lines are joined, and what to tell of that."""

    rings_of: dict[Shape, Shape] = field(default_factory=dict)
    gaps_closed: int = 0
    warnings: list[str] = field(default_factory=list)


def join_line_work(shapes: list[Shape], scale: float, options: Options) -> JoinedShapes:
    """Returns each shape's lines joined. Lines that enclose nothing are an error if they are all there is.

    `scale` takes the points to the output's units, in which `gap` and the messages are.
    """
    result, errors = JoinedShapes(), []
    for shape in (shape for shape in shapes if shape.closed is not None and shape.encloses):
        label = f'"{shape.name or shape.layer}": ' if shape.name or shape.layer else ""
        lines = Outline(shape.points * scale, shape.starts, shape.closed, widest_gap=shape.widest_gap * scale)
        try:
            joined = joined_layer(lines, options, is_alone=len(shapes) == 1)
        except OutlineError as error:
            errors.append(error)
            result.warnings.append(f"{label}lines are left out: {error.cause}")
            rings = Outline(shape.points[:0], shape.starts[:1])
        else:
            result.gaps_closed += joined.gaps_closed
            result.warnings += [label + warning for warning in joined.warnings]
            rings = joined.outline
        points = rings.points / scale
        result.rings_of[shape] = replace(shape, points=points, starts=rings.starts, closed=rings.closed)
    if len(errors) == len(shapes):
        if options.stroke or isinstance(errors[0], NoAreaError):
            raise errors[0]
        advice = f"to draw the lines themselves, give a {option_name('stroke')} width"
        raise OutlineError(f"{errors[0].cause}; {advice}")
    return result
