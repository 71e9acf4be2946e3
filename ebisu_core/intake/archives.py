"""Zip and gzip, unpacked within the limits and only if they are whole."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ebisu_core import limits
from ebisu_core.errors import Refused

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b"

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_CLUTTER = re.compile(
    r"/$|(^|/)(__MACOSX/|\.[^/.]|~\$|thumbs\.db$|desktop\.ini$)"
    r"|(^|/)(read_?me[^/]*|licen[cs]e(\.txt|\.md)?)$",
    re.IGNORECASE,
)


class Zip:
    """A zip's directory. Nothing is unpacked until `files` is called."""

    def __init__(self, data: bytes) -> None:
        import zipfile

        with _whole("zip or workbook"):
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        everything, names = self._archive.infolist(), set(self._archive.namelist())
        self.size = sum(member.file_size for member in everything)
        _check_size(self.size)
        self.is_document = bool(
            names & {"[Content_Types].xml", "META-INF/manifest.xml", "mimetype"}
        )
        # A zipped list may be called content.xml too.
        self.is_workbook = bool(names & _WORKBOOK_PARTS) and names != {"content.xml"}
        self._members = [each for each in everything if not _CLUTTER.search(each.filename)]
        self.names = [member.filename for member in self._members]

    def files(self) -> list[bytes]:
        """What each of `names` holds."""
        import zipfile

        for member in self._members:
            if member.flag_bits & 1:
                raise Refused("the zip is protected by a password; unpack it first")
            # Python bounds what it unpacks only for these two methods, and only if given a size.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refused("the zip uses an unusual compression method; unpack it first")
        with _whole("zip"):
            return [self._archive.open(each).read(each.file_size + 1) for each in self._members]


def unpacked(data: bytes) -> tuple[bytes, int]:
    """The one file that is packed in these bytes, or else themselves; and its unpacked size.

    A workbook is a zip too, and stays one.
    """
    was_packed = data.startswith(GZIP)
    if was_packed:
        data = _gunzip(data)
    while data.startswith(ZIP):
        archive = Zip(data)
        if archive.is_workbook:
            return data, archive.size
        if archive.is_document:
            raise Refused("the file is an Office document, but not a workbook")
        if was_packed:
            raise Refused("the archive holds another zip; unpack it first")
        if not archive.names:
            raise Refused("the zip holds no table")
        if len(archive.names) > 1:
            names = ", ".join(map(repr, archive.names[:5]))
            raise Refused(
                f"the zip holds {len(archive.names)} files ({names}); unpack the one to import"
            )
        [data], was_packed = archive.files(), True
    if data.startswith(GZIP):
        raise Refused("the archive holds another gzip file; unpack it first")
    return data, len(data)


def _gunzip(data: bytes) -> bytes:
    import gzip

    with _whole("gzip file"), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        # It states no size that can be trusted. Seeking measures it, and holds none of it.
        _check_size(stream.seek(limits.UNPACKED_BYTES + 1))
        stream.rewind()
        return stream.read()


def _check_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        megabytes = limits.UNPACKED_BYTES // limits.MB
        raise Refused(f"the file unpacks to more than {megabytes:,} MB, which is the limit")


@contextmanager
def _whole(noun: str) -> Iterator[None]:
    import zipfile
    import zlib

    faults = (OSError, EOFError, ValueError, RuntimeError, OverflowError)
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, *faults):
        raise Refused(f"the {noun} is damaged or cut off") from None
