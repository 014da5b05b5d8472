"""The cascade: attributes, style sheets, `style` and inheritance give each element its properties.

tinycss2 reads the CSS, and cssselect2 matches its selectors.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ..colors import BLACK, Color
from .colors import PaintValue, parse_opacity, parse_paint
from .document import Document, tag_of
from .properties import ATTRIBUTES, CSS_PROPERTIES, GEOMETRY, INHERITED, is_readable
from .values import is_fixed_length

Style = dict[str, str]

_MAX_VARIABLES = 32  # in one value, which ends a loop of them
_SIDES = ("width", "height")
_LONGHANDS = {"font": "font-size"}  # the size is picked from the value where it is used
_NESTED = "nested CSS rules are not supported and are ignored"


class _Block(NamedTuple):
    """Holds what stands between a rule's braces."""

    declarations: tuple[tuple[str, str, bool], ...]  # name, value, important
    warning: str = ""  # about what was left out of it, for when it applies to an element


def keyword(style: Style, name: str) -> str:
    return style.get(name, "").lower()


def opacity_of(style: Style, name: str) -> float:
    return parse_opacity(style.get(name, "1")) or 0.0


def paint_of(style: Style, name: str, default: str = "black") -> PaintValue:
    return parse_paint(style.get(name, default)) or PaintValue(None, BLACK)


def color_of(style: Style, name: str, default: str = "black") -> Color:
    """Returns a property's colour, with `currentColor` resolved."""
    return paint_of(style, name, default).color or paint_of(style, "color").color or BLACK


class Cascade:
    def __init__(self, document: Document, warn: Callable[[str], None]) -> None:
        self._document = document
        self._warn = warn
        self._matcher = cssselect2.Matcher()
        self._wrappers = {
            wrapper.etree_element: wrapper
            for wrapper in cssselect2.ElementWrapper.from_xml_root(document.root).iter_subtree()
        }
        self._declared: dict[Element, dict[str, list[str]]] = {}
        self._in_place: dict[Element, Style] = {}
        for element in document.root.iter():
            if tag_of(element) == "style" and element.get("type", "").strip().lower() in ("", "text/css"):
                self._add_for_media(element.get("media", ""), "".join(element.itertext()), "")

    def style(self, element: Element, parent: Style) -> Style:
        """Returns the element's properties. `parent` is what draws it, which may be a `<use>`."""
        style = {name: value for name, value in parent.items() if name in INHERITED or name.startswith("--")}
        declared = self._declared_on(element)
        style.update((name, values[-1]) for name, values in declared.items() if name.startswith("--"))
        for name in sorted(name for name in declared if not name.startswith("--")):
            value = self._winner(element, name, [_substituted(value, style) for value in declared[name]])
            word = value.lower()
            if word == "inherit" and name in parent:
                style[name] = parent[name]
            elif word == "initial":
                style.pop(name, None)
            elif word not in ("inherit", "unset") and (name, word) != ("color", "currentcolor"):
                style[name] = value
        return style

    def style_in_place(self, element: Element) -> Style:
        """Returns the properties of an element that inherits from where it stands, as a gradient's stop."""
        style: Style = {}
        for wrapper in self._wrappers[element].ancestors:
            if (ancestor := wrapper.etree_element) not in self._in_place:
                self._in_place[ancestor] = self.style(ancestor, style)
            style = self._in_place[ancestor]
        return self.style(element, style)

    def _winner(self, element: Element, name: str, values: list[str]) -> str:
        """Returns the last of the values that can be read. Figma's colours rely on that fallback."""
        for value in reversed(values):
            if value.lower() in ("inherit", "initial", "unset") or is_readable(name, value):
                return value
        if element is not self._document.root or name not in GEOMETRY:  # the page's size is the window's then
            self._warn(
                f'{self._document.name_of(element)}: {name} "{values[-1]}" cannot be read and is ignored'
            )
        return "unset"

    def _declared_on(self, element: Element) -> dict[str, list[str]]:
        """Returns each property's values, weakest first."""
        if element not in self._declared:
            declarations = [
                (name, value, False)
                for name, value in element.items()
                if name in ATTRIBUTES and not (name in GEOMETRY and value == "inherit")
            ]
            matches = self._matcher.match(self._wrappers[element])
            blocks = [block for *_, pseudo_element, block in matches if pseudo_element is None]
            # Styles fit an <svg> into a web page, whereas its attributes state the drawing's size.
            keeps_size = tag_of(element) == "svg" and any(is_fixed_length(element.get(s, "")) for s in _SIDES)
            ignored = _SIDES if keeps_size else ()
            for block in (*blocks, _block(element.get("style", ""))):
                declarations += [each for each in block.declarations if each[0] not in ignored]
                if block.warning:
                    self._warn(block.warning)
            self._declared[element] = defaultdict(list)
            for name, value, _ in sorted(declarations, key=lambda declaration: declaration[2]):
                if value := value.strip():
                    self._declared[element][name].append(value)
        return self._declared[element]

    def _add_for_media(self, media: str, rules: Any, warning: str) -> None:
        query = media.strip().lower()
        if query not in ("", "all", "screen"):
            warning = f'CSS for the media query "{query}" is not supported and is ignored'
        if query != "print":
            self._add_rules(rules, warning)

    def _add_rules(self, rules: Any, warning: str) -> None:
        """Adds CSS rules. With a warning they do not apply, and an element that they match gets that."""
        for rule in tinycss2.parse_stylesheet(rules or ""):
            if rule.type == "qualified-rule":
                block = _block(tinycss2.serialize(rule.content))
                if block.declarations or block.warning:
                    self._add_rule(rule.prelude, _Block((), warning) if warning else block)
            elif rule.type == "at-rule":
                unsupported = f"CSS @{rule.lower_at_keyword} is not supported and is ignored"
                if rule.lower_at_keyword == "media":
                    self._add_for_media(tinycss2.serialize(rule.prelude), rule.content, warning)
                elif rule.lower_at_keyword == "import":
                    self._warn(unsupported)
                elif rule.lower_at_keyword in ("container", "layer", "scope", "supports"):
                    self._add_rules(rule.content, unsupported)

    def _add_rule(self, prelude: list[Any], block: _Block) -> None:
        try:
            for selector in cssselect2.compile_selector_list(prelude):
                self._matcher.add_selector(selector, block)
        except cssselect2.SelectorError:
            self._warn(f'CSS selector "{tinycss2.serialize(prelude).strip()}" cannot be read and is ignored')


