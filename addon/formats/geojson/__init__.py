"""GeoJSON maps: features, projected to metres about an origin, each with its own height."""
