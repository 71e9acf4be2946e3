"""Tells a plugin's log lines from a library's, whatever its logger is called."""

import logging
from pathlib import Path

#: The attribute under which a line from a worker names its plugin.
AUTHOR = "ebisu_plugin"

#: The folder or file of each plugin that this process has loaded.
_names: dict[Path, str] = {}


def follow(name: str, code: Path) -> None:
    _names[code] = name


def is_wanted(record: logging.LogRecord) -> bool:
    """A filter that keeps all of Ebisu's and the plugins' lines, and a library's warnings."""
    return record.name == "ebisu" or record.levelno >= logging.WARNING or bool(author(record))


def author(record: logging.LogRecord) -> str | None:
    """The plugin that wrote a line, here or in a worker."""
    path = Path(record.pathname)
    found = (_names[place] for place in (path, *path.parents) if place in _names)
    return vars(record).get(AUTHOR) or next(found, None)
