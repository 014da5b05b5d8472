"""GeoJSON maps: features, projected to metres about an origin, each with its own height.

    document -> features -> systems -> origin -> reader

`document` parses the file, and `features` reads the polylines of those that their `tags` choose, with the
conventions of `osm`. `systems` says what the coordinates stand for, with the codes in `epsg`. `origin` turns
them into metres, by `meridian` and `projection`. `reader` makes shapes of them, with their `heights`.
`syntax` parses the settings, and `nesting` finds the features that lie within others.
"""
