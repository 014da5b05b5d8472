"""The sizes past which one outline is refused."""

MAX_POINTS = 6_000_000
"""Points in an outline, and in its flat mesh once `max_edge` has added its own."""

MAX_CROSSINGS = 1_000_000
"""Pairs of edges that cross, and corners that touch an edge."""

MAX_COORDINATE = 1e305
"""The size of a float64 coordinate: a few of them must add up without overflow."""

MAX_BULGE = 0.1
"""How far an outline may stray from its fitted plane, as a share of its size."""

MAX_NESTING = 1_000
"""Rings around any one place, in an outline with several materials."""
