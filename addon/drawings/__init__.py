"""Drawings into models, through the core's pipeline and without Blender.

`fill` orders the steps. `mirror`, `lines` and `palette` change the drawing, and `groups` sorts its shapes
into outlines, which `placing` puts in place and `mosaic` paints. Between the pipeline's halves, which
`together` runs, `objects` says what each label stands for, and `gradients` has `baking` make their images.
Anything wrong with a file is an `OutlineError`.
"""
