"""The table of logos that are traced in colours, each beside loading its picture."""

from __future__ import annotations

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import resvg_py
from PIL import Image

from .files import time_import
from .measure import Bench, Rows

SIDE, COLORS = 2048, ("1D3557", "E63946", "2A9D8F", "FFB703")
_RAY = '<path transform="rotate({} 50 50)" d="M50 8Q56 20 50 33Q47 20 50 8" fill="#{}"/>'
_LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
    f'<circle cx="50" cy="50" r="46" fill="#{COLORS[0]}"/>'
    + "".join(_RAY.format(15 * number, COLORS[1 + number % 3]) for number in range(24))
    + f'<rect x="39" y="39" width="22" height="22" rx="4" fill="#{COLORS[3]}"/></svg>'
)


def logos(bench: Bench) -> Rows:
    yield "Logo", "Import, s", "Loading, s", "Ratio", "Growth", "Peak MB"
    side = 200 if bench.quick else SIDE
    for label, kind in (("PNG, transparent", "png"), ("JPEG of quality 80, on white", "jpeg")):
        with TemporaryDirectory() as folder:
            _write(whole := Path(folder, f"whole.{kind}"), side)
            _write(tenth := Path(folder, f"tenth.{kind}"), round(side / 10**0.5))
            small, own, peak, least = bench.call(_time_tracing, tenth, whole)
        yield label, f"{own:.2f}", f"{least:.3f}", f"{own / least:.1f}", f"{own / small:.1f}", f"{peak:.0f}"


def _write(path: Path, side: int) -> None:
    background = "white" if path.suffix == ".jpeg" else None
    image = Image.open(io.BytesIO(resvg_py.svg_to_bytes(_LOGO, width=side, background=background)))
    (image.convert("RGB") if background else image).save(path, quality=80)


def _time_tracing(tenth: Path, whole: Path) -> list[float]:
    properties = {"colors": len(COLORS), "thickness": 0.05}
    figures = time_import(tenth, whole, properties)
    getattr(bpy.ops.import_scene, f"earclip_{whole.suffix[1:]}")(filepath=str(whole), **properties)
    assert len(bpy.data.objects[whole.stem].material_slots) == len(COLORS)
    return figures
