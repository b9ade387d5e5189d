"""Takes out of a page what a browser would not show as its text."""

import re
from collections.abc import Iterator

import cssselect2
import tinycss2
from lxml.html import HtmlElement

NO_TEXT = {"script", "style", "template", "noscript", "title", "iframe", "noframes", "noembed", "svg", "canvas"}
NO_TEXT |= {"audio", "video", "nav", "select", "datalist", "rt", "rp"}
STRUCK_OUT = {"del", "s", "strike"}
"""Without its line, an old price would read as the price."""
ZERO = r"0*\.?0+[a-z%]*"
HIDING = {"display": "none", "visibility": "hidden|collapse", "opacity": ZERO, "font-size": ZERO}
HIDING |= dict.fromkeys(["text-decoration", "text-decoration-line"], ".*line-through.*")

Declaration = tuple[bool, str, str]
"""Whether it is important, its property and its value."""


def drop_hidden(root: HtmlElement) -> None:
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _is_for_screens(sheet.get("media", "")):
            _add_rules(matcher, tinycss2.parse_stylesheet(sheet.text or ""))
    hidden = []
    pending = [(cssselect2.ElementWrapper.from_html_root(root), False)]
    while pending:
        wrapper, is_tiny = pending.pop()
        element = wrapper.etree_element
        rules = [each for *_, pseudo, declared in matcher.match(wrapper) if not pseudo for each in declared]
        cascade = sorted([*rules, *_declarations(element.get("style", ""))], key=lambda each: each[0])
        hides = {name: bool(re.fullmatch(HIDING[name], value)) for _, name, value in cascade}
        # Layouts set a size of zero to close the gaps between boxes, which then set their own.
        is_tiny = hides.pop("font-size", is_tiny)
        is_closed = "hidden" in element.attrib or (element.tag == "dialog" and "open" not in element.attrib)
        # A page that hides all of itself does so only until it has loaded.
        is_hidden = (is_closed or any(hides.values())) and element.tag not in ("html", "body")
        if is_hidden or element.tag in NO_TEXT | STRUCK_OUT:
            hidden.append(element)
            continue
        if is_tiny:
            element.text = None
            for child in element:
                child.tail = None
        pending += [(child, is_tiny) for child in wrapper.iter_children()]
    for element in hidden:
        element.drop_tree()


def _add_rules(matcher: cssselect2.Matcher, rules: list[tinycss2.ast.Node]) -> None:
    for rule in rules:
        if rule.type == "qualified-rule" and (declared := list(_declarations(rule.content))):
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
            except cssselect2.SelectorError:
                # A browser, too, passes over a rule that it does not understand.
                continue
        elif rule.type == "at-rule" and rule.content:
            is_for_screens = rule.lower_at_keyword == "media" and _is_for_screens(tinycss2.serialize(rule.prelude))
            if is_for_screens or rule.lower_at_keyword == "layer":
                _add_rules(matcher, tinycss2.parse_rule_list(rule.content))


def _is_for_screens(media: str) -> bool:
    """Taking the screen to be a wide one."""
    return any(not re.search(r"print|speech|\bnot\b|max-|<|prefers-", query) for query in media.lower().split(","))


def _declarations(style: str | list[tinycss2.ast.Node]) -> Iterator[Declaration]:
    for each in tinycss2.parse_blocks_contents(style) if style else []:
        if each.type == "declaration" and each.lower_name in HIDING:
            yield each.important, each.lower_name, tinycss2.serialize(each.value).strip().lower()
