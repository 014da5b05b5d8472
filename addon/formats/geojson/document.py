"""A GeoJSON file as parsed JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ...core.model.errors import OutlineError
from ..limits import read_within

# The whole file is parsed into Python objects, so these bound its memory.
MAX_MEGABYTES = 200
MAX_CONTAINERS = 5_000_000  # arrays and objects; each position is one
MAX_VALUES = 20_000_000


def load(path: Path) -> Any:
    data = read_within(path, MAX_MEGABYTES)
    # Parsed, a bracket takes a hundred bytes, so these are counted first. Text seldom holds many.
    for count, limit, what in (
        (data.count(b"[") + data.count(b"{"), MAX_CONTAINERS, "positions, other arrays and objects"),
        (data.count(b","), MAX_VALUES, "values"),
    ):
        if count > limit:
            raise OutlineError(f"it has {count:,} {what}, and the limit is {limit:,}; split or simplify it")
    try:
        return json.loads(data)
    except UnicodeDecodeError as error:
        raise OutlineError(f"it is not UTF-8 text, at byte {error.start:,}; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        hint = "; put the features in one FeatureCollection" if error.msg == "Extra data" else ""
        raise OutlineError(f"it is not valid JSON: {error}{hint}") from None
    except RecursionError:
        raise OutlineError("its arrays or objects are nested too deeply") from None
    except ValueError:
        raise OutlineError("it holds a number with thousands of digits") from None
