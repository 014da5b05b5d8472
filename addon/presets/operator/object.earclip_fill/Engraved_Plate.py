from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.02
op.base = 0.06
op.base_margin = 0.1
op.base_shape = "RECTANGLE"
op.relief = "ENGRAVE"
