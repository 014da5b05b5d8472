"""A DXF file as ezdxf's document, and its unit of length."""

from __future__ import annotations

import codecs
import io
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from ezdxf import recover
from ezdxf.audit import AuditError
from ezdxf.document import Drawing as Document
from ezdxf.filemanagement import dxf_stream_info
from ezdxf.lldxf.const import DXFStructureError
from ezdxf.lldxf.tagger import ascii_tags_loader, binary_tags_loader
from ezdxf.lldxf.types import DXFTag

from ...core.model.errors import OutlineError
from ..limits import check_limit, read_within
from .layers import readable
from .limits import MAX_ENTITIES, MAX_MEGABYTES, MAX_TAGS

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # or its remarks would reach stderr

_BINARY = b"AutoCAD Binary DXF"
_TRAILING_SPACE = re.compile(rb" (?<![ ].) *(?=[\r\n])")
_DECIMAL_COMMA = re.compile(rb"\n *(-?\d+,\d+)\r?\n")
# Records as they can be counted without parsing. Some may be missed, but nothing else matches.
_TEXT_RECORD = re.compile(rb"\n *0\r?\n[A-Z]")
_BINARY_RECORD = re.compile(rb"\0\0[A-Z]{3,12}\0")
_LAST_BYTES = 4096  # in which a whole file has its EOF

# What ezdxf says of flaws that lose nothing: QCAD's extra ENDSEC and order of coordinates, and no EOF.
_HARMLESS = ("without previous SECTION", "Missing required y coordinate", "missing EOF")

_INCH, _SURVEY_FOOT = 0.0254, 1200 / 3937
_METRES = {
    1: _INCH, 2: 12 * _INCH, 3: 63360 * _INCH, 4: 1e-3, 5: 1e-2, 6: 1.0, 7: 1e3, 8: 1e-6 * _INCH,
    9: 1e-3 * _INCH, 10: 36 * _INCH, 11: 1e-10, 12: 1e-9, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0, 17: 1e9,
    18: 1.495978707e11, 19: 9.4607304725808e15, 20: 3.0856775814913673e16,
    21: _SURVEY_FOOT, 22: _SURVEY_FOOT / 12, 23: 3 * _SURVEY_FOOT, 24: 5280 * _SURVEY_FOOT,
}  # fmt: skip
"""By the value of $INSUNITS."""


def load(path: Path) -> tuple[Document, float | None]:
    """Returns the document, and the metres in one of its units if it says so."""
    data = read_within(path, MAX_MEGABYTES)
    if data.startswith(b"AC10"):
        raise OutlineError("it is a DWG file; save it as DXF")
    if b"SECTION" not in data:
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        raise OutlineError("it is UTF-16 text; save it as UTF-8" if is_wide else "it is not a DXF file")
    is_binary = data.startswith(_BINARY)
    _check_size(entities=len((_BINARY_RECORD if is_binary else _TEXT_RECORD).findall(data)))
    try:
        document = Document.load(_within_limits(binary_tags_loader(data))) if is_binary else _text(data)
    except (OutlineError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, ezdxf raises nearly any kind
        raise OutlineError(_cause(error, data)) from error
    # ezdxf makes up a header, in metres, for a file that has none.
    return document, _METRES.get(document.header.get("$INSUNITS")) if b"$INSUNITS" in data else None


def _text(data: bytes) -> Document:
    _check_size(tags=data.count(b"\n") / 2)
    data = _TRAILING_SPACE.sub(b"", data.lstrip())  # ezdxf would not know "ENTITIES " for a section
    encoding = "utf-8-sig"
    if not data.startswith(codecs.BOM_UTF8):
        encoding = dxf_stream_info(io.TextIOWrapper(io.BytesIO(data), "latin-1")).encoding
    text = io.TextIOWrapper(io.BytesIO(data), encoding, "surrogateescape")
    try:
        return Document.load(_within_limits(ascii_tags_loader(text)))
    except DXFStructureError as error:
        if b"ENTITIES" not in data or not any(flaw in str(error) for flaw in _HARMLESS):
            raise
    return _recovered(data)


def _recovered(data: bytes) -> Document:
    """Returns what ezdxf's slower, forgiving loader reads, unless it guesses a number or drops an entity."""
    for _ in _within_limits(recover.bytes_loader(io.BytesIO(data))):
        pass
    document, auditor = recover.read(io.BytesIO(data))
    for entry in (*auditor.errors, *auditor.fixes):
        if entry.code in (AuditError.INVALID_FLOATING_POINT_VALUE, AuditError.MISSING_ENDSEC_TAG) or (
            entry.code == AuditError.FOUND_TAG_OUTSIDE_SECTION and "(0, " in entry.message
        ):
            raise DXFStructureError(entry.message.removeprefix("recovered ").partition(' as "')[0])
    return document


def _within_limits(tags: Iterable[DXFTag]) -> Iterator[DXFTag]:
    entities = 0
    for count, tag in enumerate(tags, 1):
        entities += not tag.code
        if entities > MAX_ENTITIES or count > MAX_TAGS:  # not a call for each of millions
            _check_size(entities, count)
        yield tag


def _check_size(entities: int = 0, tags: float = 0) -> None:
    for count, limit, what in (entities, MAX_ENTITIES, "entities"), (tags, MAX_TAGS, "group codes"):
        check_limit(count, limit, "it has", f"{what}; save the layers that you need to a file of their own")


def _cause(error: Exception, data: bytes) -> str:
    if isinstance(error, struct.error | StopIteration) or b"EOF" not in data[-_LAST_BYTES:]:
        return "it is cut short; save or copy it again"
    detail = " ".join(readable(str(error)).split()).removeprefix("DXFStructureError: ")[:200].rstrip(".")
    if "float" in detail and (comma := _DECIMAL_COMMA.search(data)):
        detail += f"; numbers such as {comma[1].decode()} need a decimal point"
    return f"it is not valid DXF: {detail}"
