"""The sizes past which one outline is refused."""

import math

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

SHARP = 0.01
"""Radians by which the normals of a bevelled solid differ across an edge that counts as sharp."""

CORNER = math.radians(30.01)
"""A rim that turns by more has a corner, on walls, slopes and creases alike. A regular 12-gon has none."""

CLIMB = 0.6
"""The most that one row of faces climbs on a solid with a bevel or a roof, as a share of `max_edge`."""

SNAP_ULPS = 4
"""Within this many rounding steps (ulps) of a tilted plane or an edge on it, a point counts as on it."""
