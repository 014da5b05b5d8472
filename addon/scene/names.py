"""Text from files as Blender and its exporters can take it: names and custom properties."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

import bpy

_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # control characters, and halves of surrogate pairs
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LONGEST_KEY = 63  # bytes; Blender refuses a longer one
_LONGEST_NAME = 255 if bpy.app.version >= (5, 0) else 63  # bytes; Blender cuts off the rest


def plain_name(name: str) -> str:
    """Returns the name as Blender can store it and an OBJ file can hold it.

    Blender takes only UTF-8. In OBJ a line break starts a line, and a last backslash joins the next.
    """
    name = cut_to_bytes(_UNFIT.sub("?", name), _LONGEST_NAME)
    return cut_to_bytes(name, _LONGEST_NAME - 1) + "_" if name.endswith("\\") else name


def set_properties(obj: Any, properties: Mapping[str, Any]) -> None:
    """Stores JSON values as custom properties. A null is left out, and a long key is cut short."""
    for key, value in properties.items():
        if value is not None:
            is_taken = key.startswith("earclip") or key == "cycles"  # by add-ons' settings, in Blender 4
            name = "_" + key if is_taken else key
            obj[cut_to_bytes(_UNFIT.sub("?", name), _LONGEST_KEY)] = _storable(value)


def cut_to_bytes(text: str, size: int) -> str:
    """Returns the whole characters that fit in `size` bytes."""
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def _storable(value: Any) -> Any:
    """Returns a value that Blender can store. Lists, objects and integers past 32 bits become JSON text."""
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**31):
        return value
    return _UNSTORABLE.sub("?", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
