"""The raw curves beside polylines, before any crossing is resolved.

`raw` moves the edges of rings sideways and joins them. `stroke` uses it on both sides of a line.
"""
