"""Reads and fills files, for the command and for File > Import."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.base.progress import Progress, no_progress, step_of
from ..core.model.errors import OutlineError
from ..core.model.option_specs import Value
from ..core.model.options import Options
from ..core.model.target import Target
from ..formats.drawing import Drawing
from ..formats.model import Model
from ..formats.settings import Host
from ..formats.table import Format
from ..formats.units import unlikely_size_notes
from .fill import fill_drawing

_SHARE_OF_READING = 0.4  # a rough share of the time, which only spaces the reports of progress


@dataclass
class Importer:
    """Holds what the files that go into one scene share. Each map lines up with the first one near it."""

    options: Options
    settings: Mapping[str, Value]  # the import settings that were given; each format has its defaults
    host: Host

    def read(self, path: Path, format: Format) -> Drawing:
        """Returns the drawing in a file. An error carries the file's name."""
        settings = format.settings(self.settings)
        with naming(path):
            drawing = format.read(path, settings, host_for(self.host, self.options))
        drawing.notes += unlikely_size_notes(drawing, settings)
        self.line_up_with(drawing)
        return drawing

    def line_up_with(self, drawing: Drawing) -> None:
        """Makes later maps line up with this drawing, if it is one."""
        if drawing.map_origin and drawing.map_origin not in self.host.map_origins:
            self.host = replace(self.host, map_origins=(*self.host.map_origins, drawing.map_origin))

    def fill(
        self, path: Path, format: Format, progress: Progress = no_progress, onto: Target | None = None
    ) -> Model:
        """Returns the model of a file, which may go `onto` a target. An error carries the file's name."""
        drawing, settings = self.read(path, format), format.settings(self.settings)
        progress(_SHARE_OF_READING)
        with naming(path):
            rest = step_of(progress, _SHARE_OF_READING, 1)
            model = fill_drawing(drawing, self.options, settings, self.host.metres_per_unit, rest, onto)
        model.name = path.stem
        return model


def host_for(host: Host, options: Options) -> Host:
    """Returns the host with what a reader needs to know of the options."""
    return replace(host, makes_solid=options.makes_solid or options.merges, strokes_lines=options.stroke > 0)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Gives the file's name to an `OutlineError`, and makes one of running out of memory."""
    try:
        yield
    except OutlineError as error:
        error.name = path.name
        raise
    except MemoryError:
        raise OutlineError(
            "there is not enough memory to fill it; import it in parts", name=path.name
        ) from None
