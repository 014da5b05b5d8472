"""Carries out one job: fills its inputs, puts them in an empty scene, and exports that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..drawings.importing import Importer
from ..formats.model import Model
from ..formats.settings import Host
from ..formats.table import Format, format_of
from ..scene.artwork import add_objects
from ..scene.images import decode_image
from .arguments import Arguments
from .blend import append_objects, fill_blend
from .export import export_scene
from .interrupt import interruptible
from .plan import Conversion, kind_of
from .report import Report, Reporter
from .units import METRE


def convert(job: Conversion, arguments: Arguments, reporter: Reporter) -> None:
    """An input that fails is left out, and the others are still written."""
    reports: list[Report] = []
    artworks: list[tuple[str, Model]] = []
    libraries: list[Path] = []
    unit = arguments.unit or METRE
    importer = Importer(arguments.options, arguments.settings, Host(unit.metres, decode_image=decode_image))
    with TemporaryDirectory(prefix="earclip-") as scratch:
        for number, source in enumerate(job.inputs):
            report = reporter.start(source.path)
            reports.append(report)
            with _failing([report]), interruptible():
                if source.error:
                    report.error = source.error
                elif format := format_of(source.path):
                    artwork = importer.fill(source.path, format)
                    artworks.append((source.path.stem, artwork))
                    _count(
                        report,
                        [part.fill for part in artwork.objects],
                        artwork.warnings,
                        artwork.notes + _size_notes(format, arguments, job),
                    )
                    report.gaps_closed = artwork.gaps_closed
                else:
                    library = Path(scratch, f"{number}.blend")
                    _count(report, *fill_blend(source.path, arguments, library))
                    libraries.append(library)

        filled = [report for report in reports if not report.error]
        if filled:
            with _failing(filled, f'cannot write "{job.output}": '):
                bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
                for library in libraries:
                    append_objects(library)
                add_objects(artworks, bpy.data.scenes[0].collection)
                export_scene(job.output, unit)
                for report in filled:
                    report.ok, report.output = True, str(job.output)
    for report in reports:
        reporter.tell(report)


def _size_notes(format: Format, arguments: Arguments, job: Conversion) -> list[str]:
    """For the two ways to get a mesh far smaller than was meant."""
    keeps_size = format.settings(arguments.settings).keep_size
    if keeps_size and not arguments.unit and kind_of(job.output) == "stl":
        return ["it is in metres, and slicers read STL as millimetres; add --unit mm for a print"]
    if not keeps_size and "size" not in arguments.settings and arguments.unit not in (None, METRE):
        return ["it is one unit across; give --size, or --size keep for its true size"]
    return []


def _count(report: Report, fills: list[Mesh], warnings: list[str], notes: list[str]) -> None:
    report.warnings, report.notes = warnings, notes
    report.objects = len(fills)
    report.vertices = sum(len(fill.vertices) for fill in fills)
    report.faces = sum(len(fill.face_starts) - 1 for fill in fills)
    report.gaps_closed = sum(fill.gaps_closed for fill in fills)


@contextmanager
def _failing(reports: list[Report], prefix: str = "") -> Iterator[None]:
    """Whatever goes wrong is the error of these inputs alone, so that the batch goes on."""
    try:
        yield
    except Exception as error:
        for report in reports:
            report.error = prefix + _cause(error, report)


def _cause(error: Exception, report: Report) -> str:
    if isinstance(error, OutlineError):
        return error.cause if error.name == Path(report.input).name else str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, RuntimeError):  # an operator's report, which may hold an exporter's traceback
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        return "".join(lines[-1:]).removeprefix("Error: ")
    return f"{type(error).__name__}: {error}"
