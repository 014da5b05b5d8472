"""Files into drawings, without Blender.

    table -> a format's reader -> Drawing -> drawings/ -> Model

A new format is a reader, which gives a `Drawing`, and a line in `table.FORMATS`. The command and
File > Import are made from that table and from `settings`. Anything wrong with a file is an `OutlineError`.
"""
