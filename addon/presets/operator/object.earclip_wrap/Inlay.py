from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.02
op.relief = "INLAY"
