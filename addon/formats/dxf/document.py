"""A DXF file as ezdxf's document."""

from __future__ import annotations

import codecs
import io
import logging
import re
import struct
from collections.abc import Iterable
from itertools import chain

from ezdxf.document import Drawing as Document
from ezdxf.filemanagement import dxf_stream_info
from ezdxf.lldxf.tagger import ascii_tags_loader, binary_tags_loader
from ezdxf.lldxf.types import DXFTag

from ...core.model.errors import OutlineError
from ..limits import File, read_within
from .layers import readable
from .limits import MAX_MEGABYTES, check_size, records_within_limits
from .records import completed
from .recovery import recovered

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # or its remarks would reach stderr

_BINARY = b"AutoCAD Binary DXF"
_TRAILING_SPACE = re.compile(rb" (?<![ ].) *(?=[\r\n])")
_DECIMAL_COMMA = re.compile(rb"\n *(-?\d+,\d+)\r?\n")
_ENTITIES = re.compile(rb"SECTION\s+2\s+ENTITIES")
# Records as they can be counted without parsing. Some may be missed, but nothing else matches.
_TEXT_RECORD = re.compile(rb"\n *0\r?\n[A-Z]")
_BINARY_RECORD = re.compile(rb"\0\0[A-Z]{3,12}\0")
_LAST_BYTES = 4096  # in which a whole file has its EOF
_CUT_SHORT = "it is cut short; save or copy it again"


def load(file: File) -> Document:
    """Returns the document in a text or binary file. Raises `OutlineError` for one that cannot be read."""
    data = read_within(file, MAX_MEGABYTES)
    if data.startswith(b"AC10"):
        raise OutlineError("it is a DWG file; save it as DXF")
    if b"SECTION" not in data:
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        raise OutlineError("it is UTF-16 text; save it as UTF-8" if is_wide else "it is not a DXF file")
    is_binary = data.startswith(_BINARY)
    check_size(entities=len((_BINARY_RECORD if is_binary else _TEXT_RECORD).findall(data)))
    try:
        return _document(binary_tags_loader(data)) if is_binary else _text(data)
    except (OutlineError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, ezdxf raises nearly any kind
        raise OutlineError(_cause(error, data)) from error


def _text(data: bytes) -> Document:
    """Returns the document of a text file. One that the fast loader fails on goes through recovery."""
    check_size(tags=data.count(b"\n") / 2)
    data = _TRAILING_SPACE.sub(b"", data.lstrip())  # ezdxf would not know "ENTITIES " for a section
    if len(_ENTITIES.findall(data)) < 2:  # the fast loader would keep only the last
        try:
            text = io.TextIOWrapper(io.BytesIO(data), _encoding(data), "surrogateescape")
            return _document(ascii_tags_loader(text))
        except (OutlineError, MemoryError):
            raise
        except Exception:
            pass  # recovery says what is wrong, if it fails too
    if _is_cut_short(data):  # recovery would read a part in silence
        raise OutlineError(_CUT_SHORT)
    return _document(recovered(data.removeprefix(codecs.BOM_UTF8)))


def _encoding(data: bytes) -> str:
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return dxf_stream_info(io.TextIOWrapper(io.BytesIO(data), "latin-1")).encoding


def _document(tags: Iterable[DXFTag]) -> Document:
    return Document.load(chain.from_iterable(completed(records_within_limits(tags))))


def _is_cut_short(data: bytes) -> bool:
    """Returns whether the file ends neither with EOF, nor with a whole section once it has its entities."""
    end = data[-_LAST_BYTES:].rstrip()
    return b"EOF" not in end and not (end.endswith(b"ENDSEC") and b"ENTITIES" in data)


def _cause(error: Exception, data: bytes) -> str:
    if isinstance(error, struct.error | StopIteration) or _is_cut_short(data):
        return _CUT_SHORT
    detail = " ".join(readable(str(error)).split()).removeprefix("DXFStructureError: ")[:200].rstrip(".")
    if "no number" in detail and (comma := _DECIMAL_COMMA.search(data)):
        detail += f"; numbers such as {comma[1].decode()} need a decimal point"
    return f"it is not valid DXF: {detail}"
