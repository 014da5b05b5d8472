"""Set up Blender and everything else in .venv-<version>/, then run a job there.

    python tools/run.py example     fill the bundled example into out/sign.blend and out/sign.png
    python tools/run.py test        run the tests; further arguments go to pytest
    python tools/run.py lint        run ruff and mypy
    python tools/run.py python ...  run that environment's Python

Needs only the standard library.
"""

from __future__ import annotations

import argparse
import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON_FOR_BLENDER = {"5.3": "3.13", "4.5": "3.11", "4.2": "3.11"}
JOBS: dict[str, list[list[str]]] = {
    "example": [["examples/sign.py"]],
    "test": [["-m", "pytest"]],
    "lint": [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy", "--strict"]],
    "python": [[]],
}
# What Blender links to on Linux, and the Debian or Ubuntu package that has it.
LIBRARIES = {
    "GL": "libgl1",
    "ICE": "libice6",
    "SM": "libsm6",
    "X11": "libx11-6",
    "Xext": "libxext6",
    "Xfixes": "libxfixes3",
    "Xi": "libxi6",
    "Xrender": "libxrender1",
    "Xxf86vm": "libxxf86vm1",
    "gomp": "libgomp1",
    "xkbcommon": "libxkbcommon0",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--blender", choices=PYTHON_FOR_BLENDER, help="default: the newest with a Python here"
    )
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    blender, interpreter = choose([options.blender] if options.blender else list(PYTHON_FOR_BLENDER))
    install_libraries()
    python = environment(blender, interpreter)
    for command in JOBS[options.job]:
        run(python, *command, *options.arguments)


def choose(blenders: list[str]) -> tuple[str, str]:
    """The first of these Blender versions whose Python is installed, and that Python."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for blender in blenders:
        version = PYTHON_FOR_BLENDER[blender]
        candidates = [sys.executable, shutil.which(f"python{version}")]
        for candidate in [*candidates, *map(str, pyenv.glob(f"versions/{version}.*/bin/python"))]:
            if candidate and version_of(candidate).startswith(f"Python {version}."):
                return blender, candidate
    wanted = sorted({PYTHON_FOR_BLENDER[blender] for blender in blenders})
    sys.exit(
        f"Blender needs Python {' or '.join(wanted)}. Install it, as `uv python install {wanted[-1]}` does."
    )


def version_of(python: str) -> str:
    return subprocess.run([python, "--version"], capture_output=True, text=True, check=False).stdout


def install_libraries() -> None:
    if sys.platform != "linux":
        return
    missing = [package for library, package in LIBRARIES.items() if not ctypes.util.find_library(library)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Blender needs the system libraries that Debian calls {' '.join(missing)}.")
    print(f"Installing the system libraries that Blender needs: {' '.join(missing)}", flush=True)
    apt = ["sudo", "apt-get"] if os.geteuid() else ["apt-get"]
    run(*apt, "update", "-qq")
    run(*apt, "install", "-qq", "--yes", "--no-install-recommends", *missing)


def environment(blender: str, interpreter: str) -> str:
    """The Python of an environment that is up to date with pyproject.toml."""
    folder = ROOT / f".venv-{blender}"
    python = str(folder / ("Scripts" if sys.platform == "win32" else "bin") / "python")
    project, installed = (ROOT / "pyproject.toml").read_bytes(), folder / "installed.toml"
    if not installed.exists() or installed.read_bytes() != project:
        print(f"Installing Blender {blender} and the development tools into {folder.name}", flush=True)
        run(interpreter, "-m", "venv", str(folder))
        run(python, "-m", "pip", "install", "--quiet", "--editable", ".[bpy,dev]", f"bpy=={blender}.*")
        installed.write_bytes(project)
    return python


def run(*command: str) -> None:
    if status := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(status)


if __name__ == "__main__":
    main()
