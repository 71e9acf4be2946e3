"""A sample as CSV, saved again in the ways that spreadsheets and people change a table."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from io import StringIO

from ebisu_core.contract.files import File
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.intake import defaults
from ebisu_core.testing.samples import Sample
from ebisu_core.text import ROW
from ebisu_core.vessels.dates import parse_date

#: Each column's header and cells.
Grid = list[tuple[str, list[str]]]
#: A cell's other spelling, or None if it is not that kind of cell.
Respell = Callable[[str], str | None]

_FULL_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_SERIAL_EPOCH = date(1899, 12, 30)


def grid_of(sample: Sample) -> Grid:
    """The table as published, before any `parse` of the plugin's own. Refused if it is none."""
    table = defaults.parse(File.at(sample.path), sample.binding.source).drop(ROW)
    return [
        (re.sub(r" \(\d+\)$", "", column.name), column.fill_null("").to_list()) for column in table
    ]


def as_file(grid: Grid, sample: Sample) -> File:
    source, text = sample.binding.source, StringIO()
    rows = list(zip(*([header, *cells] for header, cells in grid), strict=True))
    csv.writer(text).writerows(rows[1:] if source.declaration.header else rows)
    encoding = source.settings.encoding or source.declaration.encoding or "utf-8"
    return File(f"{sample.path.stem}.csv", text.getvalue().encode(encoding, "replace"))


def rearranged(grid: Grid) -> Iterator[tuple[str, Grid]]:
    yield "its headers in capitals", [(header.upper(), cells) for header, cells in grid]
    yield "its headers in lower case", [(header.lower(), cells) for header, cells in grid]
    # Columns that share a header are told apart by their order alone, so they keep it.
    alike = {header: [cells for own, cells in grid if own == header] for header, _ in grid}
    yield "its columns reversed", [(header, alike[header].pop(0)) for header, _ in grid[::-1]]
    yield "its columns sorted", sorted(grid, key=lambda column: column[0])


def respelt(grid: Grid, layout: FileLayout) -> Iterator[tuple[str, Grid]]:
    for how, respell in _spellings(layout).items():
        if (other := [(header, _column(cells, respell)) for header, cells in grid]) != grid:
            yield how, other


def _column(cells: list[str], respell: Respell) -> list[str]:
    """A format applies to a column, so a vessel called 007 among other names keeps its name."""
    spelt = [respell(cell.strip()) if cell.strip() else None for cell in cells]
    if 2 * sum(map(bool, spelt)) <= sum(bool(cell.strip()) for cell in cells):
        return cells
    return [new or old for new, old in zip(spelt, cells, strict=True)]


def _spellings(layout: FileLayout) -> dict[str, Respell]:
    mark = layout.decimal_mark
    other = "." if mark == "," else ","

    def numbers(write: Callable[[str, str], str]) -> Respell:
        def respell(cell: str) -> str | None:
            match = re.fullmatch(rf"(0|[1-9]\d*)(?:[{mark}](\d+))?", cell, re.ASCII)
            return write(*match.groups("")) if match else None

        return respell

    def dates(write: Callable[[date], str]) -> Respell:
        def respell(cell: str) -> str | None:
            with suppress(ValueError):
                day = _FULL_DATE.fullmatch(cell) and parse_date(cell, layout.date_order)
                # An early day's serial number could be taken for a year.
                return write(day) if day and 1930 <= day.year <= 2100 else None
            return None

        return respell

    def written(whole: str, mark: str, decimals: str) -> str:
        """Three decimals could be thousands, and no reader could tell."""
        return f"{whole}{mark}{decimals}{'0' * (len(decimals) == 3)}" if decimals else whole

    return {
        f"numbers such as 3{mark}0": numbers(lambda w, d: written(w, mark, d or "0")),
        "no zeros after a number": numbers(lambda w, d: written(w, mark, d.rstrip("0"))),
        f"numbers such as 3{other}5": numbers(lambda w, d: written(w, other, d)),
        f"numbers such as 1{other}234{mark}5": numbers(
            lambda w, d: written(f"{int(w):,}".replace(",", other), mark, d) if d else w
        ),
        "dates as serial numbers": dates(lambda day: str((day - _SERIAL_EPOCH).days)),
        "dates such as 2025-07-31 00:00:00": dates(lambda day: f"{day} 00:00:00"),
        "dates such as 31-Jul-2025": dates(lambda day: f"{day:%d-%b-%Y}"),
        "TRUE and FALSE in capitals": lambda c: c.upper() if c in ("True", "False") else None,
        "an en dash between words": lambda cell: re.sub(r" -( |$)", r" –\1", cell),
    }
