"""The straight skeleton of closed loops, for many patches at once.

`slabs` gives each edge the ground that it sweeps, with `joins` at the reflex corners. `skeleton` then moves
the `wavefront` inward step by step, and reads each step's arcs off a lower `envelope`.
"""
