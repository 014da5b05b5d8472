"""The distances under which two things that were drawn apart were meant to coincide."""

POINT_WELD = 1e-5
"""Between points of line work, as a share of its diagonal. It covers coordinates written with six digits."""

POINT_ON_EDGE = 2e-5
"""Between a kept line's point and an edge, as a share of the patch's size. Welding may have moved both."""

RING_COPY = 2e-4
"""Between a ring and its copy, as a share of the ring's size. A small ring has few digits of its own."""
