"""Users' text as a file or a file's name can hold it."""

from __future__ import annotations

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # XML forbids most of these
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')  # on Windows, and on the card of a printer
_LONGEST_NAME = 100  # bytes, which leaves most of a file name's 255 for what stands round it


def printable(text: str) -> str:
    """Returns the text with "?" for each control character, and for what is no character at all."""
    return _UNPRINTABLE.sub("?", text)


def as_file_name(text: str) -> str:
    """Returns the text as a part of a file's name on any system."""
    return _NOT_IN_FILE_NAMES.sub("_", printable(text)).encode()[:_LONGEST_NAME].decode(errors="ignore")
