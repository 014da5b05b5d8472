from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.015
op.base = 0.04
op.base_margin = 0.15
op.base_shape = "RECTANGLE"
