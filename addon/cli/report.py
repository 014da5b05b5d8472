"""What the command prints: progress and problems on stderr, and only the result on stdout."""

from __future__ import annotations

import json
import os
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TextIO

from ..core.model.errors import OutlineError
from ..formats.model import Model

_LONG_BATCH = 10  # inputs: from here on a log gets a line for each tenth
_SECONDS_BETWEEN_LINES = 30  # at most, so that the log of a slow batch does not look stuck


@dataclass
class Report:
    """Holds how one input went. Its fields are the keys of `--json`."""

    input: str
    output: str | None = None
    outputs: list[str] = field(default_factory=list)  # several where each part has a file
    ok: bool = False
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    objects: int = 0
    vertices: int = 0
    faces: int = 0
    gaps_closed: int = 0

    def describe(self, model: Model) -> None:
        """Takes over the messages and the counts of the input's model."""
        self.warnings, self.notes, self.gaps_closed = model.warnings, model.notes, model.gaps_closed
        self.objects = len(model.objects)
        self.vertices = sum(len(fill.vertices) for fill in model.fills)
        self.faces = sum(len(fill.materials) for fill in model.fills)


class Reporter:
    """Holds the reports of a run, and prints them with its progress."""

    def __init__(self, total: int, warnings: list[str], stdout: TextIO, stderr: TextIO) -> None:
        """The warnings are about the whole run. They are printed once, and are in each report of `--json`."""
        self.failures = 0
        self._stdout, self._stderr = stdout, stderr
        self._total = total
        self._reports: list[Report] = []
        self._last_progress = time.monotonic()
        self._line_width = 0  # of the progress line that a terminal is showing
        self._warnings = warnings
        for warning in warnings:
            self.say(f"warning: {warning}")

    def start(self, path: Path) -> Report:
        self._show_progress()
        self._reports.append(Report(str(path)))
        return self._reports[-1]

    def tell(self, report: Report) -> None:
        """Prints the problems of an input that is done with."""
        self.failures += not report.ok
        for note in report.notes:
            self.say(f"{report.input}: note: {note}")
        for warning in report.warnings:
            self.say(f"{report.input}: warning: {warning}")
        if report.error:
            self.say(f"{report.input}: error: {report.error}")

    def finish(self, as_json: bool) -> None:
        self._show_progress()
        self.say("", end="")
        if as_json:
            reports = [asdict(each) | {"warnings": self._warnings + each.warnings} for each in self._reports]
            _write(self._stdout, json.dumps(reports, indent=2) + "\n")
            return
        written = len({output for report in self._reports for output in report.outputs})
        filled, failed = self._total - self.failures, f", {self.failures} failed" if self.failures else ""
        _write(self._stdout, f"{filled} of {self._total} filled{failed}, {written} written\n")

    def _show_progress(self) -> None:
        """Prints how far the run is: on one line that changes in a terminal, or now and then in a log."""
        done = len(self._reports)
        line = f"{done}/{self._total} ({done / self._total:.0%})"
        is_tenth = done * _LONG_BATCH % self._total < _LONG_BATCH <= self._total
        if self._stderr.isatty() and self._total > 1:
            self.say(line, end="")
            self._line_width = len(line)
        elif done and (is_tenth or time.monotonic() - self._last_progress > _SECONDS_BETWEEN_LINES):
            self.say(line)
            self._last_progress = time.monotonic()

    def say(self, text: str, end: str = "\n") -> None:
        erase = f"\r{' ' * self._line_width}\r" if self._line_width else ""
        self._line_width = 0
        _write(self._stderr, erase + text + end)


def cause_of(error: Exception, path: Path) -> str:
    """Returns what a report on this file says of an error. Any kind is caught, so that a batch goes on."""
    if isinstance(error, OutlineError):
        return error.cause if error.name == path.name else str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for it"
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, RuntimeError):  # an operator's report, which may hold an exporter's traceback
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        return "".join(lines[-1:]).removeprefix("Error: ")
    return f"{type(error).__name__}: {error}"


def _write(stream: TextIO, text: str) -> None:
    """Writes the text, or drops it once a pipe's reader has gone, so that the work goes on."""
    try:
        print(text, end="", file=stream, flush=True)
    except BrokenPipeError:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
