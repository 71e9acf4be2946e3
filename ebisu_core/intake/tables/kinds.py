"""What kind of file some bytes are. Names lie: ICCAT's `.xls` is tab-separated text."""

import codecs
import io
import math
import re
from dataclasses import replace

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables import delimited, documents, workbook
from ebisu_core.intake.tables.headers import Table, Wanted

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_XLS = b"\xd0\xcf\x11\xe0"
_OTHERS = {
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_CLUTTER = re.compile(
    r"/$|(^|/)(__MACOSX/|\.[^/.]|~\$|thumbs\.db$|desktop\.ini$|(read_?me|licen[cs]e)(\.txt|\.md)?$)",
    re.IGNORECASE,
)
_BLANK = re.compile(rb"[\s\0\x1a]*+\Z")
_MARKUP = re.compile(rb"\s*+<(?:[!?]|[a-zA-Z][\w:-]*+(?:\s[^<>]*+)?/?>(?![,;|]))")
_JSON = re.compile(rb'\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[\[\]{"]|\Z))')
_WIDE = re.compile(rb"\0?(?:[^\0]\0){4}")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def find_tables(data: bytes, wanted: Wanted, encoding: str | None) -> list[Table]:
    """The tables in a file: at least one."""
    if len(data) > limits.FILE_BYTES:
        raise _too_large("is", limits.FILE_BYTES)
    size = len(data)
    if data.startswith(_ZIP):
        data, size = _unzip(data)
    if data.startswith((*_ZIP, _XLS)):
        return workbook.find_tables(data, size, wanted)
    for signature, kind in _OTHERS.items():
        if data.startswith(signature):
            raise Refused(f"the file is {kind}, not a table")

    data, assumed = _as_utf8(data, encoding)
    head = data[:4096]
    if _BLANK.match(data):
        raise Refused("the file is empty")
    if len(_CONTROL.findall(head)) > 2 + len(head) // 100:
        raise Refused("the file is binary data, not a table")
    if _WIDE.match(head):
        raise Refused("the file is binary data, or UTF-16 without its mark; if so, set `encoding`")
    if _MARKUP.match(data):
        title = re.search(r"<title>\s*([^<]{1,80}?)\s*</", head.decode(errors="ignore"), re.I)
        titled = f" (its title is {title[1]!r})" if title else ""
        raise Refused(f"the file is an HTML or XML page, not a table{titled}")
    if _JSON.match(data):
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


def _unzip(data: bytes, *, nested: bool = False) -> tuple[bytes, int]:
    """The one file in a zip, or the zip itself if it is a workbook; and its unpacked size."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.UNPACKED_BYTES:
            raise _too_large("unpacks to", limits.UNPACKED_BYTES)
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return data, size
        if "[Content_Types].xml" in archive.namelist():
            raise Refused("the file is an Office document, but not a workbook")
        if nested:
            raise Refused("the zip holds another zip; unpack it first")
        members = [each for each in archive.infolist() if not _CLUTTER.search(each.filename)]
        if not members:
            raise Refused("the zip holds no table")
        if len(members) > 1:
            names = ", ".join(repr(member.filename) for member in members[:5])
            raise Refused(f"the zip holds {len(members)} files ({names}); unpack the one to import")
        [member] = members
        if member.flag_bits & 1:
            raise Refused("the zip is protected by a password; unpack it first")
        # Python bounds what it unpacks only for these two methods, and only if given a size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("the zip uses an unusual compression method; unpack it first")
        data = archive.open(member).read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError):
        raise Refused("the zip or workbook is damaged or cut off") from None
    return _unzip(data, nested=True) if data.startswith(_ZIP) else (data, len(data))


def _too_large(verb: str, limit: int) -> Refused:
    return Refused(f"the file {verb} more than {limit // limits.MB:,} MB, which is the limit")
