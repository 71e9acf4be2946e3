"""A version of a list that is published as several files."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePath
from typing import Any

from ebisu_core import limits
from ebisu_core.contract.files import File
from ebisu_core.errors import PluginError, Refused


@dataclass(frozen=True)
class Part:
    """One of the files that make up each version."""

    name: str
    #: The names that its files have, in any case. `*` matches anything.
    files: str | Sequence[str] = "*"
    _: KW_ONLY
    #: A source need never have this part. Once it has had it, no version goes without it.
    optional: bool = False
    #: Its rows are about vessels of the other parts: a header there, and its match in this part.
    join: tuple[str, str] | None = None
    #: The column names of a joined part that has no header row.
    header: Sequence[str] | None = None

    @property
    def patterns(self) -> list[str]:
        return [self.files] if isinstance(self.files, str) else list(self.files)

    def match(self, file_name: str) -> int | None:
        """How many characters of the name a pattern spells out, if one matches."""
        matching = (each for each in self.patterns if fnmatchcase(file_name.lower(), each.lower()))
        return max((len(each.replace("*", "")) for each in matching), default=None)


class Bundle(File):
    """The files of one version, by the names of their parts. It is kept as a zip of them."""

    def __init__(
        self,
        parts: Mapping[str, File],
        data_date: date | None = None,
        *,
        state: Mapping[str, Any] | None = None,
        is_delta: bool | None = None,
        dated_by: File | None = None,
    ) -> None:
        if not parts:
            raise PluginError("a Bundle needs at least one part")
        self.parts = dict(parts)
        first, *others = parts.values()
        name = f"{first.name} and {len(others)} more.zip" if others else first.name
        super().__init__(name, b"", first.origin, data_date, state=state, is_delta=is_delta)
        self._dated_by = dated_by or first

    @property
    def dated_by(self) -> File:
        return self._dated_by

    @cached_property
    def data(self) -> bytes:
        """The same parts give the same bytes, whatever their files are called."""
        import zipfile

        if (size := sum(len(part.data) for part in self.parts.values())) > limits.FILE_BYTES:
            raise Refused(f"the parts have {size:,} bytes; the limit is {limits.FILE_BYTES:,}")
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, part in sorted(self.parts.items()):
                archive.writestr(zipfile.ZipInfo(name + PurePath(part.name).suffix), part.data)
        return packed.getvalue()

    @cached_property
    def changed_at(self) -> datetime | None:
        times = (file.changed_at for file in (self.dated_by, *self.parts.values()))
        return max(filter(None, times), default=None)


def files_in(file: File) -> list[File]:
    return list(file.parts.values()) if isinstance(file, Bundle) else [file]
