"""The sizes past which one outline is refused, and the thresholds that several stages share."""

import math

# These four are what fits in the 2.7 GB that Blender leaves of 4, at 420, 950, 650 and 2,200 bytes each.
MAX_POINTS = 6_000_000
"""Points in an outline, and so in its plain fill."""

MAX_VERTICES = 2_800_000
"""Vertices of a prism, or of a sheet that `max_edge` or `min_angle` refines. Quads may have two thirds."""

MAX_SLOPED_VERTICES = 4_000_000
"""Vertices of a solid with a bevel, a roof or a cushion."""

MAX_ISLAND_VERTICES = 1_200_000
"""Vertices of one island of such a solid, since an island has to be made all at once."""

CUSHION_POINTS = 96_000
"""Points in the rows of one patch's cushion, if they can be fewer. An outline of 50,000 then fits in 1 GB."""

MAX_CROSSINGS = 1_000_000
"""Pairs of edges that cross, and corners that touch an edge. A scribble reaches it within a second."""

MAX_COORDINATE = 1e305
"""The size of a float64 coordinate: a few of them must add up without overflow."""

MAX_BULGE = 0.1
"""How far an outline may stray from its fitted plane, as a share of its size. A wavy sheet passes."""

MAX_NESTING = 1_000
"""Rings around any one place, in an outline with several materials, each of which costs time."""

SHARP = 0.01
"""Radians by which normals differ across a sharp edge: far over rounding, and too little to see."""

CORNER = math.radians(30.01)
"""A rim that turns by more has a corner, on walls, slopes and creases alike. A regular 12-gon has none."""

CLIMB = 0.6
"""The share of `max_edge` that one row of a slope may climb, which leaves 0.8 of it in the plane."""

SNAP_ULPS = 4
"""Rounding steps (ulps) within which a point counts as on a tilted edge: it and both ends were rounded."""
