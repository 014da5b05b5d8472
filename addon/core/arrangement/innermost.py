"""Which ring gives a face its material: the innermost around it, or the later of two that overlap."""

from __future__ import annotations

from ..model.limits import MAX_NESTING
from ..model.outline import Windings
from .faces import FaceTree


class NestingError(Exception):
    """Too many rings lie round the face above the `run`."""

    def __init__(self, run: int) -> None:
        self.run = run


class Nesting:
    """Which rings of a patch lie inside which."""

    def __init__(self, tree: FaceTree, patch: int) -> None:
        # A ring lies in those rings that wind round every face along its inner side, itself included.
        self._around: dict[int, set[int]] = {}
        for run, _, windings in tree.walk(patch):
            if len(windings) > MAX_NESTING:
                raise NestingError(run)
            for ring in tree.crossed[run].keys() & windings.keys():
                known = self._around.get(ring)
                self._around[ring] = set(windings) if known is None else known & windings.keys()

    def innermost(self, windings: Windings) -> int:
        """The ring that decides, of those that wind round a face."""
        if len(windings) == 1:
            return next(iter(windings))
        innermost: list[int] = []
        outer: set[int] = set()
        # Of two rings that lie in each other the later comes first, and rules the other out.
        for ring in sorted(windings, key=lambda ring: (len(self._around[ring]), ring), reverse=True):
            if ring not in outer:
                innermost.append(ring)
                outer |= self._around[ring]
        return max(innermost)
