"""DXF files made with ezdxf, and their meshes as GEOS sees them."""

import ezdxf
import shapely

from addon.core.model.options import Options
from addon.drawings.importing import Importer
from addon.formats.settings import Host
from addon.formats.table import format_of


def new(version="R2010", units=6):
    """A document in metres, and its model space."""
    document = ezdxf.new(version, units=units)
    return document, document.modelspace()


def corners(x, y, width, height=None):
    height = width if height is None else height
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def add_box(space, *box, **attributes):
    return space.add_lwpolyline(corners(*box), close=True, dxfattribs=attributes)


def add_lines(space, points, **attributes):
    """A ring as loose lines."""
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        space.add_line(start, end, dxfattribs=attributes)


def saved(document, folder, name="plan.dxf", **how):
    document.saveas(folder / name, **how)
    return folder / name


def model_of(path, options=None, host=None, **settings):
    """At the file's own origin."""
    importer = Importer(options or Options(), {"origin": "KEEP"} | settings, host or Host())
    return importer.fill(path, format_of(path))


def region_of(model, part=0):
    fill = model.objects[part].fill
    triangles = shapely.polygons(fill.vertices[fill.triangles][..., :2].astype(float))
    region = shapely.union_all(triangles)
    assert abs(region.area - shapely.area(triangles).sum()) < 1e-6 * region.area
    return region


def area_of(path, options=None, host=None, **settings):
    return region_of(model_of(path, options, host, **settings)).area


def assert_same(region, expected, share=0.003):
    assert region.symmetric_difference(expected).area < share * expected.area
    assert len(shapely.get_rings(shapely.get_parts(region))) == len(
        shapely.get_rings(shapely.get_parts(expected))
    )


def disc(x, y, radius):
    return shapely.Point(x, y).buffer(radius, 64)
