"""Prints the tables of docs/benchmark.md as Markdown. A wrong mesh stops it. It needs Linux."""

from __future__ import annotations

import argparse
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from . import (
    all_quads,
    files,
    fills,
    gradients,
    inflate,
    live,
    live_surface,
    options,
    profiles,
    surfaces,
    tracing,
)
from .measure import Bench, run_in_blender

TABLES = {
    "fills": fills.beside_other_fills,
    "growth": fills.growth,
    "core": fills.core,
    "offsets": options.offsets,
    "bevels": options.bevels,
    "folds": options.folds,
    "bases": options.bases,
    "inflate": inflate.balloons,
    "profiles": profiles.profiles,
    "all-quads": all_quads.all_quads,
    "surfaces": surfaces.titles,
    "angles": options.angles,
    "angle-growth": options.angle_growth,
    "quads": options.quads,
    "live": live.steps,
    "title": live.title,
    "sliding": live_surface.sliding,
    "readers": files.readers,
    "town": files.town,
    "command": files.command,
    "gradients": gradients.logos,
    "tracing": tracing.logos,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.benchmark", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{', '.join(TABLES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="tiny inputs, whose figures mean nothing")
    parser.add_argument("--lines", type=Path, help="a folder of line icons, for the command")
    parser.add_argument("--filled", type=Path, help="a folder of filled icons, for the command")
    given = parser.parse_args()
    if unknown := set(given.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(sorted(unknown))}")
    for name in given.tables or TABLES:
        start = time.monotonic()
        with redirect_stdout(sys.stderr):  # the operators' reports
            heading, *rows = TABLES[name](Bench(given.quick, given.lines, given.filled))
        lines = [f"| {' | '.join(row)} |" for row in (heading, *rows)]
        print("", lines[0], "|---|" + "---:|" * (len(heading) - 1), *lines[1:], "", sep="\n", flush=True)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)


run_in_blender(main)
