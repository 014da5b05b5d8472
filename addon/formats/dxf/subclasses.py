"""Supplies the version and the subclass marks that simple programs leave out, and that ezdxf goes by."""

from __future__ import annotations

from itertools import islice
from typing import Any

from ezdxf.lldxf.const import DXF12, DXF2000, SUBCLASS_MARKER
from ezdxf.lldxf.tags import Tags
from ezdxf.lldxf.types import DXFTag

Sections = dict[str, list[Any]]
"""The records of each section as `Tags`, by its name."""

_VERSION = DXFTag(9, "$ACADVER")
# The records that ezdxf reads with or without marks, since R12 has them too.
_OF_R12 = {
    "SECTION", "BLOCK", "ENDBLK", "LINE", "ARC", "CIRCLE", "POINT", "SOLID", "TRACE", "3DFACE", "POLYLINE",
    "VERTEX", "SEQEND", "INSERT", "ATTRIB", "ATTDEF", "TEXT", "SHAPE", "DIMENSION",
}  # fmt: skip
# The group codes that any entity may begin with: its type, handle, owners, space, layer, linetype and colour.
_COMMON = {0, 5, 102, 330, 360, 67, 410, 8, 6, 48, 60, 62, 370, 420}


def mark_subclasses(sections: Sections) -> None:
    """Makes the sections such that ezdxf reads all of each entity, whether it had its marks or not."""
    _raise_version(sections.setdefault("HEADER", [Tags([DXFTag(0, "SECTION"), DXFTag(2, "HEADER")])])[0])
    for record in (*sections.get("BLOCKS", ()), *sections.get("ENTITIES", ())):
        if record[0].value not in _OF_R12 and not _has_marks(record, 2):
            record.remove_tags([SUBCLASS_MARKER])
            at = next((k for k, tag in enumerate(record) if tag.code not in _COMMON), len(record))
            # ezdxf goes by the place of the second mark, not by its name.
            record[at:at] = DXFTag(SUBCLASS_MARKER, "AcDbEntity"), DXFTag(SUBCLASS_MARKER, record[0].value)
    if any(not _has_marks(root, 1) for root in sections.get("OBJECTS", [])[1:2]):
        del sections["OBJECTS"]  # it holds no geometry, and ezdxf makes up what it needs


def _raise_version(header: Tags) -> None:
    """Makes an R12 file an R2000 file. In R12, ezdxf drops what follows a mark, such as "closed"."""
    if _VERSION not in header:
        header += _VERSION, DXFTag(1, DXF12)
    at = header.index(_VERSION) + 1
    if header[at].value <= DXF12:
        header[at] = DXFTag(1, DXF2000)


def _has_marks(record: Tags, count: int) -> bool:
    return len(list(islice((tag for tag in record if tag.code == SUBCLASS_MARKER), count))) == count