@lru_cache(maxsize=256)
def _block(text: str) -> _Block:
    items = tinycss2.parse_blocks_contents(text)
    declarations = tuple(
        (
            item.name if item.name.startswith("--") else _LONGHANDS.get(item.lower_name, item.lower_name),
            tinycss2.serialize(token for token in item.value if token.type != "comment"),
            item.important,
        )
        for item in items
        if item.type == "declaration" and (item.lower_name in CSS_PROPERTIES or item.name.startswith("--"))
    )
    return _Block(declarations, _NESTED if any(item.type.endswith("-rule") for item in items) else "")


def _substituted(value: str, style: Style) -> str:
    """Returns the value with each `var(--name, fallback)` replaced, or "unset" if one stands for nothing."""
    for _ in range(_MAX_VARIABLES):
        if "var(" not in value.lower():
            return value
        tokens = tinycss2.parse_component_value_list(value)
        if not _replace_variable(tokens, style):
            break
        value = tinycss2.serialize(tokens).strip()
    return "unset"


def _replace_variable(tokens: list[Any], style: Style) -> bool:
    """Replaces the first `var()`, also inside a function such as `rgb()`. Returns whether it could."""
    for index, token in enumerate(tokens):
        if token.type == "function" and token.lower_name == "var":
            name, _, fallback = tinycss2.serialize(token.arguments).partition(",")
            text = style.get(name.strip(), fallback).strip()
            tokens[index : index + 1] = tinycss2.parse_component_value_list(f" {text} ")
            return bool(text)
        if token.type == "function" and "var(" in token.serialize().lower():
            return _replace_variable(token.arguments, style)
    return False
