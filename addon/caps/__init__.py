"""Caps in place: close the selected boundary loops of a mesh in Edit Mode.

`plan_caps` finds every fault before `add_caps` changes anything.
"""

from .build import add_caps
from .plan import UNUSED_OPTIONS, Caps, plan_caps

__all__ = ["UNUSED_OPTIONS", "Caps", "add_caps", "plan_caps"]
