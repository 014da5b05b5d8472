"""A feature's tags, which are its properties with any nested ones, and the choice of features by them."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...core.model.errors import OutlineError
from ...core.model.wording import option_name
from .syntax import Condition, parse_condition

Tags = Mapping[str, Any]

_HSTORE_PAIR = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')
_KEYS_SHOWN = 12  # an OpenStreetMap export has hundreds, which would bury the message


def tags_of(properties: Tags) -> Tags:
    """Returns the properties together with those nested in "tags" or, by GDAL, in "other_tags"."""
    nested = properties.get("tags") or properties.get("other_tags")
    if isinstance(nested, str):
        text, nested = nested, dict(_HSTORE_PAIR.findall(nested))
        with suppress(ValueError, RecursionError):
            nested = nested or json.loads(text)
    if not isinstance(nested, dict):
        return properties
    return nested | {key: value for key, value in properties.items() if value is not None}


def has(tags: Tags, key: str) -> bool:
    """Returns whether a key is there, and is not denied as in building=no."""
    return (value := tags.get(key)) not in (None, "", "no") and value is not False


def chosen(features: Sequence[Tags], where: Sequence[str]) -> tuple[Sequence[int], list[str]]:
    """Returns the indices of the features that meet any of the conditions, and notes on those never met."""
    conditions = {text: parse_condition(text) for text in where}
    meeting = {
        text: [index for index, tags in enumerate(features) if _meets(tags, condition)]
        for text, condition in conditions.items()
    }
    unmet = [text for text, condition in conditions.items() if not (meeting[text] or condition.is_optional)]
    message = f"no feature has {' or '.join(unmet)}, which {option_name('where')} asks for"
    if indices := sorted(set().union(*meeting.values())):
        return indices, [message] if unmet else []
    if not unmet:
        return range(len(features)), []
    key = conditions[unmet[0]].key
    values = Counter(_text(tags[key]) for tags in features if tags.get(key) is not None)
    hint = f"the values of {key} are {_commonest(values)}" if values else listed_keys(features)
    raise OutlineError(f"{message}; {hint}")


def listed_keys(features: Sequence[Tags]) -> str:
    """Returns the part of a message that lists the commonest properties."""
    keys = Counter(key for tags in features for key, value in tags.items() if value is not None)
    return f"the properties are {_commonest(keys)}" if keys else "there are no properties"


def _meets(tags: Tags, condition: Condition) -> bool:
    if condition.value is None:
        return has(tags, condition.key)
    if (value := tags.get(condition.key)) is None:
        return False
    if type(value) in (int, float):
        with suppress(ValueError):
            return bool(value == float(condition.value) or str(value) == condition.value)
    values = map(_text, value) if isinstance(value, list) else map(str.strip, _text(value).split(";"))
    return condition.value == value or condition.value in values


def _text(value: Any) -> str:
    """Returns a value as a user would type it."""
    return value if isinstance(value, str) else json.dumps(value)


def _commonest(counts: Counter[str]) -> str:
    shown = sorted(text for text, _ in counts.most_common(_KEYS_SHOWN))
    return ", ".join(shown) + (", ..." if len(counts) > _KEYS_SHOWN else "")
