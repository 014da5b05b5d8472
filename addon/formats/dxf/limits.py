"""The sizes past which a DXF file is refused."""

# ezdxf holds the whole file as Python objects, so these three bound its time and memory.
MAX_MEGABYTES = 200
MAX_TAGS = 12_000_000  # group codes, of which a line has about a dozen
MAX_ENTITIES = 1_000_000  # with the other records

# Nested blocks and arrays let a small file expand without bound. These count all the copies.
MAX_COPIES = 1_000_000  # of blocks
MAX_SPANS = 1_000_000  # lines, arcs and pieces of splines
MAX_AREAS = 300_000  # hatches and solids, which cost more as each is a shape of its own

MAX_FIT_POINTS = 2_000  # in a spline without control points, which are slow to solve for
MAX_COORDINATE = 1e30  # short of float32's range
