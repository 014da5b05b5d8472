"""The command: `earclip`, `python -m earclip` and `blender --command earclip`.

`arguments` and `plan` settle what is to be done. `convert` fills the inputs and hands their models to a
writer, and `report` tells how it went, on streams that `quiet` keeps for it.
Only `blend` and `export` need Blender.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from ..core.model.wording import worded
from ..formats.table import FORMATS
from ..writers.table import WRITERS
from .arguments import WORDING, parse
from .convert import convert
from .idle_flags import idle_flag_warnings
from .interrupt import Stopped, listening
from .plan import Conversion, UsageError, extension_of, plan
from .quiet import reserved
from .report import Reporter

DONE, SOME_FAILED, WRONG_USAGE = 0, 1, 2

_GET_BPY = """\
earclip needs Blender to {purpose}, and its module bpy could not be imported: {error}
Either install it, under Python 3.11 (Blender 4.2 to 5.0) or 3.13 (Blender 5.1 and later):
    pip install bpy
or install Earclip's zip in Blender, and run:
    blender --command earclip INPUT... -o OUTPUT
STL and 3MF from SVG, DXF and GeoJSON files need no Blender."""
_READ_WITHOUT_BLENDER = {
    extension[1:]
    for format in FORMATS
    if format.name in ("svg", "dxf", "geojson")
    for extension in format.extensions
}

_handles: list[Any] = []


def main() -> NoReturn:
    """Runs the command as a program of its own."""
    code = run(sys.argv[1:])
    bpy = sys.modules.get("bpy")
    if bpy is None:
        sys.exit(code)
    # The bpy 4.2 module crashes in its clean-up after a glTF export, which would spoil the exit code.
    shutil.rmtree(bpy.app.tempdir, ignore_errors=True)
    os._exit(code)


def run(argv: Sequence[str], prog: str = "earclip") -> int:
    """Returns the exit code of one run. What Blender has open may be replaced, and is never saved."""
    try:
        arguments = parse(argv, prog)
        jobs = plan(arguments)
    except SystemExit as stop:  # argparse has printed the help, or what is wrong
        sys.stdout.flush()
        return WRONG_USAGE if stop.code else DONE
    except UsageError as error:
        print(f"{prog}: error: {error}", file=sys.stderr)
        return WRONG_USAGE
    with reserved(sys.stdout, 1) as stdout, reserved(sys.stderr, 2) as stderr:
        if purpose := _use_of_blender(jobs):
            try:
                import bpy  # noqa: F401
            except ImportError as error:
                print(_GET_BPY.format(purpose=purpose, error=error), file=stderr)
                return WRONG_USAGE
        inputs = [source for job in jobs for source in job.inputs]
        reporter = Reporter(len(inputs), idle_flag_warnings(arguments, inputs), stdout, stderr)
        try:
            with listening(), worded(WORDING):
                convert(jobs, arguments, reporter)
        except Stopped as stopped:
            reporter.say("interrupted")
            return 128 + int(stopped.args[0])  # as a shell reports a signal
        reporter.finish(as_json=arguments.json)
    return SOME_FAILED if reporter.failures else DONE


def _use_of_blender(jobs: list[Conversion]) -> str:
    """Returns what the jobs need Blender for, or "" if they do without it."""
    if not WRITERS[jobs[0].format]:
        return f"write .{jobs[0].format} files"
    read = {extension_of(source.path) for job in jobs for source in job.inputs if not source.error}
    return next((f"read .{each} files" for each in sorted(read - _READ_WITHOUT_BLENDER)), "")


def register() -> None:
    import bpy

    command = partial(run, prog="blender --command earclip")
    _handles.append(bpy.utils.register_cli_command("earclip", command))  # type: ignore[func-returns-value]


def unregister() -> None:
    import bpy

    bpy.utils.unregister_cli_command(_handles.pop())
