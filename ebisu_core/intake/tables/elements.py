"""An XML document's elements, one at a time. Nothing outside the document is ever read."""

import io
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from ebisu_core import limits
from ebisu_core.errors import Refused

Element: TypeAlias = etree._Element
#: The names of the elements from the root down, without their namespaces.
Path: TypeAlias = tuple[str, ...]


def walk(data: bytes, whole: Path | None = None) -> Iterator[tuple[Path, Element]]:
    """Each element, at its end. Only those at the path `whole` come with what is inside them."""
    if b"<!ENTITY" in data and b"<!DOCTYPE" in data:
        raise Refused("the XML declares entities, which are never expanded; save it without them")
    events = etree.iterparse(
        io.BytesIO(data.lstrip().rstrip(b"\x1a\0\r\n")),
        events=("start", "end"),
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    paths: list[Path] = [()]
    held = 0
    try:
        for event, element in events:
            if event == "start":
                paths.append((*paths[-1], local(element.tag)))
                held += bool(held or paths[-1] == whole)
                if len(paths) > limits.NESTING + 1 or held > limits.CELL_CHARS:
                    raise Refused(
                        f"the XML is nested more than {limits.NESTING} deep, or has a record of "
                        f"more than {limits.CELL_CHARS:,} elements, which is the limit"
                    )
            elif (path := paths.pop()) == whole or not held:
                held = 0
                yield path, element
                if (parent := element.getparent()) is not None:
                    # The parser may be at work on its tail, so the one before it goes instead.
                    element.clear(keep_tail=True)
                    while element.getprevious() is not None:
                        del parent[0]
    except etree.XMLSyntaxError as error:
        raise Refused(f"the XML is damaged or cut off: {error.msg.strip()}") from None
    for entry in events.error_log:
        if "ENTITY" in entry.type_name:
            raise Refused(f"the XML is damaged at line {entry.line}: {entry.message.strip()}")


def local(name: object) -> str:
    return str(name).rpartition("}")[2]
