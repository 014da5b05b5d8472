"""What goes into the pipeline: outlines, as they are given and once their lines are joined."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Bools, Floats, Ints, ranges, starts_of
from .beside import FacesBeside
from .errors import OutlineError
from .mesh import Mesh
from .options import Options
from .target import Target

Windings = dict[int, int]
"""How often the rings of each material wind round a face. Those that do not are left out."""

Paint = Callable[[Windings], int]
"""A face's label from its winding numbers, or -1 to leave it empty. It must not keep or change them."""


class LineUse(NamedTuple):
    """Says what an outline's loose lines are for: to enclose areas, to be stroked or kept, or a mix."""

    gap: float
    stroke: bool = False
    keep: bool = False
    offset: bool = False
    fill_holes: bool = False

    @classmethod
    def of(cls, options: Options) -> LineUse:
        return cls(
            options.gap, options.stroke > 0, options.keep_lines, options.offset != 0, options.fill_holes
        )

    @property
    def needs_areas(self) -> bool:
        """Returns whether a step before the stroke acts on areas, for which lines enclose what they can."""
        return self.offset or self.fill_holes

    @property
    def strokes_as_drawn(self) -> bool:
        return self.stroke and not self.needs_areas


@dataclass
class Outline:
    """Holds one shape, as polylines laid end to end.

    New points are rounded to the dtype of `points`, float32 or float64, as they will be stored.
    """

    points: Floats  # (n, 2) or (n, 3)
    starts: Ints  # (polylines + 1,)
    closed: Bools | None = None  # (polylines,); None when all are rings
    materials: Ints | None = None  # (polylines,), 0 or more; None when all are 0
    fronts: Floats | None = None  # (polylines, 3): a plane faces the way its polylines' sum points
    fill_rule: str = "EVEN_ODD"  # what "AUTO" means for this shape
    always_project: bool = False  # fill on one plane, however far from flat
    paint: Paint | None = None  # decides in place of the fill rule and the innermost ring
    beside: FacesBeside | None = None  # for the loops of a mesh that may need several planes
    noise: float = 0.0  # how far rounding may have moved it against the outlines that it is combined with
    uvs: Floats | None = None  # (n, 2) where the points lie on a picture, in place of the `uv` option
    widest_gap: float = math.inf  # a limit on the automatic gap, where the true size is known
    is_text: bool = False  # its islands are glyphs, which repeat, so each is built once
    onto: Target | None = None  # what its mesh is to lie on; `Options.has_target` must say so too

    def part(self, polylines: Ints) -> tuple[Outline, Ints]:
        """Returns some of the polylines, and the index of each of their points."""
        counts = np.diff(self.starts)[polylines]
        source = ranges(self.starts[polylines], counts)
        columns = {name: getattr(self, name) for name in ("closed", "materials", "fronts")}
        taken = {name: column[polylines] for name, column in columns.items() if column is not None}
        return replace(self, points=self.points[source], starts=starts_of(counts), **taken), source

    @staticmethod
    def joined(outlines: Sequence[Outline]) -> Outline:
        """Returns the polylines of all the outlines, with the first one's settings."""

        def column(name: str, default: ArrayLike) -> NDArray[Any]:
            given = ((getattr(outline, name), len(outline.starts) - 1) for outline in outlines)
            return np.concatenate(
                [np.repeat([default], count, 0) if own is None else own for own, count in given]
            )

        closed = column("closed", True)
        return replace(
            outlines[0],
            points=np.concatenate([outline.points for outline in outlines]),
            starts=starts_of(np.concatenate([np.diff(outline.starts) for outline in outlines])),
            closed=None if closed.all() else closed,
            materials=column("materials", 0),
            fronts=column("fronts", np.zeros(3)),
            beside=None,
            uvs=None,
        )


class Joined(NamedTuple):
    """Holds an outline whose loose lines are joined, with the gaps, warnings or error that came of that."""

    outline: Outline
    # Each point's index in the given outline, or -1. It is empty if the points are as given.
    source: Ints = np.zeros(0, np.int64)
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()  # about lines that do not close
    rest: Joined | None = None  # the lines that are no rims, and lone points; None if there are none
    error: OutlineError | None = None  # why the outline is empty

    @classmethod
    def failed(cls, error: OutlineError) -> Joined:
        return cls(Outline(np.zeros((0, 3)), np.zeros(1, np.int64)), error=error)

    def delivered(self, mesh: Mesh, warnings: tuple[str, ...]) -> Mesh:
        """Returns the mesh, changed in place to suit the outline as it was given.

        Its `source` then indexes the given points, its vertices have their dtype, and it has the warnings.
        """
        points = self.outline.points
        width = 3 if mesh.is_solid or self.outline.onto else points.shape[1]
        if not mesh.inherited:  # which is rounded once, in its target's space
            mesh.vertices = mesh.vertices[:, :width].astype(points.dtype, copy=False)
        if len(self.source):
            mesh.source = np.append(self.source, -1)[mesh.source]
        mesh.gaps_closed, mesh.warnings = self.gaps_closed, self.warnings + warnings
        return mesh
