"""The groups of a drawing's shapes that are filled together, each as one outline."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..core.base.arrays import Floats, owners
from ..core.base.vectors import box_of
from ..core.model.errors import NoAreaError, OutlineError, ShrunkError
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.wording import option_name
from ..formats.drawing import Drawing, Shape, grouped_by, merged
from ..formats.model import ModelObject
from ..formats.settings import ImportSettings
from .background import uncut_warnings
from .lines import join_line_work
from .mosaic import Painter
from .objects import Plan, Row, named_object, owner_of, painted_plan


def grouped(drawing: Drawing, parts: str) -> list[tuple[str, list[Shape]]]:
    """Returns the shapes of each group, with what a message calls it, for a value of the `parts` setting.

    Shapes that are painted over each other are one group. Without a paint order, each object is whole.
    """
    if not drawing.parts_overlap or parts == "ONE":
        return [("it", drawing.shapes)]
    groups = grouped_by(
        drawing.shapes, lambda each: each.color if parts == "COLOR" else owner_of(each, parts)
    )
    named = []
    for number, shapes in enumerate(groups, 1):
        obj = named_object(shapes[0].color, shapes[0], parts, number)
        named.append((f'the {parts.lower()} "{obj.name or obj.suffix}"', shapes))
    return named


class Mosaic:
    """Holds a group of shapes that are painted as a browser would. Its labels are the painter's."""

    def __init__(
        self,
        name: str,
        shapes: list[Shape],
        drawing: Drawing,
        scale: float,
        options: Options,
        settings: ImportSettings,
    ) -> None:
        # Solids that overlap are as high as the highest, so that one goes on top.
        usual = options.thickness / scale
        shapes = sorted(shapes, key=lambda shape: shape.thickness or usual)
        if options.relief != "EMBOSS":  # a cut starts at the surface of the plate
            shapes = [replace(shape, floor=0.0) if shape.floor else shape for shape in shapes]
        self.name, self._options, self._settings = name, options, settings
        self._joined = join_line_work(shapes, scale, options)
        self.gaps_closed = self._joined.gaps_closed
        whose = [owner_of(shape, settings.parts) for shape in shapes]
        tops, rule = [shape.thickness or usual for shape in shapes], options.fill_rule
        self.painter = Painter(
            shapes, self._joined.rings_of, whose, rule, settings.cut_colors(), tops, drawing.palette
        )
        self._splits_colors = drawing.splits_colors
        if not len(points := np.concatenate([each.points for each in self.painter.layers[: len(shapes)]])):
            raise NoAreaError("it has no points")
        self.box = box_of(points) if drawing.page is None else box_of(points).clip(*drawing.page)

    def outline(self) -> Outline:
        layers = self.painter.layers
        whole, layer = merged(layers), owners(np.array([len(each.starts) - 1 for each in layers]))
        return Outline(whole.points, whole.starts, whole.closed, materials=layer, paint=self.painter.paint)

    def plan(self, shown: set[int], scale: float) -> Plan:
        """Returns the objects that its labels are to become. The core must have painted its faces."""
        return painted_plan(self.painter, shown, self._settings, self._options, scale, self._splits_colors)

    def warnings(self, of_meshes: tuple[str, ...]) -> list[str]:
        of_shapes = dict.fromkeys(text for shape in self.painter.seen_shapes() for text in shape.warnings)
        uncut = uncut_warnings(self.painter, self._settings.cut_colors())
        return [*of_shapes, *uncut, *self._joined.warnings, *dict.fromkeys(of_meshes)]

    def explained(self, error: NoAreaError, shown: set[int]) -> OutlineError:
        """Returns the error, or one that says why nothing is filled if that is known."""
        if shown:
            offset = option_name("offset")
            return ShrunkError(f"nothing is left of it after the {offset}; bring that closer to 0")
        if self.painter.colors_cut:
            return OutlineError("nothing to fill: all that it shows is in a cut color")
        if self._joined.warnings:
            return OutlineError("; ".join(["nothing to fill", *self._joined.warnings]))
        return error


class MapFeature:
    """Holds a group of one feature, which its own rule fills. A map may have too many to paint each."""

    gaps_closed = 0

    def __init__(self, shape: Shape, box: Floats) -> None:
        self.name, self._shape, self.box = f'"{shape.name}"', shape, box

    def outline(self) -> Outline:
        shape = self._shape
        rule = shape.fill_rule if shape.closed is None else "EVEN_ODD"  # lines are stroked as drawn
        return Outline(shape.points, shape.starts, shape.closed, fill_rule=rule)

    def plan(self, shown: set[int], scale: float) -> Plan:
        shape = self._shape
        thickness = shape.thickness * scale if shape.thickness else math.nan
        row = Row(0, 0, thickness, shape.floor * scale)
        return Plan([ModelObject(None, [], shape.name, "", shape.properties)], [None], [row])

    def warnings(self, of_meshes: tuple[str, ...]) -> list[str]:
        return [f"{self.name}: {text}" for text in of_meshes]


Group = Mosaic | MapFeature
