"""The parts of one import, and the settings that they have in common.

Each part notes the values that all last had, as `shared`. Where its own differ, the user has changed them.
"""

from __future__ import annotations

import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...core.model.option_specs import Kind
from ...core.model.options import OPTION_SPECS
from ...formats.settings import SETTING_SPECS
from .. import registry, wiring
from ..settings import FORMAT_VERSION, PROPERTY, is_import

# Points come first, since setting them chooses the drawn profile.
SPECS = {
    spec.name: spec
    for spec in sorted((*OPTION_SPECS, *SETTING_SPECS), key=lambda spec: spec.kind is not Kind.POINTS)
}
_DEFAULTS = {name: "" if spec.default == () else spec.default for name, spec in SPECS.items()} | {"onto": ""}
_NAMES = {f"{PROPERTY}.{name}": name for name in SPECS}  # by data path

last_edited: set[int] = set()  # by session_uid, the parts whose settings the user last changed


def all_parts() -> list[Any]:
    """Returns the objects of every live import in the file."""
    return [watch.obj for watch in registry.watches().values() if is_part(watch.obj)]


def parts_of(obj: Any) -> list[Any]:
    """Returns the objects of the import that this one is a part of."""
    (parts,) = imports_of([obj])
    return parts


def imports_of(objects: Iterable[Any]) -> list[list[Any]]:
    """Returns the parts of each import that has any of these objects. Copies become imports of their own."""
    wanted = set(objects)
    names, by_origin = {obj.earclip.import_id for obj in wanted}, defaultdict(list)
    for obj in sorted({*all_parts(), *wanted}, key=lambda obj: obj.session_uid) if wanted else ():
        if (name := obj.earclip.import_id) in names:
            root = obj.override_library and obj.override_library.hierarchy_root
            by_origin[name, obj.library, root].append(obj)
    found = [parts for alike in by_origin.values() for parts in _separated(alike)]
    return [parts for parts in found if not wanted.isdisjoint(parts)]


def _separated(objects: list[Any]) -> list[list[Any]]:
    """Returns objects that have one id as imports, of which the oldest keeps that id.

    A duplicate shows the same part as an older object, and an appended one may have other settings.
    """
    imports, seen = defaultdict(list), Counter[Any]()
    for obj in objects:
        state = obj.earclip.shared, obj.earclip.drawing
        seen[state, obj.earclip.part] += 1
        imports[state, seen[state, obj.earclip.part]].append(obj)
    for parts in list(imports.values())[1:]:
        name = uuid.uuid4().hex
        for obj in parts:
            obj.earclip.import_id = name
    return list(imports.values())


def share(touched: Iterable[Any], depsgraph: Any) -> list[Any]:
    """Returns the parts of each import whose settings have changed, once they all have the new values."""
    # No update lists a hidden part, though its keys are meant for the others too.
    hidden = [obj for obj in all_parts() if obj.animation_data and not _is_evaluated(obj, depsgraph)]
    edited, changed = {*filter(is_part, touched), *hidden}, []
    for parts in imports_of(edited):
        noted = parts[0].earclip.shared
        before, target = _DEFAULTS | json.loads(noted), parts[0].earclip.onto
        values, animated = before.copy(), {obj: animated_values(obj, depsgraph) for obj in parts}
        editors = set()
        for obj in filter(edited.__contains__, parts):
            edits = {name: value for name, value in _own_values(obj).items() if value != before[name]}
            editors.update([obj.session_uid] if edits else [])
            values |= {name: value for name, value in edits.items() if name not in animated[obj]}
            values |= _implied(edits, values)
            target = obj.earclip.onto if "onto" in edits else target
        for obj in reversed(parts):  # the oldest has the last word
            values |= animated[obj]
        if (text := _text_of(values)) == noted:
            continue
        last_edited.difference_update(obj.session_uid for obj in parts)
        last_edited.update(editors)
        names = [name for name in SPECS if values[name] != before[name] or name == "bevel_profile"]
        for obj in parts:
            assign(obj, {name: values[name] for name in names if name not in animated[obj]})
            if values["onto"] != before["onto"]:
                obj.earclip.onto = target
            obj.earclip.shared = text
        changed += parts
    return changed


def _implied(edits: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns what edits imply, as in an importer: a size overrules the true size, and a unit asks for it."""
    if "keep_size" in edits:
        return {}
    if "size" in edits:
        return {"keep_size": False}
    is_idle = values["size"] == _DEFAULTS["size"] and not values["height_from"]
    return {"keep_size": True} if is_idle and edits.get("input_unit", "AUTO") != "AUTO" else {}


def assign(obj: Any, values: Mapping[str, Any]) -> None:
    """Gives a part these settings."""
    settings = obj.earclip
    for name, value in values.items():
        setattr(settings, name, value)


def note_shared(obj: Any) -> None:
    """Notes the settings of a new import's first part as those of all."""
    obj.earclip.shared = _text_of(_own_values(obj))


def shared_values(obj: Any) -> dict[str, Any]:
    """Returns the options and the import settings that the parts have in common."""
    values = _DEFAULTS | json.loads(obj.earclip.shared)
    return {name: values[name] for name in SPECS}


def animated_values(obj: Any, depsgraph: Any) -> dict[str, Any]:
    """Returns the settings that a part's own keys or drivers set, held at their limits."""
    if not (obj.animation_data and depsgraph):
        return {}
    curves = {
        _NAMES[each.data_path]: each for each in wiring.animating_curves(obj) if each.data_path in _NAMES
    }
    settings, values = obj.evaluated_get(depsgraph).earclip, {}
    for name, curve in curves.items():
        value = getattr(settings, name)
        if type(value) in (int, float):
            if not (curve.driver or _is_evaluated(obj, depsgraph)):
                value = type(value)(curve.evaluate(depsgraph.scene_eval.frame_current_final))
            value = type(value)(min(max(value, SPECS[name].low), SPECS[name].high))
        values[name] = value
    return values


def is_animated(parts: Sequence[Any]) -> bool:
    """Returns whether any of an import's settings has keys or a driver."""
    return any(curve.data_path in _NAMES for obj in parts for curve in wiring.animating_curves(obj))


def is_part(obj: Any) -> bool:
    """Returns whether an object is a part of a live import that this Earclip can read."""
    return is_import(obj) and obj.earclip.version <= FORMAT_VERSION


def _is_evaluated(obj: Any, depsgraph: Any) -> bool:
    return bool(obj.evaluated_get(depsgraph).is_evaluated)


def _own_values(obj: Any) -> dict[str, Any]:
    settings = obj.earclip
    target = settings.onto.name if settings.onto else settings.onto_name
    return {name: getattr(settings, name) for name in SPECS} | {"onto": target}


def _text_of(values: Mapping[str, Any]) -> str:
    """Returns as JSON the values that are not defaults, so that a new option changes no stored text."""
    return json.dumps({name: values[name] for name, default in _DEFAULTS.items() if values[name] != default})
