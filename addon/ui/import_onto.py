"""Imports that go straight onto a target."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..core.base.progress import Progress
from ..core.model.option_specs import Choice, Group, Kind, OptionSpec
from ..core.model.options import Options
from ..drawings.importing import Importer
from ..formats.model import Model, ModelObject
from ..formats.table import Format
from ..scene.cutouts import PictureSlot
from ..scene.merging import merged
from ..scene.sides import SIDES, Site, site_at, site_of_map, site_on
from ..sources.target import read_target
from .onto import named_target

ONTO_ACTIVE = OptionSpec(
    name="onto_active",
    kind=Kind.SWITCH,
    group=Group.TARGET,
    default=False,
    label="Onto Active Object",
    description="Put the drawing on the surface of the active object",
    matters=lambda values: not values.onto,
)
SIDE = OptionSpec(
    name="side",
    kind=Kind.CHOICE,
    group=Group.TARGET,
    default="AUTO",
    label="Side",
    description="Where on the target the drawing's origin goes",
    choices=(
        Choice("AUTO", "Automatic", "The front, or the broad side of something flat"),
        *(Choice(side, side.title(), f"The middle of the {side.lower()}") for side in SIDES),
        Choice("CURSOR", "3D Cursor", "Where the 3D cursor lies on the target"),
    ),
)
_PITCH = 1.1  # times the size of the files, which leaves a tenth of it between two of them


def target_of(operator: Any, context: Any) -> Any:
    """Returns the object that an importer is to put its files on, or None."""
    if operator.onto_active and not operator.onto:
        if context.active_object is None:
            raise ValueError("there is no active object to lie on; click the target first")
        return context.active_object
    return named_target(context, operator.onto)


class FilesOnTarget:
    """Puts files on a target, in rows if there are several. Where they merge, they do so in turn."""

    def __init__(self, operator: Any, context: Any, obj: Any, options: Options, files: int) -> None:
        self._target = target = read_target(obj, options.merges)
        self._options, self._side, self._files = options, operator.side, files
        if operator.side == "CURSOR":
            self._site = site_at(target, np.array(context.scene.cursor.location))
        else:
            self._site = site_on(target, operator.side, options.wrap)
        self._map_site = site_of_map(target)
        self._columns = math.ceil(math.sqrt(files))
        self._merged: Model | None = None

    @property
    def size(self) -> float:
        """Returns the longest side at which each file fits, rounded to look well in the panel."""
        return float(f"{self._site.room / self._columns:.2g}")

    def fill(self, importer: Importer, path: Path, format: Format, index: int, progress: Progress) -> Model:
        """Returns the model of the file at this index. A merged one takes the place of those before it."""
        settings = format.settings(importer.settings)
        is_true_map = format.name == "geojson" and settings.keep_size and self._side == "AUTO"
        size = self.size if settings.keep_size else settings.size
        site = self._map_site if is_true_map else self._in_rows(index, size)
        model = importer.fill(path, format, progress, self._target.under(site.to_world))
        for obj in model.objects:
            obj.transform = site.to_world
        if self._options.merges:
            self._merge(model, site)
        return model

    def _in_rows(self, index: int, size: float) -> Site:
        row, column = divmod(index, self._columns)
        rows = math.ceil(self._files / self._columns)
        shift = np.eye(4)
        shift[:2, 3] = np.array([column - (self._columns - 1) / 2, (rows - 1) / 2 - row]) * _PITCH * size
        return self._site._replace(to_world=self._site.to_world @ shift)

    def _merge(self, model: Model, site: Site) -> None:
        (obj,) = model.objects
        assert obj.fill
        slots = [PictureSlot.of(model.texture, obj.fill)] if model.texture else obj.materials
        whole, slots = merged(obj.fill, slots, self._target, site.to_world, self._options)
        model.objects, model.texture = [ModelObject(whole, slots, transform=self._target.to_world)], None
        if self._merged:
            self._merged.objects = []
        self._merged, self._target = model, whole.as_target(self._target, slots)
