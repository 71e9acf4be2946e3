"""Log lines on stderr, as text or as JSON."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import click

from ebisu_core.cli.output import printable
from ebisu_core.intake import plugin_logs

log = logging.getLogger("ebisu")


@contextmanager
def logging_as(style: str | None, *, debug: bool = False) -> Iterator[None]:
    """Logs each step in a style, `text` or `json`. With neither that nor `debug`, only warnings."""
    least = logging.DEBUG if debug else logging.INFO if style else logging.WARNING
    handler = _Lines(style or ("text" if debug else None), least)
    before = {logger: logger.level for logger in (log, logging.root)}
    logging.root.addHandler(handler)
    if handler.style:
        # A plugin's logger may have any name, so it takes its level from the root.
        for logger in before:
            logger.setLevel(least)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        for logger, level in before.items():
            logger.setLevel(level)


class _Lines(logging.Handler):
    def __init__(self, style: str | None, level: int) -> None:
        super().__init__(level)
        self.addFilter(plugin_logs.is_wanted)
        self.style = style

    def emit(self, record: logging.LogRecord) -> None:
        time = f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%SZ}"
        level, message = record.levelname.lower(), self.format(record)
        result, plugin = vars(record).get("result"), plugin_logs.author(record)
        if plugin or record.name != log.name:
            from ebisu_core.config import redact  # `ebisu --help` does without pydantic.

            # A plugin's `extra` may have a result of its own.
            result, message = None, redact(f"{plugin}: {message}" if plugin else message)
        if self.style == "json":
            entry = {"time": time, "level": level, "message": message}
            entry |= {"plugin": plugin} if plugin else {}
            entry |= {k: v for k, v in vars(result).items() if k not in entry} if result else {}
            click.echo(json.dumps(entry, default=str), err=True)
        # Further lines are indented, so that no registry's text can pose as an entry.
        elif self.style:
            click.echo(f"{time} {level} {printable(message)}".replace("\n", "\n    "), err=True)
        elif not result:  # The command prints its results itself.
            click.echo(f"Warning: {printable(message)}".replace("\n", "\n    "), err=True)
