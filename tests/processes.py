"""Python in a process of its own, with Blender's user files kept in a test's folder."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run_python(*arguments, folder, **variables):
    """Gives stdout, and fails with all the output unless the exit code is 0."""
    variables["BLENDER_USER_RESOURCES"] = folder / "blender"
    variables["BLENDER_USER_RESOURCES"].mkdir(exist_ok=True)
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
