"""The file formats that can be read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path

from ..core.model.option_specs import Job, OptionSpec, Value
from .drawing import Drawing
from .limits import File
from .settings import SETTING_SPECS, Host, ImportSettings


@dataclass(frozen=True)
class Format:
    label: str
    extensions: tuple[str, ...]
    job: Job
    own_settings: tuple[str, ...] = ()  # those that not every format has
    defaults: Mapping[str, Value] = field(default_factory=dict)  # where they differ from the settings' own
    folder: str = ""  # of its reader, if that is not its name

    @property
    def name(self) -> str:
        """Returns the name that `--input-format` and its operator's id use."""
        return self.label.lower()

    @cached_property
    def specs(self) -> list[OptionSpec]:
        """Returns the settings that it takes, with its defaults."""
        foreign = {name for format in FORMATS for name in format.own_settings} - set(self.own_settings)
        return [
            replace(spec, default=self.defaults.get(spec.name, spec.default))
            for spec in SETTING_SPECS
            if spec.name not in foreign
        ]

    def settings(self, given: Mapping[str, Value]) -> ImportSettings:
        """Returns those of the given values that it takes, and its defaults for the rest."""
        return ImportSettings(**{spec.name: given.get(spec.name, spec.default) for spec in self.specs})  # type: ignore[arg-type]

    @property
    def megabytes(self) -> int:
        """Returns the size past which a file is refused."""
        return int(import_module(f".{self.folder or self.name}.limits", __package__).MAX_MEGABYTES)

    def read(self, file: File, settings: ImportSettings, host: Host) -> Drawing:
        """Returns what its `reader.py` reads. That loads the format's libraries on first use."""
        reader = import_module(f".{self.folder or self.name}.reader", __package__)
        drawing: Drawing = reader.read(file, settings, host)
        return drawing


_TRUE_SIZE: dict[str, Value] = {"keep_size": True}
_TRACING = ("bounds", "step", "colors", "cut_color", "threshold", "max_points")
FORMATS = (
    Format("SVG", (".svg", ".svgz"), Job.LINE_WORK, ("bounds", "step", "colors", "cut_color", "strokes")),
    Format("DXF", (".dxf",), Job.LINE_WORK, ("layer", "skip_layer", "colors"), _TRUE_SIZE),
    Format(
        "GeoJSON",
        (".geojson", ".json", ".geojsonl", ".geojsons", ".geojsonseq", ".ndjson", ".jsonl"),
        Job.FILE,
        ("where", "height_from", "base_from", "line_width", "map_origin"),
        _TRUE_SIZE | {"origin": "KEEP"},
    ),
    Format("PNG", (".png",), Job.FILE, _TRACING, folder="image"),
    Format("JPEG", (".jpg", ".jpeg", ".jpe", ".jfif"), Job.FILE, _TRACING, folder="image"),
)


def format_of(path: Path) -> Format | None:
    """Returns the format that has the file's extension, in any case, or None."""
    return next((format for format in FORMATS if path.suffix.lower() in format.extensions), None)
