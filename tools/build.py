"""Write dist/earclip-<version>.zip, the extension that Blender installs.

Needs only the standard library. The first run downloads the wheels that the manifest lists.
"""

from __future__ import annotations

import argparse
import importlib.util
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "addon"
MANIFEST = ROOT / "blender_manifest.toml"
WHEELS = ROOT / "build" / "wheels"


def build(folder: Path) -> Path:
    manifest = tomllib.loads(MANIFEST.read_text(encoding="utf-8"))
    wheels = [WHEELS / Path(entry).name for entry in manifest["wheels"]]
    if missing := [wheel for wheel in wheels if not wheel.exists()]:
        download(missing)

    members = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    members |= {path.name: path for path in (MANIFEST, ROOT / "LICENSE")}
    members |= {f"wheels/{wheel.name}": wheel for wheel in wheels}
    contents = {name: members[name].read_bytes() for name in sorted(members)}

    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{manifest['id']}-{manifest['version']}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)  # with no date, the same files give the same zip
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return target


def download(wheels: list[Path]) -> None:
    pins = ["==".join(wheel.name.split("-")[:2]) for wheel in wheels]
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip"]
        if not importlib.util.find_spec("pip"):  # as in an environment made by uv
            venv.create(scratch, with_pip=True, symlinks=sys.platform != "win32")
            pip[0] = str(Path(sysconfig.get_path("scripts", "venv", {"base": scratch}), "python"))
        pure = ["--only-binary=:all:", "--platform=any"]  # some also have a compiled wheel for this machine
        command = [*pip, "download", "--quiet", "--no-deps", *pure, f"--dest={WHEELS}", *pins]
        if subprocess.run(command, check=False).returncode:
            sys.exit(f"Could not download {', '.join(pins)}. To build offline, put their wheels in {WHEELS}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder for the zip")
    print(build(parser.parse_args().output))
