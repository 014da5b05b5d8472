"""Carries out one job: fills its inputs, puts them in an empty scene, and exports that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from ..core.errors import OutlineError
from ..core.outline import Fill
from ..svg.fill import Artwork, fill_svg
from ..svg.objects import add_objects
from .arguments import Request
from .blend import append_objects, fill_blend
from .export import export_scene, plain_name
from .interrupt import stop_if_interrupted
from .plan import Job, kind_of
from .report import Report, Reporter


def convert(job: Job, request: Request, reporter: Reporter) -> None:
    """An input that fails is left out, and the others are still written."""
    reports: list[Report] = []
    artworks: list[tuple[str, Artwork]] = []
    libraries: list[Path] = []
    with TemporaryDirectory(prefix="earclip-") as scratch:
        for number, source in enumerate(job.inputs):
            report = reporter.start(source.path)
            reports.append(report)
            with _failing([report]):
                if source.error:
                    report.error = source.error
                elif kind_of(source.path) == "svg":
                    artwork = fill_svg(source.path, request.options, request.svg_placement)
                    artworks.append((plain_name(source.path.stem), artwork))
                    _count(report, [artwork.fill], artwork.warnings)
                else:
                    library = Path(scratch, f"{number}.blend")
                    _count(report, *fill_blend(source.path, request, library))
                    libraries.append(library)

        filled = [report for report in reports if not report.error]
        if filled:
            with _failing(filled, f'cannot write "{job.output}": '):
                bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
                for library in libraries:
                    append_objects(library)
                add_objects(artworks, bpy.data.scenes[0].collection)
                export_scene(job.output)
                for report in filled:
                    report.ok, report.output = True, str(job.output)
    for report in reports:
        reporter.tell(report)


def _count(report: Report, fills: list[Fill], warnings: list[str]) -> None:
    report.warnings = warnings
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
    stop_if_interrupted()


def _cause(error: Exception, report: Report) -> str:
    if isinstance(error, OutlineError):
        return error.cause if error.name == Path(report.input).name else str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, RuntimeError):  # an operator's report, which may hold an exporter's traceback
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        return "".join(lines[-1:]).removeprefix("Error: ")
    return f"{type(error).__name__}: {error}"
