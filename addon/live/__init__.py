"""Meshes that follow their outline.

    create     makes live objects
    settings   what the .blend stores
    handlers   hears of each edit and change of frame
    refresh    decides which meshes to rebuild, and in what order
    edits      tells whether the user has changed a mesh, which is then baked
    recipes    reads a live object's outline and options
    rebuild    recipes, through the core, into meshes

Originals stand still during a render, so whatever can be animated is read from the evaluated copy
in the depsgraph that Blender hands to the handler.
"""

from .bake import bake
from .create import follow, polygon, radar_chart
from .handlers import register, unregister

__all__ = ["bake", "follow", "polygon", "radar_chart", "register", "unregister"]
