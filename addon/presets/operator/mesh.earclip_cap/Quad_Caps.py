from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.faces = "ALL_QUADS"
