"""Reads a flawed text file as CAD programs do, with `ezdxf.recover`, unless that would lose geometry."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from ezdxf.audit import AuditError
from ezdxf.lldxf.const import DXFStructureError
from ezdxf.lldxf.types import TYPE_TABLE, DXFTag, DXFVertex
from ezdxf.recover import Recover

from .entities import UNREAD_KINDS
from .limits import records_within_limits

_LINE_BREAK = re.compile(rb"\r*\n|\r")  # a file may have been converted to CRLF twice
_COMMENT = 999
_FREE_TEXT = {1, 3, 4, *range(300, 310), _COMMENT, 1000}  # group codes whose value a user has typed
_DRAWN_SECTIONS = (b"BLOCKS", b"ENTITIES")
_LOOKS = {48, 62, 370, 420}  # the group codes of an entity's dash length, colour and line weight


def recovered(data: bytes) -> Iterator[DXFTag]:
    """Yields the tags of the mended file. Raises `DXFStructureError` rather than drop an entity."""
    recovery = Recover.run(io.BytesIO(data), _tags)
    for code, message in recovery.fixes:
        if code == AuditError.FOUND_TAG_OUTSIDE_SECTION and "(0, " in message:
            raise DXFStructureError(message)
    for records in recovery.section_dict.values():
        for tag in chain.from_iterable(records):
            yield from tag.dxftags() if isinstance(tag, DXFVertex) else (tag,)
        yield DXFTag(0, "ENDSEC")
    yield DXFTag(0, "EOF")


def _tags(stream: BinaryIO) -> Iterator[DXFTag]:
    tags = _with_sound_numbers(_paired(_LINE_BREAK.split(stream.read())))
    return chain.from_iterable(records_within_limits(tags))


def _paired(lines: list[bytes]) -> Iterator[tuple[int, bytes, int]]:
    """Yields each group code with its value and the value's line number, and passes over stray lines."""
    at, code = 0, _COMMENT
    while at + 1 < len(lines):
        if not lines[at].strip() or (code in _FREE_TEXT and not _is_in_step(lines, at)):
            at += 1
            continue
        if not lines[at].strip().isdigit():
            found = lines[at].decode(errors="replace")
            raise DXFStructureError(f'"{found}" at line {at + 1} is no group code')
        code = int(lines[at])
        if not lines[at + 1] and code not in _FREE_TEXT and not _is_in_step(lines, at + 2):
            at += 1  # the value comes after an empty line
        yield code, lines[at + 1], at + 2
        if not code and lines[at + 1] == b"EOF":
            return
        at += 2


def _is_in_step(lines: list[bytes], first: int) -> bool:
    """Returns whether the lines from the `first` on pair up as group codes and values.

    Numbers could be either, so it looks as far as the first value that is text.
    """
    for at in range(first, len(lines) - 1, 2):
        if not lines[at].strip().isdigit():
            return False
        if int(lines[at]) not in TYPE_TABLE and not _is_number(lines[at + 1]):
            break
    return True


def _with_sound_numbers(pairs: Iterable[tuple[int, bytes, int]]) -> Iterator[DXFTag]:
    """Yields the tags. A number such as 1.#INF becomes 0, but is refused in geometry: ezdxf would guess."""
    section = record = b""
    for code, value, line in pairs:
        if code == 0:
            record = value
        elif code == 2 and record == b"SECTION":
            section, record = value, b""
        elif code in TYPE_TABLE and not _is_number(value):
            is_read = section in _DRAWN_SECTIONS and record.decode("latin-1") not in UNREAD_KINDS
            if is_read and code not in _LOOKS:
                raise DXFStructureError(f'"{value.decode(errors="replace")}" near line {line} is no number')
            value = b"0"
        if code != _COMMENT:
            yield DXFTag(code, value)


def _is_number(value: bytes) -> bool:
    try:
        float(value)
    except ValueError:
        return False
    return True
