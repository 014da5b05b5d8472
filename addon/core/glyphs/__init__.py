"""The glyphs stage: a text is built as copies of its distinct islands, of which a page has about thirty.

`matching` finds the islands that are one glyph, the other stages build each glyph once, and `copying` moves
those meshes into place. A glyph is built where the step between float32 numbers is the text's coarsest, and
is moved by whole steps. That rounds nothing, so each copy is as sound as its original. Last, its rim goes to
the text's own points, a few steps away at most, wherever no triangle can turn over by that.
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
