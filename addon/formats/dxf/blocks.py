"""Expands block references: nested, scaled, mirrored and arrayed.

A block is read once for each style that it inherits. Its copies are counted before any is made, and then
made all at once.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from ezdxf.entities.dxfgfx import DXFGraphic
from ezdxf.lldxf.const import DXFError

from ...core.base.arrays import Floats, owners, ranges
from ...core.model.errors import OutlineError
from ..limits import check_limit
from .entities import EntityKind, kind_of
from .layers import MODEL_SPACE, Absence, Layers, Style, readable
from .limits import MAX_AREAS, MAX_COPIES, MAX_SPANS
from .paths import Collector, Paths, Point, axes_of

_UP = (0.0, 0.0, 1.0)


class Topic(Enum):
    """Says what a `Remark` is about."""

    UNREAD = auto()  # of a kind that is left out, or damaged
    BROKEN = auto()  # left out for its linetype
    CLIPPED = auto()
    STROKED = auto()  # a wide polyline that gives its centre line
    CLOSED_BAND = auto()
    POINT = auto()


class Remark(NamedTuple):
    """Holds something to tell the user of an entity."""

    topic: Topic | Absence
    subject: str = ""  # the word for what is unread, or else the layer of what is left out


POINT = Remark(Topic.POINT)


class Reading(NamedTuple):
    """Says which entities are read, and how."""

    layers: Layers
    broken_lines: bool  # whether lines with a broken linetype are read
    widths: bool  # whether a wide polyline gives its band, not its centre line


class Expanded(NamedTuple):
    """Holds all that a space shows, with every copy of a block in its place."""

    paths: Paths
    styles: list[Style]
    remarks: Counter[Remark]  # with the number of entities, in all copies
    points: dict[Style, Floats] | None  # (k, 3) the POINT entities; None if they are past the limit


class _Use(NamedTuple):
    """Holds a block, and the style that its references hand down."""

    block: Any
    style: Style


@dataclass
class _Contents:
    own: Collector = field(default_factory=Collector)
    points: dict[Style, list[Point]] = field(default_factory=dict)
    references: dict[_Use, list[Any]] = field(default_factory=dict)  # the INSERT entities
    remarks: Counter[Remark] = field(default_factory=Counter)


def expand(space: Any, blocks: Any, reading: Reading) -> Expanded:
    """Returns all that the entities of a space show, with every copy of a block in its place."""
    visitor, top = _Visitor(blocks, reading), _Use(space, MODEL_SPACE)
    contents = visitor.contents_from(top)
    order = _outermost_first(contents)
    copies = _counted(contents, order)
    remarks: Counter[Remark] = Counter()
    points: dict[Style, list[Floats]] = defaultdict(list)
    has_room = sum(copies[use] * contents[use].remarks[POINT] for use in order) <= MAX_SPANS
    pieces, placed = [], defaultdict(list, {top: [np.eye(4)[None]]})
    for use in order:
        remarks.update({remark: count * copies[use] for remark, count in contents[use].remarks.items()})
        matrices = np.concatenate(placed.pop(use))
        pieces.append(contents[use].own.paths().copies(matrices))
        for style, own_points in contents[use].points.items() if has_room else ():
            points[style].append((own_points @ matrices[:, :3, :3] + matrices[:, 3:, :3]).reshape(-1, 3))
        for inner, references in contents[use].references.items():
            own = _matrices(references, inner.block.block.dxf.base_point.xyz)
            placed[inner].append((own[:, None] @ matrices).reshape(-1, 4, 4))
    by_style = {style: np.concatenate(each) for style, each in points.items()} if has_room else None
    return Expanded(Paths.joined(pieces), list(visitor.styles), remarks, by_style)


class _Visitor:
    def __init__(self, blocks: Any, reading: Reading) -> None:
        self.styles: dict[Style, int] = {}
        self._blocks, self._reading, self._layers = blocks, reading, reading.layers

    def contents_from(self, top: _Use) -> dict[_Use, _Contents]:
        """Returns the contents of a block, and of every block that it leads to."""
        contents: dict[_Use, _Contents] = {}
        pending, entities = [top], 0
        while pending:
            if (use := pending.pop()) not in contents:
                contents[use] = found = self._contents(use, is_top=use is top)
                pending += found.references
                entities += max(len(use.block), found.own.spans)
                _check(entities, MAX_SPANS, "lines and curves")
        return contents

    def _contents(self, use: _Use, is_top: bool) -> _Contents:
        found = _Contents()
        for entity in use.block:
            name = entity.dxftype()
            if not isinstance(entity, DXFGraphic):  # of a kind that ezdxf does not know
                found.remarks[Remark(Topic.UNREAD, str(kind_of(entity)))] += 1
            elif not entity.dxf.get("invisible") and (is_top or name != "ATTDEF"):  # that is a form for text
                style = self._layers.style(entity, use.style)
                if name == "INSERT":
                    self._add_reference(entity, style, found)
                elif absence := self._layers.absence[style.layer]:
                    found.remarks[Remark(absence, style.layer)] += 1
                else:
                    self._add_entity(entity, style, found)
        return found

    def _add_entity(self, entity: Any, style: Style, found: _Contents) -> None:
        if entity.dxftype() == "POINT":
            found.points.setdefault(style, []).append(entity.dxf.location.xyz)
            found.remarks[POINT] += 1
        elif not isinstance(kind := kind_of(entity), EntityKind):
            found.remarks[Remark(Topic.UNREAD, kind)] += 1
        elif style.is_broken and not kind.is_area and not self._reading.broken_lines:
            found.remarks[Remark(Topic.BROKEN, style.layer)] += 1
        else:
            try:
                self._add_paths(entity, kind, style, found)
            except OutlineError:
                raise
            except (DXFError, ValueError, ArithmeticError, LookupError, AttributeError, TypeError):
                found.remarks[Remark(Topic.UNREAD, f"damaged {entity.dxftype().lower()}")] += 1

    def _add_paths(self, entity: Any, kind: EntityKind, style: Style, found: _Contents) -> None:
        extrusion = entity.dxf.get("extrusion") if kind.in_own_system else None
        system = None if extrusion is None or extrusion.xyz == _UP else extrusion.xyz
        band = kind.band(entity) if kind.band else None
        if band and band.rings and not self._reading.widths:
            found.remarks[Remark(Topic.STROKED)] += 1
        elif band and band.rings:
            found.own.add(band.rings, self._number(style._replace(fill_rule="STROKE")), True, system)
            if band.is_whole:
                found.remarks[Remark(Topic.CLOSED_BAND)] += len(band.rings) > 1
                return
        found.own.add(kind.paths(entity), self._number(style), kind.is_area, system)

    def _number(self, style: Style) -> int:
        return self.styles.setdefault(style, len(self.styles))

    def _add_reference(self, insert: Any, style: Style, found: _Contents) -> None:
        absence = self._layers.absence[style.layer]
        if absence and self._layers.hides_blocks(style.layer):
            found.remarks[Remark(absence, style.layer)] += 1
            return
        block = self._blocks.get(insert.dxf.name or "")
        if block is None or block.block.is_xref or block.block.is_xref_overlay:
            if not absence:
                word = "missing block" if block is None else "external reference"
                found.remarks[Remark(Topic.UNREAD, word)] += 1
            return
        found.references.setdefault(_Use(block, style), []).append(insert)
        for attribute in insert.attribs:
            if (
                not attribute.is_invisible
                and not self._layers.absence[self._layers.style(attribute, style).layer]
            ):
                found.remarks[Remark(Topic.UNREAD, "text")] += 1
        if insert.has_extension_dict and "ACAD_FILTER" in insert.get_extension_dict():
            found.remarks[Remark(Topic.CLIPPED)] += 1


def _outermost_first(contents: dict[_Use, _Contents]) -> list[_Use]:
    sorter = TopologicalSorter({use: found.references for use, found in contents.items()})
    try:
        return list(sorter.static_order())[::-1]
    except CycleError as error:
        raise OutlineError(f'its block "{readable(error.args[1][0].block.name)}" contains itself') from None


def _counted(contents: dict[_Use, _Contents], order: list[_Use]) -> Counter[_Use]:
    """Returns the number of copies of each block. Refuses a drawing that they take past a limit."""
    copies, total = Counter({order[0]: 1}), 0
    for use in order:
        for inner, references in contents[use].references.items():
            more = copies[use] * sum(math.prod(_grid(insert.dxf)) for insert in references)
            copies[inner] += more
            _check(total := total + more, MAX_COPIES, "copies of blocks")
    _check(sum(copies[use] * contents[use].own.spans for use in order), MAX_SPANS, "lines and curves")
    _check(
        sum(copies[use] * contents[use].own.areas for use in order),
        MAX_AREAS,
        "hatches, solids and wide polylines",
    )
    return copies


def _check(count: int, limit: int, what: str) -> None:
    check_limit(count, limit, "with its blocks expanded it has", f"{what}; pick fewer layers")


def _grid(dxf: Any) -> tuple[int, int]:
    """Returns the columns and rows of an array. Without a spacing they would be copies in one place."""
    columns = max(dxf.column_count, 1) if dxf.column_spacing else 1
    return columns, max(dxf.row_count, 1) if dxf.row_spacing else 1


def _matrices(references: list[Any], base_point: tuple[float, float, float]) -> Floats:
    """Returns the (copies, 4, 4) matrices, for row vectors, that place a block at these references."""
    inserts = [insert.dxf for insert in references]
    place = np.array([dxf.insert.xyz for dxf in inserts])
    scale = np.array([(dxf.xscale, dxf.yscale, dxf.zscale) for dxf in inserts], np.float64)
    spacing = np.array([(dxf.column_spacing, dxf.row_spacing) for dxf in inserts])
    angle = np.radians([dxf.rotation for dxf in inserts])
    extrusions = [dxf.extrusion.xyz for dxf in inserts]
    axes_by_extrusion = {extrusion: axes_of(extrusion) for extrusion in set(extrusions)}
    axes = np.array([axes_by_extrusion[extrusion] for extrusion in extrusions])
    cos, sin = np.cos(angle)[:, None], np.sin(angle)[:, None]
    turned = np.stack(
        [cos * axes[:, 0] + sin * axes[:, 1], cos * axes[:, 1] - sin * axes[:, 0], axes[:, 2]], 1
    )

    matrices = np.tile(np.eye(4), (len(inserts), 1, 1))
    matrices[:, :3, :3] = turned * scale[:, :, None]
    matrices[:, 3, :3] = (place[:, None] @ axes)[:, 0] - np.array(base_point) @ matrices[:, :3, :3]

    # An array's grid turns with the block, but is not scaled.
    columns, rows = np.array([_grid(dxf) for dxf in inserts]).T
    owner = owners(columns * rows)
    row, column = np.divmod(ranges(np.zeros_like(rows), columns * rows), columns[owner])
    offsets = np.column_stack([column, row]) * spacing[owner]
    copies: Floats = matrices[owner]
    copies[:, 3, :3] += (offsets[:, None] @ turned[owner, :2])[:, 0]
    return copies
