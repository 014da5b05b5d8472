"""Reads and fills files one after another, for the command and for File > Import."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.base.progress import Progress, no_progress, step_of
from ..core.model.errors import OutlineError
from ..core.model.option_specs import Value
from ..core.model.options import Options
from ..formats.model import Model
from ..formats.settings import Host
from ..formats.table import Format
from .fill import fill_drawing

_SHARE_OF_READING = 0.4  # a rough share of the time, which only spaces the reports of progress


@dataclass
class Importer:
    """Holds what the files that go into one scene share. Each map lines up with the first one near it."""

    options: Options
    settings: Mapping[str, Value]  # the import settings that were given; each format has its defaults
    host: Host

    def fill(self, path: Path, format: Format, progress: Progress = no_progress) -> Model:
        """Returns the model of a file. An error carries the file's name."""
        settings = format.settings(self.settings)
        try:
            drawing = format.read(path, settings, replace(self.host, makes_solid=self.options.makes_solid))
            progress(_SHARE_OF_READING)
            rest = step_of(progress, _SHARE_OF_READING, 1)
            model = fill_drawing(drawing, self.options, settings, self.host.metres_per_unit, rest)
        except OutlineError as error:
            error.name = path.name
            raise
        except MemoryError:
            raise OutlineError(
                "there is not enough memory to fill it; import it in parts", name=path.name
            ) from None
        if model.map_origin and model.map_origin not in self.host.map_origins:
            self.host = replace(self.host, map_origins=(*self.host.map_origins, model.map_origin))
        model.name = path.stem
        return model
