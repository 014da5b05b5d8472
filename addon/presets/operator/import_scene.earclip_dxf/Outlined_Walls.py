from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 2.5
op.uv = "WORLD"
