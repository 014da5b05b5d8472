"""Caps in place: close the selected boundary loops of a mesh in Edit Mode.

`plan_caps` finds every fault before `add_caps` changes anything.
"""

from .build import add_caps
from .plan import CapPlan, plan_caps

__all__ = ["CapPlan", "add_caps", "plan_caps"]
