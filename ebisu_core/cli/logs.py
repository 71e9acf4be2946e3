"""Log lines on stderr, as text or as JSON."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import click

from ebisu_core.cli.output import printable

log = logging.getLogger("ebisu")


@contextmanager
def logging_as(style: str | None, *, debug: bool = False) -> Iterator[None]:
    """Logs each step in a style, `text` or `json`. With neither that nor `debug`, only warnings."""
    handler = _Lines(style or ("text" if debug else None))
    before = log.level
    logging.root.addHandler(handler)
    if handler.style:
        log.setLevel(logging.DEBUG if debug else logging.INFO)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        log.setLevel(before)


class _Lines(logging.Handler):
    def __init__(self, style: str | None) -> None:
        super().__init__(logging.NOTSET if style else logging.WARNING)
        self.style = style

    def emit(self, record: logging.LogRecord) -> None:
        time = f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%SZ}"
        level, message = record.levelname.lower(), self.format(record)
        result = vars(record).get("result")
        if self.style == "json":
            entry = {"time": time, "level": level, "message": message}
            entry |= {k: v for k, v in vars(result).items() if k not in entry} if result else {}
            click.echo(json.dumps(entry, default=str), err=True)
        # Further lines are indented, so that no registry's text can pose as an entry.
        elif self.style:
            click.echo(f"{time} {level} {printable(message)}".replace("\n", "\n    "), err=True)
        elif not result:  # The command prints its results itself.
            click.echo(f"Warning: {printable(message)}".replace("\n", "\n    "), err=True)
