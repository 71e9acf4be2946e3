"""Tables for people and JSON for programs. Registry text is never markup or an escape code."""

import json
import logging
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

Row = Mapping[str, Any]
Shown = TypeVar("Shown", bound=Mapping[str, object])
#: Each heading, and the key or function that gives its cell. mypy checks the keys in a function.
Columns = Mapping[str, str | Callable[[Shown], object]]

#: A table longer than this is not read by eye, and takes long to lay out.
MOST_ROWS = 1000

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {
    **dict.fromkeys(["imported", "NEW", "ok", "current"], "green"),
    **dict.fromkeys(["UPDATED", "skipped", "withdrawn", "unconfirmed lead", "unknown"], "yellow"),
    **dict.fromkeys(["refused", "failed", "REMOVED", "broken", "LISTED"], "red"),
}


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "", *, err: bool = False, bold: bool = False) -> None:
    click.secho(printable(text), err=err, bold=bold or None)


def print_json(document: object) -> None:
    """An iterator is written as a list, item by item, so that its size does not matter."""
    encode = json.JSONEncoder(default=str, check_circular=False).encode
    if isinstance(document, Iterator | list):
        sys.stdout.write("[")
        sys.stdout.writelines(
            f"{',' if n else ''}\n{encode(item)}" for n, item in enumerate(document)
        )
        sys.stdout.write("\n]\n")
    else:
        sys.stdout.write(json.dumps(document, default=str, indent=2) + "\n")


def save_text(text: str, path: Path) -> None:
    from ebisu_core.queries.formats import replacing

    with replacing(path) as file:
        file.write(text.encode())
    say(f"Wrote {path}", err=True)


def show(rows: Iterable[Shown], columns: Columns[Shown], *, as_json: bool, empty: str) -> None:
    """The rows as JSON, or as a table of these columns."""
    if as_json:
        print_json(iter(rows))
    else:
        print_table(rows, columns, empty=empty)


def print_table(
    rows: Iterable[Shown], columns: Columns[Shown], *, empty: str = "", total: int | None = None
) -> None:
    """A caller that knows the `total` need give only the first rows."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    remaining = iter(rows)
    cells = [
        [row[get] if isinstance(get, str) else get(row) for get in columns.values()]
        for _, row in zip(range(MOST_ROWS), remaining, strict=False)
    ]
    if not cells:
        return say(empty)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, values in zip(columns, zip(*cells, strict=True), strict=True):
        numeric = {type(value) for value in values if value is not None} <= {int, float}
        # When space runs out, prose wraps; ids, dates and numbers stay whole.
        whole = all(" " not in str(value) and len(str(value)) <= 20 for value in values)
        table.add_column(
            Text(heading), justify="right" if numeric else "left", no_wrap=whole, overflow="fold"
        )
    for line in cells:
        table.add_row(*(Text(text, _COLOURS.get(text, "")) for text in map(as_text, line)))
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
    Console(width=width, highlight=False).print(table)
    if more := total - len(cells) if total else sum(1 for _ in remaining):
        say(f"... and {more:,} more. Narrow the question, or use --json.")
    return None


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return printable(value or "")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, Mapping):
        return " ".join(as_text(part) for part in value.values() if part)
    if isinstance(value, Sequence):
        return ", ".join(map(as_text, value))
    return printable(str(value))


@contextmanager
def working() -> Iterator[None]:
    """Shows each step on a terminal's last line, and keeps a plugin's prints out of stdout."""
    log, handler = logging.getLogger("ebisu"), _Progress()
    shown = sys.stderr.isatty() and not log.level
    if shown:
        log.addHandler(handler)
        log.setLevel(logging.INFO)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if shown:
            log.removeHandler(handler)
            log.setLevel(logging.NOTSET)
            handler.draw("")


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        self.draw(printable(record.getMessage()))

    def draw(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{line[:width]:{width}}\r", nl=False, err=True)
