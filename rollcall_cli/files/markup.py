"""Safe XML parsing, and HTML reduced to its text."""

import html
import re
from collections.abc import Callable
from typing import Any, TypeAlias

from lxml import etree

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import SourceFile

Element: TypeAlias = Any  # lxml ships no types.

# The Clerk's files name an external DTD, so a DOCTYPE is allowed, but nothing it names is loaded.
# Without `huge_tree`, libxml2 also bounds depth, text length and entity expansion.
_PARSER = etree.XMLParser(
    resolve_entities=False, load_dtd=False, no_network=True, remove_blank_text=True, remove_comments=True
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def parse_xml(file: SourceFile) -> Element:
    try:
        root = etree.fromstring(file.data.lstrip(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise RollcallError(f"{file.name} is not well-formed XML: {error.msg}. Get the file again.") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise RollcallError(f"{file.name} declares XML entities, which are never resolved. Remove them.")
    return root


def xpath(path: str) -> Callable[[Element], Any]:
    return etree.XPath(path, smart_strings=False, regexp=False)


def text_at(element: Element, *paths: str) -> str | None:
    """The first text found at any of the paths, with its spacing tidied."""
    for path in paths:
        if text := " ".join((element.findtext(path) or "").split()):
            return text
    return None


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())


def number_at(element: Element, path: str, default: int | None = None) -> int:
    """The number that an element's text starts with: 1 for "1st"."""
    if match := re.match(r"\d{1,9}", text_at(element, path) or ""):
        return int(match[0])
    if default is None:
        raise ValueError(f"<{path}> is missing or is not a number")
    return default
