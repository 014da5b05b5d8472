"""Drawings into models, through the core's pipeline and without Blender.

`lines` decides what becomes of a drawing's lines, and `groups` sorts its shapes into outlines, which `mosaic`
paints. `fill` places and fills these, and between the pipeline's halves `objects` says what each label stands
for. Anything wrong with a file is an `OutlineError`.
"""
