"""Reads DXF files, through ezdxf.

    document -> spaces -> blocks -> view -> polylines -> reader

`document` loads the file, with `recovery` and `records` for a flawed one, and `spaces` picks its model
space or a layout. `blocks` visits the entities of each block once, with the help of `layers`, `entities`,
`hatches` and `bands`, and places its copies. That gives `paths`: exact curves in space. `view` says how they
lie, `polylines` flattens their curves, and `reader` sorts them into shapes. `scale` gives their true size,
`frames` looks for a sheet's frame among them, and `messages` words what was left out.
"""

from .isolation import import_ezdxf

import_ezdxf()  # before any module here does
