"""Spatial searches that any stage may call. Each shortlists cheaply, so that no search tries all pairs.

`pairs` finds edges that may meet, with `boxes`, `oriented` and `hubs`; `segments` does so in space, and
`moving` over time. `rays` finds the edge below a point, on which `points` and `regions` build. `nearby` pairs
close points, and `copies` finds rings that were drawn twice. `buckets` serves many lookups among the same
boxes, and `chains` finds shortcuts that pass no vertex.
"""
