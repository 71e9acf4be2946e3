"""A source's folders: raw/ for files that come in, archive/ for superseded ones."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ebisu_core.contract.files import File, date_of
from ebisu_core.contract.source import Source

# What browsers and office programs leave beside a file while they work on it.
_LITTER = (".*", "~$*", "*.part", "*.crdownload", "*.tmp", "Thumbs.db", "desktop.ini")


def files(source: Source) -> Iterator[File]:
    """The inbox's files, oldest first."""
    waiting = []
    for path in source.inbox.iterdir() if source.inbox.is_dir() else ():
        if path.is_file() and not any(map(path.match, _LITTER)):
            try:
                waiting.append((date_of(File.at(path)).day, path.stat().st_mtime_ns, path))
            except FileNotFoundError:
                continue  # Another run has just archived it.
    return (File.at(path) for *_, path in sorted(waiting))


def archive(source: Source, path: Path) -> None:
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
        except FileNotFoundError:
            target.unlink()  # Another run was quicker.
        return


def directions(source: Source) -> str:
    """Where to get the file, and where to put it."""
    address = source.declaration.download
    publisher = " at ".join(filter(None, [source.publisher, address])) or "its publisher"
    return (
        f"no file to import. Get the list from {publisher} and put it in {source.inbox} "
        f"(named like {source.name.upper()}_YYYY-MM-DD.csv to give its date), or pass --file."
    )
