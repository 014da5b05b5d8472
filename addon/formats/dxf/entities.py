"""The paths of each kind of entity that has any, and plain words for the kinds that have none."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from ezdxf.lldxf.const import VTX_SPLINE_FRAME_CONTROL_POINT

from .bands import Band, band_of
from .hatches import boundaries
from .layers import readable
from .paths import Path, arc, line, polyline, sweep_between
from .splines import check_fit_points, closed_through, is_unwrapped, spline_spans, wrapped


class EntityKind(NamedTuple):
    paths: Callable[[Any], list[Path]]
    in_own_system: bool  # its coordinates follow its extrusion direction
    is_area: bool = False
    band: Callable[[Any], Band | None] | None = None  # for a kind that may have widths


def _line(entity: Any) -> list[Path]:
    return [Path([line(entity.dxf.start.xyz, entity.dxf.end.xyz)], False)]


def _arc(entity: Any) -> list[Path]:
    start, end = math.radians(entity.dxf.start_angle), math.radians(entity.dxf.end_angle)
    return _circle(entity, start, sweep_between(start, end))


def _circle(entity: Any, start: float = 0.0, sweep: float = math.tau) -> list[Path]:
    radius = abs(entity.dxf.radius)
    if not radius or not sweep:
        return []
    return [
        Path([arc(entity.dxf.center.xyz, (radius, 0, 0), (0, radius, 0), start, sweep)], sweep == math.tau)
    ]


def _ellipse(entity: Any) -> list[Path]:
    dxf = entity.dxf
    sweep = sweep_between(dxf.start_param, dxf.end_param) or math.tau
    span = arc(dxf.center.xyz, dxf.major_axis.xyz, entity.minor_axis.xyz, dxf.start_param, sweep)
    return [Path([span], sweep == math.tau)]


def _spline(entity: Any) -> list[Path]:
    check_fit_points(entity.control_point_count(), entity.fit_point_count())
    if entity.closed and not entity.control_point_count():
        return [Path(closed_through(entity.fit_points), True)]
    spline = entity.construction_tool()
    if entity.closed and entity.dxf.flags & entity.PERIODIC and is_unwrapped(spline):
        spline = wrapped(spline)
    return [Path(spline_spans(spline), entity.closed)]


def _light_polyline(entity: Any) -> list[Path]:
    vertices = entity.lwpoints.values.reshape(-1, 5)[:, (0, 1, 4)].tolist()
    return [polyline(vertices, entity.dxf.elevation, entity.closed)]


def _light_polyline_band(entity: Any) -> Band | None:
    vertices, width = entity.lwpoints.values.reshape(-1, 5), entity.dxf.get("const_width")
    if not len(vertices) or not (width or vertices[:, 2:4].any()):
        return None
    rows = [(x, y, width or start, width or end, bulge) for x, y, start, end, bulge in vertices.tolist()]
    return band_of(rows, entity.dxf.elevation, entity.closed)


def _polyline(entity: Any) -> list[Path]:
    vertices = [(*vertex.location.vec2, vertex.bulge) for vertex in _vertices(entity)]
    return [polyline(vertices, _elevation(entity), entity.is_closed)]


def _polyline_band(entity: Any) -> Band | None:
    if not entity.has_width:
        return None
    start, end = entity.dxf.default_start_width, entity.dxf.default_end_width
    rows = [
        (*vertex.location.vec2, vertex.get("start_width", start), vertex.get("end_width", end), vertex.bulge)
        for vertex in _vertices(entity)
    ]
    return band_of(rows, _elevation(entity), entity.is_closed) if rows else None


def _elevation(entity: Any) -> float:
    return float(entity.dxf.elevation.z or (entity.vertices[0].dxf.location.z if entity.vertices else 0))


def _space_polyline(entity: Any) -> list[Path]:
    points = [vertex.location.xyz for vertex in _vertices(entity)]
    return [Path([line(*ends) for ends in pairwise(points + points[: entity.is_closed])], entity.is_closed)]


def _vertices(entity: Any) -> list[Any]:
    """Returns a polyline's vertices, without the frame that a smoothed one was made from."""
    return [vertex.dxf for vertex in entity.vertices if not vertex.dxf.flags & VTX_SPLINE_FRAME_CONTROL_POINT]


def _multiline(entity: Any) -> list[Path]:
    parts = [(part, kind_of(part)) for part in entity.virtual_entities()]
    return [
        path
        for part, kind in parts
        if isinstance(kind, EntityKind) and not kind.is_area
        for path in kind.paths(part)
    ]


def _solid(entity: Any) -> list[Path]:
    """Returns the ring of a SOLID, whose corners are stored in zigzag order. A triangle may lack the last."""
    corners = [entity.dxf.get(name) for name in ("vtx0", "vtx1", "vtx3", "vtx2")]
    vertices = [(corner.x, corner.y, 0.0) for corner in corners if corner is not None]
    return [polyline(vertices, entity.dxf.vtx0.z, True)]


_KINDS = {
    "LINE": EntityKind(_line, False),
    "ARC": EntityKind(_arc, True),
    "CIRCLE": EntityKind(_circle, True),
    "ELLIPSE": EntityKind(_ellipse, False),
    "SPLINE": EntityKind(_spline, False),
    "LWPOLYLINE": EntityKind(_light_polyline, True, band=_light_polyline_band),
    "POLYLINE": EntityKind(_polyline, True, band=_polyline_band),
    "MLINE": EntityKind(_multiline, False),
    "HATCH": EntityKind(boundaries, True, is_area=True),
    "MPOLYGON": EntityKind(boundaries, True, is_area=True),
    "SOLID": EntityKind(_solid, True, is_area=True),
    "TRACE": EntityKind(_solid, True, is_area=True),
}

# What is left out, and the word that the user is told for it.
UNREAD_KINDS = {
    name: word
    for word, names in {
        "text": "TEXT MTEXT ATTRIB ATTDEF RTEXT",
        "dimension": "DIMENSION ARC_DIMENSION LARGE_RADIAL_DIMENSION TOLERANCE",
        "leader": "LEADER MLEADER MULTILEADER",
        "3D solid": "3DSOLID BODY",
        "3D surface": "3DFACE MESH SURFACE EXTRUDEDSURFACE LOFTEDSURFACE PLANESURFACE REVOLVEDSURFACE "
        "SWEPTSURFACE NURBSURFACE",
        "region": "REGION",
        "image": "IMAGE OLE2FRAME PDFUNDERLAY DWFUNDERLAY DGNUNDERLAY",
        "table": "ACAD_TABLE",
        "endless line": "XLINE RAY",
    }.items()
    for name in names.split()
}


def kind_of(entity: Any) -> EntityKind | str:
    """Returns how to read an entity, or the word for one that is left out."""
    name = entity.dxftype()
    if name == "POLYLINE" and not entity.is_2d_polyline:
        return EntityKind(_space_polyline, False) if entity.is_3d_polyline else "3D surface"
    return _KINDS.get(name) or UNREAD_KINDS.get(name) or f"{readable(name)} object"
