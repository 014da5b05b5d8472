"""Fills the inputs in order. Small drawings are read ahead and filled together, which is much quicker."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ..core.model.checks import listed
from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..drawings.fill import Filling, fill_together
from ..drawings.importing import Importer
from ..formats.drawing import Drawing, Pixels
from ..formats.model import Model
from ..formats.settings import Host, ImportSettings
from ..formats.table import Format, format_of
from .advice import print_notes, unit_notes
from .arguments import Arguments
from .plan import Conversion
from .report import cause_of

# The most that is read ahead. More gains no speed, and only takes memory.
_BATCH_FILES, _BATCH_POINTS = 64, 20_000
_BYTES_PER_POINT = 1000  # of the outline, in a finished solid


class _Read(NamedTuple):
    """Holds a file that is read, and how it is to be filled."""

    path: Path
    drawing: Drawing
    options: Options
    settings: ImportSettings


class _Blend(NamedTuple):
    """Holds a .blend file, which is opened only when its turn comes, and where its results are kept."""

    path: Path
    library: Path


class Inputs:
    """Holds what the inputs of a run share. `scratch` is a folder for the results of .blend files."""

    def __init__(self, jobs: list[Conversion], arguments: Arguments, scratch: Path) -> None:
        self._jobs, self._arguments, self._scratch = jobs, arguments, scratch
        self._output, self._options = jobs[0].format, arguments.options
        if self._output == "3mf":  # which has a colour for each triangle
            self._options = replace(self._options, faces="TRIANGLES")

    def models(self) -> Iterator[Model | str]:
        """Yields the model of each input of each job, or why it has none."""
        for batch in _batches(self._opened()):
            reads = [each for each in batch if isinstance(each, _Read)]
            filled = (
                each for _, run in groupby(reads, attrgetter("options")) for each in self._filled([*run])
            )
            for each in batch:
                if isinstance(each, _Read):
                    yield next(filled)
                else:
                    yield self._filled_blend(each) if isinstance(each, _Blend) else each

    def _opened(self) -> Iterator[_Read | _Blend | str]:
        host = Host(self._arguments.metres_per_unit, decode_image=_decode_image)
        for job in self._jobs:
            importer = Importer(self._options, self._arguments.settings, host)
            for number, (path, _, error) in enumerate(job.inputs):
                if error:
                    yield error
                elif format := format_of(path):
                    yield self._read(path, format, importer)
                else:
                    yield _Blend(path, self._scratch / f"{number}.blend")

    def _read(self, path: Path, format: Format, importer: Importer) -> _Read | str:
        options, settings, preset = self._options, format.settings(importer.settings), self._arguments.preset
        try:
            drawing = importer.read(path, format)
            drawing.splits_colors = self._output == "3mf"
            drawing.is_print = self._output in ("stl", "3mf")
            if preset.values:
                sides = _longest_side(drawing, settings, self._arguments.metres_per_unit)
                options, settings = preset.scaled(options, *sides), preset.scaled(settings, *sides)
        except Exception as error:
            return cause_of(error, path)
        return _Read(path, drawing, options, settings)

    def _filled(self, reads: list[_Read]) -> list[Model | str]:
        """Returns the model of each file, or why it has none. They have the same options."""
        try:
            fillings = [Filling(*read[1:], self._arguments.metres_per_unit) for read in reads]
            fill_together(fillings)
        except Exception as error:
            if len(reads) == 1:
                return [cause_of(error, reads[0].path)]
        else:
            return [*map(self._finished, reads, fillings)]
        middle = len(reads) // 2  # the file at fault is found by halves
        return self._filled(reads[:middle]) + self._filled(reads[middle:])

    def _finished(self, read: _Read, filling: Filling) -> Model | str:
        try:
            model = filling.finished()
            model.name = read.path.stem
            model.notes += unit_notes(self._output, read.settings, self._arguments)
            return self._for_output(model, read.options, read.settings)
        except Exception as error:
            return cause_of(error, read.path)

    def _filled_blend(self, blend: _Blend) -> Model | str:
        from .blend import fill_blend

        try:
            model, options = fill_blend(
                blend.path, self._options, self._arguments, self._output, blend.library
            )
            return self._for_output(model, options, self._arguments.blend_settings)
        except Exception as error:
            return cause_of(error, blend.path)

    def _for_output(self, model: Model, options: Options, settings: ImportSettings) -> Model:
        """Returns the model with only what the output's format can hold, and with notes on printing it."""
        solids = [obj for obj in model.objects if obj.fill and obj.fill.is_solid]
        if self._output == "3mf":
            if not solids:
                raise OutlineError("it is flat, and 3MF holds only solids; give --thickness")
            if flat := [model.name_of(obj) for obj in model.objects if not (obj.fill and obj.fill.is_solid)]:
                model.warnings.append(f"3MF holds only solids, so what is flat is left out: {listed(flat)}")
            model.objects = solids
        if solids and self._output in ("stl", "3mf"):
            model.notes += print_notes(solids, self._output, options, settings, self._arguments)
        return model


def _batches(opened: Iterator[_Read | _Blend | str]) -> Iterator[list[_Read | _Blend | str]]:
    batch, points = [], 0
    for each in opened:
        batch.append(each)
        points += _weight(each) if isinstance(each, _Read) else 0
        if len(batch) == _BATCH_FILES or points >= _BATCH_POINTS:
            yield batch
            batch, points = [], 0
    yield batch


def _weight(read: _Read) -> int:
    """Returns the number of points of a plain solid that would take about as much memory as this file."""
    drawing, options = read.drawing, read.options
    if options.max_edge or options.inflate or options.faces == "ALL_QUADS":
        return _BATCH_POINTS  # these can make a large mesh of a few points
    rows = max(options.contour_count, 1)
    image = len(drawing.texture.data) if drawing.texture else 0
    return rows * sum(len(shape.points) for shape in drawing.shapes) + image // _BYTES_PER_POINT


def _longest_side(drawing: Drawing, settings: ImportSettings, metres_per_unit: float) -> tuple[float, float]:
    """Returns about how long a drawing is: in metres at its true size, and in units once it is placed."""
    metres = (drawing.longest_side() or 1.0) * (drawing.metres_per_unit or metres_per_unit)
    return metres, settings.placement.size or metres / metres_per_unit


def _decode_image(data: bytes) -> Pixels:
    from ..scene.images import decode_image  # which needs Blender

    return decode_image(data)
