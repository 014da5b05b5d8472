"""A drawing's shapes and clips as the numbered layers of one outline."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, owners, starts_of
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.wording import option_name
from ..core.pipeline import joined_layer
from ..formats.drawing import Clip, Shape


@dataclass
class Stack:
    """A layer per painted shape, bottom first, then one per shape of each clip."""

    shapes: list[Shape]  # per layer
    painted: int  # how many of them are painted
    clips: dict[Clip, range]  # the layers of each
    points: Floats  # (n, 2)
    starts: Ints  # (rings + 1,)
    ring_layer: Ints  # (rings,)
    closed: Bools | None  # (rings,) false for the lines to stroke or keep; None when there are none

    @property
    def painted_points(self) -> Floats:
        return self.points[: self.starts[self.ring_layer.searchsorted(self.painted)]]


def stack_of(painted: list[Shape], rings_of: dict[Shape, Shape]) -> Stack:
    """`rings_of` has what stands for each shape of line work."""
    shapes, clips = [rings_of.get(shape, shape) for shape in painted], {}
    for shape in shapes:  # which grows by the shapes of clips, as those may be clipped too
        for clip in shape.clips:
            if clip not in clips:
                clips[clip] = range(len(shapes), len(shapes) + len(clip.shapes))
                shapes += [rings_of.get(member, member) for member in clip.shapes]
    rings = np.array([len(shape.starts) - 1 for shape in shapes])
    counts = np.concatenate([shape.starts[1:] for shape in shapes])
    counts -= np.concatenate([shape.starts[:-1] for shape in shapes])
    points = np.concatenate([shape.points for shape in shapes])
    closed = None
    if any(shape.closed is not None for shape in shapes):
        flags = (
            np.ones(len(shape.starts) - 1, np.bool_) if shape.closed is None else shape.closed
            for shape in shapes
        )
        closed = np.concatenate(list(flags))
    return Stack(shapes, len(painted), clips, points, starts_of(counts), owners(rings), closed)


@dataclass
class JoinedShapes:
    rings_of: dict[Shape, Shape]
    gaps_closed: int
    warnings: list[str]


def join_line_work(shapes: list[Shape], scale: float, options: Options) -> JoinedShapes:
    """Joins each shape's lines into rings. Lines that enclose nothing are an error if they are all there is.

    `scale` takes the points to the output's units, in which `gap` and the messages are.
    """
    result, errors = JoinedShapes({}, 0, []), []
    for shape in (shape for shape in shapes if shape.closed is not None and shape.encloses):
        label = f'"{shape.name or shape.layer}": ' if shape.name or shape.layer else ""
        try:
            joined = joined_layer(
                Outline(shape.points * scale, shape.starts, shape.closed), options, len(shapes) == 1
            )
        except OutlineError as error:
            errors.append(error)
            result.warnings.append(f"{label}lines are left out: {error.cause}")
            points, starts, closed = shape.points[:0], shape.starts[:1], None
        else:
            result.gaps_closed += joined.gaps_closed
            result.warnings += [label + warning for warning in joined.warnings]
            points, starts, closed = (
                joined.outline.points / scale,
                joined.outline.starts,
                joined.outline.closed,
            )
        result.rings_of[shape] = replace(shape, points=points, starts=starts, closed=closed)
    if len(errors) == len(shapes):
        if options.stroke or isinstance(errors[0], NoAreaError):
            raise errors[0]
        raise OutlineError(
            f"{errors[0].cause}; to draw the lines themselves, give a {option_name('stroke')} width"
        )
    return result
