"""Writes 3MF files: an object for each model, in millimetres and with Z up.

An object is one mesh, in which each part is a run of triangles with vertices of its own. PrusaSlicer reads
the runs and their extruders from a file beside the model. Other programs read each triangle's colour.
"""

from __future__ import annotations

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import CHUNK
from ..formats.colors import Color
from ..formats.model import Model
from .names import printable
from .parts import Part, parts_of

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTENT_TYPES = """<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="config" ContentType="application/xml"/>
</Types>
"""
_RELATIONSHIPS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"""
_MODEL = """<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
 xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
 xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06">
<metadata name="Application">Earclip</metadata>
"""
_PALETTE_ID, _FIRST_OBJECT_ID = 1, 2
_FARTHEST = 1e9  # mm from the origin: lib3mf refuses a file that has a larger coordinate
_VERTEX = '<vertex x="%.9g" y="%.9g" z="%.9g"/>\n'  # nine digits keep float32 numbers apart
_TRIANGLE = f'<triangle v1="%d" v2="%d" v3="%d" pid="{_PALETTE_ID}" p1="%d"%s/>\n'
# PrusaSlicer's codes for a triangle that is painted whole with extruder 1, 2, 3 and so on to its last, 15.
_PAINTS = [f' slic3rpe:mmu_segmentation="{code}"' for code in ("4", "8", *(f"{k:X}C" for k in range(13)))]

_Objects = dict[int, tuple[str, list[Part]]]
"""The name and the parts of each object, by its id."""


def write(path: Path, models: Sequence[Model], metres_per_unit: float) -> None:
    """Writes models whose faces are triangles and whose materials are colours. Each colour is an extruder."""
    palette: dict[Color, int] = {}
    objects = {id: (each.name, parts_of(each, palette)) for id, each in enumerate(models, _FIRST_OBJECT_ID)}
    files = {
        "[Content_Types].xml": [_CONTENT_TYPES],
        "_rels/.rels": [_RELATIONSHIPS],
        "3D/3dmodel.model": _model(objects, palette, 1000 * metres_per_unit),
        "Metadata/Slic3r_PE_model.config": _slicer_config(objects),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, texts in files.items():
            with archive.open(name, "w") as file:
                file.write(_XML.encode())
                file.writelines(text.encode() for text in texts)


def _model(objects: _Objects, palette: Iterable[Color], scale: float) -> Iterator[str]:
    yield f'{_MODEL}<resources>\n<m:colorgroup id="{_PALETTE_ID}">\n'
    yield from (f'<m:color color="#{color.hex()}"/>\n' for color in palette)
    yield "</m:colorgroup>\n"
    for id, (name, parts) in objects.items():
        yield f'<object id="{id}" type="model" name={_quoted(name)}'
        yield f' pid="{_PALETTE_ID}" pindex="{parts[0].color}">\n<mesh>\n<vertices>\n'
        for part in parts:
            if abs(part.points).max() * scale > _FARTHEST:
                raise OSError(f'"{name}" reaches past 1,000 km, the most that 3MF can hold; make it smaller')
            yield from _lines(_VERTEX, *(part.points * scale + 0.0).T)
        yield "</vertices>\n<triangles>\n"
        first = 0
        for part in parts:
            yield from _lines(_TRIANGLE, *(part.triangles + first).T, part.colors, _paints(part))
            first += len(part.points)
        yield "</triangles>\n</mesh>\n</object>\n"
    yield "</resources>\n<build>\n"
    yield from (f'<item objectid="{id}"/>\n' for id in objects)
    yield "</build>\n</model>\n"


def _paints(part: Part) -> NDArray[Any]:
    """Returns the attribute that paints each triangle for PrusaSlicer, or "" in its part's colour."""
    is_painted = (part.colors != part.color) & (part.colors < len(_PAINTS))
    return np.array([*_PAINTS, ""], object)[np.where(is_painted, part.colors, -1)]


def _slicer_config(objects: _Objects) -> Iterator[str]:
    yield "<config>\n"
    for id, (name, parts) in objects.items():
        yield f'<object id="{id}">\n<metadata type="object" key="name" value={_quoted(name)}/>\n'
        first = 0
        for part in parts:
            yield f'<volume firstid="{first}" lastid="{first + len(part.triangles) - 1}">\n'
            yield f'<metadata type="volume" key="name" value={_quoted(part.name)}/>\n'
            yield f'<metadata type="volume" key="extruder" value="{part.color + 1}"/>\n</volume>\n'
            first += len(part.triangles)
        yield "</object>\n"
    yield "</config>\n"


def _lines(template: str, *columns: NDArray[Any]) -> Iterator[str]:
    """Yields the template filled in with each row of the columns, many rows at a time."""
    for at in range(0, len(columns[0]), CHUNK):
        rows = zip(*(column[at : at + CHUNK].tolist() for column in columns), strict=True)
        yield "".join(template % row for row in rows)


def _quoted(name: str) -> str:
    return quoteattr(printable(name))
