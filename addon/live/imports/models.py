"""The model of an import's bytes and settings, made by the functions that fill any file.

What was parsed is kept under the digest of its bytes, so that no undo or reload can leave it stale.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats
from ...core.base.progress import Progress, no_progress
from ...core.model.options import Options
from ...core.model.target import Target
from ...drawings.fill import Filling, fill_together
from ...drawings.importing import host_for
from ...drawings.mirror import mirror_axis
from ...formats.drawing import Drawing
from ...formats.model import Model
from ...formats.settings import Host, ImportSettings
from ...formats.table import Format
from .aligning import Alignment

_NOT_READ = ("size", "mirror", "step", "line_width")  # settings that no reader needs
_MOST_BYTES = 256_000_000  # of parsed drawings, beside the one in use
_BYTES_PER_SHAPE = 1000  # about what Python needs for one, beside its points


class KeptFile(NamedTuple):
    """Holds a file as an import keeps it, with the scene's unit and the map origin that it was read for."""

    digest: str
    format: Format
    host: Host
    load: Callable[[], bytes]
    alignment: Alignment = Alignment()  # into the coordinates of the import's first file


@dataclass
class PlacedModel(Model):
    """Holds a model, in which a point of the import's first file lies at `(point - anchor) * scale`."""

    anchor: Floats = field(default_factory=lambda: np.zeros(2))
    scale: Floats = field(default_factory=lambda: np.ones(2))  # its X is negative if it is mirrored


_drawings: dict[str, tuple[Drawing, int]] = {}  # each with its size, and the last used at the end


def drawing_of(file: KeptFile, options: Options, settings: ImportSettings) -> Drawing:
    """Returns the drawing in a file, which must not be changed."""
    host = host_for(file.host, options)
    read = [item for item in vars(settings).items() if item[0] not in _NOT_READ]
    key = repr([file.digest, file.format.name, read, host])
    drawing, size = _drawings.pop(key, (None, 0))
    if drawing is None:
        drawing = file.format.read(file.load(), settings, host)
        size = sum(shape.points.nbytes + _BYTES_PER_SHAPE for shape in drawing.shapes)
        size += len(drawing.texture.data) if drawing.texture else 0
    while sum(other for _, other in _drawings.values()) > _MOST_BYTES:
        del _drawings[next(iter(_drawings))]
    _drawings[key] = drawing, size
    return drawing


def model_of(
    file: KeptFile,
    options: Options,
    settings: ImportSettings,
    onto: Target | None = None,
    progress: Progress = no_progress,
) -> PlacedModel:
    """Returns the filled drawing of a file."""
    drawing = drawing_of(file, options, settings)
    shapes = [*map(copy, drawing.shapes)] if drawing.is_map else drawing.shapes  # filling sets their heights
    filling = Filling(replace(drawing, shapes=shapes), options, settings, file.host.metres_per_unit, onto)
    fill_together([filling], progress)
    anchor, scale = np.array(filling.placing.anchor), np.full(2, filling.placing.scale / file.alignment.scale)
    if settings.mirror:
        anchor[0], scale[0] = 2 * mirror_axis(drawing) - anchor[0], -scale[0]
    return PlacedModel(**vars(filling.finished()), anchor=file.alignment.of(anchor), scale=scale)


def forget() -> None:
    """Lets go of every parsed drawing."""
    _drawings.clear()
