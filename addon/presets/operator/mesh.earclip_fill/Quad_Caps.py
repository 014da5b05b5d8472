from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.in_place, op.faces, op.max_edge = True, "QUADS", 0.0
