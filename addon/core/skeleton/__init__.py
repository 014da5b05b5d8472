"""The straight skeleton of closed loops: `slabs` gives each edge its strip, and `skeleton` finds the arcs."""
