"""The layer, colour and linetype of an entity, and whether its layer is read."""

from __future__ import annotations

import re
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from ezdxf.colors import aci2rgb, int2rgb
from ezdxf.lldxf.const import BYBLOCK
from ezdxf.lldxf.encoding import decode_dxf_unicode

from ..colors import BLACK, Color
from ..settings import ImportSettings

_FOREGROUND = 7  # the colour that is white on a dark screen and black on paper
_LISTED = 20  # names in a message: enough to pick a layer from, and a plan may have hundreds
_DASH = 49  # the group code of a length in a linetype's pattern, which is negative for a gap
# The standard linetypes, which some programs name without defining them.
_BROKEN = re.compile(
    r"(border|center|dash(ed|dot)|divide|dot|hidden|phantom)(2|x2|tiny)?|acad_iso(?!01)\d\dw100"
)


class Style(NamedTuple):
    """Holds the layer, colour and linetype that an entity ends up with, after what it inherits."""

    layer: str
    color: Color | None  # None unless colours are asked for
    is_broken: bool = False  # its linetype has gaps
    fill_rule: str = "EVEN_ODD"  # of its `Shape`


MODEL_SPACE = Style("0", None)


class Absence(Enum):
    """Says why a layer is not read."""

    SKIPPED = auto()
    NOT_PICKED = auto()
    HIDDEN = auto()  # off or frozen
    NOT_PLOTTED = auto()


class Layers:
    """Holds a document's layers. Those picked are read even if they are off; with none, all that plot."""

    def __init__(self, document: Any, settings: ImportSettings) -> None:
        self._colored = settings.parts == "COLOR"
        self._picked, self._skipped = settings.layer, settings.skip_layer
        self._entries = {readable(layer.dxf.name).casefold(): layer for layer in document.layers}
        self._names = {key: readable(layer.dxf.name) for key, layer in self._entries.items()}
        self._dashes = {
            readable(linetype.dxf.name).casefold(): [
                tag.value for tag in linetype.pattern_tags.tags.find_all(_DASH)
            ]
            for linetype in document.linetypes
        }
        self._known: dict[tuple[Any, ...], Style] = {}
        self.absence: dict[str, Absence | None] = {}  # of each layer that has entities, in order

    def style(self, entity: Any, inherited: Style) -> Style:
        """Returns an entity's style. In a block, layer 0 and "by block" mean the `inherited`."""
        dxf = entity.dxf
        key = (inherited, dxf.layer, dxf.get("linetype"), self._colored and (dxf.color, dxf.true_color))
        if key not in self._known:
            name = readable(dxf.layer)
            name = inherited.layer if name in ("0", "") else self._names.setdefault(name.casefold(), name)
            color = self._color(dxf, name, inherited) if self._colored else None
            self._known[key] = Style(name, color, self._is_broken(dxf, name, inherited))
            if name not in self.absence:
                self.absence[name] = self._absence(name)
        return self._known[key]

    def hides_blocks(self, layer: str) -> bool:
        """Returns whether the layer hides all that is inserted on it, as a frozen or a skipped one does."""
        absence, entry = self.absence[layer], self._entries.get(layer.casefold())
        return absence is Absence.SKIPPED or bool(absence and entry is not None and entry.is_frozen())

    def missing(self) -> str:
        """Returns a warning that names the patterns which match no layer in use, or ""."""
        used = list(self.absence)
        idle = [
            pattern
            for patterns in (self._picked, self._skipped)
            for pattern in patterns
            if not any(pattern in _matching(patterns, name) for name in used)
        ]
        if not idle:
            return ""
        others = f"; the layers in use are {listed(used)}" if used else ""
        return f"it has nothing on the layer{'s' * (len(idle) > 1)} {listed(idle)}{others}"

    def _absence(self, layer: str) -> Absence | None:
        if _matching(self._skipped, layer):
            return Absence.SKIPPED
        if self._picked:
            return None if _matching(self._picked, layer) else Absence.NOT_PICKED
        entry = self._entries.get(layer.casefold())
        if entry is None:
            return None
        if entry.is_off() or entry.is_frozen():
            return Absence.HIDDEN
        # Defpoints never plots, even in R12, which has no flag for that.
        return None if entry.dxf.plot and layer.casefold() != "defpoints" else Absence.NOT_PLOTTED

    def _is_broken(self, dxf: Any, layer: str, inherited: Style) -> bool:
        linetype = readable(dxf.linetype).casefold()
        if linetype == "byblock":
            return inherited.is_broken
        if linetype in ("bylayer", "") and layer.casefold() in self._entries:
            linetype = readable(self._entries[layer.casefold()].dxf.linetype).casefold()
        dashes = self._dashes.get(linetype)
        return min(dashes) < 0 if dashes else bool(_BROKEN.fullmatch(linetype))

    def _color(self, dxf: Any, layer: str, inherited: Style) -> Color:
        if dxf.true_color is None and dxf.color == BYBLOCK:
            return inherited.color or BLACK
        if dxf.true_color is None and dxf.color > 255:  # by layer
            if layer.casefold() not in self._entries:
                return BLACK
            dxf = self._entries[layer.casefold()].dxf
        index = abs(dxf.color)  # that of a layer is negative while it is off
        if dxf.true_color is None and (index == _FOREGROUND or not 0 < index < 256):
            return BLACK
        red, green, blue = aci2rgb(index) if dxf.true_color is None else int2rgb(dxf.true_color)
        return Color(red / 255, green / 255, blue / 255, 1.0)


def _matching(patterns: tuple[str, ...], layer: str) -> list[str]:
    """Returns the patterns that match a layer, ignoring case. Only * and ? are special in them.

    The dialog splits its text at commas, so a name with commas comes as several patterns in a row.
    """
    folded = [pattern.casefold() for pattern in patterns]
    pieces = [piece.strip() for piece in layer.casefold().split(",")]
    for first in range(len(patterns)) if len(pieces) > 1 else ():
        if folded[first : first + len(pieces)] == pieces:
            return list(patterns[first : first + len(pieces)])
    return [each for each in patterns if fnmatchcase(layer.casefold(), each.casefold().replace("[", "[[]"))]


def readable(name: str) -> str:
    """Returns the name with escapes such as \\U+00E4 decoded, and "?" for bytes that are no text."""
    return decode_dxf_unicode(name).encode(errors="replace").decode().strip()


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(f'"{name}"' for name in names[:_LISTED]) + more
