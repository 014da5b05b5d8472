"""An outline taken apart into pieces, each of which is filled by itself.

piece      the types
splitting  the entry: what can be split, and into which pieces
text       letters, words and lines
islands    connected areas, of any outline or combination
repeats    pieces that are alike, and are filled once
standing   pieces on a target
merged     pieces that are one mesh with their target
meshes     a piece's mesh round its own origin, or those of all as one
objects    the names and the places of the pieces' objects
"""
