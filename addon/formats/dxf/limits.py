"""The sizes past which a DXF file is refused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from ezdxf.lldxf.tags import Tags, group_tags
from ezdxf.lldxf.types import DXFTag

from ..limits import check_limit

# ezdxf holds the whole file as Python objects, so these three bound its time and memory.
MAX_MEGABYTES = 200
MAX_TAGS = 12_000_000  # group codes, of which a line has about a dozen
MAX_ENTITIES = 1_000_000  # with the other records

# Nested blocks and arrays let a small file expand without bound. These count all the copies.
MAX_COPIES = 1_000_000  # of blocks
MAX_SPANS = 1_000_000  # lines, arcs and pieces of splines
MAX_AREAS = 300_000  # hatches, solids and bands, which cost more as each is a shape of its own

MAX_FIT_POINTS = 2_000  # in a spline without control points, which are slow to solve for
MAX_COORDINATE = 1e30  # short of float32's range


def records_within_limits(tags: Iterable[DXFTag]) -> Iterator[Tags]:
    """Yields the tags as records, and refuses the file once they are too many."""
    count = 0
    for entities, record in enumerate(group_tags(islice(tags, MAX_TAGS + 1)), 1):
        count += len(record)
        if entities > MAX_ENTITIES or count > MAX_TAGS:  # spares a call for each record
            check_size(entities, count)
        yield record


def check_size(entities: int = 0, tags: float = 0) -> None:
    for count, limit, what in (entities, MAX_ENTITIES, "entities"), (tags, MAX_TAGS, "group codes"):
        check_limit(count, limit, "it has", f"{what}; save the layers that you need to a file of their own")
