"""Notes on a result that is not what the flags were likely meant to give, above all as a print."""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats, Ints
from ..core.model.options import Options
from ..core.model.wording import format_at_least
from ..formats.model import ModelObject
from ..formats.settings import ImportSettings
from ..writers.parts import all_in_world
from ..writers.pieces import Pieces, pieces_of, widest_gap, without_holes
from .arguments import Arguments

_LAYER = 0.2  # mm, the default of the common slicers
_SMALLEST_PRINT = 5.0  # mm: an STL file of fewer units is not meant as millimetres
_LARGEST_PRINT = 900.0  # mm: past the bed of nearly any printer
_BRIDGING = 0.6  # of a gap: two margins of half of it would only just touch


def print_notes(
    solids: list[ModelObject], format: str, options: Options, settings: ImportSettings, arguments: Arguments
) -> list[str]:
    """Returns the notes on one input's solids, which were filled with these options, as STL or 3MF."""
    points, _, scale = _laid_flat(solids)
    extent, notes = np.ptp(points, axis=0), []
    size, millimetres = scale * float(extent.max()), 1000 * arguments.metres_per_unit
    if not arguments.unit and format == "3mf" and size * millimetres > _LARGEST_PRINT:
        notes.append(f"it is {size:.3g} m across, as lengths are in metres; give --unit mm and --size")
    if not arguments.unit and format == "stl" and size >= _SMALLEST_PRINT:
        millimetres = 1.0  # as slicers read it
    notes += _piece_notes(solids, options, settings)
    return notes + _layer_notes(float(extent[2]), scale * millimetres, options, settings)


def unit_notes(format: str, settings: ImportSettings, arguments: Arguments) -> list[str]:
    """Returns a note if the mesh is tiny because `--unit` or `--size` was left out."""
    if settings.keep_size and not arguments.unit and format == "stl":
        return ["it is in metres, and slicers read STL as millimetres; add --unit mm for a print"]
    if not settings.keep_size and "size" not in arguments.settings and arguments.metres_per_unit != 1:
        return ["it is one unit across; give --size, or --size keep for its true size"]
    return []


def _laid_flat(solids: list[ModelObject]) -> tuple[Floats, Ints, float]:
    """Returns the solids' points and triangles with the first one lying flat, and the scale of that one.

    The points are without that scale, as the options are.
    """
    points, triangles = all_in_world(solids)
    first = solids[0]
    if first.fill is None or first.transform is None:  # a drawing's
        return points, triangles, 1.0
    _, (scale,), axes = np.linalg.svd([first.transform[:3, :3] @ first.fill.normal])
    return points @ axes[::-1].T / scale, triangles, float(scale)


def _piece_notes(solids: list[ModelObject], options: Options, settings: ImportSettings) -> list[str]:
    is_inlay = options.relief == "INLAY"
    if options.base and options.base_margin >= 0 and not is_inlay:  # all else stands on the plates
        solids = [obj for obj in solids if obj.fill and np.any(obj.fill.is_base)]
    points, triangles, _ = _laid_flat(solids)
    pieces = pieces_of(points, triangles, may_touch=len(solids) > 1 or is_inlay or bool(settings.base_from))
    if pieces.total == 1:
        return []
    remedies = _base_remedies(pieces, options) if options.base else ["--base puts them on a plate"]
    return ["; ".join([f"it prints as {pieces.total:,} separate pieces", *remedies])]


def _base_remedies(pieces: Pieces, options: Options) -> list[str]:
    """Returns how to join the pieces of a print that has a base: its plates, and what a cut has freed."""
    through = "the engraving cuts through the plate, so raise --base or make the cut shallower"
    is_engraved = options.relief == "ENGRAVE"
    if is_engraved and options.thickness >= options.base and options.base_margin <= 0:
        return [through]
    plates = without_holes(pieces) if is_engraved else pieces
    remedies = [through] if plates.total < pieces.total else []
    if plates.total > 1:
        # A negative margin does not narrow the pieces, which overhang their plates.
        margin = format_at_least(max(options.base_margin, 0) + _BRIDGING * widest_gap(plates))
        remedies.append(f"--base-margin {margin} would join {'the plates' if remedies else 'them'}")
    return remedies


def _layer_notes(height: float, millimetres: float, options: Options, settings: ImportSettings) -> list[str]:
    """Returns a note for a relief or a step that a slicer may drop. `height` is that of the whole model."""
    is_uneven = options.bevel or options.roof_pitch or options.inflate or settings.height_from
    if options.relief != "EMBOSS" and not (options.thickness or settings.step or is_uneven):
        return [f"it has no depth to {options.relief.lower()}; give --thickness"]
    relief = height - options.base if is_uneven else options.thickness
    heights = {"its relief is": (relief, "--thickness"), "each step is": (settings.step, "--step")}
    return [
        f"{what} {length * millimetres:.2g} mm, thinner than a usual layer of {_LAYER} mm; raise {flag}"
        for what, (length, flag) in heights.items()
        if 0 < round(length * millimetres, 4) < _LAYER
    ]
