"""Bytes that a .blend file holds once, in a hidden text datablock, named after them.

An object that points to one takes it along when it is appended, and it is not saved once none does.
"""

from __future__ import annotations

import zlib
from typing import Any

import bpy

from ...core.model.errors import OutlineError
from ..edits import sha1

_FAST = 3  # zlib's default takes three times as long on a map, for a tenth less


def store(data: bytes) -> Any:
    """Returns the datablock that holds these bytes."""
    digest = sha1(data)
    known: Any = bpy.data.texts.get((name := f".Earclip {digest}", None))
    text: Any = known or bpy.data.texts.new(name)  # filled anew in any case, which mends a damaged one
    text.use_fake_user = False
    text.earclip.digest, text.earclip.data = digest, zlib.compress(data, _FAST)
    return text


def load(text: Any, megabytes: int) -> bytes:
    """Returns the bytes in a datablock, and unpacks no more of them than the limit."""
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(text.earclip.data, megabytes * 1_000_000 + 1)
    except zlib.error:
        data = b""
    if not unpacker.eof:
        raise OutlineError("what the .blend file keeps of its drawing is damaged; reload it")
    return data


def release(text: Any) -> None:
    """Removes a datablock that nothing uses any more."""
    if text and not text.users and not text.library:
        bpy.data.texts.remove(text)
