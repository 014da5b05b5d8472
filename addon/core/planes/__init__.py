"""The stage that sorts rings into patches, and finds the plane that each patch lies on.

`patches` is the entry. Where a shape is not flat, `fit` gives each ring a plane, `bonds` and `shells` judge
which pairs belong together, and `grouping` joins those. `parallel` serves combinations.
"""
