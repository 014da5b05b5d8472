"""Caps in place: close the selected boundary loops of a mesh in Edit Mode.

`plan_caps` finds every fault before `add_caps` changes anything.
"""
