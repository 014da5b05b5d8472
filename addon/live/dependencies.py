"""What a live mesh depends on, through parents, constraints, modifiers, drivers and other live meshes.

An object's place and its shape are told apart: a control may be a child of its polygon, but may not
be shrink-wrapped onto it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from bpy.types import Collection, NodeTree, Object

from ..core.model.errors import OutlineError
from . import wiring
from .kinds import KINDS, links_of
from .settings import is_live

PLACE, SHAPE = "place", "shape"
Need = tuple[Any, str]  # an object, and its place or its shape

_CONSTRAINTS_ON_SHAPE = {"SHRINKWRAP", "FOLLOW_PATH", "CLAMP_TO", "GEOMETRY_ATTRIBUTE"}
_MODIFIERS_ON_PLACE = {"HOOK", "MIRROR", "SIMPLE_DEFORM", "CAST", "WARP", "SCREW", "WAVE", "DISPLACE"}


def upstream(obj: Any, kind: str, inputs: Sequence[Object]) -> set[Need]:
    """Returns all that shapes `obj`, through its inputs or its driven settings. Refuses a cycle."""
    seen: set[Need] = set()

    def walk(start: Need, forbidden: tuple[str, ...]) -> None:
        waiting = [start]
        while waiting:
            if (need := waiting.pop()) in seen:
                continue
            other, aspect = need
            if (other == obj and aspect in forbidden) or (
                aspect == SHAPE and obj.data and other.data == obj.data
            ):
                cause = f'"{start[0].name}" depends on the live mesh "{obj.name}", which would follow it'
                raise OutlineError(f"{cause}: a dependency cycle", name=obj.name)
            seen.add(need)
            waiting.extend(_place_needs(other) if aspect == PLACE else _shape_needs(other))

    if obj in inputs:
        walk((obj, PLACE), (PLACE,))
    # A source may not hang on the place of a fill that takes the source's.
    is_pinned = KINDS[kind].follows_shape and not obj.earclip.carries
    for followed in inputs:
        for need in _input_needs(kind, followed):
            walk(need, (PLACE,) if is_pinned else ())
    for need in _driver_needs(obj, ("earclip",)):
        walk(need, ())
    return seen


def _input_needs(kind: str, followed: Object) -> list[Need]:
    return [(followed, PLACE), (followed, SHAPE)] if KINDS[kind].follows_shape else [(followed, PLACE)]


def _place_needs(obj: Any) -> Iterator[Need]:
    if parent := obj.parent:
        yield parent, PLACE
        if obj.parent_type != "OBJECT":
            yield parent, SHAPE
    for constraint in obj.constraints:
        on_shape = constraint.type in _CONSTRAINTS_ON_SHAPE or bool(getattr(constraint, "subtarget", ""))
        for holder in (constraint, *getattr(constraint, "targets", ())):
            if target := getattr(holder, "target", None):
                yield target, PLACE
                if on_shape:
                    yield target, SHAPE
    if obj.animation_data:
        yield from _driver_needs(obj, wiring.TRANSFORM_PATHS)


def _shape_needs(obj: Any) -> Iterator[Need]:
    for modifier in obj.modifiers:
        for target in _objects_in(modifier):
            yield target, PLACE
            if modifier.type not in _MODIFIERS_ON_PLACE and target != obj:
                yield target, SHAPE
    for name in ("bevel_object", "taper_object", "follow_curve"):
        if curve := getattr(obj.data, name, None):
            yield curve, SHAPE
    yield from _driver_needs(obj, ("modifiers", "earclip"))
    for block in (obj.data, getattr(obj.data, "shape_keys", None)):
        yield from _driver_needs(block, ("",))
    if is_live(obj):
        for link in links_of(obj.earclip):
            if link.object:
                yield from _input_needs(obj.earclip.kind, link.object)


def _driver_needs(block: Any, paths: tuple[str, ...]) -> Iterator[Need]:
    animation = getattr(block, "animation_data", None)
    for curve in animation.drivers if animation else ():
        if wiring.is_own_driver(curve) or not curve.data_path.startswith(paths):
            continue
        for variable in curve.driver.variables:
            for target in variable.targets:
                if not isinstance(target.id, Object):
                    continue
                if variable.type != "SINGLE_PROP" or target.data_path.startswith("matrix"):
                    yield target.id, PLACE
                elif target.data_path.startswith(("dimensions", "bound_box", "data.")):
                    yield target.id, SHAPE


def _objects_in(modifier: Any) -> Iterator[Object]:
    values = _pointers(modifier)
    if modifier.type == "NODES":
        if hasattr(modifier, "properties"):  # where Blender 5 keeps the inputs
            inputs = _pointers(modifier.properties.inputs) if modifier.properties else []
            values += [getattr(socket, "value", None) for socket in inputs]
        else:
            values += modifier.values()
    trees = set()
    while values:
        value = values.pop()
        if isinstance(value, Object):
            yield value
        elif isinstance(value, Collection):
            yield from value.all_objects
        elif isinstance(value, NodeTree) and value not in trees:
            trees.add(value)
            for node in value.nodes:
                values += [getattr(node, name, None) for name in ("node_tree", "object", "collection")]
                values += [getattr(socket, "default_value", None) for socket in node.inputs]


def _pointers(struct: Any) -> list[Any]:
    return [getattr(struct, prop.identifier) for prop in struct.bl_rna.properties if prop.type == "POINTER"]
