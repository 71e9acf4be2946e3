"""Groups the older files in an inbox, since each would replay all the history after it."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from ebisu_core import limits
from ebisu_core.contract.files import File, date_of
from ebisu_core.contract.parts import Bundle, files_in

#: A group's files are all in memory at once.
_MOST_BYTES = 256 * limits.MB


def grouped(files: Iterable[File], newest: date | None) -> Iterator[list[File]]:
    """`files` come oldest first. One that is not named for a day before `newest` stays alone."""
    group: list[File] = []
    for file in files:
        if group and not (newest and _joins(group, file, newest)):
            yield group
            group = []
        group.append(file)
    if group:
        yield group


def _joins(group: list[File], file: File, newest: date) -> bool:
    """A correction, or a version with other parts, is judged by the one before it as stored."""
    try:
        before, dated = date_of(group[-1]), date_of(file)
        return (
            before.basis == dated.basis == "file name"
            and before.day < dated.day < newest
            and _parts(group[-1]) == _parts(file)
            and sum(map(_size, [*group, file])) <= _MOST_BYTES
        )
    except FileNotFoundError:
        return False  # Another run has just archived it.


def _parts(file: File) -> list[str] | None:
    return list(file.parts) if isinstance(file, Bundle) else None


def _size(file: File) -> int:
    contents = (part.content for part in files_in(file))
    return sum(each.stat().st_size if isinstance(each, Path) else len(each) for each in contents)
