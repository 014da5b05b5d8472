"""The sizes past which an SVG file is refused.

A small file can expand without bound, so each counts with entities, `<use>`, clip paths and masks expanded.
"""

MAX_MEGABYTES = 20  # which also bounds the time to parse it
MAX_ELEMENTS = 100_000  # each is styled and laid out in Python, one at a time
MAX_DEPTH = 200  # levels of nesting: each takes a few of the 1,000 calls that Python's stack allows
MAX_NUMBERS = 2_000_000  # in paths and polygons, or in dash patterns: about what a file of 20 MB holds
MAX_DASHES = 100_000  # in all strokes together; each is an island, as an element is
MAX_STOPS = 500_000  # of gradients, counted for each shape that they paint: five for each element
MAX_PAGES = 1_000  # every shape is held against each

TOO_DEEP = f"elements are nested deeper than the limit of {MAX_DEPTH} levels"
