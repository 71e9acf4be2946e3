"""A publisher's file, and the date of the data in it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ebisu_core import limits
from ebisu_core.errors import EbisuError, Refused
from ebisu_core.vessels.dates import date_in_name, years_in_name


class Tag(NamedTuple):
    """What a server calls the version of a file at one address."""

    url_hash: str
    etag: str | None
    last_modified: str | None
    #: The hash of the file that was stored under this tag, once one is.
    file_hash: str | None = None


class NotModified(EbisuError):
    """The server sent no bytes, since the file is one that is already stored."""

    def __init__(self, file: File) -> None:
        super().__init__(f"{file.origin} has not been modified")
        self.file = file


@dataclass
class File:
    """One version of a list, or one part of a version."""

    name: str
    #: The bytes, or a path to read them from when they are needed.
    content: bytes | Path = field(repr=False)
    #: Where it came from. This is stored and shown, so it must hold no secret.
    origin: str = ""
    #: The date of the data, if the publisher states one.
    data_date: date | None = None
    _: KW_ONLY
    #: What `fetch` will find in `source.state`, once this file is committed.
    state: Mapping[str, Any] | None = None
    #: It names only the vessels that have changed. By default, the source's `mode` says.
    is_delta: bool | None = None
    #: Which of the source's parts it is. The core sets this for `parse`.
    part: str | None = None
    #: Set by `download`. A file that is `not_modified` has no data: yield it as it is.
    tag: Tag | None = field(default=None, repr=False)
    not_modified: bool = False

    @classmethod
    def at(cls, path: Path) -> File:
        # A name that is not valid in the file system's encoding cannot be stored as it is.
        origin = bytes(path.absolute()).decode(errors="replace")
        return cls(Path(origin).name, path, origin=origin)

    @property
    def dated_by(self) -> File:
        """The file whose name and time date this one."""
        return self

    @cached_property
    def data(self) -> bytes:
        if self.not_modified:
            raise NotModified(self)
        content = self.content
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        if size > limits.FILE_BYTES:
            raise Refused(f"the file has {size:,} bytes; the limit is {limits.FILE_BYTES:,}")
        return content.read_bytes() if isinstance(content, Path) else content

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def compressed(self) -> bytes:
        """As it is kept."""
        import zstandard

        return zstandard.compress(self.data, 1)

    @property
    def stored_hash(self) -> str:
        """`sha256`, also for a download whose bytes were not sent again."""
        return (self.tag.file_hash or "") if self.tag and self.not_modified else self.sha256

    @cached_property
    def changed_at(self) -> datetime | None:
        """When it was last written, if it lies in a folder."""
        if not isinstance(self.content, Path):
            return None
        return datetime.fromtimestamp(self.content.stat().st_mtime, UTC)


class DataDate(NamedTuple):
    day: date
    basis: Literal["given", "found in the file", "file name", "download", "file's last change"]
    #: What in the file's name speaks against this day.
    doubt: str | None = None

    @property
    def is_guess(self) -> bool:
        """Copying or touching a file changes such a date, so it is no news about the data."""
        return self.basis == "file's last change"


def date_of(file: File, given: date | None = None, found: date | None = None) -> DataDate:
    """The best date known for a file's data."""
    stated = found or file.data_date or file.dated_by.data_date
    name, changed_at = file.dated_by.name, file.dated_by.changed_at
    if changed_at:
        fallback = DataDate(changed_at.date(), "file's last change")
    else:
        fallback = DataDate(datetime.now(UTC).date(), "download")
    if given:
        return DataDate(given, "given")
    if stated:
        day = stated.date() if isinstance(stated, datetime) else stated
        return DataDate(day, "found in the file")
    try:
        if named := date_in_name(name):
            return DataDate(named, "file name")
    except ValueError as error:
        return fallback._replace(doubt=f"the date in the file's name is ambiguous: {error}")
    if (years := years_in_name(name)) and fallback.day.year not in years:
        said = f"the file's name says {max(years)}, but the {fallback.basis} is of {fallback.day}"
        return fallback._replace(doubt=said)
    return fallback


def checked_date(file: File, given: date | None, found: date | None) -> DataDate:
    """A version from the future would stay current, and hide every real one."""
    dated = date_of(file, given, found)
    if dated.day > datetime.now(UTC).date() + timedelta(days=1):
        raise Refused(
            f"the data date {dated.day} ({dated.basis}) is in the future; "
            "give the right one with --as-of"
        )
    return dated
