"""The sizes past which a DXF file is refused."""

MAX_MEGABYTES = 200

MAX_TAGS = 12_000_000
"""Group codes, each with its value. A line has about a dozen."""

MAX_ENTITIES = 1_000_000
"""Entities and other records in the file."""

MAX_COPIES = 1_000_000
"""Copies of blocks, once nested blocks and arrays are expanded."""

MAX_SPANS = 1_000_000
"""Lines, arcs and pieces of splines, in all those copies."""

MAX_AREAS = 300_000
"""Hatches and solids, in all those copies."""

MAX_FIT_POINTS = 2_000
"""In a spline that has no control points, which then have to be solved for."""

MAX_COORDINATE = 1e30
"""Short of float32's range."""
