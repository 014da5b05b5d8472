"""The sizes past which an SVG file is refused."""

MAX_MEGABYTES = 20
"""The file, and its text once entities are expanded."""

MAX_ELEMENTS = 100_000
"""Elements in the file, and elements drawn once every `<use>` is expanded."""

MAX_DEPTH = 200
"""Levels of nesting, through `<use>` too."""

MAX_NUMBERS = 2_000_000
"""Numbers in paths and polygons, once every `<use>` is expanded."""

MAX_COLORS = 10_000
"""Colours in the picture, each of which becomes a material."""
