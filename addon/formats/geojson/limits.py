"""The sizes past which a GeoJSON file is refused."""

# The whole file is parsed into Python objects, so these bound its memory.
MAX_MEGABYTES = 200
MAX_CONTAINERS = 5_000_000  # arrays and objects; each position is one
MAX_VALUES = 20_000_000
