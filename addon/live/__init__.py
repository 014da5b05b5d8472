"""Meshes that follow their outline.

    create     makes live objects
    settings   what the .blend stores
    handlers   hears of each edit and change of frame
    refresh    decides which meshes to rebuild, and in what order
    undoing    keeps undo safe after the handlers have added or deleted objects
    migration  brings older files up to the present format
    edits      tells whether the user has changed a mesh's shape, which is then baked
    kinds      what each kind follows, and its recipe: an outline and options
    targets    what a fill lies on, kept for as long as it stays the same
    rebuild    recipes whose `digest` has changed into `fills`, with any target by `merging`
    pieces     the children of a result that is split into objects
    work       finds and stores what the user has changed in a mesh's `layers`
    writing    fills into meshes, with that work from the `nearest` place, and faces in their `slots`
    imports    files that stay editable, which come with their outlines in place of following any
    wrapped    where that work is looked for on a mesh that lies on a target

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
