from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.stroke = 0.2
op.thickness = 2.5
op.uv = "WORLD"
