from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.01
op.inflate = 0.4
