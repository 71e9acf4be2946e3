"""Sorts the files that come in into versions, for a source whose list has several parts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from ebisu_core.contract.files import File, date_of
from ebisu_core.contract.parts import Bundle, Part
from ebisu_core.errors import Refused, suggest
from ebisu_core.intake import archives


def part_of(parts: Sequence[Part], file_name: str) -> Part | None:
    """The part whose `files` say most of the name: `inactive.csv` is not the part `active`."""
    matching = (part for part in parts if part.match(file_name) is not None)
    return max(matching, key=lambda part: part.match(file_name) or 0, default=None)


def versions(parts: Sequence[Part], files: Iterable[File]) -> Iterator[File]:
    """Files of one date are one version. `files` come oldest first.

    A joined part, such as a list of aliases, is published less often. So each version takes the
    latest that is no newer than itself, and the last version takes the latest of all.
    """
    found = [(None if _is_zip(file) else part_of(parts, file.name), file) for file in files]
    joined = [(part, file) for part, file in found if part and part.join]
    others = [(part, file) for part, file in found if not (part and part.join)]
    days = [list(same) for _, same in groupby(others, lambda pair: date_of(pair[1]).day)]
    for place, same_day in enumerate(days, 1):
        yield from (file for part, file in same_day if not part)
        stacked = [(part, file) for part, file in same_day if part]
        if stacked:
            day = date_of(stacked[0][1]).day
            due = [pair for pair in joined if place == len(days) or date_of(pair[1]).day <= day]
            yield from _each_complete(parts, [*due, *stacked])
    if not days:
        yield from _each_complete(parts, joined)


def as_version(parts: Sequence[Part], file: File) -> File:
    """A Bundle of the parts that a file is or holds. Any other file is a whole version."""
    if isinstance(file, Bundle):
        known = [part.name for part in parts]
        for name in sorted(file.parts.keys() - known):
            raise Refused(f"the source has no part {name!r}. {suggest(name, known)}")
        return file
    if not parts:
        return file
    if members := _members(file):
        bundle = of_files(parts, members)
        # A zip that says no date has that of its files' names, not that of its own download.
        is_dated_inside = _is_dated(bundle) and not _is_dated(file)
        return bundled(
            parts, bundle.parts, like=file, dated_by=bundle.dated_by if is_dated_inside else None
        )
    return of_files(parts, [file], like=file) if part_of(parts, file.name) else file


def of_files(parts: Sequence[Part], files: Sequence[File], like: File | None = None) -> Bundle:
    """These files as one version, with the date and the state of the file that it is `like`."""
    named: dict[str, File] = {}
    for file in files:
        if not (part := part_of(parts, file.name)):
            known = ", ".join(name for part in parts for name in part.patterns) or "it has none"
            raise Refused(f"{file.name} is none of the source's parts ({known})")
        if (rival := named.setdefault(part.name, file)) is not file:
            raise Refused(f"both {rival.name} and {file.name} are the part {part.name!r}")
    return bundled(parts, named, like)


def bundled(
    parts: Sequence[Part],
    named: Mapping[str, File],
    like: File | None = None,
    dated_by: File | None = None,
) -> Bundle:
    """In the order of the declaration, with the joined parts last."""
    ordered = sorted(parts, key=lambda part: part.join is not None)
    files = {part.name: named[part.name] for part in ordered if part.name in named}
    if not like:
        return Bundle(files)
    bundle = Bundle(
        files,
        like.data_date,
        state=like.state,
        is_delta=like.is_delta,
        dated_by=dated_by or like.dated_by,
    )
    bundle.tag = like.tag
    return bundle


def _each_complete(parts: Sequence[Part], found: list[tuple[Part, File]]) -> Iterator[Bundle]:
    """A second file for a part, under the same date, is a correction: the next version."""
    named: dict[str, File] = {}
    corrections = []
    for part, file in found:
        if part.name in named and not part.join:
            corrections.append((part, file))
        else:
            named[part.name] = file
    if named:
        yield bundled(parts, named)
    for part, file in corrections:
        named[part.name] = file
        yield bundled(parts, named)


def _is_dated(file: File) -> bool:
    return date_of(file).basis in ("file name", "found in the file")


def _is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip")


def _members(file: File) -> list[File]:
    """The files in a zip that holds several."""
    if not file.data.startswith(archives.ZIP):
        return []
    archive = archives.Zip(file.data)
    if len(archive.names) < 2 or archive.is_document or archive.is_workbook:
        return []
    members = zip(archive.names, archive.files(), strict=True)
    return [File(PurePosixPath(name).name, data, file.origin) for name, data in members]
