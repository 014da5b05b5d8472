"""Reads SVG files as a browser shows them.

    document -> walk -> tree -> layout -> shapes

`walk` turns the document's elements into a tree of nodes, with the help of `styles`, `geometry`,
`transforms`, `pages`, `paints`, `gradients`, `masks` and `unsupported`. `layout` puts it on the pages, and
`shapes` makes polylines of it, with `strokes`, `dashes` and `cropping`; or `laser` does, for a cutter.
"""
