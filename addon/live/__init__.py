"""Meshes that follow their outline.

Making and storing them:
    create        makes live objects
    settings      what the .blend file stores, with the `callbacks` of its properties
    migration     brings older files up to the present format
    wiring        the driver, modifier and constraint that make Blender update one
    carrying      makes a source its result's child. `frames` moves the mesh if the two then part
    reveal        shows a hidden source or control while the user works on it

Deciding what to rebuild:
    handlers      hears of each edit and change of frame
    registry      the file's live objects. `status` has why one is not up to date
    refresh       picks the meshes to rebuild, in the order of their `dependencies`
    edits         tells whether the user has changed a mesh's shape, which is then baked
    undoing       keeps undo safe after the handlers have added or deleted objects

Reading a recipe, which is an outline and options:
    kinds         what each kind follows: `controls`, a `radar` chart's values, or sources
    selection     the loops of a source that were selected in Edit Mode
    side          which way the mesh faces as its outline turns
    targets       what a fill lies on, kept for as long as it stays the same

Rebuilding:
    rebuild       turns the recipes whose `digest` has changed into `fills`, with the core's `cache`
    merging       makes a fill one with its target
    stretching    only moves the vertices, where the faces stay
    writing       replaces a mesh by its fill, with its faces in their material `slots`
    pieces/       the children of a result that is split into objects
    imports/      files that stay editable, which keep their drawing in place of following an outline

Keeping the user's work:
    work          finds and stores what the user has changed in a mesh's `layers`, and in its `normals`
    names         follows vertex groups and UV maps as they are renamed
    nearest       where on the old mesh a new element takes it from. On a target, `wrapped` helps

Originals stand still during a render, so whatever can be animated is read from the evaluated copy
in the depsgraph that Blender hands to the handler.
"""

from .cache import keeping_results
from .create import as_stored, follow, polygon, radar_chart
from .edits import bake
from .handlers import register, unregister
from .kinds import Recipe

__all__ = [
    "Recipe",
    "as_stored",
    "bake",
    "follow",
    "keeping_results",
    "polygon",
    "radar_chart",
    "register",
    "unregister",
]
