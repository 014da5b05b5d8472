from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.03
op.base = 0.04
op.base_margin = 0.04
op.join = "ROUND"
