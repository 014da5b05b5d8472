"""Supplies what simple programs leave out and ezdxf needs: the version, subclass marks and SEQEND.

A record is a tag with the group code 0, which gives its type, and all tags up to the next such.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ezdxf.lldxf.const import DXF12, DXF2000, SUBCLASS_MARKER
from ezdxf.lldxf.tags import Tags
from ezdxf.lldxf.types import DXFTag

_VERSION = DXFTag(9, "$ACADVER")
_NO_HANDLE = DXFTag(5, "0")  # which ezdxf refuses, though it makes up one that is missing
# The records that ezdxf reads with or without marks, since R12 has them too.
_OF_R12 = {
    "ENDSEC", "BLOCK", "ENDBLK", "LINE", "ARC", "CIRCLE", "POINT", "SOLID", "TRACE", "3DFACE", "POLYLINE",
    "VERTEX", "SEQEND", "INSERT", "ATTRIB", "ATTDEF", "TEXT", "SHAPE", "DIMENSION", "EOF",
}  # fmt: skip
# The group codes that any entity may begin with: its type, handle, owners, space, layer, linetype and colour.
_COMMON = {0, 5, 102, 330, 360, 67, 410, 8, 6, 48, 60, 62, 370, 420}


def completed(records: Iterable[Tags]) -> Iterator[list[DXFTag]]:
    """Yields the records such that ezdxf reads all of each entity."""
    # The file's own header replaces this one.
    yield [DXFTag(0, "SECTION"), DXFTag(2, "HEADER"), _VERSION, DXFTag(1, DXF2000), DXFTag(0, "ENDSEC")]
    section = kind = ""
    drops_section = False
    for record in records:
        before, kind = kind, record[0].value.strip()
        if kind == "SECTION":
            section, drops_section = record.get_first_value(2, ""), False
            if section == "HEADER":
                _raise_version(record)
        elif section in ("BLOCKS", "ENTITIES"):
            if before == "VERTEX" and kind not in ("VERTEX", "SEQEND"):
                yield [DXFTag(0, "SEQEND")]
            if kind not in _OF_R12 and len(record.find_all(SUBCLASS_MARKER)) < 2:
                _mark_subclasses(record)
        elif section == "OBJECTS" and before == "SECTION":
            drops_section = not record.has_tag(SUBCLASS_MARKER)  # it has no geometry, so it needs no mending
        if record[1:2] == [_NO_HANDLE]:
            del record[1]
        if not drops_section or kind in ("ENDSEC", "EOF"):
            yield record


def _raise_version(header: Tags) -> None:
    """Makes an R12 file an R2000 file. In R12, ezdxf drops what follows a mark, such as "closed"."""
    if _VERSION not in header:
        header += _VERSION, DXFTag(1, DXF12)
    at = header.index(_VERSION) + 1
    if header[at].value <= DXF12:
        header[at] = DXFTag(1, DXF2000)


def _mark_subclasses(entity: Tags) -> None:
    """Puts two marks after the common tags. ezdxf goes by the place of the second, not by its name."""
    entity.remove_tags([SUBCLASS_MARKER])
    at = next((k for k, tag in enumerate(entity) if tag.code not in _COMMON), len(entity))
    entity[at:at] = DXFTag(SUBCLASS_MARKER, "AcDbEntity"), DXFTag(SUBCLASS_MARKER, entity[0].value)
