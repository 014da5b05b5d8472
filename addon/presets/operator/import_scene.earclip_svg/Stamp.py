from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.mirror = True
op.thickness = 0.04
op.base = 0.1
op.base_margin = 0.05
op.base_shape = "RECTANGLE"
