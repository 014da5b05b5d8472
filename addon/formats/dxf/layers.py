"""The layer and colour of an entity, and whether it is read."""

from __future__ import annotations

from typing import Any, NamedTuple

from ezdxf.colors import aci2rgb, int2rgb
from ezdxf.lldxf.const import BYBLOCK
from ezdxf.lldxf.encoding import decode_dxf_unicode

from ..colors import BLACK, Color

_FOREGROUND = 7  # the colour that is white on a dark screen and black on paper
_LISTED = 20  # names in a message: enough to pick a layer from, and a plan may have hundreds


class Style(NamedTuple):
    layer: str
    color: Color | None  # None unless colours are asked for


MODEL_SPACE = Style("0", None)


class Layers:
    """Holds a document's layers. Those `picked` are read even if they are off; with none, all that show."""

    def __init__(self, document: Any, picked: tuple[str, ...], colored: bool) -> None:
        self.used: dict[str, None] = {}  # the names of those that have entities, in order
        self._colored = colored
        self._picked = {name.casefold(): name for name in picked}
        self._entries = {readable(layer.dxf.name).casefold(): layer for layer in document.layers}
        self._names = {key: readable(layer.dxf.name) for key, layer in self._entries.items()}
        self._known: dict[tuple[Any, ...], Style] = {}

    def style(self, entity: Any, inherited: Style) -> Style:
        """Returns an entity's layer and colour. In a block, layer 0 and "by block" mean the `inherited`."""
        dxf = entity.dxf
        key = (inherited, dxf.layer, dxf.color, dxf.true_color) if self._colored else (inherited, dxf.layer)
        if key not in self._known:
            name = readable(dxf.layer)
            name = inherited.layer if name in ("0", "") else self._names.setdefault(name.casefold(), name)
            self._known[key] = Style(name, self._color(dxf, name, inherited) if self._colored else None)
            self.used[name] = None
        return self._known[key]

    def reads(self, layer: str) -> bool:
        if self._picked:
            return layer.casefold() in self._picked
        entry = self._entries.get(layer.casefold())
        return entry is None or not (entry.is_off() or entry.is_frozen())

    def hides_blocks(self, layer: str) -> bool:
        """Returns whether the layer hides all that is inserted on it, as only a frozen one does."""
        entry = self._entries.get(layer.casefold())
        return entry is not None and entry.is_frozen() and layer.casefold() not in self._picked

    def missing(self) -> str:
        """Returns a warning that names the picked layers without entities, or ""."""
        used = {name.casefold() for name in self.used}
        names = [name for key, name in self._picked.items() if key not in used]
        if not names:
            return ""
        others = f"; the layers in use are {listed(list(self.used))}" if self.used else ""
        return f"it has nothing on the layer{'s' * (len(names) > 1)} {listed(names)}{others}"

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


def readable(name: str) -> str:
    """Returns the name with escapes such as \\U+00E4 decoded, and "?" for bytes that are no text."""
    return decode_dxf_unicode(name).encode(errors="replace").decode().strip()


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(f'"{name}"' for name in names[:_LISTED]) + more
