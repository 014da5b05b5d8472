"""A GeoJSON file as parsed JSON."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from ...core.model.errors import OutlineError
from ..limits import File, read_within
from .limits import MAX_CONTAINERS, MAX_MEGABYTES, MAX_VALUES

_RECORD_START = re.compile(r"\x1e|\n(?=\{)")  # as RFC 8142 marks it, or simply a new line
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for a missing value


class Broken(NamedTuple):
    """Stands in for a feature that cannot be read at all."""

    cause: str


def load(file: File) -> Any:
    """Returns the file's JSON. A file with a feature a line gives a list of them."""
    data = read_within(file, MAX_MEGABYTES)
    # Parsed, a bracket takes a hundred bytes, so these are counted first. Text seldom holds many.
    for count, limit, what in (
        (data.count(b"[") + data.count(b"{"), MAX_CONTAINERS, "positions, other arrays and objects"),
        (data.count(b","), MAX_VALUES, "values"),
    ):
        if count > limit:
            raise OutlineError(f"it has {count:,} {what}, and the limit is {limit:,}; split or simplify it")
    try:
        return _parsed(data.decode(json.detect_encoding(data), "surrogatepass"))
    except UnicodeDecodeError as error:
        raise OutlineError(f"it is not UTF-8 text, at byte {error.start:,}; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise OutlineError(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise OutlineError("its arrays or objects are nested too deeply") from None
    except ValueError:
        raise OutlineError("it holds a number with thousands of digits") from None


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        texts = [stripped for each in _RECORD_START.split(text) if (stripped := each.strip())]
        records = [_record(each) for each in texts]
        broken = [each for each, record in zip(texts, records, strict=True) if isinstance(record, Broken)]
        # A collection that is cut short may have a feature a line too, but nobody knows how many are lost.
        if len(broken) == len(texts) or any(each[0] == "[" or '"features"' in each for each in broken):
            raise
        return records


def _record(text: str) -> Any:
    try:
        return _DECODER.decode(text.removesuffix(","))
    except json.JSONDecodeError as error:
        return Broken(f"it is not valid JSON: {error.msg}")
