"""Text that starts with a tag: HTML, a workbook in XML, or XML records."""

import re

from ebisu_core.intake.tables.headers import Table, Wanted

START = re.compile(rb"\s*+<(?:[!?]|[a-zA-Z_][\w:.-]*+(?:\s[^<>]*+)?/?>(?![,;|]))")

_ROOT = re.compile(rb"(?s)(?:\s++|<\?.*?>|<!--.*?-->)*+<(!doctype\s+\w+|[\w:.-]+)", re.IGNORECASE)
#: A page need not start with `html`. Of its tags, these are no name for a list of records.
_OF_PAGES = re.compile(
    rb"(?i)(!doctype\s+)?html|head|body|meta|link|style|script|title|div|span|center|font|form"
    rb"|pre|h[1-6r]|br|b|p"
)
_ENCODING = re.compile(rb"""(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)""")
#: Servers say one of these whichever they send, and the bytes tell them apart anyway.
_USUAL = re.compile(r"(?i)utf.*|unicode|(us-)?ascii|iso-?8859-1|latin-?1|(windows-|cp)1252")


def declared_encoding(data: bytes) -> str | None:
    said = _ENCODING.search(data[:4096]) if START.match(data) else None
    return said[1].decode() if said and not _USUAL.fullmatch(said[1].decode()) else None


def find_tables(data: bytes, wanted: Wanted) -> list[Table]:
    # They load lxml, which most imports never need.
    from ebisu_core.intake.tables import html, xml_records, xml_workbook

    root = found[1] if (found := _ROOT.match(data)) else b""
    if _OF_PAGES.fullmatch(root) or (root.lower() == b"table" and re.search(rb"(?i)<tr\b", data)):
        return html.find_tables(data, wanted)
    if root.endswith(b"Workbook") and xml_workbook.NAMESPACE in data:
        return xml_workbook.find_tables(data, wanted)
    return xml_records.find_tables(data, wanted)
