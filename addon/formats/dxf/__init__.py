"""Reads the model space of DXF files, through ezdxf.

    document -> blocks -> view -> polylines -> reader

`blocks` visits the entities of each block once, with the help of `layers`, `entities` and `hatches`, and
places its copies. That gives `paths`: exact curves in space. `view` says how they lie, `polylines` flattens
their curves, and `reader` sorts them into shapes.
"""
