"""The groups of a drawing's shapes that are filled together, each as one outline."""

from __future__ import annotations

import math
from collections.abc import Hashable

import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import box_of
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.wording import option_name
from ..formats.drawing import Drawing, Shape
from ..formats.settings import ImportSettings
from .background import uncut_warnings
from .mosaic import Painter
from .parts import Plan, named_plan, owners_of, plan_parts
from .stack import join_line_work, stack_of

_GRID_BITS = 22  # two short of float32's


def grouped(drawing: Drawing, parts: str) -> list[tuple[str, list[Shape]]]:
    """Returns the shapes of each group, with what a message calls it, for a value of the `parts` setting.

    Shapes that are painted over each other are one group. Without a paint order, each object is whole.
    """
    if not drawing.parts_overlap or parts == "ONE":
        return [("it", drawing.shapes)]
    keys = [shape.color for shape in drawing.shapes] if parts == "COLOR" else owners_of(drawing.shapes, parts)
    groups: dict[Hashable, list[Shape]] = {}
    for key, shape in zip(keys, drawing.shapes, strict=True):
        groups.setdefault(key, []).append(shape)
    plans = (
        named_plan(each[0].color, each[0], parts, number) for number, each in enumerate(groups.values(), 1)
    )
    return [
        (f'the {parts.lower()} "{plan.name or plan.suffix}"', each)
        for plan, each in zip(plans, groups.values(), strict=True)
    ]


class Painted:
    """Holds shapes that are stacked and painted as a browser would. Its labels are the painter's."""

    def __init__(
        self, shapes: list[Shape], drawing: Drawing, scale: float, options: Options, settings: ImportSettings
    ) -> None:
        # Solids that overlap are as high as the highest, so that one goes on top.
        shapes = sorted(shapes, key=lambda shape: shape.thickness or 0.0)
        self._options, self._settings, self._joined = (
            options,
            settings,
            join_line_work(shapes, scale, options),
        )
        self._stack, self.gaps_closed = stack_of(shapes, self._joined.rings_of), self._joined.gaps_closed
        self.painter = Painter(
            self._stack, options.fill_rule, owners_of(shapes, settings.parts), settings.cut_colors()
        )
        if not len(points := self._stack.painted_points):
            raise NoAreaError("it has no points")
        self.box = box_of(points) if drawing.page is None else box_of(points).clip(*drawing.page)

    def outline(self, anchor: Floats, scale: float) -> Outline:
        stack = self._stack
        points = _snapped((stack.points - anchor) * scale, size_of(self.box) * scale)
        return Outline(
            points, stack.starts, stack.closed, materials=stack.ring_layer, paint=self.painter.paint
        )

    def plans(self, shown: set[int], scale: float) -> list[Plan]:
        """Returns its objects, once it has been painted."""
        return plan_parts(
            self.painter, shown, self._settings.parts, self._options.thickness, self._settings.step, scale
        )

    def warnings(self, of_meshes: list[str]) -> list[str]:
        of_shapes = dict.fromkeys(text for shape in self.painter.seen_shapes() for text in shape.warnings)
        uncut = uncut_warnings(self.painter, self._settings.cut_colors())
        return [*of_shapes, *uncut, *self._joined.warnings, *dict.fromkeys(of_meshes)]

    def explained(self, error: OutlineError, shown: set[int]) -> OutlineError:
        """Returns the error, or one that says why nothing is filled if that is known."""
        if not isinstance(error, NoAreaError):
            return error
        if shown:
            return OutlineError(
                f"nothing is left of it after the {option_name('offset')}; bring that closer to 0"
            )
        if self.painter.colors_cut:
            return OutlineError("nothing to fill: all that it shows is in a cut color")
        return (
            OutlineError("; ".join(["nothing to fill", *self._joined.warnings]))
            if self._joined.warnings
            else error
        )


class Unpainted:
    """Holds one feature of a map, which its own rule fills. A map may have too many to paint each."""

    gaps_closed = 0

    def __init__(self, shape: Shape, box: Floats) -> None:
        self._shape, self.box = shape, box

    def outline(self, anchor: Floats, scale: float) -> Outline:
        shape = self._shape
        points = _snapped((shape.points - anchor) * scale, size_of(self.box) * scale)
        rule = shape.fill_rule if shape.closed is None else "EVEN_ODD"  # lines are stroked as drawn
        return Outline(points, shape.starts, shape.closed, fill_rule=rule)

    def plans(self, shown: set[int], scale: float) -> list[Plan]:
        shape = self._shape
        thickness = shape.thickness * scale if shape.thickness else math.nan
        return [Plan(shape.name, "", shape.properties or {}, [(0, shape.color, thickness)])]

    def warnings(self, of_meshes: list[str]) -> list[str]:
        return [f'"{self._shape.name}": {text}' for text in of_meshes]

    def explained(self, error: OutlineError, shown: set[int]) -> OutlineError:
        return error


def size_of(box: Floats) -> float:
    """Returns the longer side of a (2, 2) box."""
    (left, bottom), (right, top) = box.tolist()
    return float(max(right - left, top - bottom))


def _snapped(points: Floats, size: float) -> Floats:
    """Returns the points on an even grid, so that those which differ only by rounding merge, near 0 too."""
    step = math.ldexp(1.0, math.frexp(size)[1] - _GRID_BITS)
    with np.errstate(over="ignore"):  # the core refuses what is not finite
        snapped: Floats = (np.round(points / step) * step).astype(np.float32)
    return snapped
