"""The sizes past which one outline is refused."""

import math

# Each of these is what can be made in the 2.7 GB that Blender leaves of 4, at the measured bytes a point.
MAX_POINTS = 6_000_000
"""Points in an outline, and so in its plain fill."""

MAX_VERTICES = 2_800_000
"""Vertices of a prism, or of a sheet that `max_edge` or `min_angle` refines. Quads may have two thirds."""

MAX_SLOPED_VERTICES = 3_400_000
"""Vertices of a solid with a bevel or a roof."""

MAX_ISLAND_VERTICES = 1_200_000
"""Vertices of one island of such a solid, which has to be made all at once."""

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
