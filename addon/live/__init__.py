"""Meshes that follow their outline.

    create     makes live objects, and bakes them
    settings   what the .blend stores
    handlers   decides when to rebuild, and what
    rebuild    outlines, through the core, into meshes

Originals stand still during a render, so whatever can be animated is read from the evaluated copy
in the depsgraph that Blender hands to the handler.
"""

from .create import bake, follow, polygon, radar_chart
from .handlers import register, unregister

__all__ = ["bake", "follow", "polygon", "radar_chart", "register", "unregister"]
