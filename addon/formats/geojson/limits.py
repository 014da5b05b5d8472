"""The sizes past which a GeoJSON file is refused."""

MAX_MEGABYTES = 200

MAX_CONTAINERS = 5_000_000
"""JSON arrays and objects. Each position is one."""

MAX_VALUES = 20_000_000
"""JSON values of any kind."""

MAX_FEATURES = 300_000
