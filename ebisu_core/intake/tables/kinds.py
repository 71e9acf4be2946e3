"""What kind of file some bytes are. Names lie: ICCAT's `.xls` is tab-separated text."""

import codecs
import math
import re
from dataclasses import replace

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake import archives
from ebisu_core.intake.tables import delimited, documents, markup, workbook
from ebisu_core.intake.tables.headers import Table, Wanted

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
#: How xlsx and ods begin, and xls.
WORKBOOK = (*archives.ZIP, b"\xd0\xcf\x11\xe0")
_OTHERS = {
    b"%PDF-": "a PDF",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_BLANK = re.compile(rb"[\s\0\x1a]*+\Z")
_JSON = re.compile(rb'\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[\[\]{"]|\Z))')
_WIDE = re.compile(rb"\0?(?:[^\0]\0){4}")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def find_tables(data: bytes, wanted: Wanted, encoding: str | None) -> list[Table]:
    """The tables in a file: at least one."""
    if len(data) > limits.FILE_BYTES:
        megabytes = limits.FILE_BYTES // limits.MB
        raise Refused(f"the file is more than {megabytes:,} MB, which is the limit")
    data, size = archives.unpacked(data)
    if data.startswith(WORKBOOK):
        return workbook.find_tables(data, size, wanted)
    for signature, kind in _OTHERS.items():
        if data.startswith(signature):
            raise Refused(f"the file is {kind}, not a table")
    if data.startswith((b"ustar\0", b"ustar  \0"), 257):
        raise Refused("the file is a tar archive, not a table; unpack it first")

    data, assumed = _as_utf8(data, encoding or markup.declared_encoding(data))
    head = data[:4096]
    if _BLANK.match(data):
        raise Refused("the file is empty")
    if len(_CONTROL.findall(head)) > 2 + len(head) // 100:
        raise Refused("the file is binary data, not a table")
    if _WIDE.match(head):
        raise Refused("the file is binary data, or UTF-16 without its mark; if so, set `encoding`")
    if markup.START.match(data):
        tables = markup.find_tables(data, wanted)
    elif _JSON.match(data):
        tables = documents.find_tables(data, wanted)
    else:
        tables = [delimited.find_table(data, wanted)]
    return [replace(table, assumed_encoding=assumed) for table in tables]


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The text; and its encoding if that is only assumed, as nearly any bytes fit Windows-1252."""
    from charset_normalizer import from_bytes

    try:
        choices = [codecs.lookup(encoding).name.removesuffix("-sig")] if encoding else _ENCODINGS
    except LookupError:
        raise Refused(f"the encoding {encoding!r} is not known") from None
    # A registry is codes and names in many scripts, so how much it looks like prose is no
    # evidence. With next to no sample and no threshold, the encoding that fits every byte wins.
    match = from_bytes(
        data,
        cp_isolation=choices,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise Refused(
            f"the file is binary data, or is not in {tried}; if it is text, set `encoding`"
        )
    text = data.removeprefix(codecs.BOM_UTF8) if match.encoding == "utf_8" else match.output()
    return text, "Windows-1252" if match.encoding == "cp1252" and not encoding else None
