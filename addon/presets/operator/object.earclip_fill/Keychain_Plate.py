from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.04
op.base = 0.07
op.base_margin = 0.12
op.join = "ROUND"
op.eyelet = 0.14
