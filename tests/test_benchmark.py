"""The benchmark runs, and its page has the tables that it prints."""

import subprocess
import sys

import pytest

from tests.processes import ROOT
from tools.benchmark.measure import Bench

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads peak memory from /proc")


def tables(markdown):
    """Returns the lines of each table that has figures."""
    blocks = [block.strip().splitlines() for block in markdown.split("\n\n")]
    return [lines for lines in blocks if lines[1:] and lines[1].startswith("|---|---:")]


def test_a_quick_run_prints_every_table_of_the_page():
    words = [sys.executable, "-m", "tools.benchmark", "--quick"]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    printed, page = tables(done.stdout), tables((ROOT / "docs" / "benchmark.md").read_text(encoding="utf-8"))
    assert [lines[0] for lines in printed] == [lines[0] for lines in page]
    for heading, _, *rows in printed:
        assert {row.count("|") for row in rows} == {heading.count("|")}


def test_a_fill_is_timed_in_a_process_of_its_own():
    bench = Bench(quick=False)
    timing = bench.fill(bench.shapes("annulus", 2000))
    assert len(timing.meshes[0][1]) == 2000
    assert timing.seconds > 0 and timing.megabytes > 0
