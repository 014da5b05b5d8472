"""Text from files as Blender and its exporters can take it: names and custom properties."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # control characters, and halves of surrogate pairs
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LONGEST_KEY = 63  # bytes


def plain_name(name: str) -> str:
    """Blender takes no bytes that are not UTF-8, and a line break in a name would start a line of OBJ."""
    return _UNFIT.sub("?", name)


def set_properties(obj: Any, properties: Mapping[str, Any]) -> None:
    """Stores JSON values as custom properties. A null is left out, and a long key is cut short."""
    for key, value in properties.items():
        if value is not None:
            name = (
                "_" + key if key.startswith("earclip") or key == "cycles" else key
            )  # Blender 4's add-on settings
            obj[plain_name(name).encode()[:_LONGEST_KEY].decode(errors="ignore")] = _storable(value)


def _storable(value: Any) -> Any:
    """Lists, objects and integers past 32 bits become JSON text, which loses no digit."""
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**31):
        return value
    return _UNSTORABLE.sub("?", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
