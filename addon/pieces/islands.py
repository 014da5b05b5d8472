"""The islands of an outline or a combination: the connected areas of its flat fill, as outlines again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core import pipeline
from ..core.base.arrays import Floats, Ints, changes, dense_ids, owners, where
from ..core.base.connectivity import components, cycles
from ..core.base.halfedges import heads_of, pair_up
from ..core.base.vectors import box_of, newell_normals, unit
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..sources.letters import Letters
from ..sources.operands import OperandSources
from .piece import Piece, Pieces, orthonormal_place, under_middle

_LEVEL = 0.999  # the least Z of the normal of a plane that is read with Y up; any other is read with Z up


def island_pieces(outline: Outline, letters: Letters | None, options: Options) -> Pieces:
    """Returns the islands of an outline. A text's come letter by letter, and stand on its baselines."""
    first, rest = _flat_and_island_options(options)
    (flat,) = pipeline.fill_outlines([outline], first)
    if isinstance(flat, OutlineError):
        raise flat
    islands = _islands(flat, outline)
    pieces = _by_letter(islands, flat, outline, letters) if letters else _in_rows(islands)
    return Pieces(_with_lines(pieces, [outline], rest), rest, flat.warnings, flat.gaps_closed)


def combined_pieces(operands: OperandSources, combine: str, options: Options) -> Pieces:
    """Returns the islands of a union, a difference or an intersection."""
    first, rest = _flat_and_island_options(options)
    flat = pipeline.fill_combined(operands.outlines, operands.names, combine, first)
    if isinstance(flat, OutlineError):
        raise flat
    pieces = _in_rows(_islands(flat, operands.outlines[0]))
    return Pieces(_with_lines(pieces, operands.outlines, rest), rest, flat.warnings, flat.gaps_closed)


def _flat_and_island_options(options: Options) -> tuple[Options, Options]:
    """Returns the options of the flat fill that decides what is connected, and those of each island."""
    before = ["fill_holes", *(["simplify", "offset", "stroke"] if options.stroke else [])]
    both = ["fill_rule", "gap", "join", "keep_lines"]
    first = Options(quality="FAST", **{name: getattr(options, name) for name in before + both})
    return first, replace(options, **{name: getattr(Options(), name) for name in before})


def _islands(flat: Mesh, like: Outline) -> list[tuple[Outline, Ints]]:
    """Returns the rings round each material of each island of a flat triangle mesh, and their vertices."""
    tails = flat.corners.astype(np.int64)
    heads, face = heads_of(tails), np.arange(len(tails)) // 3
    twin = pair_up(tails, heads)
    inner = where(twin >= 0)
    island = dense_ids(components(len(tails) // 3, face[inner], face[twin[inner]]))[0]
    rims = where((twin < 0) | (flat.materials[face] != flat.materials[face[twin]]))
    rims = rims[island[face[rims]].argsort(kind="stable")]
    keys = flat.materials[face[rims]], island[face[rims]]
    successors = np.empty(len(rims), np.int64)
    successors[np.lexsort((heads[rims], *keys))] = np.lexsort((tails[rims], *keys))
    order, starts = cycles(successors)
    corners = rims[order]
    points, owner = flat.vertices[tails[corners]], island[face[corners[starts[:-1]]]]
    areas = np.add.reduceat(newell_normals(points.astype(np.float64), starts), where(changes(owner)))
    materials = flat.materials[face[corners[starts[:-1]]]].astype(np.int64)
    fronts = unit(areas)[owner]
    whole = Outline(points, starts, None, materials if materials.any() else None, fronts, "NONZERO")
    whole.always_project, whole.is_text = like.always_project, like.is_text
    islands = []
    for rings in np.split(np.arange(len(owner)), where(changes(owner))[1:]):
        part, own = whole.part(rings)
        if like.uvs is not None and flat.uvs is not None:
            part.uvs = flat.uvs[corners[own]]
        islands.append((part, tails[corners[own]]))
    return islands


def _by_letter(
    islands: list[tuple[Outline, Ints]], flat: Mesh, outline: Outline, letters: Letters
) -> list[Piece]:
    """Returns the islands of a text in the order of the first letter in each, and a letter's from below."""
    letter_at, keyed = letters.of_polyline[owners(np.diff(outline.starts))], []
    for island, vertices in islands:
        own = flat.source[vertices]
        if not len(own := own[own >= 0]):  # a stroke has none of the outline's points
            own = np.linalg.norm(outline.points - island.points[0], axis=1).argmin(keepdims=True)
        numbers = np.unique(letter_at[own])
        base = letters.places[numbers[len(numbers) // 2]]
        place = under_middle(orthonormal_place(base[:3, 0], base[:3, 2], base[:3, 3]), island.points)
        text = "".join(letters.texts[number] for number in numbers)
        keyed.append(((numbers[0], (island.points @ place[:3, 1]).min()), Piece(island, text, place)))
    return [piece for _, piece in sorted(keyed, key=lambda each: each[0])]


def _in_rows(islands: list[tuple[Outline, Ints]]) -> list[Piece]:
    """Returns islands in rows from the top, each from the left. Each stands on the bottom of its box."""
    pieces = [Piece(island, "", _place_at_bottom(island)) for island, _ in islands]
    boxes = np.array([box_of(piece.outline.points @ pieces[0].place[:3, :3]) for piece in pieces])
    order = np.argsort(-boxes[:, 1, 1], kind="stable")
    # An island starts a row if its top is no higher than the bottom of all that are above it.
    is_below = boxes[order[1:], 1, 1] <= np.minimum.accumulate(boxes[order[:-1], 0, 1])
    row = np.append(0, is_below.cumsum())
    return [pieces[k] for k in order[np.lexsort((boxes[order, :, 0].sum(axis=1), row))]]


def _place_at_bottom(island: Outline) -> Floats:
    assert island.fronts is not None
    normal, points = island.fronts[0], island.points.astype(np.float64)
    place = orthonormal_place(
        np.cross((0, 1, 0) if abs(normal[2]) > _LEVEL else (0, 0, 1), normal), normal, points[0]
    )
    place[:3, 3] = points[(points @ place[:3, 1]).argmin()]
    return under_middle(place, points)


def _with_lines(pieces: list[Piece], outlines: Sequence[Outline], options: Options) -> list[Piece]:
    """Returns the pieces, each with the loose lines and points near it, if those are to be kept."""
    if not options.keep_lines:
        return pieces
    shapes = [shape for figure in pipeline.figures_of(outlines, options) for shape in figure.shapes]
    if not (loose := [shape.rest.outline for shape in shapes if shape.rest]):
        return pieces
    lines = Outline.joined(loose)
    low, high = (each.reduceat(lines.points, lines.starts[:-1]) for each in (np.minimum, np.maximum))
    with_lines = []
    for piece in pieces:
        box = box_of(piece.outline.points)
        margin = np.ptp(box, axis=0).max() * 1e-3  # for the rounding across its plane
        near = where(((low <= box[1] + margin) & (high >= box[0] - margin)).all(axis=1))
        with_lines.append(piece._replace(outline=Outline.joined([piece.outline, lines.part(near)[0]])))
    return with_lines
