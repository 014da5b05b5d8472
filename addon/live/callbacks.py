"""The functions that the stored properties call.

Blender 4 never lets go of them, and as a Python module it crashes at exit if they keep bpy alive.
So nothing here imports bpy.
"""

from typing import Any

problems: dict[int, str] = {}  # by session_uid, which outlasts renaming and undo


def problem(settings: Any) -> str:
    """Returns why the object's mesh is not up to date, or nothing."""
    return problems.get(settings.id_data.original.session_uid, "")


def changed(group: Any, _context: Any) -> None:
    """Starts an update, which Blender does not do when a script sets an add-on's property."""
    group.id_data.update_tag()


def relinked(link: Any, context: Any) -> None:
    """Notes the name of a link's new object, and starts an update."""
    link.name, link.deleted = link.object.name if link.object else "", False
    changed(link, context)


def retargeted(settings: Any, context: Any) -> None:
    """Notes the name of a fill's new target, and starts an update."""
    settings.onto_name, settings.onto_deleted = settings.onto.name if settings.onto else "", False
    changed(settings, context)


def may_be_target(settings: Any, obj: Any) -> bool:
    """Returns whether `obj` may be chosen for a fill to lie on."""
    return obj.type in ("MESH", "CURVE", "SURFACE", "FONT", "META") and is_another_object(settings, obj)


def is_another_object(link: Any, obj: Any) -> bool:
    """Returns whether `obj` may be chosen for a link: nothing follows itself."""
    return bool(obj != link.id_data)
