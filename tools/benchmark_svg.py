"""Times the command on folders of line icons and of filled icons, and on a file with too many dashes.

    python tools/benchmark_svg.py [--lines FOLDER] [--filled FOLDER] [--count 1000]

A set that is not given is generated: the same random shapes, once stroked and once filled.
Each run is a process of its own, and times are processor times. It needs Linux.
"""

from __future__ import annotations

import argparse
import os
import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
MOST_TIMES_SLOWER = 3.0
MOST_GROWTH = 1.1  # of the peak memory, from a tenth of the folder to all of it
MEMORY_CAP = 4 * 2**30

STROKED = 'fill="none" stroke="black" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" {}>{}</svg>'
MILLIONS_OF_DASHES = ICON.format(STROKED, '<circle cx="12" cy="12" r="9" stroke-dasharray="1e-6"/>')


class Run(NamedTuple):
    seconds: float
    megabytes: float  # at the peak
    exit_code: int
    messages: str


def generated(paint: str) -> Iterator[bytes]:
    """Icons of a rounded frame, a circle, a polyline and a curve."""
    numbers = random.Random(0)
    body = (
        '<rect x="2" y="2" width="{:.2f}" height="{:.2f}" rx="2"/><circle cx="{:.2f}" cy="{:.2f}" r="3"/>'
        '<path d="M{:.2f} {:.2f}L{:.2f} {:.2f} {:.2f} {:.2f}M4 {:.2f}Q{:.2f} {:.2f} 20 {:.2f}"/>'
    )
    while True:
        yield ICON.format(paint, body.format(*(numbers.uniform(5, 19) for _ in range(14)))).encode()


def sampled(folder: Path) -> Iterator[bytes]:
    paths = sorted(folder.rglob("*.svg"))
    random.Random(0).shuffle(paths)
    return map(Path.read_bytes, paths)


def convert(files: list[bytes], capped: bool = False) -> Run:
    """Runs the command on a folder of these files, into glb solids."""

    def cap_memory() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    with TemporaryDirectory() as folder, TemporaryDirectory() as meshes:
        for index, data in enumerate(files):
            Path(folder, f"{index}.svg").write_bytes(data)
        with subprocess.Popen(
            [sys.executable, "-m", "addon", folder, "-o", meshes, "--thickness", "0.05"],
            cwd=ROOT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=cap_memory if capped else None,
        ) as process:
            assert process.stdout
            messages = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, os.waitstatus_to_exitcode(status), messages)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lines", type=Path, help="a folder of line icons, such as lucide-static's")
    parser.add_argument("--filled", type=Path, help="a folder of filled icons, such as simple-icons'")
    parser.add_argument("--count", type=int, default=1000, help="icons of each kind")
    given = parser.parse_args()
    lines = list(islice(sampled(given.lines) if given.lines else generated(STROKED), given.count))
    filled = list(islice(sampled(given.filled) if given.filled else generated(""), given.count))
    if min(len(lines), len(filled)) < given.count:
        parser.error(f"a folder has fewer than {given.count:,} SVG files")

    few = lines[: max(given.count // 10, 1)]
    runs = {
        f"{len(filled):,} filled icons": convert(filled),
        f"{len(lines):,} line icons": convert(lines),
        f"{len(few):,} of the line icons": convert(few),
        "28 million dashes, under a 4 GB cap": convert([MILLIONS_OF_DASHES.encode()], capped=True),
    }
    print("| Input | Seconds | Peak MB | Exit code |\n|---|---|---|---|")
    for name, run in runs.items():
        print(f"| {name} | {run.seconds:.1f} | {run.megabytes:.0f} | {run.exit_code} |")
    fills, strokes, some, dashes = runs.values()
    slower, growth = strokes.seconds / fills.seconds, strokes.megabytes / some.megabytes
    print(f"\nLine icons take {slower:.2f} times as long as filled ones (target: {MOST_TIMES_SLOWER:g}).")
    print(f"Ten times the icons take {growth:.2f} times the memory (target: {MOST_GROWTH:g}).")
    is_right = fills.exit_code == strokes.exit_code == 0 and "dashes longer" in dashes.messages
    return 0 if is_right and slower <= MOST_TIMES_SLOWER and growth <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
