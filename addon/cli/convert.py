"""Carries out one conversion: fills its inputs, and writes their models into one file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.model.errors import OutlineError
from ..drawings.importing import Importer
from ..formats.model import Model, lay_out
from ..formats.settings import Host
from ..formats.table import Format, format_of
from ..scene.images import decode_image
from ..scene.names import plain_name
from ..writers.table import writer_for
from . import export
from .arguments import Arguments
from .blend import fill_blend
from .interrupt import interruptible
from .plan import Conversion, extension_of
from .report import Report, Reporter


def convert(job: Conversion, arguments: Arguments, reporter: Reporter) -> None:
    """Writes the job's file and reports on its inputs. One that fails is left out."""
    models: list[Model] = []
    metres, reports = arguments.metres_per_unit, []
    importer = Importer(arguments.options, arguments.settings, Host(metres, decode_image=decode_image))
    with TemporaryDirectory(prefix="earclip-") as scratch:
        for number, source in enumerate(job.inputs):
            reports.append(report := reporter.start(source.path))
            with _failing([report]), interruptible():
                if source.error:
                    raise OutlineError(source.error)
                if format := format_of(source.path):
                    model = importer.fill(source.path, format)
                    model.notes += _size_notes(format, arguments, job)
                else:
                    model = fill_blend(source.path, arguments, Path(scratch, f"{number}.blend"))
                report.describe(model)
                models.append(model)
        if filled := [report for report in reports if not report.error]:
            with _failing(filled, f'cannot write "{job.output}": '):
                lay_out(models)
                _write_whole(job.output, models, metres)
                for report in filled:
                    report.ok, report.output = True, str(job.output)
    for report in reports:
        reporter.tell(report)


def _write_whole(output: Path, models: list[Model], metres_per_unit: float) -> None:
    """Writes into a folder beside the output and then moves the files, so a failure leaves the old ones."""
    if output.is_dir():
        raise OSError("a folder has that name")
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".earclip-", dir=output.parent) as folder:
        stem = plain_name(output.stem.replace("\\", "?"))  # Blender takes a backslash for a folder's end
        staged = Path(folder, f"{stem}.{extension_of(output)}").absolute()
        with interruptible():
            writer_for(extension_of(output), export.write)(staged, models, metres_per_unit)
        for companion in staged.parent.iterdir():  # an .obj's .mtl and images
            if companion != staged:
                companion.replace(output.with_name(companion.name))
        staged.replace(output)


def _size_notes(format: Format, arguments: Arguments, job: Conversion) -> list[str]:
    """Returns a note for either of the two ways to get a mesh far smaller than was meant."""
    keeps_size = format.settings(arguments.settings).keep_size
    if keeps_size and not arguments.unit and extension_of(job.output) == "stl":
        return ["it is in metres, and slicers read STL as millimetres; add --unit mm for a print"]
    if not keeps_size and "size" not in arguments.settings and arguments.metres_per_unit != 1:
        return ["it is one unit across; give --size, or --size keep for its true size"]
    return []


@contextmanager
def _failing(reports: list[Report], prefix: str = "") -> Iterator[None]:
    """Makes whatever goes wrong the error of these inputs alone, so that the batch goes on."""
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
