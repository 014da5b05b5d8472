"""Which files are read, and where each is written. No output is an input, and none is used twice."""

from __future__ import annotations

import os
import unicodedata
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..formats.table import FORMATS, Format, format_of
from ..writers.names import as_file_name
from ..writers.table import WRITERS
from .arguments import DEFAULT_FORMAT, OUTPUT_EXTENSIONS, Arguments


class UsageError(Exception):
    """Says why the command cannot be started as it was typed."""


class Input(NamedTuple):
    """Holds a file to read."""

    path: Path
    name: Path  # its place in an output folder, without an extension
    error: str = ""  # why it cannot be read, where that is plain already


class Conversion(NamedTuple):
    """Holds a file to write, and those that go into it."""

    inputs: list[Input]
    output: Path
    file_per_part: bool = False  # each named as the output and then as its part

    @property
    def format(self) -> str:
        return extension_of(self.output)


def extension_of(path: Path) -> str:
    """Returns the extension, in lower case and without its dot."""
    return path.suffix[1:].lower()


def plan(arguments: Arguments) -> list[Conversion]:
    """Returns the files to write, each with its inputs. Raises `UsageError` if that cannot be done."""
    output, format = arguments.output, arguments.format
    in_folders = [each for each in FORMATS if each.name in (arguments.input_format or [FORMATS[0].name])]
    inputs: dict[Path, Input] = {}
    for path in arguments.inputs:
        for found in _inputs_in(path, in_folders):
            # A file that is named twice is read once, but a link to it is an icon of its own.
            inputs.setdefault(Path(os.path.realpath(found.path.parent), found.path.name), found)
    if (arguments.object or arguments.collection) and "blend" not in map(extension_of, inputs):
        raise UsageError("--object and --collection choose from .blend files, and no input is one")
    if not output:
        raise UsageError("the output's name is empty")
    target = Path(output)
    read = {_identity(found.path) for found in inputs.values()}
    try:
        is_folder = output.endswith(("/", os.sep)) or target.is_dir() or not target.suffix
        folder = target if is_folder else target.parent
        existing = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
    except OSError as error:
        raise UsageError(f'cannot write to "{output}": {error.strerror}') from error
    if not existing.is_dir():
        raise UsageError(f'cannot write to "{output}": "{existing}" is a file, not a folder')
    if is_folder:
        jobs = _job_each(list(inputs.values()), target, format or DEFAULT_FORMAT, read)
        in_parts = format == "stl" and arguments.settings.get("parts", "ONE") != "ONE"  # STL has no objects
        return [job._replace(file_per_part=in_parts and bool(format_of(job.inputs[0].path))) for job in jobs]
    if extension_of(target) not in WRITERS:
        raise UsageError(
            f'cannot write "{target.suffix}" files: use {OUTPUT_EXTENSIONS}, or end a folder with "/"'
        )
    if format not in (None, extension_of(target)):
        raise UsageError(f'--format {format} does not match the output "{output}"')
    if _identity(target) in read:
        raise UsageError(f'the output "{output}" is also an input, and an input is never overwritten')
    return [Conversion(list(inputs.values()), target)]


def _inputs_in(top: Path, formats: list[Format]) -> list[Input]:
    """Returns a file, or those in a folder and below it but for hidden ones, such as macOS's "._icon.svg"."""
    if not os.path.isdir(top):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        return [_file(top, Path(top.stem))]
    found: list[Input] = []
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=unreadable.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if format_of(path) in formats:
                found.append(_file(path, path.parent.relative_to(top) / path.stem))
    found += [Input(Path(each.filename), Path(), f"cannot be read: {each.strerror}") for each in unreadable]
    labels = " or ".join(format.label for format in formats)
    return found or [Input(top, Path(), f"the folder holds no {labels} files")]


def _file(path: Path, name: Path) -> Input:
    try:
        path.stat()
    except OSError as error:
        return Input(path, name, f"cannot be read: {error.strerror}")
    if not ((format_of(path) or extension_of(path) == "blend") and path.is_file()):
        known = ", ".join(extension for format in FORMATS for extension in format.extensions)
        return Input(path, name, f"not an {known} or .blend file, or a folder")
    return Input(path, name)


def _job_each(inputs: list[Input], folder: Path, format: str, read: set[str]) -> list[Conversion]:
    """Returns a conversion for each input. Where names clash, the later ones become icon-2, icon-3."""
    wanted = [folder / f"{found.name}.{format}" for found in inputs]
    reserved, taken = read | set(map(_identity, wanted)), set(read)
    jobs = []
    for found, output in zip(inputs, wanted, strict=True):
        if not found.error:
            if _identity(output) in taken:
                numbered = (folder / f"{found.name}-{number}.{format}" for number in count(2))
                output = next(path for path in numbered if _identity(path) not in reserved)
            taken.add(_identity(output))
            reserved.add(_identity(output))
        jobs.append(Conversion([found], output))
    return jobs


class PartFiles:
    """Holds the names that a run's files have, so that no part takes that of another file."""

    def __init__(self, jobs: list[Conversion]) -> None:
        self._taken = {_identity(job.output) for job in jobs if not job.file_per_part}

    def path_of(self, output: Path, part: str) -> Path:
        """Returns badge_Rim.stl for a part of badge.stl, or badge_Rim-2.stl if that is taken."""
        stem = f"{output.stem}_{as_file_name(part)}" if part else output.stem
        paths = (output.with_stem(f"{stem}-{number}" if number > 1 else stem) for number in count(1))
        path = next(path for path in paths if _identity(path) not in self._taken)
        self._taken.add(_identity(path))
        return path


def _identity(path: Path) -> str:
    """Returns a key that is equal for paths that may be one file: by a link, a case or a Unicode form."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
