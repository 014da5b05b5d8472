"""Make a folder of many-coloured SVG files into parts and reliefs, and judge them as a slicer reads them.

python -m tools.benchmark_parts FOLDER [--count 100]
"""

from __future__ import annotations

import argparse
import random
import time
from pathlib import Path
from typing import Any

import manifold3d
import numpy as np
import shapely

from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.core.model.outline import Fill
from addon.formats.fill import Artwork
from addon.formats.settings import Host
from addon.formats.table import FORMATS
from addon.importing import Importer

SIZE, THICKNESS = 40.0, 2.0
JOBS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {  # import settings, and fill options
    "one solid": ({}, {}),
    "--parts color": ({"parts": "COLOR"}, {}),
    "--parts shape": ({"parts": "SHAPE"}, {}),
    "--step 0.4": ({"step": 0.4}, {}),
}


def is_manifold_as_stl(fill: Fill) -> bool:
    """With equal points as one vertex, each edge has two faces."""
    points, vertex = np.unique(fill.vertices, axis=0, return_inverse=True)
    triangles = vertex.ravel()[fill.triangles]
    edges = triangles * len(points) + np.roll(triangles, 1, axis=1)
    solid = manifold3d.Manifold(manifold3d.Mesh(points, triangles.astype(np.uint32)))
    return len(np.unique(edges)) == edges.size and bool(solid.status() == manifold3d.Error.NoError)


def footprint(fill: Fill) -> Any:
    """What the back covers."""
    corners = fill.vertices[fill.triangles].astype(np.float64)
    back = shapely.polygons(corners[(corners[:, :, 2] == 0).all(axis=1), :, :2])
    return shapely.union_all(back[shapely.area(back) > 0])


def fault(artwork: Artwork, whole: Artwork) -> str:
    """What is wrong with the parts, beside the one solid that the same options make."""
    if not all(is_manifold_as_stl(part.fill) for part in artwork.parts):
        return "not manifold"
    prints, wanted = [footprint(part.fill) for part in artwork.parts], footprint(whole.parts[0].fill)
    covered, slack = shapely.union_all(prints), 1e-6 * SIZE**2
    if sum(shapely.area(prints)) - covered.area > slack:
        return "parts overlap"
    return "another silhouette" if covered.symmetric_difference(wanted).area > slack else ""


def made(path: Path, settings: dict[str, Any], options: dict[str, Any]) -> Artwork:
    importer = Importer(Options(thickness=THICKNESS, **options), {"size": SIZE, **settings}, Host())
    return importer.fill(path, FORMATS[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100, help="how many files to sample")
    parser.add_argument("--only", default="", help="run the jobs whose name holds this")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.rglob("*.svg"))
    paths = random.Random(1).sample(paths, min(arguments.count, len(paths)))
    made(paths[0], {}, {})  # loads the libraries
    print("| Flags | Sound | ms a file |\n|---|---|---|")
    for name, (settings, options) in JOBS.items():
        if arguments.only not in name:
            continue
        sound, seconds = 0, 0.0
        for path in paths:
            try:
                start = time.process_time()
                artwork = made(path, settings, options)
                seconds += time.process_time() - start
                found = fault(artwork, made(path, {}, options) if settings else artwork)
            except OutlineError as error:
                found = error.cause
            sound += not found
            if found:
                print(f"  {path.name}: {found}")
        print(f"| {name} | {sound} of {len(paths)} | {1000 * seconds / len(paths):.1f} |", flush=True)


if __name__ == "__main__":
    main()
