"""A source's folders: raw/ for files that come in, archive/ for superseded ones."""

import logging
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ebisu_core.contract.files import File, date_of
from ebisu_core.contract.source import Source
from ebisu_core.intake import bundling

log = logging.getLogger("ebisu")

# What browsers and office programs leave beside a file while they work on it.
_LITTER = (".*", "~$*", "*.part", "*.crdownload", "*.tmp", "Thumbs.db", "desktop.ini")

#: In seconds. A file that is unchanged for the first of these is taken for whole, unless it is
#: known to be open for writing. After the second it is, even then: an editor may keep it open.
_QUIET, _LONGEST_STALL = 2, 600


class Seen(NamedTuple):
    """A file as it was when it was imported."""

    version_hash: str
    changed_at: datetime | None


def files(source: Source) -> Iterator[File]:
    """The inbox's versions, oldest first."""
    waiting = []
    for path in source.inbox.iterdir() if source.inbox.is_dir() else ():
        if path.is_file() and not any(map(path.match, _LITTER)):
            try:
                waiting.append((date_of(File.at(path)).day, path.stat().st_mtime_ns, path))
            except FileNotFoundError:
                continue  # Another run has just archived it.
    found = (File.at(path) for *_, path in sorted(waiting))
    return bundling.versions(source.parts, found) if source.parts else found


def is_being_written(path: Path) -> bool:
    """Whether a program may be in the middle of copying this file in."""
    before = path.stat()
    age = time.time() - before.st_mtime
    if age > _LONGEST_STALL:
        return False
    if (is_open := _is_open_for_writing(path)) is not None:
        return is_open
    time.sleep(min(max(_QUIET - age, 0), _QUIET))
    return path.stat().st_mtime_ns != before.st_mtime_ns


def _is_open_for_writing(path: Path) -> bool | None:
    """Linux grants a file's owner a read lease unless it is. None where that cannot be asked."""
    if sys.platform != "linux":
        return None
    import fcntl

    with path.open("rb") as file:
        try:
            # A writer that breaks the lease sends a signal, and the usual one ends the process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError) or None
    return False


def tidy(source: Source, accepted: Mapping[Path, Seen], current_hash: str | None) -> None:
    """Archives the accepted files, but for the current version's and any changed since."""
    current: dict[str | None, Path] = {}
    for path, seen in accepted.items():
        if seen.version_hash == current_hash:
            part = bundling.part_of(source.parts, path.name)
            current[part.name if part else None] = path
    for path in sorted(accepted.keys() - current.values()):
        try:
            if File.at(path).changed_at == accepted[path].changed_at:
                _archive(source, path)
        except FileNotFoundError:
            continue  # Another run was quicker.
        except OSError as error:
            log.warning("%s: %s was not archived: %s", source.name, path, error.strerror)


def _archive(source: Source, path: Path) -> None:
    """Moves a file to archive/, under a new name if its own is taken."""
    folder = source.folder / "archive"
    folder.mkdir(parents=True, exist_ok=True)
    for copy in count(1):
        target = folder / (path.name if copy == 1 else f"{path.stem} ({copy}){path.suffix}")
        try:
            # Creating the name first reserves it: a rename alone would overwrite.
            target.touch(exist_ok=False)
        except FileExistsError:
            continue
        try:
            path.replace(target)
        except OSError:
            target.unlink()
            raise
        return


def directions(source: Source) -> str:
    """Where to get the file, and where to put it."""
    address = source.declaration.download
    publisher = " at ".join(filter(None, [source.publisher, address])) or "its publisher"
    needed = " and ".join(part.patterns[0] for part in source.parts if not part.join)
    named = f"like {source.name.upper()}_YYYY-MM-DD.csv to give its date"
    if sum(not part.join for part in source.parts) > 1:
        named = f"like {needed}, with one date in their names"
    return (
        f"no file to import. Get the list from {publisher} and put it in {source.inbox} "
        f"(named {named}), or pass --file."
    )
