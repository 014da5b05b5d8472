"""The glyphs stage: a text is built as copies of its distinct islands, of which a page has about thirty.

A *glyph* is such an island, and its *original* is the one mesh that is built of it. `matching` finds the
islands that are one glyph, the other stages build each glyph once, and `copying` moves copies into place.

Moving a finished mesh would round its vertices, which can turn a thin triangle over. So a glyph is built
far enough from the origin that the step between float32 numbers is as coarse as anywhere in the text, and
copies move by whole steps, which rounds nothing. Last, the rim of each copy is snapped to the text's own
points, a few steps away at most, wherever no triangle can turn over by that.
"""

from .copying import Original, copied, original_of
from .matching import Glyph, Typeset, glyph_figure, is_level_text, typeset

__all__ = [
    "Glyph",
    "Original",
    "Typeset",
    "copied",
    "glyph_figure",
    "is_level_text",
    "original_of",
    "typeset",
]
