"""Carries out the conversions: writes the models of each one's inputs, and reports on them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..formats.model import Model, lay_out
from ..writers.staging import staged
from ..writers.table import writer_for
from .arguments import Arguments
from .inputs import Inputs
from .interrupt import interruptible
from .plan import Conversion, PartFiles
from .report import Report, Reporter, cause_of


def convert(jobs: list[Conversion], arguments: Arguments, reporter: Reporter) -> None:
    """Writes the jobs' files and reports on their inputs. An input that fails is left out."""
    part_files = PartFiles(jobs)
    with TemporaryDirectory(prefix="earclip-") as scratch:
        found = Inputs(jobs, arguments, Path(scratch)).models()
        for job in jobs:
            reports, models = _next_models(job, found, reporter)
            filled = [report for report in reports if not report.error]
            try:
                outputs = _write(job, models, part_files, arguments.metres_per_unit) if models else []
            except Exception as error:
                for report in filled:
                    report.error = f'cannot write "{job.output}": {cause_of(error, job.output)}'
            else:
                for report in filled:
                    report.ok, report.output, report.outputs = True, outputs[0], outputs
            for report in reports:
                reporter.tell(report)


def _next_models(
    job: Conversion, found: Iterator[Model | str], reporter: Reporter
) -> tuple[list[Report], list[Model]]:
    """Returns a report for each of the job's inputs, and the models of those that could be filled."""
    reports, models = [], []
    for source in job.inputs:
        reports.append(report := reporter.start(source.path))
        with interruptible():
            model = next(found)
        if isinstance(model, str):
            report.error = model
        else:
            report.describe(model)
            models.append(model)
    return reports, models


def _write(job: Conversion, models: list[Model], part_files: PartFiles, metres_per_unit: float) -> list[str]:
    """Returns the paths of the job's files, once all are written. After a failure the old ones are left."""
    lay_out(models)
    files = {job.output: models}
    if job.file_per_part:
        (model,) = models
        files = {
            part_files.path_of(job.output, obj.name or obj.suffix): [replace(model, objects=[obj])]
            for obj in model.objects
        }
    with staged([*files]) as paths, interruptible():
        for path, content in zip(paths, files.values(), strict=True):
            writer_for(job.format, _write_by_blender)(path, content, metres_per_unit)
    return [*map(str, files)]


def _write_by_blender(path: Path, models: Sequence[Model], metres_per_unit: float) -> None:
    from .export import write

    write(path, models, metres_per_unit)
