"""Drawings into models, through the core's pipeline and without Blender.

`groups` sorts a drawing's shapes into outlines. `fill` places and fills these, and in between says what each
label stands for. Anything wrong with a file is an `OutlineError`.
"""
