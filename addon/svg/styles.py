"""The cascade: attributes, style sheets, `style` and inheritance give each element its properties.

tinycss2 reads the CSS, and cssselect2 matches its selectors.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from .colors import parse_opacity, parse_paint, significant, tokens_of
from .document import tag_of

Style = dict[str, str]
_Declarations = tuple[tuple[str, str, bool], ...]  # name, value, important

_INHERITED = frozenset(
    {"color", "fill", "fill-opacity", "fill-rule", "visibility"}
    | {"stroke", "stroke-opacity", "stroke-width", "marker", "marker-start", "marker-mid", "marker-end"}
)
_PROPERTIES = _INHERITED | (
    {"display", "font-size", "opacity", "overflow", "stop-color", "stop-opacity"}
    | {"background", "background-color"}
    | {"transform", "transform-box", "transform-origin", "clip-path", "filter", "mask", "mix-blend-mode"}
    | {"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"}
)
_CSS_PROPERTIES = _PROPERTIES | {"d"}  # as an attribute, `d` is read with the geometry
# As in a browser, a value that cannot be read gives way to the one before it. Figma relies on that.
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("color", "fill", "stop-color", "stroke"), parse_paint),
    **dict.fromkeys(("opacity", "fill-opacity", "stop-opacity", "stroke-opacity"), parse_opacity),
    "fill-rule": lambda value: {"nonzero": False, "evenodd": True}.get(value.lower()),
}
_MAX_VARIABLE_HOPS = 16


def keyword(style: Style, name: str) -> str:
    return style.get(name, "").lower()


def opacity_of(style: Style, name: str) -> float:
    return parse_opacity(style.get(name, "1")) or 0.0


class Cascade:
    def __init__(self, root: Element, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._matcher = cssselect2.Matcher()
        self._wrappers = {
            wrapper.etree_element: wrapper
            for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        }
        self._declared: dict[Element, dict[str, list[str]]] = {}
        for element in root.iter():
            if tag_of(element) == "style" and self._shown_on_screen(element.get("media", "")):
                self._add_rules(tinycss2.parse_stylesheet("".join(element.itertext())))

    def style(self, element: Element, parent: Style) -> Style:
        """The element's properties. `parent` is what draws it, which may be a `<use>`."""
        style = {name: value for name, value in parent.items() if _is_inherited(name)}
        declared = self._declared_on(element)
        style.update((name, values[-1]) for name, values in declared.items() if name.startswith("--"))
        for name in sorted(declared.keys() & _CSS_PROPERTIES):
            value = self._winner(name, [_substituted(value, style) for value in declared[name]])
            word = value.lower()
            if word == "inherit" and name in parent:
                style[name] = parent[name]
            elif word == "initial":
                style.pop(name, None)
            elif word not in ("inherit", "unset") and (name, word) != ("color", "currentcolor"):
                style[name] = value
        return style

    def style_in_place(self, element: Element) -> Style:
        """The properties of an element that inherits from where it stands, as a gradient's stop does."""
        style: Style = {}
        for wrapper in (*self._wrappers[element].ancestors, self._wrappers[element]):
            style = self.style(wrapper.etree_element, style)
        return style

    def _winner(self, name: str, values: list[str]) -> str:
        read = _READERS.get(name, str)
        for value in reversed(values):
            if value.lower() in ("inherit", "initial", "unset") or read(value) is not None:
                return value
        self._warn(f'{name} "{values[-1]}" cannot be read and is ignored')
        return "unset"

    def _declared_on(self, element: Element) -> dict[str, list[str]]:
        """Each property's values, weakest first."""
        if element not in self._declared:
            declarations = [(name, value, False) for name, value in element.items() if name in _PROPERTIES]
            for *_, pseudo_element, matched in self._matcher.match(self._wrappers[element]):
                if pseudo_element is None:
                    declarations += matched
            declarations += _declarations(element.get("style", ""))
            self._declared[element] = defaultdict(list)
            for name, value, _ in sorted(declarations, key=lambda declaration: declaration[2]):
                if value := value.strip():
                    self._declared[element][name].append(value)
        return self._declared[element]

    def _add_rules(self, rules: list[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                declarations = _declarations(tinycss2.serialize(rule.content))
                for selector in self._selectors(rule.prelude) if declarations else ():
                    self._matcher.add_selector(selector, declarations)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
                if self._shown_on_screen(tinycss2.serialize(rule.prelude)):
                    self._add_rules(tinycss2.parse_rule_list(rule.content or ()))
            elif rule.type == "at-rule" and rule.lower_at_keyword not in ("charset", "font-face"):
                self._warn(f"CSS @{rule.lower_at_keyword} is not supported and is ignored")

    def _selectors(self, prelude: list[Any]) -> Iterator[Any]:
        try:
            yield from cssselect2.compile_selector_list(prelude)
        except cssselect2.SelectorError:
            self._warn(f'CSS selector "{tinycss2.serialize(prelude).strip()}" cannot be read and is ignored')

    def _shown_on_screen(self, media: str) -> bool:
        query = media.strip().lower()
        if query not in ("", "all", "screen", "print"):
            self._warn(f'CSS for the media query "{query}" is not supported and is ignored')
        return query in ("", "all", "screen")


def _is_inherited(name: str) -> bool:
    return name in _INHERITED or name.startswith("--")


@lru_cache(maxsize=256)
def _declarations(block: str) -> _Declarations:
    return tuple(
        (
            item.name if item.name.startswith("--") else item.lower_name,
            tinycss2.serialize(token for token in item.value if token.type != "comment"),
            item.important,
        )
        for item in tinycss2.parse_blocks_contents(block)
        if item.type == "declaration" and (item.lower_name in _CSS_PROPERTIES or item.name.startswith("--"))
    )


def _substituted(value: str, style: Style) -> str:
    """`var(--name, fallback)` as what it stands for, and any other value as it is."""
    for _ in range(_MAX_VARIABLE_HOPS):
        if not value.lower().startswith("var("):
            return value
        arguments = significant(tokens_of(value)[0].arguments)
        name, fallback = tinycss2.serialize(arguments[:1]), " ".join(t.serialize() for t in arguments[2:])
        value = style.get(name, fallback or "unset")
    return "unset"
