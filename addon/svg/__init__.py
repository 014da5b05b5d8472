"""SVG files into meshes, as a browser shows them.

    document -> drawing -> flatten -> mosaic -> fill -> objects

`drawing` walks the document with the help of `styles`, `colors`, `geometry` and `unsupported`.
Only `objects` needs Blender. Anything wrong with a file is an `OutlineError`.
"""
