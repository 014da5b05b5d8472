"""The sizes past which an SVG file is refused."""

MAX_MEGABYTES = 20
"""The file, and its text once entities are expanded."""

MAX_ELEMENTS = 100_000
"""Elements in the file, and elements drawn once every `<use>`, clip path and mask is expanded."""

MAX_DEPTH = 200
"""Levels of nesting, through `<use>`, clip paths and masks too."""

MAX_NUMBERS = 2_000_000
"""Numbers in paths and polygons, once every `<use>`, clip path and mask is expanded; or in dash patterns."""

MAX_DASHES = 100_000
"""Dashes in all strokes together."""

TOO_DEEP = f"elements are nested deeper than the limit of {MAX_DEPTH} levels"
